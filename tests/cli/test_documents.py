"""Documents in place of models."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, drawn, lumpy_ball, refused, run, write_ply


def read(path="a.drypoint"):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def write(path="a.drypoint", **keys):
    document = {"format": "drypoint-document", "version": 1, "models": [{"path": "ball.ply"}], **keys}
    Path(path).write_text(json.dumps(document))


def line_at(number, height):
    """Across the front of the unit sphere. Its anchors have only positions, as a script would write them."""
    turns = np.linspace(-0.4, 0.4, 40)
    points = np.c_[np.sin(turns) * np.sqrt(1 - height**2), np.full(40, height), np.cos(turns) * np.sqrt(1 - height**2)]
    return {
        "id": number,
        "kind": "line",
        "spread": 180,
        "camera": {"eye": [0, 0, 5], "target": [0, 0, 0], "up": [0, 1, 0], "fov": 30},
        "anchors": [{"at": list(point), "family": "valley"} for point in points],
    }


def annotated(drawing):
    return {stroke["annotation"] for stroke in drawing["strokes"] if "annotation" in stroke}


def test_a_document_gives_the_same_bytes_wherever_its_folder_goes():
    flags = ("--style", "sketchy", "--view", "10,5", "--detail", 0.7, "--light", "from=1,2,3", "--size", "a6")
    run("draw", "ball.ply", *flags, "-o", "a.drypoint", "-o", "a.svg")
    Path("moved é").mkdir()
    for name in ("ball.ply", "a.drypoint"):
        shutil.move(name, "moved é")
    assert run("draw", "moved é/a.drypoint", "-o", "b.svg", "-o", "moved é/b.drypoint").stderr == ""
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()
    assert Path("moved é/a.drypoint").read_bytes() == Path("moved é/b.drypoint").read_bytes()


@pytest.mark.parametrize(
    "flags", [("--view", "left"), ("--view", "top", "--style", "technical"), ("--view", "iso", "--light", "from=y")]
)
def test_flags_override_a_document(flags):
    kept = ("--detail", 0.8, "--light", "from=x")
    run("draw", "ball.ply", "--eye", "1,2,5", "--target", "0,1,0", *kept, "-o", "a.drypoint")
    assert drawn(*flags, "a.drypoint") == drawn("ball.ply", *(kept[:2] if "--light" in flags else kept), *flags)


def test_a_camera_from_a_file_goes_into_the_document():
    first = drawn("ball.ply", "--view", "back")
    run("draw", "ball.ply", "--camera", "drawn.json", "-o", "a.drypoint")
    Path("drawn.json").unlink()
    assert drawn("a.drypoint")["camera"] == first["camera"]


def test_every_command_takes_a_document_with_its_selection():
    write_ply("small.ply", *lumpy_ball(rings=8))
    run("draw", "ball.ply", "small.ply", "--hide", "ball", "--size", "400x300", "-o", "a.drypoint")
    assert json.loads(run("info", "a.drypoint", "--json").stdout)["triangles"] == 2 * 16 * 7
    assert drawn("a.drypoint", command="plate")["width"] == 400
    assert drawn("a.drypoint", "--lines", "ridge", command="compare")["width"] == 400
    assert {stroke["object"] for stroke in drawn("a.drypoint", "--only", "ball")["strokes"]} == {"ball"}


def test_annotations_that_no_longer_fit_are_reported_and_kept():
    write_ply("ball.ply", *lumpy_ball(0))
    write(annotations=[line_at(1, 0.5), {**line_at(2, -0.5), "name": "hem"}], camera={"view": "front"})
    assert annotated(drawn("a.drypoint", "-o", "a.drypoint")) == {1, 2}
    before = read()["annotations"]

    points, faces = lumpy_ball(0, rings=41)
    write_ply("ball.ply", points * np.where(points[:, 1:2] < 0, 0.8, 1), faces)
    notes = run("draw", "a.drypoint", "-o", "a.drypoint").stderr
    assert "model has changed" in notes and "annotation 2 (hem) no longer fits" in notes and "annotation 1" not in notes
    assert annotated(drawn("a.drypoint")) == {1}
    assert read()["annotations"][1] == {**before[1], "lost": True}

    write_ply("ball.ply", *lumpy_ball(0, rings=50))
    assert annotated(drawn("a.drypoint")) == {1, 2}


@pytest.mark.parametrize(
    ("keys", "saying"),
    [
        ({"version": 2, "layers": []}, "version: 2 is from a newer release"),
        ({"format": "drypoint-style"}, 'format: expected "drypoint-document"'),
        ({"model": "ball.ply"}, "model: unknown key: expected one of format, version, models"),
        ({"models": [{}]}, "models[0].path: missing"),
        ({"options": {"detial": 1}}, "options.detial: unknown key: expected one of lines, detail"),
        ({"options": {"detail": 2}}, 'options.detail: invalid detail "2": expected a number from 0 to 1'),
        ({"camera": {"eye": None}}, "camera.eye: invalid eye"),
        ({"lights": ["head", "sun"]}, "lights[1]: invalid light"),
        ({"style": {"rules": [{"width": "wide"}]}}, "style.rules[0].width: expected a number"),
        ({"annotations": [{"kind": "smudge"}]}, "annotations[0].kind: expected one of restyle"),
        ({"annotations": [line_at(1, 0), line_at(1, 0)]}, "annotations[1].id: expected a number that no other has"),
        ({"annotations": [{**line_at(1, 0), "pen": {"hue": 1}}]}, "annotations[0].pen.hue: unknown key"),
        ({"annotations": [{**line_at(1, 0), "anchors": [{"at": [0]}]}]}, "anchors[0].at: expected a list of 3"),
    ],
)
def test_a_fault_names_the_file_the_key_and_what_is_allowed(keys, saying):
    write(**keys)
    refused(1, "draw", "a.drypoint", "-o", "a.svg", saying=["a.drypoint: ", saying])


def test_a_newer_document_is_never_replaced():
    write(version=2)
    refused(1, "draw", "ball.ply", "-o", "a.drypoint", saying=["a.drypoint: not replaced", "newer release"])


def test_a_path_that_json_cannot_hold_is_named():
    shutil.copy("ball.ply", b"caf\xe9.ply")
    said = run("draw", "caf\udce9.ply", "-o", "a.drypoint", status=1, errors="replace").stderr
    assert "the path caf" in said and "not UTF-8" in said and not Path("a.drypoint").exists()


def test_the_example_fits_the_seashell():
    for folder in ("build", "examples"):
        Path(folder).mkdir()
    run("build/seashell.ply", program="examples/seashell")
    shutil.copy(ROOT / "examples/seashell.drypoint", "examples")
    annotations = read("examples/seashell.drypoint")["annotations"]
    inked = {each["id"] for each in annotations if each["kind"] in ("restyle", "emphasize", "line")}
    assert annotated(drawn("examples/seashell.drypoint")) == inked


def test_an_annotation_follows_a_sequence_of_files():
    points, faces = lumpy_ball(0, rings=30)
    for frame in range(2):
        write_ply(f"ball{frame}.ply", points + np.array([0, 0.3 * frame, 0]), faces)
    write(models=[{"path": "ball%d.ply"}], annotations=[line_at(1, 0.2)], options={"fps": 1}, camera={"view": "front"})
    for time in range(2):
        strokes = drawn("a.drypoint", "--time", time, "-o", "b.drypoint")["strokes"]
        heights = np.concatenate([stroke["xyz"] for stroke in strokes if "annotation" in stroke])[:, 1]
        assert np.abs(heights - 0.2 - 0.3 * time).max() < 0.005
