#!/usr/bin/python3
"""Measure turntables of six real scans, at 1 degree a frame, with coherence on and off.

Prints the table of docs/coherence.md, by ../shared/tools/judge.py. Exits with 1 if a target is missed, and with 77 if
the scans are not there. With --speed it prints frames a second instead.
"""

import argparse
import functools
import importlib
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from quality import ROOT, SHARED, VIEWS, misses, print_row, run

TARGETS = {
    "ratio": (0, 0.25),
    "texture_jumps": (0, 0.03),
    "period_px": (10, 40),
    "least overlap": (0.9, 1),
    "most leaks": (0, 0.002),
}
COLUMNS = ["popping, off", "popping", "ratio", "texture_jumps, off", *list(TARGETS)[1:]]
FRAMES_A_LEAK_TEST = 20  # each renders the mesh
TIMED = {"models/bunny.ply": ["--turntable=120", "--frames=120"], "animated/BrainStem.glb": ["--frames=24"]}


def load_judge() -> Any:
    sys.dont_write_bytecode = True
    sys.path.append(str(SHARED / "tools"))
    judge: Any = importlib.import_module("judge")
    judge.Drawing = functools.cache(judge.Drawing)
    return judge


def measure(judge: Any, drypoint: Path, model: str, count: int, folder: Path) -> dict[str, float]:
    """Dashes change neither the places nor the widths of strokes, so one clip serves for every figure."""
    mesh, flags = SHARED / "models" / f"{model}.ply", [f"--view={VIEWS[model]}", "--style=dashed"]
    for mode in ("on", "off"):
        turn = [f"--turntable={count}", f"--frames={count}", f"--coherence={mode}"]
        run(drypoint, "animate", mesh, *flags, *turn, "-o", folder / f"{mode}%04d.json")
    frames, twins = sorted(folder.glob("on*.json")), sorted(folder.glob("off*.json"))
    on, off = judge.motion(*frames), judge.motion(*twins)
    overlap = min(judge.same(frame, twin)["overlap"] for frame, twin in zip(frames, twins, strict=True))
    leaks = max(judge.still(str(mesh), frame)["leaks"] for frame in frames[::-FRAMES_A_LEAK_TEST])
    judge.Drawing.cache_clear()
    popping = [off["popping"], on["popping"], on["popping"] / off["popping"]]
    figures = [*popping, off["texture_jumps"], on["texture_jumps"], on["period_px"], overlap, leaks]
    return dict(zip(COLUMNS, figures, strict=True))


def print_speeds(drypoint: Path, folder: Path) -> None:
    """The best of three runs each, taken in turns."""
    print("| Clip | Frames a second, off | On | Cost, ms |\n| --- | --- | --- | --- |")
    for model, flags in TIMED.items():
        command = [drypoint, "animate", SHARED / model, *flags, "--json", "-o", folder / f"{Path(model).stem}%04d.json"]
        times = [json.loads(run(*command, f"--coherence={mode}"))["frame_ms"] for mode in ("off", "on") * 3]
        off, on = min(times[::2]), min(times[1::2])
        print(f"| {Path(model).name} | {1000 / off:.0f} | {1000 / on:.0f} | {on - off:.1f} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=list(VIEWS), help="by default, all of %(default)s")
    parser.add_argument("--frames", type=int, default=60, help="of each turntable (default: %(default)s)")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--drypoint", type=Path, default=ROOT / "build" / "drypoint", help="the command to run")
    arguments = parser.parse_args()
    if not (SHARED / "tools" / "judge.py").exists():
        print(f"Skipped: {SHARED} does not hold the scans and the judge.")
        return 77
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        if arguments.speed:
            print_speeds(arguments.drypoint, Path(folder))
            return 0
        judge = load_judge()
        print(f"| Model | {' | '.join(COLUMNS)} |\n{'| --- ' * (len(COLUMNS) + 1)}|")
        for model in arguments.models:
            figures = measure(judge, arguments.drypoint, model, arguments.frames, Path(folder))
            print_row(model, figures)
            missed += misses(model, figures, TARGETS)
    for line in missed:
        print(line, file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
