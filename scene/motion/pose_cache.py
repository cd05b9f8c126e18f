"""One character's pose at any frame, made in blocks from its plan and its targets."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import ceil, floor
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...core.analysis.stats import time_in_cycle
from ...core.journey.cues import Targets
from ...core.maths.arrays import Floats
from ...core.maths.signals import sample_rows, smoothstep
from ...core.maths.transforms import Placement
from ...core.pose.solve import MAX_MARGIN, Pose, pose_shot
from ...core.retarget.apply import Channels, Retarget, evaluate_rig, retarget_pose
from ...core.retarget.user_pose import (
    UserTorso,
    find_chest_shift,
    floor_climbed,
    retarget_over_torso,
)
from ...core.rig.roles import Part
from ...core.settings.control import CHEST_SHARE, LAYERS
from ...core.settings.kinds import Stage
from ...core.settings.movement import WEIGHT
from ..blender.timeline import first_frame, last_frame
from ..ground.terrain import Terrain
from ..reading.motion_sources import guide_of
from ..reading.sampling import keyed_matrices, world_matrices
from ..rig.model import RigModel
from ..rig.pose_writer import Packed, PoseRow, PoseWriter, Values
from .inputs import MotionOptions
from .plan_cache import PlanCache
from .targets import TARGETS, TargetSampler

BLOCK = 16  # frames that are kept together
SPAN, MAX_BLOCKS = 24, 512  # that are posed at once, and that are kept
OWNS_CHEST = 0.9  # the Torso layer below which a look no longer turns the chest
# A target on a character is read from a pose that heeds only these, so two can aim at each other.
COMES_AFTER = {"look_at": (), "left_hand": TARGETS[:1], "right_hand": TARGETS[:1]}


class PoseCache(PlanCache):
    def __init__(
        self,
        obj: Object,
        scene: Scene,
        terrain: Terrain,
        model: RigModel,
        writer: PoseWriter,
        options: MotionOptions,
    ) -> None:
        super().__init__(obj, scene, terrain, model, options)
        self.writer = writer
        self.targets: Mapping[str, TargetSampler] = {}
        self.reports: dict[str, tuple[Any, Any]] = {}  # by kind, what was asked and the answer
        self._blocks: dict[int, tuple[list[Packed], int]] = {}  # each with its table's first row

    def redo(self, stage: Stage) -> None:
        super().redo(stage)
        self._blocks.clear()
        self.reports.clear()

    def pose_frames(self, first: int, last: int) -> Values:
        """Before its walk begins, the character holds the pose and the place that it starts in."""
        self.sample_through(last)
        rows = np.maximum(np.arange(first, last + 1) - self.options.start_frame, 0)
        return self._values(rows.astype(float), self.matrices(range(first, last + 1)))

    def pose_at(self, frame: int, edited: bool = True) -> PoseRow:
        """If it has been `edited`, another edit is likely, and so little is posed at first."""
        row = max(frame - self.options.start_frame, 0)
        if (index := row // BLOCK) not in self._blocks:
            blocks = self._span(index) if self._blocks or not edited else range(index, index + 1)
            first, start = blocks.start * BLOCK, self.options.start_frame
            values = self.pose_frames(start + first, start + blocks.stop * BLOCK - 1)
            for old in list(self._blocks)[:-MAX_BLOCKS]:
                del self._blocks[old]
            self._blocks |= dict.fromkeys(blocks, (list(map(Packed, values)), first))
        return self.held_at(frame)

    def held_at(self, frame: int) -> tuple[list[Packed], int] | None:
        """The table that has this frame and its row there, if it has been posed."""
        row = max(frame - self.options.start_frame, 0)
        held = self._blocks.get(row // BLOCK)
        return held and (held[0], row - held[1])

    def _span(self, index: int) -> range:
        """The blocks that are worth posing with this one, whichever way the frames are going."""
        low, high = (
            max(frame - self.options.start_frame, 0) // BLOCK
            for frame in (first_frame(self.scene), last_frame(self.scene))
        )
        if not low <= index <= high:
            low, high = index, index + 1
        elif high - low >= SPAN:  # each character at other frames, or a crowd would stall at once
            start = index - (index + self._obj.session_uid) % SPAN
            low, high = max(low, start), min(high, start + SPAN - 1)
        held = [each for each in range(low, high + 1) if each in self._blocks]
        first = max((each + 1 for each in held if each < index), default=low)
        return range(first, min((each for each in held if each > index), default=high + 1))

    def pose_between(self, frame: float, evaluated: Object) -> PoseRow:
        """A subframe, where the armature's true matrix is not on a line between two samples."""
        if frame < self.options.start_frame and not self.holds_its_place(frame):
            return self.pose_at(floor(frame))
        self.sample_through(ceil(frame))
        row = max(frame - self.options.start_frame, 0)
        if row and ceil(row) in self.shot_inputs:  # it is in mid-teleport
            return self.pose_at(floor(frame))
        matrices = np.array([world_matrices(evaluated, self.model.retarget.root_control)])
        if guide := guide_of(self._obj):  # whose keys may be newer than this evaluation
            matrices = keyed_matrices(guide, [frame]) @ np.linalg.solve(matrices[0, 1], matrices)
        return self._values(np.array([row], float), matrices), 0

    def pose_in_cycle(self, frame: float, phase: float) -> PoseRow:
        """The pose at another phase of the stride that is under way at this frame."""
        plan, now = self.plan_at(frame)
        if (then := time_in_cycle(plan, now, phase)) is None:
            return self.pose_at(floor(frame))
        if then < plan.journey.times[plan.journey.start]:  # before the shot, so take the next
            then = time_in_cycle(plan, now, phase + 1) or now
        rows = self.units.rows(np.array([then]))
        self.sample_through(self.options.start_frame + ceil(rows[0]))
        return self._values(rows, sample_rows(self.samples.matrices, rows)), 0

    def carry(self, bone: str, points: Floats, frames: range, heeded: tuple[str, ...]) -> Floats:
        """Where one of its bones takes points of the armature's rest pose, in the world."""
        self.sample_through(frames[-1])
        rows = np.maximum(np.array(frames) - self.options.start_frame, 0)
        retarget, points = self.model.retarget, self.model.body.frame.to_body(points)
        index, carried = retarget.definition.skeleton.index[bone], np.empty((len(rows), 3))
        for part, posed in self._poses(rows.astype(float), self.samples.matrices[rows], heeded):
            carried[part] = evaluate_rig(*posed).carried(index, points[part])
        return self.to_world(carried, rows)

    def prepare_for_render(self) -> None:
        """A render from a window runs on a thread that may not make the scratch scene."""
        unplain = self.needs_scratch or any(each.needs_scratch for each in self.platforms)
        if unplain or self.targets:
            last, limit = last_frame(self.scene), self.options.start_frame + self.most_frames
            if last > limit:
                if first_frame(self.scene) > limit:  # no frame of the scene can be posed
                    return
                last = limit
            last += 3 * BLOCK + self.units.frames(3 * MAX_MARGIN)
            if unplain:
                self.sample_through(last)
                self.nearby_platforms  # noqa: B018
            for sampler in self.targets.values():
                sampler.prepare(last)

    def _poses(
        self, rows: Floats, matrices: Floats, heeded: tuple[str, ...]
    ) -> Iterator[tuple[slice, tuple[Retarget, Pose, Placement, Placement]]]:
        """For each shot: the rig, the pose, and the placements of root control and armature."""
        body, gait, settings = self.model.body, self.model.gait, self.settings
        root = self.place(rows, matrices[:, 0])
        armature = self.place(rows, matrices[:, 1]) if self.model.retarget.root_control else root
        if tracks := {name: partial(self._track, name) for name in heeded if name in self.targets}:
            if self.options.torso:  # a chest that is partly the user's is left out of a look
                ours = smoothstep(settings.values[LAYERS[Part.TORSO]], OWNS_CHEST, 1)
                chest = {CHEST_SHARE: (settings.values[CHEST_SHARE] * ours)[()]}
                settings = replace(settings, values={**settings.values, **chest})
        for plan, part in list(self.shots(rows)):
            pose = pose_shot(body, gait, plan, settings, root.times[part], Targets(**tracks))
            yield part, (self.retarget_at(rows[part]), pose, root[part], armature[part])

    def _track(self, name: str, times: Floats) -> Floats:
        rows, start = self.units.rows(times), self.options.start_frame
        first = max(floor(rows[0]), 0)
        frames = range(start + first, start + max(ceil(rows[-1]), first) + 2)
        places = self.targets[name].places(frames, COMES_AFTER[name])
        whole = np.array(frames, float) - start
        places = self.to_plan(places, whole)
        if self.options.torso:
            self.sample_through(frames[-1])
            torso = self._torso(whole)
            for part, posed in self._poses(whole, self.matrices(frames), ()):
                places[part] = find_chest_shift(*posed, torso[part]).undo(places[part])
        return sample_rows(places, rows - first)

    def _torso(self, rows: Floats) -> UserTorso:
        times, count = self.units.times(self.options.start_frame + rows), len(rows)
        keyed = {key: sample_rows(each, rows) for key, each in self.samples.values.items()}
        share = self.settings.at(LAYERS[Part.TORSO], times) * self.settings.at(WEIGHT, times)
        rotations = {each.bone: each.rotations(count, keyed) for each in self.options.torso}
        return UserTorso(rotations, share + np.zeros(count))

    def _climb(self, rows: Floats) -> Floats:
        (first, _), heights = next(self.shots(np.zeros(1))), np.empty(len(rows))
        times = self.units.times(self.options.start_frame + rows)
        for plan, part in self.shots(rows):
            grid = plan.journey.times
            weight = self.settings.at(WEIGHT, grid) * self.settings.at(LAYERS[Part.LEGS], grid)
            heights[part] = floor_climbed(plan, first, weight + 0 * grid, times[part])
        return heights

    def _values(self, rows: Floats, matrices: Floats) -> Values:
        torso = self._torso(rows) if self.options.torso and self.targets else None
        ours = Channels.joined(
            [
                retarget_over_torso(*posed, torso[part]) if torso else retarget_pose(*posed)
                for part, posed in self._poses(rows, matrices, TARGETS)
            ]
        )
        if not self.options.blends:
            return self.writer.values(ours)
        times = self.units.times(self.options.start_frame + rows)
        layers = np.array([self.settings.at(each, times) + 0 * times for each in LAYERS])
        keyed = {key: sample_rows(each, rows) for key, each in self.samples.values.items()}
        under = self.writer.found(self._obj, len(rows), keyed)
        self.writer.raise_pose(under, self._climb(rows))
        return self.writer.values(ours, (layers * self.settings.at(WEIGHT, times), under))
