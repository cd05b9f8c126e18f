"""One character's motion, stage by stage. Each stage is made when it is first asked for."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import ceil, floor

import numpy as np
from bpy.types import Object, Scene

from ..core.arrays import Amount, Floats
from ..core.errors import FootfallError
from ..core.fit import fit_pose
from ..core.footsteps import Plan
from ..core.ground import no_ground
from ..core.journey import LOOK_AHEAD, Placement, find_cuts, straight_ahead
from ..core.settings import (
    MOVE_DIRECTION,
    SETTINGS,
    SIMULATED_SPEED,
    WEIGHT,
    Setting,
    Settings,
    Stage,
)
from ..core.shot import Course, plan_shot, pose_shot
from ..core.signals import clamp
from ..core.trouble import Trouble, groundless, list_trouble
from ..core.units import Units, even_scale, leg_in_metres, place_body
from .channels import Layout, Values
from .inputs import Options, channel_of
from .measure import Measures
from .sampling import Samples, needs_scratch, sample, world_matrices
from .terrain import Terrain, Tile

BLOCK = 16  # frames that are kept together
BLOCKS_AHEAD, MOST_BLOCKS = 24, 128
MOST_FRAMES = 200_000  # after the Start Frame
MOST_TICKS = 50_000  # the same limit, for a slow frame rate or a tiny character

_STAGES = ("imagined", "courses", "plans")
_FIRST_READ_BY = {Stage.JOURNEY: 0, Stage.STEPS: 2, Stage.POSE: 3}


class Performance:
    def __init__(
        self,
        obj: Object,
        scene: Scene,
        terrain: Terrain,
        measures: Measures,
        layout: Layout,
        options: Options,
        on_the_spot: bool,
    ) -> None:
        self._obj, self._scene, self._terrain = obj, scene, terrain
        self._measures, self._layout, self._on_the_spot = measures, layout, on_the_spot
        self.options = options
        self.tiles: set[Tile] = set()  # the ground that it has read
        self._still: dict[Setting, float] = {}
        self._blocks: dict[int, Values] = {}
        self._trouble: dict[tuple[int, int], list[Trouble]] = {}

    def change_settings(self, still: dict[Setting, float]) -> None:
        if changed := [each.stage for each in still if still[each] != self._still.get(each)]:
            self.redo(min(changed))
        self._still = still

    def redo(self, stage: Stage) -> None:
        self._forget(stage)
        self._blocks.clear()
        self._trouble.clear()

    def pose_frames(self, first: int, last: int) -> Values:
        """Before the Start Frame the character holds the pose that it starts in."""
        self._sample_through(last)
        rows = np.maximum(np.arange(first, last + 1) - self.options.start_frame, 0)
        return self._pose(rows.astype(float), self.samples.matrices[rows])

    def pose_at(self, frame: int) -> tuple[Values, int]:
        """The block that holds this frame, and its row there."""
        index, row = divmod(max(frame - self.options.start_frame, 0), BLOCK)
        if index not in self._blocks:
            # After an edit another is likely, so pose little. Once frames go by, pose well ahead.
            first, count = self.options.start_frame + index * BLOCK, 1
            if index - 1 in self._blocks:
                count = min(max((self._scene.frame_end - first) // BLOCK + 1, 2), BLOCKS_AHEAD)
            values = self.pose_frames(first, first + count * BLOCK - 1)
            for k in range(count):
                self._blocks[index + k] = [each[k * BLOCK : (k + 1) * BLOCK] for each in values]
            for old in [each for each in self._blocks if each != index][:-MOST_BLOCKS]:
                del self._blocks[old]
        return self._blocks[index], row

    def pose_between(self, frame: float, evaluated: Object) -> tuple[Values, int]:
        """A subframe, where the armature's true matrix is not on a line between two samples."""
        if frame < self.options.start_frame:
            return self.pose_at(floor(frame))
        self._sample_through(ceil(frame))
        if ceil(frame) - self.options.start_frame in self.courses:  # it is in mid-teleport
            return self.pose_at(floor(frame))
        matrices = np.array([world_matrices(evaluated, self._measures.fitting.root_control)])
        return self._pose(np.array([frame - self.options.start_frame]), matrices), 0

    def trouble(self, first: int, last: int) -> list[Trouble]:
        """The runs of frames in which a foot has no ground or a leg cannot reach, in order."""
        first = max(first, self.options.start_frame)
        if (first, last) not in self._trouble:
            self._sample_through(last)
            frames = np.arange(first, last + 1)
            times, flags = self.units.times(frames), np.zeros((2, len(frames)), bool)
            for plan, part in self._shots(frames - self.options.start_frame):
                pose = pose_shot(
                    self._measures.body, self._measures.gait, plan, self.settings, times[part]
                )
                expects_ground = bool(self._terrain) and plan.ground.probe is not no_ground
                flags[:, part] = groundless(plan, times[part]) & expects_ground, pose.strained
            self._trouble = {(first, last): list_trouble(first, flags)}
        return self._trouble[first, last]

    def prepare_for_render(self) -> None:
        """A render from a window runs on a thread that may not make the scratch scene."""
        if self._needs_scratch:
            last = self.options.start_frame + self._most_frames
            self._sample_through(min(self._scene.frame_end, last) + 3 * BLOCK)

    @cached_property
    def _needs_scratch(self) -> bool:
        return needs_scratch(self._obj, self._measures.fitting.root_control, self.options.sampled)

    @cached_property
    def samples(self) -> Samples:
        return self._sample(0, 1)

    @cached_property
    def units(self) -> Units:
        body, options = self._measures.body, self.options
        leg = body.frame.leg * even_scale(self.samples.matrices[0, 0])
        metres = leg_in_metres(body, leg, options.metres_a_unit, options.real_height)
        return Units(leg, metres, options.frame_rate, options.start_frame)

    @cached_property
    def settings(self) -> Settings:
        values: dict[Setting, Amount] = {
            each: self._still[each]
            if each in self._still
            else clamp(self.samples.values[channel_of(each)], each.least, each.most)
            for each in SETTINGS
        }
        return Settings(values, self.units.times(self._frames))

    @cached_property
    def imagined(self) -> Floats:
        """(frames, 3) how far along an imagined journey a character on the spot has gone."""
        times, units = self.settings.times, self.units
        speed = self.settings.at(SIMULATED_SPEED, times) * units.tick / units.leg_metres
        first = place_body(self._measures.body, units, times[:1], self.samples.matrices[:1, 0])
        leftward = -self.settings.at(MOVE_DIRECTION, times)
        return straight_ahead(first.rotation[0], times, speed * self._on_the_spot, leftward)

    @cached_property
    def courses(self) -> dict[int, Course]:
        """One for each shot, by its first row."""
        placement = self._place(
            self._frames - self.options.start_frame, self.samples.matrices[:, 0]
        )
        imagined = self._on_the_spot and self._still.get(SIMULATED_SPEED) != 0
        starts = [0, *([] if imagined else find_cuts(placement))]
        return {
            start: Course(
                placement[start:stop], self.options.face_travel, stop is not None, imagined
            )
            for start, stop in zip(starts, [*starts[1:], None], strict=True)
        }

    @cached_property
    def plans(self) -> dict[int, Plan]:
        """Those of the shots that have been posed."""
        return {}

    def _shots(self, rows: Floats) -> Iterator[tuple[Plan, slice]]:
        """The plans that these rows, which count frames from the Start Frame, fall in."""
        body, gait, starts = self._measures.body, self._measures.gait, list(self.courses)
        edges = [*np.searchsorted(rows, starts).tolist(), len(rows)]
        for start, first, stop in zip(starts, edges, edges[1:], strict=False):
            if first < stop:
                if start not in self.plans:
                    probe = self._terrain.probe(self.units.leg, self.tiles)
                    self.plans[start] = plan_shot(
                        body, gait, self.courses[start], probe, self.settings
                    )
                yield self.plans[start], slice(first, stop)

    def _place(self, rows: Floats, matrices: Floats) -> Placement:
        frames = self.options.start_frame + rows
        placed = place_body(self._measures.body, self.units, frames, matrices)
        return replace(placed, origin=placed.origin + _between(self.imagined, rows))

    def _pose(self, rows: Floats, matrices: Floats) -> Values:
        body, gait, fitting = self._measures.body, self._measures.gait, self._measures.fitting
        root = self._place(rows, matrices[:, 0])
        armature = self._place(rows, matrices[:, 1]) if fitting.root_control else root
        poses = [
            pose_shot(body, gait, plan, self.settings, root.times[part])
            for plan, part in self._shots(rows)
        ]
        rotations = np.concatenate([pose.rotations for pose in poses], 1)
        ours = fit_pose(
            fitting, rotations, np.vstack([pose.centre for pose in poses]), root, armature
        )
        under = None
        if self._still.get(WEIGHT) != 1:
            keyed = {key: _between(each, rows) for key, each in self.samples.values.items()}
            under = self._layout.found(self._obj, len(rows), keyed)
        return self._layout.values(ours, self.settings.at(WEIGHT, root.times), under)

    def _forget(self, stage: Stage) -> None:
        for name in ("settings", *_STAGES[_FIRST_READ_BY[stage] :]):
            vars(self).pop(name, None)

    @property
    def _frames(self) -> Floats:
        return self.options.start_frame + np.arange(len(self.samples.matrices), dtype=float)

    @property
    def _most_frames(self) -> int:
        return min(MOST_FRAMES, self.units.frames(MOST_TICKS))

    def _sample_through(self, frame: int) -> None:
        """Make the samples reach far enough past this frame to pose it."""
        played = max(frame - self.options.start_frame, 0)
        if played > self._most_frames + BLOCK * (BLOCKS_AHEAD + 2):
            raise FootfallError(
                f"would walk for more than {self._most_frames:,} frames. "
                "Move its Start Frame nearer."
            )
        have, needed = len(self.samples.matrices), played + self.units.frames(LOOK_AHEAD) + 3
        if have < needed:
            to_end = self._scene.frame_end + 2 * BLOCK - frame
            needed += to_end if 0 < to_end < BLOCK * BLOCKS_AHEAD else 0  # so as to plan but once
            self.samples = self.samples.then(self._sample(have, max(needed, 2 * have)))
            self._forget(Stage.JOURNEY)  # the blocks stand: they read nothing past the old samples

    def _sample(self, first: int, stop: int) -> Samples:
        frames = range(self.options.start_frame + first, self.options.start_frame + stop)
        samples = sample(
            self._obj,
            self._measures.fitting.root_control,
            self._scene,
            frames,
            self.options.sampled,
        )
        for each in (samples.matrices, *samples.values.values()):
            if (bad := ~np.isfinite(each.reshape(len(frames), -1)).all(1)).any():
                raise FootfallError(
                    "has a place or a setting that is not a number at frame "
                    f"{frames[bad.argmax()]}. Mend the key or driver that gives it."
                )
        return samples


def _between(values: Floats, rows: Floats) -> Floats:
    whole = np.minimum(rows.astype(int), len(values) - 2)
    return values[whole] + ((values[whole + 1] - values[whole]).T * (rows - whole)).T
