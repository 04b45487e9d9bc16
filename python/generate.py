"""Writes the package's generated modules: generate.py COMPILER INCLUDE_FOLDER LIBRARY VERSION PACKAGE_FOLDER

_declarations.py is the public headers, for cffi. _keywords.py is the library's table of options, for type checkers and
editors.
"""

import contextlib
import itertools
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

import cffi

NUMBERS = "Sequence[float] | NDArray[Any]"
TYPES = {
    "DP_OPTION_SWITCH": "bool",
    "DP_OPTION_INTEGER": "int",
    "DP_OPTION_NUMBER": "float",
    "DP_OPTION_CHOICE": "str",
    "DP_OPTION_CHOICES": "Iterable[str]",
    "DP_OPTION_PER_CHOICE": "float | Mapping[str, float] | str",
    "DP_OPTION_PAGE": "tuple[int, int] | int | str",
    "DP_OPTION_LIGHT": "Sequence[str]",
    "DP_OPTION_TEXT": "str",
    "DP_OPTION_STYLE": "str | PathLike[str] | Mapping[str, Any]",
}
PREAMBLE = '''"""Generated from the library's table of options."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

from numpy.typing import NDArray

from ._camera import Camera

VERSION = "{version}"


class Options(TypedDict, total=False):
    """The keywords that shape a drawing: the command's flags, with _ for -. None leaves one as it was."""
'''


def declarations(compiler: str, include: Path) -> str:
    """The lines of our own headers after preprocessing, with the macros that are plain integers."""
    command = [compiler, "-E", "-dD", "-I", ".", "-include", "drypoint/drypoint.h", "-x", "c", os.devnull]
    lines, ours = [], False
    for line in subprocess.check_output(command, cwd=include, text=True).splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            ours = marker[1].removeprefix("./").startswith("drypoint/")
        elif ours and (not line.startswith("#") or re.fullmatch(r"#define \w+ \d+", line)):
            lines.append(line)
    return "\n".join(lines)


def keyword(ffi: Any, lib: Any, option: Any) -> str:
    name = ffi.string(option.name).decode().replace("-", "_")
    values = ffi.new("char[]", 2048)
    lib.dp_option_describe(option, values, len(values))
    default = ffi.string(option.default_value).decode() if option.default_value else "none"
    text = f"{ffi.string(option.help).decode()} Takes {ffi.string(values).decode()}. Default: {default}."

    hint = TYPES.get(ffi.string(ffi.cast("dp_option_type", option.type)), f"{NUMBERS} | str")
    if hint in ("int", "float") and (option.automatic or option.ratio):
        hint += " | str"
    if option.choices and ffi.string(option.choices[0]) == b"off":
        hint += " | bool"
    hint += {"camera": " | PathLike[str] | Camera", "shading": f" | {NUMBERS}"}.get(name, "")
    return f"\n    {name}: {hint} | None\n" + textwrap.indent(textwrap.fill(f'"""{text}"""', 116), "    ") + "\n"


def main() -> None:
    compiler, include, library, version, package = sys.argv[1:]
    ffi = cffi.FFI()
    # The library's own OpenMP runtime is reached through it.
    ffi.cdef(declarations(compiler, Path(include)) + "void free(void *); void omp_set_num_threads(int);")
    ffi.set_source("drypoint._declarations", None)
    module = Path(package, "_declarations.py")
    module.unlink(missing_ok=True)  # cffi leaves an equal file alone, which would then look out of date
    with contextlib.redirect_stdout(None):
        ffi.emit_python_code(str(module))

    lib: Any = ffi.dlopen(library)
    options = itertools.takewhile(bool, map(lib.dp_option_at, itertools.count()))
    text = PREAMBLE.format(version=version) + "".join(keyword(ffi, lib, option) for option in options)
    Path(package, "_keywords.py").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
