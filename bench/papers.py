#!/usr/bin/python3
"""Measure the claims of Judd et al. 2007 and Zhang et al. 2010, and renew the tables and pictures of docs/lines.md.

Lines are compared at equal length by `drypoint compare`. They are scored against pictures from the renderer and edge
detector in ../shared/tools/judge.py, which share no code with drypoint. The models are those in ../shared/models.
"""

import argparse
import importlib
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage, spatial

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
VIEWS = {
    "angel_scan": "--up=-y --view=front",
    "armadillo": "--view=10,10",
    "bunny": "--view=22,20",
    "igea": "--view=22,8",
    "maxplanck": "--view=22,8",
    "rocker_arm": "--view=112,20",
}
BLACK_FAMILIES = "apparent-ridge,pel,suggestive-contour,ridge,valley,laplacian,demarcating,relief"
SIDE = 1080  # the height of a panel in pixels, for which distances are given
REACH = 4  # a line this near to an edge draws it
RIM_REACH = 12  # a rounded edge is a band, not a line
PICTURE_WIDTH = 1600

Mask = NDArray[np.bool_]


@dataclass
class Studio:
    drypoint: Path
    page: Path
    scratch: Path
    judge: Any

    def run(self, verb: str, model: Path, flags: str, *outputs: str) -> Image.Image:
        targets = [f"--output={self.scratch / name}" for name in ("page.png", *outputs)]
        command = [str(self.drypoint), verb, str(model), *f"{VIEWS.get(model.stem, '')} {flags}".split(), *targets]
        subprocess.run(command, check=True)
        return Image.open(self.scratch / "page.png").convert("RGB")

    def compare(self, model: Path, flags: str, panels: int = 3, aspect: float = 1.2) -> "Sheet":
        size = f"--size={round(panels * aspect * SIDE)}x{round(1.08 * SIDE)}"  # one row, with room for labels
        picture = self.run("compare", model, f"--crease-angle=180 {size} {flags}", "sheet.json")
        drawings = {}
        for panel in json.loads((self.scratch / "sheet.json").read_text())["panels"][1:]:
            drawing, path = panel["drawing"], self.scratch / "panel.json"
            drawing["strokes"] = [s for s in drawing["strokes"] if s["type"] not in ("contour", "border")]
            path.write_text(json.dumps(drawing))
            drawings[panel["label"].split(" ≥")[0].split(":")[0]] = self.judge.Drawing(path)
        return Sheet(picture, drawings)

    def save(self, name: str, *strips: Image.Image) -> None:
        heights = [round(strip.height * PICTURE_WIDTH / strip.width) for strip in strips]
        whole = Image.new("RGB", (PICTURE_WIDTH, sum(heights)))
        for index, strip in enumerate(strips):
            whole.paste(
                strip.resize((PICTURE_WIDTH, heights[index]), Image.Resampling.LANCZOS), (0, sum(heights[:index]))
            )
        whole.quantize(96).save(self.page.parent / "images" / f"{name}.png", optimize=True)

    def tabulate(self, name: str, header: Iterable[str], rows: dict[str, list[float]]) -> None:
        """Prints a table, and puts it in place of the one that follows <!-- name --> on the page."""
        columns = ["", *header]
        cells = [[label, *(f"{v:.2f}" if v <= 1 else f"{v:.0f}" for v in values)] for label, values in rows.items()]
        lines = (f"| {' | '.join(line)} |\n" for line in [columns, ["---"] * len(columns), *cells])
        table = f"<!-- {name} -->\n" + "".join(lines)
        print(table, flush=True)
        self.page.write_text(re.sub(f"<!-- {name} -->\n([|].*\n)*", table, self.page.read_text("utf-8")), "utf-8")


@dataclass
class Sheet:
    picture: Image.Image
    drawings: dict[str, Any]  # by label, without contours and borders


