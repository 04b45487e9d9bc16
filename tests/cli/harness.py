"""Running the command, and small models for it."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DRYPOINT_BUILD", ROOT / "build"))


def run(*words, status=0, program="drypoint", **more):
    result = subprocess.run([BUILD / program, *map(str, words)], capture_output=True, text=True, timeout=300, **more)
    assert result.returncode == status, result.stderr
    return result


def refused(status, *words, saying):
    """The command must fail with one line that holds every phrase, and leave the folder as it was."""
    before = folder_contents()
    result = run(*words, status=status)
    assert result.stdout == ""
    assert result.stderr.startswith("drypoint: ") and result.stderr.count("\n") == 1
    for phrase in saying:
        assert phrase in result.stderr
    assert folder_contents() == before


def folder_contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().iterdir()}


def drawn(*words, command="draw"):
    run(command, *words, "-o", "drawn.json")
    return json.loads(Path("drawn.json").read_text(encoding="utf-8"))


def points_of(drawing, key="xy"):
    return np.concatenate([stroke[key] for stroke in drawing["strokes"]])


def ink_of(path):
    """Each pixel from 0 for the ground in the picture's corner to 1 for black."""
    light = np.asarray(Image.open(path).convert("L"), float)
    return 1 - light / light[0, 0]


def lumpy_ball(lumps=0.08, rings=60):
    """A closed surface about the unit sphere."""
    around = 2 * rings
    polar, turn = np.meshgrid(
        np.linspace(0, np.pi, rings + 1)[1:-1], np.arange(around) * 2 * np.pi / around, indexing="ij"
    )
    grid = np.stack([np.sin(polar) * np.sin(turn), np.cos(polar), np.sin(polar) * np.cos(turn)], -1).reshape(-1, 3)
    points = np.concatenate([grid, [[0, 1, 0], [0, -1, 0]]])
    x, y, z = points.T
    waves = np.sin(9 * x + 3 * y * z + 1) * np.sin(7 * y + 2 * x) * np.cos(8 * z + x * y) * (1 + 0.6 * y)
    index = np.arange(len(grid)).reshape(-1, around)
    index = np.vstack([np.full(around, len(grid)), index, np.full(around, len(grid) + 1)])
    after = np.roll(index, -1, axis=1)
    lower = np.stack([index[:-2], index[1:-1], after[1:-1]], -1)
    upper = np.stack([index[1:-1], after[2:], after[1:-1]], -1)
    return points * (1 + lumps * waves)[:, None], np.concatenate([lower, upper]).reshape(-1, 3)


def write_ply(path, points, faces):
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
        "property double x\nproperty double y\nproperty double z\n"
        f"element face {len(faces)}\nproperty list int int vertex_indices\nend_header\n"
    )
    rows = np.c_[np.full(len(faces), 3), faces]
    Path(path).write_bytes(header.encode() + points.astype("<f8").tobytes() + rows.astype("<i4").tobytes())
