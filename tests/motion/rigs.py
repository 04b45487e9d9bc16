"""Small animated glTF files, and the frames that the command makes of them."""

import base64
import json
import shutil
from pathlib import Path

import numpy as np
from harness import lumpy_ball, run

SPHERE = lumpy_ball(0, 24)


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def numbers(self, values, dtype="<f4"):
        array = np.array(values, dtype).reshape(len(values), -1)
        uri = "data:application/octet-stream;base64," + base64.b64encode(array.tobytes()).decode()
        buffer = self.add("buffers", uri=uri, byteLength=array.nbytes)
        return self.add(
            "accessors",
            bufferView=self.add("bufferViews", buffer=buffer, byteLength=array.nbytes),
            componentType={"<f4": 5126, "<u2": 5123}[dtype],
            type={1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[array.shape[1]],
            count=len(array),
        )

    def mesh(self, points, faces, weights=None, morph=None):
        """`weights` has a column for each of up to four joints."""
        attributes = {"POSITION": self.numbers(points)}
        if weights is not None:
            attributes["JOINTS_0"] = self.numbers([range(4)] * len(points), "<u2")
            attributes["WEIGHTS_0"] = self.numbers(np.pad(weights, [(0, 0), (0, 4 - weights.shape[1])]))
        targets = [] if morph is None else [{"POSITION": self.numbers(morph)}]
        primitive = {"attributes": attributes, "indices": self.numbers(np.ravel(faces), "<u2"), "targets": targets}
        return self.add("meshes", primitives=[primitive])

    def clip(self, name, *channels, interpolation="LINEAR"):
        """A channel is a node or None, a path or a pointer, times and values."""
        samplers, targets = [], []
        for node, path, times, values in channels:
            pointer = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": path}}}
            targets.append(
                {"sampler": len(samplers), "target": pointer if node is None else {"node": node, "path": path}}
            )
            samplers.append(
                {"input": self.numbers(times), "output": self.numbers(values), "interpolation": interpolation}
            )
        self.add("animations", name=name, samplers=samplers, channels=targets)

    def save(self, path="rig.gltf"):
        Path(path).write_text(json.dumps(self.json))
        return path


def sliding_ball():
    """It goes 6 along x and back in a second, in the clip "slide"; in "rise" it grows."""
    gltf = Gltf()
    ball = gltf.add("nodes", name="ball", mesh=gltf.mesh(*SPHERE))
    gltf.clip("slide", (ball, "translation", [0, 0.5, 1], [[0, 0, 0], [6, 0, 0], [0, 0, 0]]))
    gltf.clip("rise", (ball, "scale", [0, 2], [[1, 1, 1], [3, 3, 3]]))
    return gltf


def bounds_of(*words):
    return np.array(json.loads(run("info", *words, "--json").stdout)["bounds"])


def animated(*words):
    shutil.rmtree("frames", ignore_errors=True)
    run("animate", *words, "-o", "frames/%04d.json")
    return [json.loads(path.read_text()) for path in sorted(Path("frames").iterdir())]
