"""The whole body's pose as a pure function of time."""

from dataclasses import dataclass, replace

import numpy as np

from . import legs
from . import quaternions as quat
from .arm_clearance import spread_short_by
from .arms import CHECK_EVERY, make_room, pose_arms, swing_arms
from .arrays import Bools, Floats
from .body import Body
from .contacts import Stances, stand_feet
from .feet import Feet, place_feet
from .footsteps import Plan
from .gait import Gait
from .pelvis import carry_pelvis
from .rhythm import find_rhythm
from .settings import Settings
from .settling import Shifts, settle
from .signals import read
from .swings import shape_swings
from .trunk import lean_trunk, turn_trunk

MARGIN = 4.75  # ticks either side of a passage: the reach of all its filters together
STRAIN = 0.001


@dataclass(frozen=True)
class Passage:
    """All that is needed to pose the body at any time within one stretch of the timeline."""

    stances: Stances
    swings: Floats
    start: float  # the time of the first sample of each track
    heading: Floats  # (2, G) of the hips, then of the arms
    pelvis: Floats  # (2, 3, G) its centre and its angles
    trunk: Floats  # (2, 3, G)
    arms: Floats  # (4, 2, G)
    shifts: Shifts


@dataclass(frozen=True)
class Pose:
    """World space."""

    rotations: Floats  # (segments but the root, T, 4) each one's turn from the rest pose
    centre: Floats  # (T, 3) between the hip joints
    strained: Bools  # (T,) a leg cannot reach its foot


def prepare_passage(
    body: Body, gait: Gait, plan: Plan, settings: Settings, start: float, end: float
) -> Passage:
    journey = plan.journey
    stances = stand_feet(body, gait, plan, settings, start - MARGIN, end + MARGIN)
    swings = shape_swings(body, gait, plan, stances, settings)
    # From a whole multiple of the samples at which the arms are checked, in every passage alike.
    first, stop = np.searchsorted(journey.times, (start - MARGIN, end + MARGIN))
    rows = slice(first - first % CHECK_EVERY, stop)
    times, heading = journey.times[rows], journey.heading[rows]

    feet = place_feet(body.soles, stances, swings, times)
    rhythm = find_rhythm(plan, rows)
    lean = lean_trunk(body, plan, rows, rhythm, settings)
    pelvis = carry_pelvis(body, gait, plan, rows, rhythm, feet, lean, settings)
    pelvis, shifts = settle(body, pelvis, stances, swings, feet, times, heading, rhythm.running)
    passage = Passage(
        stances,
        swings,
        float(times[0]),
        np.array([heading, (heading + journey.facing[rows]) / 2]),
        np.array([pelvis.centre, pelvis.angles]),
        turn_trunk(journey, rows, rhythm, pelvis, lean, settings),
        swing_arms(gait, plan, rows, rhythm, settings),
        shifts,
    )
    return replace(passage, arms=make_room(passage.arms, _arms_short_by(body, passage, feet)))


def _arms_short_by(body: Body, passage: Passage, feet: Feet) -> Floats:
    tracks = passage.heading, passage.pelvis, passage.trunk, passage.arms
    (heading, facing), (centre, angles), (chest, _), arms = (t[..., ::CHECK_EVERY] for t in tracks)
    pelvis, checked = quat.from_angles(*angles), np.s_[:, ::CHECK_EVERY]
    hips = legs.hip_joints(body, centre.T, pelvis)
    thighs = legs.solve_legs(body, hips, feet.ankle[checked], feet.yaw[checked], heading)[0]
    return spread_short_by(
        body, pose_arms(body, arms, facing, chest), quat.from_angles(*chest), pelvis, thighs
    )


def pose_body(body: Body, passage: Passage, times: Floats) -> Pose:
    tracks = passage.heading, passage.pelvis, passage.trunk, passage.arms
    (heading, facing), (centre, angles), (chest, head), arms = (
        read(track, passage.start, times) for track in tracks
    )
    feet = place_feet(body.soles, passage.stances, passage.swings, times)
    trunk = quat.from_angles(*np.stack([angles, chest, head], 1))
    hips = legs.hip_joints(body, centre.T, trunk[0])
    ankles = feet.ankle + passage.shifts.at(times)
    thighs, shins = legs.solve_legs(body, hips, ankles, feet.yaw, heading)
    strained = (quat.length(ankles - hips) > legs.reach(body, 0) + STRAIN).any(0)
    parts = [trunk, *pose_arms(body, arms, facing, chest), thighs, shins, feet.foot, feet.toes]
    return Pose(np.concatenate(parts), centre.T, strained)
