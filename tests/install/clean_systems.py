"""The wheel, the .deb and `pip install` from git, each on a fresh, minimal Debian 12. `make test-packages` runs it.

It needs root, Debian's mirror and PyPI. The packages are those in the build's dist folder, and git's are as committed.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BUILD, ROOT, lumpy_ball, run, write_ply
from installed import examples

APT = "apt-get install -qy --no-install-recommends -o Dpkg::Options::=--force-unsafe-io"
PIP = "venv/bin/pip install --no-index --find-links wheels"
SCRIPT = """
import drypoint
model = drypoint.load("bunny.ply")
model.draw(view=(20, 15)).save("bunny.svg")
model.plate(unit="mm").save("plate.png")
assert drypoint.load("triangle.dxf").info()["triangles"] == 1  # by assimp
"""
TRIANGLE = "0 SECTION 2 ENTITIES 0 3DFACE 10 0 20 0 30 0 11 1 21 0 31 0 12 0 22 1 32 0 13 0 23 1 33 0 0 ENDSEC 0 EOF "


class System:
    def __init__(self, root):
        self.root, self.home = root, root / "root"

    def run(self, script, status=0):
        """With nothing of this environment, and with mounts that end when the script does."""
        enter = 'mount --rbind /proc "$0/proc"; mount --rbind /dev "$0/dev"; exec chroot "$0" sh -ec "cd; $1"'
        environment = {"PATH": "/usr/sbin:/usr/bin", "HOME": "/root", "DEBIAN_FRONTEND": "noninteractive"}
        command = "unshare", "--mount", "sh", "-ec", enter, self.root, script
        result = subprocess.run(command, capture_output=True, text=True, env=environment)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def draws(self, script, *names):
        """The files must be those that the build's command writes here."""
        assert self.run(f"rm -f {' '.join(names)}; {script}").stderr == ""
        for name in names:
            assert (self.home / name).read_bytes() == (self.home / "expected" / name).read_bytes(), name

    def draws_by(self, command):
        script = f"{command} draw bunny.ply --view 20,15 -o bunny.svg; {command} plate bunny.ply --unit mm -o plate.png"
        self.draws(script, "bunny.svg", "plate.png")
        self.run(f"rm -rf set; {command} batch bunny.ply -o set --views 2; test -s set/manifest.json*")

    def draws_in_python(self):
        self.draws("venv/bin/python script.py", "bunny.svg", "plate.png")
        self.draws_by("venv/bin/drypoint")
        self.draws_by("venv/bin/python -m drypoint")


@pytest.fixture(scope="module")
def minimal(tmp_path_factory):
    system = System(tmp_path_factory.mktemp("minimal"))
    subprocess.run(["unshare", "--mount", "debootstrap", "--variant=minbase", "bookworm", system.root], check=True)
    shutil.copy("/etc/hosts", system.root / "etc")
    system.run("apt-get update")
    home = system.home
    needs = "numpy", "cffi", "scikit-build-core", "cmake", "ninja"
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "download",
            "--python-version=3.11",
            "--only-binary=:all:",
            "--dest",
            home / "wheels",
            *needs,
        ],
        check=True,
    )
    write_ply(home / "bunny.ply", *lumpy_ball())
    (home / "triangle.dxf").write_text(TRIANGLE.replace(" ", "\n"))
    (home / "script.py").write_text(SCRIPT)
    (home / "expected").mkdir()
    run("draw", "bunny.ply", "--view", "20,15", "-o", "expected/bunny.svg", cwd=home)
    run("plate", "bunny.ply", "--unit", "mm", "-o", "expected/plate.png", cwd=home)
    yield system.root
    shutil.rmtree(system.root)


@pytest.fixture
def system(minimal, tmp_path):
    subprocess.run(["cp", "-a", minimal, tmp_path / "root"], check=True)
    yield System(tmp_path / "root")
    shutil.rmtree(tmp_path / "root")


def built(pattern, system):
    (path,) = (BUILD / "dist").glob(pattern)
    return Path(shutil.copy(path, system.home)).name


def test_the_wheel(system):
    system.run(f"{APT} python3-venv; python3 -m venv venv; {PIP} {built('*.whl', system)}")
    assert not re.search("cairo|X11|embree|gomp", system.run("ldconfig -p").stdout)
    system.draws_in_python()
    (packages,) = system.home.glob("venv/lib/*/site-packages")
    (licences,) = packages.glob("drypoint-*/licenses/bundled")
    index = [line.split("\t") for line in (licences / "INDEX.tsv").read_text().splitlines()[1:]]
    assert len(index) == len(list(packages.glob("drypoint/native/*-*.so*"))) + 1  # and the font
    assert all((licences / f"{package}.txt").stat().st_size > 100 for _, package, _ in index)


def test_the_deb_and_a_c_program(system):
    system.run(f"{APT} ./{built('*.deb', system)}")
    system.draws_by("drypoint")
    system.run("grep -q svg /usr/lib/*/gdk-pixbuf-2.0/*/loaders.cache")  # for the editor's icons
    system.run(f"{APT} xvfb xauth xdotool")
    shows = (
        "drypoint edit bunny.ply & timeout 60 xdotool search --sync --onlyvisible --class drypoint; sleep 2; kill $!"
    )
    assert not re.search("CRITICAL|ERROR", system.run(f"xvfb-run -a sh -ec '{shows}'").stderr)
    system.run(f"{APT} gcc libc6-dev pkg-config man-db; man drypoint | grep -e --detail")
    (system.home / "draw.c").write_text(examples("c")[0])
    system.draws(examples("sh")[0], "bunny.svg")


def test_pip_from_git_says_what_to_install_and_then_works(system):
    subprocess.run(
        ["git", "clone", "--quiet", "--bare", "--no-hardlinks", ROOT, system.home / "drypoint.git"], check=True
    )
    system.run(f"{APT} python3-venv git; python3 -m venv venv")
    install = f"{PIP} git+file:///root/drypoint.git"
    packages = re.search("sudo apt-get install (.*)", system.run(install, status=1).stderr)[1]
    system.run(f"{APT} {packages}; {install}")
    system.draws_in_python()
