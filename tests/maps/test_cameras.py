"""Intrinsics and poses, into drawings and out of them."""

import json
from pathlib import Path

import numpy as np
import pytest
from harness import drawn, ink_of, lumpy_ball, points_of, refused, run, write_ply
from vision import FLIP, SIZE, K, flags, pose_at, project, text

POSE = pose_at((2, 1.5, 4), (0.1, 0, 0))
HALF_PIXEL = np.array([[0, 0, 0.5], [0, 0, 0.5], [0, 0, 0]])
IN_CONVENTION = {"opencv": (K, POSE), "colmap": (K + HALF_PIXEL, POSE), "opengl": (K + HALF_PIXEL, POSE @ FLIP)}


@pytest.fixture(autouse=True)
def ball(scratch):
    write_ply("ball.ply", *lumpy_ball(rings=24))


def assert_seen_from(drawing, pose=POSE, k=K, parallel=False):
    assert len(points_of(drawing)) > 30
    assert abs(project(points_of(drawing, "xyz"), pose, k, parallel) + 0.5 - points_of(drawing)).max() < 2e-3


def camera_file(**fields):
    Path("camera.json").write_text("\ufeff" + json.dumps(fields, default=np.ndarray.tolist), encoding="utf-8")
    return ["ball.ply", "--raw", "--camera", "camera.json"]


@pytest.mark.parametrize("convention", IN_CONVENTION)
def test_strokes_fall_where_the_matrices_say_and_the_matrices_come_back(convention):
    k, pose = IN_CONVENTION[convention]
    drawing = drawn("ball.ply", "--raw", "--convention", convention, *flags(pose, k))
    assert_seen_from(drawing)
    pinhole = drawing["pinhole"]
    assert pinhole["convention"] == convention
    assert np.allclose(pinhole["intrinsics"], k, atol=1e-9) and np.allclose(pinhole["pose"], pose, atol=1e-12)
    assert np.allclose(pinhole["extrinsics"], np.linalg.inv(pose), atol=1e-12)
    assert_seen_from(drawn(*camera_file(**pinhole)))


def test_extrinsics_and_a_matrix_as_numpy_prints_it():
    words = ["--size", "160x120", "--intrinsics", "210,170,66.25,71.5", "--extrinsics", np.linalg.inv(POSE)[:3]]
    assert_seen_from(drawn("ball.ply", "--raw", *words))


def test_parallel_intrinsics_are_pixels_for_each_unit():
    k = np.array([[50.0, 0, 70], [0, 40, 50], [0, 0, 1]])
    assert_seen_from(drawn("ball.ply", "--raw", "--ortho", *flags(POSE, k)), k=k, parallel=True)


def test_a_principal_point_off_the_page_loses_no_line():
    pose, k = pose_at((0, 0, 4), (-3, 0, 0), (0, 1, 0)), np.array([[150.0, 0, -40], [0, 170, 60], [0, 0, 1]])
    drawing = drawn("ball.ply", "--raw", *flags(pose, k))
    assert_seen_from(drawing, pose, k)
    assert drawing["strokes"] == drawn("ball.ply", "--raw", "--no-cull", *flags(pose, k))["strokes"]


def test_a_camera_file_sets_the_size_or_is_scaled_to_it():
    words = camera_file(width=160, height=120, K=K, extrinsics=np.linalg.inv(POSE))
    assert (drawn(*words)["width"], drawn(*words)["height"]) == SIZE
    assert_seen_from(drawn(*words, "--size", "320x240"), k=K * [[2], [2], [1]] + HALF_PIXEL)
    refused(1, "draw", *words, "--size", "200x200", "-o", "no.png", saying=["160x120", "another shape"])


def test_a_frame_of_nerf():
    words = camera_file(camera_angle_x=2 * np.arctan(80 / 200), frames=[{"transform_matrix": POSE @ FLIP}])
    assert_seen_from(drawn(*words, "--size", "160x120"), k=np.array([[200, 0, 79.5], [0, 200, 59.5], [0, 0, 1]]))


def test_drawings_and_documents_carry_the_camera():
    run("draw", "ball.ply", "--raw", *flags(POSE), "-o", "first.json", "-o", "first.drypoint")
    first = json.loads(Path("first.json").read_text())
    assert drawn("first.drypoint") == first
    assert drawn("ball.ply", "--raw", "--size", "160x120", "--camera", "first.json") == first


@pytest.mark.parametrize("more", [[], ["--ortho"]])
def test_a_view_keeps_its_margin_with_any_lens(more):
    lens = ["--size", "800x600", "--shift-x", "-0.2", "--shift-y", "0.05", "--stretch", "1.4", *more]
    xy = points_of(drawn("ball.ply", "--raw", "--lines", "contour", *lens))
    assert abs(xy[:, 0].min() - 40) < 1 and abs((xy[:, 0].min() + xy[:, 0].max()) / 2 - 280) < 1
    assert xy[:, 1].min() > 30 and xy[:, 1].max() < 570


def test_the_underlay_lines_up():
    run("draw", "ball.ply", *flags(POSE), "--underlay", "shading", "--maps", "mask.npy", "-o", "a.png")
    mask, ink = np.load("a.mask.npy") > 0, ink_of("a.png") > 0.02
    assert (mask & ink).sum() > 0.97 * mask.sum() and (ink & ~mask).sum() < 0.1 * mask.sum()


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        (["--pose", text(POSE.T)], "row by row"),
        (["--pose", text(POSE * [2, 2, 2, 1])], "scales"),
        (["--extrinsics", text(POSE * [1, -1, 1, 1])], "mirrors"),
        (["--pose", "1,2,3"], "12 or 16"),
        (["--pose", text(POSE), "--view", "top"], "--view"),
        (["--intrinsics", text(K.T)], "FX,FY,CX,CY"),
        (["--intrinsics", "0,1,2,3"], "positive"),
        (["--intrinsics", "nan,1,2,3"], "finite"),
        (["--intrinsics", text(K), "--fov", "20"], "--fov"),
        (["--shift-y", "0.6"], "principal point"),
    ],
)
def test_impossible_flags(words, saying):
    refused(2, "draw", "ball.ply", *words, "-o", "no.png", saying=[saying])


@pytest.mark.parametrize(
    ("fields", "saying"),
    [
        ({"intrinsics": K.T}, "transposed"),
        ({"intrinsics": K + np.diag([3, 0], 1)}, "skew"),
        ({"intrinsics": K, "dist_coeffs": [[0.1, 0, 0, 0]]}, "distortion"),
        ({"intrinsics": K, "convention": "unity"}, "opencv"),
        ({}, "intrinsics"),
        ({"intrinsics": K, "cameras": [{}, {}]}, "2 cameras"),
    ],
)
def test_impossible_files(fields, saying):
    refused(1, "draw", *camera_file(pose=POSE, **fields), "-o", "no.png", saying=["camera.json", saying])
