"""Poses one character on any rows of its samples: from its plans and targets, to bone channels."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from ...core.journey.targets import Targets
from ...core.maths.arrays import Floats
from ...core.maths.signals import sample_rows, smoothstep
from ...core.maths.transforms import Placement
from ...core.pose.solve import Pose
from ...core.retarget.apply import Channels, Retarget, evaluate_rig, retarget_pose
from ...core.retarget.user_pose import (
    UserTorso,
    find_chest_shift,
    floor_climbed,
    retarget_over_torso,
)
from ...core.rig.roles import Part
from ...core.settings.control import CHEST_SHARE, PART_SHARES
from ...core.settings.movement import WEIGHT
from ..rig.pose_writer import PoseWriter, Values
from .plan_cache import PlanCache
from .targets import TARGETS, TargetSampler

OWNS_CHEST = 0.9  # the Torso layer below which a look no longer turns the chest
# When a target is on a character, which of that character's own targets may move it. Leaving out
# the rest lets two characters aim at each other.
COMES_AFTER = {"look_at": (), "left_hand": TARGETS[:1], "right_hand": TARGETS[:1]}


class _PosedShot(NamedTuple):
    """Part of one shot, as `retarget_pose` takes it."""

    retarget: Retarget
    pose: Pose
    root: Placement
    armature: Placement


class Poser(NamedTuple):
    """All that a pose is made from. It keeps nothing, so `PoseCache` keeps what it gives."""

    plans: PlanCache
    writer: PoseWriter
    targets: Mapping[str, TargetSampler]

    def values(self, rows: Floats, matrices: Floats) -> Values:
        """The bones' channels at these rows, blended with the user's own pose where that shows.

        `matrices` are the armature's at those rows, as in `SampleCache`.
        """
        plans, options = self.plans, self.plans.options
        torso = self._torso(rows) if options.torso and self.targets else None
        ours = Channels.joined(
            [
                retarget_over_torso(*posed, torso[part]) if torso else retarget_pose(*posed)
                for part, posed in self._pose_shots(rows, matrices, TARGETS)
            ]
        )
        if not options.blends:
            return self.writer.values(ours)
        times = plans.travel.times(rows)
        shares = np.array([plans.settings.at(each, times) + 0 * times for each in PART_SHARES])
        under = self.writer.found(plans.obj, len(rows), plans.samples.values_at(rows))
        self.writer.raise_pose(under, self._climbed(rows))
        return self.writer.values(ours, (shares * plans.settings.at(WEIGHT, times), under))

    def carry(self, bone: str, points: Floats, frames: range, heeded: tuple[str, ...]) -> Floats:
        """(frames, 3) where a bone takes points of the armature's rest pose, in the world.

        Only the `heeded` ones of the character's own targets move it.
        """
        plans, model = self.plans, self.plans.model
        plans.sample_through(frames[-1])
        rows = np.maximum(np.array(frames) - plans.options.walk_start, 0)
        index = model.retarget.definition.skeleton.index[bone]
        points, carried = model.body.frame.to_body(points), np.empty((len(rows), 3))
        for part, posed in self._pose_shots(
            rows.astype(float), plans.samples.matrices[rows], heeded
        ):
            carried[part] = evaluate_rig(*posed).carried(index, points[part])
        return plans.travel.to_world(carried, rows)

    def _pose_shots(
        self, rows: Floats, matrices: Floats, heeded: tuple[str, ...]
    ) -> Iterator[tuple[slice, _PosedShot]]:
        """Each shot that the rows fall in, with which of the rows do."""
        plans, model, settings = self.plans, self.plans.model, self.plans.settings
        root = plans.travel.place(rows, matrices[:, 0])
        armature = plans.travel.place(rows, matrices[:, 1]) if model.retarget.root_control else root
        paths = {name: partial(self._target_path, name) for name in heeded if name in self.targets}
        if paths and plans.options.torso:  # a chest that is partly the user's is left out of a look
            ours = smoothstep(settings.values[PART_SHARES[Part.TORSO]], OWNS_CHEST, 1)
            chest = {CHEST_SHARE: (settings.values[CHEST_SHARE] * ours)[()]}
            settings = replace(settings, values={**settings.values, **chest})
        for plan, part in list(plans.plans_over(rows)):
            times, retarget = root.times[part], plans.samples.retarget_at(rows[part])
            pose = plans.pose(plan, times, settings, Targets(**paths))
            yield part, _PosedShot(retarget, pose, root[part], armature[part])

    def _target_path(self, name: str, times: Floats) -> Floats:
        """(T, 3) where Footfall's own body must aim, in the plan's space."""
        plans = self.plans
        rows, start = plans.units.rows(times), plans.options.walk_start
        first = max(floor(rows[0]), 0)
        frames = range(start + first, start + max(ceil(rows[-1]), first) + 2)
        places = self.targets[name].places(frames, COMES_AFTER[name])
        whole = np.array(frames, float) - start
        places = plans.travel.to_plan(places, whole)
        if plans.options.torso:
            plans.sample_through(frames[-1])
            torso = self._torso(whole)
            for part, posed in self._pose_shots(whole, plans.samples.matrices_at(frames), ()):
                places[part] = find_chest_shift(*posed, torso[part]).undo(places[part])
        return sample_rows(places, rows - first)

    def _torso(self, rows: Floats) -> UserTorso:
        plans, count = self.plans, len(rows)
        times, keyed = plans.travel.times(rows), plans.samples.values_at(rows)
        share = plans.settings.at(PART_SHARES[Part.TORSO], times) * plans.settings.at(WEIGHT, times)
        rotations = {each.bone: each.rotations(count, keyed) for each in plans.options.torso}
        return UserTorso(rotations, share + np.zeros(count))

    def _climbed(self, rows: Floats) -> Floats:
        """(rows,) legs by which the user's pose is raised, to keep it on the floor."""
        plans, settings, times = self.plans, self.plans.settings, self.plans.travel.times(rows)
        (first, _), heights = next(plans.plans_over(np.zeros(1))), np.empty(len(rows))
        for plan, part in plans.plans_over(rows):
            grid = plan.journey.times
            weight = settings.at(WEIGHT, grid) * settings.at(PART_SHARES[Part.LEGS], grid)
            heights[part] = floor_climbed(plan, first, weight + 0 * grid, times[part])
        return heights
