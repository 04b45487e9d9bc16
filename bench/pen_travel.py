#!/usr/bin/env python3
"""Pen-up travel of drypoint's plots beside what `vpype linemerge linesort` makes of the same drawings."""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

MM_PER_PX = 25.4 / 96


def measure(vpype: Path, svg: Path, *steps: str) -> str:
    report = subprocess.check_output([str(vpype), "read", str(svg), *steps, "stat"], text=True)
    totals = dict(re.findall(r"^ +([\w -]+): ([\d.]+)$", report.split("Totals")[1], re.MULTILINE))
    return f"{float(totals['Pen-up length']) * MM_PER_PX:.0f} mm, {totals['Path count']} paths"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to drypoint draw.")
    parser.add_argument("model")
    parser.add_argument("--drypoint", type=Path, default=Path("build/drypoint"))
    parser.add_argument("--vpype", type=Path, default=Path("build-readers/bin/vpype"))
    arguments, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        plot, strokes = Path(folder, "plot.svg"), Path(folder, "centerlines.svg")
        for svg in (plot, strokes):
            words = ["draw", arguments.model, "--size", "a4", *flags, "--svg", svg.stem, "-o", str(svg)]
            subprocess.run([str(arguments.drypoint), *words], check=True)
        print("our plot:            ", measure(arguments.vpype, plot))
        print("vpype on our plot:   ", measure(arguments.vpype, plot, "linemerge", "linesort"))
        print("vpype on the strokes:", measure(arguments.vpype, strokes, "linemerge", "linesort"))


if __name__ == "__main__":
    main()
