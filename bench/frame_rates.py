#!/usr/bin/python3
"""Print table 1 of Zhang et al. 2010 for drypoint: frames a second by model and line family.

Each family is drawn with contours, as in the paper. Flags after -- go to `drypoint bench`, as in:
frame_rates.py scan.ply -- --threads 1
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MODELS = ["armadillo", "bimba", "buddha", "bunny", "igea", "lion_head", "mannequin_devil", "maxplanck"]
PAPERS_FAMILIES = "suggestive-contour,apparent-ridge,laplacian,pel"
TIMES = {"extract_ms": "From a camera to line segments", "view_ms": "From a camera to styled, visible strokes"}


def bench(drypoint: Path, model: Path, family: str, flags: list[str]) -> dict[str, float]:
    command = [str(drypoint.resolve()), "bench", str(model.resolve()), "--json", f"--lines=contour,{family}", *flags]
    result = subprocess.run(command, stdout=subprocess.PIPE)
    if result.returncode:
        sys.exit(result.returncode)  # the command has said why
    report: dict[str, float] = json.loads(result.stdout)
    return report


def main() -> None:
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    usual = [ROOT.parent / "shared" / "models" / f"{name}.ply" for name in MODELS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", type=Path, default=usual, help="by default, those in ../shared/models")
    parser.add_argument("--lines", default=PAPERS_FAMILIES, help="a column for each (default: %(default)s)")
    parser.add_argument("--drypoint", type=Path, default=ROOT / "build" / "drypoint", help="the command to run")
    arguments = parser.parse_args(sys.argv[1:split])
    if not arguments.drypoint.is_file():
        parser.error(f"{arguments.drypoint} does not exist")

    families, flags = arguments.lines.split(","), sys.argv[split + 1 :]
    rows = [(path.stem, [bench(arguments.drypoint, path, f, flags) for f in families]) for path in arguments.models]
    for key, title in TIMES.items():
        print(f"{title}, in frames a second ({rows[0][1][0]['backend']}):\n")
        print("| Model | Triangles |", " | ".join(families), "|")
        print("| --- |" + " ---: |" * (1 + len(families)))
        for name, reports in rows:
            rates = " | ".join(f"{1000 / report[key]:,.0f}" for report in reports)
            print(f"| {name} | {reports[0]['triangles']:,} | {rates} |")
        print()


if __name__ == "__main__":
    main()
