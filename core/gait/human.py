"""How people move: the mean joint curves of one stride, at seven paces.

A curve is a mean and a few harmonics over the cycle, which starts when the left ankle is furthest
ahead. Limb curves are of the left side. docs/gait.md names the measurements they summarise.
"""

from dataclasses import dataclass, fields, replace
from functools import cache

import numpy as np

from ..maths.arrays import Amount, Floats
from ..maths.signals import clamp

HARMONICS = 6
DEGREES = np.pi / 180
PERCENT = 0.01  # of a leg

RESTING_ARM, RESTING_ELBOW = -3 * DEGREES, 16 * DEGREES
WALK_STRIDE = 2.37  # times the square root of the speed
RUN_STRIDE = 2.46  # times the speed to the power below
RUN_POWER = 0.66


@dataclass(frozen=True)
class Pace:
    stride: float
    duty: float  # the share of the cycle that a foot is down
    landing: float  # the phase at which the left foot lands
    width: float  # from the midline to each foot, as a share of that to the hip joint
    thigh: Floats  # from vertical, + knee ahead
    knee: Floats
    foot: Floats  # + toes up
    bob: Floats
    sway: Floats  # + left
    pelvis_twist: Floats  # + left hip ahead
    pelvis_roll: Floats  # + left hip up
    chest_twist: Floats  # + left shoulder ahead
    lean: Floats
    arm: Floats  # from vertical, + elbow ahead
    elbow: Floats


def harmonics(phase: Floats) -> Floats:
    """(..., terms) the values that a curve's coefficients multiply."""
    turns = np.empty((*phase.shape, HARMONICS + 1), complex)
    turns[..., 0], turns[..., 1:] = 1, np.exp(2j * np.pi * phase)[..., None]
    return np.cumprod(turns, -1).view(float)


def walking_stride(speed: Amount) -> Floats:
    return np.multiply(WALK_STRIDE, np.sqrt(speed))


def running_stride(speed: Amount) -> Floats:
    return RUN_STRIDE * np.power(speed, RUN_POWER)


def other_side(curves: Floats) -> Floats:
    """The same curves half a cycle on."""
    return curves * np.repeat((-1.0) ** np.arange(HARMONICS + 1), 2)


def _curve(unit: float, mean: float, *waves: tuple[int, float, float]) -> Floats:
    """Each wave is its number of peaks a cycle, its amplitude, and the phase of its first peak."""
    terms = np.zeros(HARMONICS + 1, complex)
    terms[0] = mean
    for peaks, amplitude, first in waves:
        terms[peaks] = amplitude * np.exp(2j * np.pi * peaks * first)
    return terms.view(float) * unit


def _angle(mean: float, *waves: tuple[int, float, float]) -> Floats:
    return _curve(DEGREES, mean, *waves)


def _shift(*waves: tuple[int, float, float]) -> Floats:
    return _curve(PERCENT, 0, *waves)


def _beyond(near: Pace, far: Pace, share: float) -> Pace:
    pairs = ((getattr(near, each.name), getattr(far, each.name)) for each in fields(Pace))
    return Pace(*(b + (b - a) * share for a, b in pairs))


def _scaled(curve: Floats, swing: float, shift: float = 0) -> Floats:
    return np.append(curve[0] + shift * DEGREES, curve[1:] * swing)


