#!/usr/bin/python3
"""Measure default drawings of six real scans with ../shared/tools/judge.py, and check them against the targets.

Prints the table of docs/quality.md. Exits with 1 if a target is missed, and with 77 if the scans are not there.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
VIEWS = {
    "bunny": "22,20",
    "maxplanck": "22,20",
    "igea": "22,20",
    "armadillo": "22,20",
    "rocker_arm": "112,20",
    "buddha": "22,20",
}

Ranges = dict[str, tuple[float, float]]
ON_EACH: Ranges = {
    "outline": (0.998, 1),
    "occlusions": (0.99, 1),
    "leaks": (0, 0.002),
    "doubled": (0, 0.02),
    "crumbs": (0, 0.05),
}
ON_AVERAGE: Ranges = {"precision": (0.9, 1), "recall": (0.65, 1), "strokes": (0, 420)}
LEAST_OVERLAP = 0.9


def run(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE, text=True).stdout


def tool(name: str, *words: object) -> str:
    return run(sys.executable, "-B", SHARED / "tools" / name, *words)


def print_row(label: str, figures: dict[str, float]) -> None:
    cells = [f"{value:.0f}" if name == "strokes" else f"{value:.4f}" for name, value in figures.items()]
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def misses(label: str, figures: dict[str, float], ranges: Ranges) -> list[str]:
    return [
        f"{label}: {name} is {figures[name]}, outside {low} to {high}"
        for name, (low, high) in ranges.items()
        if not low <= figures[name] <= high
    ]


def measure(drypoint: Path, folder: Path) -> list[str]:
    names = [*ON_EACH, *ON_AVERAGE]
    print(f"| Model | {' | '.join(names)} |\n{'| --- ' * (len(names) + 1)}|")
    rows, missed = [], []
    for model, view in VIEWS.items():
        mesh, drawing = SHARED / "models" / f"{model}.ply", folder / f"{model}.json"
        run(drypoint, "draw", mesh, "--view", view, "-o", drawing)
        judged = json.loads(tool("judge.py", "still", mesh, drawing))
        rows.append({name: judged[name] for name in names})
        print_row(model, rows[-1])
        missed += misses(model, judged, ON_EACH)
    means = {name: mean(row[name] for row in rows) for name in names}
    print_row("**Mean**", means)
    missed += misses("mean", means, ON_AVERAGE)

    for levels in (1, 2):
        tool("meshes.py", SHARED / "models" / "bunny.ply", folder / "finer.ply", levels)
        run(drypoint, "draw", folder / "finer.ply", "--camera", folder / "bunny.json", "-o", folder / "finer.json")
        judged = json.loads(tool("judge.py", "same", folder / "bunny.json", folder / "finer.json"))
        print(f"\nThe bunny and its subdivision with {4**levels} times the triangles overlap by {judged['overlap']}.")
        missed += misses(f"subdivision {levels}", judged, {"overlap": (LEAST_OVERLAP, 1)})
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drypoint", type=Path, default=ROOT / "build" / "drypoint", help="the command to run")
    drypoint = parser.parse_args().drypoint
    if not (SHARED / "tools" / "judge.py").exists():
        print(f"Skipped: {SHARED} does not hold the scans and the judge.")
        return 77
    with tempfile.TemporaryDirectory() as folder:
        missed = measure(drypoint, Path(folder))
    for line in missed:
        print(line, file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
