"""Files of the first release must keep opening whole. Never change those in version1/."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import drawn, run


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("version1"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def read(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def assert_kept(old, new, place="file"):
    """A later release may add keys, and count its version up."""
    if isinstance(old, dict):
        for key in old.keys() - {"version"}:
            assert_kept(old[key], new[key], f"{place}.{key}")
    elif isinstance(old, list):
        for index, pair in enumerate(zip(old, new, strict=True)):
            assert_kept(*pair, f"{place}[{index}]")
    else:
        assert old == new, place


def test_nothing_of_the_document_is_lost():
    old = read("ball.drypoint")
    assert " ".join(each["kind"] for each in old["annotations"]) == "restyle emphasize erase line detail smooth"
    said = run("draw", "ball.drypoint", "-o", "again.drypoint").stderr
    assert "changed" not in said and "no longer fits" not in said
    new = read("again.drypoint")
    assert_kept(old, new)
    assert not any(each.get("lost") for each in new["annotations"])


def test_its_annotations_are_drawn():
    drawing = drawn("ball.drypoint")
    assert (drawing["width"], drawing["ground"]) == (400, "#fdf6e3")
    assert {stroke["object"] for stroke in drawing["strokes"]} == {"ball"}
    marked = {stroke["annotation"]: stroke for stroke in drawing["strokes"] if "annotation" in stroke}
    assert {number: stroke["color"] for number, stroke in marked.items()} == {1: "#ff0000", 2: "#123456", 4: "#0000ff"}
    assert marked[4]["type"] == "crease"

    def distance_to_erasure(drawing):
        anchors = document["annotations"][2]["anchors"]
        ink = np.concatenate([stroke["xyz"] for stroke in drawing["strokes"] if stroke["visible"]])
        return np.linalg.norm(ink - anchors[len(anchors) // 2]["at"], axis=1).min()

    document = read("ball.drypoint")
    Path("bare.drypoint").write_text(json.dumps(document | {"annotations": []}))
    assert distance_to_erasure(drawing) > 0.03 > distance_to_erasure(drawn("bare.drypoint"))


def test_its_camera_keys_are_followed():
    run("animate", "ball.drypoint", "--frames", 9, "-o", "%d.json")
    turned, last = read("4.json")["camera"], read("8.json")["camera"]
    sight = np.subtract(turned["eye"], turned["target"])
    assert sight / np.linalg.norm(sight) == pytest.approx([np.sqrt(3) / 2, 0.5, 0], abs=1e-6)
    assert last["eye"] == pytest.approx([0, 2, 4], abs=1e-6) and last["fov"] == pytest.approx(50)


def test_the_style_file_is_the_one_in_the_document():
    run("draw", "ball.drypoint", "--style", "style.json", "-o", "again.drypoint")
    assert_kept(read("ball.drypoint")["style"], read("again.drypoint")["style"])
    assert drawn("ball.drypoint", "--style", "style.json") == drawn("ball.drypoint")
