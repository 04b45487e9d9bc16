"""Animations: frames drawn one by one, and films."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ._drawing import Drawing, Lease
from ._errors import OptionError
from ._library import PROGRESS, Handle, Path, Progress, call, encode, ffi, lib, run
from ._options import Settings
from ._structs import choose, enum_names, to_python
from ._subject import Subject

Keyframe = Mapping[str, Any]
_ARRIVALS = enum_names("dp_arrival", "DP_ARRIVAL_")


def keys_to_c(keyframes: Sequence[Keyframe]) -> Any:
    """What a key shares with the options is parsed as they are."""
    keys = ffi.new("dp_camera_key[]", len(keyframes))
    fields = [name for name, _ in ffi.typeof("dp_camera_key").fields]
    for index, keyframe in enumerate(keyframes):
        if "time" not in keyframe:
            raise OptionError(f"keyframe {index} has no time")
        keys[index] = lib.dp_camera_key_at(keyframe["time"])
        for spelled, value in keyframe.items():
            name = str(spelled).replace("-", "_")  # a document has "ortho-height"
            if name not in fields:
                raise OptionError(f"keyframe {index} has the unknown key {name!r}: expected {', '.join(fields)}")
            if name == "arrival":
                keys[index].arrival = choose(name, value, _ARRIVALS)
            elif name == "zoom":
                keys[index].zoom = value
            elif name != "time" and value is not None:
                parsed = Settings({name: value})
                setattr(keys[index], name, to_python(getattr(parsed.pointer, name)))
    return keys


def key_to_python(key: Any) -> dict[str, Any]:
    fields: dict[str, Any] = to_python(key)
    given = {name: v for name, v in fields.items() if not math.isnan(v[0] if isinstance(v, tuple) else v)}
    return given | {"arrival": _ARRIVALS[key.arrival]}


class Animation(Iterator[Drawing]):
    """The frames of `Model.animate`, each drawn when it is asked for. `len` counts them all."""

    def __init__(self, subject: Subject, settings: Settings, keyframes: Sequence[Keyframe]) -> None:
        self._subject, self._settings, self._model = subject, settings, subject.model(settings.pointer)
        keys = keys_to_c(keyframes)
        shot = call(lib.dp_shot_create, subject.scene.pointer, settings.pointer, keys, len(keys))
        self._shot = Handle(shot, lib.dp_shot_destroy, subject.scene, settings, keys)
        self._count: int = lib.dp_shot_frames(shot)
        self._stream = self._new_stream()
        self._next = 0

    def _new_stream(self) -> Handle:
        self._check()
        return Handle(call(lib.dp_stream_create, self._model.pointer), lib.dp_stream_destroy, self._model)

    def _check(self) -> None:
        if self._model is not self._subject.model(self._settings.pointer):
            raise RuntimeError("an animation cannot go on after a fork, or a change of its model's selection or field")

    def _draw(self, stream: Handle, frame: int) -> Drawing:
        self._check()
        options = ffi.new("dp_options *", self._settings.pointer[0])
        camera, drawing = ffi.new("dp_camera *"), Lease(self._subject.spares)
        call(lib.dp_shot_frame, self._shot.pointer, frame, ffi.addressof(options, "time"), camera)
        call(lib.dp_stream_draw, stream.pointer, options, camera, drawing.pointer)
        return Drawing(drawing)

    def __len__(self) -> int:
        return self._count

    def __next__(self) -> Drawing:
        with self._subject.turn():
            if self._next == self._count:
                raise StopIteration
            drawing = self._draw(self._stream, self._next)
            self._next += 1
            return drawing

    def _from_the_start(self, progress: Progress | None) -> Iterator[Drawing]:
        with self._subject.turn():
            stream = self._new_stream()
        for frame in range(self._count):
            with self._subject.turn():
                drawing = self._draw(stream, frame)
            yield drawing
            if progress:
                progress("drawing frames", (frame + 1) / self._count)

    def save(self, path: Path, *, progress: Progress | None = None) -> None:
        """Writes every frame, whichever have been taken already, as `save_film` does."""
        save_film(path, self._from_the_start(progress), fps=self._settings.pointer.fps)

    def __repr__(self) -> str:
        return f"<Animation at frame {self._next} of {self._count}>"


def save_film(path: Path, drawings: Iterable[Drawing], *, fps: float | None = None) -> None:
    """Writes a video (.mp4, .webm or .gif, with the program ffmpeg), or numbered files such as frames/%04d.svg."""
    with contextlib.ExitStack() as cleanup:
        film = None
        for drawing in drawings:
            if not isinstance(drawing, Drawing):
                raise TypeError(f"expected drawings, not {type(drawing).__name__}")
            if film is None:
                settings = Settings({"size": drawing.size, "fps": fps})
                film = call(lib.dp_film_open, encode(path), settings.pointer, PROGRESS)
                cleanup.callback(run, lib.dp_film_destroy, film)
            call(lib.dp_film_add, film, drawing._owner.pointer)
        if film is None:
            raise ValueError("a film needs at least one drawing")
        call(lib.dp_film_finish, film)