class Photograph:
    """What a model looks like from a sheet's camera."""

    def __init__(self, studio: Studio, model: Path, sheet: Sheet) -> None:
        self.judge = judge = studio.judge
        vertices, faces = judge.meshes.load(model)
        depth, self.normals = judge.render(next(iter(sheet.drawings.values())), vertices, faces)
        steps = judge.depth_steps(depth, 0.02 * np.linalg.norm(np.ptp(vertices, axis=0)))
        self.clearance = ndimage.distance_transform_edt(np.isfinite(depth) & ~steps)  # from occluding edges
        self.interior: Mask = self.clearance > REACH
        self.often = judge.shading_edges(self.normals)  # the share of the lights under which a pixel is on an edge
        self.near_edge = ndimage.maximum_filter(self.often, 5)

    def long_pieces(self, mask: Mask) -> Mask:
        pieces: Mask = self.judge.long_pieces(mask & self.interior, 60)
        return pieces

    def steady_edges(self) -> Mask:
        return self.long_pieces(self.often >= 0.5)

    def facing_detail(self) -> Mask:
        """Edges where the surface faces the eye to within 30 degrees, so that a headlight hardly shows them."""
        facing = ndimage.gaussian_filter(-self.normals[..., 2], 2.5) > np.cos(np.radians(30))
        return self.long_pieces((self.often >= 0.25) & facing)

    def rims(self) -> Mask:
        """Where the surface is convex and turns by over 1.5 degrees in a pixel, and no contour already shows that."""
        down, right = np.gradient(ndimage.gaussian_filter(self.normals, (2.5, 2.5, 0)), axis=(0, 1))
        turn = np.sqrt((down**2 + right**2).sum(2))
        convex = right[..., 0] + down[..., 1] > 0
        return self.long_pieces((turn > np.radians(1.5)) & convex & (self.clearance > 5 * REACH))

    def agreement(self, drawing: Any) -> float:
        """The share of the lights that put an edge under the interior ink, on average."""
        x, y = drawing.xy.astype(int).T
        return float(np.average(self.near_edge[y, x], weights=drawing.length * self.interior[y, x]))


def model_path(name: str) -> Path:
    return SHARED / "models" / f"{name}.ply"


def strip(cells: dict[str, Image.Image]) -> Image.Image:
    """Labelled pictures of one size, side by side."""
    width, height = next(iter(cells.values())).size
    em = width * len(cells) // 80
    row = Image.new("RGB", (width * len(cells), height + 2 * em), "white")
    font = ImageFont.truetype("DejaVuSans.ttf", em)
    for index, (label, cell) in enumerate(cells.items()):
        row.paste(cell, (index * width, 0))
        ImageDraw.Draw(row).text(((index + 0.5) * width, height + em), label, "black", font, anchor="mm")
    return row


def write_rounded_cube(path: Path, power: float, cells: int = 96) -> None:
    """|x|^p + |y|^p + |z|^p = 1, as the hull of points on it."""
    lattice = np.indices((cells + 1,) * 3).reshape(3, -1).T * 2 / cells - 1
    points = lattice[abs(lattice).max(1) == 1]
    points /= np.linalg.norm(points, 2, axis=1, keepdims=True)
    faces = spatial.ConvexHull(points).simplices + 1
    points /= np.linalg.norm(points, power, axis=1, keepdims=True)
    with path.open("w") as file:
        np.savetxt(file, points, "v %.9f %.9f %.9f")
        np.savetxt(file, faces, "f %d %d %d")


def convex_edges(studio: Studio) -> None:
    flags, power = "--lines=apparent-ridge,suggestive-contour", 10
    write_rounded_cube(studio.scratch / "cube.obj", power)
    cube = studio.compare(studio.scratch / "cube.obj", f"{flags} --view=35,25")
    along = np.linspace(-0.8, 0.8, 100)
    out = ((1 - along**power) / 2) ** (1 / power)
    edges = np.concatenate([np.roll(np.c_[along, out, out], axis, 1) for axis in range(3)])
    on_edges = [float((d.tree.query(d.project(edges)[:, :2])[0] <= RIM_REACH).mean()) for d in cube.drawings.values()]

    # The threshold sets the length for both families: enough to draw the rims whole.
    arm = studio.compare(model_path("rocker_arm"), f"{flags} --threshold=apparent-ridge=35", aspect=1.5)
    rims = Photograph(studio, model_path("rocker_arm"), arm).rims()
    rows = {"Superellipsoid": on_edges, "Rocker arm": [d.covers(rims, RIM_REACH) for d in arm.drawings.values()]}
    studio.tabulate("convex-edges", cube.drawings, rows)
    studio.save("convex-edges", cube.picture, arm.picture)


