#!/usr/bin/python3
"""Print the editor's frame times for each model: medians over an orbit and two sliders, in its real window.

Without a display it starts Xvfb. Flags after -- go to the editor, as in: editor_frames.py scan.ply -- --style brush
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COLUMNS = {
    "find_ms": "Finding",
    "paint_ms": "Painting",
    "frame_ms": "Both",
    "toolkit_ms": "GTK",
    "orbit_ms": "Turn",
    "detail_ms": "Detail",
    "smooth_ms": "Smoothing",
}


def main() -> None:
    words, _, flags = "\0".join(sys.argv[1:]).partition("\0--\0")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--frames", type=int, default=120, help="in the orbit (default: %(default)s)")
    parser.add_argument("--editor", type=Path, default=ROOT / "build" / "drypoint-editor", help="the program to run")
    arguments = parser.parse_args(list(filter(None, words.split("\0"))))
    has_display = "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    command = [] if has_display else ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x900x24"]
    command += [str(arguments.editor.resolve()), f"--time-frames={arguments.frames}", *filter(None, flags.split("\0"))]

    print("| Model | Triangles | Pixels | Renderer |", " | ".join(COLUMNS.values()), "|")
    print("| --- | ---: | --- | --- |" + " ---: |" * len(COLUMNS))
    for model in arguments.models:
        output = subprocess.run([*command, str(model.resolve())], stdout=subprocess.PIPE, text=True).stdout
        reports = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
        if not reports:
            sys.exit(output or 1)
        report = reports[0]
        facts = [model.stem, f"{report['triangles']:,}", "{}x{}".format(*report["pixels"]), report["renderer"]]
        print("|", " | ".join(facts + [f"{report[key]:.1f}" for key in COLUMNS]), "|")


if __name__ == "__main__":
    main()
