"""What info tells about a model's objects and faults."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest
from harness import lumpy_ball, run

# A box without its lid: one wall is turned over, and one face has no area.
BOX = """v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nv 0 0 4\nv 2 0 4\nv 2 3 4\nv 0 3 4
o box\nusemtl card\ng walls\nf 5 6 2 1\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\ng floor\nf 4 3 2 1\nf 1 1 2\n"""


def test_the_text_says_what_is_odd():
    Path("a.obj").write_text(BOX)
    lines = run("info", "a.obj").stdout.splitlines()
    assert [line for line in lines if line.startswith(("size", "odd", "object", "material"))] == [
        "size       2 x 3 x 4",
        "odd        1 open border of 4 edges in all",
        "odd        2 flipped triangles in 1 part",
        "odd        1 degenerate triangle",
        "object     box > walls (8 triangles)",
        "object     box > floor (3 triangles)",
        "material   card",
    ]


def test_the_json_follows_what_is_hidden():
    Path("a.obj").write_text(BOX)
    info = json.loads(run("info", "a.obj", "--hide", "floor", "--json").stdout)
    assert info["triangles"] == 8 and info["meters_per_unit"] is None and info["up"] == [0, 1, 0]
    assert info["objects"][1] == {
        "name": "floor",
        "triangles": 3,
        "instances": 1,
        "hidden": True,
        "within": ["a", "box"],
    }
    assert info["survey"]["borders"] == 2 and info["survey"]["degenerate_triangles"] == 0


@pytest.mark.parametrize("spare", range(3))
def test_long_data_uris(spare):
    points, faces = lumpy_ball(rings=20)
    corners = points[faces].astype("<f4")
    data = base64.b64encode(corners.tobytes() + bytes(spare)).decode()
    gltf = {
        "asset": {"version": "2.0"},
        "images": [{"uri": "data:image/png;base64," + "A" * 5000}],
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3 * len(faces), "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": corners.nbytes + spare}],
        "buffers": [{"uri": "data:application/octet-stream;base64," + data}],
    }
    text = json.dumps(gltf, indent=1)
    for variant in text, text.replace("/", "\\/"), text.replace(data[:901], data[:901] + " "):
        Path("ball.gltf").write_text(variant)
        bounds = json.loads(run("info", "ball.gltf", "--json").stdout)["bounds"]
        assert np.allclose(bounds, [corners.min((0, 1)), corners.max((0, 1))], atol=1e-6)
    Path("ball.gltf").write_text(text.replace(data[:901], data[:900] + "!"))
    assert "not valid base64" in run("info", "ball.gltf", status=1).stderr
    Path("ball.gltf").write_text(text[:-1])
    assert f"line {text.count(chr(10))}" in run("info", "ball.gltf", status=1).stderr
