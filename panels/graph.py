"""Draws a style's response as a picture, since a panel has no other way to show a curve."""

from typing import Any

import numpy as np
from bpy.utils import previews

from ..core.maths.arrays import Floats
from ..core.maths.signals import clamp
from ..core.settings.styles import Response
from ..scene.runtime import runtime

SIZE, BORDER = 128, 8  # pixels
MAX_KEPT = 64
BACK, DASHES, CURVE, DOT = np.array(
    [[0.11, 0.11, 0.11, 1], [0.45, 0.45, 0.45, 1], [0.35, 0.62, 1, 1], [1, 0.65, 0.2, 1]]
)


def graph_icon(response: Response, weight: float) -> int:
    pictures, key = runtime.registered["graphs"], f"{response} {weight:.2f}"
    if key not in pictures:
        if len(pictures) >= MAX_KEPT:
            del pictures[next(iter(pictures))]
        picture: Any = pictures.new(key)
        picture.image_size = SIZE, SIZE
        picture.image_pixels_float.foreach_set(draw_graph(response, weight).ravel())
    return pictures[key].icon_id


def draw_graph(response: Response, weight: float) -> Floats:
    """(rows from the bottom, columns, 4)"""
    span = SIZE - 1 - 2 * BORDER
    along = (np.arange(SIZE) - BORDER) / span
    x, y, height = along[None], along[:, None], response(along)
    inside = (x >= 0) & (x <= 1)
    off_curve = np.abs(y - height) / np.hypot(1, np.gradient(height) * span)
    strokes = (
        (DASHES, np.where(inside & (x * 12 % 1 < 0.55), np.abs(y - x), 1), 1),
        (CURVE, np.where(inside & (y > -0.02) & (y < 1.02), off_curve, 1), 1.6),
        (DOT, np.hypot(x - weight, y - response(weight)), 5),
    )
    pixels = np.tile(BACK, (SIZE, SIZE, 1))
    for colour, distance, radius in strokes:
        pixels += (colour - pixels) * clamp(radius - distance * span + 0.5, 0, 1)[..., None]
    return pixels.astype(np.float32)


def register() -> None:
    runtime.registered["graphs"] = previews.new()


def unregister() -> None:
    previews.remove(runtime.registered.pop("graphs"))
