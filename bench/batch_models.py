"""Seeded models for batches, and what two batches must agree on."""

import hashlib
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

BROKEN_EVERY = 25


def knobbly_ring(rng: np.random.Generator, most_cells: int) -> tuple[NDArray[Any], NDArray[Any]]:
    around = int(rng.integers(most_cells // 2, most_cells + 1))
    across = around // 2
    u, v = np.meshgrid(np.arange(around) * 2 * np.pi / around, np.arange(across) * 2 * np.pi / across, indexing="ij")
    waves = rng.integers(2, 7, 2)
    minor = rng.uniform(0.25, 0.5) * (1 + 0.25 * np.sin(waves[0] * u + rng.uniform(0, 6)) * np.cos(waves[1] * v))
    points = np.stack([(1 + minor * np.cos(v)) * np.cos(u), (1 + minor * np.cos(v)) * np.sin(u), minor * np.sin(v)], -1)
    a = np.arange(around * across).reshape(around, across)
    b, d = np.roll(a, -1, 0), np.roll(a, -1, 1)
    c = np.roll(b, -1, 1)
    faces = np.concatenate([np.stack([a, b, c], -1), np.stack([a, c, d], -1)]).reshape(-1, 3)
    return points.reshape(-1, 3) * rng.uniform(0.6, 1.4, 3), faces


def encode(suffix: str, points: NDArray[Any], faces: NDArray[Any]) -> bytes:
    if suffix == "obj":
        lines = [f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in points] + [f"f {a} {b} {c}" for a, b, c in faces + 1]
        return "\n".join(lines).encode()
    if suffix == "stl":
        rows = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
        rows["corners"] = points[faces]
        return bytes(80) + np.uint32(len(rows)).tobytes() + rows.tobytes()
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\nproperty float x\nproperty float y\n"
        f"property float z\nelement face {len(faces)}\nproperty list int int vertex_indices\nend_header\n"
    )
    corners: NDArray[Any] = np.c_[np.full(len(faces), 3), faces]
    return header.encode() + points.astype("<f4").tobytes() + corners.astype("<i4").tobytes()


def write_models(folder: Path, count: int, most_cells: int, seed: int = 1) -> set[str]:
    """Spreads them over ten folders, in which names repeat. Returns the names of those that are broken."""
    rng = np.random.default_rng(seed)
    broken = set()
    for index in range(count):
        suffix = ("ply", "stl", "obj")[index // 10 % 3]
        name = f"set{index % 10}/part{index // 10:03}.{suffix}"
        points, faces = knobbly_ring(rng, most_cells)
        data = encode(suffix, points, faces)
        if index % BROKEN_EVERY in (3, 4):
            broken.add(name)
            cut = data + b"\nf 1 2 999999" if suffix == "obj" else data[: len(data) // 2]
            data = (cut, b"", b"<!DOCTYPE html>Not found")[len(broken) % 3]
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return broken


def contents(folder: Path) -> dict[str, str]:
    """A hash of each file, hidden ones too."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def count_records(folder: Path) -> int:
    count = 0
    for parent, _, names in os.walk(folder):
        if "items.jsonl" in names:
            count += Path(parent, "items.jsonl").read_bytes().count(b"\n")
    return count


def wait_for(condition: Callable[[], object], seconds: float = 120, pause: float = 0.005) -> None:
    end = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > end:
            raise TimeoutError
        time.sleep(pause)
