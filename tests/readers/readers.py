"""Our files as other programs read them. A plot is a dict of layers, each a list of paths in millimetres, y down."""

import re
import subprocess
from itertools import pairwise
from pathlib import Path

import ezdxf
import numpy as np
import vpype_cli
from ezdxf.addons.hpgl2 import api as hpgl2
from PIL import Image

MM_PER_PX = 25.4 / 96


def picture_of(path, dpi):
    if path.endswith(".svg"):
        subprocess.run(["rsvg-convert", "-d", str(dpi), "-p", str(dpi), path, "-o", "read.png"], check=True)
    if path.endswith(".pdf"):
        words = ["pdftoppm", "-r", str(dpi), "-png", "-singlefile", path, "read"]
        assert subprocess.run(words, check=True, capture_output=True).stderr == b""
    return Image.open(path if path.endswith(".png") else "read.png")


def ink_in(path, dpi=254):
    return 1 - np.asarray(picture_of(path, dpi).convert("L"), float) / 255


def from_vpype(document):
    return {
        layer.property("vp_name"): [np.c_[line.real, line.imag] * MM_PER_PX for line in layer]
        for layer in document.layers.values()
        if len(layer)
    }


def read_svg(path, _height=None):
    return from_vpype(vpype_cli.execute(f"read {path}"))


def read_dxf(path, height):
    document = ezdxf.readfile(path)
    auditor = document.audit()
    assert not auditor.errors and not auditor.fixes and document.units == ezdxf.units.MM
    plot = {}
    for entity in document.modelspace().query("POLYLINE"):
        assert entity.dxf.layer in document.layers
        points = [(point.x, height - point.y) for point in entity.points()]
        plot.setdefault(entity.dxf.layer, []).append(np.array(points + points[:1] * entity.is_closed))
    return plot


def read_hpgl(path, height):
    plot = {}
    # The escape that puts a printer into HP-GL/2, which ezdxf waits for.
    player = hpgl2.record_plotter_output(b"\x1b%1B" + Path(path).read_bytes(), hpgl2.MergeControl.NONE)
    for _, properties, line in player.recordings():
        points = np.array([(point.x / 40, height - point.y / 40) for point in line.vertices()])
        paths = plot.setdefault(properties.pen_index, [])
        if paths and (paths[-1][-1] == points[0]).all():  # one path takes several commands
            points = np.concatenate([paths.pop(), points[1:]])
        paths.append(points)
    return plot


def read_gcode(path, height, up="G0 Z3", down="G1 Z0"):
    """Runs the program as GRBL would, and fails on anything that it lacks or that would drag the pen."""
    plot, pen, at, is_down, modes, feed = {}, 1, None, None, set(), None
    for line in Path(path).read_text(encoding="ascii").splitlines():
        assert len(line) < 80
        code = re.sub(r"\([^()]*\)", "", line)
        assert re.fullmatch(r"([GMXYZFSP]-?\d+(\.\d+)?( |$))*", code)
        words = {word[0]: float(word[1:]) for word in code.split()}
        feed = words.get("F", feed)
        assert words.get("G") != 1 or feed > 0
        if code.split(" F")[0] in (up, down):
            is_down = code != up
            if is_down:
                plot.setdefault(pen, []).append([at])
        elif "X" in words:
            assert {"G21", "G90"} <= modes and is_down is (words["G"] == 1)
            at = (words["X"], height - words["Y"])
            if is_down:
                plot[pen][-1].append(at)
        elif code == "M0":
            assert not is_down
            pen += 1
        else:
            assert code in ("", "G21", "G90", "G17", "G94", "M2") or code.startswith("G4 P")
            modes.add(code)
    assert is_down is False and at == (0, height)
    return {pen: [np.array(points) for points in paths] for pen, paths in plot.items()}


PLOT_READERS = {"svg": read_svg, "dxf": read_dxf, "hpgl": read_hpgl, "gcode": read_gcode}


def paths_of(plot):
    return [path for paths in plot.values() for path in paths]


def length_of(paths):
    return sum(np.linalg.norm(np.diff(path, axis=0), axis=1).sum() for path in paths)


def travel_of(plot):
    """With the pen up, within each layer, as vpype counts it."""
    return sum(np.linalg.norm(after[0] - before[-1]) for paths in plot.values() for before, after in pairwise(paths))


def points_along(paths, step=0.1):
    points = []
    for path in paths:
        arc = np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()]
        stops = np.linspace(0, arc[-1], 2 + int(arc[-1] / step))
        points.append(np.c_[np.interp(stops, arc, path[:, 0]), np.interp(stops, arc, path[:, 1])])
    return np.concatenate(points)
