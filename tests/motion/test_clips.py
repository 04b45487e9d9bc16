"""Poses, against NumPy and SciPy or against shapes whose lines are known."""

from pathlib import Path

import numpy as np
import pytest
from harness import drawn, lumpy_ball, points_of, refused, run, write_ply
from rigs import SPHERE, Gltf, animated, bounds_of, sliding_ball
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation, Slerp

TETRAHEDRON = np.array([[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3.0]]), [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
CAMERA = "--eye", "2,1,9", "--target", "0,0,0"


def box_around(points):
    return np.array([points.min(0), points.max(0)])


def lines_of(drawing, family):
    return np.concatenate([stroke["xyz"] for stroke in drawing["strokes"] if stroke["type"] == family])


def filled_in(drawing, family):
    """Points on the page, half a pixel apart along the strokes."""
    points = []
    for xy in (np.array(stroke["xy"]) for stroke in drawing["strokes"] if stroke["type"] == family):
        arcs = np.r_[0, np.cumsum(np.linalg.norm(np.diff(xy, axis=0), axis=1))]
        points.append(np.transpose([np.interp(np.arange(0, arcs[-1], 0.5), arcs, column) for column in xy.T]))
    return np.concatenate(points)


def assert_same_lines(smooth, *calls):
    flags = *CAMERA, "--raw", "--lines", "contour,valley", "--threshold", 8, "--smooth", smooth
    # With a cut, however far off, no mesh counts as solid; one that bends never does.
    pair = [drawn(*call, *flags, "--section", "x=100") for call in calls]
    for family in "contour", "valley":
        a, b = (filled_in(drawing, family) for drawing in pair)
        assert min(np.mean(cKDTree(p).query(q)[0] < 1) for p, q in [(a, b), (b, a)]) > 0.99


@pytest.mark.parametrize("interpolation", ["STEP", "LINEAR", "CUBICSPLINE"])
def test_keys_are_interpolated_as_the_specification_says(interpolation):
    random = np.random.default_rng(1)
    times = np.array([0.25, 1, 1.5, 3])
    keys = {"translation": random.normal(size=(4, 3)), "scale": random.uniform(0.5, 2, (4, 3))}
    keys["rotation"] = Rotation.random(4, random_state=2).as_quat() * [[1], [-1], [1], [1]]
    slopes = {path: 0.3 * random.normal(size=(2, *values.shape)) for path, values in keys.items()}

    def stored(path):
        triples = np.stack([slopes[path][0], keys[path], slopes[path][1]], 1).reshape(12, -1)
        return triples if interpolation == "CUBICSPLINE" else keys[path]

    def sample(path, time):
        time, values = np.clip(time, times[0], times[-1]), keys[path]
        k = np.searchsorted(times, time, "right") - 1
        if interpolation == "STEP" or k == 3:
            return values[k]
        if interpolation == "CUBICSPLINE":
            ends = [slopes[path][1][k], slopes[path][0][k + 1]]
            return CubicHermiteSpline(times[k : k + 2], values[k : k + 2], ends)(time)
        if path == "rotation":
            return Slerp(times, Rotation.from_quat(values))(time).as_quat()
        return np.array([np.interp(time, times, column) for column in values.T])

    gltf = Gltf()
    node = gltf.add("nodes", mesh=gltf.mesh(*TETRAHEDRON))
    gltf.add("nodes", children=[node], translation=[10, 0, 0])
    gltf.clip("all", *[(node, path, times, stored(path)) for path in keys], interpolation=interpolation)
    assert bounds_of(gltf.save()) == pytest.approx(box_around(TETRAHEDRON[0] + [10, 0, 0]))
    for time in 0, 0.6, 1, 1.2, 2.9, 7:
        posed = Rotation.from_quat(sample("rotation", time)).apply(TETRAHEDRON[0] * sample("scale", time))
        expected = box_around(posed + sample("translation", time) + [10, 0, 0])
        assert bounds_of("rig.gltf", "--time", time) == pytest.approx(expected, abs=1e-5)


def test_a_skinned_and_morphed_mesh_is_drawn_as_its_baked_pose_is():
    points, faces = lumpy_ball(0.02)
    morph = lumpy_ball(0.12)[0] - points
    upper = np.clip(0.5 + 0.6 * points[:, 1:2], 0, 1)
    gltf = Gltf()
    joints = [gltf.add("nodes"), gltf.add("nodes", translation=[0, 0.5, 0])]
    unbind = np.eye(4)
    unbind[3, 1] = -0.5
    skin = gltf.add("skins", joints=joints, inverseBindMatrices=gltf.numbers([np.eye(4), unbind]))
    node = gltf.add("nodes", mesh=gltf.mesh(points, faces, np.c_[1 - upper, upper], morph), skin=skin)
    turn = Rotation.from_euler("zy", [25, 30], degrees=True)
    # A clip of one pose has that pose's diagonal, which is the unit of thresholds and smoothing.
    gltf.clip("bend", (joints[1], "rotation", [0], [turn.as_quat()]), (node, "weights", [0], [1]))
    morphed = points + morph
    baked = (1 - upper) * morphed + upper * (turn.apply(morphed - (0, 0.5, 0)) + np.array([0, 0.5, 0]))
    write_ply("baked.ply", baked, faces)
    assert bounds_of(gltf.save(), "--time", 1) == pytest.approx(box_around(baked), abs=1e-5)

    assert_same_lines(0, ["rig.gltf", "--time", 1], ["baked.ply"])


def test_a_skin_that_never_bends_is_drawn_as_its_baked_pose_is():
    points, faces = lumpy_ball()
    count, stored, turn = len(points), *Rotation.from_euler("zy", [[70, 0], [25, 30]], degrees=True)
    arm, shoulder = 0.5 * points + (1.2, 0, 0), np.array([0.5, 0, 0])
    gltf = Gltf()
    joints = [gltf.add("nodes"), gltf.add("nodes", translation=list(shoulder), rotation=list(stored.as_quat()))]
    weights, both = np.repeat(np.eye(2), count, 0), np.r_[faces, np.add(faces, count)]
    gltf.add("nodes", mesh=gltf.mesh(np.r_[points, arm], both, weights), skin=gltf.add("skins", joints=joints))
    gltf.clip("wave", (joints[1], "rotation", [0], [turn.as_quat()]))
    gltf.save()
    for pose, flags in (stored, []), (turn, ["--time", 0]):
        baked = np.r_[points, pose.apply(arm) + shoulder]
        write_ply("baked.ply", baked, both)
        assert bounds_of("rig.gltf", *flags) == pytest.approx(box_around(baked), abs=1e-5)
        assert_same_lines(0, ["rig.gltf", *flags], ["baked.ply"])
    assert "instances" not in run("info", "rig.gltf").stdout


def test_smoothing_on_a_skin_is_that_of_a_rigid_mesh():
    """A morph target that no clip uses keeps the mesh a skin."""
    points, faces = lumpy_ball()
    turn = Rotation.from_euler("zy", [25, 30], degrees=True).as_quat()
    for name in "skinned", "rigid":
        gltf = Gltf()
        node = gltf.add("nodes", mesh=gltf.mesh(points, faces, np.ones((len(points), 1)), morph=points))
        if name == "skinned":
            gltf.json["nodes"][node]["skin"] = gltf.add("skins", joints=[node])
        gltf.clip("turn", (node, "rotation", [0], [turn]))
        gltf.save(f"{name}.gltf")
    assert_same_lines(0.012, ["skinned.gltf", "--time", 0], ["rigid.gltf", "--time", 0])


def test_a_mesh_that_turns_inside_out_keeps_its_outline():
    points, faces = SPHERE
    gltf = Gltf()
    node = gltf.add("nodes", mesh=gltf.mesh(points, faces, morph=-2 * points))
    gltf.clip("evert", (node, "weights", [0, 1], [0, 1]))
    outline = filled_in(drawn(gltf.save(), "--time", 1, "--ortho"), "contour")
    assert 0.5 * len(outline) == pytest.approx(np.pi * 0.9 * 1080, rel=0.03)


def two_bones(points, faces, second, shift):
    """The vertices marked as `second` move by `shift` in a second. An idle morph target keeps the mesh a skin."""
    gltf = Gltf()
    joints = [gltf.add("nodes"), gltf.add("nodes")]
    weights = np.c_[~second, second].astype(float)
    gltf.add("nodes", mesh=gltf.mesh(points, faces, weights, morph=points), skin=gltf.add("skins", joints=joints))
    gltf.clip("part", (joints[1], "translation", [0, 1], [[0, 0, 0], shift]))
    return gltf.save()


def test_vertices_that_meet_at_rest_are_free_to_part():
    square = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0.0]])
    faces = [[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]]
    model = two_bones(np.r_[square, square + np.array([1, 0, 0])], faces, np.arange(8) > 3, [2, 0, 0])
    x = lines_of(drawn(model, "--time", 1, "--view", "front", "--raw"), "border")[:, 0]
    assert not np.any((x > 1.001) & (x < 2.999))
    assert {0, 1, 3, 4} <= set(np.round(x, 4))


