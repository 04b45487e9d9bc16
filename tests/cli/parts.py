"""Machined shapes of known size. Those in STL are in millimetres, with Z up."""

import json
from pathlib import Path

import numpy as np

SQUARES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


def box(low, high):
    """Triangles, each as its three corners."""
    corners = np.array([[(low, high)[i >> axis & 1][axis] for axis in range(3)] for i in range(8)], float)
    return corners[[triangle for a, b, c, d in SQUARES for triangle in ((a, b, c), (a, c, d))]]


def write_stl(path, triangles):
    rows = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    rows["corners"] = triangles
    Path(path).write_bytes(bytes(80) + np.uint32(len(rows)).tobytes() + rows.tobytes())


def write_cube(path="cube.stl", side=100):
    write_stl(path, box((0, 0, 0), (side, side, side)))


def write_keyed_block(path="block.stl"):
    """80 x 40 x 30 overall: a slab, and above its right front corner a small cube that tells the views apart."""
    write_stl(path, np.concatenate([box((0, 0, 0), (80, 40, 15)), box((70, 0, 20), (80, 10, 30))]))


def write_growing_box(path):
    """100 x 60 x 40 mm in glTF's metres, with a clip that doubles it in a second."""
    arrays = [box((0, 0, 0), (0.1, 0.06, 0.04)), [0, 1], [[1, 1, 1], [2, 2, 2]]]
    data = np.concatenate([np.ravel(array) for array in arrays]).astype("<f4").tobytes()
    Path(path).with_suffix(".bin").write_bytes(data)
    gltf = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "buffers": [{"uri": Path(path).with_suffix(".bin").name, "byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [
            {"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind}
            for offset, count, kind in ((0, 36, "VEC3"), (432, 2, "SCALAR"), (440, 2, "VEC3"))
        ],
        "animations": [
            {
                "samplers": [{"input": 1, "output": 2}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}],
            }
        ],
    }
    Path(path).write_text(json.dumps(gltf))
