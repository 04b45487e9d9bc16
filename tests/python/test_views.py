"""Vision cameras, lists of views and maps, against projections worked out here."""

import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from harness import run

import drypoint
from drypoint import Camera

K = np.array([[410.0, 0, 140], [0, 380, 133], [0, 0, 1]])
SIZE = 300, 250
TURN = np.array([[0.8, 0, 0.6], [0, 1, 0], [-0.6, 0, 0.8]]) @ np.array([[0.96, -0.28, 0], [0.28, 0.96, 0], [0, 0, 1]])
EXTRINSICS = np.block([[TURN, np.c_[[0.1, -0.2, 5]]], [0, 0, 0, 1]])  # y down, z forward
FLIP = np.diag([1, -1, -1, 1])


@pytest.mark.parametrize(("convention", "axes", "origin"), [("opencv", 1, 0.5), ("colmap", 1, 0), ("opengl", -1, 0)])
def test_strokes_fall_where_the_matrices_project_them(sphere, convention, axes, origin):
    extrinsics = EXTRINSICS if axes == 1 else FLIP @ EXTRINSICS
    by_pose = Camera.from_intrinsics(K, SIZE, pose=np.linalg.inv(extrinsics), convention=convention)
    by_extrinsics = Camera.from_intrinsics([410, 380, 140, 133], SIZE, extrinsics=extrinsics[:3], convention=convention)
    for camera in by_pose, by_extrinsics:
        drawing = sphere.draw(camera=camera, raw=True)
        points = drawing.points()
        projected = (points.xyz @ TURN.T + EXTRINSICS[:3, 3]) @ K.T
        assert drawing.size == SIZE and len(points.xy) > 50
        np.testing.assert_allclose(projected[:, :2] / projected[:, 2:] + origin, points.xy, atol=0.02)
        np.testing.assert_allclose(drawing.camera.intrinsics(convention), K, atol=1e-9)
        np.testing.assert_allclose(drawing.camera.extrinsics(convention), extrinsics, atol=1e-9)


def test_maps_of_a_sphere(sphere):
    maps = sphere.maps(camera=Camera.from_intrinsics(K, SIZE, extrinsics=EXTRINSICS))
    rows, columns = np.indices(SIZE[::-1])
    rays = np.stack([columns, rows, np.ones_like(rows)], -1) @ np.linalg.inv(K).T
    centre, square = EXTRINSICS[:3, 3], (rays**2).sum(-1)
    reach = (rays @ centre) ** 2 - square * (centre @ centre - 1)
    inside = reach > 0.1
    depth = (rays @ centre - np.sqrt(abs(reach))) / square
    assert (maps.mask != (reach > 0)).sum() < 40
    np.testing.assert_allclose(maps.depth[inside], depth[inside], atol=0.004)
    np.testing.assert_allclose(maps.normal[inside], (rays * depth[..., None] - centre)[inside], atol=0.01)
    assert maps.object_names == ("", "mesh") and np.array_equal(maps.object, maps.mask)
    assert not maps.depth[~maps.mask].any()
    assert np.array_equal(pickle.loads(pickle.dumps(maps)).normal, maps.normal)


def test_only_the_maps_that_are_asked_for(ball):
    run("draw", "ball.ply", "--size", "480x270", "--maps", "depth", "-o", "ball.svg")
    maps = ball.maps("depth")
    assert np.array_equal(maps.depth, np.load(next(Path().glob("*.npy")))) and maps.normal.size == maps.mask.size == 0
    with pytest.raises(ValueError, match="expected one of depth, normal, object, mask"):
        ball.maps(["height"])


def test_rings_and_random_views(ball):
    ring = ball.views("ring:4:azimuth=10:elevation=25", fov=40)
    assert ring == [ball.camera(view=(10 + 90 * step, 25), fov=40) for step in range(4)]
    assert len(ball.views(8)) == 8
    assert ball.views([(10, 25), "top", 2]) == [ball.camera(view=(10, 25)), ball.camera(view="top"), *ball.views(2)]
    seeded = ball.views("random:5:seed=3")
    assert seeded == ball.views("random:5:seed=3") != ball.views("random:5:seed=4")
    assert seeded != ball.views("random:5:seed=3", subject="chair")
    with pytest.raises(ValueError, match="invalid views"):
        ball.views(0)


@pytest.mark.parametrize("keywords", [{}, dict(ortho=True), dict(size="a6", scale=2, unit="cm"), dict(shift_x=0.2)])
def test_a_drawings_camera_draws_it_again(ball, keywords):
    drawing = ball.draw(view=(70, -20), **keywords)
    drawing.save("seen.json")
    for camera in pickle.loads(pickle.dumps(drawing.camera)), Path("seen.json"):
        again = ball.draw(camera=camera, size=keywords.get("size"))
        np.testing.assert_allclose(again.points().xy, drawing.points().xy, atol=1e-3)


def test_a_camera_brings_its_size_unless_another_is_given(ball):
    camera = Camera(eye=np.array([0, 0, 5]), target=[0, 0, 0], size=(200, 100))
    assert ball.draw(camera=camera).size == (200, 100)
    assert ball.draw(size=64, camera=camera).size == (64, 64)
    assert ball.draw(camera=dataclasses.replace(camera, size=None)).size == (480, 270)
    assert ball.draw(fov=50, camera=camera).camera.fov == 50
    np.testing.assert_allclose(camera.orbit(90).eye, (5, 0, 0), atol=1e-12)
    assert json.loads(ball.draw(camera=camera).to_bytes("json"))["camera"]["eye"] == [0, 0, 5]


@pytest.mark.parametrize(
    ("make", "saying"),
    [
        (lambda: Camera.from_intrinsics(K.T, SIZE, pose=np.eye(4)), "without skew"),
        (lambda: Camera.from_intrinsics(K * [[np.nan], [1], [1]], SIZE, pose=np.eye(4)), "intrinsics"),
        (lambda: Camera.from_intrinsics(K, (0, 5), pose=np.eye(4)), "size"),
        (lambda: Camera.from_intrinsics(K, SIZE, pose=EXTRINSICS.T), "last row"),
        (lambda: Camera.from_intrinsics(K, SIZE, extrinsics=np.diag([1, -1, 1, 1])), "mirrors"),
        (lambda: Camera.from_intrinsics(K, SIZE, pose=np.eye(4), convention="blender"), "opencv, opengl, colmap"),
        (lambda: Camera((0, 0), (0, 0, 0)), "eye"),
        (lambda: Camera((0, 0, np.nan), (0, 0, 0)), "eye"),
        (lambda: Camera((0, 0, 1), (0, 0, 0)).intrinsics(), "no size"),
        (lambda: drypoint.load("ball.ply").draw(camera=Camera((0, 0, 5), (0, 0, 0)), view="top"), "combined"),
    ],
)
def test_impossible_cameras(make, saying):
    with pytest.raises(ValueError, match=saying):
        make()
