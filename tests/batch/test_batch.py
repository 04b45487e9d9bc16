"""What a batch writes, and what it does again."""

import json
import os
import shutil
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from batches import SMALL, batch, contents, items
from harness import lumpy_ball, refused, run, write_ply
from parts import write_cube, write_growing_box
from PIL import Image


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.pictures, self.text = set(), [], [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [unquote(value.split("#")[0]) for name, value in attrs if name in ("href", "src")]
        self.pictures += [unquote(value) for name, value in attrs if name == "src"]

    def handle_data(self, data):
        self.text += data


def column(key, folder="out"):
    return [item[key] for item in items(folder)]


def test_each_item_is_what_draw_gives_for_its_camera_and_options():
    words = ["--detail", 0.8, "--style", "pencil", "--light", "from=x", "--light", "head", "--maps", "all"]
    assert batch("models", "--views", 2, "--views", "top", "--format", "png,svg,json,pdf", *words) == (6, 0, 0)
    assert column("view") == ["000", "001", "002-top"] * 2 and column("angles")[:3] == [[30, 20], [210, 20], [0, 90]]
    for item in items()[1::2]:
        Path("item.json").write_text(json.dumps(item))
        options = [(k, v) for k, vs in item["options"].items() for v in (vs if isinstance(vs, list) else [vs])]
        outputs = [word for kind in ("png", "svg", "json", "pdf") for word in ("-o", f"alone.{kind}")]
        run(
            "draw",
            item["model"],
            "--camera",
            "item.json",
            "--maps",
            "all",
            *(f"--{k}={v}" for k, v in options),
            *outputs,
        )
        assert len(item["files"]) == 9 and item["status"] == "ok"
        for suffix, path in item["files"].items():
            assert Path("out", path).read_bytes() == Path(f"alone.{suffix}").read_bytes(), path
        drawing = json.loads(Path("alone.json").read_text())
        assert item["pinhole"] == drawing["pinhole"] and item["strokes"] == len(drawing["strokes"])
    run("draw", "models/b.ply", *SMALL, *words, "--view", "210,20", "-o", "alone.png")
    assert Path("alone.png").read_bytes() == Path("out/b.ply/001.png").read_bytes()


def test_threads_and_workers_change_no_byte():
    for folder, words in {"one": [], "two": ["--threads", 2], "few": ["--threads", 3, "--workers", 1]}.items():
        batch("models", "--views", 5, "--maps", "normal.npz", *words, folder=folder)
    assert contents(Path("one")) == contents(Path("two")) == contents(Path("few"))


def test_only_what_has_changed_is_drawn_again():
    words = ["models", "--views", "random:3"]
    assert batch(*words) == (6, 0, 0)
    times = {path: path.stat().st_mtime_ns for path in Path("out").glob("*/*")}
    os.utime("models/a.ply", (1, 1))
    assert batch(*words, "--threads", 2, "--timeout", 50) == (0, 6, 0)
    assert times == {path: path.stat().st_mtime_ns for path in times}

    write_ply("models/a.ply", *lumpy_ball(0.15, 12))  # of the same size and date
    os.utime("models/a.ply", (1, 1))
    assert batch(*words) == (3, 3, 0)
    Path("out/a.ply/000.png").unlink()
    Path("out/b.ply/001.png").write_bytes(b"")
    with Path("out/b.ply/items.jsonl").open("a") as records:
        records.write('{"model": "torn')
    assert batch(*words) == (2, 4, 0)
    assert batch("models", "--views", "random:4") == (2, 6, 0)
    assert batch(*words, "--detail", 0.6) == (6, 0, 0)
    assert batch("./models/", "--views", 2, "--format", "svg") == (4, 0, 0)
    assert batch("models", "--views", 2, "--format", "svg") == (0, 4, 0)
    batch("models", "--views", 2, "--format", "svg", folder="fresh")
    assert contents(Path("out")) == contents(Path("fresh"))


def test_a_change_in_any_file_that_an_item_draws_on_counts():
    write_growing_box("box.gltf")
    Path("style.json").write_text('{"extends": "ink", "ground": "#eeeeee"}')
    Path("camera.json").write_text('{"eye": [0, 0, 1], "target": [0, 0, 0], "up": [0, 1, 0], "fov": 30}')
    words = ["box.gltf", "--style", "style.json", "--camera", "camera.json"]
    assert batch(*words) == (1, 0, 0) and batch(*words) == (0, 1, 0)
    tenth = np.float32(0.1).tobytes()
    for name, old, new in (
        ("box.bin", tenth, bytes(2) + tenth[2:]),
        ("style.json", b"eee", b"ddd"),
        ("camera.json", b"30", b"40"),
    ):
        Path(name).write_bytes(Path(name).read_bytes().replace(old, new))
        assert batch(*words) == (1, 0, 0), name


def test_a_document_keeps_its_options_under_the_flags():
    run("draw", "models/a.ply", "--style", "brush", "--detail", 0.9, "--eye", "0,0,5", "-o", "a.drypoint")
    assert batch("a.drypoint", "--detail", 0.5) == (1, 0, 0)
    run("draw", "a.drypoint", *SMALL, "--detail", 0.5, "-o", "alone.png")
    assert Path("alone.png").read_bytes() == Path("out/a.drypoint/000.png").read_bytes()
    shutil.copy("models/b.ply", "models/a.ply")
    assert batch("a.drypoint", "--detail", 0.5) == (1, 0, 0)
    assert batch("a.drypoint", "--views", 2) == (2, 0, 0) and column("options")[0]["style"] == "brush"


def test_models_of_one_name_do_not_collide():
    for path in "x/models/a.ply", "y/models/a.ply", "y/index.html":
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy("models/a.ply", path)
    write_cube("models/a.stl")
    Path("models/._a.ply").write_text("left by macOS")
    Path("models/notes.md").write_text("no model")
    Path("models/loop").symlink_to(".")
    assert batch("models", "models/a.ply", "x/models/a.ply", "y/models", "y/index.html") == (6, 0, 0)
    here = Path.cwd().name
    assert set(column("name")) == {
        f"{here}/models/a.ply",
        "x/models/a.ply",
        "y/models/a.ply",
        "a.stl",
        "b.ply",
        "y/index.html",
    }


def test_lists_as_people_save_them():
    Path("models/all.txt").write_bytes(b'\xef\xbb\xbf# mine\r\na.ply \r\n\r\n"models/b.ply"\r\n../gone/../../c.ply')
    assert batch("models/all.txt", status=1) == (2, 0, 1)
    assert "No such file" in items()[2]["error"] and sorted(os.listdir()) == ["models", "out"]
    assert batch("--list", "-", input="models/a.ply\nmodels\n") == (0, 2, 0)
    assert batch("--list", "-", input="models/a.ply\rmodels/b.ply\r") == (0, 2, 0)
    Path("wide.txt").write_text("models/a.ply\n", encoding="utf-16")
    refused(1, "batch", "wide.txt", "-o", "other", saying=["wide.txt", "UTF-8"])


def test_odd_names_stay_text():
    names = ["<script>\"a\" & 'b'.ply", "50%20 #1?.ply", "\u00e9t\u00e9 \U0001f407.PLY", "new\nline.ply", "%04d.ply"]
    names += [os.fsdecode(b"latin\xe9.ply"), os.fsdecode(b"latin\xe8.ply"), "latin\ufffdE9.ply"]
    Path("odd").mkdir()
    for name in names:
        shutil.copy("models/b.ply", Path("odd", name))
    Path("odd/<b>broken.ply").write_text("<i>")
    assert batch("odd", status=1) == (len(names), 0, 1) and batch("odd", status=1) == (0, len(names), 1)
    assert set(names[:3]) < set(column("name"))
    page = Page("out/index.html")
    assert len(set(page.pictures)) == len(names) and all(Path("out", link).is_file() for link in page.links)
    assert not page.tags & {"script", "b", "i"} and names[0] in page.text and "odd/<b>broken.ply" in page.text


def test_the_sheet_has_pages_and_previews():
    batch("models", "--views", 401, "--size", "8x8", "--lines", "border")
    pages = [Page("out/index.html"), Page("out/index-2.html")]
    assert [len(page.pictures) for page in pages] == [401, 401] and "index-2.html" in pages[0].links
    batch("models", "--format", "json", "--size", "1280x640")
    assert not Path("out/index-2.html").exists()
    preview = Image.open(Path("out", Page("out/index.html").pictures[0]))
    assert preview.size == (320, 160) and preview.convert("L").getextrema()[0] < 150


def test_rings():
    write_cube()
    batch("cube.stl", "--views", "ring:3:azimuth=0:elevation=-10,40:together", "--views", "ring:2:distance=500")
    assert column("angles")[:6] == [[a, e] for e in (-10, 40) for a in (0, 120, 240)]
    assert all(camera["target"] == [50, 50, 50] for camera in column("camera"))
    offsets = np.array([camera["eye"] for camera in column("camera")]) - 50
    distances = np.linalg.norm(offsets, axis=1)
    assert np.ptp(distances[:6]) < 1e-9 and np.allclose(distances[6:], 500)
    assert np.allclose(offsets[3] / distances[3], [0, -np.cos(np.radians(40)), np.sin(np.radians(40))])
    corners = np.array([[x, y, z, 1] for x in (0, 100) for y in (0, 100) for z in (0, 100)]).T
    seen = [np.array(p["intrinsics"]) @ (np.array(p["extrinsics"]) @ corners)[:3] for p in column("pinhole")[:6]]
    assert max(abs(each[1] / each[2] - 31.5).max() for each in seen) == pytest.approx(0.9 * 32)


def test_random_views_are_seeded_and_even():
    def angles(views):
        Path("gone.ply").write_text("")
        Path("lost.ply").write_text("")
        batch("gone.ply", "lost.ply", "--views", views, status=1)  # even a failed item has its angles
        return np.reshape(column("angles"), (2, -1, 2))

    first = angles("random:2000:seed=5")
    assert (angles("random:9:seed=5") == first[:, :9]).all() and (angles("random:9:seed=6") != first[:, :9]).all()
    assert (first[0] != first[1]).mean() > 0.99
    for even in first[0, :, 0] / 360, (np.sin(np.radians(first[0, :, 1])) + 1) / 2:
        assert abs(np.sort(even) - np.linspace(0, 1, 2000)).max() < 0.04
    band = angles("random:200:elevation=10,50:azimuth=-20,20:shared")
    assert (band[0] == band[1]).all() and np.allclose([band[0].min(0), band[0].max(0)], [[-20, 10], [20, 50]], atol=2)


def test_a_file_of_cameras_gives_the_views_and_the_size():
    poses = [[[1, 0, 0, x], [0, 1, 0, 0], [0, 0, 1, 5], [0, 0, 0, 1]] for x in (0, 0.5)]
    nerf = {
        "w": 80,
        "h": 60,
        "fl_x": 90,
        "fl_y": 95,
        "cx": 41,
        "cy": 28,
        "frames": [{"transform_matrix": p} for p in poses],
    }
    Path("transforms.json").write_text(json.dumps(nerf))
    run("batch", "models/a.ply", "--views", "transforms.json", "--convention", "opengl", "-o", "out")
    assert np.allclose([each["pose"] for each in column("pinhole")], poses)
    assert np.allclose(column("pinhole")[1]["intrinsics"], [[90, 0, 41], [0, 95, 28], [0, 0, 1]])
    assert Image.open("out/a.ply/001.png").size == (80, 60)


@pytest.mark.parametrize(
    ("status", "words", "saying"),
    [
        (2, ["models"], "no output"),
        (2, ["models", "-o", "out", "--views", "0"], "ring:N"),
        (2, ["models", "-o", "out", "--views", "ring:4:elevation=91"], "ring:N"),
        (2, ["models", "-o", "out", "--views", "ring:90000:elevation=0,9"], "100000"),
        (2, ["models", "-o", "out", "--views", "4", "--eye", "0,0,4"], "cannot be combined"),
        (2, ["models", "-o", "out", "--format", "mp4"], "png, svg"),
        (2, ["models", "-o", "out", "--memory", "4"], "500M"),
        (2, ["models", "-o", "models"], "both an input and the output"),
        (1, ["models", "-o", "out", "--camera", "site/index.html"], "not JSON"),
        (1, ["modles", "-o", "out"], "modles: No such file"),
        (1, ["site", "-o", "out"], "found no models"),
        (1, ["models", "-o", "site"], "not from a batch"),
        (1, ["models", "-o", "models/a.ply"], "cannot write"),
    ],
)
def test_wrong_calls_write_nothing(status, words, saying):
    Path("site").mkdir()
    Path("site/index.html").write_text("<h1>Mine</h1>")
    refused(status, "batch", *words, saying=[saying])
    assert contents(Path("site")).keys() == {"index.html"}
