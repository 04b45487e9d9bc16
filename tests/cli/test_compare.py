"""Sheets of line families at equal ink."""

import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import drawn, ink_of, lumpy_ball, points_of, run, write_ply


def panels_of(*words):
    """By the name in each label. Full detail gives many strokes, so that ink changes in small steps."""
    panels = drawn(*words, "--detail", 1, command="compare")["panels"]
    return {re.split(":| ≥", panel["label"])[0]: panel for panel in panels}


def length_of(panel, family):
    strokes = [stroke for stroke in panel["drawing"]["strokes"] if stroke["type"] == family]
    return sum(np.linalg.norm(np.diff(stroke["xy"], axis=0), axis=1).sum() for stroke in strokes)


def test_families_get_equal_ink_at_one_width():
    families = ["apparent-ridge", "pel", "ridge", "laplacian"]
    panels = panels_of("ball.ply", "--lines", ",".join(["contour", *families]), "-o", "sheet.png")
    assert list(panels) == ["shaded", "contour", *families]
    lengths = [length_of(panels[family], family) for family in families]
    assert min(lengths) > 500 and max(lengths) < 1.1 * min(lengths)
    widths = np.concatenate([points_of(panels[family]["drawing"], "width") for family in families])
    assert np.ptp(widths) == 0

    ink = ink_of("sheet.png")

    def cut(panel):
        return ink[panel["y"] :, panel["x"] :][: panel["drawing"]["height"], : panel["drawing"]["width"]]

    sums = [cut(panels[family]).sum() for family in families]
    assert cut(panels["contour"]).sum() < min(sums) and max(sums) < 1.1 * min(sums)
    assert (cut(panels["shaded"]) > 0.02).mean() > 0.2


def test_a_given_threshold_is_kept_and_sets_the_ink():
    flags = ("ball.ply", "--lines", "pel,ridge")
    usual = panels_of(*flags)["ridge"]
    threshold = f"{1.3 * float(usual['label'].split()[-1]):.3g}"
    panels = panels_of(*flags, "--threshold", f"ridge={threshold}")
    assert panels["ridge"]["label"] == f"ridge ≥ {threshold}"
    assert length_of(panels["ridge"], "ridge") < length_of(usual, "ridge")
    assert length_of(panels["pel"], "pel") == pytest.approx(length_of(panels["ridge"], "ridge"), rel=0.1)


def test_shadings_get_a_panel_each():
    panels = panels_of("ball.ply", "--shading", "diffuse,mean-curvature", "-o", "sheet.svg")
    assert list(panels) == ["shaded", "pel, diffuse", "pel, mean-curvature"]
    diffuse, curvature = panels["pel, diffuse"], panels["pel, mean-curvature"]
    assert diffuse["drawing"]["strokes"] != curvature["drawing"]["strokes"]
    assert length_of(diffuse, "pel") == pytest.approx(length_of(curvature, "pel"), rel=0.1)
    texts = [text.text for text in ElementTree.parse("sheet.svg").iter("{http://www.w3.org/2000/svg}text")]
    assert texts == [panel["label"] for panel in panels.values()]


@pytest.mark.parametrize(("size", "columns"), [((1600, 400), 4), ((400, 1600), 1), ((800, 800), 2)])
def test_the_grid_fits_the_page(size, columns):
    panels = panels_of("ball.ply", "--lines", "contour,border,crease", "--size", "{}x{}".format(*size)).values()
    boxes = [(p["x"], p["y"], p["x"] + p["drawing"]["width"], p["y"] + p["drawing"]["height"]) for p in panels]
    assert len({box[0] for box in boxes}) == columns
    assert all(box[0] >= 0 and box[1] >= 0 and box[2] <= size[0] and box[3] < size[1] for box in boxes)
    assert all(a[2] <= b[0] or a[3] < b[1] for a, b in itertools.combinations(boxes, 2))


def test_a_family_with_nothing_to_draw_is_labelled_so():
    write_ply("sphere.ply", *lumpy_ball(lumps=0))
    assert panels_of("sphere.ply")["suggestive-contour"]["label"] == "suggestive-contour: none"
    assert run("compare", "sphere.ply", "-o", "sheet.png", "--size", "300x200").stderr == ""
