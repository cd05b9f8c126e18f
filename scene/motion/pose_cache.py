"""One character's pose at any frame, kept in blocks of frames."""

from collections.abc import Mapping
from math import ceil, floor

import numpy as np
from bpy.types import Object

from ...core.analysis.stats import time_in_cycle
from ...core.maths.signals import sample_rows
from ...core.pose.solve import MAX_MARGIN
from ..blender.timeline import first_frame, last_frame
from ..reading.motion_sources import guide_of
from ..reading.sampling import keyed_matrices, world_matrices
from ..rig.pose_writer import Packed, PoseRow, PoseWriter, Values
from .plan_cache import PlanCache
from .posing import Poser
from .targets import TargetSampler

BLOCK = 16  # frames that are kept together
SPAN, MAX_BLOCKS = 24, 512  # blocks that are posed at once, and that are kept
TARGET_CHAIN = 3  # poses, each of which may read the next through a target


class PoseCache:
    """The last stage of a character's caches. It empties whenever its `PlanCache` is made stale."""

    def __init__(
        self, plan_cache: PlanCache, writer: PoseWriter, targets: Mapping[str, TargetSampler]
    ) -> None:
        self.plan_cache, self.poser = plan_cache, Poser(plan_cache, writer, targets)
        self._start, self._revision = plan_cache.options.walk_start, plan_cache.revision
        self._blocks: dict[int, tuple[list[Packed], int]] = {}  # each with its table's first row

    @property
    def writer(self) -> PoseWriter:
        return self.poser.writer

    def change_targets(self, targets: Mapping[str, TargetSampler]) -> None:
        """Take these targets, or the same ones after they have moved."""
        self.poser = self.poser._replace(targets=targets)
        self._blocks.clear()

    def pose_frames(self, first: int, last: int) -> Values:
        """Pose a range, and keep none of it. Before its walk, a character holds its first pose."""
        self.plan_cache.sample_through(last)
        rows = np.maximum(np.arange(first, last + 1) - self._start, 0)
        matrices = self.plan_cache.samples.matrices_at(range(first, last + 1))
        return self.poser.values(rows.astype(float), matrices)

    def pose_at(self, frame: int, just_edited: bool = True) -> PoseRow:
        """The pose at a frame. After an edit another is likely, so only one block is posed."""
        if not self.held_at(frame):
            index = max(frame - self._start, 0) // BLOCK
            blocks = (
                self._span(index) if self._blocks or not just_edited else range(index, index + 1)
            )
            first, stop = blocks.start * BLOCK, blocks.stop * BLOCK
            values = self.pose_frames(self._start + first, self._start + stop - 1)
            for old in list(self._blocks)[:-MAX_BLOCKS]:
                del self._blocks[old]
            self._blocks |= dict.fromkeys(blocks, (list(map(Packed, values)), first))
        return self.held_at(frame)

    def held_at(self, frame: int) -> tuple[list[Packed], int] | None:
        """The table that has this frame and its row there, if it has been posed."""
        if self._revision != self.plan_cache.revision:
            self._revision, self._blocks = self.plan_cache.revision, {}
        row = max(frame - self._start, 0)
        held = self._blocks.get(row // BLOCK)
        return held and (held[0], row - held[1])

    def pose_between(self, frame: float, evaluated: Object) -> PoseRow:
        """The pose at a subframe, where the armature may not be on a line between two samples."""
        plans = self.plan_cache
        if frame < self._start and not plans.samples.holds_its_place(frame):
            return self.pose_at(floor(frame))
        plans.sample_through(ceil(frame))
        row = max(frame - self._start, 0)
        if row and ceil(row) in plans.travel.shots:  # it is in mid-teleport
            return self.pose_at(floor(frame))
        matrices = np.array([world_matrices(evaluated, plans.model.retarget.root_control)])
        if guide := guide_of(plans.obj):  # whose keys may be newer than this evaluation
            matrices = keyed_matrices(guide, [frame]) @ np.linalg.solve(matrices[0, 1], matrices)
        return self.poser.values(np.array([row], float), matrices), 0

    def pose_in_cycle(self, frame: float, phase: float) -> PoseRow:
        """The pose at another phase of the stride that is under way at this frame."""
        plans = self.plan_cache
        plan, now = plans.plan_at(frame)
        if (then := time_in_cycle(plan, now, phase)) is None:
            return self.pose_at(floor(frame))
        if then < plan.journey.times[plan.journey.start]:  # before the shot, so take the next
            then = time_in_cycle(plan, now, phase + 1) or now
        rows = plans.units.rows(np.array([then]))
        plans.sample_through(self._start + ceil(rows[0]))
        return self.poser.values(rows, sample_rows(plans.samples.matrices, rows)), 0

    def prepare_for_render(self) -> None:
        """Sample all that takes a scratch scene, since a render's thread may not make one."""
        plans, samples, targets = self.plan_cache, self.plan_cache.samples, self.poser.targets
        unplain = samples.needs_scratch or any(each.needs_scratch for each in plans.platforms)
        limit = self._start + samples.max_frames
        if not (unplain or targets) or first_frame(plans.scene) > limit:
            return
        last = min(last_frame(plans.scene), limit)
        last += TARGET_CHAIN * (BLOCK + plans.units.frames(MAX_MARGIN))
        if unplain:
            plans.sample_through(last)
            plans.travel  # noqa: B018 - finding it samples the platforms
        for sampler in targets.values():
            sampler.prepare(last)

    def _span(self, index: int) -> range:
        """The blocks that are worth posing with this one, whichever way the frames are going."""
        scene, uid = self.plan_cache.scene, self.plan_cache.obj.session_uid
        low, high = (
            max(frame - self._start, 0) // BLOCK
            for frame in (first_frame(scene), last_frame(scene))
        )
        if not low <= index <= high:
            low, high = index, index + 1
        elif high - low >= SPAN:  # each character at other frames, or a crowd would stall at once
            start = index - (index + uid) % SPAN
            low, high = max(low, start), min(high, start + SPAN - 1)
        held = [each for each in range(low, high + 1) if each in self._blocks]
        first = max((each + 1 for each in held if each < index), default=low)
        return range(first, min((each for each in held if each > index), default=high + 1))
