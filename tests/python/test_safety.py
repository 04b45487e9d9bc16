"""Nothing may crash or hang the interpreter. Each case runs in one of its own, in which freed memory is spoiled."""

import os
import subprocess
import sys

import pytest

PRELUDE = """
import copy, ctypes, gc, multiprocessing, os, pickle, resource, signal, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
import numpy as np
import drypoint
from harness import lumpy_ball

def ink(drawing):
    return drawing.points().xy.tobytes()

model = drypoint.load("ball.ply", size=(480, 270))
"""


def alone(source, prelude=""):
    spoiling = {"GLIBC_TUNABLES": "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0"}
    threads = {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive", "OPENBLAS_NUM_THREADS": "1"}
    command = sys.executable, "-X", "faulthandler", "-W", "ignore:This process", "-c", prelude + PRELUDE + source
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, env=os.environ | spoiling | threads)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_everything_outlives_its_owner():
    alone("""
drawing, frames, sheet, maps = model.draw(), model.animate(frames=2), model.plate(), model.maps()
stroke, xy, depth = model.draw(view="top").strokes[0], model.draw(view="left").strokes[0].xy[1:], maps.depth
copied = pickle.loads(pickle.dumps(drawing)).strokes[0].xyz
state = lambda: [drawing.to_bytes("json"), sheet.to_bytes("svg"), *(a.tobytes() for a in (stroke.u, xy, depth, copied))]
before = state()
for azimuth in range(5):
    model.draw(view=(azimuth, 0))
del model, maps
gc.collect()
assert len(list(frames)) == 2 and state() == before
""")


def test_cycles_and_finalisers_that_use_what_is_being_collected():
    alone("""
class Holder:
    def __del__(self):
        survivors.extend(self.uses)

survivors = []
for _ in range(3):
    other = drypoint.load("ball.ply", size=99)
    holder, drawing = Holder(), other.draw()
    holder.cycle = holder
    holder.uses = [other.draw, other.info, other.animate().__next__, drawing.points, drawing.strokes[0].__repr__,
                   drawing.strokes[0].xy.sum, other.plate()._repr_png_]
    del other, holder, drawing
    gc.collect()
assert len(survivors) == 21
for use in survivors:
    try:
        use()
    except (TypeError, AttributeError):
        pass
""")


def test_memory_is_given_back():
    alone("""
def work():
    other = drypoint.load("ball.ply", size=300, light="head", style={"rules": []})
    pickle.loads(pickle.dumps(other.draw(underlay="shading"))), other.maps(), next(other.animate()), other.views(99)

class Info(ctypes.Structure):
    _fields_ = [("fields", ctypes.c_size_t * 10)]
mallinfo = ctypes.CDLL(None).mallinfo2
mallinfo.restype = Info
def used_after(rounds):
    for _ in range(rounds):
        work()
    fields = mallinfo().fields
    return fields[4] + fields[7]

gc.disable()
before = used_after(4)
assert used_after(10) - before < 1_000_000  # one round takes over 4 MB
""")


def test_threads_share_a_model():
    alone("""
height = model.vertices[:, 1]
fields = np.sin(5 * height), np.sin(6 * height)
jobs = [dict(view=(40 * i, 0), lines="pel", shading=fields[i % 2], smooth=0.01 * (i % 3)) for i in range(12)]
expected = [ink(model.draw(**job)) for job in jobs]
shared = model.draw()
with ThreadPoolExecutor(4) as pool:
    assert list(pool.map(lambda job: ink(model.draw(**job)), jobs)) == expected
    assert len(set(pool.map(shared.to_bytes, ["png"] * 6))) == 1
    frames = model.animate(frames=8)
    assert sum(pool.map(lambda _: sum(1 for _ in frames), range(4))) == 8
""")


def test_other_threads_run_during_a_call():
    alone("""
steps, stages = [], []
def step():
    while True:
        steps.append(time.sleep(0.0001))
threading.Thread(target=step, daemon=True).start()
sys.setswitchinterval(1000)  # so the other thread runs only where this one lets it
large = drypoint.Model(*lumpy_ball(rings=200), threads=1)
large.draw(progress=lambda *_: stages.append(len(steps)))
assert stages[-1] > stages[0]
""")


def test_progress_can_stop_the_work_but_not_use_the_model():
    alone("""
expected, heard = ink(drypoint.load("ball.ply", size=(480, 270)).draw()), []
stops = (lambda *_: 1 / 0, ZeroDivisionError), (lambda *_: model.select("ball"), RuntimeError), (1, TypeError)
for progress, kind in stops:
    try:
        model.draw(progress=progress)
    except kind:
        continue
    raise AssertionError(kind)
other = copy.copy(model)
assert ink(model.draw(progress=lambda stage, done: heard.append((done, other.draw())))) == expected
assert heard and all(0 <= done <= 1 for done, _ in heard)
""")


def test_ctrl_c_at_any_moment_leaves_the_model_usable():
    alone("""
expected, inside = ink(model.draw()), 0
signal.signal(signal.SIGALRM, signal.default_int_handler)
import traceback
sys.unraisablehook = lambda unraisable: None  # Python drops an interrupt that comes during a finaliser
for trial in range(40):
    try:
        signal.setitimer(signal.ITIMER_REAL, 1e-5 * 1.2**trial, 0.2)
        while True:
            model.draw(crease_angle=80 + time.time() % 1)  # prepared anew each time
    except KeyboardInterrupt:
        signal.setitimer(signal.ITIMER_REAL, 0)
        inside += "_report" in traceback.format_exc()
    assert ink(model.draw()) == expected
assert inside, "no interrupt stopped a preparation"
""")


