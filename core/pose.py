"""The whole body's pose as a pure function of time."""

from dataclasses import dataclass

import numpy as np

from . import legs
from . import quaternions as quat
from .arms import pose_arms, swing_arms
from .arrays import Floats
from .body import Body
from .contacts import Stances, stand_feet
from .feet import Feet, place_feet
from .footsteps import Plan
from .gait import Gait
from .ground import Ground
from .pelvis import carry_pelvis, keep_in_reach
from .rhythm import find_rhythm
from .settings import Settings
from .signals import read
from .swings import shape_swings
from .trunk import lean_trunk, turn_trunk

MARGIN = 2.5  # ticks either side of a passage: the reach of all its filters together
RIGID_SKIN = 1e-4  # a shin that pulls the sole by less than this is not worth allowing for


@dataclass(frozen=True)
class Passage:
    """All that is needed to pose the body at any time within one stretch of the timeline."""

    stances: Stances
    swings: Floats
    start: float  # the time of the first sample of each track
    heading: Floats  # (G,)
    pelvis: Floats  # (2, 3, G) its centre and its angles
    trunk: Floats  # (2, 3, G)
    arms: Floats  # (4, 2, G)
    ankle_shift: Floats  # (2, 3, G)


@dataclass(frozen=True)
class Pose:
    """World space."""

    rotations: Floats  # (segments but the root, T, 4) each one's turn from the rest pose
    centre: Floats  # (T, 3) between the hip joints
    feet: Feet


def prepare_passage(
    body: Body, gait: Gait, plan: Plan, ground: Ground, settings: Settings, start: float, end: float
) -> Passage:
    journey = plan.journey
    stances = stand_feet(body, gait, plan, ground, settings, start - MARGIN, end + MARGIN)
    swings = shape_swings(body, gait, plan, ground, stances, settings)
    rows = slice(*np.searchsorted(journey.times, (start - MARGIN, end + MARGIN)))
    times, heading = journey.times[rows], journey.heading[rows]

    feet = place_feet(body.soles, stances, swings, times)
    rhythm = find_rhythm(plan, rows)
    lean = lean_trunk(body, journey, rows, rhythm, settings)
    pelvis = carry_pelvis(body, gait, plan, rows, rhythm, feet, lean, settings)
    shift = np.zeros((2, 3, len(times)))
    if np.abs(body.soles.levers[2]).max() > RIGID_SKIN:
        hips = legs.hip_joints(body, pelvis.centre.T, quat.from_angles(*pelvis.angles))
        shins = legs.solve_legs(body, hips, feet.ankle, feet, heading)[1]
        shift = legs.undo_shin_pull(body, feet, shins)
    pelvis = keep_in_reach(body, pelvis, feet.ankle + np.swapaxes(shift, 1, 2), rhythm.running)
    return Passage(
        stances,
        swings,
        float(times[0]),
        heading,
        np.array([pelvis.centre, pelvis.angles]),
        turn_trunk(journey, rows, rhythm, pelvis, lean, settings),
        swing_arms(body, gait, plan, rows, rhythm, settings),
        shift,
    )


def pose_body(body: Body, passage: Passage, times: Floats) -> Pose:
    tracks = passage.heading, passage.pelvis, passage.trunk, passage.arms, passage.ankle_shift
    heading, (centre, angles), (chest, head), arms, shift = (
        read(track, passage.start, times) for track in tracks
    )
    feet = place_feet(body.soles, passage.stances, passage.swings, times)
    trunk = quat.from_angles(*np.stack([angles, chest, head], 1))
    hips = legs.hip_joints(body, centre.T, trunk[0])
    thighs, shins = legs.solve_legs(
        body, hips, feet.ankle + np.swapaxes(shift, 1, 2), feet, heading
    )
    parts = [trunk, *pose_arms(body, arms, heading, chest), thighs, shins, feet.foot, feet.toes]
    return Pose(np.concatenate(parts), centre.T, feet)
