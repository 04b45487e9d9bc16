"""The examples of docs/python.md run, one after another."""

import re
import shutil
from pathlib import Path

from harness import ROOT


def test_the_examples_run():
    shutil.copy("ball.ply", "bunny.ply")
    examples = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.S | re.M)
    script = Path("examples.py")
    script.write_text("\n".join(examples), encoding="utf-8")
    exec(compile(script.read_text(encoding="utf-8"), script, "exec"), {"__name__": "examples"})
    written = re.findall(r'save\w*\("([^"%]+)"', "".join(examples))
    assert len(written) > 5 and all(Path(name).stat().st_size > 100 for name in written)
