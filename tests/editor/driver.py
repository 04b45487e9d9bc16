"""Driving the real window under Xvfb with xdotool. Nothing here sleeps: each step waits for a state."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

BUILD = Path(os.environ.get("DRYPOINT_BUILD", Path(__file__).resolve().parents[2] / "build"))
PATIENCE = float(os.environ.get("DRYPOINT_PATIENCE", 120))  # seconds; only a failure takes so long


def wait_until(happened, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := happened()):
        assert time.monotonic() < deadline, f"still waiting for {what()}"
        time.sleep(0.01)
    return result


class Screen:
    def __init__(self, width=1440, height=900):
        number, writer = os.pipe()
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-screen", "0", f"{width}x{height}x24", "-nolisten", "tcp", "-noreset"],
            pass_fds=[writer],
            stderr=subprocess.DEVNULL,
        )
        os.close(writer)
        with os.fdopen(number) as pipe:
            self.display = ":" + pipe.readline().strip()

    def close(self):
        self.server.terminate()
        self.server.wait()


def environment(screen, home):
    """A desktop of its own, which neither reads the user's settings nor reaches their services."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "GTK_", "GDK_"))}
    return kept | {
        "DISPLAY": screen.display,
        "HOME": str(home),
        "LC_ALL": "C.UTF-8",
        "GDK_BACKEND": "x11",
        "GSK_RENDERER": "cairo",
        "GDK_DEBUG": "gl-disable",
        "ASAN_OPTIONS": "detect_leaks=0",  # GIO leaves memory behind once a file dialog has been open
        "GTK_A11Y": "none",
        "GIO_USE_VFS": "local",
        "GIO_USE_VOLUME_MONITOR": "unix",
        "GSETTINGS_BACKEND": "memory",
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    }


