"""Cameras."""

from __future__ import annotations

from typing import Any

from ._library import ffi, lib
from ._structs import to_python


class Camera:
    def __init__(self, struct: Any) -> None:
        self._fields = to_python(struct)

    def apply(self, options: Any) -> None:
        lib.dp_options_set_camera(options, ffi.new("dp_camera *", self._fields))
