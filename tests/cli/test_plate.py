"""True scale and plates, measured in their JSON."""

import re

import numpy as np
import pytest
from harness import drawn, ink_of, lumpy_ball, points_of, refused, run, write_ply
from parts import box, write_cube, write_growing_box, write_keyed_block, write_stl

MM = 10  # pixels on paper


def plate(*words):
    sheet = drawn(*words, "--threads", 1, command="plate")
    return sheet, {panel["label"]: panel for panel in sheet["panels"]}


def bounds(panel, keep=lambda xyz: np.ones(len(xyz), bool)):
    """The least and greatest x and y on the sheet."""
    xy = points_of(panel["drawing"])[keep(points_of(panel["drawing"], "xyz"))] + [panel["x"], panel["y"]]
    return np.array([xy.min(0), xy.max(0)])


def marks_of(page, layer):
    return [np.array(mark["xy"]) for mark in page.get("marks", []) if mark["layer"] == layer]


@pytest.mark.parametrize(
    ("side", "unit", "scale", "mm"),
    [(100, "mm", "1:2", 50), (10, "cm", "1/4", 25), (0.1, "m", "0.5", 50), (2, "in", "2:1", 101.6)],
)
def test_a_cube_has_its_true_size_and_so_has_the_bar(side, unit, scale, mm):
    write_cube(side=side)
    page = drawn("cube.stl", "--view", "front", "--size", "a4", "--unit", unit, "--scale", scale)
    assert np.ptp(points_of(page), axis=0) / MM == pytest.approx([mm, mm], abs=0.01)
    length, name = re.match(r"(\d+) mm \((.*)\)", page["captions"][-1]["text"]).groups()
    paper, real = map(float, name.split(":"))
    assert paper / real == pytest.approx(page["scale"])
    bar = np.concatenate(marks_of(page, "scale-bar"))
    assert np.ptp(bar[:, 0]) / MM == pytest.approx(int(length) * paper / real, abs=0.001)
    assert bar[:, 1].min() > 0.95 * page["height"]


def test_true_scale_makes_any_camera_parallel():
    write_cube()
    for camera in (["--eye", "50,-300,50"], ["--eye", "50,-300,50", "--target", "60,0,50"], ["--camera", "first.json"]):
        run("draw", "cube.stl", "--view", "front", "-o", "first.json")
        page = drawn("cube.stl", *camera, "--size", "a4@300", "--scale", "1:2", "--no-scale-bar")
        assert np.ptp(points_of(page)[:, 1]) * 25.4 / 300 == pytest.approx(50, abs=0.01)
        assert "marks" not in page


def test_the_unit_is_the_files_or_must_be_given():
    write_cube()
    assert "taken as millimetres" in run("draw", "cube.stl", "--scale", "1:2", "-o", "a.svg").stderr
    for command in ("draw", "plate"):
        refused(1, command, "ball.ply", "--scale", "1:2", "-o", "b.svg", saying=["ball.ply", "--unit"])
    assert "no scale bar" in run("plate", "ball.ply", "-o", "a.svg").stderr
    write_growing_box("a.gltf")
    page = drawn("a.gltf", "--view", "front", "--size", "a4", "--scale", "1:2")
    assert np.ptp(points_of(page), axis=0) / MM == pytest.approx([50, 30], abs=0.01)


@pytest.mark.parametrize("command", ["draw", "plate"])
def test_what_does_not_fit_is_refused_with_the_scale_that_would(command):
    write_cube(side=333)
    words = [command, "cube.stl", "--view", "front", "--size", "a4", "-o", "out.json", "--scale"]
    refused(1, *words, "1:1", saying=["cube.stl", "210 x 297 mm", "at 1:1"])
    usual, limit = re.search(r"fit at (\S+) \(at most 1:(\S+)\)", run(*words, "1:1", status=1).stderr).groups()
    run(*words, usual)
    run(*words, f"1:{limit}")
    run(*words, f"1:{float(limit) * 0.98}", status=1)


def test_wrong_calls():
    for scale in ("0", "1:0", "-1:2", "1:-2", "1:2:3", "half", "1:2,5"):
        refused(2, "draw", "ball.ply", "--scale", scale, "-o", "a.svg", saying=["scale", "1:2"])
    refused(2, "draw", "ball.ply", "--scale", "1:2", "--ortho-height", 3, "-o", "a.svg", saying=["ortho-height"])
    refused(2, "draw", "ball.ply", "--z-up", 0, "-o", "a.gcode", saying=["never lift"])
    refused(2, "compare", "ball.ply", "--scale", "1:2", "-o", "a.svg", saying=["scale"])
    refused(2, "plate", "ball.ply", "--layout", "second", "-o", "a.svg", saying=["first-angle"])
    refused(2, "plate", "ball.ply", "--size", "12x12", "-o", "a.svg", saying=["too small"])
    refused(1, "plate", "ball.ply", "--section", "x=5", "-o", "a.svg", saying=["ball.ply", "misses"])


# Each view's size, and where the key lies in it: left or right, and top or bottom.
VIEWS = {
    "front": ((80, 30), (1, 0)),
    "back": ((80, 30), (0, 0)),
    "left": ((40, 30), (1, 0)),
    "right": ((40, 30), (0, 0)),
    "top": ((80, 40), (1, 1)),
    "bottom": ((80, 40), (1, 0)),
}


