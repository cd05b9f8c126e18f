"""The waist and chest, which turn against the pelvis, and the head, which rides steadily on top."""

import numpy as np

from ...body.measure import Body
from ...gait import human
from ...maths import quaternions as quat
from ...maths.arrays import Floats
from ...maths.signals import clamp, derivative, lerp
from ...plan.footsteps import Plan
from ...rig.roles import CHEST, PELVIS, both
from ...settings import Settings
from ...settings.body import (
    HEAD_BOB,
    HEAD_LAG,
    HEAD_PITCH,
    HEAD_SWAY,
    HEAD_TILT,
    HEAD_TURN,
    HEAD_YAW,
    HUNCH,
    LEAN,
    SIDE_BEND,
    SIDE_SWAY,
    SPINE_TWIST,
    STEADINESS,
    TORSO_TWIST,
)
from ...settings.movement import BREATH_RATE, BREATHING, RUN_LEAN
from ...settings.steps import LEG_LURCH, SLOPE_LEAN
from ..gait_phase import MID_STANCE, GaitPhase
from .pelvis import LEANS_WITH_TRUNK, Pelvis

BANKS = 0.7  # of the angle that would balance a curve
LEANS_INTO_SPEED = 0.45  # and of the angle that would balance speeding up or slowing down
LEANS_UPHILL = np.radians(14)  # at a grade of 1
DOUBLES_OVER, LEANS_ALOFT = np.radians([46, 5])  # at the bottom of a deep jump, and in the air
MAX_BALANCE = np.radians(18)
STRAIGHTENS = 0.4  # of the backward lean that many rest poses have, once walking
MAX_STRAIGHTENING = np.radians(4)
FOLLOWS_HIPS = 0.3  # of their turn towards a diagonal
COUNTER_ROLL = -0.25  # of the pelvis's roll
BREATH, BREATH_PERIOD = np.radians(0.5), np.array([13.5])  # ticks
LOOKS_AHEAD = 0.9  # ticks: the head turns this much before the body
MAX_LOOK = np.radians(35)
LURCH_FORWARD = 0.6  # of the sideways lurch
WAIST_HUNCH, NECK_HUNCH = -0.2, 0.55  # so that the curve is high in the back and the head juts
NODS_AT = 0.12  # the phase at which a landing has brought the head down
MAX_LAG = 1.5  # ticks
SPINE_TURNS = 0.7  # of the way from one segment to the next, for the spine between them

_LEAN, _TWIST = human.table("lean"), human.table("chest_twist")


def lean_trunk(
    body: Body, plan: Plan, rows: slice, rhythm: GaitPhase, settings: Settings
) -> Floats:
    """(2, G) roll and pitch, before any stride is added."""
    journey, times = plan.journey, plan.journey.times[rows]
    ahead, left = MAX_BALANCE * np.tanh(journey.acceleration[:, rows] / MAX_BALANCE)
    x, _, z = body.joints[CHEST] - body.joints[PELVIS]
    straighten = clamp(np.arctan2(-x, z) * STRAIGHTENS, 0, MAX_STRAIGHTENING)
    pitch = rhythm.mean(_LEAN) + straighten + rhythm.running * settings.at(RUN_LEAN, times)
    pitch = pitch * np.maximum(rhythm.onward, 0) + LEANS_INTO_SPEED * ahead
    uphill = LEANS_UPHILL * settings.at(SLOPE_LEAN, times)
    pitch += uphill * clamp(plan.cadence.grade[rows], 0, 1) * rhythm.stepping
    if plan.jump_arc:
        pitch += DOUBLES_OVER * plan.jump_arc.bend[rows] + LEANS_ALOFT * plan.jump_arc.aloft[rows]
    return np.array([-BANKS * left, pitch + settings.at(LEAN, times)])


def breathe(rhythm: GaitPhase, settings: Settings, times: Floats) -> Floats:
    """(G,) how far the chest has sunk forward."""
    depth = BREATH * settings.at(BREATHING, times) * (1 - rhythm.striding)
    return depth * settings.waves("breath", BREATH_PERIOD, times, BREATH_RATE)


def turn_trunk(
    plan: Plan,
    rows: slice,
    rhythm: GaitPhase,
    pelvis: Pelvis,
    lean: Floats,
    breath: Floats,
    settings: Settings,
) -> Floats:
    """(4, 3, G) the yaw, roll and pitch of the waist, chest, neck and head, in world space."""
    journey = plan.journey
    times, facing = journey.times[rows], journey.facing[rows]
    look = clamp(derivative(facing) * LOOKS_AHEAD, -MAX_LOOK, MAX_LOOK)
    turning = rhythm.wave(1, 0) * rhythm.onward
    rocking = -rhythm.wave(1, MID_STANCE) * rhythm.stepping
    twist = rhythm.swing(_TWIST) * rhythm.onward * rhythm.energy * settings.at(TORSO_TWIST, times)
    lurch = settings.both(LEG_LURCH, times) * rhythm.load
    hunch, spine = settings.at(HUNCH, times), turning * settings.at(SPINE_TWIST, times)
    bend = settings.at(SIDE_BEND, times) + rocking * settings.at(SIDE_SWAY, times)
    chest = np.array(
        [
            lerp(facing, journey.heading[rows], FOLLOWS_HIPS) - twist + look / 4 + spine,
            lean[0]
            + COUNTER_ROLL * (pelvis.angles[1] - lean[0] * LEANS_WITH_TRUNK)
            + bend
            + lurch[1]
            - lurch[0],
            lean[1]
            + rhythm.swing(_LEAN) * rhythm.striding
            + breath
            + hunch
            + LURCH_FORWARD * lurch.sum(0),
        ]
    )
    waist = (pelvis.angles + chest) / 2
    waist[0] += spine / 2
    waist[2] += WAIST_HUNCH * hunch

    level = np.array([facing + look, 0 * facing, 0 * facing])
    head = lerp(chest, level, settings.at(STEADINESS, times))
    head[0] += turning * settings.at(HEAD_TURN, times) - settings.at(HEAD_YAW, times)
    head[1] += rocking * settings.at(HEAD_SWAY, times) + settings.at(HEAD_TILT, times)
    head[2] += rhythm.wave(2, NODS_AT) * rhythm.stepping * settings.at(HEAD_BOB, times)
    head[2] += settings.at(HEAD_PITCH, times)
    if settings.uses(HEAD_LAG):
        lag = np.minimum(settings.at(HEAD_LAG, times) / (2 * plan.cadence.rate[rows]), MAX_LAG)
        head = np.array([np.interp(times - lag, times, angle) for angle in head])
    neck = (chest + head) / 2
    neck[2] += NECK_HUNCH * hunch
    return np.array([waist, chest, neck, head])


def between_shoulders(body: Body, pelvis: Floats, waist: Floats, chest: Floats) -> Floats:
    """(T, 3) from the point between the hips, given rotations. Each rig differs a little."""
    halves = quat.nlerp(np.array([pelvis, waist]), np.array([waist, chest]), SPINE_TURNS)
    return quat.rotate(halves, (body.joints[CHEST] - body.joints[PELVIS]) / 2).sum(0)


def shoulder_joints(body: Body, pelvis: Floats, waist: Floats, chest: Floats) -> Floats:
    """(2, T, 3) likewise."""
    collars = body.joints[both("upper_arm")] - body.joints[CHEST]
    return between_shoulders(body, pelvis, waist, chest) + quat.rotate(chest, collars[:, None])
