"""C structs as Python data, by the fields that the headers declare."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import InputError, OptionError
from ._library import decode, encode, ffi

_TEXT = ffi.typeof("char *")


def to_python(value: Any) -> Any:
    """A struct as a dict and an array as a tuple. Of pointers only text is kept."""
    if not isinstance(value, ffi.CData):
        return value
    kind = ffi.typeof(value)
    if kind is _TEXT:
        return decode(value) if value else None
    if kind.kind == "array":
        return tuple(map(to_python, value))
    if kind.kind == "pointer":
        return to_python(value[0])
    plain = (name for name, field in kind.fields if field.type.kind != "pointer" or field.type is _TEXT)
    return {name: to_python(getattr(value, name)) for name in plain}


def to_c(fields: Mapping[str, Any], kept: list[Any]) -> dict[str, Any]:
    """The reverse, for ffi.new. Text and bytes go into memory that `kept` then holds."""

    def convert(value: Any) -> Any:
        if isinstance(value, str):
            kept.append(ffi.new("char[]", encode(value)))
            return kept[-1]
        if isinstance(value, bytes):
            kept.append(ffi.new("char[]", value))
            return ffi.cast("void *", kept[-1]) if value else ffi.NULL
        return to_c(value, kept) if isinstance(value, Mapping) else value

    return {name: convert(value) for name, value in fields.items() if value is not None}


def enum_names(enum: str, prefix: str) -> dict[int, str]:
    """The values of an enum, with names as the command writes them: "apparent-ridge" for DP_LINE_APPARENT_RIDGE."""
    elements = sorted(ffi.typeof(enum).elements.items())
    return {v: name.removeprefix(prefix).lower().replace("_", "-") for v, name in elements if name[-6:] != "_COUNT"}


def choose(what: str, name: object, names: dict[int, str]) -> int:
    for value, known in names.items():
        if isinstance(name, str) and name.lower().replace("_", "-") == known:
            return value
    raise OptionError(f"invalid {what} {name!r}: expected one of {', '.join(names.values())}")


def numbers(what: str, values: ArrayLike, dtype: DTypeLike, *shapes: tuple[int | None, ...]) -> NDArray[Any]:
    """A private, contiguous copy of real numbers in one of the shapes, in which None stands for any length."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{what}: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what}: expected real numbers, not {array.dtype}")
    if not any(
        len(s) == array.ndim and all(n in (None, m) for n, m in zip(s, array.shape, strict=True)) for s in shapes
    ):
        expected = " or ".join(str(shape).replace("None", "n") for shape in shapes)
        raise InputError(f"{what}: expected an array of shape {expected}, not {array.shape}")
    if np.dtype(dtype).kind == "u":
        if array.dtype.kind == "b":
            raise InputError(f"{what}: expected whole numbers, not bool")
        wrong = ~((array >= 0) & (array.astype(np.float64) <= np.iinfo(np.uint32).max))
        if array.dtype.kind == "f":
            wrong |= array != np.floor(array)
        if wrong.any():
            place = np.argwhere(wrong)[0].tolist()
            raise InputError(f"{what}{place} is {array[tuple(place)]}: expected a whole number from 0 to 2**32 - 1")
    with np.errstate(over="ignore"):  # the library refuses what is not finite
        return np.array(array, dtype, order="C")


def address(array: NDArray[Any] | None, ctype: str) -> Any:
    """A pointer that keeps the array alive."""
    return ffi.NULL if array is None else ffi.from_buffer(f"{ctype}[]", array)


class _Memory:
    __slots__ = ("__array_interface__", "owner")
    __array_interface__: dict[str, object]
    owner: object


def view(owner: object, pointer: Any, dtype: DTypeLike, *shape: int, writable: bool = False) -> NDArray[Any]:
    """An array over the library's memory, which keeps its owner alive."""
    memory = _Memory()
    memory.owner = owner
    data = int(ffi.cast("uintptr_t", pointer)), not writable
    memory.__array_interface__ = {"version": 3, "data": data, "shape": shape, "typestr": np.dtype(dtype).str}
    return np.asarray(memory)
