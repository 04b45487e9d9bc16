"""From keywords to a dp_options, by the library's table."""

from __future__ import annotations

import difflib
import functools
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from ._camera import Camera, camera_to_c
from ._errors import OptionError
from ._library import Handle, Path, call, decode, encode, ffi, lib, quick, rows, take_text

View = int | Path | tuple[float, float] | Camera
ROWS: dict[str, Any] = {decode(row.name).replace("-", "_"): row for row in rows(lib.dp_option_at)}
_PRESETS = frozenset(map(decode, rows(lib.dp_style_preset)))
_OPTIONS = ffi.typeof("dp_options *")
_DEFAULTS = lib.dp_options_default()  # it owns nothing, so it can be copied
_READERS: dict[int, Any] = {lib.DP_OPTION_SWITCH: "on".__eq__, lib.DP_OPTION_INTEGER: int, lib.DP_OPTION_NUMBER: float}
_SEQUENCES = tuple, list
_OWNING = lib.DP_OPTION_LIGHT, lib.DP_OPTION_TEXT, lib.DP_OPTION_STYLE
_NAMING = (lib.DP_OPTION_CHOICE, lib.DP_OPTION_CHOICES, lib.DP_OPTION_PER_CHOICE, lib.DP_OPTION_VIEW)


def _row(keyword: str) -> Any:
    if keyword in ("only", "hide"):
        raise TypeError(f"{keyword!r} is not an option of one view: give it to load() or to model.select()")
    if keyword not in ROWS:
        near = difflib.get_close_matches(str(keyword), ROWS, 1)
        advice = f"did you mean {near[0]!r}?" if near else f"expected one of {', '.join(ROWS)}"
        raise TypeError(f"unknown option {keyword!r}: {advice}")
    return ROWS[keyword]


def words(value: Any, separator: str = ",") -> str:
    if isinstance(value, str):
        return value
    if type(value) is float:
        return repr(value).removesuffix(".0")
    if isinstance(value, _SEQUENCES):
        return separator.join([words(each) for each in value])
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return ",".join(f"{name}={words(each)}" for name, each in value.items())
    if hasattr(value, "tolist"):  # arrays, their scalars, and tensors
        return words(float(value) if isinstance(value, np.floating) else value.tolist(), separator)
    return words(list(value), separator) if isinstance(value, Iterable) else str(value)


def texts(keyword: str, value: object) -> list[str]:
    """A value as the command takes it: a text for each use of its flag."""
    kind = _row(keyword).type
    if kind == lib.DP_OPTION_LIGHT and isinstance(value, _SEQUENCES):
        return [words(light) for light in value]
    if kind == lib.DP_OPTION_PAGE:
        return [words((value, value) if isinstance(value, int | np.integer) else value, "x")]
    return [words(value).replace("_", "-") if kind in _NAMING else words(value)]


def view_texts(views: Any) -> list[str]:
    """A text for each use of --views."""
    if isinstance(views, Camera):
        return [json.dumps(asdict(views))]
    if isinstance(views, str | bytes | os.PathLike):
        return [os.fsdecode(views)]
    if not isinstance(views, Iterable):
        return [str(views)]
    views = list(views)
    if not views:
        raise OptionError("invalid views: the list is empty")
    if all(hasattr(each, "__float__") and not isinstance(each, Iterable) for each in views):
        return texts("view", views)
    return [text for each in views for text in view_texts(each)]


@functools.lru_cache(16)
def _fixed_style(make: Any, text: str) -> Handle:
    return Handle(call(make, encode(text)), lib.dp_style_destroy)


def json_text(what: str, value: Mapping[str, Any]) -> str:
    try:
        return json.dumps(dict(value), default=lambda array: array.tolist())
    except AttributeError as error:
        raise OptionError(f"invalid {what}: expected what JSON can hold; {error}") from None


def _style(value: object) -> Handle:
    if isinstance(value, Mapping):
        return _fixed_style(lib.dp_style_parse, json_text("style", value))
    name = words(value)
    if name in _PRESETS:
        return _fixed_style(lib.dp_style_load, name)
    return Handle(call(lib.dp_style_load, encode(name)), lib.dp_style_destroy)  # a file may change between drawings


