"""Running programs, and the C examples of the manual."""

import re
import subprocess

from harness import ROOT


def output(*command, **more):
    """What a program prints. It must succeed, and have no complaint."""
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **more)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout + result.stderr
    return result.stdout


def examples(language):
    """Those of docs/library.md. The first in C is a whole program."""
    page = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.S | re.M)
