"""Smooth closed shapes, swept through a few cross-sections."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..maths import quaternions as quat
from ..maths.arrays import FORWARD, Floats

RING_POINTS = 20  # vertices round each ring


@dataclass(frozen=True)
class Surface:
    points: Floats  # (vertices, 3)
    faces: list[list[int]]

    def mirrored(self) -> "Surface":
        """The same surface on the other side of the body, still facing outwards."""
        return Surface(self.points * (1, -1, 1), [face[::-1] for face in self.faces])


def loft(
    start: Floats,
    end: Floats,
    sections: ArrayLike,
    *,
    blunt: float = 8,
    square: float = 2,
    front: ArrayLike = FORWARD,
    rings: int = 18,
) -> Surface:
    """A closed surface from `start` to `end`, through evenly spaced cross-sections.

    Each section is a row of half depth, half width and shift towards `front`. `blunt` and `square`
    are 2 for an ellipse, lengthwise and across, and higher for a fuller shape.
    """
    along = (1 - np.cos(np.linspace(0, np.pi, rings + 2)[1:-1])) / 2
    depth, width, shift = _curve_through(np.array(sections, float), along).T[..., None]
    taper = np.sqrt(1 - np.abs(2 * along - 1) ** blunt)[:, None]
    angles = np.arange(RING_POINTS) * 2 * np.pi / RING_POINTS
    u, v = (
        np.sign(each) * np.abs(each) ** (2 / square) for each in (np.cos(angles), np.sin(angles))
    )

    side = quat.unit(np.cross(end - start, np.array(front)))
    ahead = quat.unit(np.cross(side, end - start))
    centres = start + np.outer(along, end - start) + shift * ahead
    hoops = (depth * taper * u)[..., None] * ahead + (width * taper * v)[..., None] * side
    poles = [start + shift[0] * ahead, end + shift[-1] * ahead]
    points = np.vstack([(centres[:, None] + hoops).reshape(-1, 3), poles])

    grid = np.arange(rings * RING_POINTS).reshape(rings, RING_POINTS)
    beside = np.roll(grid, -1, 1)
    quads = np.stack([grid[:-1], beside[:-1], beside[1:], grid[1:]], -1).reshape(-1, 4)
    bottom = np.column_stack([beside[0], grid[0], np.full(RING_POINTS, grid.size)])
    top = np.column_stack([grid[-1], beside[-1], np.full(RING_POINTS, grid.size + 1)])
    return Surface(points, [*quads.tolist(), *bottom.tolist(), *top.tolist()])


def ball(centre: Floats, radius: float) -> Surface:
    reach = np.array([0, 0, radius])
    return loft(centre - reach, centre + reach, [(radius, radius, 0)] * 2, blunt=2, rings=10)


def _curve_through(rows: Floats, along: Floats) -> Floats:
    """A smooth curve through evenly spaced rows, read at shares `along` it."""
    place = along * (len(rows) - 1)
    k, u = place.astype(int), (place % 1)[:, None]
    slopes = np.gradient(rows, axis=0)
    eased = u * u * (3 - 2 * u)
    bends = u * (1 - u) * (slopes[k] * (1 - u) - slopes[k + 1] * u)
    return rows[k] * (1 - eased) + rows[k + 1] * eased + bends
