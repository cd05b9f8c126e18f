"""The line that is walked: a curve with its corners rounded, moved over into a lane."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import FootfallError
from ..maths.arrays import Floats
from ..maths.signals import GRID, smooth

ROUNDING = 0.8  # legs either side of a corner
SHORTEST, LONGEST = 0.05, 20_000  # legs
HALF_TURN = np.linspace(0, np.pi, 24)[1:-1]


@dataclass(frozen=True)
class Polyline:
    """Points about GRID legs apart, evenly as seen from above. A closed one ends on its first."""

    points: Floats  # (3, N)
    length: float
    closed: bool

    @cached_property
    def distances(self) -> Floats:
        return np.linspace(0, self.length, self.points.shape[1])

    @cached_property
    def heading(self) -> Floats:
        """(N,) from +X, unwrapped."""
        east, north = self._steps
        return smooth(np.unwrap(np.arctan2(north, east)), ROUNDING / 2)[self._own]

    @cached_property
    def bend(self) -> Floats:
        """(N,) radians a leg, to either side."""
        return np.abs(np.gradient(self.heading, self.distances[1]))

    def at(self, signal: Floats, distances: Floats) -> Floats:
        """A signal along it, at any distances. Those on a closed track go round again."""
        if signal.ndim > 1:
            return np.array([self.at(row, distances) for row in signal])
        along = distances % self.length if self.closed else distances
        return np.interp(along, self.distances, signal)

    def nearest(self, place: Floats) -> float:
        """How far along it comes nearest to this place."""
        return float(self.distances[np.linalg.norm(self.points.T - place, axis=1).argmin()])

    @property
    def _steps(self) -> Floats:
        longer = _continued(self.points, self.closed)
        return longer[:2, 2:] - longer[:2, :-2]

    @property
    def _own(self) -> slice:
        return slice(_BEYOND - 1, 1 - _BEYOND)


_BEYOND = round(ROUNDING / GRID) + 1  # points


def build_polyline(
    line: Floats, closed: bool, lane: float = 0, turn_back: bool = False
) -> Polyline:
    """`line` is (N, 3), and `lane` is to its right. Turning back makes an open line a circuit."""
    middle = _rounded(line.T, closed)
    if turn_back and not closed:
        there, back = _beside(middle, lane), _beside(middle, -lane)[:, ::-1]
        far = _u_turn(middle.points[:, -1], middle.heading[-1], lane)
        near = _u_turn(middle.points[:, 0], middle.heading[0] + np.pi, lane)
        return _rounded(np.hstack([there, far, back, near, there[:, :1]]), True)
    if not lane:
        return middle
    points = _beside(middle, lane)
    return _rounded(np.hstack([points, points[:, :1]]) if closed else points, closed)


def evenly(points: Floats, closed: bool) -> Polyline:
    """`points` is (3, N)."""
    gone = np.append(0.0, np.cumsum(np.hypot(*np.diff(points[:2])), dtype=float))
    if not gone[-1] > SHORTEST:
        raise FootfallError("has a path with no length, as seen from above. Draw it out.")
    if gone[-1] > LONGEST:
        raise FootfallError(f"has a path over {LONGEST:,} times as long as its legs. Shorten it.")
    even = np.linspace(0, gone[-1], max(round(gone[-1] / GRID), 2) + 1)
    return Polyline(
        np.array([np.interp(even, gone, row) for row in points]), float(gone[-1]), closed
    )


def _rounded(points: Floats, closed: bool) -> Polyline:
    longer = _continued(evenly(points, closed).points, closed)
    return evenly(smooth(longer, ROUNDING)[:, _BEYOND:-_BEYOND], closed)


def _continued(points: Floats, closed: bool) -> Floats:
    """With more at each end, such that smoothing moves neither."""
    if closed:
        rows = np.arange(-_BEYOND, points.shape[1] + _BEYOND)
        return points[:, rows % (points.shape[1] - 1)]
    return np.pad(points, ((0, 0), (_BEYOND, _BEYOND)), "reflect", reflect_type="odd")


def _beside(polyline: Polyline, lane: float) -> Floats:
    """Inside a sharp corner the lane would loop, so it leaves out what is too near the track."""
    flat = polyline.points[0] + 1j * polyline.points[1]
    moved = flat - 1j * lane * np.exp(1j * polyline.heading)
    rows, clear = np.arange(len(flat)), np.ones(len(flat), bool)
    for shift in np.unique(np.round(np.linspace(-4, 4, 49) * lane / GRID).astype(int)):
        near = (rows + shift) % (len(flat) - 1) if polyline.closed else rows + shift
        clear &= np.abs(moved - flat.take(near, mode="clip")) >= 0.99 * abs(lane) - 1e-6
    if clear.sum() < 3:
        raise FootfallError("has a lane that does not fit inside its path. Bring Lane nearer to 0.")
    return np.array([moved.real, moved.imag, polyline.points[2]])[:, clear]


def _u_turn(end: Floats, heading: float, lane: float) -> Floats:
    arc = -1j * lane * np.exp(1j * (heading + np.sign(lane) * HALF_TURN))
    return end[:, None] + np.array([arc.real, arc.imag, 0 * HALF_TURN])
