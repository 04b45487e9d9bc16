"""A `dask scheduler` and two `dask worker`s on the loopback interface."""

import contextlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from batch_models import wait_for

LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


@contextlib.contextmanager
def two_workers() -> Iterator[tuple[str, list["subprocess.Popen[bytes]"]]]:
    """Gives the scheduler's address and the workers' processes, once both have joined."""
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        card, log = Path(folder, "scheduler.json"), Path(folder, "log")
        output = stack.enter_context(log.open("ab"))

        def start(*words: str) -> "subprocess.Popen[bytes]":
            command = [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", str(card)]
            process = stack.enter_context(subprocess.Popen(command, stderr=output))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder) for _ in range(2)]
        wait_for(lambda: log.read_bytes().count(b"Registered to:") == 2)
        yield json.loads(card.read_text())["address"], workers
