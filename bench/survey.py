"""Time every feature through every interface, on inputs from 1,000 to 18 million triangles: `make survey`.

Prints the tables of docs/performance.md, and plots time against size. Blender runs too where it is installed.
"""

import argparse
import functools
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import python_cost
import survey_models as models
import trimesh
from batch_models import encode
from quality import ROOT, SHARED, run, tool
from survey_plot import Series, plot
from survey_timing import has_blender, print_table, report_of, time_blender, time_process

import drypoint

Rows = Iterator[list[object]]
SIZES = 1_000, 16_000, 250_000, 1_100_000, 4_400_000, 17_800_000
CLOSE_UP = "--eye=1.2,0.5,1.6", "--target=0.95,0.25,0.3", "--fov=12"
# Each kind's writer, flags and greatest size, and the greatest that Blender is given.
KINDS: dict[str, tuple[Callable[[Path, int], Path], tuple[str, ...], int, int]] = {
    "scan": (models.write_scan, (), SIZES[-1], 1_100_000),
    "close-up": (models.write_scan, CLOSE_UP, SIZES[-1], 0),
    "machined part": (models.write_part, (), 250_000, 16_000),
    "assembly": (models.write_assembly, (), SIZES[-1], 0),
}
FAMILIES = (
    "contour crease border intersection material apparent-ridge pel suggestive-contour ridge,valley laplacian "
    "suggestive-highlight principal-highlight demarcating relief parabolic isophote"
)
SHADINGS = "enhanced", "exaggerated", "mean-curvature"
STYLES = "ink", "technical", "dashed", "pencil", "brush", "sketchy", "plotter"
OUTPUTS = "svg", "pdf", "png", "json", "dxf", "hpgl", "gcode"
VIDEOS = "mp4", "webm", "gif"


