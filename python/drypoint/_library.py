"""Calling the C library safely: errors, progress, ownership, forks and the interpreter's exit.

cffi releases the GIL for every call.
"""

from __future__ import annotations

import atexit
import itertools
import os
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from . import _declarations, _errors, _files

ffi: Any = _declarations.ffi
try:
    lib: Any = ffi.dlopen(_files.LIBRARY)
except OSError as error:
    raise ImportError(f"drypoint's library, or one that it was built with, has gone; reinstall it. {error}") from None

Path = str | os.PathLike[str]
Progress = Callable[[str, float], object]
"""Is told a stage of long work, and how much of it is done. An exception that it raises stops the work."""

_EXCEPTIONS: dict[int, type[Exception]] = {
    lib.DP_ERROR_INPUT: _errors.InputError,
    lib.DP_ERROR_OPTION: _errors.OptionError,
    lib.DP_ERROR_OUTPUT: _errors.OutputError,
    lib.DP_ERROR_DEVICE: _errors.DeviceError,
    lib.DP_ERROR_MEMORY: _errors.OutOfMemoryError,
}
_NULL = ffi.NULL
_ERROR = ffi.typeof("dp_error *")

# A fork or an exit waits until no other thread is inside the library, where it may hold a lock of Embree or cairo.
_gate = threading.RLock()
_inside: set[int] = set()


class _Caller(threading.local):
    progress: Progress | None = None
    stopped_by: BaseException | None = None


_caller = _Caller()


def encode(text: Path) -> bytes:
    """A name or a path for C."""
    data = text.encode() if type(text) is str and text.isascii() else os.fsencode(text)
    if b"\0" in data:
        raise ValueError(f"embedded null character in {text!r}")
    return data


def decode(text: Any) -> str:
    return os.fsdecode(ffi.string(text))


def take_text(text: Any) -> str | None:
    """Text that the library has left to its caller to free."""
    return decode(ffi.gc(text, lib.free)) if text else None


def rows(row_at: Callable[[int], Any]) -> Iterator[Any]:
    """The rows of one of the library's tables, which end with NULL."""
    return itertools.takewhile(bool, map(row_at, itertools.count()))


def run(function: Any, *arguments: Any) -> Any:
    """Calls a function that may take locks or start threads."""
    thread = threading.get_ident()
    if thread in _inside:  # a finaliser, run by the garbage collector on the way to another call
        return function(*arguments)
    try:
        with _gate:
            _inside.add(thread)
        return function(*arguments)
    finally:
        _inside.discard(thread)


def call(function: Any, *arguments: Any, progress: Progress | None = None) -> Any:
    """Calls a function whose last parameter is a dp_error, and raises its failure.

    Where the function has been given PROGRESS, `progress` hears of its work, and Ctrl-C stops it.
    """
    error = ffi.new(_ERROR)
    outer = _caller.progress
    try:
        _caller.progress = progress
        result = run(function, *arguments, error)
    finally:
        _caller.progress = outer
        stopped_by, _caller.stopped_by = _caller.stopped_by, None
    if stopped_by is not None:
        raise stopped_by
    if not result:
        raise _EXCEPTIONS.get(error.status, _errors.Error)(ffi.string(error.message).decode(errors="replace"))
    return result


def quick(function: Any, *arguments: Any) -> Any:
    """As `call`, at less cost, for a function that takes no lock and may be repeated to learn why it failed."""
    return function(*arguments, _NULL) or call(function, *arguments)


def _stop(kind: object, exception: BaseException, traceback: Any) -> None:
    _caller.stopped_by = exception.with_traceback(traceback)


def _report(user: Any, stage: Any, fraction: float) -> bool:
    """Merely to enter Python runs the handlers of pending signals. A fork may also go ahead here."""
    thread = threading.get_ident()
    try:
        _inside.discard(thread)
        if _caller.progress is not None:
            _caller.progress(decode(stage), fraction)
    finally:
        with _gate:
            _inside.add(thread)
    return _caller.stopped_by is None


_callback = ffi.callback("bool(void *, const char *, double)", _report, error=False, onerror=_stop)
PROGRESS: Any = ffi.new("dp_progress *", {"report": _callback})


class Handle:
    """Owns something of the library's, and destroys it before any of the things that it `needs`.

    The garbage collector finalises a cycle in any order, and may let other finalisers see it afterwards. So what is
    needed is held from outside, and a destroyed pointer is None, which cffi refuses.
    """

    __slots__ = ("_destroy", "pointer")
    _needs: dict[int, tuple[object, ...]] = {}  # noqa: RUF012

    def __init__(self, pointer: Any, destroy: Any, *needs: object) -> None:
        self.pointer, self._destroy = pointer, destroy
        if needs:
            self._needs[id(self)] = needs

    def abandon(self) -> None:
        """Leaks what cannot be destroyed safely."""
        self.pointer = None

    def __del__(self, run: Any = run) -> None:
        pointer, self.pointer = getattr(self, "pointer", None), None
        if pointer is not None:
            run(self._destroy, pointer)
        self._needs.pop(id(self), None)

    def __reduce__(self) -> str:
        raise TypeError("a pointer into drypoint's library cannot be copied or pickled")


def _close_gate() -> None:
    _gate.acquire()
    while _inside - {threading.get_ident()}:
        time.sleep(0.001)


def _after_fork_in_child() -> None:
    global _gate
    _gate = threading.RLock()
    _inside.intersection_update({threading.get_ident()})


os.register_at_fork(before=_close_gate, after_in_parent=lambda: _gate.release(), after_in_child=_after_fork_in_child)
atexit.register(_close_gate)  # daemon threads must not be drawing while Embree's static objects are destroyed
