"""The body's place in the stride, read from the footsteps, and the curves that it plays."""

from dataclasses import dataclass

import numpy as np

from . import human
from .arrays import Floats
from .footsteps import Plan
from .signals import clamp, smooth

EASE = 0.7  # ticks either way
PAUSE = 2.3  # steps: a longer gap between landings is a rest, and the rhythm dies away


@dataclass(frozen=True)
class Rhythm:
    """On a stretch of the grid."""

    terms: Floats  # (G, terms) of the phase
    mix: Floats  # (G, paces)
    stepping: Floats  # (G,) 0 at rest, 1 while steps follow one another
    striding: Floats  # (G,) 0 on the spot, 1 from a slow walk up
    onward: Floats  # (G,) the same, but of forward travel alone; negative going backwards
    running: Floats  # (G,)

    def mean(self, curves: Floats) -> Floats:
        return self.mix @ curves[:, 0]

    def swing(self, curves: Floats) -> Floats:
        """A curve of (paces, terms) about its mean."""
        return np.einsum("gt,gt->g", self.mix @ curves[:, 1:], self.terms[:, 1:])


def find_rhythm(plan: Plan, rows: slice) -> Rhythm:
    journey, clock, steps = plan.journey, plan.clock, plan.steps
    times, stride, running = journey.times[rows], clock.stride[rows], clock.running[rows]
    first, last = np.searchsorted(steps.land, times[[0, -1]])
    near = slice(max(first - 1, 0), last + 1)
    land, side = steps.land[near], steps.side[near]
    beats = side[0] / 2 + np.append(0, np.cumsum(np.where(np.diff(side), 0.5, 1)))
    step = 0.5 / journey.at(clock.cadence, land)
    gaps = np.diff(land) > PAUSE * np.maximum(step[1:], step[:-1])
    starts, stops = np.append(True, gaps), np.append(gaps, True)

    # A rest begins a step after its last landing, and ends as the weight shifts for the first.
    knots = np.concatenate(
        [
            [land, beats, np.ones(len(land))],
            np.array([land + step, beats + 0.5, 0 * land])[:, stops],
            np.array([land - 1.25 * step, beats - 0.625, 0 * land])[:, starts],
            np.array([land - 0.6 * step, beats - 0.3, 0 * land + 1])[:, starts],
        ],
        1,
    )
    knots = knots[:, np.argsort(knots[0])]
    phase, stepping = smooth(np.array([np.interp(times, knots[0], row) for row in knots[1:]]), EASE)

    mix = human.mix(stride, running)
    amounts = (
        np.array([stride, journey.velocity[0, rows] / clock.cadence[rows]]) / human.SLOW.stride
    )
    striding, onward = smooth(clamp(amounts, -1, 1), EASE) * stepping
    terms = human.harmonics(phase + mix @ human.table("landing"))
    return Rhythm(terms, mix, stepping, striding, onward, running)
