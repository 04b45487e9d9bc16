#!/usr/bin/python3
"""Make the pictures of the README and docs/quality.md, with no flags but the view.

The seashell is generated; the rest come from ../shared/models, and are left as they are if that folder is absent.
"""

import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageChops

ROOT = Path(__file__).resolve().parent.parent
BUILD, IMAGES = ROOT / "build", ROOT / "docs" / "images"
MODELS = ROOT.parent / "shared" / "models"
ROWS = {
    "gallery-heads": {"igea.ply": "22,20", "maxplanck.ply": "22,20", "bunny.ply": "22,20"},
    "gallery-figures": {"armadillo.ply": "22,20", "buddha.ply": "0,5", "lion_head.ply": "35,10"},
    "gallery-parts": {"engine.glb": "30,25", "rocker_arm.ply": "112,20"},
}
MARGIN = 24
GRAYS = 32


def draw(model: Path, view: str, folder: Path) -> Image.Image:
    """The drawing without its empty margins."""
    picture = folder / "drawing.png"
    subprocess.run([BUILD / "drypoint", "draw", model, "--view", view, "-o", picture], check=True)
    page = Image.open(picture).convert("L")
    return page.crop(ImageChops.invert(page).getbbox())


def save_row(name: str, drawings: list[Image.Image]) -> None:
    height = max(drawing.height for drawing in drawings) + 2 * MARGIN
    row = Image.new("L", (sum(drawing.width + 2 * MARGIN for drawing in drawings), height), "white")
    left = MARGIN
    for drawing in drawings:
        row.paste(drawing, (left, (height - drawing.height) // 2))
        left += drawing.width + 2 * MARGIN
    row.quantize(GRAYS).save(IMAGES / f"{name}.png", optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([BUILD / "examples" / "seashell", folder / "seashell.ply"], check=True)
        save_row("seashell", [draw(folder / "seashell.ply", "30,20", folder)])
        for row, views in ROWS.items() if MODELS.is_dir() else ():
            save_row(row, [draw(MODELS / model, view, folder) for model, view in views.items()])


if __name__ == "__main__":
    main()
