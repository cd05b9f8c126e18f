"""Moves the planned steps to the animator's pins, and their neighbours part of the way."""

from dataclasses import dataclass

import numpy as np

from ..journey.cues import Pin
from ..journey.trace import Journey
from ..maths.arrays import Bools, Floats, Ints
from ..maths.signals import smooth
from .cadence import PAUSE

FURTHEST = 0.55  # from where the journey would have the foot; beyond this a pin is left behind
MAX_TURN = np.radians(80)  # from the planned yaw; beyond this a pin is left behind
MAX_RETIME = 1.2  # steps from the nearest landing; beyond this a pin is left behind
NEIGHBOURS = 3  # the step this many from a pin is where it was
CROWDED = 0.45  # no step is squeezed into less of its time than this
BODY_FOLLOWS, HIPS_TURN = 0.8, 0.4  # the body's share of the feet's shift, and of their turn
EASE = 1.2  # ticks either way over which the body follows the feet


@dataclass(frozen=True)
class Pinning:
    """What the pins do to each step, and to the body over the steps."""

    land: Floats  # (steps,) the new time of each landing
    shift: Floats  # (steps,) x + iy
    turn: Floats  # (steps,)
    pinned: dict[Pin, int]  # the pins that are obeyed, and their steps
    nudge: Floats  # (3, G) of the body: x, y and heading


def pin_steps(
    pins: tuple[Pin, ...],
    journey: Journey,
    side: Ints,
    land: Floats,
    place: Floats,
    yaw: Floats,
    step_time: Floats,
    fixed: Bools,
) -> Pinning:
    """Work out how the steps must move to meet the pins. Each array has one value a step.

    `fixed` steps keep their time, as those of a jump must.
    """
    start = journey.times[journey.start]
    rests = np.diff(land, prepend=-np.inf) > PAUSE * step_time
    # Steps are counted along each run of them, so that a pin pulls on none beyond a rest.
    count = np.cumsum(np.where(rests, NEIGHBOURS, 1))

    def path(times: Floats) -> Floats:
        x, y = journey.at(journey.path[:2], times)
        return x + 1j * y

    def spread(changes: dict[int, tuple[float, complex, float]]) -> Floats:
        """(3, steps) each step's delay, shift and turn, fading out from the pinned steps."""
        steps = sorted(changes)
        free = np.abs(count[:, None] - count[steps]).min(1) >= NEIGHBOURS
        known = np.zeros((3, len(land)), complex)
        known[:, steps] = np.transpose([changes[step] for step in steps])
        anchors = np.concatenate(
            [count[free], count[steps], count[[0, -1]] + (-NEIGHBOURS, NEIGHBOURS)]
        )
        values = np.hstack([known[:, free], known[:, steps], np.zeros((3, 2))])
        order = np.argsort(anchors)
        return np.array([np.interp(count, anchors[order], row[order]) for row in values])

    changes: dict[int, tuple[float, complex, float]] = {}
    pinned, spreading = {}, np.zeros((3, len(land)), complex)
    for pin in pins:
        own = np.flatnonzero(side == pin.side)
        step = int(own[np.abs(land[own] - pin.time).argmin()])
        later = 0 if fixed[step] else pin.time - land[step]
        if pin.time < start:  # it is the footprint that this foot starts on
            step, later = int(own[max(np.searchsorted(land[own], start) - 1, 0)]), 0
        off = pin.place - place[step] - np.diff(path(land[step] + np.array([0, later])))[0]
        turn = (pin.yaw - yaw[step] + np.pi) % (2 * np.pi) - np.pi
        in_time = pin.time < start or abs(pin.time - land[step]) < MAX_RETIME * step_time[step]
        if step not in changes and in_time and abs(off) < FURTHEST and abs(turn) < MAX_TURN:
            tried = spread(changes | {step: (later, off, turn)})
            tried[0, fixed] = 0
            if (
                np.diff(land + tried[0].real) >= CROWDED * np.minimum(np.diff(land), step_time[1:])
            ).all():
                changes[step], pinned[pin], spreading = (later, off, turn), step, tried
    moved, off, turn = land + spreading[0].real, spreading[1], spreading[2].real
    shift = off + path(moved) - path(land)

    # The body stands over whatever the two feet are standing on.
    under = np.zeros((3, len(journey.times)))
    for own in (np.flatnonzero(side == each) for each in (0, 1)):
        knots = np.column_stack([moved[own] - step_time[own], moved[own]]).ravel()
        for row, values in zip(under, (off.real, off.imag, turn), strict=True):
            held = np.column_stack([np.roll(values[own], 1), values[own]]).ravel()
            row += np.interp(journey.times, np.maximum.accumulate(knots)[1:], held[1:]) / 2
    nudge = smooth(under, EASE) * np.array([[BODY_FOLLOWS], [BODY_FOLLOWS], [HIPS_TURN]])
    return Pinning(moved, shift, turn, pinned, nudge)
