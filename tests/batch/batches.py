"""Running batches, and reading what they leave."""

import json
import sys
from pathlib import Path

from harness import BUILD, ROOT, run

sys.path.append(str(ROOT / "bench"))
from batch_models import contents, count_records, wait_for, write_models

__all__ = ["contents", "count_records", "wait_for", "write_models"]

SMALL = ["--size", "96x64"]
SANITIZED = "DRYPOINT_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()


def batch(*words, status=0, folder="out", **more):
    """Gives how many items were drawn, kept and failed."""
    counts = json.loads(run("batch", *SMALL, *words, "-o", folder, "--json", status=status, **more).stdout)
    return counts["drawn"], counts["kept"], counts["failed"]


def items(folder="out"):
    return json.loads(Path(folder, "manifest.json").read_text(encoding="utf-8"))["items"]


def children_of(process):
    return [
        int(pid) for path in Path(f"/proc/{process.pid}/task").glob("*/children") for pid in path.read_text().split()
    ]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False