def test_intersections_follow_the_pose():
    """The first two spheres of three move as one."""
    points, faces = SPHERE
    spheres = np.concatenate([points + np.array([x, 0, 0]) for x in (-1.2, 0, 3)])
    all_faces = np.concatenate([faces + k * len(points) for k in range(3)])
    model = two_bones(spheres, all_faces, np.arange(len(spheres)) < 2 * len(points), [2, 0, 0])
    frames = animated(model, "--frames", 3, "--fps", 2, "--raw", "--coherence", "off", "--hidden", "dashed")
    for frame, planes in zip(frames, [[-0.6], [0.4], [1.4, 2.5]], strict=True):
        x = lines_of(frame, "intersection")[:, 0]
        assert sorted(set(np.round(x, 1))) == planes


def test_a_part_can_grow_from_nothing_and_be_squashed():
    gltf = Gltf()
    mesh = gltf.mesh(*SPHERE)
    gltf.add("nodes", name="still", mesh=mesh, translation=[-4, 0, 0])
    node = gltf.add("nodes", name="jelly", mesh=mesh, scale=[0, 0, 0])
    sizes = [[0, 0, 0], [1, 1, 1], [2, 0.5, 1], [0, 0, 0]]
    gltf.clip("pop", (node, "scale", [0, 1, 2, 3], sizes))
    assert bounds_of(gltf.save())[1, 0] == pytest.approx(-3)
    for frame, size in zip(animated("rig.gltf", "--frames", 4, "--fps", 1, "--raw"), sizes, strict=True):
        shown = {name: [s["xyz"] for s in frame["strokes"] if s["object"] == name] for name in ("still", "jelly")}
        assert np.linalg.norm(np.concatenate(shown["still"]) - [-4, 0, 0], axis=1) == pytest.approx(1, abs=0.01)
        assert bool(shown["jelly"]) == any(size)
        if any(size):
            assert np.linalg.norm(np.concatenate(shown["jelly"]) / size, axis=1) == pytest.approx(1, abs=0.01)


