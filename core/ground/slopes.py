"""Sloping ground. A slope is its rise along X, plus i times its rise along Y."""

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import UP, Floats


def lie_on(slope: Floats, yaw: Floats) -> Floats:
    """The rotation of a flat foot on sloping ground."""
    tilt = np.zeros((*yaw.shape, 4))
    tilt[..., 0] = 1 + np.hypot(1, np.abs(slope))
    tilt[..., 1], tilt[..., 2] = slope.imag, -slope.real
    return quat.multiply(quat.unit(tilt), quat.about_axis(quat.Z, yaw))


def rise_along(slope: Floats, offset: Floats) -> Floats:
    """How far a slope rises over a level offset, which is x + iy."""
    return (offset * slope.conj()).real


def tilt_slope(slope: Floats, rotation: Floats) -> Floats:
    """The slope of the same ground after a rotation."""
    normal = quat.rotate(rotation, UP - np.stack([slope.real, slope.imag, 0 * slope.real], -1))
    return -(normal[..., 0] + 1j * normal[..., 1]) / normal[..., 2]
