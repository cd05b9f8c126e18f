"""Carries the pelvis along the journey and over the feet."""

from dataclasses import dataclass, replace

import numpy as np

from ...body import leg_ik
from ...body.measure import Body
from ...gait import human
from ...gait.calibration import Gait
from ...maths import quaternions as quat
from ...maths.arrays import Amount, Floats
from ...maths.signals import clamp, derivative, envelope, lerp, smooth
from ...plan.footsteps import Plan
from ...settings import Settings
from ...settings.body import BOB, HUNCH, PELVIS_ROLL, PELVIS_TILT, PELVIS_TWIST, SURGE, SWAY
from ...settings.crouch_and_jump import CROUCH
from ...settings.movement import SHIFT_RATE, WEIGHT_SHIFT
from ...settings.steps import HIP_TILT, LEG_LURCH, STANCE_BEND
from ..feet.goals import Feet
from ..feet.stances import rise_along
from ..gait_phase import GaitPhase

STANDING_KNEE = np.radians(8)
STRAIGHTEST_KNEE = np.radians(4)
# The knee accelerations (radians a tick squared) that people stay under when walking and when
# running, each with the most that the knee is bent to keep to it.
GUARDS = (16, np.radians(17)), (24, np.radians(38))
FLOOR_EASE = 0.9  # ticks either way
DIP_EASE = 0.5  # ticks either way
DEEPEST_DIP = 0.5
SQUAT = 0.28  # no dip takes the hips nearer than this to the height of the lower ankle
STEPPING_DIP = 0.006  # the knees unlock to take a step
TILTS = 0.7  # of the difference between the feet's heights
LEANS_WITH_TRUNK = 0.5
RUNNING_CROUCH = 0.6  # of the Stance Bend, since a runner's knee is well bent already
LOWEST = 0.6  # of their standing height: the settings put the hips no lower
SITS_BACK = 0.17  # how far the hips go back in a full crouch
HUNCH_BALANCE = 0.08  # how far the hips go back for each radian of hunch
LURCH_SAG, LURCH_SHIFT = 0.12, 0.1  # how far down and over they go for each radian of lurch

IDLE_SWAY = 0.03
IDLE_HIPS = 0.12  # half; wider hips tilt less, so that the free knee bends no further
IDLE_SNAP = 3.5  # the weight stays on one leg, then crosses over
IDLE_PERIODS = np.array([31.0, 49.7])  # ticks; unrelated, so that the shifts never repeat

_SWAY, _TWIST, _ROLL = map(human.table, ("sway", "pelvis_twist", "pelvis_roll"))


@dataclass(frozen=True)
class Pelvis:
    """On a stretch of the grid, in world space."""

    centre: Floats  # (3, G) between the hip joints
    angles: Floats  # (3, G) yaw, roll, pitch
    walking: Amount = 1  # (G,) 0 through a jump
    dip: Amount = 0  # (G,) how far it has been lowered for the legs to reach


