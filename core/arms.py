"""Swings the arms, the same from a T-pose as from an A-pose."""

import numpy as np

from . import human
from . import quaternions as quat
from .arm_clearance import hold, turn_in
from .arrays import SIDES, Floats
from .body import Body
from .footsteps import Plan
from .gait import Gait
from .rhythm import Rhythm
from .roles import both
from .settings import ARM_SPREAD, ARM_SWING, ELBOW_BEND, Settings
from .signals import clamp, envelope, lerp

ELBOW_RANGE = np.radians([4, 140])
CHECK_EVERY = 4  # samples of the grid
MAKES_ROOM = 1.3  # ticks either way over which an arm moves out of the body's way
WIDEST_SPREAD = np.radians(48)
FOLLOWS_CHEST = 0.5  # of its twist
COLLAR_DROP = 0.11  # of the angle that the arm comes down from its rest pose

_ARM, _ELBOW = human.table("arm"), human.table("elbow")


def swing_arms(gait: Gait, plan: Plan, rows: slice, rhythm: Rhythm, settings: Settings) -> Floats:
    """(4, 2, G) each arm's forward swing, spread, inward turn and elbow bend."""
    times = plan.journey.times[rows]
    amount = rhythm.onward * settings.at(ARM_SWING, times)
    swing, bend = (
        np.array([rhythm.swing(curves), rhythm.swing(human.other_side(curves))]) * amount
        for curves in (_ARM, _ELBOW)
    )
    forward = lerp(human.RESTING_ARM, rhythm.mean(_ARM), rhythm.striding) + swing
    elbow = lerp(human.RESTING_ELBOW, rhythm.mean(_ELBOW), rhythm.striding) + bend
    elbow = clamp(elbow + settings.at(ELBOW_BEND, times), *ELBOW_RANGE)
    spread = lerp(gait.arm_spread[:, -1:], gait.arm_spread[:, :-1] @ rhythm.mix.T, rhythm.striding)
    spread += settings.at(ARM_SPREAD, times)
    return np.array([forward, spread, turn_in(forward, spread, rhythm.running), elbow])


def make_room(angles: Floats, short_by: Floats) -> Floats:
    """The arms' angles, spread smoothly by as much as every `CHECK_EVERY`th sample lacks."""
    lacking = np.repeat(short_by, CHECK_EVERY, 1)[:, : angles.shape[2]]
    roomier = angles.copy()
    roomier[1] += envelope(clamp(lacking, 0, np.maximum(WIDEST_SPREAD - angles[1], 0)), MAKES_ROOM)
    return roomier


def pose_arms(body: Body, angles: Floats, heading: Floats, chest: Floats) -> Floats:
    """(4, 2, T, 4) collarbones, upper arms, forearms and hands, from the rest pose.

    `chest` is its yaw, roll and pitch. The arms hang by gravity, so they take none of its pitch.
    """
    forward, spread, turn, elbow = angles
    drop = quat.about(quat.X, -SIDES * COLLAR_DROP * body.arm_drop)
    collar = quat.multiply(quat.from_angles(*chest), drop)
    swung = quat.from_angles(lerp(heading, chest[0], FOLLOWS_CHEST), chest[1], -forward)
    upper = quat.multiply(swung, hold(SIDES * spread, SIDES * turn))
    lower = quat.multiply(upper, quat.about(quat.Y, -elbow))
    hang = np.array([body.hang[both(limb)] for limb in ("upper_arm", "lower_arm", "hand")])
    limbs = quat.multiply(np.array([upper, lower, lower]), hang[:, :, None])
    return np.concatenate([collar[None], limbs])
