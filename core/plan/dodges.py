"""Finds the quick sideways moves, from rest to rest, that one wide step can take."""

from typing import NamedTuple

import numpy as np

from ..journey.trace import Journey
from ..maths.arrays import Floats
from ..maths.signals import GRID, running_max

MOVING = 0.09  # legs a tick
EASES = 0.75  # ticks for which a move goes on either side of that
LONGEST = 8.5  # ticks from rest to rest
SHORTEST = 0.35  # legs
SIDEWAYS = 0.8  # the least share of the move that is across the hips
MAX_TURN = np.radians(40)
MAX_GRADE = 0.15
LUNGE = 0.52  # legs that the hips may be from over either stance while a foot bears them
LONGEST_HOP = 1.5  # ticks for which neither does
LEAVES_AT, CLOSES_AT = 0.08, 0.07  # legs from the move's start and from its end
SWING = 0.9, 1.8  # the fewest ticks that each foot is in the air, and the most
BOTH_DOWN = 0.3  # the most ticks for which the feet stand wide


class Dodge(NamedTuple):
    """One wide step, and the step that closes it."""

    rows: slice  # of the grid, from rest to rest
    side: int  # of the leading foot
    lifts: tuple[float, float]  # the times of the leading foot and of the other
    lands: tuple[float, float]


def find_dodges(journey: Journey, grade: Floats) -> list[Dodge]:
    """Every dodge of the journey in order, given the grade of the floor along it."""
    moving = running_max(journey.speed, EASES) > MOVING
    edges = (np.flatnonzero(np.diff(moving)) + 1)[int(moving[0]) :].tolist()
    brief = (
        slice(start, end)
        for start, end in zip(edges[::2], edges[1::2], strict=False)
        if (end - start) * GRID < LONGEST and np.abs(grade[start:end]).max() < MAX_GRADE
    )
    return [dodge for rows in brief if (dodge := _as_dodge(journey, rows))]


def _as_dodge(journey: Journey, rows: slice) -> Dodge | None:
    """The dodge that takes this move, unless it turns, is not sideways or is too far."""
    (x, y), heading, times = journey.path[:2, rows], journey.heading[rows], journey.times[rows]
    leftward = ((x[-1] - x[0] + 1j * (y[-1] - y[0])) * np.exp(-1j * heading[0])).imag
    gone = np.cumsum(journey.speed[rows] + 1e-9) * GRID
    if abs(leftward) < max(SHORTEST, SIDEWAYS * gone[-1]) or np.ptp(heading) > MAX_TURN:
        return None
    length = gone[-1]
    moments = LEAVES_AT, LUNGE, max(length - LUNGE, length / 2), length - CLOSES_AT
    leaves, outruns, lands, closes = np.interp(moments, gone, times).tolist()
    if lands - outruns > LONGEST_HOP:
        return None
    pushes_off = min(outruns, lands + BOTH_DOWN)
    leaves = lands - min(max(lands - leaves, SWING[0]), SWING[1])
    closes = max(pushes_off + min(max(closes - pushes_off, SWING[0]), SWING[1]), lands + BOTH_DOWN)
    return Dodge(rows, int(leftward < 0), (leaves, pushes_off), (lands, closes))
