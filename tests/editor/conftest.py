import pytest

pytest.register_assert_rewrite("driver", "harness")

from driver import Editor, Screen  # noqa: E402
from harness import lumpy_ball, write_ply  # noqa: E402


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, which holds ball.ply."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    write_ply("ball.ply", *lumpy_ball(0.05, 40))


@pytest.fixture
def start(tmp_path):
    """Starts an editor on a screen of its own, and waits until it has opened what it was given."""
    editors, screens = [], []

    def started(*words, scale=1, opens=True, **variables):
        screens.append(Screen(1280 * scale, 900 * scale))
        editors.append(Editor(screens[-1], tmp_path / "home", *words, scale=scale, **variables))
        if words and opens:
            editors[-1].settled(opened=1)
        return editors[-1]

    yield started
    for editor in editors:
        editor.kill()
    for screen in screens:
        screen.close()
    for editor in editors:
        assert "CRITICAL" not in editor.log.read_text()