WORKERS = """
with open("large.obj", "w") as file:  # which several threads read
    file.write("v 0 0 0\\nv 1 0 0\\nv 0 1 0\\nf 1 2 3\\n" + "v 0.123456789 0.123456789 0.123456789\\n" * 200000)

def work(azimuth):
    drypoint.load("large.obj")
    return [each.draw(view=(azimuth, 0), threads=n) for each, n in [(model, 2), (kept, 0), (copy.copy(model), 0)]]

kept = drypoint.load("ball.ply", size=(480, 270), backend="cpu")
expected = [ink(work(azimuth)[0]) for azimuth in (0, 90)]
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert [set(map(ink, each)) for each in pool.map_async(work, (0, 90)).get(100)] == [{each} for each in expected]
"""


@pytest.mark.parametrize("prelude", ["", "import ctypes; ctypes.CDLL('./other.so', ctypes.RTLD_GLOBAL)"])
def test_forked_workers_after_threads_have_started(prelude):
    """The second time, another copy of OpenMP stands in the global scope, as PyTorch's does."""
    with open(subprocess.check_output(["gcc", "-print-file-name=libgomp.so.1"], text=True).strip(), "rb") as file:
        library = file.read().replace(b"libgomp.so.1\0", b"libpmog.so.1\0")
    with open("other.so", "wb") as file:
        file.write(library)
    alone(WORKERS, prelude)


def test_a_fork_and_an_exit_while_threads_draw():
    alone("""
expected = ink(model.draw())
def draw_for_ever(each):
    while True:
        each.draw(crease_angle=80 + time.time() % 1).image()
for each in model, copy.copy(model):
    threading.Thread(target=draw_for_ever, args=[each], daemon=True).start()
for _ in range(10):
    time.sleep(0.003)
    if (child := os.fork()) == 0:
        signal.alarm(60)
        os._exit(ink(model.draw()) != expected)
    assert os.waitpid(child, 0)[1] == 0
""")


def test_a_forked_worker_does_without_its_parents_opencl():
    alone("""
expected = ink(model.draw(backend="opencl"))
if (child := os.fork()) == 0:
    signal.alarm(60)
    assert ink(model.draw()) == expected
    try:
        model.draw(backend="opencl")
    except drypoint.DeviceError as error:
        del model
        os._exit("spawn" not in str(error))
    os._exit(1)
assert os.waitpid(child, 0)[1] == 0
""")


def test_spawned_workers_get_models_and_return_drawings():
    alone("""
import functools
with multiprocessing.get_context("spawn").Pool(1) as pool:
    assert ink(pool.apply(functools.partial(model.draw, view="top"))) == ink(model.draw(view="top"))
""")


def test_running_out_of_memory_is_an_exception():
    alone("""
expected = ink(model.draw())
limits = resource.getrlimit(resource.RLIMIT_AS)
resource.setrlimit(resource.RLIMIT_AS, (int(open("/proc/self/statm").read().split()[0]) * 4096 + 2**28, limits[1]))
for work in lambda: model.maps(size=16384), lambda: model.draw(size=16384, underlay="shading"):
    try:
        work()
        raise AssertionError("it fitted")
    except MemoryError as error:
        assert isinstance(error, drypoint.Error)
assert ink(model.draw()) == expected
""")


def test_any_value_for_any_parameter():
    """Each call either works or raises."""
    calls = alone("""
import inspect, warnings
warnings.simplefilter("ignore")
VALUES = [None, -1, 0, 1e308, float("nan"), 10**30, "", "%s%n", "\\udcff", b"x", [], [[]], {}, {1: 2}, (np.inf, 0),
          (0, 0, 0), (1e30, 1e30, 1e-30), np.zeros((3, 3)), np.ones(()), object(), [None], max, model]
small = drypoint.Model(*lumpy_ball(rings=4), size=40, threads=1)
drawing, camera, count = small.draw(), small.camera(), 0
usual = dict(points=[[20, 20], [25, 20]], views=2, path="a.json", format="svg", id=1, degrees=1, eye=(0, 0, 5),
             target=(0, 0, 0), intrinsics=(9, 9, 9, 9), size=(9, 9), pose=np.eye(4), drawings=[drawing],
             source="ball.ply", vertices=np.eye(3), faces=[[0, 1, 2]])
methods = [getattr(each, name) for each in (small, drawing, camera) for name in dir(each) if name[0] != "_"]
classes = [getattr(drypoint, name) for name in "Model Camera Drawing Sheet Stroke Strokes Animation save_film".split()]
for function in filter(callable, methods + classes):
    names = [name for name in inspect.signature(function).parameters if name != "options"]
    for name in names + (list(drypoint.Options.__annotations__) if function == small.draw else []):
        for value in VALUES:
            count += 1
            try:
                result = function(**{each: usual.get(each) for each in names if each in usual} | {name: value})
                repr(result)
                if isinstance(result, drypoint.Camera):
                    result.pose(), small.draw(camera=result)
            except (ValueError, TypeError, LookupError, OSError, AttributeError, OverflowError):
                pass
print(count)
""")
    assert int(calls) > 2000
