"""Keywords, strokes and files, against the command."""

import copy
import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from harness import drawn, run
from PIL import Image

import drypoint

PAGE = "--size", "480x270", "--threads", 1


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        (dict(view=(30, 15), lines=["contour", "pel"]), "--view 30,15 --lines contour,pel"),
        (dict(view="top", lines={"apparent_ridge"}, raw=True), "--view top --lines apparent-ridge --raw"),
        (dict(eye=np.array([0, 1, 5]), target=range(3), fov=np.float32(50)), "--eye 0,1,5 --target 0,1,2 --fov 50"),
        (dict(lines="pel", threshold={"pel": 0.1}, smooth=0), "--lines pel --threshold pel=0.1 --smooth 0"),
        (dict(lines="pel", light=["from=x", "head"]), "--lines pel --light from=x --light head"),
        (dict(size=np.int64(300), ortho=np.True_, up=(0, 0, -1)), "--size 300x300 --ortho --up -z"),
        (dict(size="a6", scale=1 / 2, unit="cm", scale_bar=False), "--size a6 --scale 1:2 --unit cm --no-scale-bar"),
        (dict(style="pencil", hidden="dashed", detail=None), "--style pencil --hidden dashed"),
        (dict(section=[1, 0, 0, 0.25], underlay="shading"), "--section x=0.25 --underlay shading"),
    ],
)
def test_keywords_draw_as_flags_do(ball, keywords, flags):
    run("draw", "ball.ply", *PAGE, *flags.split(), "-o", "command.json", "-o", "command.svg")
    drawing = ball.draw(**keywords)
    drawing.save(Path("python.svg"))
    assert len(drawing.strokes) > 0
    assert drawing.to_bytes("json") == Path("command.json").read_bytes()
    assert Path("python.svg").read_bytes() == Path("command.svg").read_bytes()


def test_every_flag_of_the_table_is_a_typed_keyword():
    keywords = {name.replace("_", "-") for name in drypoint.Options.__annotations__}
    grouped = run("--help").stdout.split("Lines:")[1]
    flags = {line.split()[0][2:].removeprefix("no-") for line in grouped.splitlines() if line.startswith("  --")}
    assert keywords == flags
    assert run("--version").stdout.split() == ["drypoint", drypoint.__version__]


def test_strokes_hold_what_the_json_does(ball):
    expected = drawn("ball.ply", *PAGE, "--hidden", "dashed")["strokes"]
    drawing = ball.draw(hidden="dashed")
    points = drawing.points()
    for index, (stroke, fields) in enumerate(zip(drawing.strokes, expected, strict=True)):
        assert [getattr(stroke, name) for name in ("id", "type", "object", "visible")] == [
            fields[name] for name in ("id", "type", "object", "visible")
        ]
        for name in "xy", "xyz", "width", "opacity", "u":
            np.testing.assert_allclose(getattr(stroke, name), fields[name], atol=0.006)
            assert np.array_equal(
                getattr(points, name)[slice(*points.starts[index : index + 2])], getattr(stroke, name)
            )
        assert stroke.colors.shape == (len(stroke), 3)
    assert drawing.strokes[-1].id == drawing.strokes[1:][-1].id == expected[-1]["id"]
    with pytest.raises(IndexError):
        drawing.strokes[len(expected)]


def test_arrays_are_read_only_views(ball):
    stroke = ball.draw().strokes[0]
    assert np.shares_memory(stroke.xy, stroke.xy)
    with pytest.raises(ValueError, match="read-only"):
        stroke.xy[0] = np.nan
    with pytest.raises(ValueError, match="WRITEABLE"):
        stroke.xy.flags.writeable = True


def test_the_report_is_plain_data(ball):
    report = json.loads(json.dumps(ball.draw(backend="cpu").report))
    assert report["device"] == "" and report["backend"].startswith("cpu")


def test_an_empty_page(ball):
    drawing = pickle.loads(pickle.dumps(ball.draw(lines="border")))
    assert list(drawing.strokes) == []
    assert drawing.points().xy.shape == (0, 2) and drawing.points().starts.tolist() == [0]


