"""Bad input, and work that must not be lost."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from driver import BUILD, wait_until
from harness import lumpy_ball, run, write_ply

FRONT = "--view", "front", "--ortho-height", "3", "--size", "600x600"


def draw_line(editor, count):
    editor.keys("p")
    editor.drag((0.4, 0.3 + 0.1 * count), (0.5, 0.3 + 0.1 * count), (0.6, 0.3 + 0.1 * count))
    editor.settled(annotations=["line"] * count, safe=True)


def drafts(tmp_path):
    return list((tmp_path / "home/.local/state/drypoint/drafts").glob("*"))


def test_unsaved_strokes_are_recovered_after_a_kill(start, tmp_path, monkeypatch):
    editor = start("ball.ply", *FRONT)
    draw_line(editor, 1)
    draw_line(editor, 2)
    editor.exported("before.svg")
    # The work of an editor that is still running is not offered.
    start("ball.ply").kill()
    editor.kill()

    monkeypatch.chdir(tmp_path)
    editor = start()
    editor.place("Recover the unsaved work on “ball.ply”?")
    editor.answer("Recover")
    editor.settled(annotations=["line", "line"], modified=True, safe=True)
    assert len(drafts(tmp_path)) == 2  # the draft and its lock
    editor.save("work/ball")
    editor.settled(safe=True)
    assert not drafts(tmp_path)
    run("draw", "work/ball.drypoint", "-o", "after.svg")
    assert Path("after.svg").read_bytes() == Path("work/before.svg").read_bytes()


def test_recovered_work_returns_to_its_own_file(start, tmp_path):
    run("draw", "ball.ply", *FRONT, "-o", "mine.drypoint")
    editor = start("mine.drypoint")
    draw_line(editor, 1)
    editor.kill(signal.SIGTERM)
    assert not json.loads(Path("mine.drypoint").read_text())["annotations"]

    editor = start("ball.ply", opens=False)
    editor.answer("Not Now")
    editor.settled(opened=1, annotations=[])
    editor.keys("ctrl+q")
    editor.ended()

    # Without its model it cannot be opened, and is kept.
    Path("ball.ply").rename("away.ply")
    editor = start()
    editor.answer("Recover")
    editor.place("Where is “ball.ply”?")
    editor.answer("Cancel")
    editor.kill()
    Path("away.ply").rename("ball.ply")

    editor = start()
    editor.answer("Recover")
    editor.settled(annotations=["line"])
    editor.keys("ctrl+q")
    editor.answer("Save")
    editor.ended()
    assert len(json.loads(Path("mine.drypoint").read_text())["annotations"]) == 1 and not drafts(tmp_path)


def test_a_bad_file_leaves_the_document_and_closing_asks(start, tmp_path):
    Path("cut.ply").write_bytes(Path("ball.ply").read_bytes()[:9000])
    editor = start("ball.ply", *FRONT)
    draw_line(editor, 1)
    editor.keys("ctrl+o")
    editor.choose_file("cut.ply")
    editor.answer("Discard")
    said = run("draw", Path("cut.ply").absolute(), "-o", "cut.svg", status=1).stderr
    assert editor.says("cut.ply") in said
    editor.settled(opened=1, annotations=["line"], modified=True, undo="Draw")

    # So does a file that cannot be written.
    Path("newer.drypoint").write_text('{"format": "drypoint-document", "version": 99}')
    editor.keys("ctrl+q")
    editor.answer("Save")
    editor.choose_file("newer")
    editor.answer("Replace")
    editor.says("newer release")

    editor.keys("ctrl+w")
    editor.answer("Cancel")
    editor.settled(annotations=["line"], modified=True)
    editor.keys("ctrl+q")
    editor.answer("Discard")
    editor.ended()
    assert not drafts(tmp_path)


def test_settings_that_cannot_be_drawn_can_be_undone(start):
    editor = start("ball.ply")
    editor.pick("--shading", "Scalar")
    editor.says("scalar")
    editor.click("notice_action")
    assert editor.settled(undo=None, notice=None)["strokes"] > 0


def test_a_changed_model_is_reported(start):
    editor = start("ball.ply", *FRONT)
    draw_line(editor, 1)
    editor.save("ball")
    editor.settled(safe=True)
    editor.kill()
    points, faces = lumpy_ball(0.05, 40)
    write_ply("ball.ply", 2 * points, faces)
    editor = start("ball.drypoint")
    editor.says("1 of 1")
    editor.click("Annotations")
    editor.place("no longer fits")


def test_a_model_that_has_moved_is_located(start):
    editor = start("ball.ply", *FRONT)
    draw_line(editor, 1)
    editor.save("ball")
    editor.exported("before.svg")
    editor.settled(safe=True)
    editor.kill()
    Path("scans").mkdir()
    Path("ball.ply").rename("scans/ball.ply")

    editor = start("ball.drypoint", opens=False)
    editor.answer("Locate…")
    editor.choose_file("scans/ball.ply")
    editor.settled(opened=1, annotations=["line"], modified=True, notice=None)
    editor.path = Path("ball.drypoint")
    assert editor.save()["models"][0]["path"] == "scans/ball.ply"
    run("draw", "ball.drypoint", "-o", "after.svg")
    assert Path("after.svg").read_bytes() == Path("before.svg").read_bytes()


@pytest.mark.parametrize("crashes", [False, True])
def test_saving_asks_before_it_replaces_what_another_program_saved(start, crashes):
    run("draw", "ball.ply", *FRONT, "-o", "mine.drypoint")
    editor = start("mine.drypoint")
    draw_line(editor, 1)
    if crashes:
        editor.kill()
    run("draw", "mine.drypoint", "--detail", 0.9, "-o", "mine.drypoint")
    theirs = Path("mine.drypoint").read_bytes()
    if crashes:
        editor = start()
        editor.answer("Recover")
        editor.settled(annotations=["line"])
    editor.keys("ctrl+s")
    editor.answer("Cancel")
    assert editor.settled(modified=True) and Path("mine.drypoint").read_bytes() == theirs
    editor.keys("ctrl+s")
    editor.answer("Replace")
    editor.settled(modified=False)
    draw_line(editor, 2)
    editor.path = Path("mine.drypoint")
    assert len(editor.save()["annotations"]) == 2


def test_a_percent_sign_in_a_name_is_no_frame_number(start):
    Path("ball.ply").rename("50%dense.ply")
    editor = start("50%dense.ply", "--frames", "2", "--size", "64x64")
    editor.keys("ctrl+e")
    editor.pick("format", "Numbered SVG frames")
    editor.click("export_go")
    editor.front(2)
    editor.x("key", "Return")
    editor.says("Exported")
    assert sorted(path.name for path in Path().glob("*.svg")) == ["50%dense-0000.svg", "50%dense-0001.svg"]


def test_a_camera_file_brings_its_page_as_in_the_command(start):
    run("draw", "ball.ply", "--size", "300x400", "--intrinsics", "500,500,140,210", "-o", "first.json")
    Path("camera.json").write_text(json.dumps(json.loads(Path("first.json").read_text())["pinhole"]))
    start("ball.ply", "--camera", "camera.json").exported("editor.svg")
    run("draw", "ball.ply", "--camera", "camera.json", "-o", "command.svg")
    assert Path("editor.svg").read_bytes() == Path("command.svg").read_bytes()


def test_a_locale_with_decimal_commas_changes_nothing(start, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    editor = start("ball.ply", *FRONT, "--detail", "0.75", LOCPATH=str(tmp_path), LC_ALL="de_DE.UTF-8")
    draw_line(editor, 1)
    editor.place("2.5")  # the pen's width
    saved = editor.save("ball")
    assert saved["options"]["detail"] == 0.75 and saved["annotations"][0]["pen"]["width"] == 2.5


def test_a_file_is_dropped(start):
    editor = start()
    command = [BUILD / "tests/editor/drag_source", Path("ball.ply").absolute()]
    with Path("said").open("w") as said, subprocess.Popen(command, env=editor.environment, stdout=said) as source:

        def wiggle(word, *moves):
            def heard():
                editor.x(*moves)
                return word in Path("said").read_text()

            wait_until(heard, lambda: word)

        try:
            editor.x("search", "--sync", "--onlyvisible", "--name", "^files$")
            editor.x("mousemove", 50, 50, "mousedown", 1)
            wiggle("dragging", "mousemove", 90, 90, "mousemove", 150, 150)
            wiggle("accepted", "mousemove", 600, 300, "mousemove", 620, 320)
            editor.x("mouseup", 1)
            assert editor.settled(opened=1)["windows"][0]["title"] == "ball.ply – drypoint"  # noqa: RUF001
        finally:
            source.kill()


@pytest.fixture
def headless():
    return {name: value for name, value in os.environ.items() if "DISPLAY" not in name} | {"GDK_BACKEND": "x11"}


def test_without_a_display_it_points_to_draw(headless):
    said = run("edit", "ball.ply", "--detail", "0.7", "--no-cull", status=1, env=headless).stderr
    assert "needs a display" in said and "drypoint draw" in said and said.count("\n") == 1


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        (["ball.ply", "--detail", "2"], "from 0 to 1"),
        (["ball.ply", "--colour"], "--colour"),
        (["--style", "brush"], "no model"),
    ],
)
def test_a_wrong_call_is_refused(headless, words, phrase):
    assert phrase in run(*words, program="drypoint-editor", status=2, env=headless).stderr