class Survey:
    def __init__(self, build: Path, folder: Path, largest: int) -> None:
        self.build, self.folder, self.largest = build, folder, largest
        self.command = build / "drypoint"
        self.panels: dict[str, Series] = {"A view": {}, "The whole command, to SVG": {}}
        self.made = functools.cache(lambda write, size: write(folder / f"{kind_of(write)}-{size}", size))
        self.subjects = [
            (models.write_scan, 16_000),
            (models.write_scan, min(largest, 1_100_000)),
            (models.write_part, 16_000),
            (models.write_assembly, min(largest, 250_000)),
        ]
        self.heads = [f"{kind_of(write)} {size:,}" for write, size in self.subjects]

    def bench(self, model: Path, *flags: str, views: int = 8) -> dict[str, Any]:
        return report_of(self.command, "bench", model, "--json", f"--views={views}", *flags)

    def animate(self, key: str, output: str, flags: list[str], model: Path) -> float:
        call = "animate", model, "--json", "--frames=12", "-o", self.folder / output
        return float(report_of(self.command, *call, *flags)[key])

    def across(self, label: str, measure: Callable[[Path], float]) -> list[object]:
        return [label, *(measure(self.made(*subject)) for subject in self.subjects)]

    def bunny(self, levels: int) -> Path:
        path = self.folder / f"bunny{4**levels}.ply"
        if not path.exists():
            tool("meshes.py", SHARED / "models" / "bunny.ply", path, levels)
        return path

    def targets(self) -> Rows:
        large, text, page = self.bunny(2), self.folder / "bunny16.obj", self.folder / "page.svg"
        mesh: Any = trimesh.load(large, process=False)
        text.write_bytes(encode("obj", mesh.vertices, mesh.faces))
        theirs, _ = time_blender(text, self.folder, 1) if has_blender() else (None, None)
        peers = []
        for model in self.bunny(0), large:
            ours = self.bench(model, views=24)
            peer = time_blender(model, self.folder, 6)[1] if has_blender() else None
            peers.append(peer)
            yield [f"A view of {ours['triangles']:,} triangles, ms", *against(ours["view_ms"], peer)]
        turning = "animate", self.bunny(0), "--turntable=360", "--frames=360"
        dancing = "animate", SHARED / "animated" / "BrainStem.glb", "--frames=120"
        for label, call, peer in ("the bunny's turntable", turning, peers[0]), ("BrainStem.glb", dancing, None):
            ours = report_of(self.command, *call, "--json", "-o", self.folder / f"{call[1].stem}%d.svg")
            yield [f"A coherent frame of {label}, ms", *against(ours["frame_ms"], peer)]
        whole = time_process(self.command, "draw", text, "-o", page, runs=5)
        yield ["The larger from OBJ to SVG, s", *against(whole.seconds, theirs and theirs.seconds)]
        yield ["Its peak memory, MB", *against(whole.megabytes, theirs and theirs.megabytes)]
        for levels in 0, 2, 4:
            if (triangles := 69_451 * 4**levels) <= self.largest:
                whole = time_process(self.command, "draw", self.bunny(levels), "-o", page, runs=5)
                yield [f"{triangles:,} triangles from PLY to SVG, s", whole.seconds, None, None]
                yield ["Its peak memory, MB", whole.megabytes, None, None]

    def sizes(self) -> Rows:
        views, wholes = self.panels.values()
        for kind, (write, flags, largest, blenders_largest) in KINDS.items():
            for size in (size for size in SIZES if size <= min(largest, self.largest)):
                model = self.made(write, size)
                ours = self.bench(model, *flags, views=1 if flags else 4 if size > 2e6 else 8)
                whole = time_process(self.command, "draw", model, *flags, "-o", self.folder / "page.svg")
                count, peer = ours["triangles"], None
                views.setdefault(kind, []).append((count, ours["view_ms"]))
                wholes.setdefault(kind, []).append((count, 1000 * whole.seconds))
                if size <= blenders_largest and has_blender():
                    theirs, peer = time_blender(model, self.folder, 1)
                    views.setdefault(f"{kind}: Line Art", []).append((count, peer))
                    wholes.setdefault(f"{kind}: Blender", []).append((count, 1000 * theirs.seconds))
                stages = [ours[key] for key in ("load_ms", "prepare_ms", "extract_ms", "view_ms")]
                yield [kind, count, *stages, peer, 1000 * whole.seconds, whole.megabytes]

    def families(self) -> Rows:
        calls = [[f"--lines={family}"] for family in FAMILIES.split()]
        for flags in calls + [["--lines=pel", f"--shading={shading}"] for shading in SHADINGS]:
            label = ", ".join(flag.split("=")[1] for flag in flags)
            yield self.across(label, functools.partial(self.figure, "extract_ms", flags))

    def figure(self, key: str, flags: list[str], model: Path) -> float:
        return float(self.bench(model, *flags, views=4)[key])

    def views(self) -> Rows:
        settings = {"visible, not faired": ["--raw"], "with hidden lines": ["--hidden=dashed"]}
        settings |= {"cut open": ["--section=z=0.1"], **{style: [f"--style={style}"] for style in STYLES}}
        for label, flags in settings.items():
            yield self.across(label, functools.partial(self.figure, "view_ms", flags))
        yield self.across("ink, 20 annotations", lambda model: self.figure("view_ms", [], self.annotated(model)))
        for mode in "off", "on":
            turning = functools.partial(self.animate, "frame_ms", "%d.json", ["--turntable=12", f"--coherence={mode}"])
            yield self.across(f"turntable, coherence {mode}", turning)
        twisting = [self.made(models.write_twisting, size) for _, size in self.subjects[:2]]
        yield ["deforming", *(self.animate("frame_ms", "%d.json", [], model) for model in twisting), None, None]

    def annotated(self, path: Path) -> Path:
        model, document = drypoint.load(path), path.with_suffix(".drypoint")
        for stroke in sorted(model.draw().strokes, key=len)[-20:]:
            model.annotate(stroke.xy, pen={"color": "#b22"})
        model.save(document)
        return document

    def outputs(self) -> Rows:
        def saving(path: Path, name: str) -> float:
            return median_ms(functools.partial(drypoint.load(path).draw().save, self.folder / name))

        def calling(path: Path, method: str, **keywords: object) -> float:
            call = functools.partial(getattr(drypoint.load(path), method), **keywords)
            call()
            return median_ms(call)

        def whole(path: Path, *words: object) -> float:
            return 1000 * time_process(self.command, words[0], path, *words[1:], runs=1).seconds

        for suffix in OUTPUTS:
            yield self.across(f"saving .{suffix}", functools.partial(saving, name=f"page.{suffix}"))
        for suffix in VIDEOS:
            filming = functools.partial(self.animate, "write_ms", f"film.{suffix}", ["--turntable=12"])
            yield self.across(f"a frame of .{suffix}", filming)
        yield self.across("a view with an underlay", functools.partial(calling, method="draw", underlay="shading"))
        for method in "maps", "plate", "compare":
            yield self.across(method, functools.partial(calling, method=method))
        batch = "batch", "--views=8", "--format=svg", "-o"
        yield self.across("a batch of 8 views", lambda m: whole(m, *batch, self.folder / f"batch-{m.stem}"))

    def report(self, part: str) -> None:
        if part == "targets" and (SHARED / "models").exists():
            print_table("The bunny, against Blender", ["Work", "drypoint", "Blender", "Ratio"], self.targets())
        if part == "sizes":
            heads = ["Load", "Prepare", "Extract", "View", "Line Art's view", "Whole command", "Peak, MB"]
            print_table("By kind and size, ms", ["Kind", "Triangles", *heads], self.sizes())
            plot(self.panels, self.build / "survey.png")
        if part == "formats":
            print("## Loading\n")
            print(run(self.build / "bench_load", self.made(*self.subjects[1])))
        if part == "families":
            print_table("From a camera to segments, ms", ["Family", *self.heads], self.families())
        if part == "views":
            print_table("From a camera to strokes, ms", ["Drawing", *self.heads], self.views())
        if part == "outputs":
            print_table("Outputs, ms", ["Work", *self.heads], self.outputs())
        if part == "python":
            print("## A view through C and Python\n", flush=True)
            python_cost.compare([self.made(*subject) for subject in self.subjects], os.cpu_count() or 1, 6, 5)
            print()
        if part == "editor" and (self.build / "drypoint-editor").exists():
            print("## The editor, ms\n")
            files = [self.made(*subject) for subject in self.subjects]
            print(
                run(
                    ROOT / "bench" / "editor_frames.py",
                    *files,
                    "--frames=24",
                    "--editor",
                    self.build / "drypoint-editor",
                )
            )


def kind_of(write: Callable[[Path, int], Path]) -> str:
    return write.__name__.removeprefix("write_")


def against(ours: float, theirs: float | None) -> list[object]:
    return [ours, theirs, theirs and theirs / ours]


def median_ms(call: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def main() -> None:
    parts = ["targets", "sizes", "formats", "families", "views", "outputs", "python", "editor"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--largest", type=int, default=SIZES[-1], help="triangles; the default needs 6 GB")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="where the plot goes too")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        survey = Survey(arguments.build.resolve(), Path(folder), arguments.largest)
        for part in arguments.only:
            survey.report(part)


if __name__ == "__main__":
    main()
