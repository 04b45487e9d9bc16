#!/usr/bin/env python3
"""Check that a batch of generated models, some broken, gives the same files however it is run.

It is drawn in one go; then killed again and again and resumed; then on two Dask workers, one of which is killed midway.
Run it with a Python that has drypoint[cluster].
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from batch_dask import two_workers
from batch_models import contents, count_records, wait_for, write_models


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--models", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        broken = write_models(Path("models"), arguments.models, most_cells=96)
        good = 8 * (arguments.models - len(broken))
        flags = ["models", "--views", "random:8:seed=7", "--size", "256x256", "--format", "png,svg", "--maps", "mask"]
        command = [sys.executable, "-m", "drypoint", "batch", *flags, "-o"]

        def wait_until_done(folder: str, share: float) -> None:
            wait_for(lambda: count_records(Path(folder)) >= share * good, seconds=3600, pause=0.25)

        start = time.monotonic()
        assert subprocess.run([*command, "whole"], stderr=subprocess.DEVNULL).returncode == 1
        seconds, expected = time.monotonic() - start, contents(Path("whole"))
        items = json.loads(Path("whole/manifest.json").read_bytes())["items"]
        assert {item["name"] for item in items if item["status"] != "ok"} == broken
        print(f"In one go: {good} drawings and {len(broken)} broken models in {seconds:.1f} s; {len(expected)} files")

        for kill in range(1, arguments.kills + 1):
            with subprocess.Popen([*command, "killed"], stderr=subprocess.DEVNULL, start_new_session=True) as batch:
                wait_until_done("killed", kill / (arguments.kills + 1))
                os.killpg(batch.pid, signal.SIGKILL)
            time.sleep(0.2)
            left = contents(Path("killed"))
            assert all(expected[name] == left[name] for name in left if not name.endswith("items.jsonl"))
        finished = count_records(Path("killed"))
        counts = json.loads(subprocess.run([*command, "killed", "--json"], capture_output=True).stdout)
        assert counts["kept"] == finished and contents(Path("killed")) == expected
        print(f"Killed {arguments.kills} times and resumed: the same files; the last run kept {finished} items")

        with two_workers() as (address, workers):
            start = time.monotonic()
            command = [sys.executable, "-m", "drypoint.cluster", *flags, "-o", "dask", "--scheduler", address]
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as batch:
                wait_until_done("dask", 0.5)
                workers[0].kill()
            seconds = time.monotonic() - start
        assert batch.returncode == 1 and contents(Path("dask")) == expected
        print(f"On two Dask workers, one killed midway: the same files, in {seconds:.1f} s")


if __name__ == "__main__":
    main()