def carry_pelvis(
    body: Body,
    gait: Gait,
    plan: Plan,
    rows: slice,
    rhythm: GaitPhase,
    feet: Feet,
    lean: Floats,
    settings: Settings,
) -> Pelvis:
    """`lean` is (2, G): the trunk's roll and pitch."""
    journey = plan.journey
    times, heading = journey.times[rows], journey.heading[rows]
    full = rhythm.striding**2  # the hips drop as the square of the stride
    leaning = np.tanh(IDLE_SNAP * settings.waves("shift", IDLE_PERIODS, times, SHIFT_RATE))
    walking = 1 - plan.jump_arc.share[rows] if plan.jump_arc else 1
    crouch = settings.at(CROUCH, times) * lerp(1, RUNNING_CROUCH, rhythm.running)
    shift = walking * IDLE_SWAY * settings.at(WEIGHT_SHIFT, times) * leaning * (1 - rhythm.stepping)
    lurch = settings.both(LEG_LURCH, times) * rhythm.load
    sway = rhythm.swing(_SWAY) * rhythm.stepping * settings.at(SWAY, times) + shift
    surge = rhythm.swing(gait.surge) * rhythm.onward * rhythm.striding * settings.at(SURGE, times)
    surge -= HUNCH_BALANCE * settings.at(HUNCH, times) + SITS_BACK * crouch * (
        1 - rhythm.striding / 2
    )
    if plan.jump_arc:
        surge = surge * walking - SITS_BACK * plan.jump_arc.bend[rows] * (1 - rhythm.striding)
    sway += LURCH_SHIFT * (lurch[0] - lurch[1])
    offset = (surge + 1j * sway) * np.exp(1j * heading)

    twist = rhythm.swing(_TWIST) * rhythm.onward * settings.at(PELVIS_TWIST, times)
    roll = rhythm.swing(_ROLL) * lerp(0.5 * rhythm.stepping, 1, rhythm.striding)
    roll = (
        roll * settings.at(PELVIS_ROLL, times)
        + shift * min(IDLE_HIPS / body.hip_half_width, 1)
        + lean[0] * LEANS_WITH_TRUNK
    )
    tilt = _tilt_with_ground(body, plan, rows, rhythm, feet, settings)
    pitch = lean[1] * LEANS_WITH_TRUNK + settings.at(PELVIS_TILT, times)
    angles = np.array([heading - twist * rhythm.energy, roll + tilt, pitch])

    standing = np.min(
        leg_ik.leg_span(body, STANDING_KNEE)[:, 0] + body.soles.ankle_height - body.hips[:, 2]
    )
    amount = np.minimum(settings.at(BOB, times) * rhythm.energy, BOB.maximum)
    # More bob or less, the hips only ever go lower: the legs have no reach to spare.
    bob = amount * rhythm.swing(gait.bob) - abs(amount - 1) * (rhythm.mix @ quat.length(gait.bob))
    height = lerp(standing - STEPPING_DIP * rhythm.stepping, rhythm.mix @ gait.height + bob, full)
    bend = settings.at(STANCE_BEND, times) * lerp(1, RUNNING_CROUCH, rhythm.running)
    bent = leg_ik.leg_span(body, STANDING_KNEE + bend)
    height += (bent - leg_ik.leg_span(body, STANDING_KNEE)).mean(0) - LURCH_SAG * lurch.sum(0)
    height = lerp(np.maximum(height, LOWEST * standing), LOWEST * standing + full * bob / 2, crouch)
    height += smooth(feet.floor.mean(0), FLOOR_EASE)
    if plan.jump_arc:
        height = lerp(plan.jump_arc.height[rows], height, walking)
        angles[1] *= walking
    x, y = journey.path[:2, rows]
    return Pelvis(np.array([x + offset.real, y + offset.imag, height]), angles, walking)


def _tilt_with_ground(
    body: Body, plan: Plan, rows: slice, rhythm: GaitPhase, feet: Feet, settings: Settings
) -> Floats:
    """Standing, the feet's heights tilt the hips. Stepping, only a slope across the path does."""
    across = 2j * plan.foot_targets.width[rows] * np.exp(1j * plan.journey.heading[rows])
    higher = lerp(
        feet.floor[0] - feet.floor[1], rise_along(feet.slope.mean(0), across), rhythm.stepping
    )
    maximum = settings.at(HIP_TILT, plan.journey.times[rows])
    return smooth(clamp(TILTS * higher / (2 * body.hip_half_width), -maximum, maximum), FLOOR_EASE)


def keep_in_reach(
    body: Body, pelvis: Pelvis, ankles: Floats, flying: Amount, running: Floats
) -> Pelvis:
    """Lower the pelvis, smoothly and ahead of time, wherever a knee would snap straight."""
    span = leg_ik.hip_joints(body, pelvis.centre.T, quat.from_angles(*pelvis.angles)) - ankles
    # A knee bent by k turns a braking b of the leg's length into an acceleration of 4 b / k.
    braking = -derivative(derivative(quat.length(span)))
    gentle, hard = (np.minimum(4 * braking / limit, maximum) for limit, maximum in GUARDS)
    knee = np.maximum(
        np.maximum(gentle * (1 - running), hard) * pelvis.walking**2, STRAIGHTEST_KNEE
    )
    x, y, z = np.moveaxis(span, -1, 0)
    highest = np.sqrt(np.maximum(leg_ik.leg_span(body, knee) ** 2 - x * x - y * y, 0))
    # Sinking further would gain a far foot next to no reach, and fold the near leg shut.
    deepest = clamp(z.max(0) - SQUAT, 0, DEEPEST_DIP)
    dip = envelope(clamp(np.where(flying, 0, z - highest).max(0), 0, deepest), DIP_EASE)
    return replace(pelvis, centre=pelvis.centre - np.outer([0, 0, 1], dip), dip=dip)
