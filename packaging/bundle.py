"""Makes a wheel self-contained: bundle.py WHEEL FOLDER

It adds the Debian libraries that the wheel's programs load, a font, and the licences of all of them. auditwheel would
leave out X11, zlib and expat, which cairo and assimp need and which slim containers lack.
"""

import hashlib
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# The C and C++ runtimes, of which a process must have only one.
SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|gcc_s|stdc\+\+))\.so\b")
FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def libraries_of(programs: list[Path]) -> dict[str, Path]:
    """All that they load, directly or not, by the names that they ask for."""
    listed = re.findall(r"(\S+) => (/\S+|not found)", output("ldd", *programs))
    return {name: Path(path).resolve(strict=True) for name, path in listed if not SYSTEM.match(name)}


def add_libraries(programs: list[Path], libraries: dict[str, Path], folder: Path) -> None:
    """Each gets a name of its own, so that it is not taken for another package's copy, nor that for it."""
    renamed = {}
    for name, path in libraries.items():
        renamed[name] = name.replace(".so", f"-{hashlib.sha256(path.read_bytes()).hexdigest()[:8]}.so", 1)
        shutil.copyfile(path, folder / renamed[name])
        output("patchelf", "--set-soname", renamed[name], folder / renamed[name])
    for file in [*programs, *(folder / name for name in renamed.values())]:
        needed = [name for name in output("patchelf", "--print-needed", file).split() if name in renamed]
        if needed:
            output("patchelf", *(word for name in needed for word in ("--replace-needed", name, renamed[name])), file)
            # As DT_RPATH, which LD_LIBRARY_PATH does not overrule.
            output("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN", file)


def add_licences(files: list[Path], folder: Path) -> None:
    """Each package's copyright file, the licences that those refer to, and where the source is."""
    folder.mkdir()
    index = ["file\tDebian package\tsource package, for `apt-get source` or snapshot.debian.org"]
    for file in files:
        # dpkg may know the file under /lib or under /usr/lib.
        package = output("dpkg-query", "--search", f"*/{file.parent.name}/{file.name}").split(": ")[0]
        name, source = output("dpkg-query", "-Wf", "${Package} ${source:Package}=${source:Version}", package).split()
        index.append(f"{file.name}\t{name}\t{source}")
        text = Path("/usr/share/doc", name, "copyright").read_text(encoding="utf-8")
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
        for common in Path("/usr/share/common-licenses").iterdir():
            if str(common) in text:
                shutil.copyfile(common, folder / common.name)
    (folder / "INDEX.tsv").write_text("\n".join(index) + "\n", encoding="utf-8")


def main() -> None:
    wheel, destination = sys.argv[1:]
    tool = sys.executable, "-m", "wheel"
    with tempfile.TemporaryDirectory() as scratch:
        output(*tool, "unpack", "--dest", scratch, wheel)
        (root,) = Path(scratch).iterdir()
        (metadata,) = root.glob("*.dist-info")
        native = root / "drypoint" / "native"
        programs = sorted(native.iterdir())
        libraries = libraries_of(programs)
        add_libraries(programs, libraries, native)
        (native / "fonts").mkdir()
        shutil.copy(FONT, native / "fonts")
        shutil.copy(Path(__file__).with_name("fonts.conf"), native)
        add_licences([*sorted(libraries.values()), FONT], metadata / "licenses" / "bundled")

        glibc = platform.libc_ver()[1].replace(".", "_")
        tags = metadata / "WHEEL"
        tags.write_text(tags.read_text().replace("-linux_", f"-manylinux_{glibc}_"))
        Path(destination).mkdir(parents=True, exist_ok=True)
        subprocess.run([*tool, "pack", "--dest-dir", destination, root], check=True)


if __name__ == "__main__":
    main()