def test_a_moving_part_hides_what_it_passes():
    gltf = sliding_ball()
    gltf.add("nodes", name="behind", mesh=0, translation=[6, 0, -3], scale=[0.5] * 3)
    frames = animated(gltf.save(), "--frames", 3, "--fps", 2, "--view", "front", "--ortho")
    assert [any(s["object"] == "behind" for s in frame["strokes"]) for frame in frames] == [True, False, True]


def test_a_camera_of_the_scene_moves_and_zooms():
    gltf = Gltf()
    gltf.add("nodes", mesh=gltf.mesh(*SPHERE))
    lens = gltf.add("cameras", type="perspective", perspective={"yfov": 0.8, "znear": 0.1})
    crane = gltf.add("nodes", children=[gltf.add("nodes", name="shot", camera=lens, translation=[0, 0, 5])])
    quarter = Rotation.from_euler("y", 90, degrees=True).as_quat()
    zoom = None, "/cameras/0/perspective/yfov", [0, 1], [0.8, 0.4]
    gltf.clip("swing", (crane, "rotation", [0, 1], [[0, 0, 0, 1], quarter]), zoom)
    for k, frame in enumerate(animated(gltf.save(), "--camera", "shot", "--fps", 4)):
        angle = k * np.pi / 8
        assert frame["camera"]["eye"] == pytest.approx([5 * np.sin(angle), 0, 5 * np.cos(angle)], abs=1e-5)
        assert frame["camera"]["target"] == pytest.approx([0, 0, 0], abs=1e-5)
        assert frame["camera"]["fov"] == pytest.approx(np.degrees(0.8 - 0.1 * k))
    assert drawn("rig.gltf", "--camera", "shot", "--time", 0.75)["camera"] == frame["camera"]
    refused(1, "animate", "rig.gltf", "--camera", "other", "-o", "a.gif", saying=["other", '"shot"'])


def test_clips_are_chosen_by_name_and_can_play_together():
    model = sliding_ball().save()
    write_ply("far.ply", SPHERE[0] - [20, 0, 0], SPHERE[1])
    for clip, right in ("slide", 7), ("rise", 1.5), ("*", 7.5):
        assert bounds_of("far.ply", model, "--clip", clip, "--time", 0.5)[:, 0] == pytest.approx([-21, right])
    for command in "draw", "animate":
        refused(1, command, model, "--clip", "jump", "-o", "%d.svg", saying=[model, "jump", '"slide", "rise"'])
    refused(1, "info", "far.ply", "--clip", "jump", saying=["far.ply", "none"])


def test_skins_and_morphs_that_assimp_reads_play_alike():
    points, faces = TETRAHEDRON
    gltf = Gltf()
    joints = [gltf.add("nodes", name=name) for name in ("a", "b")]
    skin = gltf.add("skins", joints=joints, inverseBindMatrices=gltf.numbers([np.eye(4)] * 2))
    mesh = gltf.mesh(points, faces, np.eye(2)[[0, 0, 0, 1]], morph=points * [4, 0, 0])
    node = gltf.add("nodes", name="body", mesh=mesh, skin=skin)
    gltf.clip("go", (joints[1], "translation", [0, 2], [[0, 0, 0], [0, 0, 4]]), (node, "weights", [0, 2], [0, 1]))
    gltf.json["scene"] = gltf.add("scenes", nodes=[*joints, node])
    for extensions in [], ["KHR_draco_mesh_compression"]:
        gltf.json["extensionsUsed"] = extensions
        assert bounds_of(gltf.save(), "--time", 0.5)[1] == pytest.approx([2, 2, 4])


