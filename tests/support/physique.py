"""Measures of a whole body's motion in a `Take`, in metres, seconds and degrees."""

import numpy as np
from figures import FPS
from footfall.core.maths import quaternions as quat

# Each limb's ends, and its share of the body's mass on one side (de Leva 1996).
LIMBS = (
    ("upper_leg", "lower_leg", 0.142),
    ("lower_leg", "foot", 0.057),
    ("upper_arm", "lower_arm", 0.027),
    ("lower_arm", "hand", 0.022),
)
TRUNK = 1 - 2 * sum(mass for *_, mass in LIMBS)


def between(take, limb):
    return (take.joint(f"{limb}.L") + take.joint(f"{limb}.R")) / 2


def centre_of_mass(take):
    trunk = TRUNK * (0.35 * take.centre + 0.65 * between(take, "upper_arm"))
    return trunk + sum(mass * (between(take, a) + between(take, b)) for a, b, mass in LIMBS)


def acceleration(track):
    return np.gradient(np.gradient(track, axis=0), axis=0) * FPS**2


def grounded(take):
    """(2, frames) whether each sole is down."""
    return np.array([take.sole(side)[..., 2].min(1) < 0.001 for side in "LR"])


def lean(take):
    """The trunk's lean towards +X and towards +Y."""
    x, y, z = (between(take, "upper_arm") - take.centre).T
    return np.degrees(np.arctan2([x, y], z))


def rise(take, limb):
    """How far the line from the right joint to the left slopes up."""
    across = quat.unit(take.joint(f"{limb}.L") - take.joint(f"{limb}.R"))
    return np.degrees(np.arcsin(across[:, 2]))


def pointing(take, role):
    """The yaw, and the pitch downwards, of a bone that rests facing +X."""
    x, y, z = quat.rotate(take.turns[take.figure.roles[role]], np.array([1.0, 0, 0])).T
    return np.degrees([np.unwrap(np.arctan2(y, x)), -np.arcsin(z)])


def joint_motion(take, parent, child):
    """The RMS angle by which a joint strays from its mean."""
    turns = quat.multiply(
        quat.inverse(take.turns[take.figure.roles[parent]]), take.turns[take.figure.roles[child]]
    )
    cosines = np.abs(turns @ quat.unit(turns.mean(0))).clip(0, 1)
    return np.degrees(np.sqrt(np.mean((2 * np.arccos(cosines)) ** 2)))
