"""Turns the keys held on each frame into a course. No frame depends on a later one's keys."""

from collections.abc import Collection

import numpy as np

from ..maths.arrays import Floats
from ..maths.signals import GRID, limit_rate, smooth

FORWARD, BACK, LEFT, RIGHT = "FORWARD", "BACK", "LEFT", "RIGHT"
STEP_LEFT, STEP_RIGHT, RUN = "STEP_LEFT", "STEP_RIGHT", "RUN"

BACKWARDS, SIDEWAYS = 0.65, 0.45  # of the walking speed
TURN, SWERVE = 0.45, 0.33  # the most radians a tick, and sideways acceleration
PUSH = np.array([0.28, 0.2, 0.8])  # the most change a tick in each rate
SOFTEN = 0.7  # ticks either way, and so the delay before half of a change shows


def rates_for(held: Collection[str], walk: float, run: float) -> Floats:
    """Speed forward, speed leftward, and turning to the left."""
    onward = (FORWARD in held) - (BACK in held)
    forward = (run if RUN in held else walk) if onward > 0 else onward * BACKWARDS * walk
    aside = ((STEP_LEFT in held) - (STEP_RIGHT in held)) * SIDEWAYS * walk
    turn = min(TURN, SWERVE / abs(forward)) if forward else TURN
    return np.array([forward, aside, ((LEFT in held) - (RIGHT in held)) * turn])


def steer(rates: Floats, facing: float, step: float) -> tuple[Floats, Floats]:
    """How far it has gone, as x + iy, and turned, from the first of (T, 3) rates.

    The first are those that it already has. Rows are `step` ticks apart.
    """
    delay = round(SOFTEN / step)
    limited = limit_rate((rates / PUSH).T, np.full(len(rates), step / GRID)) * PUSH[:, None]
    padded = np.pad(limited, ((0, 0), (delay, 0)), "edge")
    forward, aside, turning = smooth(padded, delay * GRID)[:, : len(rates)]
    turned = _summed(turning) * step
    return _summed((forward + 1j * aside) * np.exp(1j * (facing + turned))) * step, turned


def ticks_to_stop(rates: Floats) -> float:
    """From the most of these."""
    return float((np.abs(rates) / PUSH).max()) + 2 * SOFTEN


def _summed(rate: Floats) -> Floats:
    return np.append(0, np.cumsum(rate[1:] + rate[:-1]) / 2)
