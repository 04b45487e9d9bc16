"""A scene with its prepared model, and the lock that lets them serve one call at a time."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._forks import confine
from ._library import PROGRESS, Handle, Progress, call, encode, ffi, lib, quick
from ._options import Settings, keywords_of
from ._sources import File, Source
from ._structs import address, numbers

_CAMERA = ffi.typeof("dp_camera *")


def selection(only: Sequence[str], hide: Sequence[str], kept: list[Any]) -> Any:
    """A dp_selection that is valid while `kept` lasts."""
    names = [ffi.new("char[]", encode(name)) for name in (*only, *hide)]
    array = ffi.new("char *[]", names)
    kept += names, array
    fields = {"only": array, "only_count": len(only), "hide": array + len(only), "hide_count": len(hide)}
    return ffi.new("dp_selection *", fields)


class Subject:
    """Use all of it only inside `with subject.turn():`."""

    def __init__(self, sources: Sequence[Source], progress: Progress | None) -> None:
        self.sources = tuple(sources)
        self.only: tuple[str, ...] = ()
        self.hide: tuple[str, ...] = ()
        self.scalars: NDArray[np.float64] | File | None = None
        self.annotations = Handle(call(lib.dp_annotations_create), lib.dp_annotations_destroy)
        self.spares: list[Handle] = []
        self._model: Handle | None = None
        self._framer: Handle | None = None
        self._may_have_device = False
        self._lock = threading.RLock()
        self.scene = Handle(call(lib.dp_scene_create), lib.dp_scene_destroy)
        for source in self.sources:
            source.add_to(self.scene, progress)
        _subjects.add(self)

    def turn(self) -> AbstractContextManager[object]:
        """The bare lock, since Ctrl-C could come between the steps of any wrapper and leave it held."""
        if self._lock._is_owned():  # type: ignore[attr-defined]
            raise RuntimeError("the model is in the middle of a call, and cannot be used from its progress function")
        return self._lock

    def recover(self) -> None:
        """After a fork: gives up a model that a thread left half prepared, or that may be on a device."""
        idle = self._lock.acquire(blocking=False)
        self._lock = threading.RLock()
        if self._may_have_device or not idle:
            for handle in filter(None, (self._model, self._framer)):
                handle.abandon()
            self._unprepare()

    def model(self, options: Any) -> Handle:
        """The dp_model, to draw with this dp_options."""
        confine(options)
        self._may_have_device |= options.backend != lib.DP_BACKEND_CPU
        if self._model is None:
            created = call(lib.dp_model_create, self.scene.pointer, PROGRESS)
            self._model = Handle(created, lib.dp_model_destroy, self.scene)
        return self._model

    def camera(self, settings: Settings) -> Any:
        if self._framer is None:
            self._framer = Handle(call(lib.dp_framer_create, self.scene.pointer), lib.dp_framer_destroy, self.scene)
        camera = ffi.new(_CAMERA)
        quick(lib.dp_framer_find, self._framer.pointer, settings.pointer, camera)
        return camera

    def _unprepare(self) -> None:
        """The library asks that a scene stay unchanged under its model and its framer."""
        self._model = self._framer = None

    def select(self, only: tuple[str, ...], hide: tuple[str, ...]) -> None:
        if (only, hide) != (self.only, self.hide):
            kept: list[Any] = []
            self._unprepare()
            call(lib.dp_scene_select, self.scene.pointer, selection(only, hide, kept))
            self.only, self.hide = only, hide

    def shade(self, given: Any) -> None:
        """Sets the field that shading="scalar" draws from: an array, or a File."""
        if given is self.scalars:
            return
        if isinstance(given, File):
            self._unprepare()
            given.read(lib.dp_scene_load_scalars, (self.scene.pointer,))
            self.scalars = given
            return
        values = numbers("shading", given, np.float64, (None,), (None, 1)).ravel()
        if not (isinstance(self.scalars, np.ndarray) and np.array_equal(values, self.scalars)):
            self._unprepare()
            call(lib.dp_scene_set_scalars, self.scene.pointer, b"shading", address(values, "double"), len(values))
            values.flags.writeable = False
            self.scalars = values

    def settings(self, base: Mapping[str, Any], given: Mapping[str, Any]) -> Settings:
        """The options of one call. A field that is given as the shading goes into the scene."""
        shading = base.get("shading") if given.get("shading") is None else given["shading"]
        if shading is not None:
            if not isinstance(shading, str):
                self.shade(shading)
                shading = "scalar"
            base = {keyword: value for keyword, value in base.items() if keyword != "shading"}
            given = {**given, "shading": shading}
        settings = Settings(base, given)
        settings.pointer.annotations = self.annotations.pointer
        return settings

    def merged(self, base: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """One checked layer of keywords in place of two."""
        settings = self.settings(base, given)
        call(lib.dp_options_check, settings.pointer)
        keywords = keywords_of(settings.pointer)
        if keywords.get("shading") == "scalar" and self.scalars is not None:
            keywords["shading"] = self.scalars
        return keywords


_subjects: weakref.WeakSet[Subject] = weakref.WeakSet()


def _after_fork_in_child() -> None:
    for subject in _subjects:
        subject.recover()


os.register_at_fork(after_in_child=_after_fork_in_child)
