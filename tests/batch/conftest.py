from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness", "batches")

from harness import lumpy_ball, write_ply  # noqa: E402


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, which holds models/a.ply and models/b.ply."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    Path("models").mkdir()
    write_ply("models/a.ply", *lumpy_ball(0.1, 12))
    write_ply("models/b.ply", *lumpy_ball(0.2, 10))
