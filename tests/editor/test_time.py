"""The timeline, and films."""

import json
import shlex
from pathlib import Path

import numpy as np
from harness import drawn, folder_contents, points_of, run
from rigs import sliding_ball

SMALL = "--size", "320x180", "--fps", "4"


def frames_in(pattern):
    return [path.read_bytes() for path in sorted(Path().glob(pattern))]


def azimuth_of(drawing):
    x, _, z = np.subtract(drawing["camera"]["eye"], drawing["camera"]["target"])
    return np.degrees(np.arctan2(x, z))


def test_a_clip_plays_and_the_playhead_poses_the_document(start):
    editor = start(sliding_ball().save(), *SMALL)
    editor.keys("space")
    editor.wait(lambda state: state["playing"] > 0, "the clip to play")
    editor.keys("space", "Home", "period", "period")
    editor.settled(playhead=0.5, playing=-1)
    editor.save("rig")
    assert abs(points_of(drawn("rig.drypoint"), "xyz")[:, 0].mean() - 6) < 0.2

    editor.keys("d")
    editor.drag((0.88, 0.5))
    editor.settled(annotations=["detail"])
    editor.pick("clips", "rise")
    editor.settled(undo="Clip", playhead=0)
    editor.click("coherence")
    editor.settled(undo="Coherence")
    editor.click("ruler", 0.99)
    editor.settled(playhead=1.75)
    options = editor.save()["options"]
    assert (options["clip"], options["time"], options["coherence"]) == ("rise", 1.75, "off")
    # The film begins at its start, wherever the playhead is.
    editor.exported("rig-%04d.svg", "Numbered SVG frames")
    run("animate", "rig.drypoint", "--time", "0", "-o", "command-%04d.svg")
    assert len(frames_in("rig-*.svg")) == 8 and frames_in("rig-*.svg") == frames_in("command-*.svg")

    # An annotation leads back to its own moment.
    editor.click("Annotations")
    editor.click("More detail 1")
    editor.click("Go to Its View")
    editor.settled(playhead=0.5)
    assert "clip" not in editor.save()["options"]


def test_a_turntable_starts_where_it_did_wherever_the_playhead_rests(start):
    editor = start("ball.ply", *SMALL, "--view", "10,20")
    editor.keys(*["period"] * 6)
    editor.settled(playhead=1.5)
    editor.save("ball")
    assert abs(azimuth_of(drawn("ball.drypoint")) - 100) < 1e-3
    editor.exported("ball.mp4", "MP4 video")
    assert Path("ball.mp4").stat().st_size > 1000
    editor.keys("ctrl+shift+c")
    *words, output = shlex.split(editor.says("Copied: drypoint animate"))[2:]
    assert output == "ball.mp4"
    run(*words, "%02d.json")
    assert len(frames_in("??.json")) == 24 and abs(azimuth_of(json.loads(Path("00.json").read_text())) - 10) < 1e-3


def test_camera_keys(start):
    editor = start("ball.ply", *SMALL, "--view", "front")
    editor.keys("k")
    editor.settled(undo="Set camera key")
    editor.keys(*["period"] * 8)
    editor.settled(playhead=2)
    editor.keys("4")
    editor.settled(undo="View")
    editor.keys("k")
    editor.settled(undo="Set camera key")
    editor.keys(*["comma"] * 4)
    editor.settled(playhead=1)
    assert [key["time"] for key in editor.save("ball")["keyframes"]] == [0, 2]
    assert abs(azimuth_of(drawn("ball.drypoint")) - 45) < 1e-3
    editor.keys("Next")
    editor.settled(playhead=2)
    editor.keys("shift+k")
    editor.settled(undo="Remove camera key")
    assert [key["time"] for key in editor.save()["keyframes"]] == [0]


def test_a_cancelled_export_leaves_nothing(start):
    editor = start("ball.ply", *SMALL, "--frames", "1000000", "--turntable", "360")
    before = folder_contents()
    editor.export("long.mp4")
    editor.place("Exporting long.mp4")
    editor.click("Cancel")
    editor.says("cancelled")
    editor.settled()
    assert folder_contents() == before
    editor.export("long.gif")
    editor.place("Exporting long.gif")
    editor.keys("ctrl+q")
    editor.ended()
    assert folder_contents() == before


def test_frames_are_timed(start, capfd):
    editor = start("ball.ply", "--time-frames", "3", opens=False)
    editor.ended()
    times = json.loads(capfd.readouterr().out)
    assert times["triangles"] == 6240 and 0 < times["paint_ms"] < times["frame_ms"] < times["orbit_ms"]
