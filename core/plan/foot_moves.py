"""The small steps with which someone who is waiting makes themselves comfortable."""

from cmath import rect
from collections.abc import Collection
from dataclasses import replace
from itertools import chain
from math import nan
from operator import attrgetter

import numpy as np

from ..journey.trace import Journey
from ..maths.arrays import Floats
from ..maths.signals import lerp, seeded_random
from ..settings import Settings
from ..settings.control import SEED
from ..settings.movement import FOOT_MOVES, LIVELINESS, SHIFT_RATE
from .cadence import Cadence
from .footholds import FootholdFinder
from .jump_arc import BEFORE
from .stepping import Step

SHIFT_PERIODS = np.array([31.0, 49.7])  # ticks; unrelated, so that the shifts never repeat
SHIFT_SNAP = 3.5  # the higher, the longer the weight stays on one leg before it crosses over
EVERY, SCATTER = 34, 20  # ticks between chances of a move, and over which each is spread
CHANCE = 0.7
REPEATS = 2048  # chances, after which the same moves come round
SETTLED, SETS_OFF = 14, 4.5  # the least ticks since the last landing, and to the next
FORWARD, OUTWARD, TURN = 0.075, 0.035, np.radians(13)  # the most that a foot is set out by
LEAST = 0.6  # the share of those that it is always set out by


def weight_side(settings: Settings, times: Floats) -> Floats:
    """The leg that a standing body rests on: 1 for the left, and -1 for the right."""
    return np.tanh(SHIFT_SNAP * settings.waves("shift", SHIFT_PERIODS, times, SHIFT_RATE))


def add_foot_moves(
    steps: list[Step],
    pinned: Collection[int],
    journey: Journey,
    cadence: Cadence,
    finder: FootholdFinder,
    settings: Settings,
) -> list[Step]:
    """The steps, with more in the long rests. The slack foot is set out, or else brought back.

    A foot stays if its step's row is `pinned`, or if the ground under either foot is not plain.
    """
    landings = np.interp([step.phase for step in steps], cadence.phase, journey.times)
    landings = np.append(landings, journey.times[-1])
    if settings.loop or np.diff(landings).max() < SETTLED + SETS_OFF:
        return steps
    times, sizes = _urges(journey, settings)
    after = np.searchsorted(landings, times).clip(2, len(steps))
    resting = (times - landings[after - 1] > SETTLED) & (landings[after] - times > SETS_OFF)
    sides = (weight_side(settings, times) > 0).astype(int).tolist()

    steps, moves = steps.copy(), dict[int, list[Step]]()  # by the row of the step that they follow
    for k in np.flatnonzero(resting).tolist():
        last = {steps[row].side: row for row in range(max(after[k] - 4, 0), after[k])}
        standing = [steps[row] for row in last.values()]
        if len(last) < 2 or (row := last[sides[k]]) in pinned:
            continue
        if any(each.foothold.bumps or each.lift < times[k] + BEFORE for each in standing):
            continue
        sample, home = int(journey.times.searchsorted(times[k])), steps[row]
        earlier = moves.setdefault(row, [])
        place, yaw = _set_out(home, sizes[k] * (len(earlier) % 2 == 0))
        finder.resume()
        foothold = finder.find(home.side, place, yaw, sample, running=True)
        if not foothold.bumps and foothold.missed == home.foothold.missed:
            phase = float(cadence.phase[sample])
            earlier.append(Step(home.side, phase, yaw, foothold, sample, idle=True))
    for row, own in moves.items():
        if own:  # a jump or a dodge now leaves from the last of them
            own[-1].flight, own[-1].lift = steps[row].flight, steps[row].lift
            steps[row] = replace(steps[row], flight=-1, lift=nan)
    return sorted(chain(steps, *moves.values()), key=attrgetter("phase"))


def _urges(journey: Journey, settings: Settings) -> tuple[Floats, Floats]:
    """The times at which a waiting body would move a foot, and (times, 3) shares of how far."""
    first, last = ((journey.times[[0, -1]] - settings.start) // EVERY).astype(int).tolist()
    chances = np.arange(first, last + 2)
    chances = chances[chances != 0]
    seeds = settings.at(SEED, settings.start + chances * EVERY) * REPEATS + chances % REPEATS
    random = seeded_random(seeds, "foot moves", 5)
    times = settings.start + chances * EVERY + (random[:, 0] - 0.5) * SCATTER
    felt = random[:, 1] < CHANCE * settings.at(FOOT_MOVES, times) * settings.at(LIVELINESS, times)
    return times[felt], lerp(LEAST, 1, random[felt, 2:])


def _set_out(home: Step, shares: Floats) -> tuple[complex, float]:
    """The place and yaw of a foot that goes these shares of the way ahead, out and round."""
    ahead, out, turn = (shares * (FORWARD, OUTWARD, TURN)).tolist()
    outward = 1 - 2 * home.side
    place = home.foothold.place + complex(ahead, outward * out) * rect(1, home.yaw)
    return place, home.yaw + outward * turn
