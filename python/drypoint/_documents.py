"""Documents, and the annotations in them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._animation import Keyframe, key_to_python, keys_to_c
from ._drawing import LINE_TYPES
from ._errors import InputError, OptionError, OutputError
from ._library import Handle, Path, call, decode, encode, ffi, lib, rows
from ._options import Settings, json_text, keywords_of
from ._sources import File
from ._structs import address, choose, enum_names, numbers, to_c, to_python
from ._subject import Subject, selection

_KINDS = enum_names("dp_annotation_kind", "DP_ANNOTATION_")


@dataclass(frozen=True)
class Annotation:
    """An artist's stroke, tied to the surface. One that is `lost` no longer fits the model, and has no effect."""

    id: int
    kind: str
    name: str | None
    lost: bool


def pack_annotations(annotations: Handle) -> list[dict[str, Any]]:
    each_one = rows(lambda index: lib.dp_annotations_at(annotations.pointer, index))
    return [to_python(each) | {"anchors": to_python(each.anchors[0 : each.anchor_count])} for each in each_one]


def put_annotations(annotations: Handle, packed: list[dict[str, Any]]) -> None:
    for fields in packed:
        kept = [ffi.new("dp_anchor_point[]", fields["anchors"])]
        annotation = ffi.new("dp_annotation *", to_c(fields | {"anchors": kept[0]}, kept))
        call(lib.dp_annotations_put, annotations.pointer, annotation)


def list_annotations(annotations: Handle) -> list[Annotation]:
    each_one = map(to_python, rows(lambda index: lib.dp_annotations_at(annotations.pointer, index)))
    return [Annotation(each["id"], _KINDS[each["kind"]], each["name"], each["lost"]) for each in each_one]


def trace(subject: Subject, settings: Settings, points: ArrayLike, fields: dict[str, Any]) -> int:
    """`fields` are those of a dp_trace, as Model.annotate takes them."""
    given = numbers("points", points, np.float64, (None, 2), (None, 3))
    pressed = np.ones((len(given), 3))
    pressed[:, : given.shape[1]] = given
    kept, kind = [address(pressed, "dp_page_point")], choose("kind", fields["kind"], _KINDS)
    if fields["amount"] is None and _KINDS[kind] in ("emphasize", "detail", "smooth"):
        raise OptionError(f"an annotation of the kind {_KINDS[kind]} needs an amount")
    fields = fields | {
        "points": kept[0],
        "count": len(pressed),
        "kind": kind,
        "family": choose("family", fields["family"], LINE_TYPES),
        "name": None if fields["name"] is None else str(fields["name"]),
        "pen": None if fields["pen"] is None else json_text("pen", fields["pen"]),
    }
    stroke = ffi.new("dp_trace *", to_c(fields, kept))
    arguments = subject.model(settings.pointer).pointer, settings.pointer, subject.camera(settings), stroke
    return int(call(lib.dp_annotations_trace, subject.annotations.pointer, *arguments))


class Document:
    """A .drypoint file as read."""

    def __init__(self, file: File) -> None:
        self._path = file.path
        self._handle = Handle(file.read(lib.dp_document_load), lib.dp_document_destroy)
        read = self._handle.pointer
        self.files = [File.at(decode(read.models[i].path)) for i in range(read.model_count)]
        self.only = tuple(decode(read.selection.only[i]) for i in range(read.selection.only_count))
        self.hide = tuple(decode(read.selection.hide[i]) for i in range(read.selection.hide_count))
        self.scalars = File.at(decode(read.scalars)) if read.scalars else None
        self.options = keywords_of(ffi.addressof(read, "options"))
        self.keyframes: list[Keyframe] = [key_to_python(read.keyframes[i]) for i in range(read.keyframe_count)]

    def attach(self, subject: Subject) -> None:
        """Gives the subject the annotations, tied to its surface as that is now."""
        read = self._handle.pointer
        if not lib.dp_annotations_count(read.annotations):
            return
        changed = ffi.new("bool *")
        call(lib.dp_document_attach, read, subject.model(ffi.addressof(read, "options")).pointer, changed)
        subject.annotations = Handle(call(lib.dp_annotations_copy, read.annotations), lib.dp_annotations_destroy)
        lost = [each.id for each in list_annotations(subject.annotations) if each.lost]
        if changed[0]:
            warnings.warn(
                f"{self._path}: the model has changed; annotations are attached again by position", stacklevel=4
            )
        if lost:
            warnings.warn(f"{self._path}: annotations {lost} no longer fit the model, and are not drawn", stacklevel=4)


def protect_annotations(path: Path) -> None:
    try:
        old = Handle(call(lib.dp_document_load, encode(path)), lib.dp_document_destroy)
    except InputError:
        return
    if lib.dp_annotations_count(old.pointer.annotations):
        raise OutputError(
            f"{os.fsdecode(path)}: not replaced: it has annotations; load it in place of the model to keep them, "
            "or remove it"
        )


def save_document(path: Path, subject: Subject, settings: Settings, keyframes: Sequence[Keyframe]) -> None:
    name = os.fsdecode(path)
    if not lib.dp_is_document(encode(path)):
        raise OptionError(f"{name}: a model is saved as a .drypoint document; for a picture, use draw().save()")
    named = Handle(call(lib.dp_document_create), lib.dp_document_destroy)
    for source in subject.sources:
        if not isinstance(source, File):
            raise InputError(f"{name}: a document refers to model files, and this model was made from arrays")
        call(lib.dp_document_add_model, named.pointer, encode(source.absolute))
    if settings.pointer.shading == lib.DP_SHADING_SCALAR and not isinstance(subject.scalars, File):
        raise InputError(f"{name}: a document refers to a file of shading values, and these came from an array")
    if settings.pointer.camera and os.path.exists(ffi.string(settings.pointer.camera)):
        lib.dp_options_set_camera(settings.pointer, subject.camera(settings))  # it must not depend on that file

    kept = [keys_to_c(keyframes)]
    fields: Mapping[str, Any] = {
        "models": named.pointer.models,
        "model_count": named.pointer.model_count,
        "selection": selection(subject.only, subject.hide, kept)[0],
        "scalars": subject.scalars.absolute if isinstance(subject.scalars, File) else None,
        "options": settings.pointer[0],
        "annotations": subject.annotations.pointer,
        "keyframes": kept[0],
        "keyframe_count": len(keyframes),
    }
    call(lib.dp_document_save, ffi.new("dp_document *", to_c(fields, kept)), encode(path))
