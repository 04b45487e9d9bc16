"""Models: what is drawn."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _documents
from ._animation import Animation, Keyframe
from ._camera import Camera, camera_to_python
from ._documents import Annotation, Document
from ._drawing import Drawing, Lease
from ._errors import InputError
from ._library import PROGRESS, Handle, Path, Progress, call, decode, encode, ffi, lib
from ._maps import MAPS, Maps, maps_to_python
from ._options import View, size_in_camera_file, view_texts
from ._page import Sheet
from ._sources import File, Mesh, Source, sources_of
from ._structs import address, choose, enum_names, to_c, to_python
from ._subject import Subject

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Options

_LAYOUTS = enum_names("dp_layout", "DP_LAYOUT_")
_SHADINGS = enum_names("dp_shading", "DP_SHADING_")


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _bits(what: str, chosen: Iterable[str], names: dict[int, str]) -> int:
    return sum({1 << choose(what, name, names) for name in _names(chosen)})


class Model:
    """A scene, prepared when it is first drawn and then quick to draw from any number of views.

    Threads may share a model, and take turns; separate models draw at the same time. A model can be pickled, and
    used in the child of a fork.
    """

    options: dict[str, Any]
    """What every call starts from: the keywords given when the model was made, on top of its document's options."""
    keyframes: list[Keyframe]
    """The camera's way through `animate`, with the keys that documents have."""

    def __init__(
        self,
        vertices: Any,
        faces: ArrayLike | None = None,
        *,
        name: str = "mesh",
        colors: ArrayLike | None = None,
        materials: ArrayLike | None = None,
        transforms: ArrayLike | None = None,
        **options: Unpack[Options],
    ) -> None:
        """Copies (n, 3) vertices and (m, 3) faces, or takes a trimesh.Trimesh in place of both.

        `colors` has RGB or RGBA for each vertex, `materials` a number for each face, and `transforms` a 4x4 matrix for
        each instance.
        """
        if faces is not None:
            sources: list[Source] = [Mesh(vertices, faces, name, colors, materials, transforms)]
        elif colors is None and materials is None and transforms is None:
            sources = sources_of(vertices)
        else:
            raise TypeError("colors, materials and transforms go with vertices and faces")
        self._open(sources, None, options)

    def _open(self, sources: list[Source], progress: Progress | None, options: Mapping[str, Any]) -> None:
        named = [each for each in sources if isinstance(each, File) and lib.dp_is_document(encode(each.path))]
        if len(named) > 1:
            raise InputError(f"{named[1].path}: expected one document, and {named[0].path} is another")
        document = Document(named[0]) if named else None
        if document:  # its models come first, since its annotations count meshes in that order
            sources = [*document.files, *(each for each in sources if each is not named[0])]
        self._subject = subject = Subject(sources, progress)
        self.options, self.keyframes = {}, []
        self._is_annotator = document is not None
        if document:
            subject.select(document.only, document.hide)
            if document.scalars:
                subject.shade(document.scalars)
            document.attach(subject)
            self.options, self.keyframes = document.options, document.keyframes
        self.options = subject.merged(self.options, options)

    def draw(self, *, progress: Progress | None = None, **options: Unpack[Options]) -> Drawing:
        """Draws one view. `shading` may also be an array, with a value for each vertex."""
        subject = self._subject
        with subject.turn():
            settings, drawing = subject.settings(self.options, options), Lease(subject.spares)
            model, camera = subject.model(settings.pointer), subject.camera(settings)
            call(lib.dp_draw, model.pointer, settings.pointer, camera, drawing.pointer, progress=progress)
        return Drawing(drawing)

    def maps(
        self,
        which: Iterable[str] = "all",
        *,
        progress: Progress | None = None,
        **options: Unpack[Options],
    ) -> Maps:
        """Depth, normal, object and mask, or some of them, for each pixel of `draw(**options)`."""
        subject, maps = self._subject, Handle(ffi.new("dp_maps *"), lib.dp_maps_free)
        wanted = _bits("map", MAPS.values() if isinstance(which, str) and which == "all" else which, MAPS)
        with subject.turn():
            settings = subject.settings(self.options, options)
            model, camera = subject.model(settings.pointer), subject.camera(settings)
            call(lib.dp_draw_maps, model.pointer, settings.pointer, camera, wanted, maps.pointer, progress=progress)
        return maps_to_python(maps, camera_to_python(camera, settings.size))

    def camera(self, **options: Unpack[Options]) -> Camera:
        """The camera that `draw` would use."""
        with self._subject.turn():
            settings = self._subject.settings(self.options, options)
            return camera_to_python(self._subject.camera(settings), settings.size)

    def views(self, views: View | Iterable[View], *, subject: str = "", **options: Unpack[Options]) -> list[Camera]:
        """Cameras as the command's --views takes them: 8, "ring:12:elevation=20,50", "random:8:seed=3", "front,top", or
        a camera file; (azimuth, elevation); or a list of such. The options give the lens and the page. Random views
        differ for each `subject`.
        """
        listed, texts = Handle(ffi.new("dp_view_list *"), lib.dp_view_list_free), view_texts(views)
        with self._subject.turn():
            settings, found = self._subject.settings(self.options, options), listed.pointer
            if self.options.keys() & {"eye", "camera"}:  # a document's
                lib.dp_options_yield_to(settings.pointer, b"view")
            if options.get("size") is None and (size := next(filter(None, map(size_in_camera_file, texts)), None)):
                settings.set("size", size)
            for text in texts:
                call(lib.dp_view_list_add, found, encode(text), settings.pointer, encode(subject))
            call(lib.dp_view_list_frame, found, self._subject.scene.pointer, settings.pointer)
        return [camera_to_python(found.views[i].camera, settings.size) for i in range(found.count)]

    @property
    def vertices(self) -> NDArray[np.float64]:
        """The points that a field given as `shading` has its values for, in the world; NaN for those of no face."""
        with self._subject.turn():
            vertices = np.empty((lib.dp_scene_vertices(self._subject.scene.pointer, ffi.NULL), 3))
            lib.dp_scene_vertices(self._subject.scene.pointer, address(vertices, "double"))
        return vertices

    def animate(self, *, keyframes: Sequence[Keyframe] | None = None, **options: Unpack[Options]) -> Animation:
        """An iterator over the frames of a clip, of the camera's keyframes, or else of a turntable."""
        with self._subject.turn():
            settings = self._subject.settings(self.options, options)
            return Animation(self._subject, settings, self.keyframes if keyframes is None else keyframes)

    def compare(
        self, *, shadings: Iterable[str] = (), progress: Progress | None = None, **options: Unpack[Options]
    ) -> Sheet:
        """The families in `lines`, or several shadings, side by side at equal ink."""
        bits = _bits("shading", shadings, _SHADINGS)
        return self._sheet(
            lib.dp_compare, bits, Handle(ffi.new("dp_comparison *"), lib.dp_comparison_free), progress, options
        )

    def plate(
        self,
        *,
        layout: str = "find",
        title: str | None = None,
        progress: Progress | None = None,
        **options: Unpack[Options],
    ) -> Sheet:
        """Aligned views at one scale. The layout is "find", "first-angle" or "third-angle"."""
        kept: list[Any] = []
        fields = {"layout": choose("layout", layout, _LAYOUTS), "title": None if title is None else str(title)}
        form = ffi.new("dp_plate_options *", to_c(fields, kept))
        return self._sheet(lib.dp_draw_plate, form, Handle(ffi.new("dp_plate *"), lib.dp_plate_free), progress, options)

    def _sheet(
        self, make: Any, form: Any, made: Handle, progress: Progress | None, options: Mapping[str, Any]
    ) -> Sheet:
        subject = self._subject
        with subject.turn():
            settings = subject.settings(self.options, options)
            inputs = subject.model(settings.pointer).pointer, subject.scene.pointer, settings.pointer, form
            call(make, *inputs, PROGRESS, made.pointer, progress=progress)
        return Sheet(made)

    def info(self, **options: Unpack[Options]) -> dict[str, Any]:
        """Triangles, bounds, objects, cameras, materials and clips, in the pose that `clip` and `time` give."""
        subject, described = self._subject, Handle(ffi.new("dp_scene_info *"), lib.dp_scene_info_free)
        with subject.turn():
            settings, info = subject.settings(self.options, options), described.pointer
            call(lib.dp_scene_describe_posed, subject.scene.pointer, settings.pointer, info)
            objects = (info.objects[i] for i in range(info.object_count))
            return {
                **{name: value for name, value in to_python(info).items() if not name.endswith("_count")},
                "objects": [to_python(o) | {"parent": o.parent - info.objects if o.parent else None} for o in objects],
                "cameras": [decode(info.cameras[i]) for i in range(info.camera_count)],
                "materials": [decode(info.materials[i]) for i in range(info.material_count)],
                "clips": [to_python(info.clips[i]) for i in range(info.clip_count)],
            }

    def survey(self, *, progress: Progress | None = None) -> dict[str, int]:
        """Counts what is odd about the meshes: holes, flipped and repeated triangles, and so on."""
        survey = ffi.new("dp_survey *")
        with self._subject.turn():
            call(lib.dp_scene_survey, self._subject.scene.pointer, PROGRESS, survey, progress=progress)
        return dict(to_python(survey))

    def select(self, only: Iterable[str] = (), hide: Iterable[str] = ()) -> None:
        """Replaces the choice of objects that are drawn. In a name, * stands for any characters."""
        with self._subject.turn():
            self._subject.select(_names(only), _names(hide))

    def annotate(
        self,
        points: ArrayLike,
        kind: str = "restyle",
        *,
        pen: Mapping[str, Any] | None = None,
        amount: float | None = None,
        radius: float = 0,
        spread: float = 0,
        family: str = "contour",
        name: str | None = None,
        **options: Unpack[Options],
    ) -> int:
        """Ties a stroke on the page of `draw(**options)` to what lies beneath it, and returns its id.

        `points` has rows of x and y, or of x, y and pressure. The kind is "restyle", "emphasize", "erase", "line",
        "detail" or "smooth"; "emphasize" and the last two need an `amount`. A `radius` (pixels) or a `spread` (degrees)
        of 0 takes the usual one.
        """
        fields = dict(kind=kind, pen=pen, amount=amount, radius=radius, spread=spread, family=family, name=name)
        with self._subject.turn():
            self._is_annotator = True
            return _documents.trace(self._subject, self._subject.settings(self.options, options), points, fields)

    @property
    def annotations(self) -> list[Annotation]:
        with self._subject.turn():
            return _documents.list_annotations(self._subject.annotations)

    def remove_annotation(self, id: int) -> None:
        with self._subject.turn():
            if not (0 < id < 2**32 and lib.dp_annotations_remove(self._subject.annotations.pointer, id)):
                raise KeyError(id)

    def save(self, path: Path, **options: Unpack[Options]) -> None:
        """Writes a .drypoint document, for `load`, the command and the editor. The model must come from files.

        One with annotations is replaced only by a model that came from a document, or has been annotated itself.
        """
        with self._subject.turn():
            if not self._is_annotator:
                _documents.protect_annotations(path)
            settings = self._subject.settings(self.options, options)
            _documents.save_document(path, self._subject, settings, self.keyframes)

    def __repr__(self) -> str:
        names = (each.path if isinstance(each, File) else each.name for each in self._subject.sources)
        return f"<Model of {', '.join(names)}>"

    def __getstate__(self) -> dict[str, Any]:
        subject = self._subject
        with subject.turn():
            annotations = _documents.pack_annotations(subject.annotations)
            made = subject.sources, (subject.only, subject.hide), subject.scalars, annotations
        return vars(self) | {"_subject": made, "options": dict(self.options), "keyframes": list(self.keyframes)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        sources, selection, scalars, annotations = state["_subject"]
        subject = Subject(sources, None)
        subject.select(*selection)
        if scalars is not None:
            subject.shade(scalars)
        _documents.put_annotations(subject.annotations, annotations)
        vars(self).update(state, _subject=subject)


def load(
    source: Any,
    /,
    *more: Any,
    only: Iterable[str] = (),
    hide: Iterable[str] = (),
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Model:
    """Makes one model of files, trimesh objects, and at most one .drypoint document. Its calls start from `options`."""
    model = Model.__new__(Model)
    given = [*source, *more] if isinstance(source, list | tuple | Iterator) else [source, *more]
    if not given:
        raise InputError("expected at least one model, and the list is empty")
    model._open([each for one in given for each in sources_of(one)], progress, options)
    selection = _names(only), _names(hide)
    if any(selection):
        model.select(*selection)
    return model
