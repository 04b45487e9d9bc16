"""How survey.py times drypoint and Blender."""

import json
import shutil
import statistics
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from quality import SHARED, run

BLENDER_TOOL = SHARED / "tools" / "blender_lines.py"


class Whole(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def time_process(*words: object, runs: int = 3) -> Whole:
    """The run of median length."""
    results = []
    for _ in range(runs):
        command = ["/usr/bin/time", "--format=%e %M", *map(str, words)]
        done = subprocess.run(command, check=True, capture_output=True, text=True)
        seconds, kibibytes = done.stderr.split()[-2:]
        results.append(Whole(float(seconds), int(kibibytes) * 1024 / 1e6, done.stdout))
    return sorted(results)[runs // 2]


def report_of(*words: object) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(run(*words))
    return report


def has_blender() -> bool:
    return bool(shutil.which("blender")) and BLENDER_TOOL.exists()


def time_blender(model: Path, folder: Path, views: int) -> tuple[Whole, float]:
    """The whole process, and the median milliseconds of Line Art for a view."""
    script = "-b", "--factory-startup", "--python-exit-code", 1, "-P", BLENDER_TOOL, "--"
    flags = "--engine=lineart", f"--frames={views}"
    whole = time_process("blender", *script, model, folder / "blender.svg", *flags, runs=1 if views > 1 else 3)
    report = json.loads(next(line for line in whole.output.splitlines() if line.startswith("{")))
    return whole, 1000 * statistics.median(report["lines_s"])


def format_cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}" if value >= 0.1 else f"{value:.2f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"## {title}\n\n| {' | '.join(heads)} |\n| --- |{' ---: |' * (len(heads) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(format_cell, row))} |", flush=True)
    print()
