"""Every format, through a reader that shares no code with us, against our PNG and against known sizes."""

import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
import readers
import vpype as vp
import vpype_cli
from harness import run
from readers import PLOT_READERS, ink_in, length_of, paths_of, picture_of, points_along, read_gcode, travel_of
from scipy import ndimage
from scipy.spatial import KDTree

PAGE = np.array([148, 105])
SCAN = ["draw", "ball.ply", "--detail", 0.8]
PART = ["draw", "block.stl", "--style", "technical", "--hidden", "dashed", "--scale", "1:1"]
PLATE = ["plate", "block.stl", "--layout", "third-angle", "--hidden", "dashed", "--section", "x=75"]
CUBE = ["draw", "cube.stl", "--view", "front", "--scale", "1:2", "--style", "technical"]


def make(words, *extensions, size="a6-landscape"):
    run(*words, "--size", size, "--threads", 1, *(word for each in extensions for word in ("-o", f"out.{each}")))


@pytest.mark.parametrize(("extension", "svg"), [("png", "auto"), ("pdf", "auto"), ("svg", "auto"), ("svg", "plot")])
def test_a_cube_at_half_size_measures_50_mm_in_a_picture(extension, svg):
    make([*CUBE, "--no-scale-bar", "--svg", svg, *["--line-width", 2]], extension)
    image = picture_of(f"out.{extension}", 254).convert("RGBA")
    assert image.size == pytest.approx(10 * PAGE, abs=1)
    pixels = np.asarray(image, float)
    ink = (255 - pixels[..., 1]) * pixels[..., 3]
    for across in (ink[525], ink[:, 740]):
        first, second = np.split(np.arange(len(across)), [len(across) // 2])
        apart = np.average(second, weights=across[second]) - np.average(first, weights=across[first])
        assert apart / 10 == pytest.approx(50, abs=0.06)


@pytest.mark.parametrize("extension", PLOT_READERS)
def test_a_cube_at_half_size_measures_50_mm_in_a_plot(extension):
    make([*CUBE, "--svg", "plot"], extension)
    square, bar = PLOT_READERS[extension](f"out.{extension}", PAGE[1]).values()
    assert len(square) == 1 and length_of(square) == pytest.approx(200, abs=0.05)  # front and back, inked once
    assert [*square[0].min(0), *square[0].max(0)] == pytest.approx([49, 27.5, 99, 77.5], abs=0.013)
    assert max(np.ptp(path[:, 0]) for path in bar) == pytest.approx(25, abs=0.026)  # 50 mm


@pytest.mark.parametrize(("svg", "tolerance"), [("centerlines", 0.01), ("outlines", 0.3)])
def test_vpype_finds_the_cube_and_no_ground_in_any_svg(svg, tolerance):
    make([*CUBE, "--no-scale-bar", "--svg", svg], "svg")
    points = np.concatenate(paths_of(readers.read_svg("out.svg")))
    assert np.ptp(points, axis=0) == pytest.approx([50, 50], abs=tolerance)


@pytest.mark.parametrize("words", [SCAN, [*SCAN, "--underlay", "curvature"], PART, PLATE], ids=str)
def test_svg_and_pdf_look_like_the_png(words):
    make([*words, "--line-width", 3], "png", "svg", "pdf")
    ours = ink_in("out.png")
    for path in ("out.svg", "out.pdf"):
        theirs = ink_in(path)[: ours.shape[0], : ours.shape[1]]
        assert np.abs(ndimage.gaussian_filter(ours - theirs, 2)).max() < 0.25, path
        assert theirs.sum() / ours.sum() == pytest.approx(1, abs=0.02 if path == "out.svg" else 0.12), path


def test_centre_lines_keep_widths_and_dashes_and_can_be_edited():
    make([*PART, "--line-width", 3, "--svg", "centerlines"], "png", "svg")
    assert np.abs(ndimage.gaussian_filter(ink_in("out.png") - ink_in("out.svg"), 2)).max() < 0.25
    layers = {group.get("id"): group for group in ElementTree.parse("out.svg").getroot()}
    assert all(path.get("stroke-dasharray") for path in layers["hidden-crease"].iterfind(".//{*}path"))
    assert {"contour", "crease", "hidden-crease", "scale-bar"} <= set(readers.read_svg("out.svg"))


@pytest.mark.parametrize("words", [SCAN, PART, PLATE], ids=str)
def test_plots_follow_the_png_and_one_another(words):
    make([*words, "--svg", "plot"], "png", *PLOT_READERS)
    ink = np.argwhere(ink_in("out.png") > 0.1)[:, ::-1] / 10 + 0.05
    first = readers.read_dxf("out.dxf", PAGE[1])  # the one without lettering
    drawn = points_along(paths_of(first))
    assert np.mean(KDTree(ink).query(drawn)[0] < 0.15) > 0.995
    lengths = []
    for extension, read in PLOT_READERS.items():
        paths = paths_of(read(f"out.{extension}", PAGE[1]))
        tree = KDTree(points_along(paths))
        assert tree.query(drawn)[0].max() < 0.2, extension
        if extension != "dxf":
            lengths.append(length_of(paths))
            assert np.mean(tree.query(ink)[0] < (0.3 if words is SCAN else 1.5)) > 0.97, extension  # fonts differ
    assert lengths == pytest.approx([lengths[0]] * 3, rel=0.01)


def test_dashes_stay_dashes():
    make([*PART, "--no-scale-bar"], "dxf", size="a4")
    dashes = [length_of([path]) for path in readers.read_dxf("out.dxf", 297)["hidden-crease"]]
    assert len(dashes) > 30 and max(dashes) < 4


def test_a_pattern_of_dashes_survives_in_centre_lines_and_plots():
    rules = [{"width": 6, "texture": {"dashes": [60, 20, 10, 30]}}]
    Path("chain.json").write_text(json.dumps({"format": "drypoint-style", "version": 1, "rules": rules}))
    make([*CUBE, "--style", "chain.json", "--no-scale-bar", "--svg", "centerlines"], "png", "svg", "dxf")
    assert np.abs(ndimage.gaussian_filter(ink_in("out.png") - ink_in("out.svg"), 2)).max() < 0.25
    assert length_of(paths_of(readers.read_dxf("out.dxf", PAGE[1]))) == pytest.approx(200 * 70 / 120, rel=0.02)


@pytest.mark.parametrize("style", ["pencil", "brush"])
def test_a_pen_draws_one_line_through_the_grain_of_a_medium(style):
    make([*CUBE, "--style", style, "--no-scale-bar"], "dxf")
    paths = paths_of(readers.read_dxf("out.dxf", PAGE[1]))
    assert len(paths) <= 8 and length_of(paths) == pytest.approx(200, rel=0.1)


def test_the_plotter_style_writes_a_plot_as_its_svg():
    make([*PART, "--style", "plotter"], "svg")
    assert list(readers.read_svg("out.svg"))[:2] == ["1 contour", "2 crease"]


@pytest.mark.parametrize("pens", ["layer", "one"])
@pytest.mark.parametrize("words", [SCAN, PART, PLATE, ["plate", "ball.ply"]], ids=str)
def test_vpype_cannot_shorten_the_travel(words, pens):
    make([*words, "--svg", "plot", "--pens", pens], *PLOT_READERS, size="a4-landscape")
    for extension, read in PLOT_READERS.items():
        ours = read(f"out.{extension}", 210)
        assert pens == "layer" or len(ours) == 1
        document = vp.Document()
        for number, paths in enumerate(ours.values(), 1):
            document.add(vp.LineCollection([path @ [1, 1j] / readers.MM_PER_PX for path in paths]), number)
        theirs = vpype_cli.execute("linemerge linesort", document).pen_up_length() * readers.MM_PER_PX
        assert travel_of(ours) <= theirs + 1e-6, extension


def test_travel_is_shorter_than_vpype_makes_of_the_plain_strokes():
    make([*SCAN, "--svg", "centerlines"], "svg", "gcode", size="a4")
    theirs = readers.from_vpype(vpype_cli.execute("read out.svg linemerge linesort"))
    assert travel_of(read_gcode("out.gcode", 297)) < 0.95 * travel_of(theirs)


@pytest.mark.parametrize("turn", [False, True])
def test_a_close_up_stays_on_the_page(turn):
    words = [*SCAN, "--ortho-height", 0.8, "--lines", "isophote", "--isophotes", 30, *["--turn-page"] * turn]
    make(words, "hpgl", "gcode", "dxf", size="100.02x70.02mm@2540")
    for extension in ("hpgl", "gcode", "dxf"):
        page = np.array([70.02, 100.02] if turn and extension != "dxf" else [100.02, 70.02])
        points = np.concatenate(paths_of(PLOT_READERS[extension](f"out.{extension}", page[1])))
        assert (points >= -1e-9).all() and (points <= page + 1e-9).all()
        assert np.ptp(points, axis=0) == pytest.approx(page, abs=0.03)


def test_a_turned_page_is_not_mirrored():
    make(PART, "gcode")
    x, y = points_along(paths_of(read_gcode("out.gcode", PAGE[1]))).T
    make([*PART, "--turn-page"], "gcode")
    turned = points_along(paths_of(read_gcode("out.gcode", PAGE[0])))
    assert KDTree(turned).query(np.c_[y, PAGE[0] - x])[0].max() < 0.1


@pytest.mark.parametrize(
    ("flags", "up", "down", "has"),
    [
        (["--z-up", 0.5, "--z-down", -1, "--feed", 900], "G0 Z0.5", "G1 Z-1", " F900\n"),
        (["--lift", "servo"], "M5", "M3 S1000", "M5\nG4 P0.2\n"),
        (["--lift", "servo", "--servo-up", 90, "--servo-down", 0, "--pen-delay", 1], "M3 S90", "M5", "G4 P1\n"),
    ],
)
def test_the_pen_is_lifted_as_asked(flags, up, down, has):
    make([*CUBE, "--no-scale-bar", *flags], "gcode")
    assert length_of(paths_of(read_gcode("out.gcode", PAGE[1], up, down))) == pytest.approx(200, abs=0.01)
    program = Path("out.gcode").read_text()
    assert has in program and ("M2" in program) == (up != "M3 S90")


def test_a_page_in_pixels_is_pointed_out_for_a_machine():
    assert "508 x 286 mm" in run("draw", "cube.stl", "-o", "out.gcode").stderr
    assert run("draw", "cube.stl", "--size", "a4", "-o", "out.gcode").stderr == ""


def test_a_title_stays_text():
    title = "Tønsberg <b>&\\P 5%%d ^J (a);PD9,9;\n0\nEOF"
    make([*PLATE, "--title", title], "svg", "pdf", "dxf", "hpgl", "gcode")
    plain = title.replace("\n", " ")
    assert plain in [text.text for text in ElementTree.parse("out.svg").iterfind(".//{*}text")]
    assert title[:20] in subprocess.check_output(["pdftotext", "out.pdf", "-"], text=True)
    texts = [ezdxf.decode_dxf_unicode(text.dxf.text) for text in ezdxf.readfile("out.dxf").query("TEXT")]
    assert plain in texts and "section A-A" in texts
    for extension in ("hpgl", "gcode"):
        assert "sberg" not in Path(f"out.{extension}").read_text()
        points = np.concatenate(paths_of(PLOT_READERS[extension](f"out.{extension}", PAGE[1])))
        assert np.ptp(points[points[:, 1] < 0.05 * PAGE[1], 0]) > 25  # it is lettered in the top margin


@pytest.mark.parametrize("more", [[], ["--underlay", "curvature"]])
def test_a_transparent_page_over_white_is_the_usual_one(more):
    make([*SCAN, *more], "png")
    usual = np.asarray(picture_of("out.png", 254).convert("RGB"), float)
    make([*SCAN, *more, "--transparent"], "png", "svg")
    for path, tolerance in (("out.png", 2), ("out.svg", 60)):
        pixels = np.asarray(picture_of(path, 254).convert("RGBA"), float)[: usual.shape[0], : usual.shape[1]]
        alpha = pixels[..., 3:] / 255
        assert alpha[0, 0] == 0 and alpha.max() == 1
        assert np.abs(pixels[..., :3] * alpha + 255 * (1 - alpha) - usual).max() <= tolerance


def test_the_underlay_covers_its_edge_pixels_by_their_share():
    # 100 mm at 1:2.02 spans 495.05 pixels, centred on a pixel's corner.
    make(
        [*CUBE, "--scale", "1:2.02", "--no-scale-bar", "--underlay", "shading", "--lines", "pel", "--transparent"],
        "png",
    )
    alpha = np.asarray(picture_of("out.png", 254).convert("RGBA"))[525, :, 3] / 255
    assert alpha[[491, 492, 493, 986, 987, 988]] == pytest.approx([0, 0.525, 1, 1, 0.525, 0], abs=0.05)


def test_a_pdf_has_no_date_to_change_its_bytes():
    make(PLATE, "pdf")
    assert "Date" not in subprocess.check_output(["pdfinfo", "out.pdf"], text=True)
