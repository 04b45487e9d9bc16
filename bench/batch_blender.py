#!/usr/bin/python3
"""Compare the drawings a second of `drypoint batch` with those of Blender's Line Art, run in one process.

Both read every model, and write a page of 1920x1080 for each view of a ring. Blender is driven by the functions of
blender_lines.py, and its start-up is not counted. Flags after -- go to `drypoint batch`.
"""

import argparse
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
COLUMNS = {
    "The same lines, SVG": ["--format", "svg", "--lines", "contour,border,crease"],
    "Default lines, SVG": ["--format", "svg"],
    "Default lines, PNG": ["--format", "png"],
}

# Runs inside Blender. The tool draws the mesh that its arguments name whenever it is run.
DRIVER = """
import runpy, sys, time
tool, folder, views, *models = sys.argv[sys.argv.index("--") + 1:]
start = time.perf_counter()
for index, model in enumerate(models):
    sys.argv = ["blender", "--", model, f"{folder}/{index}.svg", "--engine", "lineart", "--frames", views]
    runpy.run_path(tool)
print("seconds", time.perf_counter() - start)
"""


def time_blender(tool: Path, models: list[str], views: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr", DRIVER, "--"]
        output = subprocess.check_output([*command, str(tool), folder, str(views), *models], text=True)
        assert len(list(Path(folder).glob("*.svg"))) == views * len(models)
    return next(float(line.split()[1]) for line in output.splitlines() if line.startswith("seconds "))


def time_batch(drypoint: Path, models: list[str], views: int, flags: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = [str(drypoint), "batch", *models, "-o", folder, "--views", f"ring:{views}:azimuth=0:elevation=15"]
        subprocess.run([*command, *flags], check=True, stderr=subprocess.DEVNULL)
        return time.perf_counter() - start


def main() -> None:
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    usual = sorted(str(path) for path in SHARED.glob("models/*") if path.suffix in (".ply", ".stl", ".obj"))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", default=usual, help="by default, those in ../shared/models")
    parser.add_argument("--views", type=int, nargs="+", default=[1, 8, 32])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--tool", type=Path, default=SHARED / "tools" / "blender_lines.py")
    parser.add_argument("--drypoint", type=Path, default=ROOT / "build" / "drypoint", help="the command to run")
    arguments = parser.parse_args(sys.argv[1:split])
    if not arguments.models or not arguments.tool.is_file():
        parser.error("it needs models, and blender_lines.py")

    print(f"Drawings a second for {len(arguments.models)} models, and the ratio to Line Art:\n")
    print("| Views of each | Line Art |", " | ".join(COLUMNS), "|\n|" + " ---: |" * (2 + len(COLUMNS)))
    for views in arguments.views:
        blender, ours = math.inf, [math.inf] * len(COLUMNS)
        for _ in range(arguments.runs):  # in turns, and the best of each, so that other load favours neither
            blender = min(blender, time_blender(arguments.tool, arguments.models, views))
            for column, flags in enumerate(COLUMNS.values()):
                seconds = time_batch(arguments.drypoint, arguments.models, views, flags + sys.argv[split + 1 :])
                ours[column] = min(ours[column], seconds)
        count = views * len(arguments.models)
        cells = [str(views), f"{count / blender:.1f}", *(f"{count / each:.0f} ({blender / each:.1f})" for each in ours)]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
