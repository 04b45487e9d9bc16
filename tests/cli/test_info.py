"""What info tells about a model's objects and faults."""

import json
from pathlib import Path

from harness import run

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
