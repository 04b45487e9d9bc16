"""The command and the portable benchmark, with PoCL and with no OpenCL at all."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT, drawn, lumpy_ball, refused, run, write_ply

SHARED = ROOT.parent / "shared"


@pytest.fixture(autouse=True)
def with_pocl(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DRYPOINT_OPENCL", "libpocl.so.2")
    write_ply("ball.ply", *lumpy_ball(rings=30))


def libraries_of(program):
    listing = subprocess.run(["readelf", "-d", BUILD / program], capture_output=True, text=True, check=True).stdout
    return set(re.findall(r"NEEDED.*\[lib(\w+)", listing))


def test_the_command_runs_without_opencl(monkeypatch):
    assert "OpenCL" not in libraries_of("drypoint")
    monkeypatch.setenv("DRYPOINT_OPENCL", "libAbsent.so.1")
    listed = json.loads(run("devices", "--json").stdout)
    assert listed["processor"].startswith("cpu ") and listed["opencl"] == [] and "libAbsent.so.1" in listed["problem"]
    assert "no OpenCL" in run("devices").stdout
    refused(1, "draw", "ball.ply", "--backend", "opencl", "-o", "x.svg", saying=["no OpenCL", "libAbsent.so.1"])
    assert drawn("ball.ply")["strokes"]


def test_devices_are_found_through_the_loader(monkeypatch):
    direct = json.loads(run("devices", "--json").stdout)["opencl"]
    assert [(device["gpu"], device["exact"], device["problem"]) for device in direct] == [(False, True, None)]
    monkeypatch.delenv("DRYPOINT_OPENCL")
    assert direct[0]["name"] in run("devices").stdout


def test_nvidias_library_is_found_without_a_vendor_file(monkeypatch):
    Path("libnvidia-opencl.so.1").symlink_to(BUILD / "tests/opencl/libmock_opencl.so")
    Path("vendors").mkdir()
    monkeypatch.delenv("DRYPOINT_OPENCL")
    monkeypatch.setenv("OCL_ICD_VENDORS", os.path.abspath("vendors"))
    monkeypatch.setenv("LD_LIBRARY_PATH", os.getcwd())
    assert len(json.loads(run("devices", "--json").stdout)["opencl"]) == 1


def test_bench_names_the_device_and_times_each_pass():
    words = ["bench", "ball.ply", "--lines", "pel", "--views", 2]
    device, processor = (json.loads(run(*words, "--json", "--backend", name).stdout) for name in ("opencl", "cpu"))
    assert device["backend"] == "opencl" and device["device"] and processor["device"] is None
    assert device["segments"] == processor["segments"] > 0
    assert {"diffuse", "shade_gradient", "strength_slope", "trace_zeros", "read_back"} <= device["passes_ms"].keys()
    assert "trace_zeros" in run(*words).stdout


def test_the_benchmark_is_portable_and_checks_every_family():
    assert libraries_of("gpu_bench") <= {"c", "m", "dl", "pthread", "asan", "ubsan"}
    table = run(10000, program="gpu_bench").stdout
    assert "NOT A GPU" in table and "The back ends agree." in table
    assert len(re.findall(r"1\.00000 +1\.00000", table)) == 2 * 22 + 2
    assert "triangles" in run("many", program="gpu_bench", status=1).stderr


@pytest.mark.parametrize(
    "model, flags",
    [
        ("models/bunny.ply", ["--lines", "contour,border,pel,apparent-ridge,suggestive-contour,ridge"]),
        ("models/engine.glb", []),
        ("animated/BrainStem.glb", ["--time", 3]),
        ("animated/CesiumMan.glb", ["--time", 0.7, "--shading", "exaggerated"]),
    ],
)
def test_real_models_are_drawn_alike(model, flags):
    if not (SHARED / model).exists():
        pytest.skip(f"{SHARED / model} is absent")
    words = [SHARED / model, "--threads", 1, *flags, "--backend"]
    assert drawn(*words, "opencl") == drawn(*words, "cpu")