def test_collada_skins_play():
    points, faces = TETRAHEDRON

    def source(name, kind, values, stride, *parameters):
        count = len(values.split())
        listed = "".join(f'<param name="{p}" type="{t}"/>' for p, t in parameters)
        return (
            f'<source id="{name}"><{kind}_array id="{name}-a" count="{count}">{values}</{kind}_array><technique_common>'
            f'<accessor source="#{name}-a" count="{count // stride}" stride="{stride}">{listed}</accessor>'
            "</technique_common></source>"
        )

    def text(*arrays):
        return " ".join(str(number) for array in arrays for number in np.ravel(array))

    def inputs(**sources):
        return "".join(f'<input semantic="{semantic}" source="#{name}"/>' for semantic, name in sources.items())

    still, lifted = np.eye(4), np.eye(4)
    lifted[2, 3] = 4
    Path("rig.dae").write_text(f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_geometries><geometry id="g"><mesh>{source("p", "float", text(points), 3, *[(a, "float") for a in "XYZ"])}
<vertices id="v">{inputs(POSITION="p")}</vertices><triangles count="4"><input semantic="VERTEX" source="#v" offset="0"/>
<p>{text(faces)}</p></triangles></mesh></geometry></library_geometries>
<library_controllers><controller id="c"><skin source="#g"><bind_shape_matrix>{text(still)}</bind_shape_matrix>
{source("j", "Name", "low high", 1, ("JOINT", "name"))}
{source("b", "float", text(still, still), 16, ("TRANSFORM", "float4x4"))}
{source("w", "float", "1", 1, ("WEIGHT", "float"))}<joints>{inputs(JOINT="j", INV_BIND_MATRIX="b")}</joints>
<vertex_weights count="4"><input semantic="JOINT" source="#j" offset="0"/>
<input semantic="WEIGHT" source="#w" offset="1"/><vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 1 0</v></vertex_weights>
</skin></controller></library_controllers>
<library_animations><animation id="lift">{source("t", "float", "0 2", 1, ("TIME", "float"))}
{source("m", "float", text(still, lifted), 16, ("TRANSFORM", "float4x4"))}
<sampler id="s">{inputs(INPUT="t", OUTPUT="m")}</sampler><channel source="#s" target="high/transform"/>
</animation></library_animations><library_visual_scenes><visual_scene id="scene">
<node id="low" name="low" sid="low" type="JOINT"><node id="high" name="high" sid="high" type="JOINT">
<matrix sid="transform">{text(still)}</matrix></node></node>
<node id="body" name="body"><instance_controller url="#c"><skeleton>#low</skeleton></instance_controller></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>""")
    assert bounds_of("rig.dae", "--time", 0.5) == pytest.approx(np.array([[0, 0, 0], [1, 2, 4]]), abs=1e-5)


def test_a_numbered_sequence_plays_whatever_its_topology():
    shapes = [(1, 24), (1.1, 24), (1.2, 16), (1.3, 16), (1.4, 24)]
    for number, (radius, rings) in zip([8, 9, 10, 12, 100], shapes, strict=True):
        points, faces = lumpy_ball(0, rings)
        write_ply(f"ball{number}.ply", radius * points, faces)
    Path("ball007.ply").write_text("another pattern's")
    frames = animated("ball%d.ply", "--fps", 30)
    for frame, (radius, _) in zip(frames, shapes, strict=True):
        assert np.linalg.norm(points_of(frame, "xyz"), axis=1) == pytest.approx(radius, abs=0.02)
        assert frame["camera"] == frames[0]["camera"]
    assert points_of(frames[-1])[:, 1].min() == pytest.approx(54, abs=5)
    assert bounds_of("ball%d.ply", "--time", 0.125)[1, 1] == pytest.approx(1.3)
    run("draw", "ball%d.ply", "-o", "balls.drypoint")
    assert len(animated("balls.drypoint")) == 5

    refused(1, "info", "ball%05d.ply", saying=["ball%05d.ply", "no file"])
    refused(1, "info", "ball%d.ply", "ball8.ply", saying=["sequence", "other models"])
    Path("ball12.ply").write_text("ply\nbroken")
    refused(1, "animate", "ball%d.ply", "-o", "a.gif", saying=["ball12.ply"])