class Editor:
    def __init__(self, screen, home, *words, scale=1, **variables):
        settings = home / ".config/gtk-4.0/settings.ini"
        for folder in settings.parent, home / ".local/share":
            folder.mkdir(parents=True, exist_ok=True)
        if not settings.exists():
            settings.write_text("[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\n")
        self.scale = scale
        self.environment = environment(screen, home) | {"GDK_SCALE": str(scale)} | variables
        stem = home / f"editor-{time.monotonic_ns()}"
        self.report, self.log = stem.with_suffix(".json"), stem.with_suffix(".log")
        with self.log.open("w") as log:
            command = [BUILD / "drypoint-editor", "--report", self.report, *words]
            self.process = subprocess.Popen(command, env=self.environment, stderr=log)
        wait_until(lambda: self.read()["windows"] or self.process.poll() is not None, lambda: "a window")

    def x(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE).stdout

    @property
    def state(self):
        assert self.process.poll() is None, f"the editor has stopped:\n{self.log.read_text()}"
        return self.read()

    def read(self):
        return json.loads(self.report.read_text()) if self.report.exists() else {"windows": []}

    def wait(self, holds, what):
        def happened():
            state = self.state
            return state if holds(state) else None

        def described():
            state = self.state
            return f"{what}: {state | {'windows': [window['title'] for window in state['windows']]}}"

        return wait_until(happened, described)

    def settled(self, **wanted):
        """Waits until the picture is final, and the state has these values."""
        wanted["idle"] = True
        return self.wait(lambda state: all(state.get(key) == value for key, value in wanted.items()), wanted)

    def says(self, phrase):
        return self.wait(lambda state: phrase in (state["notice"] or ""), f"the words {phrase}")["notice"]

    def front(self, count=None):
        """Gives the newest of so many windows the keyboard, as a window manager would. Returns its id and corner."""

        def found():
            windows = self.state["windows"]
            if count and len(windows) != count:
                return None
            listing = self.x("search", "--onlyvisible", "--class", "drypoint", "getwindowgeometry", "%@")
            size = "x".join(str(side * self.scale) for side in windows[-1]["size"])
            match = re.search(rf"Window (\d+)\n +Position: (-?\d+),(-?\d+).*\n +Geometry: {size}\n", listing)
            if match and not windows[-1]["active"]:
                self.x("windowfocus", match[1])
                return None
            return match and tuple(map(int, match.groups()))

        return wait_until(found, lambda: f"the front window, of {count}")

    def catch_up(self):
        tick = self.state["tick"]
        return self.wait(lambda state: state["tick"] >= tick + 3, "the window to catch up")

    def place(self, name):
        self.wait(lambda state: name in state["windows"][-1]["widgets"], name)
        return wait_until(lambda: self.catch_up()["windows"][-1]["widgets"].get(name), lambda: name)

    def move(self, area, u, v):
        return ["mousemove", round((area[0] + u * area[2]) * self.scale), round((area[1] + v * area[3]) * self.scale)]

    def click(self, name, u=0.5, v=0.5):
        """By its text, name or id, in the front window."""
        left, top, width, height = self.place(name)
        _, x, y = self.front()
        self.x(*self.move([left + x / self.scale, top + y / self.scale, width, height], u, v))
        # After the first move over a popover, GTK may make up one of its own on the window beneath, which would then
        # get the press. A hand always moves again.
        self.catch_up()
        self.x("mousemove_relative", 1, 0, "click", 1)

    def drag(self, *points, button=1, release=True):
        """Through points on the page, each from 0 to 1 across it and down it."""
        first, *rest = (self.move(self.state["page"], *point) for point in points)
        moves = [word for move in rest for word in move]
        self.x(*first, "mousedown", button, *moves, *(["mouseup", button] if release else []))

    def keys(self, *keys):
        self.front()
        self.x("key", *keys)

    def type(self, text):
        self.x("key", "ctrl+a", "type", "--delay", 0, "--", text)
        self.wait(lambda state: (state["windows"][-1]["typed"] or "").startswith(text), f"the text {text}")

    def enter(self, name, text):
        self.click(name)
        self.type(text)
        self.x("key", "Return")

    def choose_file(self, path):
        """In the dialog that is opening."""
        self.front(2)
        if self.state["windows"][-1]["typed"] is None:
            self.x("key", "ctrl+l")
            self.wait(lambda state: state["windows"][-1]["typed"] is not None, "the dialog's entry")
        self.type(str(Path(path).absolute()))
        title = self.catch_up()["windows"][-1]["title"]
        self.x("key", "Return")
        self.wait(lambda state: state["windows"][-1]["title"] != title, "the dialog to close")

    def answer(self, button):

        def is_asked(state):
            return (
                len(state["windows"]) == 2
                and not state["windows"][1]["title"]
                and button in state["windows"][1]["widgets"]
            )

        self.wait(is_asked, f"a question with the answer {button}")
        self.click(button)
        wait_until(lambda: self.process.poll() is not None or not is_asked(self.read()), lambda: "the question to go")

    def ended(self):
        """It must end well, and without a complaint from GTK."""
        assert self.process.wait(PATIENCE) == 0, self.log.read_text()
        assert "CRITICAL" not in self.log.read_text()

    def kill(self, number=signal.SIGKILL):
        self.process.send_signal(number)
        self.process.wait(PATIENCE)

    def save(self, path=None):
        """Returns what the file then holds."""
        self.keys("ctrl+s")
        if path:
            self.choose_file(path)
            self.path = Path(path).with_suffix(".drypoint")
            wait_until(self.path.exists, lambda: self.path)
        self.settled(modified=False)
        return json.loads(self.path.read_text())

    def pick(self, menu, choice):
        """From a list that drops down. Its button shows the present choice, which must be another."""
        self.click(menu)
        self.click(choice)
        self.wait(lambda state: len(state["windows"][-1]["popups"]) == (menu == "format"), "the list to close")

    def export(self, path, form=None):
        self.keys("ctrl+e")
        if form:
            self.pick("format", form)
        self.click("export_go")
        self.choose_file(path)

    def exported(self, path, form=None):
        self.export(path, form)
        self.says(f"Exported {path}")
