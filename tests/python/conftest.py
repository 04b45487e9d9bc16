import pytest

pytest.register_assert_rewrite("harness")

from harness import lumpy_ball, write_ply  # noqa: E402

import drypoint  # noqa: E402


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, which holds ball.ply."""
    monkeypatch.chdir(tmp_path)
    write_ply("ball.ply", *lumpy_ball(rings=30))


@pytest.fixture
def ball():
    return drypoint.load("ball.ply", size=(480, 270), threads=1)


@pytest.fixture
def sphere():
    """The unit sphere."""
    return drypoint.Model(*lumpy_ball(0), size=(320, 240), threads=1)
