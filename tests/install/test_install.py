"""What `cmake --install` gives, used as its users would."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT, lumpy_ball, run, write_ply
from installed import examples, output

from drypoint._library import lib


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """It is moved after installation, so nothing may depend on its place."""
    folder = tmp_path_factory.mktemp("installed")
    output("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(autouse=True)
def scratch(prefix, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_ply("bunny.ply", *lumpy_ball(rings=20))
    libraries = next(prefix.rglob("libdrypoint.so")).parent
    monkeypatch.setenv("PKG_CONFIG_PATH", str(libraries / "pkgconfig"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(libraries))


def test_the_library_exports_the_public_functions_and_nothing_else(prefix):
    symbols = output("nm", "-D", "--defined-only", "-j", next(prefix.rglob("libdrypoint.so"))).split()
    assert set(symbols) == {name for name in dir(lib) if name.startswith("dp_")} and len(symbols) > 80


def test_the_manuals_program_builds_with_pkg_config_and_cmake(prefix):
    output(prefix / "bin/drypoint", "draw", "bunny.ply", "--view", "20,15", "-o", "expected.svg")
    assert examples("c")[0].count("\n") <= 20
    Path("draw.c").write_text(examples("c")[0])
    output("sh", "-ec", examples("sh")[0])
    Path("CMakeLists.txt").write_text(examples("cmake")[0])
    output("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    output("cmake", "--build", "build")
    output("build/draw", "bunny.ply", "again.svg")
    assert Path("bunny.svg").read_bytes() == Path("again.svg").read_bytes() == Path("expected.svg").read_bytes()


def test_the_manuals_other_examples_run():
    """Each goes into the program, before it frees its things."""
    program, *pieces = examples("c")
    blocks = "".join(f"{{\n{piece}if (error.status) return puts(error.message), 1;\n}}\n" for piece in pieces)
    Path("all.c").write_text(program.replace("    dp_drawing_free(", blocks + "    dp_drawing_free(", 1))
    flags = output("pkg-config", "--cflags", "--libs", "drypoint").split()
    output("cc", "-std=c17", "-Wall", "-Werror", "all.c", "-o", "all", *flags)
    assert "strokes" in output("./all", "bunny.ply", "bunny.svg")
    written = re.findall(r'save\(.*"(.+)"', blocks)
    assert written and all(Path(name).stat().st_size > 100 for name in written)


def test_the_headers_serve_cpp():
    Path("main.cpp").write_text("#include <drypoint/drypoint.h>\nint main() { return !dp_option_at(0); }\n")
    output("c++", "main.cpp", *output("pkg-config", "--cflags", "--libs", "drypoint").split())
    output("./a.out")


def commands():
    return re.findall(r"^  (\w+)\b", run("--help").stdout.split("Commands:")[1].split("\n\n")[0], re.M)


def flags_of(command):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", run(command, "--help").stdout, re.M))


def test_the_man_page_has_every_command_and_flag(prefix):
    page = output("groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/drypoint.1")
    terms = set(re.findall(r"^ +(?:-\w, )?([\w-]+)", page, re.M))
    assert terms >= set(commands()).union(*map(flags_of, commands())) and "--detail" in terms


def bash(share, line):
    words = line.split(" ")
    script = f"""source {share}/bash-completion/completions/drypoint.bash
        compopt() {{ mapfile -t names < <(compgen -f -- "$word"); }}
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        _drypoint drypoint "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        printf '%s\\n' "${{COMPREPLY[@]:-${{names[@]}}}}" """
    return set(output("bash", "-c", script).split())


def fish(share, line):
    script = f"source {share}/fish/vendor_completions.d/drypoint.fish; complete -C {shlex.quote(line)}"
    listed = output("fish", "--no-config", "-c", script, env=os.environ | {"HOME": str(share)})
    return {each.split("\t")[0] for each in listed.splitlines()}


def zsh(share, line):
    """zsh completes only at a terminal. The first Tab inserts every match."""
    start = f"""fpath=({share}/zsh/site-functions $fpath); autoload compinit; compinit -u -d {share}/dump
        zstyle ':completion:*' completer _all_matches _complete; zstyle ':completion:*' insert true
        show() {{ zle complete-word; print -r -- $BUFFER > completed; BUFFER=exit; zle accept-line }}
        zle -N show; bindkey '^I' show"""
    Path(share, ".zshrc").write_text(start)
    terminal = "script", "--quiet", "--command", "zsh -di", os.devnull
    output(*terminal, input=line + "\t", env=os.environ | {"ZDOTDIR": str(share), "TERM": "xterm"}, timeout=8)
    return {word.rstrip("=") for word in Path("completed").read_text().split()[line.count(" ") :]}


@pytest.mark.parametrize("shell", [bash, fish, zsh])
def test_completions(prefix, shell):
    def offered(line):
        return shell(prefix / "share", f"drypoint {line}")

    assert offered("") >= set(commands())
    assert offered("info --") == flags_of("info")
    assert offered("draw bunny.ply --") == flags_of("draw")
    assert offered("draw bun") == offered("draw -o bun") == offered("draw --style bun") == {"bunny.ply"}
    assert offered("draw --style p") == {"pencil", "plotter"}
    assert offered("plate --layout f") == {"find", "first-angle"}
    assert {each.rstrip(",") for each in offered("draw --lines contour,val")} == {"contour,valley"}


def test_a_build_names_every_package_that_it_lacks(monkeypatch):
    monkeypatch.setenv("PKG_CONFIG_LIBDIR", "nowhere")
    hidden = "-DCMAKE_FIND_ROOT_PATH=/nowhere", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"
    result = subprocess.run(["cmake", "-S", ROOT, "-B", "build", *hidden], capture_output=True, text=True)
    named = set(re.search("sudo apt-get install (.*)", result.stderr)[1].split())
    listed = set(re.findall(r"^build +(\S+)", (ROOT / "packages.txt").read_text(), re.M))
    assert result.returncode == 1 and {"libassimp-dev", "libembree-dev", "hershey-fonts-data"} <= named <= listed
