"""Viewing, styling and annotating, through the real window."""

import json
import re
import shlex
from itertools import pairwise
from pathlib import Path

import numpy as np
from driver import wait_until
from harness import drawn, ink_of, lumpy_ball, points_of, run, write_ply
from PIL import Image, ImageGrab
from rigs import SPHERE, Gltf

FRONT = "--view", "front", "--ortho-height", "3", "--size", "600x600"


def on_circle(first, last, radius=1 / 3):
    """Points round the middle of a square page, by degrees anticlockwise from its right."""
    angles = np.radians(np.linspace(first, last, 12))
    return np.c_[0.5 + radius * np.cos(angles), 0.5 - radius * np.sin(angles)]


def outline_near(drawing, x):
    """A stretch of the outline at the page's top or side, as shares of the page."""
    page = np.array([drawing["width"], drawing["height"]])
    xy = np.concatenate([stroke["xy"] for stroke in drawing["strokes"] if stroke["type"] == "contour"])
    axis = 1 if x == "top" else 0
    near = xy[np.linalg.norm(xy - xy[xy[:, axis].argmin()], axis=1) < 0.1 * page[1]]
    return near[near[:, 1 - axis].argsort()][:: max(len(near) // 8, 1)] / page


def ink_between(drawing, points):
    """How many of a drawing's points lie within 3 pixels of the middle one of these."""
    middle = points[len(points) // 2] * [drawing["width"], drawing["height"]]
    return (np.linalg.norm(points_of(drawing) - middle, axis=1) < 3).sum()


def same_bytes(first, second):
    return Path(first).read_bytes() == Path(second).read_bytes()


def direction_of(camera):
    back = np.subtract(camera["eye"], camera["target"])
    return back / np.linalg.norm(back)


def test_open_orbit_annotate_erase_undo_save_reopen_export(start):
    editor = start()
    editor.keys("ctrl+o")
    editor.choose_file("ball.ply")
    width = editor.settled(opened=1)["page"][2]
    editor.drag((0.5, 0.5), (0.5 + 50 / width, 0.5), (0.5 + 100 / width, 0.5))
    editor.settled(undo="Move the view", modified=False)
    editor.save("ball")
    turned = drawn("ball.drypoint")
    # From the default azimuth of 30 degrees, by 0.4 for each pixel.
    x, _, z = direction_of(turned["camera"])
    assert abs(np.degrees(np.arctan2(x, z)) + 10) < 0.5

    top, side = outline_near(turned, "top"), outline_near(turned, "side")
    editor.keys("b")
    editor.drag(*top)
    editor.keys("e")
    editor.drag(*side)
    editor.drag(*top)
    editor.keys("ctrl+z")  # at once, while the stroke may still be on its way
    editor.settled(annotations=["restyle", "erase"], redo="Erase", modified=True)
    editor.save()
    editor.keys("ctrl+q")
    editor.ended()

    annotated = drawn("ball.drypoint")
    assert ink_between(turned, side) and not ink_between(annotated, side)
    red = [stroke for stroke in annotated["strokes"] if stroke.get("annotation") == 1]
    assert ink_between(annotated | {"strokes": red}, top)

    editor = start()
    editor.click("ball.drypoint")  # among the recent files
    editor.settled(opened=1, annotations=["restyle", "erase"], modified=False)
    for name in "ball.svg", "ball.png":
        editor.exported(name)
        run("draw", "ball.drypoint", "-o", "command-" + name)
        assert same_bytes(name, "command-" + name)


def test_a_dense_screen_shows_what_is_exported(start):
    editor = start("ball.ply", "--style", "dashed", "--size", "1600x1200", "--line-width", "2", scale=2)
    editor.drag((0.5, 0.5), (0.52, 0.5), (0.54, 0.51), (0.56, 0.52))
    editor.settled(undo="Move the view")
    editor.save("ball")
    run("draw", "ball.drypoint", "-o", "ball.png")
    left, top, width, height = (2 * number for number in editor.state["page"])
    box = round(left), round(top), round(left + width), round(top + height)
    Image.open("ball.png").resize((box[2] - box[0], box[3] - box[1]), Image.BOX).save("expected.png")
    expected = ink_of("expected.png")
    assert expected.sum() > 10000

    def difference():
        ImageGrab.grab(box, xdisplay=editor.environment["DISPLAY"]).save("screen.png")
        return np.abs(ink_of("screen.png") - expected).sum() / expected.sum()

    wait_until(lambda: difference() < 0.2, difference)


def test_every_option_has_a_control(start):
    editor = start("ball.ply", "--shading", "enhanced")
    wanted = set(re.findall(r"^ +(--[a-z-]+)", run("--help", program="drypoint-editor").stdout, re.M))
    wanted -= {"--only", "--hide", "--scalars", "--time-frames", "--report", "--light", "--style"}
    assert len(wanted) > 50 and wanted <= set(editor.state["windows"][0]["controls"])


def test_controls_change_the_document_and_the_command_line_follows(start):
    write_ply("a ball's $HOME.ply", *lumpy_ball(0.05, 40))
    editor = start("a ball's $HOME.ply", *FRONT)
    left, top, width, height = editor.place("Detail slider")
    moves = [word for u in (0.6, 0.8, 1.2) for word in editor.move([left, top, width, height], u, 0.5)]
    editor.x(*editor.move([left, top, width, height], 0.5, 0.5), "mousedown", 1, *moves, "mouseup", 1)
    editor.settled(undo="Detail")
    editor.enter("--line-width", "99")
    assert "0.01 to 50" in editor.says("invalid line-width")
    editor.enter("--line-width", "1,5")
    editor.settled(undo="Line width")
    editor.click("Valley")
    editor.settled(undo="Lines")
    editor.click("Pencil")
    editor.settled(undo="Style")
    editor.keys("l")
    editor.drag((0.5, 0.5), (0.4, 0.5), (0.5 - 0.47 / 2, 0.5))
    editor.settled(undo="Aim light")
    editor.drag((0.5, 0.65), (0.55, 0.65), (0.6, 0.65))
    editor.settled(undo="Add light")

    editor.keys("ctrl+shift+c")
    line = editor.says("Copied: ").removeprefix("Copied: ")
    words = shlex.split(line)
    flags = dict(pairwise(words))
    assert (flags["--detail"], flags["--line-width"], flags["--style"]) == ("1", "1.5", "pencil")
    assert "valley" in flags["--lines"]
    aimed, region = (words[i + 1] for i, word in enumerate(words) if word == "--light")
    assert np.allclose(json.loads(f"[{aimed.removeprefix('from=')}]"), [-0.5, 0, 0.866], atol=0.01)
    assert np.allclose(json.loads(f"[{region.partition('within=')[2]}]"), [0, -0.45, 0.893, 0.3], atol=0.06)
    editor.exported("export.svg")
    run(*words[1:])
    assert same_bytes("export.svg", "a ball's $HOME.svg")

    editor.click("--size")
    editor.x("key", "ctrl+a", "ctrl+v")
    editor.wait(lambda state: state["windows"][0]["typed"] == line, "the clipboard's text")
    editor.type("600x600")
    editor.keys("Return", *["ctrl+z"] * 12)
    editor.settled(undo=None, redo="Detail", modified=False)


def test_annotations_are_made_changed_visited_and_deleted(start):
    write_ply("sphere.ply", *lumpy_ball(0, 40))
    editor = start("sphere.ply", *FRONT)
    editor.keys("b")
    editor.drag((0.02, 0.02), (0.06, 0.02))
    editor.says("no line under that stroke")
    editor.keys("w")
    editor.drag((0.5, 0.5 - 1 / 3))  # a tap takes the whole line
    editor.keys("p")
    editor.drag(*on_circle(0, 180, 0.15))
    editor.keys("d")
    editor.drag((0.45, 0.7), (0.55, 0.7))
    editor.keys("s")
    editor.drag((0.3, 0.55))
    editor.settled(annotations=["emphasize", "line", "detail", "smooth"])
    editor.keys("v")
    editor.drag((0.5, 0.7))
    editor.settled(selected=3)
    editor.keys("Delete")
    editor.drag((0.5, 0.35))
    editor.settled(selected=2, annotations=["emphasize", "line", "smooth"])
    editor.enter("annotation-name", "brow, <left>")
    editor.click("Width slider", 0.99)
    editor.settled(undo="Change annotation")
    editor.keys("4")
    editor.settled(undo="View")
    editor.click("Go to Its View")
    editor.settled(undo="Go to annotation")

    heavier, line, _ = editor.save("sphere")["annotations"]
    assert line["name"] == "brow, <left>" and line["pen"]["width"] > 20
    places = np.array([anchor["at"] for anchor in line["anchors"]])
    assert np.allclose(np.hypot(places[:, 0], places[:, 1]), 0.45, atol=0.02) and np.ptp(places[:, 0]) > 0.85
    assert np.ptp([anchor["at"] for anchor in heavier["anchors"]], axis=0)[:2].min() > 1.95
    assert np.allclose(direction_of(drawn("sphere.drypoint")["camera"]), [0, 0, 1])


def test_the_view_pans_zooms_and_keeps_its_up(start):
    editor = start("ball.ply", *FRONT, "--target", "0,0,0")

    def camera_after(step, path=None):
        editor.settled(undo=step, modified=path is None)
        editor.save(path)
        return drawn("ball.drypoint")["camera"]

    editor.drag((0.5, 0.5), (0.55, 0.5), (0.6, 0.7), button=2)
    assert np.allclose(camera_after("Move the view", "ball")["target"][:2], [-0.3, 0.6], atol=0.02)
    # What lies under the pointer stays there.
    editor.x(*editor.move(editor.state["page"], 0.75, 0.5), "click", 4)
    camera = camera_after("Move the view")
    assert camera["ortho_height"] < 2.9 and abs(camera["target"][0] + camera["ortho_height"] / 4 - 0.45) < 0.02
    editor.keys("5")
    editor.settled(undo="View")
    editor.drag((0.5, 0.5), (0.6, 0.5), button=2)
    assert np.allclose(direction_of(camera_after("Move the view")), [0, 1, 0])
    editor.keys("4")
    editor.settled(undo="View")
    editor.keys("o")
    camera = camera_after("Projection")
    assert np.allclose([direction_of(camera), camera["up"]], [[1, 0, 0], [0, 1, 0]]) and camera["fov"] == 30


def test_objects_are_hidden_and_restyled(start):
    gltf = Gltf()
    mesh = gltf.mesh(*SPHERE)
    for name, x in ("left", -3), ("middle", 0), ("right", 3):
        gltf.add("nodes", name=name, mesh=mesh, translation=[x, 0, 0])
    editor = start(gltf.save("row.gltf"), "--view", "front", "--hide", "left")
    editor.click("Objects")
    editor.click("Show middle")
    editor.settled(undo="Hide object")
    editor.click("Show right")
    editor.says("Something must be left")
    editor.click("Show left")
    editor.settled(undo="Show object")
    editor.drag((0.82, 0.5))  # which selects the object there
    editor.wait(lambda state: state["windows"][0]["widgets"]["right"][1] > 600, "its settings")
    editor.click("Weight slider", 0.99)
    editor.settled(undo="Restyle object")
    editor.click("Drawing")
    editor.click("Technical")
    editor.settled(undo="Style")
    assert editor.save("row")["style"]["extends"] == "technical"
    widths = {stroke["object"]: max(stroke["width"]) for stroke in drawn("row.drypoint")["strokes"]}
    assert set(widths) == {"left", "right"} and widths["right"] > 4 * widths["left"]


def test_a_scenes_camera_the_shortcuts_and_a_theme_that_is_remembered(start):
    gltf = Gltf()
    gltf.add("nodes", mesh=gltf.mesh(*SPHERE))
    lens = gltf.add("cameras", name="main_shot", type="perspective", perspective={"yfov": 0.5, "znear": 0.1})
    gltf.add("nodes", name="main_shot", camera=lens, translation=[0.5, 0, 7])
    editor = start(gltf.save())
    editor.pick("view", "main_shot")
    editor.settled(undo="Camera")
    editor.save("rig")
    editor.settled(safe=True)
    assert np.allclose(drawn("rig.drypoint")["camera"]["eye"], [0.5, 0, 7])
    editor.keys("F1")
    editor.place("Set a camera key")
    editor.keys("Escape")
    editor.front(1)

    def sidebar_gray():
        left, top, _, _ = editor.place("sidebar")
        return ImageGrab.grab(xdisplay=editor.environment["DISPLAY"]).convert("L").getpixel((left + 4, top + 300))

    wait_until(lambda: sidebar_gray() > 200, sidebar_gray)
    editor.click("menu")
    editor.click("Dark")
    wait_until(lambda: sidebar_gray() < 90, sidebar_gray)
    editor.catch_up()
    editor.kill()
    editor = start("rig.drypoint")
    wait_until(lambda: 20 < sidebar_gray() < 90, sidebar_gray)
