"""What a scene is made from: files, arrays, and other packages' meshes."""

from __future__ import annotations

import os
import pathlib
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError, MissingFileError
from ._library import PROGRESS, Handle, Path, Progress, call, encode, ffi, lib
from ._structs import address, numbers


@dataclass(frozen=True)
class File:
    path: str  # as given, for messages
    absolute: str

    @staticmethod
    def at(path: Path) -> File:
        return File(os.fsdecode(path), str(pathlib.Path(os.fsdecode(path)).absolute()))

    def read(self, function: Any, before: tuple[Any, ...] = (), after: tuple[Any, ...] = (), **progress: Any) -> Any:
        """Calls a function of the library with this path among its arguments."""
        try:
            return call(function, *before, encode(self.path), *after, **progress)
        except InputError as error:
            if os.path.lexists(self.path) or re.search(r"%\d*d", os.path.basename(self.path)):  # a numbered sequence
                raise
            raise MissingFileError(str(error)) from None

    def add_to(self, scene: Handle, progress: Progress | None) -> None:
        self.read(lib.dp_scene_load, (scene.pointer,), (PROGRESS,), progress=progress)

    def __reduce__(self) -> tuple[Any, ...]:
        return File, (self.absolute, self.absolute)


class Mesh:
    """Checked copies of the caller's arrays, which nothing can change while the library reads them."""

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        name: str = "mesh",
        colors: ArrayLike | None = None,
        materials: ArrayLike | None = None,
        transforms: ArrayLike | None = None,
    ) -> None:
        self.name = name
        self.vertices = numbers("vertices", vertices, np.float64, (None, 3))
        self.faces = numbers("faces", faces, np.uint32, (None, 3))
        self.colors = None if colors is None else _colors(colors, len(self.vertices))
        self.materials = None if materials is None else numbers("materials", materials, np.uint32, (len(self.faces),))
        self.transforms = None if transforms is None else _transforms(transforms)

    def add_to(self, scene: Handle, progress: Progress | None) -> None:
        fields = {
            "name": ffi.new("char[]", encode(self.name)),
            "positions": address(self.vertices, "double"),
            "vertex_count": len(self.vertices),
            "triangles": address(self.faces, "uint32_t"),
            "triangle_count": len(self.faces),
            "colors": address(self.colors, "float"),
            "materials": address(self.materials, "uint32_t"),
            "transforms": address(self.transforms, "double"),
            "transform_count": 0 if self.transforms is None else len(self.transforms),
        }
        call(lib.dp_scene_add_mesh, scene.pointer, ffi.new("dp_mesh_arrays *", fields))


Source = File | Mesh


def _colors(values: ArrayLike, count: int) -> NDArray[np.float32]:
    colors = numbers("colors", values, np.float32, (count, 3), (count, 4))[:, :3]
    full = 255 if np.asarray(values).dtype.kind in "iu" else 1
    if not ((colors >= 0) & (colors <= full)).all():
        raise InputError("colors: expected floats from 0 to 1, or integers from 0 to 255")
    return np.ascontiguousarray(colors / full, np.float32)


def _transforms(values: ArrayLike) -> NDArray[np.float64]:
    matrices = numbers("transforms", values, np.float64, (None, 4, 4), (None, 3, 4), (4, 4), (3, 4))
    matrices = matrices.reshape(-1, *matrices.shape[-2:])
    if not len(matrices):
        raise InputError("transforms: expected at least one matrix")
    if not np.allclose(matrices[:, 3:], (0, 0, 0, 1)):
        raise InputError("transforms: expected 0, 0, 0, 1 as the last row, and the translation in the last column")
    return np.ascontiguousarray(matrices[:, :3])


def _mesh_of(mesh: Any, name: str, transforms: Any = None) -> Mesh:
    visual = getattr(mesh, "visual", None)
    colors = visual.vertex_colors if visual is not None and visual.kind == "vertex" else None
    return Mesh(mesh.vertices, mesh.faces, name, colors, transforms=transforms)


def sources_of(given: Any) -> list[Source]:
    """A path, a trimesh.Scene, or anything with `vertices` and `faces`, such as a trimesh.Trimesh."""
    if isinstance(given, str | bytes | os.PathLike):
        return [File.at(os.fsdecode(given))]
    if hasattr(given, "graph") and hasattr(given, "geometry"):
        placed = defaultdict(list)
        for node in given.graph.nodes_geometry:
            transform, name = given.graph[node]
            if len(getattr(given.geometry[name], "faces", ())):  # paths and point clouds have no surface
                placed[name].append(transform)
        if not placed:
            raise InputError("the scene has no triangles")
        return [_mesh_of(given.geometry[name], str(name), transforms) for name, transforms in placed.items()]
    if hasattr(given, "vertices") and hasattr(given, "faces"):
        return [_mesh_of(given, str(getattr(given, "metadata", {}).get("name") or "mesh"))]
    raise TypeError(f"expected a path, a trimesh object, or vertices with faces, not {type(given).__name__} alone")
