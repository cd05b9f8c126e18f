"""The natural gait: how people walk and run. docs/gait.md names the measurements behind it."""

from dataclasses import fields, replace

import numpy as np

from ..maths.arrays import Floats
from .curves import HARMONICS, GaitCurves, Pace, StrideLaw

DEGREES = np.pi / 180
PERCENT = 0.01  # of a leg

WALKING_STRIDE, RUNNING_STRIDE = StrideLaw(2.37, 0.5), StrideLaw(2.46, 0.66)


def _curve(unit: float, mean: float, *waves: tuple[int, float, float]) -> Floats:
    """A curve's coefficients, from its mean and its waves.

    Each wave is its number of peaks a cycle, its amplitude, and the phase of its first peak.
    """
    terms = np.zeros(HARMONICS + 1, complex)
    terms[0] = mean
    for peaks, amplitude, first in waves:
        terms[peaks] = amplitude * np.exp(2j * np.pi * peaks * first)
    return terms.view(float) * unit


def _angle(mean: float, *waves: tuple[int, float, float]) -> Floats:
    return _curve(DEGREES, mean, *waves)


def _shift(*waves: tuple[int, float, float]) -> Floats:
    return _curve(PERCENT, 0, *waves)


def _beyond(near: Pace[float], far: Pace[float], share: float) -> Pace[float]:
    """The pace that carries on the trend from `near` to `far`, by a share of their difference."""
    pairs = ((getattr(near, each.name), getattr(far, each.name)) for each in fields(Pace))
    return Pace(*(b + (b - a) * share for a, b in pairs))


def _scaled(curve: Floats, swing: float, shift: float = 0) -> Floats:
    """The curve with its waves multiplied by `swing`, and `shift` degrees added to its mean."""
    return np.append(curve[0] + shift * DEGREES, curve[1:] * swing)


