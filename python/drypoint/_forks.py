"""What the child of a fork, such as a worker of multiprocessing or of a DataLoader, cannot use.

It has only the thread that forked. OpenMP would wait for ever for that thread's team, and an OpenCL driver for its own.
"""

import contextlib
import os
import threading
from typing import Any

from ._errors import DeviceError
from ._library import ffi, lib

_thread_without_team: int | None = None
_may_have_driver = False
_driver_is_dead = False


def confine(options: Any) -> None:
    """Keeps a dp_options that is about to draw to what this process can do. The drawing is the same."""
    global _may_have_driver
    if options.threads > 1 and threading.get_ident() == _thread_without_team:
        options.threads = 1
    if _driver_is_dead:
        if options.backend == lib.DP_BACKEND_OPENCL:
            raise DeviceError("OpenCL does not survive a fork; start workers with multiprocessing's 'spawn'")
        options.backend = lib.DP_BACKEND_CPU
    _may_have_driver |= options.backend != lib.DP_BACKEND_CPU


# The library runs on its own OpenMP, unless another is in the global scope, where PyTorch puts one.
_scopes = lib, ffi.dlopen(None)


def _after_fork_in_child() -> None:
    global _thread_without_team, _driver_is_dead
    _thread_without_team, _driver_is_dead = threading.get_ident(), _may_have_driver
    for scope in _scopes:
        with contextlib.suppress(ffi.error):
            scope.omp_set_num_threads(1)


os.register_at_fork(after_in_child=_after_fork_in_child)
