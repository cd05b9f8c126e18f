"""Turns the keys held on each frame into a course. No frame depends on a later one's keys."""

from collections.abc import Collection

import numpy as np

from ..maths.arrays import Floats
from ..maths.signals import GRID, limit_rate, smooth

FORWARD, BACK, LEFT, RIGHT = "FORWARD", "BACK", "LEFT", "RIGHT"
STEP_LEFT, STEP_RIGHT, RUN = "STEP_LEFT", "STEP_RIGHT", "RUN"

BACKWARD_SPEED, SIDEWAYS_SPEED = 0.65, 0.45  # of the walking speed
TURN = 0.45  # radians a tick, at most
MAX_SWERVE = 0.33  # legs a tick squared of sideways acceleration
ACCELERATIONS = np.array([0.28, 0.2, 0.8])  # the most change a tick in each of `rates_for`'s rates
SOFTEN = 0.7  # ticks of smoothing either way, and so the delay before half of a change shows


def rates_for(held: Collection[str], walk: float, run: float) -> Floats:
    """The rates that the held keys ask for: speed forward, speed leftward and turning leftward."""
    onward = (FORWARD in held) - (BACK in held)
    forward = (run if RUN in held else walk) if onward > 0 else onward * BACKWARD_SPEED * walk
    aside = ((STEP_LEFT in held) - (STEP_RIGHT in held)) * SIDEWAYS_SPEED * walk
    turn = min(TURN, MAX_SWERVE / abs(forward)) if forward else TURN
    return np.array([forward, aside, ((LEFT in held) - (RIGHT in held)) * turn])


def steer(rates: Floats, facing: float, step: float) -> tuple[Floats, Floats]:
    """How far a character has gone, as x + iy, and turned, on each row of (T, 3) rates asked for.

    The first row is the rates that it already has. Rows are `step` ticks apart.
    """
    delay = round(SOFTEN / step)
    limited = (
        limit_rate((rates / ACCELERATIONS).T, np.full(len(rates), step / GRID))
        * ACCELERATIONS[:, None]
    )
    padded = np.pad(limited, ((0, 0), (delay, 0)), "edge")
    forward, aside, turning = smooth(padded, delay * GRID)[:, : len(rates)]
    turned = _integral(turning) * step
    return _integral((forward + 1j * aside) * np.exp(1j * (facing + turned))) * step, turned


def ticks_to_stop(rates: Floats) -> float:
    """The ticks that it takes to come to rest from the greatest of these rates."""
    return float((np.abs(rates) / ACCELERATIONS).max()) + 2 * SOFTEN


def _integral(rate: Floats) -> Floats:
    return np.append(0, np.cumsum(rate[1:] + rate[:-1]) / 2)
