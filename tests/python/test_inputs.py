"""Files, arrays and trimesh objects."""

import json
import os
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import trimesh
from harness import lumpy_ball, run

import drypoint

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
FACES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])


def ink(model, **keywords):
    points = model.draw(size=(480, 270), threads=1, **keywords).points().xy
    assert len(points)
    return points.tobytes()


def test_arrays_and_trimesh_draw_as_the_file_does(ball):
    vertices, faces = lumpy_ball(rings=30)
    mesh = trimesh.Trimesh(vertices, faces, process=False)
    assert ink(ball) == ink(drypoint.Model(vertices, faces)) == ink(drypoint.Model(mesh)) == ink(drypoint.load(mesh))
    np.testing.assert_allclose(ball.vertices, vertices, atol=1e-6)


@pytest.mark.parametrize(
    "change",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
        lambda array: np.repeat(array, 2, axis=1)[:, ::2],
        lambda array: np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(-1, 3),
        *(lambda array, dtype=dtype: array.astype(dtype) for dtype in ("i1", ">i4", "u8", "f2", ">f8", np.longdouble)),
    ],
)
def test_any_type_and_layout_of_array(change):
    assert ink(drypoint.Model(change(CORNERS), change(FACES))) == ink(drypoint.Model(CORNERS, FACES))


@pytest.mark.parametrize(
    ("wrong", "saying"),
    [
        (dict(vertices=CORNERS[:, :2]), r"vertices: expected an array of shape \(n, 3\), not \(4, 2\)"),
        (dict(vertices=CORNERS.ravel()), r"not \(12,\)"),
        (dict(vertices=[[0, 0, 0], [1, 0]]), "vertices"),
        (dict(vertices=CORNERS * 1j), "real numbers"),
        (dict(vertices=CORNERS.astype(str)), "real numbers"),
        (dict(vertices=None), "real numbers"),
        (dict(vertices=np.where(CORNERS, np.nan, 0)), "finite"),
        (dict(vertices=np.where(CORNERS, np.inf, 0)), "finite"),
        (dict(vertices=np.empty((0, 3))), "mesh"),
        (dict(faces=np.empty((0, 3), int)), "mesh"),
        (dict(faces=[[0, 1, 2, 3]]), r"faces: expected an array of shape \(n, 3\)"),
        (dict(faces=FACES + 1), "4"),
        (dict(faces=FACES - 1), r"faces\[0, 0\] is -1"),
        (dict(faces=FACES + 2**32), "is 4294967296"),
        (dict(faces=FACES + 0.5), "whole number"),
        (dict(faces=FACES * np.nan), "whole number"),
        (dict(faces=FACES > 0), "whole numbers, not bool"),
        (dict(colors=np.ones((3, 3))), r"colors: expected an array of shape \(4, 3\) or \(4, 4\)"),
        (dict(colors=np.full((4, 3), 255.0)), "from 0 to 1"),
        (dict(materials=[1]), "materials"),
        (dict(transforms=np.ones((4, 4))), "last row"),
        (dict(transforms=np.full((3, 4), np.nan)), "finite"),
        (dict(transforms=np.empty((0, 4, 4))), "at least one"),
        (dict(shading=np.ones(5)), "5 values for 4 vertices"),
        (dict(shading=[0, 1, np.nan, 2]), "not a finite number"),
    ],
)
def test_bad_arrays_raise_value_error(wrong, saying):
    with pytest.raises(ValueError, match=saying):
        drypoint.Model(**dict(vertices=CORNERS, faces=FACES) | wrong)


def test_the_arrays_are_copied():
    vertices, faces = CORNERS.astype(float), FACES.astype(np.uint32)
    model = drypoint.Model(vertices, faces)
    vertices[:], faces[:] = np.nan, 99
    assert ink(model) == ink(pickle.loads(pickle.dumps(model))) == ink(drypoint.Model(CORNERS, FACES))


def test_a_trimesh_scene_keeps_names_and_instances():
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.creation.box(), geom_name="box")
    scene.graph.update("again", matrix=trimesh.transformations.translation_matrix([3, 0, 0]), geometry="box")
    scene.add_geometry(trimesh.creation.icosphere(1, 0.5).apply_translation([0, 3, 0]), geom_name="ball")
    scene.add_geometry(trimesh.PointCloud(CORNERS * 100))
    model = drypoint.load(scene)
    assert [(each["name"], each["instances"]) for each in model.info()["objects"]] == [("box", 2), ("ball", 1)]
    np.testing.assert_allclose(model.info()["bounds"], [[-0.5, -0.5, -0.5], [3.5, 3.5, 0.5]], atol=1e-6)
    for selection, shown in ({"only": "b*x"}, {"box"}), ({"hide": ["box"]}, {"ball"}), ({}, {"box", "ball"}):
        model.select(**selection)
        for each in model, pickle.loads(pickle.dumps(model)):
            assert {stroke.object for stroke in each.draw().strokes} == shown
    with pytest.raises(ValueError, match="cone"):
        model.select(only="cone")


def test_lines_follow_a_field_or_colours(sphere):
    """Photic extremum lines lie where the field changes fastest."""
    vertices, faces = lumpy_ball(0)
    for level in 0.3, -0.4:
        field = np.tanh(10 * (sphere.vertices[:, 1] - level))
        coloured = drypoint.Model(vertices, faces, colors=np.outer(127 + 127 * field, [1, 1, 1]).astype(np.uint8))
        shaded = pickle.loads(pickle.dumps(drypoint.Model(vertices, faces, shading=field)))
        shaded.draw(shading=vertices[:, 0])  # for this call alone
        for model, shading in (sphere, field), (coloured, "color"), (shaded, None):
            heights = model.draw(lines="pel", shading=shading).points().xyz[:, 1]
            assert len(heights) > 20 and abs(heights - level).max() < 0.03


def test_info_and_survey(ball):
    expected, info = json.loads(run("info", "ball.ply", "--json").stdout), ball.info()
    assert info["triangles"] == expected["triangles"] == len(lumpy_ball(rings=30)[1])
    np.testing.assert_allclose(info["bounds"], expected["bounds"])
    survey = drypoint.Model(CORNERS, FACES[1:]).survey()
    assert (survey["parts"], survey["borders"], survey["border_edges"]) == (1, 1, 3)


def test_a_list_of_files_is_one_scene(ball):
    assert drypoint.load([Path("ball.ply"), "ball.ply"]).info()["triangles"] == 2 * ball.info()["triangles"]


def test_bad_files():
    with pytest.raises(FileNotFoundError, match=r"absent\.ply"):
        drypoint.load("absent.ply")
    with pytest.raises(FileNotFoundError):
        drypoint.load("50% absent.ply")
    with pytest.raises(drypoint.InputError, match="empty"):
        drypoint.load(Path().glob("*.obj"))
    Path("cut.ply").write_bytes(Path("ball.ply").read_bytes()[:999])
    with pytest.raises(drypoint.InputError) as raised:
        drypoint.load("cut.ply")
    assert f"drypoint: {raised.value}\n" == run("info", "cut.ply", status=1).stderr
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    with pytest.raises(TypeError, match="not ndarray alone"):
        drypoint.Model(CORNERS)


def test_any_file_name_from_any_folder(ball, monkeypatch):
    name = os.fsdecode(b"b\xc3\xa4ll \xff.ply")
    shutil.copy("ball.ply", name)
    model = drypoint.load(name)
    monkeypatch.chdir("/")
    assert ink(pickle.loads(pickle.dumps(model))) == ink(ball)