# fmt: off
SLOW = Pace(
    stride=float(walking_stride(0.12**0.5)), duty=0.605, landing=0.05, width=0.7,
    thigh=_angle(6.7, (1, 17.7, 0.990), (2, 3.4, 0.326), (3, 1.5, 0.106)),
    knee=_angle(20.0, (1, 18.5, 0.745), (2, 13.0, 0.242), (3, 4.6, 0.104)),
    foot=_angle(-10.1, (1, 26.5, 0.161), (2, 19.3, 0.474), (3, 5.7, 0.249), (4, 2.2, 0.045),
                (5, 2.3, 0.195)),
    bob=_shift((2, 0.78, 0.281), (4, 0.41, 0.211)),
    sway=_shift((1, 4.3, 0.376), (3, 0.4, 0.199)),
    pelvis_twist=_angle(0, (1, 3.4, 0.112)),
    pelvis_roll=_angle(0, (1, 2.1, 0.130), (3, 1.0, 0.177)),
    chest_twist=_angle(0, (1, 3.7, 0.506), (3, 0.4, 0.324)),
    lean=_angle(2, (2, 0.4, 0.15)),
    arm=_angle(-7.2, (1, 9.8, 0.494), (2, 0.7, 0.430)),
    elbow=_angle(28.7, (1, 6.0, 0.529), (2, 1.8, 0.458)),
)
NORMAL = Pace(
    stride=float(walking_stride(0.21**0.5)), duty=0.585, landing=0.05, width=0.65,
    thigh=_angle(6.1, (1, 18.9, 0.995), (2, 3.5, 0.303), (3, 1.7, 0.120)),
    knee=_angle(22.7, (1, 20.4, 0.756), (2, 16.5, 0.242), (3, 4.9, 0.122), (4, 1.1, 0.131)),
    foot=_angle(-13.4, (1, 31.5, 0.165), (2, 21.7, 0.466), (3, 5.1, 0.237), (4, 3.7, 0.027),
                (5, 3.1, 0.184)),
    bob=_shift((2, 1.40, 0.312), (4, 0.31, 0.226)),
    sway=_shift((1, 2.8, 0.374), (3, 0.3, 0.190)),
    pelvis_twist=_angle(0, (1, 5.3, 0.077), (3, 0.6, 0.298)),
    pelvis_roll=_angle(0, (1, 2.8, 0.156), (3, 1.2, 0.177)),
    chest_twist=_angle(0, (1, 3.0, 0.545), (3, 0.5, 0.308)),
    lean=_angle(3, (2, 0.6, 0.15)),
    arm=_angle(-5.2, (1, 14.5, 0.535), (2, 0.6, 0.399)),
    elbow=_angle(25.5, (1, 13.0, 0.572), (2, 2.5, 0.031)),
)
FAST = Pace(
    stride=float(walking_stride(0.34**0.5)), duty=0.57, landing=0.05, width=0.62,
    thigh=_angle(6.7, (1, 24.3, 0.997), (2, 4.0, 0.266), (3, 1.7, 0.106)),
    knee=_angle(24.0, (1, 19.0, 0.767), (2, 16.7, 0.224), (3, 4.3, 0.113), (4, 1.2, 0.127)),
    foot=_angle(-14.2, (1, 34.9, 0.144), (2, 22.8, 0.452), (3, 4.1, 0.217), (4, 4.6, 0.016),
                (5, 2.7, 0.172), (6, 0.8, 0.042)),
    bob=_shift((2, 1.92, 0.326), (4, 0.30, 0.228)),
    sway=_shift((1, 2.4, 0.385), (3, 0.3, 0.188)),
    pelvis_twist=_angle(0, (1, 6.5, 0.089), (3, 0.8, 0.310)),
    pelvis_roll=_angle(0, (1, 4.1, 0.164), (3, 1.3, 0.185)),
    chest_twist=_angle(0, (1, 3.1, 0.512), (3, 0.5, 0.303)),
    lean=_angle(4.5, (2, 0.8, 0.15)),
    arm=_angle(-7.5, (1, 18.5, 0.535), (2, 0.6, 0.395)),
    elbow=_angle(30.5, (1, 17.5, 0.574), (2, 3.2, 0.045)),
)
RUN = Pace(
    stride=float(running_stride(1.2)), duty=0.295, landing=0.065, width=0.5,
    thigh=_angle(11.4, (1, 32.0, 0.943), (2, 7.5, 0.234), (3, 1.1, 0.161)),
    knee=_angle(55.3, (1, 29.2, 0.752), (2, 23.1, 0.213), (3, 1.7, 0.185), (4, 1.3, 0.076)),
    foot=_angle(-38.3, (1, 52.8, 0.084), (2, 7.7, 0.399), (3, 4.5, 0.251), (4, 2.3, 0.008)),
    bob=_shift((2, 4.26, 0.464)),
    sway=_shift((1, 1.3, 0.391), (3, 0.25, 0.210)),
    pelvis_twist=_angle(0, (1, 5.0, 0.88)),
    pelvis_roll=_angle(0, (1, 4.0, 0.16)),
    chest_twist=_angle(0, (1, 9.5, 0.522), (3, 0.9, 0.044)),
    lean=_angle(9, (2, 1.5, 0.24)),
    arm=_angle(-25.0, (1, 27.0, 0.42), (2, 2.0, 0.274)),
    elbow=_angle(99, (1, 13.2, 0.393), (2, 4.0, 0.433)),
)
# fmt: on

# Nobody was measured at the other three paces, which carry on the trends of their neighbours.
STRIDING = _beyond(NORMAL, FAST, 1)
JOG = replace(
    RUN,
    stride=1.9,
    duty=0.39,
    landing=0.03,
    thigh=_scaled(RUN.thigh, 0.68),
    knee=_scaled(RUN.knee, 0.62, -11),
    foot=_scaled(RUN.foot, 0.7, 14),
    bob=RUN.bob * 0.8,
    chest_twist=RUN.chest_twist * 0.75,
    lean=_scaled(RUN.lean, 0.8, -3),
    arm=_scaled(RUN.arm, 0.65, 5),
    elbow=_scaled(RUN.elbow, 0.6, -8),
)
SPRINT = replace(
    RUN,
    stride=4.2,
    duty=0.235,
    landing=0.1,
    thigh=_scaled(RUN.thigh, 1.35, 7),
    knee=_scaled(RUN.knee, 1.28, 11),
    foot=_scaled(RUN.foot, 1.1, -7),
    bob=RUN.bob * 0.8,
    chest_twist=RUN.chest_twist * 1.25,
    lean=_scaled(RUN.lean, 1, 4),
    arm=_scaled(RUN.arm, 1.7, 10),
    elbow=_scaled(RUN.elbow, 1.3, -6),
)

WALKS = (SLOW, NORMAL, FAST, STRIDING)
RUNS = (JOG, RUN, SPRINT)
PACES = (*WALKS, *RUNS)


@cache
def table(name: str) -> Floats:
    """One field of every pace."""
    return np.array([getattr(pace, name) for pace in PACES])


def mix(stride: Floats, running: Floats) -> Floats:
    """(..., paces) how much of each pace makes up a stride of this length."""
    # Each pace's share rises from the pace before it, and falls to the one after.
    risen = clamp((stride[..., None] - _STRIDES[:-1]) * _PER_STRIDE, 0, 1)
    shares = risen @ _RISES_TO_SHARES + _SLOWEST
    return shares * (running[..., None] * (2 * _RUNS - 1) + (1 - _RUNS))


_STRIDES, _RUNS = table("stride"), np.arange(len(PACES)) >= len(WALKS)
_SLOWEST = np.isin(np.arange(len(PACES)), (0, len(WALKS)))
_PER_STRIDE = ~_SLOWEST[1:] / np.diff(_STRIDES)
_RISES_TO_SHARES = np.diff(np.eye(len(PACES)), axis=0)
