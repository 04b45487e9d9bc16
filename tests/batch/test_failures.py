"""Broken models, and workers and batches that are killed."""

import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from batches import (
    SANITIZED,
    SMALL,
    batch,
    children_of,
    contents,
    count_records,
    is_running,
    items,
    wait_for,
    write_models,
)
from harness import BUILD, run

OUT = Path("out")
VIEWS = 150  # enough to catch a worker at its first model


@contextlib.contextmanager
def running(*words, records=2):
    """A batch that has finished some items."""
    command = [BUILD / "drypoint", "batch", *SMALL, *map(str, words), "-o", OUT]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            wait_for(lambda: count_records(OUT) >= records, pause=0.001)
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def stopped_at_first_model(*more):
    with running("models", "--views", VIEWS, *more) as process:
        (worker,) = children_of(process)
        os.kill(worker, signal.SIGSTOP)
        if count_records(OUT) >= VIEWS - 1:
            pytest.skip("this test was held up until the first model was done")
        yield process, worker


def assert_first_model_failed(process, cause):
    assert process.wait() == 1
    message = process.stderr.read()
    assert "drypoint: models/a.ply: " in message and cause in message
    statuses = [item["status"] for item in items()]
    assert statuses[:2] == ["ok", "ok"] and statuses[VIEWS:] == ["ok"] * VIEWS
    assert statuses[VIEWS - 1] == "failed" and cause in items()[VIEWS - 1]["error"]
    missing = statuses.count("failed")
    assert batch("models", "--views", VIEWS) == (missing, 2 * VIEWS - missing, 0)


def test_a_crash_fails_one_model_and_keeps_its_finished_items():
    with stopped_at_first_model() as (process, worker):
        os.kill(worker, signal.SIGSEGV)
        os.kill(worker, signal.SIGCONT)
        assert_first_model_failed(process, "crashed")


def test_a_hang_fails_one_model():
    with stopped_at_first_model("--timeout", 2) as (process, _):
        assert_first_model_failed(process, "timed out")


def test_a_killed_worker_is_replaced():
    with stopped_at_first_model() as (process, worker):
        os.kill(worker, signal.SIGKILL)
        assert process.wait() == 0
    assert [item["status"] for item in items()] == ["ok"] * 2 * VIEWS


def test_a_worker_dies_with_its_batch_which_holds_the_folder():
    with stopped_at_first_model() as (process, worker):
        assert "another batch" in run("batch", "models", "-o", OUT, status=1).stderr
        process.kill()
        wait_for(lambda: not is_running(worker), 20)


def test_an_interrupt_still_writes_the_manifest():
    with stopped_at_first_model() as (process, worker):
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT and "resumes" in process.stderr.read()
    assert not is_running(worker) and {item["status"] for item in items()} == {"pending"}


@pytest.mark.skipif(SANITIZED, reason="the sanitizer's allocator has limits of its own")
def test_a_model_that_exhausts_memory_fails_alone():
    write_models(Path("large"), 1, most_cells=1400)
    assert batch("models", "large", "--memory", "40M", status=1) == (2, 0, 1)
    assert "memory" in items()[2]["error"]


def test_a_view_that_cannot_be_drawn_or_written_fails_alone():
    cameras = [{"eye": [0, 0, z], "target": [0, 0, 0], "up": [0, 1, 0], "fov": 30} for z in (5, 1e12, 6, 7)]
    Path("cameras.json").write_text(json.dumps(cameras))
    Path("out/a.ply/002.svg").mkdir(parents=True)
    assert batch("models/a.ply", "--views", "cameras.json", "--format", "png,svg", status=1) == (2, 0, 2)
    assert "smaller than a pixel" in items()[1]["error"] and "cannot write" in items()[2]["error"]
    assert not Path("out/a.ply/002.png").exists()


def has_nameless_files():
    try:
        os.close(os.open(".", os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        return False
    return True


def test_killed_and_resumed_it_gives_the_same_files():
    count = 20 if SANITIZED else 60
    broken = write_models(Path("many"), count, most_cells=32)
    good = 8 * (count - len(broken))
    words = ["many", "--views", "random:8", "--maps", "mask", "--threads", 2]
    assert batch(*words, folder="whole", status=1) == (good, 0, 8 * len(broken))
    assert {item["name"] for item in items("whole") if item["status"] == "failed"} == broken
    assert all(item["error"].startswith(item["model"]) for item in items("whole") if item["status"] == "failed")
    expected = contents(Path("whole"))

    for share in 0.2, 0.4, 0.6:
        with running(*words, records=share * good) as process:
            workers = children_of(process)
            os.killpg(process.pid, signal.SIGKILL)
        wait_for(lambda workers=workers: not any(map(is_running, workers)))
        for name, digest in contents(OUT).items() if has_nameless_files() else ():
            assert name.endswith("items.jsonl") or expected[name] == digest
    finished = count_records(OUT)
    Path(OUT, "set0/part000.ply").mkdir(exist_ok=True, parents=True)
    Path(OUT, "set0/part000.ply/.drypoint-1-0.tmp").write_text("as on a file system without nameless files")
    assert batch(*words, status=1) == (good - finished, finished, 8 * len(broken))
    assert contents(OUT) == expected