# fmt: off
SLOW = Pace(
    stride=float(WALKING_STRIDE.at(0.12**0.5)), duty=0.605, landing=0.05, width=0.7,
    thigh=_angle(6.7, (1, 17.7, 0.990), (2, 3.4, 0.326), (3, 1.5, 0.106)),
    knee=_angle(20.0, (1, 18.5, 0.745), (2, 13.0, 0.242), (3, 4.6, 0.104)),
    foot=_angle(-10.1, (1, 26.5, 0.161), (2, 19.3, 0.474), (3, 5.7, 0.249), (4, 2.2, 0.045),
                (5, 2.3, 0.195)),
    bob=_shift((2, 0.78, 0.281), (4, 0.41, 0.211)),
    sway=_shift((1, 4.3, 0.376), (3, 0.4, 0.199)),
    pelvis_twist=_angle(0, (1, 3.4, 0.112)),
    pelvis_roll=_angle(0, (1, 2.1, 0.130), (3, 1.0, 0.177)),
    chest_twist=_angle(0, (1, 3.7, 0.506), (3, 0.4, 0.324)),
    chest_roll=_angle(0, (1, 2.3, 0.80)),
    lean=_angle(2, (2, 0.6, 0.45)),
    arm=_angle(-7.2, (1, 9.8, 0.494), (2, 0.7, 0.430)),
    arm_out=_angle(2.2, (1, 2.2, 0.64)),
    elbow=_angle(28.7, (1, 6.0, 0.529), (2, 1.8, 0.458)),
)
NORMAL = Pace(
    stride=float(WALKING_STRIDE.at(0.21**0.5)), duty=0.585, landing=0.05, width=0.65,
    thigh=_angle(6.1, (1, 18.9, 0.995), (2, 3.5, 0.303), (3, 1.7, 0.120)),
    knee=_angle(22.7, (1, 20.4, 0.756), (2, 16.5, 0.242), (3, 4.9, 0.122), (4, 1.1, 0.131)),
    foot=_angle(-13.4, (1, 31.5, 0.165), (2, 21.7, 0.466), (3, 5.1, 0.237), (4, 3.7, 0.027),
                (5, 3.1, 0.184)),
    bob=_shift((2, 1.40, 0.312), (4, 0.31, 0.226)),
    sway=_shift((1, 2.8, 0.374), (3, 0.3, 0.190)),
    pelvis_twist=_angle(0, (1, 5.3, 0.077), (3, 0.6, 0.298)),
    pelvis_roll=_angle(0, (1, 2.8, 0.156), (3, 1.2, 0.177)),
    chest_twist=_angle(0, (1, 3.0, 0.545), (3, 0.5, 0.308)),
    chest_roll=_angle(0, (1, 2.3, 0.80)),
    lean=_angle(3, (2, 0.8, 0.47)),
    arm=_angle(-5.2, (1, 14.5, 0.535), (2, 0.6, 0.399)),
    arm_out=_angle(2.4, (1, 2.4, 0.64)),
    elbow=_angle(25.5, (1, 13.0, 0.572), (2, 2.5, 0.031)),
)
FAST = Pace(
    stride=float(WALKING_STRIDE.at(0.34**0.5)), duty=0.57, landing=0.05, width=0.62,
    thigh=_angle(6.7, (1, 24.3, 0.997), (2, 4.0, 0.266), (3, 1.7, 0.106)),
    knee=_angle(24.0, (1, 19.0, 0.767), (2, 16.7, 0.224), (3, 4.3, 0.113), (4, 1.2, 0.127)),
    foot=_angle(-14.2, (1, 34.9, 0.144), (2, 22.8, 0.452), (3, 4.1, 0.217), (4, 4.6, 0.016),
                (5, 2.7, 0.172), (6, 0.8, 0.042)),
    bob=_shift((2, 1.92, 0.326), (4, 0.30, 0.228)),
    sway=_shift((1, 2.4, 0.385), (3, 0.3, 0.188)),
    pelvis_twist=_angle(0, (1, 6.5, 0.089), (3, 0.8, 0.310)),
    pelvis_roll=_angle(0, (1, 4.1, 0.164), (3, 1.3, 0.185)),
    chest_twist=_angle(0, (1, 3.1, 0.512), (3, 0.5, 0.303)),
    chest_roll=_angle(0, (1, 2.3, 0.80)),
    lean=_angle(4.5, (2, 1.0, 0.49)),
    arm=_angle(-7.5, (1, 18.5, 0.535), (2, 0.6, 0.395)),
    arm_out=_angle(2.6, (1, 2.6, 0.64)),
    elbow=_angle(30.5, (1, 17.5, 0.574), (2, 3.2, 0.045)),
)
RUN = Pace(
    stride=float(RUNNING_STRIDE.at(1.2)), duty=0.285, landing=0.065, width=0.5,
    thigh=_angle(11.4, (1, 32.0, 0.943), (2, 7.5, 0.234), (3, 1.1, 0.161)),
    knee=_angle(55.3, (1, 29.2, 0.752), (2, 23.1, 0.213), (3, 1.7, 0.185), (4, 1.3, 0.076)),
    foot=_angle(-38.3, (1, 52.8, 0.084), (2, 7.7, 0.399), (3, 4.5, 0.251), (4, 2.3, 0.008)),
    bob=_shift((2, 4.26, 0.464)),
    sway=_shift((1, 1.1, 0.27), (3, 0.25, 0.210)),
    pelvis_twist=_angle(0, (1, 5.0, 0.88)),
    pelvis_roll=_angle(0, (1, 4.0, 0.16)),
    chest_twist=_angle(0, (1, 9.5, 0.522), (3, 0.9, 0.044)),
    chest_roll=_angle(0, (1, 2.4, 0.67)),
    lean=_angle(9, (2, 3.2, 0.2)),
    arm=_angle(-25.0, (1, 27.0, 0.42), (2, 2.0, 0.274)),
    arm_out=_angle(5, (1, 5, 0.52)),
    elbow=_angle(99, (1, 13.2, 0.393), (2, 4.0, 0.433)),
)
# fmt: on

# Nobody was measured at the other six paces, which carry on the trends of their neighbours.
STRIDING = _beyond(NORMAL, FAST, 1)
JOG = replace(
    RUN,
    stride=1.9,
    duty=0.355,
    landing=0.06,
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
    duty=0.21,
    landing=0.11,
    thigh=_scaled(RUN.thigh, 1.35, 9),
    knee=_scaled(RUN.knee, 1.3, 9),
    foot=_scaled(RUN.foot, 1.08, -12),
    bob=RUN.bob * 0.8,
    chest_twist=RUN.chest_twist * 1.25,
    lean=_scaled(RUN.lean, 1, 4),
    arm=_scaled(RUN.arm, 1.7, 10),
    elbow=_scaled(RUN.elbow, 1.3, -6),
)

# A landing that is half way between heel and ball has no reach, so the change comes all at once.
LAST_ON_HEEL = _beyond(RUN, SPRINT, -0.67)
FIRST_ON_BALL = replace(_beyond(RUN, SPRINT, -0.645), foot=_beyond(RUN, SPRINT, -0.1).foot)
FLAT_OUT = replace(_beyond(RUN, SPRINT, 0.4), stride=5.6, duty=0.175)

HUMAN = GaitCurves(
    walks=(SLOW, NORMAL, FAST, STRIDING),
    runs=(JOG, RUN, LAST_ON_HEEL, FIRST_ON_BALL, SPRINT, FLAT_OUT),
    walking_stride=WALKING_STRIDE,
    running_stride=RUNNING_STRIDE,
    resting_arm=-3 * DEGREES,
    resting_elbow=16 * DEGREES,
)
