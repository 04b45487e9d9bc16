"""drypoint animate: frames, cameras, videos and failures."""

import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import BUILD, ROOT, drawn, folder_contents, ink_of, lumpy_ball, points_of, refused, run, write_ply
from PIL import Image
from rigs import SPHERE, animated, sliding_ball
from scipy.spatial.transform import Rotation

SMALL = "--size", "160x90"


@pytest.fixture(autouse=True)
def models(scratch):
    sliding_ball().save()
    points, faces = lumpy_ball(0.1, 24)
    write_ply("egg.ply", points * [3, 1, 0.6] + [5, 2, 0], faces)


def middles(frames):
    return [points_of(frame, "xyz")[:, 0].mean() for frame in frames]


def least_margin(frames):
    xy = np.concatenate([points_of(frame) for frame in frames]) / [frames[0]["width"], frames[0]["height"]]
    return min(xy.min(), 1 - xy.max())


def test_frames_follow_the_clock():
    flags = "rig.gltf", "--view", "front", "--ortho", "--fps", 4
    assert middles(animated(*flags)) == pytest.approx([0, 3, 6, 3], abs=0.1)
    assert middles(animated(*flags, "--time", 0.5, "--frames", 4)) == pytest.approx([6, 3, 0, 0], abs=0.1)
    assert middles(animated(*flags, "--time", 0.5, "--frames", 4, "--loop")) == pytest.approx([6, 3, 0, 3], abs=0.1)
    assert len(animated(*flags, "--clip", "rise")) == 8


@pytest.mark.parametrize("flags", [[], ["--ortho"], ["--clip", "rise"]])
def test_one_camera_holds_the_whole_clip_as_large_as_it_can(flags):
    frames = animated("rig.gltf", "--fps", 4, "--frames", 9, *flags)
    assert all(frame["camera"] == frames[0]["camera"] for frame in frames)
    assert least_margin(frames) == pytest.approx(0.05, abs=0.005)


def test_without_coherence_a_frame_is_what_draw_gives():
    for k, frame in enumerate(animated("rig.gltf", "--fps", 3, "--coherence", "off")):
        assert frame == drawn("rig.gltf", "--time", k / 3, "--framing", "clip")
    assert least_margin([drawn("rig.gltf", "--time", 0.5)]) == pytest.approx(0.05, abs=0.005)


@pytest.mark.parametrize("flags", [[], ["--ortho"], ["--view", "top"], ["--fov", "80"]])
def test_a_turntable_orbits_and_holds_the_model(flags):
    frames = animated("egg.ply", "--turntable", -360, "--frames", 24, "--size", "800x600", *flags)
    first = {key: np.array(value) for key, value in frames[0]["camera"].items()}
    for k, frame in enumerate(frames):
        turn = Rotation.from_euler("y", -15 * k, degrees=True)
        assert frame["camera"]["target"] == pytest.approx(first["target"])
        assert frame["camera"]["eye"] == pytest.approx(first["target"] + turn.apply(first["eye"] - first["target"]))
        assert frame["camera"]["up"] == pytest.approx(turn.apply(first["up"]))
    assert least_margin(frames) == pytest.approx(0.055, abs=0.01)


def test_on_a_turntable_the_model_stands_still_unless_a_clip_is_named():
    flags = "rig.gltf", "--turntable", 1, "--frames", 2, "--fps", 2, "--view", "front", "--ortho"
    assert middles(animated(*flags)) == pytest.approx([0, 0], abs=0.1)
    assert middles(animated(*flags, "--clip", "slide")) == pytest.approx([0, 6], abs=0.1)
    assert len(animated("egg.ply", "--fps", 1)) == 6


def write_document(*keys):
    document = {"format": "drypoint-document", "version": 1, "models": [{"path": "ball.ply"}], "keyframes": keys}
    write_ply("ball.ply", *SPHERE)
    Path("shot.drypoint").write_text(json.dumps(document))
    return "shot.drypoint"


def test_camera_keys_orbit_zoom_and_cut():
    path = write_document(
        {"time": 0, "view": "front"},
        {"time": 1, "view": [360, 0], "zoom": 16, "arrival": "linear"},
        {"time": 2, "eye": [0, 0, 4], "target": [0, 0, 0], "up": [1, 1, 0], "fov": 40, "arrival": "cut"},
        {"time": 3, "eye": [9, 0, 0], "target": [0, 0, 0], "fov": 40},
    )
    run("draw", path, "-o", "copy.drypoint")
    cameras = [frame["camera"] for frame in animated("copy.drypoint", "--fps", 4, "--frames", 13)]
    eyes = np.array([camera["eye"] for camera in cameras])
    around = np.array([[0, 0, 1], [1, 0, 0], [0, 0, -1], [-1, 0, 0], [0, 0, 1]])
    assert eyes[:5] == pytest.approx(eyes[0, 2] * around, abs=1e-3)
    slopes = [np.tan(np.radians(camera["fov"]) / 2) for camera in cameras[:5]]
    assert slopes == pytest.approx(np.tan(np.radians(15)) / 2 ** np.arange(5))
    assert cameras[7] == cameras[4]
    assert eyes[8::2] == pytest.approx(np.array([[0, 0, 4], [18**0.5, 0, 18**0.5], [9, 0, 0]]))
    assert cameras[8]["up"] == pytest.approx([0.5**0.5, 0.5**0.5, 0])
    assert np.degrees(np.arctan2(eyes[9, 0], eyes[9, 2])) == pytest.approx(90 * (3 / 16 - 2 / 64))
    assert len(animated(path, "--fps", 2)) == 6