@pytest.mark.parametrize("style", ["ink", "pencil", "dashed", "plotter"])
def test_a_pickled_drawing_writes_the_same_files(ball, style):
    drawing = ball.draw(style=style, underlay="shading", hidden="dashed")
    copied = pickle.loads(pickle.dumps(drawing))
    for format in "json", "svg", "png", "hpgl":
        assert copied.to_bytes(format) == drawing.to_bytes(format)
    assert np.array_equal(copy.deepcopy(drawing.strokes[2]).xyz, drawing.strokes[2].xyz)
    assert len(copy.deepcopy(drawing.strokes)) == len(drawing.strokes)
    assert (copied.camera, copied.report) == (drawing.camera, drawing.report)


def test_a_style_may_be_a_dict_or_a_file_that_changes(ball):
    for color in (200, 0, 0), (0, 0, 200):
        style = {"rules": [{"color": "#" + bytes(color).hex(), "width": np.float32(3)}]}
        Path("style.json").write_text(json.dumps(style, default=float))
        for given in style, Path("style.json"):
            assert {stroke.color for stroke in ball.draw(style=given).strokes} == {color}


def test_file_options_may_change_between_saves(ball):
    drawing = ball.draw(transparent=True)
    assert drawing.to_bytes("svg", svg="centerlines") == ball.draw(transparent=True, svg="centerlines").to_bytes("svg")
    assert drawing.to_bytes("svg") == ball.draw(transparent=True).to_bytes("svg")
    with pytest.raises(TypeError, match="'detail' is not among them"):
        drawing.save("a.svg", detail=1)


@pytest.mark.parametrize("transparent", [False, True])
def test_a_notebook_and_an_array_get_the_same_picture(ball, transparent):
    drawing = ball.draw(style={"rules": [{"color": "#a31"}]}, transparent=transparent)
    picture = Image.open(io.BytesIO(drawing._repr_png_()))
    assert np.array_equal(drawing.image(), picture.convert("RGBA"))
    assert picture.size == (480, 270) and picture.convert("L").getextrema()[0] < 200


@pytest.mark.parametrize(
    ("keywords", "kind", "saying"),
    [
        (dict(detial=1), TypeError, "did you mean 'detail'"),
        (dict(hide="ball"), TypeError, r"give it to load\(\)"),
        (dict(camera={"K": [1, 1, 0, 0]}), ValueError, "not a dict; see Camera.from_intrinsics"),
        (dict(detail=2), ValueError, 'invalid detail "2": expected a number from 0 to 1'),
        (dict(detail=float("nan")), ValueError, 'invalid detail "nan"'),
        (dict(detail=10**400), ValueError, "invalid detail"),
        (dict(detail=True), ValueError, "invalid detail"),
        (dict(view=(1, 2, 3)), ValueError, "invalid view"),
        (dict(view=object()), ValueError, "invalid view"),
        (dict(lines=[]), ValueError, "invalid lines"),
        (dict(clip="a\0b"), ValueError, "null character"),
        (dict(eye=(0, 0, 0), target=(0, 0, 0)), ValueError, "camera"),
        (dict(style={"rules": [{"width": object()}]}), ValueError, "invalid style"),
        (dict(style={"rules": [{"wdth": 1}]}), ValueError, "wdth"),
        (dict(shading="scalar"), ValueError, "scalar"),
    ],
)
def test_wrong_keywords_are_refused_and_harm_nothing(ball, keywords, kind, saying):
    before = ball.draw().to_bytes("json")
    with pytest.raises(kind, match=saying):
        ball.draw(**keywords)
    assert ball.draw().to_bytes("json") == before


def test_failures_to_save(ball):
    drawing = ball.draw()
    with pytest.raises(OSError, match=r"nowhere/a\.svg"):
        drawing.save("nowhere/a.svg")
    with pytest.raises(drypoint.OptionError, match=r"a\.jpg"):
        drawing.save("a.jpg")
    with pytest.raises(drypoint.OptionError, match=r"Model\.save"):
        drawing.save("a.drypoint")
