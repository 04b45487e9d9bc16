import pytest

pytest.register_assert_rewrite("readers")

from harness import lumpy_ball, write_ply  # noqa: E402
from parts import write_cube, write_keyed_block  # noqa: E402


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, which holds a lumpy ball, a 100 mm cube and a keyed block."""
    monkeypatch.chdir(tmp_path)
    write_ply("ball.ply", *lumpy_ball())
    write_cube()
    write_keyed_block()
