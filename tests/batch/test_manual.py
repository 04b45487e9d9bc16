"""The examples of docs/batch.md run, one after another."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
from harness import BUILD, ROOT, lumpy_ball, run, write_ply

MANUAL = (ROOT / "docs/batch.md").read_text(encoding="utf-8")


def test_the_examples_run(monkeypatch):
    write_ply("models/a.ply", *lumpy_ball(0, 30))
    monkeypatch.setenv("PATH", f"{BUILD}:{os.environ['PATH']}")
    names = {}
    for language, example in re.findall(r"^```(\w+)\n(.*?)^```", MANUAL, re.S | re.M):
        if language == "sh":
            subprocess.run(example, shell=True, check=True)
        else:
            exec(example, names)
    assert len(names["points"]) > 10000 and abs(np.linalg.norm(names["points"], axis=1) - 1).max() < 4e-3
    assert len(names["pictures"]) == 16 and all(path.is_file() for path in names["pictures"])
    assert len(list(Path("training").glob("*/*.png"))) == 14 and names["result"].drawn == 8


def test_the_manual_has_the_flags_of_batch():
    own = set(re.findall(r"^  (--[a-z-]+)", run("batch", "--help").stdout, re.M))
    own -= set(re.findall(r"^  (--[a-z-]+)", run("draw", "--help").stdout, re.M))
    assert len(own) > 5 and [flag for flag in own if f"`{flag}" not in MANUAL] == []
