"""Where the character goes, resampled onto the planning grid."""

from dataclasses import dataclass

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import FORWARD, Amount, Floats
from ..maths.signals import GRID, clamp, derivative, hysteresis, lerp, smooth, smoothstep
from ..maths.transforms import Placement

RUN_UP = 14  # ticks planned before the start, so that a moving character is in mid-stride there
LOOK_AHEAD = 20  # ticks: nothing later than this in the journey can change a pose
EASE = 1.1  # ticks either way over which the body takes up a jolt in the journey
TURN_EASE = 2.0  # and turns to a new direction of travel
CREEP = 0.02  # slower than this, travel has no direction worth facing
DIAGONAL_TURN = np.radians(32)  # how far the hips and feet turn towards a diagonal
MAX_TURN = (0.42, 0.6), np.radians([43, 68])  # by speed
FAST_SIDESTEP = 0.27, 0.42  # speeds
BACKWARDS_BETWEEN = np.radians([95, 110])
JUMP, SPIN = 0.6, np.radians(75)  # so much more in one frame than in those beside it is a cut


@dataclass(frozen=True)
class Journey:
    """The body's smooth course in the world, on the grid."""

    times: Floats  # (G,)
    path: Floats  # (3, G)
    facing: Floats  # (G,) of the head and chest, from +X, unwrapped
    heading: Floats  # (G,) of the hips and feet
    velocity: Floats  # (2, G) forward and leftward, as the hips face
    acceleration: Floats  # (2, G) likewise
    speed: Floats  # (G,) over the ground
    turning: Floats  # (G,) of the heading, radians a tick

    start = round(RUN_UP / GRID)  # the sample at which the placement began

    def at(self, signal: Floats, times: Floats) -> Floats:
        """A signal on this grid, at any times."""
        if signal.ndim > 1:
            return np.array([self.at(row, times) for row in signal])
        return np.interp(times, self.times, signal)


def straight_ahead(rotation: Floats, times: Floats, speed: Amount, leftward: Amount = 0) -> Floats:
    """(T, 3) how far a body that stands turned like this goes, at an angle to its facing."""
    velocity = speed * np.exp(1j * (_yaw(rotation) + leftward)) + np.zeros(len(times))
    place = np.append(0, np.cumsum((velocity[1:] + velocity[:-1]) / 2 * np.diff(times)))
    return np.column_stack([place.real, place.imag, np.zeros(len(times))])


def find_cuts(placement: Placement) -> list[int]:
    """The rows at which the character has been teleported since the row before."""
    turns = np.diff(np.unwrap(_yaw(placement.rotation)))[:, None]
    is_cut = np.zeros(len(turns), bool)
    for change, maximum in ((np.diff(placement.origin, axis=0), JUMP), (turns, SPIN)):
        if (far := quat.length(change) > maximum).any():
            beside = np.pad(change, ((1, 1), (0, 0)))
            unlike = np.minimum(quat.length(change - beside[:-2]), quat.length(change - beside[2:]))
            is_cut |= far & (unlike > maximum)
    return (np.flatnonzero(is_cut) + 1).tolist()


def trace_journey(placement: Placement, face_travel: bool, cut_short: bool = False) -> Journey:
    """One that is `cut_short` is taken to go on as it was going, and not to stop."""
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
    velocity, push = np.array([travel, east + 1j * north]) * np.exp(-1j * heading)
    return Journey(
        times,
        path,
        facing,
        heading,
        np.array([velocity.real, velocity.imag]),
        np.array([push.real, push.imag]),
        speed,
        derivative(heading),
    )


def _turn_to_travel(travel: Floats) -> Floats:
    """How far the hips and feet turn from the facing. `travel` is forward plus i times leftward."""
    speed, bearing = np.abs(travel), np.angle(travel)
    # Slowly, they turn for a diagonal and square up again for a sidestep.
    slow = DIAGONAL_TURN * np.sin(2 * bearing) * smoothstep(speed, CREEP, 0.3)
    # Nobody can sidestep fast, so then they turn to go either forwards or backwards.
    backwards = hysteresis(np.abs(bearing), *BACKWARDS_BETWEEN)
    maximum = np.interp(speed, *MAX_TURN)
    fast = clamp(np.angle(np.where(backwards, -travel, travel)) * 0.8, -maximum, maximum)
    return lerp(slow, fast, smoothstep(speed, *FAST_SIDESTEP))


def _yaw(rotation: Floats) -> Floats:
    forward = quat.rotate(rotation, FORWARD)
    return np.arctan2(forward[..., 1], forward[..., 0])


def _resample(known: Floats, values: Floats, times: Floats) -> Floats:
    """Beyond each end, the journey is taken to go as it goes at that end."""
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
