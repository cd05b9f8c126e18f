"""Reads a performance as a motion to be baked."""

import numpy as np

from ...core.clips.contacts import Contact
from ...core.clips.root_motion import Track
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.maths.signals import smooth
from ...core.maths.transforms import carry
from ...core.plan.footsteps import Plan
from ...core.rig.roles import PELVIS
from ..actions.curves import Curves, Motion, Take, playing
from ..blender.jobs import Job
from ..motion.pose_cache import Performance
from ..rig.overrides import Hold, target_of
from ..rig.pose_writer import Layout, Values
from .subject import Subject

AT_ONCE = 4000  # frames
FLOOR_EASE = 2.0  # ticks either way, which makes a ramp of stairs


def walked(subject: Subject, performance: Performance, frames: range) -> Job[Motion]:
    performance.sample_through(frames[-1])  # so that it plans but once
    parts = []
    for first in frames[::AT_ONCE]:
        parts.append(performance.pose_frames(first, min(first + AT_ONCE - 1, frames[-1])))
        yield len(parts) / len(frames[::AT_ONCE])
    curves = layout_curves(performance.layout, parts)
    units = performance.units
    rows = np.maximum(np.array(frames) - performance.options.start_frame, 0)
    imagined = performance.imagined[rows] * units.leg
    world = performance.matrices(frames)[:, 1]
    world[:, :3, 3] += imagined
    place, yaw = (
        carry(performance.samples.matrices[rows, 0], subject.pivot) + imagined,
        np.zeros(len(rows)),
    )
    times, cuts = units.times(rows + performance.options.start_frame), []
    contacts: list[Contact] = []
    for plan, shot in performance.shots(rows):
        steps, yaw[shot] = plan.steps, plan.journey.at(plan.journey.facing, times[shot])
        strayed, place[shot, 2] = _followed(performance, plan, rows[shot], times[shot])
        place[shot, :2] += strayed
        ends = np.array([steps.land, steps.lift]) * units.tick * units.frame_rate
        land, lift = ends + performance.options.start_frame - frames[0]
        # Before its walk begins it stands still, and what is planned there never plays.
        land[steps.land < (-1e-3 if not shot.start else times[shot.start])] = shot.start or -np.inf
        lift = np.minimum(lift, shot.stop)
        heard = (steps.lift > times[shot.start]) & (land < shot.stop - 0.5)
        contacts += map(Contact, *(each[heard].tolist() for each in (steps.side, land, lift)))
        cuts.append(shot.start)
    if performance.ride:
        yaw += np.interp(times, performance.ride.times, performance.ride.turn)
    return Motion(
        Take(frames, curves, playing(subject.obj)),
        world,
        units.leg_metres / units.leg,
        place[:, 2],
        contacts,
        Track(place, np.unwrap(yaw)),
        tuple(cuts[1:]),
    )


def _followed(
    performance: Performance, plan: Plan, rows: Floats, times: Floats
) -> tuple[Floats, Floats]:
    """In the world: how far pins and leaps take it off its journey, and its floor or flight."""
    first = max(each for each in performance.courses if each <= rows[0])
    path, floor = plan.journey.path.copy(), smooth(plan.ground.floor, FLOOR_EASE)
    if plan.air:
        flown = plan.air.height - performance.measures.body.joints[PELVIS, 2] - floor
        floor = floor + plan.air.share * np.maximum(flown, 0)
    path[2] = floor
    taken, given = (
        performance.to_world(plan.journey.at(each, times).T, rows)
        for each in (path, performance.courses[first].journey.path)
    )
    return (taken - given)[:, :2], taken[:, 2]


def held_curves(subject: Subject, holds: list[Hold]) -> Curves:
    """Keys for the rig's settings that are held off while it is live."""
    targets = (target_of(subject.obj, hold) for hold in holds)
    return {(struct.path_from_id(name), 0): np.array([value]) for struct, name, value in targets}


def layout_curves(layout: Layout, parts: list[Values]) -> Curves:
    """Stretches of frames, each posed alone, joined end to end."""
    curves: Curves = {}
    for column, tables in zip(layout.columns, zip(*parts, strict=True), strict=True):
        table = np.concatenate(tables)
        if len(parts) > 1 and column.name.startswith("rotation"):
            _join_turns(table, [layout.modes[bone] for bone in column.bones])
        curves |= zip(column.channels, np.ascontiguousarray(table.T), strict=True)
    return curves


def _join_turns(table: Floats, modes: list[str]) -> None:
    for mode, turns in zip(modes, np.split(table, len(modes), axis=1), strict=True):
        same = turns if mode == "QUATERNION" else quat.from_channels(turns.astype(float), mode)
        turns[:] = quat.to_channels(same, mode)
