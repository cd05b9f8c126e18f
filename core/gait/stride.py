"""The shape of one foot's stride: how it rolls through stance and the curve it swings along."""

import numpy as np

from ..maths.arrays import Floats
from ..maths.signals import clamp, smoothstep

HEEL_POWER = 2.2  # above 2, so that the sole meets the ground with no jolt
TOES_RELAX = 0.4  # the share of the swing over which bent toes straighten
CLEARANCE = 0.012  # the least gap under a swinging foot of ordinary size
CLEARANCE_POWER = 1.5  # the gap grows as the foot's size to this power
# The shares of the swing in which the gap under the foot opens and closes. A straight leg cannot
# drop its heel at the last moment without the knee snapping, so the heel glides in.
OPENS_IN, CLOSES_IN = 0.12, 0.25

# A swing is a cubic B-spline, with knots closer together where the foot leaves and lands.
KNOTS = np.array([0.11, 0.28, 0.52, 0.76, 0.9])
_ALL_KNOTS = np.concatenate([np.zeros(4), KNOTS, np.ones(4)])
_CONTROL_TIMES = np.convolve(_ALL_KNOTS[1:-1], np.ones(3) / 3, "valid")
SHAPERS = _CONTROL_TIMES[
    2:-2
]  # where each free control point acts most; the outer four fit the stances


def stance_pitch(
    landed: Floats, leaving: Floats, land_pitch: Floats, lift_pitch: Floats, rise_power: Floats
) -> Floats:
    """A planted foot's pitch as it rolls.

    `landed` runs 0 to 1 as the foot comes flat, and `leaving` 0 to 1 as it peels off.
    """
    coming = land_pitch * np.maximum(1 - landed, 0) ** HEEL_POWER
    return coming + lift_pitch * np.maximum(leaving, 0) ** rise_power


def swing_controls(
    lift: Floats, lift_rate: Floats, shapers: Floats, land: Floats, land_rate: Floats
) -> Floats:
    """(..., controls) the spline of a swing that meets both stances in place and in rate.

    A rate is the change over one whole swing. `shapers` are the free control points.
    """
    ends = (
        lift,
        lift + lift_rate * _CONTROL_TIMES[1],
        land - land_rate * (1 - _CONTROL_TIMES[-2]),
        land,
    )
    a, b, y, z = (end[..., None] for end in ends)
    return np.concatenate([a, b, shapers, y, z], -1)


def landing_rate(controls: Floats) -> Floats:
    """The `land_rate` of a swing with these controls."""
    return (controls[..., -1] - controls[..., -2]) / (1 - _CONTROL_TIMES[-2])


def swing_basis(progress: Floats) -> Floats:
    """(..., controls) the weight of each control point, from 0 at lift-off to 1 at landing."""
    return _powers(clamp(progress, 0, 1)) @ _POWERS_TO_BASIS


def toes_pressed(progress: Floats) -> Floats:
    """How fully the toes keep a planted foot's bend: 1 at each end of a swing, 0 in its middle."""
    return 1 - smoothstep(np.minimum(progress, 1 - progress), 0, TOES_RELAX)


def least_gap(progress: Floats, foot_size: float) -> Floats:
    """The least room under a foot at each share of its swing."""
    return (
        CLEARANCE
        * foot_size**CLEARANCE_POWER
        * smoothstep(np.minimum(progress / OPENS_IN, (1 - progress) / CLOSES_IN))
    )


def _powers(x: Floats) -> Floats:
    """The truncated powers of `x`, of which any spline on `KNOTS` is a weighted sum."""
    x = x[..., None]
    cubes = np.maximum(x - np.append(0, KNOTS), 0)
    return np.concatenate([np.ones_like(x), x, x * x, cubes * cubes * cubes], -1)


def _cox_de_boor(x: Floats) -> Floats:
    """The B-spline basis at `x`, by the Cox-de Boor recursion."""
    t, x = _ALL_KNOTS, x[:, None]
    basis = ((t[:-1] <= x) & (x < t[1:])).astype(float)
    for degree in (1, 2, 3):
        ramp = (x - t[:-degree]) / np.maximum(t[degree:] - t[:-degree], 1e-9)
        basis = ramp[:, :-1] * basis[:, :-1] + (1 - ramp[:, 1:]) * basis[:, 1:]
    return basis


_POWERS_TO_BASIS = np.linalg.solve(
    _powers(_CONTROL_TIMES * 0.999), _cox_de_boor(_CONTROL_TIMES * 0.999)
)
