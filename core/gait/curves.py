"""A way of moving as a value: the mean joint curves of one stride, at several paces.

A curve is a mean and a few harmonics over the cycle, which starts when the left ankle is furthest
ahead. Limb curves are of the left side. Lengths are in legs and angles in radians, so the same
curves suit every rig.
"""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..maths.arrays import Amount, Floats
from ..maths.signals import clamp

HARMONICS = 6
Number = TypeVar("Number", float, Floats)


@dataclass(frozen=True)
class Pace(Generic[Number]):
    """One stride at one speed. Each curve is the coefficients of `harmonics`."""

    stride: Number
    duty: Number  # the share of the cycle that a foot is down
    landing: Number  # the phase at which the left foot lands
    width: Number  # from the midline to each foot, as a share of the hips' half width
    thigh: Floats  # from vertical, + knee ahead
    knee: Floats
    foot: Floats  # + toes up
    bob: Floats  # a run's is only a first guess, since it follows from the time in the air
    sway: Floats  # + left
    pelvis_twist: Floats  # + left hip ahead
    pelvis_roll: Floats  # + left hip up
    chest_twist: Floats  # + left shoulder ahead
    chest_roll: Floats  # + left shoulder up
    lean: Floats
    arm: Floats  # from vertical, + elbow ahead
    arm_out: Floats  # from the spread that clears the body
    elbow: Floats


class StrideLaw(NamedTuple):
    """The length of stride that is chosen at a speed: `scale` times the speed to a `power`."""

    scale: float
    power: float

    def at(self, speed: Amount) -> Floats:
        return self.scale * np.power(speed, self.power)

    def speed_for(self, stride: Amount) -> Floats:
        return np.power(stride / self.scale, 1 / self.power)


@dataclass(frozen=True, eq=False)
class GaitCurves:
    """Two or more walks and as many runs, each in order of stride, and the arms' hang at rest."""

    walks: tuple[Pace[float], ...]
    runs: tuple[Pace[float], ...]
    walking_stride: StrideLaw
    running_stride: StrideLaw
    resting_arm: float
    resting_elbow: float

    @property
    def slowest(self) -> Pace[float]:
        return self.walks[0]

    @property
    def fastest(self) -> Pace[float]:
        return self.runs[-1]

    @cached_property
    def by_pace(self) -> Pace[Floats]:
        """All the paces as one, whose fields have a row for each: the walks, then the runs."""
        paces = *self.walks, *self.runs
        return Pace(*(np.array([getattr(pace, f.name) for pace in paces]) for f in fields(Pace)))

    @cached_property
    def is_run(self) -> Floats:
        """(paces,) 1 for each run, and 0 for each walk."""
        return np.repeat([0.0, 1.0], [len(self.walks), len(self.runs)])

    def mix(self, stride: Floats, running: Floats) -> Floats:
        """(..., paces) how much of each pace makes up a stride of this length."""
        per_stride, to_shares, slowest = self._ramps
        risen = clamp((stride[..., None] - self.by_pace.stride[:-1]) * per_stride, 0, 1)
        shares = risen @ to_shares + slowest
        return shares * (running[..., None] * (2 * self.is_run - 1) + (1 - self.is_run))

    @cached_property
    def _ramps(self) -> tuple[Floats, Floats, Floats]:
        """The tables by which `mix` ramps each pace's share in from the pace before it."""
        strides = self.by_pace.stride
        slowest = np.isin(np.arange(len(strides)), (0, len(self.walks)))
        per_stride = np.divide(1, np.diff(strides), np.zeros(len(strides) - 1), where=~slowest[1:])
        return per_stride, np.diff(np.eye(len(strides)), axis=0), slowest


def harmonics(phase: Floats) -> Floats:
    """(..., terms) the values that a curve's coefficients multiply at each phase."""
    turns = np.empty((*phase.shape, HARMONICS + 1), complex)
    turns[..., 0], turns[..., 1:] = 1, np.exp(2j * np.pi * phase)[..., None]
    return np.cumprod(turns, -1).view(float)


def other_side(curves: Floats) -> Floats:
    """The coefficients of the same curves half a cycle on."""
    return curves * np.repeat((-1.0) ** np.arange(HARMONICS + 1), 2)
