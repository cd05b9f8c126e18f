"""The whole body's pose as a pure function of time."""

from dataclasses import dataclass

import numpy as np

from ..body import leg_ik
from ..body.measure import Body
from ..gait.arm_spread import spread_short_by
from ..gait.calibration import Gait
from ..maths import quaternions as quat
from ..maths.arrays import Amount, Bools, Floats
from ..maths.signals import lerp, sample_spline, smoothstep
from ..plan.footsteps import Plan
from ..settings import Settings
from ..settings.body import FINGER_CURL, TWIST_BONES
from ..settings.movement import SNAP
from ..settings.steps import BONE_STRETCH, KNEES_OUT, SOFT_LEGS
from .arm_ik import HandGoal, aim_hand, plan_reaches, soften
from .feet.goals import Feet, place_feet
from .feet.skin_contact import followed_further
from .feet.stances import Stances, find_stances
from .feet.swings import shape_swings
from .gait_phase import find_gait_phase
from .layers.arms import CHECK_EVERY, make_room, pose_arms, pose_limbs, swing_arms, throw_arms
from .layers.foot_contact import Shifts, settle
from .layers.look_at import look
from .layers.pelvis import carry_pelvis
from .layers.spine import breathe, lean_trunk, shoulder_joints, turn_trunk

MARGIN = 4.75  # ticks either side of a passage: the reach of all its filters together
STRAIN = 0.001
FLYING_SOFTNESS = 0.02
SOFTENS_IN = 0.25  # of a swing, from each end


@dataclass(frozen=True)
class Passage:
    """All that is needed to pose the body at any time within one stretch of the timeline."""

    stances: Stances
    swings: Floats
    shifts: Shifts
    start: float  # the time of the first sample of each track
    course: Floats  # (6, G) the heading of the hips and of the arms, the pelvis's centre, its dip
    trunk: Floats  # (5, 3, G) the angles of the pelvis, waist, chest, neck and head
    arms: Floats  # (angles, 2, G)
    reaches: Floats | None  # (2, 5, G)


@dataclass(frozen=True)
class Pose:
    """World space. The arms are as they swing; fitting to a rig takes them to their targets."""

    rotations: Floats  # (segments but the root, T, 4) each one's turn from the rest pose
    centre: Floats  # (T, 3) between the hip joints
    strained: Bools  # (T,) a leg cannot reach its foot
    dip: Amount = 0  # (T,) how far the hips are lowered so that the legs can
    leg_sizes: Floats | None = None  # (2, T) the factor by which each has grown
    reaches: tuple[HandGoal, ...] = ()
    finger_curl: Amount = 0
    twist_share: Amount = 0


def prepare_passage(
    body: Body, gait: Gait, plan: Plan, settings: Settings, start: float, end: float
) -> Passage:
    journey, margin = plan.journey, MARGIN + followed_further(body.soles)
    stances = find_stances(body, gait, plan, settings, start - margin, end + margin)
    swings = shape_swings(body, gait, plan, stances, settings)
    # From a whole multiple of the samples at which the arms are checked, in every passage alike.
    first, stop = np.searchsorted(journey.times, (start - margin, end + margin))
    rows = slice(first - first % CHECK_EVERY, stop)
    times, heading = journey.times[rows], journey.heading[rows]

    feet = place_feet(body.soles, stances, swings, times)
    knees = leg_ik.aim_knees(feet.yaw, heading, settings.at(KNEES_OUT, times))
    rhythm = find_gait_phase(plan, rows, settings)
    lean = lean_trunk(body, plan, rows, rhythm, settings)
    pelvis = carry_pelvis(body, gait, plan, rows, rhythm, feet, lean, settings)
    pelvis, shifts = settle(body, pelvis, stances, swings, feet, times, knees, rhythm.running)

    rhythm, breath = rhythm.snapped(settings.at(SNAP, times)), breathe(rhythm, settings, times)
    trunk = turn_trunk(plan, rows, rhythm, pelvis, lean, breath, settings)
    trunk = np.array([pelvis.angles, *look(body, plan, rows, pelvis, trunk, settings)])
    course = np.vstack([heading, (heading + journey.facing[rows]) / 2, pelvis.centre, pelvis.dip])
    arms, reaches = swing_arms(gait, times, rhythm, breath, settings), None
    if plan.jump_arc:
        throw_arms(arms, plan.jump_arc, rows)
    room = make_room(arms, _arms_short_by(body, course, trunk, arms, feet, knees))
    if settings.targets.left_hand or settings.targets.right_hand:
        arms, reaches = plan_reaches(
            body, times, pelvis.centre, trunk[:3], arms, course[1], settings
        )
        room *= 1 - reaches[:, 0]
    arms[1] += room
    return Passage(stances, swings, shifts, float(times[0]), course, trunk, arms, reaches)


