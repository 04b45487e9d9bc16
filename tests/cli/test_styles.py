"""Style files, and textures as another reader of SVG sees them."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import drawn, ink_of, lumpy_ball, refused, run
from PIL import Image
from scipy.ndimage import gaussian_filter


@pytest.mark.parametrize("style", ["dashed", "pencil", "brush", "sketchy"])
def test_rsvg_agrees_with_the_png(style):
    run("draw", "ball.ply", "--style", style, "--size", "900x900", "--threads", 1, "-o", "a.svg", "-o", "a.png")
    subprocess.run(["rsvg-convert", "a.svg", "-o", "b.png"], check=True)
    ours, theirs = (gaussian_filter(ink_of(name), 1) for name in ("a.png", "b.png"))
    assert np.abs(ours - theirs).sum() < 0.04 * ours.sum()


def test_an_image_beside_the_style_is_its_texture_and_goes_into_json_and_documents():
    Path("styles").mkdir()
    pixels = np.array([[[0, 255], [255, 255], [0, 0]], [[102, 255], [0, 51], [0, 255]]], np.uint8)
    Image.fromarray(pixels, "LA").save("styles/tooth.png")
    rule = {"width": 9, "color": "#123456", "texture": ["solid", {"image": "tooth.png"}], "blend": 0.75}
    style = json.dumps({"ground": "#fed", "rules": [rule]}, indent=1).replace("\n", "\r\n")
    Path("styles/mine.json").write_bytes(style.encode("utf-8-sig"))
    drawing = drawn("ball.ply", "--style", "styles/mine.json", "-o", "a.drypoint")
    assert drawing["ground"] == "#ffeedd"
    assert drawing["textures"] == [{"type": "solid"}, {"type": "image", "rows": ["ff0000", "9933ff"]}]
    for stroke in drawing["strokes"]:
        assert (stroke["color"], stroke["textures"], set(stroke["blend"])) == ("#123456", [0, 1], {0.75})
    Path("styles").rename("gone")
    assert drawn("a.drypoint") == drawing


def test_a_faulty_style_is_refused_before_the_model_is_read():
    Path("bad.json").write_text('{"rules": [{"wdith": 2}]}')
    draw = ("draw", "absent.ply", "-o", "a.svg", "--style")
    refused(1, *draw, "bad.json", saying=["bad.json: rules[0].wdith: unknown key", "width"])
    refused(1, *draw, "absent.json", saying=["absent.json: cannot read"])
    refused(2, *draw, "crayon", saying=["ink, technical, dashed, pencil, brush, sketchy, plotter"])


def test_a_drawing_never_replaces_its_style():
    Path("mine.json").write_text("{}")
    refused(1, "draw", "ball.ply", "--style", "mine.json", "-o", "mine.json", saying=["also an input"])


@pytest.mark.parametrize("select", [{"object": "cap"}, {"material": "br*"}])
def test_rules_select_the_groups_and_materials_of_one_surface(select):
    points, faces = lumpy_ball(0, rings=30)
    upper = points[faces].mean(1)[:, 1] > 0
    lines = [f"v {x} {y} {z}" for x, y, z in points]
    for group, material, part in (("base", "steel", faces[~upper]), ("cap", "brass", faces[upper])):
        lines += [f"g {group}", f"usemtl {material}", *(f"f {a} {b} {c}" for a, b, c in part + 1)]
    Path("ball.obj").write_text("\n".join(lines))
    Path("s.json").write_text(json.dumps({"rules": [{"select": select, "color": "#f00"}]}))
    strokes = drawn("ball.obj", "--style", "s.json", "--view", "front")["strokes"]
    assert {stroke["color"] for stroke in strokes} == {"#ff0000", "#000000"}
    for stroke in strokes:
        assert (np.array(stroke["xyz"])[:, 1] * (1 if stroke["color"] == "#ff0000" else -1)).min() > -0.12
