"""The body's place in the stride, read from the footsteps, and the curves that it plays."""

from dataclasses import dataclass, replace

import numpy as np

from ..gait.curves import GaitCurves, harmonics
from ..maths.arrays import SIDES, Amount, Floats
from ..maths.quaternions import dot
from ..maths.signals import GRID, clamp, lerp, smooth, stutter
from ..plan.cadence import PAUSE
from ..plan.footsteps import Plan
from ..settings import Settings
from ..settings.movement import RUN_ENERGY, SETTLE_TIME

PHASE_EASE = 0.7  # ticks either way
MID_STANCE = 0.27  # the phase at which the left foot bears the most
RUNNING_SNAP = 0.3  # the share of Snap that a run takes, since its arms move fast enough already
# steps before the first landing after a rest, when the body starts to move
WEIGHT_SHIFT_LEAD = 1.25
FULL_STEPPING_LEAD = 0.6  # steps before that landing, by when the body is fully stepping
DIRECTIONLESS = 0.3  # legs: a shorter stride hardly says which way the effort goes
MIN_REST = 0.01  # ticks from the body settling to its moving again


@dataclass(frozen=True)
class GaitPhase:
    """Where the body is in its stride, and at what pace, on a stretch of the grid."""

    cycle: Floats  # (G,) strides so far, as the gait's curves count them
    terms: Floats  # (G, terms) the `harmonics` of the cycle
    mix: Floats  # (G, paces) the share of each pace
    stepping: Floats  # (G,) 0 at rest, 1 while steps follow one another
    striding: Floats  # (G,) 0 on the spot, 1 from a slow walk up
    onward: Floats  # (G,) as `striding`, but of forward travel alone; negative going backwards
    running: Floats  # (G,)
    energy: Floats  # (G,) scales what swings and bounces
    at_effort: tuple[Floats, Floats, Floats]  # `mix`, `striding` and `onward`, by the effort

    def of_upper_body(self, snap: Amount) -> "GaitPhase":
        """This phase at the pace of the effort, so that arms drive in short, hard steps.

        Snap makes it hold the stride's two extremes and jerk from one to the other.
        """
        mix, striding, onward = self.at_effort
        upper = replace(self, mix=mix, striding=striding, onward=onward)
        if not np.any(snap):
            return upper
        phase = stutter(self.cycle, snap * lerp(1, RUNNING_SNAP, self.running))
        return replace(upper, cycle=phase, terms=harmonics(phase))

    def wave(self, peaks: int, first: float) -> Floats:
        """A cosine with so many peaks a stride, the first of them at the phase `first`."""
        return np.cos(2 * np.pi * peaks * (self.cycle - first))

    @property
    def load(self) -> Floats:
        """(2, G) how much each foot bears, rising from 0 to 1 in the middle of its stance."""
        return ((1 + SIDES * self.wave(1, MID_STANCE)) / 2) ** 2 * self.stepping

    def mean(self, curves: Floats) -> Floats:
        """(G,) the mean of a curve of (paces, terms), at the pace of each sample."""
        return self.mix @ curves[:, 0]

    def swing(self, curves: Floats) -> Floats:
        """(G,) the value of a curve of (paces, terms) at each sample, less its mean."""
        return dot(self.mix, self.terms[:, 1:] @ curves[:, 1:].T)


def find_gait_phase(curves: GaitCurves, plan: Plan, rows: slice, settings: Settings) -> GaitPhase:
    """Where in the stride the body is on these rows of the grid, from the times of its landings."""
    journey, cadence, ease = plan.journey, plan.cadence, round(PHASE_EASE / GRID)
    # More rows are read than are given, so that the easing is whole at both ends.
    before = min(ease, rows.start)
    own, rows = (
        slice(before, before + rows.stop - rows.start),
        slice(rows.start - before, rows.stop + ease),
    )
    times, stride, running = journey.times[rows], cadence.stride[rows], cadence.running[rows]
    first, last = np.searchsorted(plan.beats[0], times[[0, -1]])
    near = slice(max(first - 1, 0), last + 1)
    land, strides = (each[near] for each in plan.beats)
    step = 0.5 / journey.at(cadence.rate, land)
    gaps = np.diff(land) > PAUSE * np.maximum(step[1:], step[:-1])
    starts, stops = np.append(True, gaps), np.append(gaps, True)

    # A rest begins a while after its last landing, and ends as the weight shifts for the first.
    sets_off = land - WEIGHT_SHIFT_LEAD * step
    settled = land + step * settings.at(SETTLE_TIME, land)
    settled[:-1] = np.minimum(settled[:-1], sets_off[1:] - MIN_REST)
    # Each knot is a time, the strides so far, and how fully the body is stepping.
    knots = np.concatenate(
        [
            [land, strides, np.ones(len(land))],
            np.array([settled, strides + 0.5, 0 * land])[:, stops],
            np.array([sets_off, strides - WEIGHT_SHIFT_LEAD / 2, 0 * land])[:, starts],
            np.array(
                [land - FULL_STEPPING_LEAD * step, strides - FULL_STEPPING_LEAD / 2, 0 * land + 1]
            )[:, starts],
        ],
        1,
    )
    knots = knots[:, np.argsort(knots[0])]
    phase, stepping = smooth(
        np.array([np.interp(times, knots[0], row) for row in knots[1:]]), PHASE_EASE
    )

    ahead = journey.velocity[0, rows] / cadence.rate[rows]
    more = (cadence.effort[rows] - stride) / np.hypot(stride, DIRECTIONLESS)
    amounts = np.array([stride, ahead, cadence.effort[rows], ahead * (1 + more)])
    amounts = smooth(clamp(amounts / curves.slowest.stride, -1, 1), PHASE_EASE) * stepping
    striding, onward, *at_effort = amounts
    mix, effort_mix = curves.mix(np.array([stride, cadence.effort[rows]]), running)
    phase += mix @ curves.by_pace.landing
    energy = lerp(1, settings.at(RUN_ENERGY, times), running)
    tracks = mix, stepping, striding, onward, running, energy
    mix, stepping, striding, onward, running, energy = (each[own] for each in tracks)
    upper, phase = (effort_mix[own], at_effort[0][own], at_effort[1][own]), phase[own]
    return GaitPhase(
        phase, harmonics(phase), mix, stepping, striding, onward, running, energy, upper
    )
