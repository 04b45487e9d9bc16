"""What drawings and sheets have in common: a page that can be saved and shown."""

from __future__ import annotations

import os
import shutil
import tempfile
from typing import TYPE_CHECKING, Any

from ._errors import OptionError
from ._library import Handle, Path, call, encode, ffi, lib
from ._options import ROWS, Settings

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Options

_OUTPUT = ffi.offsetof("dp_options", "output")
_FILE_OPTIONS = [name for name, row in ROWS.items() if 0 <= row.offset - _OUTPUT < ffi.sizeof("dp_export")]


class Page:
    """It never changes, so threads may share it, and it outlives its model."""

    __slots__ = ("__weakref__", "_owner")

    def __init__(self, owner: Handle) -> None:
        if not isinstance(owner, Handle):
            raise TypeError(f"a {type(self).__name__} is made by a Model")
        self._owner = owner

    def _sheet(self, kept: list[Any]) -> Any:
        """A dp_sheet of the caller's own, which is valid while `kept` lasts."""
        raise NotImplementedError

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        kept: list[Any] = []
        sheet = self._sheet(kept)
        return sheet.width, sheet.height

    def save(self, path: Path, **options: Unpack[Options]) -> None:
        """Writes the format that the extension names. Options for files and plotters may differ from the drawing's."""
        if lib.dp_is_document(encode(path)):
            raise OptionError(f"{os.fsdecode(path)}: a document holds a model and options; write it with Model.save")
        kept: list[Any] = []
        sheet = self._sheet(kept)
        settings = Settings({})
        if sheet.output.plotter.pen_width:
            settings.pointer.output = sheet.output
        for keyword, value in options.items():
            if keyword not in _FILE_OPTIONS:
                raise TypeError(f"saving takes {', '.join(_FILE_OPTIONS)}; {keyword!r} is not among them")
            if value is not None:
                settings.set(keyword, value)
        call(lib.dp_options_check, settings.pointer)
        sheet.output = settings.pointer.output
        call(lib.dp_sheet_save, ffi.addressof(sheet), encode(path))

    def to_bytes(self, format: str, **options: Unpack[Options]) -> bytes:
        """What `save` would write to a file with this extension, such as "svg"."""
        if not format.removeprefix(".").isalnum():
            raise OptionError(f"invalid format {format!r}: expected an extension, such as 'svg'")
        folder = tempfile.mkdtemp()  # a TemporaryDirectory would go at exit, from under a daemon thread
        try:
            path = os.path.join(folder, f"page.{format.removeprefix('.')}")
            self.save(path, **options)
            with open(path, "rb") as file:
                return file.read()
        finally:
            shutil.rmtree(folder)

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png")


class Sheet(Page):
    """Several labelled drawings on one page, from `Model.compare` or `Model.plate`."""

    __slots__ = ()

    def _sheet(self, kept: list[Any]) -> Any:
        return ffi.new("dp_sheet *", self._owner.pointer.sheet)[0]

    def __repr__(self) -> str:
        return "<Sheet of {} drawings, {}x{}>".format(self._owner.pointer.sheet.panel_count, *self.size)

    def __reduce__(self) -> str:
        raise TypeError("a Sheet cannot be pickled; send its to_bytes() instead")
