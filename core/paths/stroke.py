"""Fits a few Bezier points to a stroke drawn by hand."""

from dataclasses import dataclass

import numpy as np

from ..clips.reduction import needed_keys, slopes_of
from ..maths.arrays import Floats
from ..maths.signals import smooth
from .polyline import build_polyline

TOLERANCE = 0.12  # legs by which the curve may stray from the steadied stroke
CLOSING = 0.08  # a stroke that ends within this share of its length from its start is a loop
MAX_GAP = 1.5  # legs; a stroke that ends further from its start is never a loop
TANGENT_SPAN = 0.5  # legs either way over which a handle takes its direction
SLOPE_SPAN = 0.5  # legs either way over which a handle takes its slope
HEIGHT_WEIGHT = 0.4  # heights count for less in the error, so that a flight of stairs is a ramp


@dataclass(frozen=True)
class Bezier:
    """The control points and handles of a Bezier spline."""

    points: Floats  # (N, 3)
    before: Floats  # (N, 3) the handle before each point
    after: Floats  # (N, 3) the handle after it
    closed: bool


def fit_stroke(stroke: Floats) -> Bezier:
    """A Bezier spline of few points that follows an (N, 3) stroke, in legs."""
    drawn, gap = build_polyline(stroke, False), np.linalg.norm(stroke[-1] - stroke[0])
    closed = bool(gap < min(CLOSING * drawn.length, MAX_GAP))
    if closed:  # a hand overshoots, so the loop ends where it comes nearest to its start
        tail = drawn.distances > (1 - 2 * CLOSING) * drawn.length
        away = np.linalg.norm(drawn.points.T - stroke[0], axis=1)
        last = np.where(tail, away, np.inf).argmin()
        drawn = build_polyline(np.vstack([drawn.points.T[: last + 1], stroke[0]]), True)
    points, scale = drawn.points.T, np.array([1, 1, HEIGHT_WEIGHT])
    heights = np.interp(
        drawn.distances + [[-SLOPE_SPAN], [SLOPE_SPAN]], drawn.distances, points[:, 2]
    )
    slopes = slopes_of(smooth(points.T, TANGENT_SPAN).T)
    slopes[[0, -1]] = slopes_of(points)[[0, -1]]
    slopes[:, 2] = (heights[1] - heights[0]) / (2 * SLOPE_SPAN) * drawn.distances[1]
    slopes[[0, -1]] = slopes[[0, -1]].mean(0) if closed else slopes[[0, -1]]
    keys = needed_keys(points * scale, slopes * scale, TOLERANCE)
    spans = np.diff(keys)[:, None] / 3
    before, after = np.vstack([spans[-1 if closed else 0], spans]), np.vstack([spans, spans[-1]])
    points, slopes, kept = points[keys], slopes[keys], slice(-1 if closed else None)
    return Bezier(
        points[kept], (points - slopes * before)[kept], (points + slopes * after)[kept], closed
    )
