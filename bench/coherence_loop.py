#!/usr/bin/python3
"""Make docs/images/coherence.gif: a turntable that swings to and fro, with coherence off and on."""

import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from quality import ROOT, SHARED, run

FRAMES, MS_A_FRAME = 26, 70
WIDTH, HEIGHT, LABEL = 400, 400, 30
OVERSAMPLING = 2
GRAYS = 6
FLAGS = ["--view=8,12", "--style=brush", f"--size={OVERSAMPLING * WIDTH}x{OVERSAMPLING * HEIGHT}"]


def clip(mode: str, folder: Path) -> list[Image.Image]:
    turn = [f"--turntable={FRAMES}", f"--frames={FRAMES}", f"--coherence={mode}"]
    run(ROOT / "build" / "drypoint", "animate", SHARED / "models/bunny.ply", *FLAGS, *turn, "-o", folder / "%02d.png")
    return [Image.open(path).convert("L").reduce(OVERSAMPLING) for path in sorted(folder.glob("*.png"))]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        clips = {mode: clip(mode, Path(folder)) for mode in ("off", "on")}
    font = ImageFont.truetype("DejaVuSans.ttf", 17)
    step = 255 // (GRAYS - 1)
    frames = []
    for index in [*range(FRAMES), *range(FRAMES - 2, 0, -1)]:
        frame = Image.new("L", (2 * WIDTH, HEIGHT + LABEL), "white")
        for column, (mode, pictures) in enumerate(clips.items()):
            frame.paste(pictures[index], (column * WIDTH, 0))
            ImageDraw.Draw(frame).text(((column + 0.5) * WIDTH, HEIGHT), f"--coherence {mode}", font=font, anchor="ma")
        frames.append(frame.point(lambda gray: round(gray / step) * step))
    target = ROOT / "docs" / "images" / "coherence.gif"
    frames[0].save(target, save_all=True, append_images=frames[1:], duration=MS_A_FRAME, loop=0, optimize=True)


if __name__ == "__main__":
    main()
