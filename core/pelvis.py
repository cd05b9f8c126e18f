"""Carries the pelvis along the journey and over the feet."""

from dataclasses import dataclass

import numpy as np

from . import human, legs
from . import quaternions as quat
from .arrays import Floats
from .body import Body
from .feet import Feet
from .footsteps import Plan
from .gait import Gait
from .rhythm import Rhythm
from .settings import BOB, PELVIS_ROLL, PELVIS_TWIST, SURGE, SWAY, Settings
from .signals import clamp, envelope, lerp, rate, smooth

STANDING_KNEE = np.radians(8)
STRAIGHTEST_KNEE = np.radians(4)
KNEE_ACCELERATION = 16, 24  # radians a tick squared, walking and running; people stay below
MOST_GUARD = np.radians([17, 30])  # a knee bent further than this is in no danger of snapping
FLOOR_EASE = 0.9  # ticks either way
DIP_EASE = 0.5  # ticks either way
DEEPEST_DIP = 0.5
STEPPING_DIP = 0.006  # the knees unlock to take a step
LEANS_WITH_TRUNK = 0.5

IDLE_SWAY = 0.018
IDLE_PERIODS = np.array([[31.0], [49.7]])  # ticks; unrelated, so that the shifts never repeat

_SWAY, _TWIST, _ROLL = map(human.table, ("sway", "pelvis_twist", "pelvis_roll"))


@dataclass(frozen=True)
class Pelvis:
    """On a stretch of the grid, in world space."""

    centre: Floats  # (3, G) between the hip joints
    angles: Floats  # (3, G) yaw, roll, pitch


def carry_pelvis(
    body: Body,
    gait: Gait,
    plan: Plan,
    rows: slice,
    rhythm: Rhythm,
    feet: Feet,
    lean: Floats,
    settings: Settings,
) -> Pelvis:
    """`lean` is (2, G): the trunk's roll and pitch."""
    journey = plan.journey
    times, heading = journey.times[rows], journey.heading[rows]
    full = rhythm.striding**2  # the hips drop as the square of the stride
    shift = IDLE_SWAY * np.sin(2 * np.pi * times / IDLE_PERIODS).mean(0) * (1 - rhythm.stepping)
    sway = rhythm.swing(_SWAY) * rhythm.stepping * settings.at(SWAY, times) + shift
    surge = rhythm.swing(gait.surge) * rhythm.onward * rhythm.striding * settings.at(SURGE, times)
    offset = (surge + 1j * sway) * np.exp(1j * heading)

    twist = rhythm.swing(_TWIST) * rhythm.onward * settings.at(PELVIS_TWIST, times)
    roll = rhythm.swing(_ROLL) * lerp(0.5 * rhythm.stepping, 1, rhythm.striding)
    roll = roll * settings.at(PELVIS_ROLL, times) + shift + lean[0] * LEANS_WITH_TRUNK
    angles = np.array([heading - twist, roll, lean[1] * LEANS_WITH_TRUNK])

    standing = np.min(
        legs.reach(body, STANDING_KNEE)[:, 0] + body.soles.ankle_height - body.hips[:, 2]
    )
    amount = settings.at(BOB, times)
    # More bob or less, the hips only ever go lower: the legs have no reach to spare.
    bob = amount * rhythm.swing(gait.bob) - abs(amount - 1) * (rhythm.mix @ quat.length(gait.bob))
    height = lerp(standing - STEPPING_DIP * rhythm.stepping, rhythm.mix @ gait.height + bob, full)
    height += smooth(feet.floor.mean(0), FLOOR_EASE)
    x, y = journey.path[:2, rows]
    return Pelvis(np.array([x + offset.real, y + offset.imag, height]), angles)


def keep_in_reach(body: Body, pelvis: Pelvis, ankles: Floats, running: Floats) -> Pelvis:
    """Lower the pelvis, smoothly and ahead of time, wherever a knee would snap straight."""
    span = legs.hip_joints(body, pelvis.centre.T, quat.from_angles(*pelvis.angles)) - ankles
    # A knee bent by k turns a braking b of the leg's length into an acceleration of 4 b / k.
    braking = -rate(rate(quat.length(span)))
    knee = clamp(
        4 * braking / lerp(*KNEE_ACCELERATION, running),
        STRAIGHTEST_KNEE,
        np.interp(running, (0, 1), MOST_GUARD),
    )
    x, y, z = np.moveaxis(span, -1, 0)
    highest = np.sqrt(np.maximum(legs.reach(body, knee) ** 2 - x * x - y * y, 0))
    dip = envelope(clamp((z - highest).max(0), 0, DEEPEST_DIP), DIP_EASE)
    return Pelvis(pelvis.centre - np.outer([0, 0, 1], dip), pelvis.angles)
