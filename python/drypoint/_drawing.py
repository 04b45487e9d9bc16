"""A finished drawing, whose strokes are arrays over the library's own memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from ._camera import Camera, camera_to_python
from ._library import Handle, call, decode, ffi, lib
from ._page import Page
from ._structs import address, enum_names, to_c, to_python, view

LINE_TYPES = enum_names("dp_line_type", "DP_LINE_")
_DRAWING = ffi.typeof("dp_drawing *")
_BENDS = enum_names("dp_bend", "DP_BEND_")
# The arrays of a dp_stroke: their type, and the shape for each point.
_ARRAYS: dict[str, tuple[Any, tuple[int, ...]]] = {
    "xy": (np.float32, (2,)),
    "xyz": (np.float64, (3,)),
    "width": (np.float32, ()),
    "opacity": (np.float32, ()),
    "u": (np.float32, ()),
    "colors": (np.uint8, (3,)),
    "blend": (np.float32, ()),
}


class Lease(Handle):
    """A dp_drawing that goes back to `spares`, to be drawn into again, once no drawing, stroke or array needs it."""

    __slots__ = ("_spares",)

    def __init__(self, spares: list[Handle]) -> None:
        memory = spares.pop() if spares else Handle(ffi.new(_DRAWING), lib.dp_drawing_free)
        self.pointer, self._spares = memory.pointer, spares
        self._needs[id(self)] = (memory,)

    def __del__(self, run: Any = None) -> None:
        self.pointer = None
        held: Any = self._needs.pop(id(self), ())
        if held and len(self._spares) < 2:  # a loop holds one drawing while it makes the next
            self._spares += held


class Stroke:
    """A styled line on the page. Its arrays have a row for each point, and are read-only."""

    __slots__ = ("_index", "_owner")

    def __init__(self, owner: Handle, index: int) -> None:
        self._owner, self._index = owner, range(owner.pointer.stroke_count)[index]

    @property
    def _struct(self) -> Any:
        return self._owner.pointer.strokes[self._index]

    def _array(self, name: str) -> NDArray[Any]:
        struct, (dtype, shape) = self._struct, _ARRAYS[name]
        return view(self._owner, getattr(struct, name), dtype, struct.count, *shape)

    @property
    def xy(self) -> NDArray[np.float32]:
        """Pixels from the top left corner, y down."""
        return self._array("xy")

    @property
    def xyz(self) -> NDArray[np.float64]:
        """On the posed model, in world coordinates."""
        return self._array("xyz")

    @property
    def width(self) -> NDArray[np.float32]:
        """In pixels."""
        return self._array("width")

    @property
    def opacity(self) -> NDArray[np.float32]:
        return self._array("opacity")

    @property
    def u(self) -> NDArray[np.float32]:
        """The texture coordinate, in periods."""
        return self._array("u")

    @property
    def colors(self) -> NDArray[np.uint8]:
        """sRGB."""
        if self._struct.colors:
            return self._array("colors")
        return np.broadcast_to(np.array(self.color, np.uint8), (len(self), 3))

    @property
    def color(self) -> tuple[int, int, int]:
        """sRGB, at its middle."""
        red, green, blue = self._struct.color
        return red, green, blue

    @property
    def id(self) -> int:
        """It stays the same from frame to frame of an animation."""
        return int(self._struct.id)

    @property
    def type(self) -> str:
        """Its family, such as "contour"."""
        return LINE_TYPES[self._struct.type]

    @property
    def bend(self) -> str:
        """How the surface bends under it: "ridge", "valley" or "none"."""
        return _BENDS[self._struct.bend]

    @property
    def object(self) -> str:
        """The name of what it lies on."""
        return decode(self._struct.object) if self._struct.object else ""

    @property
    def visible(self) -> bool:
        """False for a line behind the surface, which only hidden="dashed" keeps."""
        return bool(self._struct.visible)

    @property
    def closed(self) -> bool:
        """Whether the last point repeats the first."""
        return bool(self._struct.closed)

    @property
    def annotation(self) -> int | None:
        """The id of the annotation that styles it."""
        return int(self._struct.annotation) or None

    def __len__(self) -> int:
        return int(self._struct.count)

    def __repr__(self) -> str:
        return f"<Stroke {self.id}: {self.type} on {self.object!r}, {len(self)} points>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _stroke_of, (_pack(self._owner.pointer, [self._index], underlay=False),)


class Strokes(Sequence[Stroke]):
    """The strokes of a drawing, in the order in which they are inked."""

    __slots__ = ("_owner",)

    def __init__(self, owner: Handle) -> None:
        self._owner = owner

    def __len__(self) -> int:
        return int(self._owner.pointer.stroke_count)

    @overload
    def __getitem__(self, index: int) -> Stroke: ...
    @overload
    def __getitem__(self, index: slice) -> list[Stroke]: ...
    def __getitem__(self, index: int | slice) -> Stroke | list[Stroke]:
        if isinstance(index, slice):
            return [Stroke(self._owner, each) for each in range(len(self))[index]]
        return Stroke(self._owner, index)

    def __repr__(self) -> str:
        return f"<{len(self)} strokes>"

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (Drawing(self._owner), "strokes")


class Points(NamedTuple):
    """The points of all strokes, in arrays of their own. Stroke i has the rows from starts[i] up to starts[i + 1]."""

    xy: NDArray[np.float32]
    xyz: NDArray[np.float64]
    width: NDArray[np.float32]
    opacity: NDArray[np.float32]
    u: NDArray[np.float32]
    starts: NDArray[np.int64]


class Drawing(Page):
    """Styled strokes on a page, from `Model.draw` or `Model.animate`."""

    __slots__ = ()

    def _sheet(self, kept: list[Any]) -> Any:
        kept.append(ffi.new("dp_panel *", {"drawing": self._owner.pointer}))
        return lib.dp_sheet_of(kept[-1])

    @property
    def strokes(self) -> Strokes:
        return Strokes(self._owner)

    @property
    def camera(self) -> Camera:
        return camera_to_python(self._owner.pointer.camera, self.size)

    @property
    def report(self) -> dict[str, Any]:
        """The back end, the times in milliseconds, and the lines, thresholds and smoothing as used."""
        report: dict[str, Any] = to_python(self._owner.pointer.report)
        report["device"] = decode(self._owner.pointer.report.device)
        used = {name: value for value, name in LINE_TYPES.items() if report["lines"] >> value & 1}
        return report | {"lines": list(used), "threshold": {name: report["threshold"][used[name]] for name in used}}

    def points(self) -> Points:
        """All strokes at once, as for a data set."""
        drawing = self._owner.pointer
        strokes = [drawing.strokes[i] for i in range(drawing.stroke_count)]

        def joined(name: str) -> NDArray[Any]:
            dtype, shape = _ARRAYS[name]
            return np.frombuffer(bytearray().join(_memory(each, name) for each in strokes), dtype).reshape(-1, *shape)

        starts = np.cumsum([0] + [stroke.count for stroke in strokes], dtype=np.int64)
        return Points._make([*map(joined, Points._fields[:-1]), starts])

    def image(self) -> NDArray[np.uint8]:
        """The pixels of its PNG, as rows of red, green, blue and alpha."""
        width, height = self.size
        pixels = np.empty((height, width), "<u4")
        memory = address(pixels, "uint32_t")
        call(lib.dp_drawing_paint, self._owner.pointer, ffi.NULL, ffi.new("dp_image *", [memory, width, height]))
        rgba = (
            (pixels & 0xFF00FF00 | pixels >> 16 & 0xFF | (pixels & 0xFF) << 16).view(np.uint8).reshape(height, width, 4)
        )
        if self._owner.pointer.output.transparent:  # the library's colours are multiplied by their alpha
            partial = (rgba[..., 3] > 0) & (rgba[..., 3] < 255)
            colors, alpha = np.split(rgba[partial].astype(np.uint32), [3], axis=1)
            rgba[partial, :3] = (colors * 255 + alpha // 2) // alpha
        return rgba

    def __repr__(self) -> str:
        return "<Drawing of {} strokes, {}x{}>".format(len(self.strokes), *self.size)

    def __reduce__(self) -> tuple[Any, ...]:
        return _drawing_of, (_pack(self._owner.pointer, range(len(self.strokes))),)


def _memory(stroke: Any, name: str) -> Any:
    pointer, (_, shape) = getattr(stroke, name), _ARRAYS[name]
    return ffi.buffer(pointer[0 : stroke.count * (shape[0] if shape else 1)]) if pointer else b""


def _copy(pointer: Any, count: int) -> bytes:
    return bytes(ffi.buffer(pointer[0:count])) if pointer else b""


def _pack(drawing: Any, indices: Sequence[int], underlay: bool = True) -> dict[str, Any]:
    """A dp_drawing as plain data, in which bytes stand for arrays."""

    def stroke(each: Any) -> dict[str, Any]:
        arrays = {name: bytes(_memory(each, name)) for name in _ARRAYS}
        return {**to_python(each), **arrays, "textures": each.textures - drawing.textures if each.textures else None}

    def texture(each: Any) -> dict[str, Any]:
        dash_ends, ink = _copy(each.dash_ends, each.dash_count), _copy(each.ink, each.rows * each.columns)
        return {**to_python(each), "dash_ends": dash_ends, "ink": ink}

    return {
        **to_python(drawing),
        "underlay": _copy(drawing.underlay, drawing.width * drawing.height) if underlay else b"",
        "strokes": [stroke(drawing.strokes[i]) for i in indices],
        "stroke_count": len(indices),
        "textures": [texture(drawing.textures[i]) for i in range(drawing.texture_count)],
    }


def _drawing_of(packed: dict[str, Any]) -> Drawing:
    kept: list[Any] = []
    textures = ffi.new("dp_texture[]", [to_c(each, kept) for each in packed["textures"]])
    fields = [to_c(each, kept) for each in packed["strokes"]]
    strokes = ffi.new(
        "dp_stroke[]", [f | {"textures": textures + f["textures"]} if "textures" in f else f for f in fields]
    )
    drawing = ffi.new(_DRAWING, to_c(packed | {"strokes": strokes, "textures": textures}, kept))
    return Drawing(Handle(drawing, lambda _: None, kept, strokes, textures))


def _stroke_of(packed: dict[str, Any]) -> Stroke:
    return _drawing_of(packed).strokes[0]
