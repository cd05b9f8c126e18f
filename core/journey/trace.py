"""Where the character goes, resampled onto the planning grid."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import FORWARD, Amount, Floats
from ..maths.signals import (
    GRID,
    clamp,
    derivative,
    hysteresis,
    lerp,
    running_max,
    smooth,
    smoothstep,
)
from ..maths.transforms import Placement

RUN_UP = 14  # ticks planned before the start, so that a moving character is in mid-stride there
LOOK_AHEAD = 20  # ticks: nothing later than this in the journey can change a pose
EASE = 1.1  # ticks either way over which the body takes up a jolt in the journey
TURN_EASE = 2.0  # ticks either way over which the body turns to a new direction of travel
SURGE = 2.5  # ticks that a hard start or stop takes
# Two top speeds, and the `tilt` that is approached at each: nobody lunges into a stroll.
MAX_TILT_BY_SPEED = (0.45, 0.85), (0.15, 0.55)
CREEP = 0.02  # slower than this, travel has no direction worth facing
DIAGONAL_TURN = np.radians(32)  # how far the hips and feet turn towards a diagonal
DIAGONAL_SPEED = 0.3  # the speed by which the turn towards a diagonal is complete
FAST_TURN_SHARE = 0.8  # of the angle to the line of travel, by which fast-moving hips turn
# two speeds, and the most that the hips turn from the facing at each
MAX_TURN = (0.42, 0.6), np.radians([43, 68])
FAST_SIDESTEP = 0.27, 0.42  # speeds over which a sidestep gives way to turning the hips
DODGE = 1.5  # ticks either way: the hips do not turn for a burst of speed that is over so soon
BACKWARDS_BETWEEN = np.radians([95, 110])  # bearings at which backing ends and begins
# a move or a turn so much more in one frame than in those beside it is a cut
CUT_DISTANCE, CUT_TURN = 0.6, np.radians(75)


@dataclass(frozen=True)
class Journey:
    """The body's smooth travel through the world, on the planning grid."""

    times: Floats  # (G,)
    path: Floats  # (3, G)
    facing: Floats  # (G,) of the head and chest, from +X, unwrapped
    heading: Floats  # (G,) of the hips and feet
    velocity: Floats  # (2, G) forward and leftward, as the hips face
    acceleration: Floats  # (2, G) forward and leftward, as the hips face
    speed: Floats  # (G,) over the ground
    turning: Floats  # (G,) of the heading, radians a tick

    start = round(RUN_UP / GRID)  # the sample at which the placement began

    @cached_property
    def top_speed(self) -> Floats:
        """(G,) the greatest speed within `SURGE` ticks either way."""
        return running_max(self.speed, SURGE)

    @cached_property
    def tilt(self) -> Floats:
        """(G,) x + iy: the slant from upright at which the floor must push, as a tangent.

        Gravity is 1, so it is the acceleration, up to what a person would give at that speed.
        """
        ahead, left = self.acceleration
        sideways = running_max(np.abs(self.velocity[1]), SURGE)  # which is that much harder
        limit = np.interp(smooth(self.top_speed + sideways, EASE), *MAX_TILT_BY_SPEED)
        limited = (1 + (np.hypot(ahead, left) / limit) ** 3) ** (-1 / 3)
        return (ahead + 1j * left) * limited * np.exp(1j * self.heading)

    def at(self, signal: Floats, times: Floats) -> Floats:
        """Read a signal on this grid at any times."""
        if signal.ndim > 1:
            return np.array([self.at(row, times) for row in signal])
        return np.interp(times, self.times, signal)


def straight_ahead(rotation: Floats, times: Floats, speed: Amount, leftward: Amount = 0) -> Floats:
    """(T, 3) the travel of a body with this rotation, at the angle `leftward` from its facing."""
    velocity = speed * np.exp(1j * (_yaw(rotation) + leftward)) + np.zeros(len(times))
    place = np.append(0, np.cumsum((velocity[1:] + velocity[:-1]) / 2 * np.diff(times)))
    return np.column_stack([place.real, place.imag, np.zeros(len(times))])