@pytest.mark.parametrize(
    ("key", "saying"),
    [
        ({"time": 0}, "after"),
        ({"time": 1, "zom": 2}, "zoom"),
        ({"time": 1, "fov": 200}, "fov"),
        ({"time": 1, "ortho-height": 2}, "parallel"),
        ({"time": 1, "eye": [1, 1, 1], "target": [1, 1, 1]}, "eye is at the target"),
    ],
)
def test_a_bad_camera_key_is_named(key, saying):
    path = write_document({"time": 0}, key)
    refused(1, "animate", path, "-o", "%d.svg", saying=[path, "keyframes[1]", saying])


def test_frames_are_numbered_as_the_pattern_says():
    names = {"a%d.svg": "a1.svg", "%s%n 5%%_%03d.png": "%s%n 5%_001.png", "new%d/%2d.pdf": "new%d/ 1.pdf"}
    run("animate", "rig.gltf", *SMALL, "--frames", 2, *[word for pattern in names for word in ("-o", pattern)])
    assert all(Path(name).stat().st_size > 0 for name in names.values())
    assert "older" in run("animate", "rig.gltf", "--frames", 1, "-o", "a%d.svg").stderr
    for pattern in "a.png", "%d%d.png", "%s.png", "%999d.png":
        refused(2, "animate", "rig.gltf", "-o", pattern, saying=[pattern, "%04d"])
    refused(2, "animate", "rig.gltf", "-o", "fresh/%d.jpg", saying=[".png"])
    refused(1, "animate", "rig.gltf", "-o", "no/such/%d.png", saying=["no/such"])


@pytest.mark.parametrize(("extension", "size"), [("mp4", (162, 92)), ("webm", (161, 91)), ("gif", (161, 91))])
def test_a_video_shows_the_frames(extension, size):
    name = f"-pipe:1 $(a); %d.{extension}"
    run("animate", "rig.gltf", "--size", "161x91", "--fps", 5, "--line-width", 2, f"--output={name}", "-o", "%d.png")
    command = ["ffmpeg", "-v", "error", "-i", f"file:{name}", "-f", "rawvideo", "-pix_fmt", "gray", "-r", "5", "-"]
    pixels = np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.uint8)
    frames = pixels.reshape(-1, size[1], size[0])
    assert len(frames) == 5 and not list(Path().glob(".*"))
    for k, frame in enumerate(frames):
        expected = np.asarray(Image.open(f"{k}.png").convert("L"), float)
        assert ink_of(f"{k}.png").max() > 0.5
        assert np.abs(frame[:91, :161] - expected).max() <= (1 if extension == "gif" else 60)
        assert frame[-1].min() > 250 and frame[:, -1].min() > 250


def test_a_missing_ffmpeg_is_told_before_the_model_is_read(monkeypatch):
    monkeypatch.setenv("PATH", str(Path.cwd()))
    refused(1, "animate", "absent.ply", "-o", "a.mp4", saying=["a.mp4", "ffmpeg", "apt install ffmpeg"])


def test_a_failing_ffmpeg_is_quoted(monkeypatch):
    Path("ffmpeg").write_text("#!/bin/sh\necho Unknown encoder >&2\nexit 1\n")
    Path("ffmpeg").chmod(0o755)
    Path("a.mp4").write_text("a good video")
    monkeypatch.setenv("PATH", str(Path.cwd()))
    refused(1, "animate", "rig.gltf", "-o", "a.mp4", saying=["a.mp4", "Unknown encoder"])


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.gif", "a%d.svg"])
def test_a_full_disk_harms_nothing(name):
    Path(name.replace("%d", "0")).write_text("good")
    before = folder_contents()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (900, 900))

    result = run("animate", "egg.ply", *SMALL, "--frames", 8, "-o", name, status=1, preexec_fn=limit)
    assert "File too large" in result.stderr
    assert folder_contents() == before


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_whole_frames_and_the_old_video(interrupt):
    Path("a.gif").write_text("good")
    words = [BUILD / "drypoint", "animate", "egg.ply", *SMALL, "--frames", "1000000", "-o", "a.gif", "-o", "%d.json"]
    with subprocess.Popen(words, preexec_fn=lambda: signal.signal(interrupt, signal.SIG_DFL)) as process:
        while not Path("5.json").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(interrupt)
    assert process.returncode == -interrupt
    assert Path("a.gif").read_text() == "good" and not list(Path().glob(".*"))
    assert all(json.loads(path.read_text())["strokes"] for path in Path().glob("*.json"))


def test_memory_does_not_grow_with_the_frames(monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "quarantine_size_mb=0")

    def peak_kilobytes(frames):
        words = ["drypoint", "animate", "rig.gltf", *SMALL, "--loop", "--frames", str(frames), "-o", f"{frames}/%d.svg"]
        _, status, usage = os.wait4(os.posix_spawn(BUILD / "drypoint", words, os.environ), 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak_kilobytes(1000) < peak_kilobytes(50) + 1000


def test_every_clip_of_the_shared_models_plays():
    folder = ROOT.parent / "shared/animated"
    if not folder.exists():
        pytest.skip(f"{folder} is absent")
    for model in sorted([*folder.glob("*.glb"), *folder.glob("*.fbx"), *folder.glob("*/*.gltf")]):
        for clip in json.loads(run("info", model, "--json").stdout)["clips"]:
            frames = animated(model, "--clip", clip["name"], "--fps", 3 / clip["seconds"], "--size", "480x270")
            assert len(frames) == 3 and least_margin(frames) > 0.04, (model, clip)
            moves = any(not np.array_equal(points_of(frame), points_of(frames[0])) for frame in frames)
            assert moves or clip["name"].endswith("Base"), (model, clip)
