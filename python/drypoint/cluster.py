"""Batches on many machines, through Dask. It needs the extra drypoint[cluster].

Dask carries each model's task to a worker and its result back. All else is done as in `drypoint.batch`, by the same
code, so the files are the same. As a program, `python -m drypoint.cluster` takes the flags of `drypoint batch`.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import logging
import os
import sys
import threading
from typing import TYPE_CHECKING, Any

from . import _files
from ._batch import OWN_KEYWORDS, BatchOptions, BatchResult, Inputs, planned, result_of
from ._errors import Error, OptionError
from ._library import PROGRESS, Handle, Path, Progress, call, encode, lib, take_text
from ._options import ROWS

if TYPE_CHECKING:
    from typing_extensions import Unpack

    distributed: Any
else:
    try:
        import distributed
    except ImportError as error:
        raise ImportError("drypoint.cluster needs Dask: pip install 'drypoint[cluster]'") from error

__all__ = ["batch"]

_LOOPBACK = "127.0.0.1"
_TASKS_AHEAD = 2000  # keeps a large cluster fed, where a million tasks at once would choke its scheduler

_own = threading.local()


def _draw(task: str, threads: int) -> str:
    """Runs on a thread of a Dask worker. The drawing is done in that thread's own process, which may crash alone."""
    worker = distributed.get_worker()
    key = worker.get_current_task()

    def go_on(stage: str, fraction: float) -> None:
        state = getattr(worker.state.tasks.get(key), "state", None)
        if state == "cancelled" or worker.status not in (distributed.Status.running, distributed.Status.paused):
            raise distributed.Reschedule  # which leaves the task to another worker, if anyone still wants it

    if not hasattr(_own, "process"):
        _own.process = Handle(call(lib.dp_batch_worker_create, encode(_files.COMMAND)), lib.dp_batch_worker_destroy)
    threads = min(threads, worker.state.nthreads)
    result = call(lib.dp_batch_worker_do, _own.process.pointer, task.encode(), threads, PROGRESS, progress=go_on)
    return take_text(result) or ""


def _local_cluster(threads: int) -> Any:
    """Threads are enough, as each only waits for a process. Dask's servers would otherwise listen to the network."""
    anywhere = f"{_LOOPBACK}:0"
    return distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=threads,
        processes=False,
        protocol="tcp://",
        host=_LOOPBACK,
        dashboard_address=anywhere,
        worker_dashboard_address=anywhere,
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,
        silence_logs=logging.ERROR,
    )


def _connect(scheduler: Any, stack: contextlib.ExitStack) -> Any:
    if isinstance(scheduler, distributed.Client):
        return scheduler
    return stack.enter_context(distributed.Client(scheduler, set_as_default=False))


def _record(pointer: Any, index: int, future: Any) -> None:
    try:
        call(lib.dp_batch_record, pointer, index, future.result().encode())
    except distributed.KilledWorker:
        call(lib.dp_batch_record_failure, pointer, index, b"every Dask worker that took it on has died")


def _run(pointer: Any, client: Any, progress: Progress | None) -> None:
    models = lib.dp_batch_count(pointer).models
    threads = max(sum(client.nthreads().values()) // models, 1)
    waiting = iter(range(models))
    running: dict[Any, int] = {}
    finished = distributed.as_completed(loop=client.loop)

    def submit(count: int) -> None:
        for index in itertools.islice(waiting, count):
            task = take_text(call(lib.dp_batch_task, pointer, index))
            future = client.submit(_draw, task, threads, pure=False, priority=-index)
            running[future] = index
            finished.add(future)

    try:
        submit(_TASKS_AHEAD)
        for done, future in enumerate(finished, 1):
            _record(pointer, running.pop(future), future)
            submit(1)
            if progress:
                progress("drawing", done / models)
    finally:
        for future in running:
            future.release()


def batch(
    inputs: Inputs,
    folder: Path,
    *,
    scheduler: Any = None,
    progress: Progress | None = None,
    **options: Unpack[BatchOptions],
) -> BatchResult:
    """As `drypoint.batch`, on a Dask scheduler: its address, a cluster or a Client.

    Its workers must have this release of drypoint, and see the working folder, the models and the output under the same
    paths. Without a scheduler, a cluster is started on this machine's loopback interface.
    """
    with contextlib.ExitStack() as stack:
        client = None if scheduler is None else _connect(scheduler, stack)  # before the folder is touched
        pointer = stack.enter_context(planned(inputs, folder, options))
        if client is None:
            threads = int(options.get("workers") or 0) or int(options.get("threads") or 0)
            client = _connect(stack.enter_context(_local_cluster(threads or len(os.sched_getaffinity(0)))), stack)
        _run(pointer, client, progress)
        return result_of(pointer, folder)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m drypoint.cluster",
        usage="%(prog)s INPUT... -o FOLDER [--scheduler ADDRESS] [FLAGS]",
        description="Run a batch on a Dask cluster. For the other flags, see drypoint batch --help.",
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a model, a folder, or a list that ends in .txt")
    parser.add_argument("-o", "--output", dest="folder", required=True, help="the folder to write into")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="such as tcp://host:8786; by default a local cluster")
    repeated = ("views", "format", "maps", "only", "hide", "light")
    for keyword in (*OWN_KEYWORDS, *ROWS):
        switch = keyword in ROWS and ROWS[keyword].type == lib.DP_OPTION_SWITCH
        action: Any = argparse.BooleanOptionalAction if switch else "append" if keyword in repeated else "store"
        parser.add_argument("--" + keyword.replace("_", "-"), action=action, help=argparse.SUPPRESS)
    return parser


def _attach_values(words: list[str]) -> list[str]:
    """argparse would take the value in --up -z for a flag."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1].startswith("--") and word.startswith("-") and word[1:2] not in ("-", "o", "h"):
            joined[-1] += "=" + word
        else:
            joined.append(word)
    return joined


def _show_progress(stage: str, fraction: float) -> None:
    print(f"\r{stage} {fraction:.0%}" if fraction < 1 else "\r\033[K", end="", file=sys.stderr, flush=True)


def _main() -> int:
    arguments = vars(_parser().parse_intermixed_args(_attach_values(sys.argv[1:])))
    try:
        result = batch(**arguments, progress=_show_progress if sys.stderr.isatty() else None)
    except (Error, OSError) as error:
        print(f"drypoint: {error}", file=sys.stderr)
        return 2 if isinstance(error, OptionError) else 1
    except KeyboardInterrupt:
        print("drypoint: stopped; the same command resumes", file=sys.stderr)
        return 130
    for failure in result.failures:
        print("drypoint:", "".join(c if c.isprintable() else "?" for c in failure), file=sys.stderr)
    print(f"drypoint: {result.drawn} drawn, {result.kept} up to date and {result.failed} failed", file=sys.stderr)
    return 1 if result.failed else 0


if __name__ == "__main__":
    from . import cluster  # under its own name, by which the workers find its functions

    sys.exit(cluster._main())
