"""The cost of a view through Python against C.

    PYTHONPATH=build/python build-venv/bin/python bench/python_cost.py MODEL...

Both draw the same orbit with the same library, view by view in turn, so that a busy machine slows them alike. The C
side is timed in C. Each view counts with its least time over the rounds.
"""

import argparse
import ctypes
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import drypoint
from drypoint._files import LIBRARY

BENCH = Path(__file__).resolve().parent


def build_viewer() -> ctypes.CDLL:
    library = Path(LIBRARY).resolve()
    with tempfile.NamedTemporaryFile(suffix=".so") as built:
        flags = "-O2", "-shared", "-fPIC", f"-I{BENCH.parent / 'include'}", f"-Wl,-rpath,{library.parent}"
        subprocess.run(["cc", *flags, BENCH / "python_view.c", library, "-o", built.name], check=True)
        viewer = ctypes.CDLL(built.name)
    viewer.open_viewer.restype = ctypes.c_void_p
    viewer.time_view.restype = ctypes.c_double
    viewer.time_view.argtypes = ctypes.c_void_p, ctypes.c_double, ctypes.c_double
    return viewer


def measure(viewer: ctypes.CDLL, path: Path, threads: int, views: int, rounds: int) -> None:
    model = drypoint.load(path, threads=threads, backend="cpu")
    opened = viewer.open_viewer(bytes(path), threads)
    times = np.empty((rounds, views, 2))
    for turn, view in np.ndindex(rounds, views):
        azimuth = 360 * view / views
        times[turn, view, 0] = viewer.time_view(opened, azimuth, 20)
        start = time.perf_counter()
        drawing = model.draw(view=(azimuth, 20))
        times[turn, view, 1] = time.perf_counter() - start
    assert times.min() > 0 and drawing.strokes
    c, python = 1000 * times.min(axis=0).mean(axis=0)
    print(f"| {path.stem} | {model.info()['triangles']:,} | {c:.3f} | {python:.3f} | {python / c - 1:+.1%} |")


def compare(models: list[Path], threads: int, views: int, rounds: int) -> None:
    viewer = build_viewer()
    print("| Model | Triangles | C, ms | Python, ms | Cost |\n| --- | --- | --- | --- | --- |")
    for path in models:
        measure(viewer, path, threads, views, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--views", type=int, default=12)
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    compare(arguments.models, arguments.threads, arguments.views, arguments.rounds)


if __name__ == "__main__":
    main()
