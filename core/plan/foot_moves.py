"""The small steps with which someone who is waiting makes themselves comfortable."""

from cmath import rect
from collections.abc import Collection

import numpy as np

from ..journey.trace import Journey
from ..maths.arrays import Floats
from ..maths.signals import seeded_random
from ..settings import Settings
from ..settings.control import SEED
from ..settings.movement import FOOT_MOVES, LIVELINESS, SHIFT_RATE
from .cadence import Cadence
from .footholds import FootholdFinder
from .stepping import Step

SHIFT_PERIODS = np.array([31.0, 49.7])  # ticks; unrelated, so that the shifts never repeat
SHIFT_SNAP = 3.5  # the higher, the longer the weight stays on one leg before it crosses over
EVERY, SCATTER = 34, 20  # ticks between chances of a move, and over which each is spread
CHANCE = 0.7
SETTLED, SETS_OFF = 14, 4.5  # the least ticks since the last landing, and to the next
FORWARD, OUTWARD, TURN = 0.075, 0.035, np.radians(13)  # the most that a foot is set out by
LEAST = 0.6  # the share of those that it is always set out by


def weight_side(settings: Settings, times: Floats) -> Floats:
    """The leg that a standing body rests on: 1 for the left, and -1 for the right."""
    return np.tanh(SHIFT_SNAP * settings.waves("shift", SHIFT_PERIODS, times, SHIFT_RATE))


def find_foot_moves(
    steps: list[Step],
    pinned: Collection[int],
    journey: Journey,
    cadence: Cadence,
    finder: FootholdFinder,
    settings: Settings,
) -> list[Step]:
    """Steps to add in the long rests. The slack foot is set out a little, or else brought back.

    A foot stays if its step's row is `pinned`, or if the ground under either foot is not plain.
    """
    landings = np.interp([step.phase for step in steps], cadence.phase, journey.times)
    landings = np.append(landings, journey.times[-1])
    if settings.loop or np.diff(landings).max() < SETTLED + SETS_OFF:
        return []
    first, last = ((journey.times[[0, -1]] - settings.start) // EVERY).astype(int).tolist()
    chances = np.arange(first, last + 2)
    chances = chances[chances != 0]
    seeds = settings.at(SEED, settings.start + chances * EVERY) * 2**11 + chances % 2**11
    when, luck, *sizes = seeded_random(seeds, "foot moves", 5).T
    times = settings.start + chances * EVERY + (when - 0.5) * SCATTER
    after = np.searchsorted(landings, times).clip(2, len(steps))
    taken = (times - landings[after - 1] > SETTLED) & (landings[after] - times > SETS_OFF)
    taken &= luck < CHANCE * settings.at(FOOT_MOVES, times) * settings.at(LIVELINESS, times)
    sides = (weight_side(settings, times) > 0).astype(int)

    moves, set_out = [], set()
    for k in np.flatnonzero(taken).tolist():
        side = int(sides[k])
        rows = {steps[row].side: row for row in range(max(after[k] - 4, 0), after[k])}
        if (
            len(rows) < 2
            or rows[side] in pinned
            or any(steps[r].foothold.bumps for r in rows.values())
        ):
            continue
        home, outward = steps[rows[side]], 1 - 2 * side
        ahead, out, turn = (
            (LEAST + (1 - LEAST) * each[k]) * (rows[side] not in set_out) for each in sizes
        )
        place = home.foothold.place + complex(FORWARD * ahead, outward * OUTWARD * out) * rect(
            1, home.yaw
        )
        yaw, sample = home.yaw + outward * TURN * turn, int(journey.times.searchsorted(times[k]))
        finder.resume()
        foothold = finder.find(side, place, yaw, sample, running=True)
        if not foothold.bumps and foothold.missed == home.foothold.missed:
            set_out ^= {rows[side]}
            moves.append(Step(side, float(cadence.phase[sample]), yaw, foothold, sample, idle=True))
    return moves
