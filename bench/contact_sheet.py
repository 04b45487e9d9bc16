#!/usr/bin/python3
"""Draw every model in some folders from several sides, and lay the drawings out on contact sheets.

Flags after -- go to `drypoint draw`, as in: contact_sheet.py parts -- --style technical --hidden dashed
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parent.parent
DEFAULT_FOLDERS = [ROOT.parent / "shared" / "models", ROOT.parent / "shared" / "formats"]
MODEL_SUFFIXES = {".3mf", ".dae", ".drc", ".fbx", ".glb", ".gltf", ".obj", ".off", ".ply", ".stl"}
DEFAULT_VIEWS = ["30,20", "front", "130,35", "230,-25"]
PAGE = 1080  # each view is drawn at the default page's height and then reduced, so it shows the default's lines


def find_models(places: list[Path]) -> list[Path]:
    models = []
    for place in places:
        found = sorted(p for p in place.rglob("*") if p.suffix.lower() in MODEL_SUFFIXES)
        models += [place] if place.is_file() else found
    return models


def draw_cell(command: list[str], label: str, side: int) -> tuple[Image.Image, bool]:
    """One labelled drawing, and whether it succeeded. A failure leaves the cell blank and its message on stderr."""
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder) / "view.png"
        drawn = subprocess.run([*command, "--size", f"{PAGE}x{PAGE}", "-o", str(picture)]).returncode == 0
        page = Image.open(picture).convert("RGB") if drawn else Image.new("RGB", (PAGE, PAGE), "mistyrose")
    cell = page.resize((side, side), Image.Resampling.LANCZOS)
    ImageDraw.Draw(cell).text((4, 2), ascii(label)[1:-1], fill="steelblue")
    return cell, drawn


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("places", nargs="*", type=Path, default=DEFAULT_FOLDERS, help="folders or model files")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "build" / "sheets", help="folder for the sheets")
    parser.add_argument("--view", action="append", help=f"repeat for each side (default: {' '.join(DEFAULT_VIEWS)})")
    parser.add_argument("--cell", type=int, default=540, help="side of each drawing, in pixels (default: 540)")
    parser.add_argument("--rows", type=int, default=4, help="models on a sheet (default: 4)")
    parser.add_argument("--drypoint", type=Path, default=ROOT / "build" / "drypoint", help="the command to run")
    arguments = parser.parse_args(words)
    if arguments.cell < 1 or arguments.rows < 1:
        parser.error("--cell and --rows must be at least 1")
    for path in [arguments.drypoint, *arguments.places]:
        if not path.exists():
            parser.error(f"{path} does not exist")
    return arguments


def main() -> int:
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments, flags = parse_arguments(sys.argv[1:split]), sys.argv[split + 1 :]
    models, views, side = find_models(arguments.places), arguments.view or DEFAULT_VIEWS, arguments.cell
    if not models:
        sys.exit(f"no models in {', '.join(map(str, arguments.places))}")
    arguments.output.mkdir(parents=True, exist_ok=True)
    failures = 0
    for number, first in enumerate(range(0, len(models), arguments.rows), 1):
        rows = models[first : first + arguments.rows]
        sheet = Image.new("RGB", (side * len(views), side * len(rows)))
        for row, model in enumerate(rows):
            for column, view in enumerate(views):
                command = [str(arguments.drypoint.resolve()), "draw", str(model.resolve()), f"--view={view}", *flags]
                cell, drawn = draw_cell(command, f"{model.name}  {view}", side)
                sheet.paste(cell, (side * column, side * row))
                failures += not drawn
        path = arguments.output / f"sheet{number:02}.png"
        sheet.save(path)
        print(path)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
