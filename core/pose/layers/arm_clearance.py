"""Moves each arm out, ahead of time, wherever it would touch the hips or a thigh."""

from dataclasses import replace

import numpy as np

from ...body import leg_ik
from ...body.measure import Body
from ...body.shoulders import shoulder_joints
from ...maths import quaternions as quat
from ...maths.arrays import SIDES, Floats
from ...maths.signals import GRID, clamp, envelope
from ...rig.roles import both
from ..arm_fk import limb_rotations
from ..tracks import Angles, Arms, PoseLayer, PoseTracks, PoseWindow, rotations_of

CHECK_EVERY = 4  # samples of the grid
MAKES_ROOM = 1.3  # ticks either way over which an arm moves out of the body's way
WIDEST_SPREAD = np.radians(48)
MIN_GAP = 0.027  # legs between the skins, whatever the body is doing
FIST = 0.028  # legs more for each unit of Finger Curl beyond a relaxed hand
SEAT = 0.08  # how far below the hip joints the pelvis's own skin goes


def clear_arms(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Set `arm_clearance` to the spread that each arm lacks, eased in and out."""
    body, feet, spine = window.body, tracks.feet.on_grid, tracks.spine
    # The same samples of the plan's grid are checked, wherever the window begins.
    skipped = -window.rows.start % CHECK_EVERY
    checked = slice(skipped, None, CHECK_EVERY)
    angles = np.array([tracks.pelvis.angles, spine.waist, spine.chest])[..., checked]
    pelvis, waist, chest = rotations_of(*angles)
    hips = leg_ik.hip_joints(body, tracks.pelvis.position.T[checked], pelvis)
    knees = window.knee_yaws(feet)[:, checked]
    thighs, _ = leg_ik.solve_legs(body, hips, feet.ankle[:, checked], knees)
    arms = Arms(*(each[:, checked] for each in tracks.arms))
    limbs = limb_rotations(arms, window.arm_heading[checked], Angles(*angles[-1]))
    shoulders = shoulder_joints(body, pelvis, waist, chest)
    gaps = MIN_GAP + FIST * np.maximum(tracks.finger_curl[checked] - 1, 0)
    short_by = _spread_short_by(body, limbs, shoulders, pelvis, thighs, gaps)
    last_check = np.maximum(np.arange(len(window.times)) - skipped, 0) // CHECK_EVERY
    spare = np.maximum(WIDEST_SPREAD - tracks.arms.spread, 0)
    clearance = envelope(clamp(short_by[:, last_check], 0, spare), MAKES_ROOM)
    return replace(tracks, arm_clearance=clearance)


def _spread_short_by(
    body: Body, limbs: Floats, shoulders: Floats, pelvis: Floats, thighs: Floats, gaps: Floats
) -> Floats:
    """(2, T) how much further out each arm must be, as the body really stands at each time.

    `limbs` is as `limb_rotations` gives it, and `shoulders` are from the point between the hips.
    `gaps` is (T,), the room to leave.
    """
    upper, lower = quat.to_matrix(limbs)
    thighs = quat.to_matrix(quat.multiply(thighs, quat.inverse(body.hang[both("upper_leg"), None])))
    trunk, shoulders = quat.to_matrix(pelvis), shoulders - quat.rotate(pelvis, body.hips[:, None])
    short = np.zeros(shoulders.shape[:2])
    for k, side in enumerate(body.silhouettes):
        mirror = np.array([1, SIDES[k, 0], 1])
        arm = -upper[k, :, :, 2] * side.upper_arm
        forearm = np.concatenate([lower[k] * mirror, (shoulders[k] + arm)[..., None]], -1)
        # (2, T, 3, 4) from the forearm's space to the silhouette's, by the trunk and by the thigh.
        seen = (np.array([trunk, thighs[k]]) * mirror).swapaxes(2, 3) @ forearm
        seen[..., 3] += side.hip
        skin = np.column_stack([side.forearm, np.ones(len(side.forearm))])
        on_thigh, time, point = side.may_touch(seen, skin, gaps.max())
        points = np.einsum("pij,pj->pi", seen[on_thigh, time], skin[point])
        height = points[:, 2] - side.hip[2]
        lacking = gaps[time] - side.gap(points)
        touch = np.flatnonzero(np.where(on_thigh, height < 0, height > -SEAT) & (lacking > 0))
        time, point = time[touch], point[touch]
        offsets = np.einsum("pij,pj->pi", forearm[time], skin[point]) - shoulders[k, time]
        lever = np.maximum(quat.length(offsets), side.upper_arm)
        np.maximum.at(short[k], time, lacking[touch] / lever)
    return short


ARM_CLEARANCE = PoseLayer(clear_arms, reach=2 * MAKES_ROOM + CHECK_EVERY * GRID)
