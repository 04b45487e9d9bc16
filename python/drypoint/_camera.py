"""Cameras, as drypoint has them and as vision code does."""

from __future__ import annotations

import dataclasses
import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError
from ._library import call, ffi, lib
from ._structs import address, choose, enum_names, numbers, to_python

Vector = tuple[float, float, float]
_CONVENTIONS = enum_names("dp_convention", "DP_CONVENTION_")
_CAMERA = ffi.typeof("dp_camera *")


def _matrix(what: str, given: ArrayLike) -> NDArray[np.float64]:
    matrix, rows = np.eye(4), numbers(what, given, np.float64, (4, 4), (3, 4))
    matrix[: len(rows)] = rows
    return matrix


def _inverse(matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    inverse = np.empty((4, 4))
    call(lib.dp_pose_invert, address(matrix, "double"), address(inverse, "double"))
    return inverse


def _size(size: Any) -> tuple[int, int]:
    sides = numbers("size", size, np.uint32, (2,))
    if not 0 < sides.min() <= sides.max() < 2**31:
        raise InputError(f"size: expected a width and a height in pixels, not {size}")
    return operator.index(sides[0]), operator.index(sides[1])


@dataclasses.dataclass(frozen=True)
class Camera:
    """A view, for the keyword `camera`. `dataclasses.replace` gives a changed one.

    A `convention` is "opencv" (y down, z forward, the top left pixel's centre at 0, 0), "colmap" (the same, with that
    centre at 0.5, 0.5 as in a stroke's `xy`) or "opengl" (y up, z backward, 0.5, 0.5).
    """

    eye: Vector
    target: Vector
    up: Vector = (0.0, 1.0, 0.0)
    fov: float = lib.dp_options_default().fov
    """The vertical field of view, in degrees."""
    ortho_height: float = 0.0
    """If positive, parallel projection: model units from the page's top to its bottom."""
    shift: tuple[float, float] = (0.0, 0.0)
    """From the page's middle to where the target falls, in page heights, right and down."""
    stretch: float = 1.0
    """The focal length across over that down."""
    size: tuple[int, int] | None = None
    """The page that it is for. A drawing has this size unless it is given another."""

    def __post_init__(self) -> None:
        for name, field in _CAMERA.item.fields:
            shape = (field.type.length,) if field.type.kind == "array" else ()
            value = numbers(name, getattr(self, name), np.float64, shape).tolist()
            if not np.isfinite(value).all():  # in the options, NaN would leave the choice to drypoint
                raise InputError(f"{name}: expected finite numbers, not {value}")
            object.__setattr__(self, name, tuple(value) if shape else value)
        object.__setattr__(self, "size", None if self.size is None else _size(self.size))

    @staticmethod
    def from_intrinsics(
        intrinsics: ArrayLike,
        size: tuple[int, int],
        *,
        pose: ArrayLike | None = None,
        extrinsics: ArrayLike | None = None,
        convention: str = "opencv",
        parallel: bool = False,
    ) -> Camera:
        """From a 3x3 matrix K, or fx, fy, cx, cy, for a picture of (width, height).

        Give either the `pose`, from the camera to the world, or the `extrinsics` [R|t], from the world to the camera,
        as a 4x4 or 3x4 matrix. Under `parallel` projection, fx and fy are pixels for each model unit.
        """
        if pose is not None and extrinsics is None:
            matrix = _matrix("pose", pose)
        elif extrinsics is not None and pose is None:
            matrix = _inverse(_matrix("extrinsics", extrinsics))
        else:
            raise TypeError("expected either pose (camera to world) or extrinsics (world to camera)")
        k = numbers("intrinsics", intrinsics, np.float64, (3, 3), (4,)).ravel()
        if len(k) == 9 and not np.allclose(k[[1, 3, 6, 7, 8]], (0, 0, 0, 0, 1), atol=1e-6):
            raise InputError("intrinsics: expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], without skew")
        pinhole, camera = ffi.new("dp_pinhole *"), ffi.new(_CAMERA)
        pinhole.fx, pinhole.fy, pinhole.cx, pinhole.cy = k[[0, 4, 2, 5]] if len(k) == 9 else k
        pinhole.width, pinhole.height = _size(size)
        pinhole.convention = choose("convention", convention, _CONVENTIONS)
        pinhole.parallel, pinhole.pose = bool(parallel), matrix.ravel().tolist()
        call(lib.dp_camera_from_pinhole, pinhole, camera)
        return camera_to_python(camera, size)

    def _pinhole(self, convention: str) -> Any:
        width, height = self.size or (1, 1)
        return lib.dp_pinhole_from_camera(
            camera_to_c(self), width, height, choose("convention", convention, _CONVENTIONS)
        )

    def intrinsics(self, convention: str = "opencv") -> NDArray[np.float64]:
        """The 3x3 matrix K."""
        if self.size is None:
            raise InputError("intrinsics are in pixels, and this camera has no size")
        pinhole = self._pinhole(convention)
        return np.array([[pinhole.fx, 0, pinhole.cx], [0, pinhole.fy, pinhole.cy], [0, 0, 1]])

    def pose(self, convention: str = "opencv") -> NDArray[np.float64]:
        """The 4x4 matrix from the camera's coordinates to the world's."""
        return np.array(to_python(self._pinhole(convention))["pose"]).reshape(4, 4)

    def extrinsics(self, convention: str = "opencv") -> NDArray[np.float64]:
        """The 4x4 matrix from the world's coordinates to the camera's."""
        return _inverse(self.pose(convention))

    def orbit(self, degrees: float) -> Camera:
        """The camera after it has gone round its target, about its `up`, in the sense in which azimuth grows."""
        return camera_to_python(lib.dp_camera_orbit(camera_to_c(self), degrees), self.size)


_FIELDS = operator.attrgetter(*(name for name, _ in _CAMERA.item.fields))


def camera_to_c(camera: Camera) -> Any:
    return ffi.new(_CAMERA, _FIELDS(camera))


def camera_to_python(struct: Any, size: tuple[int, int] | None) -> Camera:
    return Camera(**to_python(struct) | {"stretch": struct.stretch or 1.0}, size=size)
