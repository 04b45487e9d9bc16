"""Batches from Python and on Dask give the command's files."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from batches import SMALL, batch, contents, count_records, wait_for, write_models

import drypoint

# Runs the cluster's program, and stops it before it opens a socket to anything but loopback.
ON_LOOPBACK = """
import os, runpy, sys
def watch(event, arguments):
    if event in ("socket.bind", "socket.connect") and isinstance(arguments[1], tuple):
        if arguments[1][0] != "127.0.0.1":
            print(event, arguments[1], file=sys.stderr, flush=True)
            os._exit(99)
        print(event, flush=True)
sys.addaudithook(watch)
runpy.run_module("drypoint.cluster", run_name="__main__")
"""


def test_keywords_give_what_flags_do():
    Path("models/c.ply").write_text("")
    style = {"extends": "ink", "ground": "#eeeeee"}
    Path("style.json").write_text(json.dumps(style))
    words = [
        "--views",
        2,
        "--views",
        "10,5",
        "--format",
        "png,svg",
        "--maps",
        "depth",
        "--style",
        "style.json",
        "--raw",
    ]
    batch("models", *words, status=1)
    shares = []
    result = drypoint.batch(
        Path("models"),
        "python",
        views=[2, (10, 5)],
        format=["png", "svg"],
        maps="depth",
        size=(96, 64),
        style=style,
        raw=True,
        progress=lambda stage, share: shares.append(share),
    )
    assert (result.drawn, result.kept, result.failed) == (6, 0, 3) and len(result.items()) == 9
    assert result.failures == ("models/c.ply: the file is empty",) and shares and max(shares) <= 1
    assert contents(result.folder) == contents(Path("out"))


def test_cameras_of_drawings():
    model = drypoint.load("models/a.ply")
    drawing = model.draw(view=(70, 10), shift_x=0.1, stretch=1.2, size=(96, 64))
    drawing.save("alone.png")
    for folder, options in {"one": {"camera": drawing.camera}, "list": {"views": [drawing.camera] * 2}}.items():
        drypoint.batch("models/a.ply", folder, **options)
        assert Path(folder, "a.ply/000.png").read_bytes() == Path("alone.png").read_bytes()


def test_an_exception_stops_the_batch_and_frees_its_folder():
    with pytest.raises(drypoint.OptionError, match="ring:N"):
        drypoint.batch("models", "out", views="circle")
    with pytest.raises(TypeError, match="did you mean"):
        drypoint.batch("models", "out", detial=1)
    with pytest.raises(ZeroDivisionError) as kept:
        drypoint.batch("models", "out", progress=lambda stage, share: 1 / 0)
    assert Path("out/manifest.json").exists() and kept.traceback
    assert drypoint.batch("models", "out", size=32).drawn == 2


def test_the_local_cluster_stays_on_loopback():
    words = ["models", *SMALL, "--views", "3", "--up", "-z", "--raw"]
    batch(*words)
    result = subprocess.run([sys.executable, "-c", ON_LOOPBACK, *words, "-o", "dask"], capture_output=True, text=True)
    assert result.returncode == 0 and "socket.bind" in result.stdout, result.stderr
    assert "drypoint: 6 drawn, 0 up to date and 0 failed\n" in result.stderr
    assert contents(Path("dask")) == contents(Path("out"))


def test_two_workers_of_which_one_is_killed():
    from batch_dask import two_workers

    broken = write_models(Path("many"), 60, most_cells=32)
    words = ["many", *SMALL, "--views", "random:8", "--maps", "mask"]
    batch(*words, status=1)
    here = Path.cwd()
    os.chdir("models")  # workers need not start in the batch's working folder
    with two_workers() as (address, workers):
        os.chdir(here)
        command = [sys.executable, "-m", "drypoint.cluster", *words, "-o", "dask", "--scheduler", address]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as client:
            wait_for(lambda: count_records(Path("dask")) > 100 or client.poll() is not None)
            workers[0].kill()
            assert f"and {8 * len(broken)} failed" in client.stderr.read() and client.wait() == 1
    assert contents(Path("dask")) == contents(Path("out"))
