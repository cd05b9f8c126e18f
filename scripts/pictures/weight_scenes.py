"""Renders the picture of a start and a stop, for docs/weight.md."""

import sys
from pathlib import Path

import numpy as np
from tooling import extension

from .footstep_scenes import FPS, add_block, add_walker, render

SPEEDS = (30, 70, 95, 130), (0, 4.5, 4.5, 0)  # frames, and metres a second
STILLS = 15, 36, 46, 55, 65, 85, 105, 113, 123, 170  # frames
SPACING = 1.2  # metres


def weight(folder: Path) -> None:
    gone = np.cumsum(np.interp(np.arange(200), *SPEEDS)) / FPS
    walker = add_walker(dict(enumerate(gone.tolist())))
    add_block(-5, 20, 0)
    stills = ((frame, place * SPACING - gone[frame]) for place, frame in enumerate(STILLS))
    view = ((len(STILLS) - 1) * SPACING / 2, 0, 0.9), len(STILLS) * SPACING, 2.1, 0
    render(folder / "weight.jpg", walker.children, stills, view)


if __name__ == "__main__":
    extension.enable()
    weight(Path(sys.argv[1]))
    extension.leave(0)