@pytest.mark.parametrize(
    ("layout", "places"),
    [
        ("find", {"top": (0, -1), "bottom": (0, 1), "left": (-1, 0), "right": (1, 0), "back": (1, 0)}),
        ("third-angle", {"top": (0, -1), "right": (1, 0)}),
        ("first-angle", {"top": (0, 1), "left": (1, 0)}),
    ],
)
def test_views_are_aligned_at_one_scale_and_on_their_proper_sides(layout, places):
    write_keyed_block()
    sheet, panels = plate("block.stl", "--layout", layout, "--size", "a4-landscape", "--scale", "1:2")
    assert set(panels) == {"front", *places, "section A-A" if layout == "find" else "isometric"}
    for name, place in {"front": (0, 0), **places}.items():
        size, corner = VIEWS[name]
        whole = bounds(panels[name])
        assert (whole[1] - whole[0]) / MM == pytest.approx(np.divide(size, 2), abs=0.01)
        offset = whole.mean(0) - bounds(panels["front"]).mean(0)
        assert tuple(np.sign(offset.round(1))) == place
        if name != "bottom":  # which cannot see the key
            key = bounds(panels[name], lambda xyz: xyz[:, 2] > 19).mean(0)
            assert tuple(key > whole.mean(0)) == corner
    assert sheet["scale"] == 0.5


@pytest.mark.parametrize("size", ["a4", "a3-landscape", "1920x1080", "400x900"])
@pytest.mark.parametrize("layout", ["find", "first-angle"])
def test_a_plate_fills_its_page_and_nothing_overlaps(size, layout):
    write_ply("egg.ply", lumpy_ball(rings=16)[0] * [1, 1.6, 0.7], lumpy_ball(rings=16)[1])
    sheet, panels = plate("egg.ply", "--size", size, "--layout", layout)
    page = np.array([sheet["width"], sheet["height"]])
    boxes = np.array([bounds(panel) for panel in panels.values()])
    assert (boxes.min((0, 1)) > 0.05 * page).all() and (boxes.max((0, 1)) < 0.95 * page).all()
    assert (np.ptp(boxes.reshape(-1, 2), axis=0) / page).max() > 0.8
    apart = (boxes[:, None, 0] > boxes[None, :, 1]).any(-1)
    assert (apart | apart.T).sum() == len(boxes) * (len(boxes) - 1)


def test_line_weights_belong_to_the_page_and_not_to_the_panel():
    write_keyed_block()
    widest = []
    for size, scale in (("a4", "1:4"), ("a4", "1:10"), ("a2", "1:4")):
        _, panels = plate("block.stl", "--style", "technical", "--size", size, "--scale", scale)
        widest.append([points_of(panels[name]["drawing"], "width").max() for name in VIEWS])
    assert np.divide(widest, widest[0][0]) == pytest.approx(np.repeat([[1], [1], [2]], 6, 1), rel=0.01)


def hatched_area(sheet):
    """In square millimetres of the model: the lines' length times their spacing."""
    lines = np.array(marks_of(sheet, "hatching")) / MM / sheet["scale"]
    spacing = np.diff(np.unique(lines[:, 0].sum(1).round(2))).min() / np.sqrt(2)
    return np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1).sum() * spacing


def test_a_section_is_hatched_where_there_is_material():
    outer, cavity = box((0, 0, 0), (60, 60, 60)), box((10, 10, 10), (50, 50, 50))
    words = ["part.stl", "--size", "a2", "--scale", "1:1"]
    write_stl("part.stl", np.concatenate([outer, cavity]))
    assert hatched_area(plate(*words)[0]) == pytest.approx(60**2 - 40**2, rel=0.02)
    sheet, panels = plate(*words, "--section", "z=5", "--layout", "third-angle")
    assert hatched_area(sheet) == pytest.approx(60**2, rel=0.02)
    assert points_of(panels["section A-A"]["drawing"], "xyz")[:, 2] == pytest.approx(5, abs=0.01)
    assert np.ptp(bounds(panels["front"])[:, 1]) / MM == pytest.approx(60, abs=0.01)  # it is not cut
    write_stl("part.stl", outer[1:])  # a hole
    assert hatched_area(plate(*words)[0]) == pytest.approx(60**2, rel=0.02)
    write_stl("part.stl", outer[2:6])  # an open sheet
    assert marks_of(plate(*words)[0], "hatching") == []


def test_a_section_is_hatched_in_the_pose_that_is_drawn():
    write_growing_box("a.gltf")
    sheet, _ = plate("a.gltf", "--time", 0.5, "--size", "a2", "--scale", "1:2")
    assert hatched_area(sheet) == pytest.approx(60 * 40 * 1.5**2, rel=0.02)


def test_a_view_says_which_side_is_the_front():
    write_keyed_block()
    _, panels = plate("block.stl", "--view", "right", "--size", "a3", "--scale", "1:2")
    assert np.ptp(bounds(panels["front"]), axis=0) / MM == pytest.approx([20, 15], abs=0.01)
    assert np.ptp(bounds(panels["top"]), axis=0) / MM == pytest.approx([20, 40], abs=0.01)


def test_a_title_is_the_models_name_unless_one_is_given():
    assert plate("ball.ply")[0]["captions"][0]["text"] == "ball"
    assert plate("ball.ply", "--title", 'Pit 4, "B"')[0]["captions"][0]["text"] == 'Pit 4, "B"'
    run("plate", "ball.ply", "--title", "", "-o", "bare.png")
    assert ink_of("bare.png")[:50].sum() == 0
