"""Seeded models of any size for survey.py, of the kinds that users bring."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from batch_models import encode
from numpy.typing import NDArray

Mesh = tuple[NDArray[Any], NDArray[Any]]


def tube(points: NDArray[Any]) -> Mesh:
    """A grid of points that closes on itself both ways."""
    a = np.arange(points[..., 0].size, dtype=np.int32).reshape(points.shape[:2])
    b, d = np.roll(a, -1, 0), np.roll(a, -1, 1)
    c = np.roll(b, -1, 1)
    return points.reshape(-1, 3), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def carved_ring(triangles: int) -> Mesh:
    """Stands for a scan: relief at four scales, under noise of a tenth of an edge."""
    across = round((triangles / 6) ** 0.5)
    u, v = np.meshgrid(*(np.linspace(0, 2 * np.pi, n, endpoint=False) for n in (3 * across, across)), indexing="ij")
    minor = 0.35 + np.random.default_rng(1).normal(0, 0.1 / across, u.shape)
    for waves in 2, 5, 11, 23:
        minor += 0.1 / waves**1.3 * np.tanh(3 * np.sin(3 * waves * u + np.sin(waves * v)) * np.cos(waves * v + u))
    reach = 1 + minor * np.cos(v)
    return tube(np.stack([reach * np.cos(u), reach * np.sin(u), minor * np.sin(v)], -1))


def splined_shaft(triangles: int) -> Mesh:
    """Stands for a CAD part: a hollow, stepped shaft whose every triangle runs the length of its face."""
    profile = np.array([[0.2, -1], [0.5, -1], [0.5, 0.2], [0.3, 0.2], [0.3, 0.9], [0.25, 1], [0.2, 1]])
    turn = np.linspace(0, 2 * np.pi, triangles // (2 * len(profile)), endpoint=False)[:, None]
    teeth = 0.04 * np.clip(3 * np.sin(min(24, len(turn) // 8) * turn), -1, 1)
    radius = profile[:, 0] + teeth * (profile[:, 0] == 0.5)
    return tube(np.stack([radius * np.cos(turn), radius * np.sin(turn), profile[:, 1] + 0 * turn], -1))


def write_glb(path: Path, mesh: Mesh, nodes: list[dict[str, Any]], morph: NDArray[Any] | None = None) -> None:
    """With a morph target, a clip of one second turns it up."""
    arrays = [mesh[0].astype("<f4"), mesh[1].astype("<u4").ravel()]
    primitive: dict[str, Any] = {"attributes": {"POSITION": 0}, "indices": 1}
    gltf: dict[str, Any] = {"asset": {"version": "2.0"}, "meshes": [{"primitives": [primitive]}], "nodes": nodes}
    if morph is not None:
        arrays += [morph.astype("<f4"), np.array([0, 1], "<f4")]
        primitive["targets"] = [{"POSITION": 2}]
        channel = {"sampler": 0, "target": {"node": 0, "path": "weights"}}
        gltf["animations"] = [{"samplers": [{"input": 3, "output": 3}], "channels": [channel]}]
    ends = np.cumsum([array.nbytes for array in arrays]).tolist()
    gltf["buffers"] = [{"byteLength": ends[-1]}]
    gltf["bufferViews"], gltf["accessors"] = [], []
    for index, (array, end) in enumerate(zip(arrays, ends, strict=True)):
        gltf["bufferViews"].append({"buffer": 0, "byteOffset": end - array.nbytes, "byteLength": array.nbytes})
        kind = {"componentType": 5126 if array.dtype.kind == "f" else 5125, "type": ("SCALAR", "VEC3")[array.ndim - 1]}
        gltf["accessors"].append({"bufferView": index, "count": len(array), **kind})
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + ends[-1], len(text), b"JSON")
    path.write_bytes(header + text + struct.pack("<I4s", ends[-1], b"BIN\0") + b"".join(map(bytes, arrays)))


def write_scan(stem: Path, triangles: int) -> Path:
    stem.with_suffix(".ply").write_bytes(encode("ply", *carved_ring(triangles)))
    return stem.with_suffix(".ply")


def write_part(stem: Path, triangles: int) -> Path:
    stem.with_suffix(".stl").write_bytes(encode("stl", *splined_shaft(triangles)))
    return stem.with_suffix(".stl")


def write_assembly(stem: Path, triangles: int) -> Path:
    """Shafts of 1,000 triangles, each an object of its own, strewn through a cube so that some pass through others."""
    count, random = max(triangles // 1000, 1), np.random.default_rng(2)
    places, turns = random.uniform(-1, 1, (count, 3)) * count ** (1 / 3), random.normal(size=(count, 4))
    nodes = [
        {"name": f"shaft{i}", "mesh": 0, "translation": place.tolist(), "rotation": turn.tolist()}
        for i, (place, turn) in enumerate(zip(places, turns / np.linalg.norm(turns, axis=1)[:, None], strict=True))
    ]
    write_glb(stem.with_suffix(".glb"), splined_shaft(1000), nodes)
    return stem.with_suffix(".glb")


def write_twisting(stem: Path, triangles: int) -> Path:
    points, faces = carved_ring(triangles)
    x, y, z = points.T
    write_glb(stem.with_suffix(".glb"), (points, faces), [{"mesh": 0}], np.c_[0 * x, -x * z, x * y] / 3)
    return stem.with_suffix(".glb")
