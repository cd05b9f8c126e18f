"""Blender's three kinds of spline, as dense lines. A closed line ends on its first point."""

import numpy as np

from ..maths.arrays import Floats

PER_SPAN = 48  # points of the line for each span of a spline


def poly_line(points: Floats, closed: bool) -> Floats:
    """The line of a poly spline's (N, 3) points."""
    return np.vstack([points, points[:1]]) if closed else points


def bezier_line(points: Floats, before: Floats, after: Floats, closed: bool) -> Floats:
    """The line of a Bezier spline's (N, 3) points, each with a handle before it and one after."""
    spans = np.stack([points, after, np.roll(before, -1, 0), np.roll(points, -1, 0)], 1)
    u = np.arange(PER_SPAN)[:, None] / PER_SPAN
    weights = np.hstack([(1 - u) ** 3, 3 * u * (1 - u) ** 2, 3 * u * u * (1 - u), u**3])
    line = (weights @ (spans if closed else spans[:-1])).reshape(-1, 3)
    return np.vstack([line, points[0 if closed else -1]])


def nurbs_line(points: Floats, order: int, closed: bool, endpoint: bool, bezier: bool) -> Floats:
    """The line of a NURBS spline's (N, 4) points, each with its weight last."""
    degree = min(order, len(points)) - 1
    if bezier and (len(points) % degree if closed else len(points) == degree + 1 and not endpoint):
        return poly_line(points[:, :3], closed)  # as Blender draws one that has too few points
    count = len(points) + degree * closed
    knots = _knots(len(points), degree, closed, endpoint, bezier)
    spans = degree + np.flatnonzero(np.diff(knots[degree : count + 1]))
    shares = np.append(np.tile(np.arange(PER_SPAN) / PER_SPAN, len(spans)), 1)
    span = np.append(np.repeat(spans, PER_SPAN), spans[-1])
    at = knots[span] + shares * (knots[span + 1] - knots[span])
    weighted = np.column_stack([points[:, :3] * points[:, 3:], points[:, 3]])
    near = span[:, None] + np.arange(-degree, 1)
    mixed = weighted[near % len(points)]
    for level in range(1, degree + 1):  # de Boor's algorithm
        low, high = knots[near[:, level:]], knots[near[:, level:] + degree + 1 - level]
        share = ((at[:, None] - low) / (high - low))[..., None]
        mixed = mixed[:, :-1] * (1 - share) + mixed[:, 1:] * share
    return mixed[:, 0, :3] / mixed[:, 0, 3:]


def _knots(points: int, degree: int, closed: bool, endpoint: bool, bezier: bool) -> Floats:
    """The knot vector, in whole numbers. A repeated knot draws the line on to a control point."""
    repeats = degree if bezier else 1
    first = degree + (not closed) if endpoint else min(repeats, 2)
    knots = np.maximum((np.arange(points + degree + 1) - first) // repeats + 1, 0)
    if closed:
        knots = np.append(0, knots + 1) if endpoint else knots
        return np.append(0, np.cumsum(np.resize(np.diff(knots)[:points], points + 2 * degree)))
    return np.minimum(knots, knots[points]) if endpoint else knots
