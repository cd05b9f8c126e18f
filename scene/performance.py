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
from ..core.journey import LOOK_AHEAD, Journey, Placement, trace_journey
from ..core.pose import pose_body, prepare_passage
from ..core.settings import SETTINGS, SIMULATED_SPEED, WEIGHT, Setting, Settings, Stage
from ..core.signals import clamp
from ..core.units import Units, leg_in_metres, place_body
from .channels import Layout, Values
from .inputs import Options, channel_of
from .measure import Measures, even_scale
from .sampling import Samples, needs_scratch, sample
from .terrain import Terrain, Tile

BLOCK = 128  # frames that are posed together
MOST_BLOCKS = 32
MOST_FRAMES = 200_000  # after the Start Frame
MOST_TICKS = 50_000  # the same limit, for a slow frame rate or a tiny character

_STAGES = ("placement", "journey", "ground", "plan")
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
        return self._pose(self.placement[rows], rows.astype(float))

    def pose_at(self, frame: int) -> tuple[Values, int]:
        """The block that holds this frame, and its row there."""
        index, row = divmod(max(frame - self.options.start_frame, 0), BLOCK)
        if index not in self._blocks:
            first = self.options.start_frame + index * BLOCK
            self._blocks[index] = self.pose_frames(first, first + BLOCK - 1)
            if len(self._blocks) > MOST_BLOCKS:
                del self._blocks[next(iter(self._blocks))]
        return self._blocks[index], row

    def pose_between(self, frame: float, matrix: Floats) -> tuple[Values, int]:
        """A subframe, where the armature's true matrix is not on a line between two samples."""
        if frame < self.options.start_frame:
            return self.pose_at(floor(frame))
        self._sample_through(ceil(frame))
        rows = np.array([frame - self.options.start_frame])
        placed = place_body(self._measures.body, self.units, np.array([frame]), matrix[None])
        if self._on_the_spot:
            placed = replace(placed, origin=_between(self.placement.origin, rows))
        return self._pose(placed, rows), 0

    def prepare_for_render(self) -> None:
        """A render from a window runs on a thread that may not make the scratch scene."""
        if needs_scratch(self._obj, self.options.sampled):
            last = self.options.start_frame + self._most_frames
            self._sample_through(min(self._scene.frame_end, last) + BLOCK)

    @cached_property
    def samples(self) -> Samples:
        return self._sample(0, 1)

    @cached_property
    def units(self) -> Units:
        body, options = self._measures.body, self.options
        leg = body.frame.leg * even_scale(self.samples.matrices[0])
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
    def placement(self) -> Placement:
        """On the spot, the body is carried along a journey that the armature only imagines."""
        placed = place_body(self._measures.body, self.units, self._frames, self.samples.matrices)
        if not self._on_the_spot:
            return placed
        speed = self.settings.at(SIMULATED_SPEED, placed.times)
        return placed.walking(speed * self.units.tick / self.units.leg_metres)

    @cached_property
    def journey(self) -> Journey:
        return trace_journey(self.placement, self.options.face_travel)

    @cached_property
    def ground(self) -> Ground:
        imagined = self._on_the_spot and self._still.get(SIMULATED_SPEED) != 0
        probe = self._terrain.probe(self.units.leg, self.tiles)
        return find_ground(self.journey, probe, self.settings, imagined)

    @cached_property
    def plan(self) -> Plan:
        return plan_footsteps(self._measures.body, self._measures.gait, self.journey, self.settings)

    def _pose(self, placed: Placement, rows: Floats) -> Values:
        body, gait, times = self._measures.body, self._measures.gait, placed.times
        passage = prepare_passage(
            body, gait, self.plan, self.ground, self.settings, times[0], times[-1]
        )
        ours = fit_pose(self._measures.fitting, body, pose_body(body, passage, times), placed)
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
        samples = sample(self._obj, self._scene, frames, self.options.sampled)
        for each in (samples.matrices, *samples.values.values()):
            if (bad := ~np.isfinite(each.reshape(len(frames), -1)).all(1)).any():
                raise FootfallError(
                    "has a place or a setting that is not a number at frame "
                    f"{frames[bad.argmax()]}. Mend the key or driver that gives it."
                )
        return samples


def _between(values: Floats, rows: Floats) -> Floats:
    whole = rows.astype(int)
    return values[whole] + ((values[whole + 1] - values[whole]).T * (rows - whole)).T