def find_cuts(placement: Placement) -> list[int]:
    """The rows at which the character has been teleported since the row before."""
    turns = np.diff(np.unwrap(_yaw(placement.rotation)))[:, None]
    is_cut = np.zeros(len(turns), bool)
    for change, threshold in ((np.diff(placement.origin, axis=0), CUT_DISTANCE), (turns, CUT_TURN)):
        if (far := quat.length(change) > threshold).any():
            beside = np.pad(change, ((1, 1), (0, 0)))
            unlike = np.minimum(quat.length(change - beside[:-2]), quat.length(change - beside[2:]))
            is_cut |= far & (unlike > threshold)
    return (np.flatnonzero(is_cut) + 1).tolist()


def trace_journey(placement: Placement, face_travel: bool, cut_short: bool = False) -> Journey:
    """Smooth a placement's frames into a `Journey` on the planning grid.

    With `face_travel` the body faces the way that it goes, and not the way that the placement is
    turned. A journey that is `cut_short` is taken to go on as it was going, and not to stop.
    """
    known = placement.times
    length = known[-1] - known[0] + (LOOK_AHEAD if cut_short else 0)
    times = known[0] + np.arange(-Journey.start, int(length / GRID)) * GRID
    path = smooth(_resample(known, placement.origin.T, times), EASE)
    yaw = np.unwrap(_yaw(placement.rotation))
    east, north = derivative(path[:2])
    travel = east + 1j * north
    speed = np.abs(travel)
    if face_travel:
        last_moved = np.maximum.accumulate(np.where(speed > CREEP, np.arange(len(times)), -1))
        facing = np.where(last_moved < 0, yaw[0], np.angle(travel)[last_moved])
        facing = smooth(np.unwrap(facing), TURN_EASE)
    else:
        facing = smooth(_resample(known, yaw[None], times)[0], EASE)
    heading = facing + smooth(_turn_to_travel(travel * np.exp(-1j * facing)), TURN_EASE)
    east, north = smooth(derivative(np.array([east, north])), EASE)
    velocity, acceleration = np.array([travel, east + 1j * north]) * np.exp(-1j * heading)
    return Journey(
        times,
        path,
        facing,
        heading,
        np.array([velocity.real, velocity.imag]),
        np.array([acceleration.real, acceleration.imag]),
        speed,
        derivative(heading),
    )


def _turn_to_travel(travel: Floats) -> Floats:
    """How far the hips and feet turn from the facing. `travel` is forward plus i times leftward."""
    speed, bearing = np.abs(travel), np.angle(travel)
    # Slowly, they turn for a diagonal and square up again for a sidestep.
    slow = DIAGONAL_TURN * np.sin(2 * bearing) * smoothstep(speed, CREEP, DIAGONAL_SPEED)
    # Nobody can sidestep fast, so then they turn to go either forwards or backwards.
    backwards = hysteresis(np.abs(bearing), *BACKWARDS_BETWEEN)
    limit = np.interp(speed, *MAX_TURN)
    fast = clamp(np.angle(np.where(backwards, -travel, travel)) * FAST_TURN_SHARE, -limit, limit)
    kept_up = running_max(-running_max(-speed, DODGE), DODGE)
    return lerp(slow, fast, smoothstep(kept_up, *FAST_SIDESTEP))


def _yaw(rotation: Floats) -> Floats:
    forward = quat.rotate(rotation, FORWARD)
    return np.arctan2(forward[..., 1], forward[..., 0])


def _resample(known: Floats, values: Floats, times: Floats) -> Floats:
    """Rows of values at new times. Beyond each end they go on at the rate that they have there."""
    rows = np.array([np.interp(times, known, row) for row in values])
    for order, beyond in (
        (1, np.minimum(times - known[0], 0)),
        (-1, np.maximum(times - known[-1], 0)),
    ):
        if len(known) > 2:
            outer, inner = (np.diff(values[:, ::order][:, :3]) / np.diff(known[::order][:3])).T
            at_end = 1.5 * outer - 0.5 * inner
            rows += np.outer(at_end * (at_end @ outer > 0), beyond)
    return rows
