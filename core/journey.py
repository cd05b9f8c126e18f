"""Where the character goes, resampled onto the planning grid."""

from dataclasses import dataclass

import numpy as np

from . import quaternions as quat
from .arrays import FORWARD, Amount, Floats, Ints
from .signals import GRID, rate, smooth

RUN_UP = 14  # ticks planned before the start, so that a moving character is in mid-stride there
LOOK_AHEAD = 20  # ticks: nothing later than this in the journey can change a pose
EASE = 1.1  # ticks either way over which the body takes up a jolt in the journey
TURN_EASE = 2.0  # and turns to a new direction of travel
CREEP = 0.02  # slower than this, travel has no direction worth facing


@dataclass(frozen=True)
class Placement:
    """Body space in the world: where the rest pose would stand. Time 0 is the Start Frame."""

    times: Floats  # (T,)
    origin: Floats  # (T, 3)
    rotation: Floats  # (T, 4)

    def __getitem__(self, rows: slice | Ints) -> "Placement":
        return Placement(self.times[rows], self.origin[rows], self.rotation[rows])


@dataclass(frozen=True)
class Journey:
    """The body's smooth course in the world, on the grid."""

    times: Floats  # (G,)
    path: Floats  # (3, G)
    heading: Floats  # (G,) from +X, unwrapped
    velocity: Floats  # (2, G) forward and leftward, as the body faces
    acceleration: Floats  # (2, G) likewise
    speed: Floats  # (G,) over the ground
    turning: Floats  # (G,) radians a tick

    def at(self, signal: Floats, times: Floats) -> Floats:
        """A signal on this grid, at any times."""
        if signal.ndim > 1:
            return np.array([self.at(row, times) for row in signal])
        return np.interp(times, self.times, signal)


def straight_ahead(rotation: Floats, times: Floats, speed: Amount) -> Floats:
    """(T, 3) how far a body that stands turned like this goes at this speed."""
    speeds = speed + np.zeros(len(times))
    distance = np.append(0, np.cumsum((speeds[1:] + speeds[:-1]) / 2 * np.diff(times)))
    return np.outer(distance, quat.unit(quat.rotate(rotation, FORWARD) * (1, 1, 0)))


def trace_journey(placement: Placement, face_travel: bool) -> Journey:
    times = np.arange(-round(RUN_UP / GRID), int(placement.times[-1] / GRID)) * GRID
    path = smooth(_resample(placement.times, placement.origin.T, times), EASE)
    forward = quat.rotate(placement.rotation, FORWARD)
    facing = np.unwrap(np.arctan2(forward[:, 1], forward[:, 0]))
    east, north = rate(path[:2])
    travel = east + 1j * north
    speed = np.abs(travel)
    if face_travel:
        last_moved = np.maximum.accumulate(np.where(speed > CREEP, np.arange(len(times)), -1))
        heading = np.where(last_moved < 0, facing[0], np.angle(travel)[last_moved])
        heading = smooth(np.unwrap(heading), TURN_EASE)
    else:
        heading = smooth(_resample(placement.times, facing[None], times)[0], EASE)
    east, north = smooth(rate(np.array([east, north])), EASE)
    velocity, push = np.array([travel, east + 1j * north]) * np.exp(-1j * heading)
    return Journey(
        times,
        path,
        heading,
        np.array([velocity.real, velocity.imag]),
        np.array([push.real, push.imag]),
        speed,
        rate(heading),
    )


def _resample(known: Floats, values: Floats, times: Floats) -> Floats:
    """Before the start, the journey is taken to have been going as it goes at the start."""
    first, second = (np.diff(values[:, :3]) / np.diff(known[:3])).T
    at_start = 1.5 * first - 0.5 * second
    at_start *= at_start @ first > 0
    rows = np.array([np.interp(times, known, row) for row in values])
    return rows + np.outer(at_start, np.minimum(times, 0))
