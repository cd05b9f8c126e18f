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
from .pelvis import Pelvis, carry_pelvis, keep_in_reach
from .rhythm import find_rhythm
from .settings import Settings
from .signals import lerp, read
from .skin_pull import SkinPull, passes_needed
from .swings import shape_swings
from .trunk import lean_trunk, turn_trunk

MARGIN = 4  # ticks either side of a passage: the reach of all its filters together
SETTLING = 0.6  # the share of each pass's answer that is taken, lest a straight knee overshoot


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
    pelvis, shift = _settle(body, pelvis, feet, heading, rhythm.running)
    return Passage(
        stances,
        swings,
        float(times[0]),
        heading,
        np.array([pelvis.centre, pelvis.angles]),
        turn_trunk(journey, rows, rhythm, pelvis, lean, settings),
        swing_arms(body, gait, plan, rows, rhythm, settings),
        np.swapaxes(shift, 1, 2),
    )


def _settle(
    body: Body, wanted: Pelvis, feet: Feet, heading: Floats, running: Floats
) -> tuple[Pelvis, Floats]:
    """The pelvis within reach of the feet, and the ankles' shifts (2, G, 3) for their skin."""
    shift = np.zeros_like(feet.ankle)
    pelvis = keep_in_reach(body, wanted, feet.ankle, running)
    if passes := passes_needed(body.soles):
        pull, turned = SkinPull(body.soles, feet), quat.from_angles(*pelvis.angles)
        for done in range(1, passes + 1):
            hips = legs.hip_joints(body, pelvis.centre.T, turned)
            thighs, shins = legs.solve_legs(body, hips, feet.ankle + shift, feet, heading)
            shift = lerp(shift, pull.undo(shins, thighs, turned), 1 if passes < 3 else SETTLING)
            if done in (passes // 4, passes // 2):
                pelvis = keep_in_reach(body, wanted, feet.ankle + shift, running)
        # Reading a track smooths it a little, which would leave some of the pull in.
        shift[:, 1:-1] -= np.diff(shift, 2, axis=1) / 6
    return pelvis, shift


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
