"""Bad input ends with status 1, a wrong call with 2; each says why in one line and harms no file."""

import os
import resource
from pathlib import Path

import numpy as np
import pytest
from harness import folder_contents, lumpy_ball, refused, run, write_ply

POINTS, FACES = lumpy_ball(rings=6)
DRAW = ("draw", "ball.ply", "-o", "out.svg")


@pytest.fixture(autouse=True)
def earlier_output(scratch):
    Path("out.svg").write_text("an earlier drawing")


BAD_MODELS = {
    "missing": (lambda path: None, "No such file"),
    "empty": (Path.touch, "empty"),
    "folder": (Path.mkdir, "folder"),
    "truncated": (lambda path: path.write_bytes(Path("ball.ply").read_bytes()[:-1000]), "cut short"),
    "prose": (lambda path: path.write_text("Dear reader,\nthis is no mesh.\n"), "not"),
    "index": (lambda path: write_ply(path, POINTS, np.r_[FACES, [[0, 1, 9999]]]), "9999"),
    "cloud": (lambda path: write_ply(path, POINTS, FACES[:0]), "point cloud"),
    "nan": (lambda path: write_ply(path, POINTS * np.nan, FACES), "finite"),
}


@pytest.mark.parametrize("kind", BAD_MODELS)
@pytest.mark.parametrize("command", [("draw", "-o", "out.svg"), ("compare", "-o", "out.svg"), ("info",), ("bench",)])
def test_a_bad_model_is_named_with_its_fault(kind, command):
    make, cause = BAD_MODELS[kind]
    make(Path("bad.ply"))
    refused(1, *command, "ball.ply", "bad.ply", saying=["bad.ply", cause])


def test_a_model_without_area_is_refused():
    write_ply("flat.ply", np.outer(np.arange(len(POINTS)), [1, 2, 3]), FACES)
    refused(1, "draw", "flat.ply", "-o", "out.svg", saying=["flat.ply", "area"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--eye 1,2,3 --target 1,2,3", "the eye is at the target"),
        ("--eye 0,5,0 --target 0,0,0 --up y", "up lies along"),
        ("--camera nowhere", "nowhere"),
        ("--camera out.svg", "not JSON"),
        ("--camera other.json", "eye, target, up"),
    ],
)
def test_an_impossible_camera_names_the_model(flags, cause):
    Path("other.json").write_text('{"camera": {"eye": [1, 2]}}')
    refused(1, *DRAW, *flags.split(), saying=["ball.ply", cause])


@pytest.mark.parametrize(
    ("output", "status", "cause"),
    [("no/out.svg", 1, "No such file"), ("ball.ply/out.svg", 1, "Not a directory"), ("out.jpg", 2, ".svg, .png")],
)
def test_outputs_are_checked_before_the_model_is_read(output, status, cause):
    refused(status, "draw", "missing.ply", "-o", "out.svg", "-o", output, saying=[output, cause])


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_file_is_left_alone():
    Path("out.svg").chmod(0o444)
    refused(1, *DRAW, saying=["out.svg", "Permission denied"])


def test_an_input_is_not_overwritten():
    Path("link.svg").symlink_to("ball.ply")
    refused(1, "draw", "ball.ply", "-o", "link.svg", saying=["link.svg", "input"])


def test_a_write_that_fails_midway_harms_nothing():
    before = folder_contents()
    result = run(*DRAW, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert result.stderr == "drypoint: out.svg: cannot write: File too large\n"
    assert folder_contents() == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1 2 3\n", "3 values"), ("1\n2\nthree\n", "line 3"), ("nan\n" * len(POINTS), "finite")],
    ids=["short", "word", "nan"],
)
def test_bad_scalars_are_named(text, cause):
    write_ply("ball.ply", POINTS, FACES)
    Path("field.txt").write_text(text)
    refused(1, *DRAW, "--scalars", "field.txt", saying=["field.txt", cause])


def test_a_name_with_a_line_break_stays_on_one_line():
    refused(1, "info", "a\nb.ply", saying=["a?b.ply"])


@pytest.mark.parametrize(
    ("words", "choices"),
    [
        ((), "compare, plate"),
        (("drwa", "ball.ply"), "compare, plate"),
        (("draw", "ball.ply"), "-o OUT"),
        (("draw", "-o", "out.svg"), "MODEL"),
        ((*DRAW, "--detial", "1"), "--detail"),
        ((*DRAW, "--json"), "--output"),
        ((*DRAW, "--view"), "needs a value"),
        ((*DRAW, "--raw=1"), "--raw"),
        ((*DRAW, "--detail", "2"), "from 0 to 1"),
        ((*DRAW, "--lines", "contour,pels"), "apparent-ridge, pel"),
        ((*DRAW, "--shading", "diffuse,enhanced"), "one of diffuse, enhanced"),
        ((*DRAW, "--shading", "scalar"), "--scalars"),
        ((*DRAW, "--size", "99999x99999"), "16384"),
        ((*DRAW, "--camera", "a", "--eye", "1,2,3"), "combined"),
        (("compare", *DRAW[1:], "--shading", "diffuse,flat"), "one of diffuse, enhanced"),
        (("compare", *DRAW[1:], "--shading", "diffuse,enhanced", "--lines", "ridge"), "pel"),
        (("compare", *DRAW[1:], "--size", "2x2"), "too small"),
        (("bench", "ball.ply", "--views", "0"), "from 1 to"),
    ],
)
def test_a_wrong_call_names_the_choices(words, choices):
    refused(2, *words, saying=[choices])
