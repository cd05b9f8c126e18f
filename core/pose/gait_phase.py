"""The body's place in the stride, read from the footsteps, and the curves that it plays."""

from dataclasses import dataclass, replace

import numpy as np

from ..gait.curves import GaitCurves, harmonics
from ..maths.arrays import SIDES, Amount, Floats
from ..maths.quaternions import dot
from ..maths.signals import clamp, lerp, smooth, stutter
from ..plan.cadence import PAUSE
from ..plan.footsteps import Plan
from ..settings import Settings
from ..settings.movement import RUN_ENERGY, SETTLE_TIME

PHASE_EASE = 0.7  # ticks either way
MID_STANCE = 0.27  # the phase at which the left foot bears the most
RUNNING_SNAP = 0.3  # of that in a walk, since the arms move fast enough already


@dataclass(frozen=True)
class GaitPhase:
    """On a stretch of the grid."""

    cycle: Floats  # (G,) strides so far, as the gait's curves count them
    terms: Floats  # (G, terms) of the phase
    mix: Floats  # (G, paces)
    stepping: Floats  # (G,) 0 at rest, 1 while steps follow one another
    striding: Floats  # (G,) 0 on the spot, 1 from a slow walk up
    onward: Floats  # (G,) the same, but of forward travel alone; negative going backwards
    running: Floats  # (G,)
    energy: Floats  # (G,) scales what swings and bounces

    def snapped(self, amount: Amount) -> "GaitPhase":
        """Holding the two extremes of the stride, and jerking from one to the other."""
        if not np.any(amount):
            return self
        phase = stutter(self.cycle, amount * lerp(1, RUNNING_SNAP, self.running))
        return replace(self, cycle=phase, terms=harmonics(phase))

    def wave(self, peaks: int, first: float) -> Floats:
        """From -1 to 1, with so many peaks a stride, the first at this phase."""
        return np.cos(2 * np.pi * peaks * (self.cycle - first))

    @property
    def load(self) -> Floats:
        """(2, G) from 0 to 1 in the middle of each foot's stance."""
        return ((1 + SIDES * self.wave(1, MID_STANCE)) / 2) ** 2 * self.stepping

    def mean(self, curves: Floats) -> Floats:
        return self.mix @ curves[:, 0]

    def swing(self, curves: Floats) -> Floats:
        """A curve of (paces, terms) about its mean."""
        return dot(self.mix, self.terms[:, 1:] @ curves[:, 1:].T)


def find_gait_phase(curves: GaitCurves, plan: Plan, rows: slice, settings: Settings) -> GaitPhase:
    """Where in the stride the body is on these rows of the grid, from the times of its landings."""
    journey, cadence = plan.journey, plan.cadence
    times, stride, running = journey.times[rows], cadence.stride[rows], cadence.running[rows]
    first, last = np.searchsorted(plan.beats[0], times[[0, -1]])
    near = slice(max(first - 1, 0), last + 1)
    land, beats = (each[near] for each in plan.beats)
    step = 0.5 / journey.at(cadence.rate, land)
    gaps = np.diff(land) > PAUSE * np.maximum(step[1:], step[:-1])
    starts, stops = np.append(True, gaps), np.append(gaps, True)

    # A rest begins a while after its last landing, and ends as the weight shifts for the first.
    stirs = land - 1.25 * step
    settled = land + step * settings.at(SETTLE_TIME, land)
    settled[:-1] = np.minimum(settled[:-1], stirs[1:] - 0.01)
    knots = np.concatenate(
        [
            [land, beats, np.ones(len(land))],
            np.array([settled, beats + 0.5, 0 * land])[:, stops],
            np.array([stirs, beats - 0.625, 0 * land])[:, starts],
            np.array([land - 0.6 * step, beats - 0.3, 0 * land + 1])[:, starts],
        ],
        1,
    )
    knots = knots[:, np.argsort(knots[0])]
    phase, stepping = smooth(
        np.array([np.interp(times, knots[0], row) for row in knots[1:]]), PHASE_EASE
    )

    mix = curves.mix(stride, running)
    amounts = (
        np.array([stride, journey.velocity[0, rows] / cadence.rate[rows]]) / curves.slowest.stride
    )
    striding, onward = smooth(clamp(amounts, -1, 1), PHASE_EASE) * stepping
    phase += mix @ curves.by_pace.landing
    energy = lerp(1, settings.at(RUN_ENERGY, times), running)
    return GaitPhase(phase, harmonics(phase), mix, stepping, striding, onward, running, energy)