def _arms_short_by(
    body: Body, course: Floats, trunk: Floats, arms: Floats, feet: Feet, knees: Floats
) -> Floats:
    course, trunk, arms, knees = (each[..., ::CHECK_EVERY] for each in (course, trunk, arms, knees))
    pelvis, waist, chest = quat.from_angles(*trunk[:3].swapaxes(0, 1))
    hips = leg_ik.hip_joints(body, course[2:5].T, pelvis)
    thighs = leg_ik.solve_legs(body, hips, feet.ankle[:, ::CHECK_EVERY], knees)[0]
    shoulders = shoulder_joints(body, pelvis, waist, chest)
    return spread_short_by(body, pose_limbs(arms, course[1], trunk[2]), shoulders, pelvis, thighs)


def pose_body(body: Body, passage: Passage, settings: Settings, times: Floats) -> Pose:
    tracks = passage.course, passage.trunk, passage.arms
    course, angles, arms = (sample_spline(track, passage.start, times) for track in tracks)
    feet, centre = place_feet(body.soles, passage.stances, passage.swings, times), course[2:5].T
    trunk = quat.from_angles(*angles.swapaxes(0, 1))
    hips = leg_ik.hip_joints(body, centre, trunk[0])
    ankles, sizes = feet.ankle + passage.shifts.at(times), None
    if passage.stances.flight:  # a foot in the air gives way to the hips
        distance = quat.length(ankles - hips) / leg_ik.leg_span(body, 0)
        reached = soften(distance, FLYING_SOFTNESS, 0)[0] / distance
        ankles = lerp(hips, ankles, lerp(1, reached, smoothstep(feet.flying, 0, 0.1))[..., None])
    strained = (quat.length(ankles - hips) > leg_ik.leg_span(body, 0) + STRAIN).any(0)
    if settings.uses(SOFT_LEGS):
        ankles, sizes = _soften_swings(body, hips, ankles, feet.swing, settings, times)
    knees = leg_ik.aim_knees(feet.yaw, course[0], settings.at(KNEES_OUT, times))
    limbs = (
        *pose_arms(body, arms, pose_limbs(arms, course[1], angles[2]), trunk[2]),
        *leg_ik.solve_legs(body, hips, ankles, knees),
    )
    reaches = tuple(
        aim_hand(
            side,
            target(times),
            sample_spline(passage.reaches[side], passage.start, times),
            settings,
            times,
        )
        for side, target in enumerate((settings.targets.left_hand, settings.targets.right_hand))
        if target and passage.reaches is not None
    )
    return Pose(
        np.concatenate([trunk, *limbs, feet.foot, feet.toes]),
        centre,
        strained,
        course[5],
        sizes,
        reaches,
        settings.at(FINGER_CURL, times),
        settings.at(TWIST_BONES, times),
    )


def _soften_swings(
    body: Body, hips: Floats, ankles: Floats, swing: Floats, settings: Settings, times: Floats
) -> tuple[Floats, Floats]:
    """The ankles that the legs reach at their own length, and the factors by which they grow."""
    distance = quat.length(ankles - hips) / leg_ik.leg_span(body, 0)
    reached, grown = soften(
        distance, settings.at(SOFT_LEGS, times), settings.at(BONE_STRETCH, times)
    )
    airborne = smoothstep(np.minimum(swing, 1 - swing), 0, SOFTENS_IN)
    return lerp(hips, ankles, lerp(1, reached / distance, airborne)[..., None]), lerp(
        1, grown, airborne
    )
