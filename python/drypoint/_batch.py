"""Batches. The library plans them, draws them and writes the manifest."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path as FolderPath
from typing import TYPE_CHECKING, Any

from . import _files
from ._camera import Camera
from ._errors import OptionError
from ._keywords import Options
from ._library import PROGRESS, Handle, Path, Progress, call, decode, encode, lib, rows, take_text
from ._options import ROWS, Settings, View, texts, view_texts

if TYPE_CHECKING:
    from typing_extensions import Unpack

Inputs = Path | Iterable[Path]


class BatchOptions(Options, total=False):
    """The options of a drawing, and the flags of `drypoint batch`."""

    views: View | Iterable[View]
    format: str | Iterable[str]
    maps: str | Iterable[str]
    only: str | Iterable[str]
    hide: str | Iterable[str]
    workers: int
    timeout: float
    memory: str


OWN_KEYWORDS = ("views", "format", "maps", "only", "hide", "workers", "timeout", "memory")
_CAMERA_KEYWORDS = ("eye", "target", "up", "fov", "ortho", "ortho_height", "shift_x", "shift_y", "stretch")


@dataclass(frozen=True)
class BatchResult:
    """What a batch did. An item is one view of one model."""

    folder: FolderPath
    drawn: int
    kept: int
    """Items that were up to date."""
    failed: int
    failures: tuple[str, ...]
    """A message for each model that has failed items."""

    def items(self) -> list[dict[str, Any]]:
        """Reads the manifest. The paths in an item's "files" count from `folder`."""
        items: list[dict[str, Any]] = json.loads((self.folder / "manifest.json").read_bytes())["items"]
        return items


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]


def _settings(keyword: str, value: Any) -> list[tuple[str, str]]:
    """Names and values for dp_batch_set."""
    if keyword in OWN_KEYWORDS:
        return [(keyword, str(each)) for each in (view_texts if keyword == "views" else _several)(value)]
    if keyword == "style" and isinstance(value, Mapping):
        style = Settings({"style": value})
        return [("style", take_text(lib.dp_style_json(style.pointer.style)) or "")]
    if keyword == "camera" and isinstance(value, Camera):
        placed = Settings({"camera": value})
        names = (ROWS[each].name for each in _CAMERA_KEYWORDS)
        return [(decode(name), take_text(lib.dp_options_get(placed.pointer, name, 0)) or "") for name in names]
    return [(keyword.replace("_", "-"), text) for text in texts(keyword, value)]


def _size(options: Mapping[str, Any]) -> object:
    if options.get("size") is not None:
        return options["size"]
    given = [options.get("camera"), *_several(options.get("views"))]
    sizes = {each.size for each in given if isinstance(each, Camera) and each.size}
    if len(sizes) > 1:
        raise OptionError("views: the cameras are for pages of different sizes, and a batch has one; give the size")
    return sizes.pop() if sizes else None


@contextlib.contextmanager
def planned(inputs: Inputs, folder: Path, options: Mapping[str, Any]) -> Iterator[Any]:
    """A dp_batch that holds its folder. The manifest is written on leaving, even for an interrupt."""
    if isinstance(options.get("views"), Iterator):
        options = {**options, "views": list(options["views"])}
    owner = Handle(call(lib.dp_batch_create, encode(folder)), lib.dp_batch_destroy)
    try:
        for keyword, value in {**options, "size": _size(options)}.items():
            for name, text in _settings(keyword, value) if value is not None else ():
                call(lib.dp_batch_set, owner.pointer, encode(name), encode(text))
        for path in _several(inputs):
            call(lib.dp_batch_add, owner.pointer, encode(path))
        call(lib.dp_batch_plan, owner.pointer)
        try:
            yield owner.pointer
        finally:
            call(lib.dp_batch_finish, owner.pointer)
    finally:
        del owner  # a traceback would keep it, and with it the lock


def result_of(pointer: Any, folder: Path) -> BatchResult:
    counts = lib.dp_batch_count(pointer)
    failures = tuple(map(decode, rows(lambda index: lib.dp_batch_failure(pointer, index))))
    return BatchResult(FolderPath(os.fsdecode(folder)).absolute(), counts.drawn, counts.kept, counts.failed, failures)


def batch(
    inputs: Inputs, folder: Path, *, progress: Progress | None = None, **options: Unpack[BatchOptions]
) -> BatchResult:
    """Draws models, documents, and folders or lists of them into a folder, as `drypoint batch` does.

    A model that fails raises nothing: see the result's `failures`. `views` may be a number for a ring, a text such as
    "random:8:seed=1", a pair of angles, a Camera, a camera file, or a list of those.
    """
    with planned(inputs, folder, options) as pointer:
        call(lib.dp_batch_run, pointer, encode(_files.COMMAND), PROGRESS, progress=progress)
        return result_of(pointer, folder)
