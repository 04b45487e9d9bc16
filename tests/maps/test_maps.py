"""Maps, against rays cast in double precision and against a sphere."""

import json
from pathlib import Path

import numpy as np
import pytest
from harness import drawn, lumpy_ball, points_of, refused, run, write_ply
from parts import box, write_growing_box, write_stl
from PIL import Image
from scipy import ndimage
from vision import FLIP, K, cast, flags, pose_at, rays

NAMES = ("depth", "normal", "object", "mask")
POSE = pose_at((2, 1.5, 4))
PARALLEL = np.array([[50.0, 0, 70.3], [0, 40, 50.1], [0, 0, 1]])


def maps_of(*words):
    run("draw", *words, "--maps", "all.npy", "-o", "a.svg")
    return [np.load(f"a.{name}.npy") for name in NAMES]


def write_soup(seed):
    """Triangles that cross each other, slivers among them, in three named objects."""
    rng = np.random.default_rng(seed)
    triangles = rng.uniform(-1, 1, (30, 3, 3)).round(3)
    triangles[::5, 2] = triangles[::5, 1] + 0.03
    lines = [f"v {x} {y} {z}" for x, y, z in triangles.reshape(-1, 3)]
    for i in range(30):
        lines += [f"o <part {i // 10}>"] * (i % 10 == 0) + [f"f {3 * i + 1} {3 * i + 2} {3 * i + 3}"]
    Path("soup.obj").write_text("\n".join(lines))
    return triangles


