"""What draw, info and bench give for good input."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import BUILD, ROOT, drawn, ink_of, lumpy_ball, points_of, refused, run, write_ply
from PIL import Image


def project(drawing, xyz):
    """The projection that the manual gives."""
    camera, size = drawing["camera"], np.array([drawing["width"], drawing["height"]])
    forward = np.subtract(camera["target"], camera["eye"])
    right = np.cross(forward, camera["up"])
    axes = np.array([right, np.cross(forward, right), forward])
    local = (xyz - camera["eye"]) @ (axes / np.linalg.norm(axes, axis=1, keepdims=True)).T
    span = camera.get("ortho_height") or 2 * np.tan(np.radians(camera["fov"]) / 2) * local[:, 2:]
    return local[:, :2] * size[1] / span + size / 2


@pytest.mark.parametrize("projection", [(), ("--ortho",)])
def test_json_holds_a_framed_drawing(projection):
    drawing = drawn("ball.ply", "--view", "-40,-15", *projection)
    assert list(drawing) == ["format", "version", "width", "height", "camera", "pinhole", "ground", "strokes"]
    assert set(drawing["camera"]) == {"eye", "target", "up", "ortho_height" if projection else "fov"}
    for stroke in drawing["strokes"]:
        assert stroke["object"] == "ball" and stroke["visible"] is True
        assert len({len(stroke[key]) for key in ("xy", "xyz", "width", "opacity", "u")}) == 1
    xy = points_of(drawing)
    assert (xy[:, 1].min(), xy[:, 1].max()) == pytest.approx((54, 1026), abs=3)
    assert xy[:, 0].min() + xy[:, 0].max() == pytest.approx(1920, abs=5)
    assert np.median(np.abs(project(drawing, points_of(drawing, "xyz")) - xy)) < 0.5


def test_every_point_on_the_model_lies_under_its_point_on_the_page():
    drawing = drawn("ball.ply", "--view", "-40,-15")
    assert np.abs(project(drawing, points_of(drawing, "xyz")) - points_of(drawing)).max() < 4


def test_survey_coordinates_keep_their_precision():
    points, faces = lumpy_ball(lumps=0)
    centre = np.array([4.5e6, 3e5, -2e6])
    write_ply("far.ply", points * 0.01 + centre, faces)
    radii = np.linalg.norm(points_of(drawn("far.ply"), "xyz") - centre, axis=1)
    assert radii == pytest.approx(0.01, rel=0.005)


def test_output_is_the_same_for_any_number_of_threads():
    files = {}
    for threads in (1, 2, 5):
        outputs = [f"{threads}.{extension}" for extension in ("svg", "png", "json")]
        lines = "contour,apparent-ridge,pel,suggestive-contour"
        run("draw", "ball.ply", "--threads", threads, "--lines", lines, *(f"--output={name}" for name in outputs))
        files[threads] = [Path(name).read_bytes() for name in outputs]
    assert files[1] == files[2] == files[5]


def test_svg_shows_what_png_shows():
    result = run("draw", "ball.ply", "-o", "a.svg", "-o", "a.png", "--hidden", "dashed")
    assert result.stdout == result.stderr == ""
    subprocess.run(["rsvg-convert", "a.svg", "-o", "b.png"], check=True)
    ours, theirs = ink_of("a.png"), ink_of("b.png")
    assert ours.sum() > 3000
    assert np.abs(ours - theirs).sum() < 0.03 * ours.sum()


def test_paper_sizes_reach_the_files():
    run("draw", "ball.ply", "-o", "a.svg", "-o", "a.png", "--size", "a5")
    svg, png = ElementTree.parse("a.svg").getroot(), Image.open("a.png")
    assert (svg.get("width"), svg.get("height")) == ("148mm", "210mm")
    assert png.size == (1480, 2100) and png.info["dpi"] == pytest.approx((254, 254))


def test_object_names_stay_text():
    name = "<a b='c'>&\"é"
    Path("ball.ply").rename(f"{name}.ply")
    assert drawn(f"{name}.ply", "-o", "a.svg")["strokes"][0]["object"] == name
    label = "{http://www.inkscape.org/namespaces/inkscape}label"
    assert {"contour", name} <= {element.get(label) for element in ElementTree.parse("a.svg").iter()}


def test_a_saved_camera_gives_the_same_drawing():
    first = drawn("ball.ply", "--view", "100,50", "--fov", "45")
    assert drawn("ball.ply", "--camera", "drawn.json") == first


def test_several_models_share_a_page():
    points, faces = lumpy_ball(lumps=0)
    write_ply("moon.ply", points / 3 + [2, 0, 0], faces)

    def objects(*flags):
        return {stroke["object"] for stroke in drawn("ball.ply", "moon.ply", *flags)["strokes"]}

    assert objects() == {"ball", "moon"}
    assert objects("--hide", "ball") == objects("--only", "m*") == {"moon"}


def test_a_family_that_finds_nothing_says_so():
    write_ply("sphere.ply", *lumpy_ball(lumps=0))
    result = run("draw", "sphere.ply", "--lines", "suggestive-contour", "-o", "a.json", "-o", "a.png")
    assert result.stderr == "drypoint: sphere.ply: found no suggestive-contour lines in this view\n"
    assert json.loads(Path("a.json").read_text())["strokes"] == []
    assert not ink_of("a.png").any()


def test_scalars_draw_a_line_at_their_step():
    points, faces = lumpy_ball(lumps=0)
    write_ply("sphere.ply", points, faces)
    numbers = "".join(f"{value:.6f}\r\n" for value in np.tanh((points[:, 1] - 0.3) / 0.08))
    Path("field.txt").write_text("\ufeff# a step at y = 0.3\r\n" + numbers, encoding="utf-8")
    drawing = drawn("sphere.ply", "--scalars", "field.txt", "--lines", "pel")
    assert points_of(drawing, "xyz")[:, 1] == pytest.approx(0.3, abs=0.03)


def test_a_pipe_is_written_in_place():
    os.mkfifo("pipe.json")
    with subprocess.Popen(["cat", "pipe.json"], stdout=subprocess.PIPE) as reader:
        run("draw", "ball.ply", "--lines", "contour", "--size", "64x64", "-o", "pipe.json")
        assert json.load(reader.stdout)["width"] == 64
    assert Path("pipe.json").is_fifo()


def test_long_work_shows_progress_on_a_terminal():
    screen, terminal = os.openpty()
    with subprocess.Popen([BUILD / "drypoint", "bench", "ball.ply", "--views", "100000"], stderr=terminal) as bench:
        os.close(terminal)
        shown = os.read(screen, 100)
        bench.terminate()
    os.close(screen)
    assert re.match(rb"\r[a-z ]+ +\d+%", shown)


def test_an_interrupt_while_writing_leaves_no_partial_file():
    def is_writing():
        with contextlib.suppress(FileNotFoundError):
            return any(path.stat().st_size for path in Path().glob(".drypoint*"))

    with subprocess.Popen([BUILD / "drypoint", "draw", "ball.ply", "--size", "a2", "-o", "poster.png"]) as draw:
        while draw.poll() is None and not is_writing():
            time.sleep(0.005)
        draw.terminate()
    assert sorted(os.listdir()) == ["ball.ply", "poster.png"]
    Image.open("poster.png").verify()


def test_info_counts_and_bounds():
    points, faces = lumpy_ball()
    info = json.loads(run("info", "ball.ply", "--json").stdout)
    assert info["triangles"] == len(faces) and info["cameras"] == info["clips"] == []
    assert np.allclose(info["bounds"], [points.min(0), points.max(0)], atol=1e-6)


@pytest.mark.parametrize("camera", [(), ("--eye", "0,1,5")])
def test_bench_reports_an_orbit(camera):
    figures = json.loads(run("bench", "ball.ply", "--views", 3, "--json", *camera).stdout)
    assert figures["triangles"] == len(lumpy_ball()[1]) and figures["backend"].startswith("cpu ")
    assert figures["segments"] > 100 and figures["load_ms"] > 0 and figures["prepare_ms"] > 0
    assert 0 < figures["extract_ms"] <= figures["view_ms"]


def test_the_manual_has_every_flag_of_the_help():
    assert re.fullmatch(r"drypoint \d+\.\d+\.\d+\n", run("--version").stdout)
    manual = (ROOT / "docs/command.md").read_text(encoding="utf-8")
    for command in ("draw", "compare", "plate", "info", "bench"):
        assert command in run("--help").stdout
        flags = re.findall(r"^  (?:-., )?(--[a-z-]+)", run(command, "--help").stdout, re.MULTILINE)
        assert "--threads" in flags
        assert [flag for flag in flags if not re.search(rf"{flag}[ `]", manual)] == []


def test_the_examples_run():
    run("shell.ply", program="examples/seashell")
    assert int(run("shell.ply", "shell.svg", program="examples/draw").stdout.split()[0]) > 100
    assert "missing.ply" in run("missing.ply", "shell.svg", program="examples/draw", status=1).stderr


def test_devices_takes_no_model():
    refused(2, "devices", "ball.ply", saying=["takes no model"])


def test_edit_starts_the_editor_beside_the_command():
    command = Path(shutil.copy(BUILD / "drypoint", "."))
    assert "the editor is not installed" in run("edit", program=command.resolve(), status=1).stderr
    Path("drypoint-editor").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    Path("drypoint-editor").chmod(0o755)
    words = ["a b.ply", "--detail", "0.7"]
    assert run("edit", *words, program=command.resolve()).stdout.splitlines() == words


def test_a_document_with_work_in_it_is_not_replaced_from_its_model():
    run("draw", "ball.ply", "--lines", "contour,border", "-o", "ball.drypoint")
    run("draw", "ball.ply", "--lines", "contour,border", "-o", "ball.drypoint")
    document = json.loads(Path("ball.drypoint").read_text())
    Path("ball.drypoint").write_text(json.dumps({**document, "keyframes": [{"time": 0}]}))
    refused(1, "draw", "ball.ply", "-o", "ball.drypoint", saying=["not replaced", "camera keys"])
    assert run("draw", "ball.drypoint", "-o", "ball.drypoint").stderr == ""  # nor a note of its missing borders
    assert json.loads(Path("ball.drypoint").read_text())["keyframes"]
    Path("ball.ply").unlink()
    refused(1, "draw", "ball.drypoint", "-o", "ball.svg", saying=["ball.drypoint", "ball.ply", "No such file"])
