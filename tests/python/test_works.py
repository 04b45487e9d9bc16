"""Animations, documents and sheets, against the command."""

import json
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import lumpy_ball, run, write_ply

import drypoint

PAGE = "--size", "480x270", "--threads", 1
KEYS = [{"time": 0, "view": "front"}, {"time": 0.125, "view": (20, 10), "zoom": 1.5, "arrival": "linear"}]


def frames_of_command(*words):
    run("animate", *words, *PAGE, "-o", "command/%02d.json")
    return [path.read_bytes() for path in sorted(Path("command").iterdir())]


def test_a_turntable_is_the_commands(ball):
    expected = frames_of_command("ball.ply", "--frames", 4, "--turntable", 6)
    animation = ball.animate(frames=4, turntable=6)
    first = next(animation)
    ball.draw(view="top")  # other work between frames changes nothing
    assert len(animation) == 4 and [frame.to_bytes("json") for frame in [first, *animation]] == expected
    animation.save("python/%02d.json")
    assert [path.read_bytes() for path in sorted(Path("python").iterdir())] == expected


def test_a_clip_is_the_commands():
    vertices, faces = lumpy_ball(rings=12)
    for frame in range(3):
        write_ply(f"wave_{frame}.ply", vertices * [1 + frame / 20, 1, 1], faces)
    frames = drypoint.load("wave_%d.ply", size=(480, 270)).animate()
    assert [frame.to_bytes("json") for frame in frames] == frames_of_command("wave_%d.ply")


def test_keyframes_go_through_a_document(ball):
    ball.keyframes = KEYS
    ball.save("flight.drypoint")
    expected = frames_of_command("flight.drypoint")
    for animation in ball.animate(), drypoint.load("flight.drypoint").animate():
        assert [frame.to_bytes("json") for frame in animation] == expected and len(expected) >= 3
    for wrong in {"view": "top"}, {"time": 0, "veiw": "top"}, {"time": np.nan}, {"time": 0, "arrival": 7}:
        with pytest.raises(ValueError, match=r"key|arrival"):
            ball.animate(keyframes=[wrong])


def test_a_document_that_would_not_open_is_not_written(ball):
    ball.keyframes = [{"time": 0, "ortho-height": 3}, {"time": 1, "ortho_height": 2}]
    ball.save("keys.drypoint")
    ball.keyframes.reverse()
    with pytest.raises(ValueError, match=r"keyframes\[1\].time"):
        ball.save("keys.drypoint")
    assert [key["ortho_height"] for key in drypoint.load("keys.drypoint").keyframes] == [3, 2]


def test_a_video_of_any_drawings(ball):
    drypoint.save_film("film.mp4", (ball.draw(detail=detail) for detail in (0, 0.5, 1)), fps=10)
    probe = "ffprobe -v error -of csv=p=0 -show_entries stream=width,height,r_frame_rate,nb_frames film.mp4"
    assert subprocess.check_output(probe.split(), text=True).strip() == "480,270,10/1,3"
    with pytest.raises(drypoint.Error):
        drypoint.save_film("mixed.mp4", [ball.draw(size=64), ball.draw(size=640)])
    with pytest.raises(ZeroDivisionError):
        ball.animate(frames=3).save("stopped.mp4", progress=lambda stage, done: 1 / 0)
    assert sorted(path.name for path in Path().iterdir()) == ["ball.ply", "film.mp4"]


def test_an_animation_refuses_to_go_on_with_a_changed_scene(ball):
    animation = ball.animate(frames=3)
    ball.draw(shading=ball.vertices[:, 0])
    with pytest.raises(RuntimeError, match="cannot go on"):
        next(animation)


def test_a_documents_options_are_overruled_as_by_flags():
    Path("field.txt").write_text("# heights\n" + ", ".join(map(str, np.sin(6 * lumpy_ball(rings=30)[0][:, 1]))))
    Path("style.json").write_text(json.dumps({"rules": [{"color": "#a00"}]}))
    flags = "--eye 1,2,6 --lines contour,pel --scalars field.txt --style style.json --light from=x --light head"
    run("draw", "ball.ply", *PAGE, *flags.split(), "-o", "ball.drypoint")
    model = drypoint.load("ball.drypoint")
    model.save("again.drypoint")
    assert Path("again.drypoint").read_text() == Path("ball.drypoint").read_text()
    for keywords in {}, {"view": "top"}, {"shading": "diffuse", "light": "from=y"}:
        run("draw", "ball.drypoint", *(f"--{name}={value}" for name, value in keywords.items()), "-o", "command.json")
        for each in model, pickle.loads(pickle.dumps(model)):
            assert each.draw(**keywords).to_bytes("json") == Path("command.json").read_bytes()


def test_annotations_are_traced_saved_and_pickled(ball):
    longest = max(ball.draw().strokes, key=len)
    red = ball.annotate(longest.xy[: len(longest) // 2], pen={"color": "#f00", "width": np.float32(3)}, name="räd")
    assert ball.annotations == [drypoint.Annotation(red, "restyle", "räd", False)]
    ball.save("marked.drypoint")
    with pytest.raises(OSError, match="not replaced: it has annotations"):
        drypoint.load("ball.ply").save("marked.drypoint")
    ball.save("marked.drypoint")
    drypoint.load("marked.drypoint").save("marked.drypoint")
    run("draw", "marked.drypoint", "-o", "command.svg")
    for model in ball, drypoint.load("marked.drypoint"), pickle.loads(pickle.dumps(ball)):
        drawing = model.draw()
        assert drawing.to_bytes("svg") == Path("command.svg").read_bytes()
        assert any(s.annotation == red and (s.colors == (255, 0, 0)).all(1).any() for s in drawing.strokes)
    assert pickle.loads(pickle.dumps(drawing)).to_bytes("svg") == drawing.to_bytes("svg")
    ball.remove_annotation(red)
    assert not any(stroke.annotation for stroke in ball.draw().strokes)
    with pytest.raises(KeyError):
        ball.remove_annotation(red)
    for wrong in [[0, 0], [3, 3]], [[np.nan, 0], [1e300, 0]], np.empty((0, 2)):
        with pytest.raises(drypoint.Error):
            ball.annotate(wrong)
    with pytest.raises(ValueError, match="needs an amount"):
        ball.annotate([[240, 135]], "detail")

    vertices, faces = lumpy_ball(rings=20)
    write_ply("ball.ply", vertices * 3, faces)
    with pytest.warns(UserWarning, match="has changed"), pytest.warns(UserWarning, match="no longer fit"):
        assert drypoint.load("marked.drypoint").annotations[0].lost


def test_a_document_needs_files(ball, sphere):
    with pytest.raises(ValueError, match="made from arrays"):
        sphere.save("a.drypoint")
    with pytest.raises(ValueError, match="came from an array"):
        ball.save("a.drypoint", shading=ball.vertices[:, 0])
    with pytest.raises(ValueError, match=r"draw\(\)\.save"):
        ball.save("a.svg")


def test_sheets_are_the_commands(ball):
    run("compare", "ball.ply", *PAGE, "--shading", "diffuse,enhanced", "-o", "compared.svg")
    assert ball.compare(shadings=["diffuse", "enhanced"]).to_bytes("svg") == Path("compared.svg").read_bytes()
    run("plate", "ball.ply", *PAGE, "--layout", "third-angle", "--title", "Bäll <1>", "-o", "plate.png")
    assert ball.plate(layout="third-angle", title="Bäll <1>")._repr_png_() == Path("plate.png").read_bytes()
