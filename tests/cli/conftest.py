import pytest

pytest.register_assert_rewrite("harness")

from harness import lumpy_ball, write_ply  # noqa: E402


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, which holds ball.ply."""
    monkeypatch.chdir(tmp_path)
    write_ply("ball.ply", *lumpy_ball())
