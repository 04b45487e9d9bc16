"""Maps that line up with a drawing."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._camera import Camera
from ._library import Handle, decode
from ._structs import enum_names, view

MAPS = enum_names("dp_map", "DP_MAP_")


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Maps:
    """What lies at the centre of each pixel of a view, as arrays of rows from the top down.

    They hold zeros where there is no surface. One that was not asked for is empty.
    """

    depth: NDArray[np.float32]
    """From the eye along the line of sight (z, not range), in model units."""
    normal: NDArray[np.float32]
    """x, y and z in the camera's axes under the option `convention`, on the side that shows."""
    object: NDArray[np.uint32]
    """An index into `object_names`."""
    mask: NDArray[np.bool_]
    object_names: tuple[str, ...]
    """As strokes name their objects. The first is empty, for the background."""
    camera: Camera

    def __repr__(self) -> str:
        return f"<Maps of {', '.join(name for name in MAPS.values() if getattr(self, name).size)}>"


def maps_to_python(owner: Handle, camera: Camera) -> Maps:
    maps = owner.pointer

    def array(pointer: Any, dtype: Any, *channels: int) -> NDArray[Any]:
        if not pointer:
            return np.empty((0, 0, *channels), dtype)
        return view(owner, pointer, dtype, maps.height, maps.width, *channels, writable=True)

    return Maps(
        depth=array(maps.depth, np.float32),
        normal=array(maps.normal, np.float32, 3),
        object=array(maps.object, np.uint32),
        mask=array(maps.mask, np.uint8) != 0,
        object_names=("", *(decode(maps.object_names[i]) for i in range(maps.object_count))),
        camera=camera,
    )
