"""Turns the arms' angles into rotations, the same from a T-pose as from an A-pose."""

import numpy as np

from ..body.measure import Body
from ..gait.arm_spread import hanging_rotation
from ..maths import quaternions as quat
from ..maths.arrays import SIDES, Floats
from ..maths.signals import lerp
from ..rig.roles import both
from .tracks import Angles, Arms

FOLLOWS_CHEST = 0.5  # of its twist
COLLAR_DROP = 0.11  # of the angle that the arm comes down from its rest pose


def limb_rotations(arms: Arms, heading: Floats, chest: Angles) -> Floats:
    """(2, 2, T, 4) of the upper arms, then the forearms, from hanging straight down.

    The arms hang by gravity, so they take none of the chest's pitch.
    """
    swung = quat.from_angles(lerp(heading, chest.yaw, FOLLOWS_CHEST), chest.roll, -arms.swing)
    upper = quat.multiply(swung, hanging_rotation(SIDES * arms.spread, SIDES * arms.turn))
    return np.array([upper, quat.multiply(upper, quat.about_axis(quat.Y, -arms.elbow))])


def arm_rotations(body: Body, arms: Arms, limbs: Floats, chest: Floats) -> Floats:
    """(4, 2, T, 4) of the collarbones, upper arms, forearms and hands, from the rest pose.

    `limbs` is as `limb_rotations` gives it, and `chest` is that segment's rotation.
    """
    raised = arms.collar_up - COLLAR_DROP * body.arm_drop
    collar = quat.from_angles(-SIDES * arms.collar_forward, SIDES * raised, 0)
    hand, wrist = limbs[1], (-SIDES * arms.palm_turn, -SIDES * arms.wrist_bend, -arms.wrist_trail)
    if np.any(wrist):
        hand = quat.multiply(hand, quat.from_angles(*wrist))
    hang = np.array([body.hang[both(limb)] for limb in ("upper_arm", "lower_arm", "hand")])
    turns = quat.multiply(np.array([*limbs, hand]), hang[:, :, None])
    return np.concatenate([quat.multiply(chest, collar)[None], turns])
