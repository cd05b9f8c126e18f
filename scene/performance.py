"""One character's motion, stage by stage. Each stage is made when it is first asked for."""

from dataclasses import replace
from functools import cached_property
from math import ceil, floor

import numpy as np
from bpy.types import Object, Scene

from ..core.arrays import Amount, Floats
from ..core.errors import FootfallError
from ..core.fit import fit_pose
from ..core.footsteps import Plan, plan_footsteps
from ..core.ground import Ground, find_ground
from ..core.journey import LOOK_AHEAD, Journey, Placement, straight_ahead, trace_journey
from ..core.pose import pose_body, prepare_passage
from ..core.settings import SETTINGS, SIMULATED_SPEED, WEIGHT, Setting, Settings, Stage
from ..core.signals import clamp
from ..core.units import Units, even_scale, leg_in_metres, place_body
from .channels import Layout, Values
from .inputs import Options, channel_of
from .measure import Measures
from .sampling import Samples, needs_scratch, sample, world_matrices
from .terrain import Terrain, Tile

BLOCK = 128  # frames that are posed together
MOST_BLOCKS = 32
MOST_FRAMES = 200_000  # after the Start Frame
MOST_TICKS = 50_000  # the same limit, for a slow frame rate or a tiny character

_STAGES = ("imagined", "journey", "ground", "plan")
_FIRST_READ_BY = {Stage.JOURNEY: 0, Stage.STEPS: 2, Stage.POSE: 4}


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

    def change_settings(self, still: dict[Setting, float]) -> None:
        if changed := [each.stage for each in still if still[each] != self._still.get(each)]:
            self.redo(min(changed))
        self._still = still

    def redo(self, stage: Stage) -> None:
        self._forget(stage)
        self._blocks.clear()

    def pose_frames(self, first: int, last: int) -> Values:
        """Before the Start Frame the character holds the pose that it starts in."""
        self._sample_through(last)
        rows = np.maximum(np.arange(first, last + 1) - self.options.start_frame, 0)
        return self._pose(rows.astype(float), self.samples.matrices[rows])

    def pose_at(self, frame: int) -> tuple[Values, int]:
        """The block that holds this frame, and its row there."""
        index, row = divmod(max(frame - self.options.start_frame, 0), BLOCK)
        if index not in self._blocks:
            first = self.options.start_frame + index * BLOCK
            self._blocks[index] = self.pose_frames(first, first + BLOCK - 1)
            if len(self._blocks) > MOST_BLOCKS:
                del self._blocks[next(iter(self._blocks))]
        return self._blocks[index], row

    def pose_between(self, frame: float, evaluated: Object) -> tuple[Values, int]:
        """A subframe, where the armature's true matrix is not on a line between two samples."""
        if frame < self.options.start_frame:
            return self.pose_at(floor(frame))
        self._sample_through(ceil(frame))
        matrices = np.array([world_matrices(evaluated, self._measures.fitting.root_control)])
        return self._pose(np.array([frame - self.options.start_frame]), matrices), 0

    def prepare_for_render(self) -> None:
        """A render from a window runs on a thread that may not make the scratch scene."""
        if needs_scratch(self._obj, self._measures.fitting.root_control, self.options.sampled):
            last = self.options.start_frame + self._most_frames
            self._sample_through(min(self._scene.frame_end, last) + BLOCK)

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
        """(frames, 3) How far along an imagined journey a character on the spot has gone."""
        times = self.settings.times
        speed = self.settings.at(SIMULATED_SPEED, times) * self.units.tick / self.units.leg_metres
        first = place_body(self._measures.body, self.units, times[:1], self.samples.matrices[:1, 0])
        return straight_ahead(first.rotation[0], times, speed * self._on_the_spot)

    @cached_property
    def journey(self) -> Journey:
        placement = self._place(
            self._frames - self.options.start_frame, self.samples.matrices[:, 0]
        )
        return trace_journey(placement, self.options.face_travel)

    @cached_property
    def ground(self) -> Ground:
        imagined = self._on_the_spot and self._still.get(SIMULATED_SPEED) != 0
        probe = self._terrain.probe(self.units.leg, self.tiles)
        return find_ground(self.journey, probe, self.settings, imagined)

    @cached_property
    def plan(self) -> Plan:
        return plan_footsteps(self._measures.body, self._measures.gait, self.journey, self.settings)

    def _place(self, rows: Floats, matrices: Floats) -> Placement:
        frames = self.options.start_frame + rows
        placed = place_body(self._measures.body, self.units, frames, matrices)
        return replace(placed, origin=placed.origin + _between(self.imagined, rows))

    def _pose(self, rows: Floats, matrices: Floats) -> Values:
        """`rows` counts frames from the Start Frame."""
        body, gait = self._measures.body, self._measures.gait
        root = self._place(rows, matrices[:, 0])
        armature = (
            self._place(rows, matrices[:, 1]) if self._measures.fitting.root_control else root
        )
        times = root.times
        passage = prepare_passage(
            body, gait, self.plan, self.ground, self.settings, times[0], times[-1]
        )
        pose = pose_body(body, passage, times)
        ours = fit_pose(self._measures.fitting, pose.rotations, pose.centre, root, armature)
        under = None
        if self._still.get(WEIGHT) != 1:
            keyed = {key: _between(each, rows) for key, each in self.samples.values.items()}
            under = self._layout.found(self._obj, len(rows), keyed)
        return self._layout.values(ours, self.settings.at(WEIGHT, times), under)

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
        if played > self._most_frames + BLOCK:
            raise FootfallError(
                f"would walk for more than {self._most_frames:,} frames. "
                "Move its Start Frame nearer."
            )
        have, needed = len(self.samples.matrices), played + self.units.frames(LOOK_AHEAD) + 3
        if have < needed:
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
