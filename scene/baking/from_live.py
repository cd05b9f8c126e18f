"""Reads a live character's pose cache as a motion to be baked."""

import numpy as np

from ...core.clips.contacts import Contact
from ...core.clips.root_motion import RootPath
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.maths.signals import smooth
from ...core.maths.transforms import transform_points
from ...core.plan.footsteps import Plan
from ...core.rig.roles import PELVIS
from ..actions.curves import Curves, CurveSet, Motion, playing
from ..blender.jobs import Job
from ..motion.plan_cache import PlanCache
from ..motion.pose_cache import PoseCache
from ..rig.overrides import RigOverride, target_of
from ..rig.pose_writer import PoseWriter, Values
from .subject import BakeRig

BLOCK_FRAMES = 4000  # frames that are posed at once
FLOOR_EASE = 2.0  # ticks either way that the floor is smoothed, making a ramp of stairs
BEFORE_START = -1e-3  # ticks; a foot that lands earlier than this was down before the walk began


def motion_from_live(bake_rig: BakeRig, pose_cache: PoseCache, frames: range) -> Job[Motion]:
    """Pose these frames, and return them with the planned journey, floor and contacts."""
    plan_cache = pose_cache.plan_cache
    plan_cache.sample_through(frames[-1])  # so that the steps are planned only once
    parts = []
    for first in frames[::BLOCK_FRAMES]:
        parts.append(pose_cache.pose_frames(first, min(first + BLOCK_FRAMES - 1, frames[-1])))
        yield len(parts) / len(frames[::BLOCK_FRAMES])
    curves = pose_curves(pose_cache.writer, parts)
    units = plan_cache.units
    rows = np.maximum(np.array(frames) - plan_cache.options.walk_start, 0)
    virtual_travel = plan_cache.travel.virtual[rows] * units.leg
    world = plan_cache.samples.matrices_at(frames)[:, 1]
    world[:, :3, 3] += virtual_travel
    place = transform_points(plan_cache.samples.matrices[rows, 0], bake_rig.pivot) + virtual_travel
    yaw = np.zeros(len(rows))
    times, cuts = units.times(rows + plan_cache.options.walk_start), []
    contacts: list[Contact] = []
    for plan, shot in plan_cache.plans_over(rows):
        steps, yaw[shot] = plan.steps, plan.journey.at(plan.journey.facing, times[shot])
        offset, place[shot, 2] = _offset_and_floor(plan_cache, plan, rows[shot], times[shot])
        place[shot, :2] += offset
        ends = np.array([steps.land, steps.lift]) * units.tick * units.frame_rate
        land, lift = ends + plan_cache.options.walk_start - frames[0]
        # Before its walk begins the character stands still, and what is planned there never plays.
        first_landing = times[shot.start] if shot.start else BEFORE_START
        land[steps.land < first_landing] = shot.start or -np.inf
        lift = np.minimum(lift, shot.stop)
        played = (steps.lift > times[shot.start]) & (land < shot.stop - 0.5)
        contacts += map(Contact, *(each[played].tolist() for each in (steps.side, land, lift)))
        cuts.append(shot.start)
    if plan_cache.travel.space:
        yaw += np.interp(times, plan_cache.travel.space.times, plan_cache.travel.space.turn)
    return Motion(
        CurveSet(frames, curves, playing(bake_rig.obj)),
        world,
        units.leg_metres / units.leg,
        place[:, 2],
        contacts,
        RootPath(place, np.unwrap(yaw)),
        tuple(cuts[1:]),
    )


def _offset_and_floor(
    plan_cache: PlanCache, plan: Plan, rows: Floats, times: Floats
) -> tuple[Floats, Floats]:
    """How far pins and jumps take the body off its journey, and its floor's or flight's height.

    The shapes are (T, 2) and (T,), in world space.
    """
    first = max(each for each in plan_cache.travel.shots if each <= rows[0])
    path, floor = plan.journey.path.copy(), smooth(plan.ground.floor, FLOOR_EASE)
    if plan.jump_arc:
        flown = plan.jump_arc.height - plan_cache.model.body.joints[PELVIS, 2] - floor
        floor = floor + plan.jump_arc.share * np.maximum(flown, 0)
    path[2] = floor
    taken, given = (
        plan_cache.travel.to_world(plan.journey.at(each, times).T, rows)
        for each in (path, plan_cache.travel.shots[first].journey.path)
    )
    return (taken - given)[:, :2], taken[:, 2]


def override_curves(bake_rig: BakeRig, overrides: list[RigOverride]) -> Curves:
    """Constant curves for the rig settings that are overridden while the character is live."""
    targets = (target_of(bake_rig.obj, override) for override in overrides)
    return {(struct.path_from_id(name), 0): np.array([value]) for struct, name, value in targets}


def pose_curves(writer: PoseWriter, parts: list[Values]) -> Curves:
    """Join blocks of frames, each posed alone, end to end into curves."""
    curves: Curves = {}
    for column, tables in zip(writer.columns, zip(*parts, strict=True), strict=True):
        table = np.concatenate(tables)
        if len(parts) > 1 and column.name.startswith("rotation"):
            _make_continuous(table, [writer.modes[bone] for bone in column.bones])
        curves |= zip(column.channels, np.ascontiguousarray(table.T), strict=True)
    return curves


def _make_continuous(table: Floats, modes: list[str]) -> None:
    """Rewrite the bones' rotations in place, so that none jumps where two blocks meet."""
    for mode, rotations in zip(modes, np.split(table, len(modes), axis=1), strict=True):
        same = (
            rotations if mode == "QUATERNION" else quat.from_channels(rotations.astype(float), mode)
        )
        rotations[:] = quat.to_channels(same, mode)
