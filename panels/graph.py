"""Draws a style's response as a picture, since a panel has no other way to show a curve."""

from typing import Any

import numpy as np
from bpy.utils import previews

from ..core.maths.arrays import Floats
from ..core.maths.signals import clamp
from ..core.settings.styles import Response
from ..scene.runtime import runtime

SIZE, BORDER = 128, 8  # pixels
MAX_KEPT = 64  # pictures in the cache
DASH_COUNT, DASH_SHARE = 12, 0.55  # dashes along the diagonal, and the share of each that is drawn
DASH_RADIUS, CURVE_RADIUS, DOT_RADIUS = 1, 1.6, 5  # pixels
OVERSHOOT = 0.02  # the share of the graph's height by which the curve's line may pass its edges
BACKGROUND, DASHES, CURVE, DOT = np.array(
    [[0.11, 0.11, 0.11, 1], [0.45, 0.45, 0.45, 1], [0.35, 0.62, 1, 1], [1, 0.65, 0.2, 1]]
)


def graph_icon(response: Response, weight: float) -> int:
    """The id of an icon that shows the response, with a dot at this weight."""
    pictures, key = runtime.registered["graphs"], f"{response} {weight:.2f}"
    if key not in pictures:
        if len(pictures) >= MAX_KEPT:
            del pictures[next(iter(pictures))]
        picture: Any = pictures.new(key)
        picture.image_size = SIZE, SIZE
        picture.image_pixels_float.foreach_set(draw_graph(response, weight).ravel())
    return pictures[key].icon_id


def draw_graph(response: Response, weight: float) -> Floats:
    """The RGBA pixels of the response's graph: (rows from the bottom, columns, 4)."""
    span = SIZE - 1 - 2 * BORDER
    along = (np.arange(SIZE) - BORDER) / span
    x, y, height = along[None], along[:, None], response(along)
    inside = (x >= 0) & (x <= 1)
    off_curve = np.abs(y - height) / np.hypot(1, np.gradient(height) * span)
    on_dash = inside & (x * DASH_COUNT % 1 < DASH_SHARE)
    in_graph = inside & (y > -OVERSHOOT) & (y < 1 + OVERSHOOT)
    strokes = (
        (DASHES, np.where(on_dash, np.abs(y - x), 1), DASH_RADIUS),
        (CURVE, np.where(in_graph, off_curve, 1), CURVE_RADIUS),
        (DOT, np.hypot(x - weight, y - response(weight)), DOT_RADIUS),
    )
    pixels = np.tile(BACKGROUND, (SIZE, SIZE, 1))
    for colour, distance, radius in strokes:
        pixels += (colour - pixels) * clamp(radius - distance * span + 0.5, 0, 1)[..., None]
    return pixels.astype(np.float32)


def register() -> None:
    runtime.registered["graphs"] = previews.new()


def unregister() -> None:
    previews.remove(runtime.registered.pop("graphs"))