@pytest.mark.parametrize("case", ["outside", "inside", "parallel", "cut"])
def test_every_pixel_is_what_a_ray_finds(case):
    triangles = write_soup(len(case))
    pose = pose_at((0.1, 0.05, 0.3), (0, 0, -1)) if case == "inside" else POSE
    k = PARALLEL if case == "parallel" else K
    more = {"parallel": ["--ortho"], "cut": ["--section", "x=0.2"]}.get(case, [])
    depth, normal, objects, mask = maps_of("soup.obj", *flags(pose, k), *more)
    origins, directions = rays(pose, k, case == "parallel")
    expected, nearest, grazes = cast(triangles, origins, directions, lambda p: case != "cut" or p[..., 0] < 0.2)

    assert (nearest >= 0).sum() > 1500 and grazes.sum() < 20
    agree = (abs(depth - expected) < 2e-5) & (objects == nearest // 10 + 1) & (mask == 255 * (nearest >= 0))
    assert (~agree & ~grazes).sum() <= (2 if case == "cut" else 0)  # the cutting plane has a little slack
    faces = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    faces = (faces / np.linalg.norm(faces, axis=1, keepdims=True))[nearest] * (nearest >= 0)[..., None]
    faces *= -np.sign((faces * directions).sum(-1, keepdims=True))
    assert abs(normal - faces @ pose[:3, :3])[agree].max() < 1e-3
    assert json.loads(Path("a.object.json").read_text()) == [None, "<part 0>", "<part 1>", "<part 2>"]


def test_a_sphere_has_its_own_normals_in_each_convention():
    write_ply("ball.ply", *lumpy_ball(0, 40))
    depth, normal, _, mask = maps_of("ball.ply", *flags(POSE))
    origins, directions = rays(POSE)
    points = (origins + depth[..., None] * directions)[mask > 0]
    assert abs(np.linalg.norm(points, axis=1) - 1).max() < 2e-3
    assert abs(normal[mask > 0] - points @ POSE[:3, :3]).max() < 3e-3
    k = K + np.array([[0, 0, 0.5], [0, 0, 0.5], [0, 0, 0]])
    other = maps_of("ball.ply", "--convention", "opengl", *flags(POSE @ FLIP, k))
    assert np.allclose(other[0], depth, atol=1e-5) and np.allclose(other[1], normal * [1, -1, -1], atol=1e-4)


def test_no_pixel_falls_between_triangles_and_creases_stay_sharp():
    write_stl("cube.stl", box((0, 0, 0), (1, 1, 1)))
    _, normal, _, mask = maps_of("cube.stl", "--view", "front", "--ortho-height", 2, "--size", "100x100")
    assert mask[25:75, 25:75].all() and (mask > 0).sum() == 2500  # the face's diagonal runs through pixels' centres
    assert np.allclose(normal[mask > 0], [0, 0, -1], atol=1e-6)
    _, normal, _, mask = maps_of("cube.stl", "--size", "100x100")
    assert len(np.unique(normal[mask > 0].round(3), axis=0)) == 3


@pytest.mark.parametrize("lens", [["--ortho-height", 16], ["--fov", 90]])
def test_edges_that_run_along_rows_and_columns_of_pixels_leave_no_gap(lens):
    points = [f"v {x} {y} 0" for y in range(-8, 9) for x in range(-8, 9)]
    corners = [17 * y + x + 1 for y in range(16) for x in range(16)]
    Path("grid.obj").write_text("\n".join(points + [f"f {i} {i + 1} {i + 18} {i + 17}" for i in corners]))
    depth = maps_of("grid.obj", "--eye", "0.5,0.5,8", "--target", "0.5,0.5,0", "--size", "16x16", *lens)[0]
    assert np.allclose(depth[1:, :-1], 8)


def test_the_mask_ends_at_the_outline_on_a_page_of_many_bands():
    write_ply("ball.ply", *lumpy_ball(0))
    words = ["ball.ply", "--size", "1500x1100", "--shift-x", "0.1", "--stretch", "0.8"]
    xy = points_of(drawn(*words, "--raw", "--lines", "contour", "--maps", "mask,depth", "--threads", 3))
    mask = np.asarray(Image.open("drawn.mask.png")) > 0
    assert (ndimage.binary_fill_holes(mask) == mask).all()
    rows, columns = np.nonzero(mask)
    assert abs([columns.min(), rows.min()] - xy.min(0)).max() < 0.6
    assert abs([columns.max() + 1, rows.max() + 1] - xy.max(0)).max() < 0.6
    assert (np.load("drawn.depth.npy") == maps_of(*words, "--threads", 1)[0]).all()


def test_groups_of_one_surface_keep_their_numbers_when_one_is_hidden():
    points = [f"v {x} {y} 0" for x in range(4) for y in range(2)]
    faces = [f"g strip{i}\nf {2 * i + 1} {2 * i + 3} {2 * i + 4} {2 * i + 2}" for i in range(3)]
    Path("strips.obj").write_text("\n".join(points + faces))
    words = ["strips.obj", "--view", "front", "--target", "1.5,0.5,0", "--ortho-height", 1, "--size", "3x1"]
    assert maps_of(*words)[2].tolist() == [[1, 2, 3]]
    assert maps_of(*words, "--hide", "strip0")[2].tolist() == [[0, 2, 3]]


def test_maps_show_the_pose():
    write_growing_box("box.gltf")
    words = ["box.gltf", "--eye", "0.02,0.02,1", "--target", "0.02,0.02,0", "--size", "33x33", "--time"]
    assert [maps_of(*words, time)[0][16, 16] for time in (0, 1)] == pytest.approx([0.96, 0.92], abs=1e-6)


def test_each_format_holds_the_same_map():
    write_soup(1)
    exact = dict(zip(NAMES, maps_of("soup.obj", *flags(POSE), "--maps", "all.npz,all.png"), strict=True))
    assert [each.dtype.name for each in exact.values()] == ["float32", "float32", "uint32", "uint8"]
    for name in NAMES:
        assert (np.load(f"a.{name}.npz")[name] == exact[name]).all()
    for name in ("object", "mask"):
        assert (np.asarray(Image.open(f"a.{name}.png")) == exact[name]).all()
    depth = Image.open("a.depth.png")
    assert depth.info["depth-unit"] == "1e-4" and abs(np.asarray(depth) * 1e-4 - exact["depth"]).max() <= 0.51e-4
    normal = np.asarray(Image.open("a.normal.png")) / 127.5 - 1  # Pillow reads the upper 8 bits
    assert abs(normal - exact["normal"])[exact["mask"] > 0].max() < 0.01


@pytest.mark.parametrize("maps", ["height", "depth.exr", "mask.json", "depth,", ""])
def test_unknown_maps(maps):
    refused(2, "draw", "any.ply", "--maps", maps, "-o", "a.svg", saying=["depth, normal, object, mask"])