def size_in_camera_file(path: object) -> tuple[int, int] | None:
    sides = ffi.new("int[2]")
    return (sides[0], sides[1]) if lib.dp_camera_file_size(encode(words(path)), sides, sides + 1) else None


class Settings(Handle):
    """A dp_options in `pointer`. The keywords that are `given` overrule the `base`, as flags overrule a document."""

    __slots__ = ("_style",)

    def __init__(self, base: Mapping[str, Any], given: Mapping[str, Any] | None = None) -> None:
        start = _remembered(base) if given is not None else None
        self.pointer = ffi.new(_OPTIONS, _DEFAULTS if start is None else start.pointer[0])
        self._style: Handle | None = start
        if start is None:
            self._apply(base)
        if given:
            for keyword, value in given.items() if base else ():
                if value is not None:
                    lib.dp_options_yield_to(self.pointer, _row(keyword).name)
            self._apply(given)

    def __del__(self, run: Any = None, free: Any = lib.dp_options_free, null: Any = ffi.NULL) -> None:
        options, self.pointer = getattr(self, "pointer", None), None
        if options is not None:
            options.style = null  # borrowed
            free(options)

    def _apply(self, keywords: Mapping[str, Any]) -> None:
        if keywords.get("camera") is not None:  # first, so that the others can adjust it
            self._set_camera(keywords["camera"], keywords)
        for keyword, value in keywords.items():
            if value is None:
                _row(keyword)
            elif keyword != "camera":
                self.set(keyword, value)

    def _set_camera(self, camera: object, others: Mapping[str, Any]) -> None:
        options = self.pointer
        if isinstance(camera, Camera):
            if others.get("view") is not None:
                raise OptionError("camera cannot be combined with view")
            lib.dp_options_set_camera(options, camera_to_c(camera))
            size = camera.size
        elif not isinstance(camera, str | bytes | os.PathLike):
            raise OptionError(
                f"invalid camera: expected a Camera, a name or a file, not a {type(camera).__name__}; "
                "see Camera.from_intrinsics"
            )
        else:
            self.set("camera", camera)
            size = size_in_camera_file(camera)
        if size and size != (options.width, options.height) and others.get("size") is None:
            self.set("size", size)

    def set(self, keyword: str, value: object) -> None:
        if keyword == "style":
            self._style = _style(value)
            self.pointer.style = self._style.pointer
        else:
            for text in texts(keyword, value):
                quick(lib.dp_options_set, self.pointer, ROWS[keyword].name, encode(text))

    @property
    def size(self) -> tuple[int, int]:
        return self.pointer.width, self.pointer.height


def _remembered(keywords: Mapping[str, Any]) -> Settings | None:
    """A model's options are the same from view to view. None if they cannot be shared, or a file may have changed."""
    try:
        return _shared(tuple(keywords.items()))
    except TypeError:  # a list or an array
        return None


@functools.lru_cache(64)
def _shared(items: tuple[tuple[str, Any], ...]) -> Settings | None:
    for keyword, value in items:
        if _row(keyword).type in _OWNING and not (keyword == "style" and value in _PRESETS):
            return None
    return Settings(dict(items))


def keywords_of(options: Any) -> dict[str, Any]:
    """The keywords that make a dp_options from the defaults."""
    defaults = ffi.addressof(_DEFAULTS)
    keywords: dict[str, Any] = {}
    for keyword, row in ROWS.items():
        text = take_text(lib.dp_options_get(options, row.name, 0))
        if row.type == lib.DP_OPTION_STYLE and text is None:
            keywords[keyword] = json.loads(take_text(lib.dp_style_json(options.style)) or "")
        elif row.type == lib.DP_OPTION_LIGHT and text is not None:
            keywords[keyword] = [
                take_text(lib.dp_options_get(options, row.name, i)) for i in range(options.light_count)
            ]
        elif text != take_text(lib.dp_options_get(defaults, row.name, 0)):
            keywords[keyword] = _READERS.get(row.type, str)(text)
    return keywords
