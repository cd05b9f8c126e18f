"""Swings the arms, the same from a T-pose as from an A-pose."""

import numpy as np

from ...body.measure import Body
from ...gait import human
from ...gait.arm_spread import hanging_rotation, turn_in
from ...gait.calibration import Gait
from ...maths import quaternions as quat
from ...maths.arrays import SIDES, Floats
from ...maths.signals import clamp, envelope, lerp
from ...plan.jump_arc import JumpArc
from ...rig.roles import both
from ...settings import Settings
from ...settings.body import (
    ARM_LIFT,
    ARM_SPREAD,
    ARM_SWING,
    ELBOW_BEND,
    ELBOW_SWING,
    ELBOWS_OUT,
    HUNCH,
    PALM_TURN,
    SHOULDER_TWIST,
    SHRUG,
    SIDE_ELBOW_BEND,
    SIDE_ELBOW_OUT,
    SIDE_LIFT,
    SIDE_SPREAD,
    SIDE_SWING,
    WRIST_BEND,
    WRIST_SWING,
)
from ..gait_phase import GaitPhase

ELBOW_RANGE = np.radians([4, 140])
CHECK_EVERY = 4  # samples of the grid
MAKES_ROOM = 1.3  # ticks either way over which an arm moves out of the body's way
WIDEST_SPREAD = np.radians(48)
MAX_SWING = 4.5, 1.7  # times the natural amount, walking and running
RUNNING_EVENS = 0.75  # of the difference between the arms' bends, since a runner pumps both
MAX_LIFT, MAX_TURN = np.radians([140, 80])
SPREAD_ALOFT, ELBOW_ALOFT = np.radians([18, 45])
FOLLOWS_CHEST = 0.5  # of its twist
COLLAR_DROP = 0.11  # of the angle that the arm comes down from its rest pose
COLLAR_HUNCH = 0.4  # of the hunch, by which the shoulders come forward
COLLAR_BREATH = 0.8  # of the chest's angle, by which they rise as it fills
TRAILS_AT = 0.8  # the phase at which the left hand trails furthest ahead of its backswing

_ARM, _ELBOW = human.table("arm"), human.table("elbow")


def swing_arms(
    gait: Gait, times: Floats, rhythm: GaitPhase, breath: Floats, settings: Settings
) -> Floats:
    """(9, 2, G) the angles of each arm.

    Its forward swing, spread, inward turn and elbow bend; the hand's bend, trail and turn; and how
    far the collarbone is forward and up.
    """
    amount = settings.at(ARM_SWING, times) * settings.both(SIDE_SWING, times) * rhythm.energy
    amount = np.minimum(amount, lerp(*MAX_SWING, rhythm.running)) * rhythm.onward
    swing, bend = (
        np.array([rhythm.swing(curves), rhythm.swing(human.other_side(curves))]) * amount
        for curves in (_ARM, _ELBOW)
    )
    forward = lerp(human.RESTING_ARM, rhythm.mean(_ARM), rhythm.striding) + swing
    lift = settings.at(ARM_LIFT, times) + settings.both(SIDE_LIFT, times)
    elbow = lerp(human.RESTING_ELBOW, rhythm.mean(_ELBOW), rhythm.striding)
    elbow = elbow + bend * settings.at(ELBOW_SWING, times) + settings.at(ELBOW_BEND, times)
    spread = lerp(gait.arm_spread[:, -1:], gait.arm_spread[:, :-1] @ rhythm.mix.T, rhythm.striding)
    spread += settings.at(ARM_SPREAD, times) + settings.both(SIDE_SPREAD, times)
    uneven = 1 - RUNNING_EVENS * rhythm.running
    out = settings.at(ELBOWS_OUT, times) + settings.both(SIDE_ELBOW_OUT, times) * uneven
    swinging = SIDES * rhythm.onward
    angles = (
        forward + np.minimum(lift, MAX_LIFT),
        spread,
        turn_in(forward, spread, rhythm.running) + clamp(out, -MAX_TURN, MAX_TURN),
        _soft_clamp(elbow + settings.both(SIDE_ELBOW_BEND, times) * uneven, *ELBOW_RANGE),
        settings.at(WRIST_BEND, times),
        swinging * rhythm.wave(1, TRAILS_AT) * settings.at(WRIST_SWING, times),
        settings.at(PALM_TURN, times),
        COLLAR_HUNCH * settings.at(HUNCH, times)
        - swinging * rhythm.wave(1, 0) * settings.at(SHOULDER_TWIST, times),
        settings.at(SHRUG, times) - COLLAR_BREATH * breath,
    )
    arms = np.empty((len(angles), *forward.shape))
    for row, angle in zip(arms, angles, strict=True):
        row[:] = angle
    return arms


def throw_arms(arms: Floats, jump_arc: JumpArc, rows: slice) -> None:
    """Back, up and out for balance, through each jump."""
    arms[0] += jump_arc.throw[:, rows]
    arms[1] += SPREAD_ALOFT * np.maximum(jump_arc.aloft[rows], jump_arc.bend[rows] / 2)
    arms[3] = np.maximum(arms[3], lerp(arms[3], ELBOW_ALOFT, jump_arc.share[rows]))


def make_room(angles: Floats, short_by: Floats) -> Floats:
    """(2, G) a smooth spread, of as much as every `CHECK_EVERY`th sample lacks."""
    lacking = np.repeat(short_by, CHECK_EVERY, 1)[:, : angles.shape[2]]
    return envelope(clamp(lacking, 0, np.maximum(WIDEST_SPREAD - angles[1], 0)), MAKES_ROOM)


def pose_limbs(angles: Floats, heading: Floats, chest: Floats) -> Floats:
    """(2, 2, T, 4) upper arms and forearms, from hanging straight down.

    `chest` is its yaw, roll and pitch. The arms hang by gravity, so they take none of its pitch.
    """
    forward, spread, turn, elbow = angles[:4]
    swung = quat.from_angles(lerp(heading, chest[0], FOLLOWS_CHEST), chest[1], -forward)
    upper = quat.multiply(swung, hanging_rotation(SIDES * spread, SIDES * turn))
    return np.array([upper, quat.multiply(upper, quat.about_axis(quat.Y, -elbow))])


def pose_arms(body: Body, angles: Floats, limbs: Floats, chest: Floats) -> Floats:
    """(4, 2, T, 4) collarbones, upper arms, forearms and hands, from the rest pose."""
    bend, trail, palm, ahead, up = angles[4:]
    collar = quat.from_angles(-SIDES * ahead, SIDES * (up - COLLAR_DROP * body.arm_drop), 0)
    hand = limbs[1]
    if angles[4:7].any():
        hand = quat.multiply(hand, quat.from_angles(-SIDES * palm, -SIDES * bend, -trail))
    hang = np.array([body.hang[both(limb)] for limb in ("upper_arm", "lower_arm", "hand")])
    turns = quat.multiply(np.array([*limbs, hand]), hang[:, :, None])
    return np.concatenate([quat.multiply(chest, collar)[None], turns])


def _soft_clamp(angle: Floats, low: float, high: float) -> Floats:
    """An elbow slows as it comes to a stop, and does not hit it."""
    room = np.radians(8)
    under, over = np.minimum(angle - low - room, 0), np.maximum(angle - high + room, 0)
    return clamp(angle, low + room, high - room) + room * np.tanh((under + over) / room)
