"""The line that is walked: a curve with its corners rounded, moved over into a lane."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import FootfallError
from ..maths.arrays import Floats
from ..maths.signals import GRID, smooth

ROUNDING = 0.8  # legs either side of a corner over which it is rounded
MIN_LENGTH, MAX_LENGTH = 0.05, 20_000  # legs, of a path
HALF_TURN = np.linspace(0, np.pi, 24)[1:-1]  # the angles of a U-turn's points, less its ends
CLEARANCE_CHECKS = np.linspace(-4, 4, 49)  # lane offsets along the path at which a lane is checked
MIN_CLEARANCE = 0.99  # of a lane's offset: a point that is nearer to the path is left out
_PADDING = round(ROUNDING / GRID) + 1  # points added at each end for smoothing


@dataclass(frozen=True)
class Polyline:
    """A line of points about GRID legs apart, evenly as seen from above.

    A closed one ends on its first point.
    """

    points: Floats  # (3, N)
    length: float  # legs, as seen from above
    closed: bool

    @cached_property
    def distances(self) -> Floats:
        """(N,) how far along the line each point is."""
        return np.linspace(0, self.length, self.points.shape[1])

    @cached_property
    def heading(self) -> Floats:
        """(N,) the line's direction at each point, from +X and unwrapped."""
        east, north = self._padded_tangents
        return smooth(np.unwrap(np.arctan2(north, east)), ROUNDING / 2)[self._unpadded]

    @cached_property
    def bend(self) -> Floats:
        """(N,) how sharply the line bends, to either side, in radians a leg."""
        return np.abs(np.gradient(self.heading, self.distances[1]))

    def at(self, signal: Floats, distances: Floats) -> Floats:
        """A signal with a value for each point, read at any distances. A closed line repeats."""
        if signal.ndim > 1:
            return np.array([self.at(row, distances) for row in signal])
        along = distances % self.length if self.closed else distances
        return np.interp(along, self.distances, signal)

    def nearest(self, place: Floats) -> float:
        """The distance along the line at which it comes nearest to this place."""
        return float(self.distances[np.linalg.norm(self.points.T - place, axis=1).argmin()])

    @property
    def _padded_tangents(self) -> Floats:
        longer = _padded(self.points, self.closed)
        return longer[:2, 2:] - longer[:2, :-2]

    @property
    def _unpadded(self) -> slice:
        return slice(_PADDING - 1, 1 - _PADDING)


def build_polyline(
    line: Floats, closed: bool, lane: float = 0, turn_back: bool = False
) -> Polyline:
    """The polyline to walk for (N, 3) points: evenly spaced, with its corners rounded.

    It lies `lane` legs to the right of the points. Turning back makes an open line a circuit.
    """
    middle = _rounded(line.T, closed)
    if turn_back and not closed:
        there, back = _lane_points(middle, lane), _lane_points(middle, -lane)[:, ::-1]
        far = _u_turn(middle.points[:, -1], middle.heading[-1], lane)
        near = _u_turn(middle.points[:, 0], middle.heading[0] + np.pi, lane)
        return _rounded(np.hstack([there, far, back, near, there[:, :1]]), True)
    if not lane:
        return middle
    points = _lane_points(middle, lane)
    return _rounded(np.hstack([points, points[:, :1]]) if closed else points, closed)


def _resampled(points: Floats, closed: bool) -> Polyline:
    """An evenly spaced polyline through (3, N) points."""
    gone = np.append(0.0, np.cumsum(np.hypot(*np.diff(points[:2])), dtype=float))
    if not gone[-1] > MIN_LENGTH:
        raise FootfallError("has a path with no length, as seen from above. Draw it out.")
    if gone[-1] > MAX_LENGTH:
        raise FootfallError(
            f"has a path over {MAX_LENGTH:,} times as long as its legs. Shorten it."
        )
    even = np.linspace(0, gone[-1], max(round(gone[-1] / GRID), 2) + 1)
    return Polyline(
        np.array([np.interp(even, gone, row) for row in points]), float(gone[-1]), closed
    )


def _rounded(points: Floats, closed: bool) -> Polyline:
    longer = _padded(_resampled(points, closed).points, closed)
    return _resampled(smooth(longer, ROUNDING)[:, _PADDING:-_PADDING], closed)


def _padded(points: Floats, closed: bool) -> Floats:
    """The points with more at each end, such that smoothing moves neither end."""
    if closed:
        rows = np.arange(-_PADDING, points.shape[1] + _PADDING)
        return points[:, rows % (points.shape[1] - 1)]
    return np.pad(points, ((0, 0), (_PADDING, _PADDING)), "reflect", reflect_type="odd")


def _lane_points(polyline: Polyline, lane: float) -> Floats:
    """The polyline's points moved `lane` legs to the right.

    Inside a sharp corner the lane would loop, so points too near the polyline are left out.
    """
    flat = polyline.points[0] + 1j * polyline.points[1]
    moved = flat - 1j * lane * np.exp(1j * polyline.heading)
    rows, clear = np.arange(len(flat)), np.ones(len(flat), bool)
    for shift in np.unique(np.round(CLEARANCE_CHECKS * lane / GRID).astype(int)):
        near = (rows + shift) % (len(flat) - 1) if polyline.closed else rows + shift
        clear &= np.abs(moved - flat.take(near, mode="clip")) >= MIN_CLEARANCE * abs(lane) - 1e-6
    if clear.sum() < 3:
        raise FootfallError("has a lane that does not fit inside its path. Bring Lane nearer to 0.")
    return np.array([moved.real, moved.imag, polyline.points[2]])[:, clear]


def _u_turn(end: Floats, heading: float, lane: float) -> Floats:
    arc = -1j * lane * np.exp(1j * (heading + np.sign(lane) * HALF_TURN))
    return end[:, None] + np.array([arc.real, arc.imag, 0 * HALF_TURN])