def canny_edges(studio: Studio) -> None:
    models = ["maxplanck", "igea", "bunny", "armadillo", "rocker_arm"]
    agreement: dict[str, list[float]] = {}
    found: dict[str, list[float]] = {}
    chance = []
    for name in models:
        sheet = studio.compare(model_path(name), f"--lines={BLACK_FAMILIES}", 9, aspect=1.4)
        photograph = Photograph(studio, model_path(name), sheet)
        chance.append(float(photograph.near_edge[photograph.interior].mean()))
        for family, drawing in sheet.drawings.items():
            agreement.setdefault(family, []).append(photograph.agreement(drawing))
            found.setdefault(family, []).append(drawing.covers(photograph.steady_edges(), REACH))
        if name == models[0]:
            average = Image.fromarray(np.uint8(255 * (1 - photograph.often)))
            cells = {"average Canny edges": average}
            for family in ("apparent-ridge", "pel", "suggestive-contour"):
                cells[family] = average.convert("RGB")
                pen = ImageDraw.Draw(cells[family])
                for stroke in sheet.drawings[family].strokes:
                    pen.line([tuple(point) for point in stroke["xy"]], "red", 2)
            middle = (average.width // 4, 0, average.width * 3 // 4, average.height)
            studio.save("canny-edges", strip({label: cell.crop(middle) for label, cell in cells.items()}))
    rows = {f"`{f}`": [*agreement[f], float(np.mean(agreement[f])), float(np.mean(found[f]))] for f in agreement}
    rows = dict(sorted(rows.items(), key=lambda row: -row[1][-2]))
    rows["Ink at random"] = [*chance, float(np.mean(chance))]
    studio.tabulate("canny-edges", [*models, "Mean", "Steady edges drawn"], rows)


def score_shadings(studio: Studio, name: str, sheet: Sheet) -> dict[str, list[float]]:
    photograph = Photograph(studio, model_path(name), sheet)
    detail = photograph.facing_detail()
    return {
        label.removeprefix("pel, "): [d.covers(detail, REACH), photograph.agreement(d), d.length.sum() / len(d.strokes)]
        for label, d in sheet.drawings.items()
    }


SHADING_SCORES = ["Facing detail drawn", "Agreement", "Mean stroke, px"]


def enhanced_shading(studio: Studio) -> None:
    sheet = studio.compare(model_path("armadillo"), "--shading=diffuse,enhanced", aspect=0.9)
    studio.tabulate("enhanced", SHADING_SCORES, score_shadings(studio, "armadillo", sheet))
    studio.save("enhanced", sheet.picture)


def noisy_scan(studio: Studio) -> None:
    rows: dict[str, list[float]] = {}
    strips = []
    for title, flags in {"": "", ", `--raw --smooth 0`": "--raw --smooth=0"}.items():
        sheet = studio.compare(model_path("angel_scan"), f"--shading=diffuse,mean-curvature {flags}", aspect=1.4)
        rows |= {label + title: scores for label, scores in score_shadings(studio, "angel_scan", sheet).items()}
        strips.append(sheet.picture)
    studio.tabulate("noisy-scan", SHADING_SCORES, rows)
    studio.save("noisy-scan", *strips)


def guide(studio: Studio) -> None:
    def row(name: str, variants: dict[str, str], aspect: float = 0.75) -> Image.Image:
        size = f"--size={round(aspect * SIDE)}x{SIDE}"
        return strip({k: studio.run("draw", model_path(name), f"{size} {flags}") for k, flags in variants.items()})

    families = [*BLACK_FAMILIES.split(","), "suggestive-highlight", "principal-highlight", "parabolic", "isophote"]
    thirds = [families[first : first + 4] for first in range(0, len(families), 4)]
    studio.save("families", *(row("igea", {f: f"--lines=contour,{f}" for f in third}) for third in thirds))

    shadings = ["diffuse", "enhanced", "exaggerated", "mean-curvature"]
    studio.save(
        "shadings",
        row("maxplanck", {s: f"--lines=contour --shading={s} --underlay=shading" for s in shadings}),
        row("maxplanck", {f"pel, {s}": f"--lines=contour,pel --shading={s}" for s in shadings}),
    )
    low, high = np.percentile(studio.judge.meshes.load(model_path("igea"))[0], [0, 100], axis=0)
    region = ",".join(f"{x:.4g}" for x in [*(low + (high - low) * [0.68, 0.45, 0.85]), 0.3 * (high - low)[0]])
    extras = {
        "--light from=1,1,1": "--light=from=1,1,1",
        "an auxiliary light": f"--lines=contour,pel --light=from=1,-1,0.5:within={region} --underlay=shading",
        "--underlay curvature": "--underlay=curvature",
        "--section": f"--section=x={low[0] + 0.7 * (high - low)[0]:.4g}",
    }
    studio.save("lights", row("igea", extras))


PARTS: list[Callable[[Studio], None]] = [guide, convex_edges, canny_edges, enhanced_shading, noisy_scan]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", action="append", choices=[part.__name__ for part in PARTS], help="repeat for more")
    parser.add_argument(
        "--page", type=Path, default=ROOT / "docs" / "lines.md", help="pictures go in images/ beside it"
    )
    parser.add_argument("--drypoint", type=Path, default=ROOT / "build" / "drypoint", help="the command to run")
    arguments = parser.parse_args()
    for path in (arguments.drypoint, arguments.page, SHARED / "tools" / "judge.py", *map(model_path, VIEWS)):
        if not path.exists():
            parser.error(f"{path} does not exist")
    (arguments.page.parent / "images").mkdir(exist_ok=True)
    sys.path.append(str(SHARED / "tools"))
    sys.dont_write_bytecode = True
    with tempfile.TemporaryDirectory() as scratch:
        studio = Studio(arguments.drypoint.resolve(), arguments.page, Path(scratch), importlib.import_module("judge"))
        for part in PARTS:
            if not arguments.only or part.__name__ in arguments.only:
                part(studio)


if __name__ == "__main__":
    main()
