"""One character's transform and keyed channels on each frame, read as far as they are needed."""

from functools import cached_property

import numpy as np
from bpy.types import Object, Scene

from ...core.body.units import Units
from ...core.errors import FootfallError
from ...core.journey.trace import LOOK_AHEAD
from ...core.maths.arrays import Floats
from ...core.maths.signals import sample_rows
from ...core.retarget.apply import Retarget
from ..blender.fcurves import Channel
from ..blender.timeline import MAX_FRAMES, SPARE_FRAMES, last_frame
from ..paths.follower import PathFollower
from ..reading.lead_in import FIRST_FRAME
from ..reading.sampling import Samples, check_finite, needs_scratch, sample
from ..reading.switches import sample_switches
from ..reading.units import units_of
from ..rig.model import RigModel
from .inputs import MotionOptions

MAX_TICKS = 50_000  # of a walk: the limit on frames, for a slow frame rate or a tiny character
NEAR_THE_END = 384  # frames: so near the scene's last, all are sampled, so as to plan but once
EDGE_FRAMES = 3  # more, from which a journey's speed at its end is read


class SampleCache:
    """The first stage of a character's caches. Sampling changes nothing in the file.

    Rows count frames from the first of the walk: the Start Frame, or that of a lead-in.
    """

    def __init__(
        self,
        obj: Object,
        scene: Scene,
        model: RigModel,
        options: MotionOptions,
        follower: PathFollower,
    ) -> None:
        self._obj, self._scene, self._follower = obj, scene, follower
        self._body, self._retarget, self._options = model.body, model.retarget, options
        self._samples: Samples | None = None

    @property
    def matrices(self) -> Floats:
        """(rows, 2, 4, 4) from armature space to the world: by the root control, by the object."""
        return self._so_far.matrices

    @property
    def values(self) -> dict[Channel, Floats]:
        """(rows,) for each keyed setting, switch and bone channel that the pose depends on."""
        return self._so_far.values

    @property
    def frames(self) -> Floats:
        """(rows,) the frame of each row."""
        return self._options.walk_start + np.arange(len(self.matrices), dtype=float)

    @cached_property
    def units(self) -> Units:
        first = self.matrices[0, 0]
        return units_of(self._obj, self._scene, self._body, first, self._options.walk_start)

    @property
    def max_frames(self) -> int:
        """How long the walk may be."""
        return min(MAX_FRAMES, self.units.frames(MAX_TICKS))

    @cached_property
    def needs_scratch(self) -> bool:
        """Whether sampling takes a scratch scene, which a render's thread cannot make."""
        retarget = self._retarget
        unplain = needs_scratch(self._obj, retarget.root_control, self._options.sampled)
        switched = bool(retarget.definition.constraints.switches)
        return self._follower.needs_scratch or unplain or switched

    def extend(self, frame: int) -> bool:
        """Sample far enough past this frame to pose it, and say whether that took any more."""
        frame = max(frame, self._options.walk_start + self._options.lead_in)
        row, look_ahead = frame - self._options.walk_start, self.units.frames(LOOK_AHEAD)
        if row > self.max_frames + NEAR_THE_END + SPARE_FRAMES + look_ahead:
            raise FootfallError(
                f"would walk for more than {self.max_frames:,} frames. Move its Start Frame nearer."
            )
        have, needed = len(self.matrices), row + look_ahead + EDGE_FRAMES
        if have >= needed:
            return False
        # Twice as many each time, but while it is in the scene, no more than that needs.
        to_end = last_frame(self._scene) + SPARE_FRAMES - frame
        more = max(2 * have - needed, 0)
        if to_end >= 0:
            more = to_end if to_end < NEAR_THE_END else min(more, to_end)
        self._samples = self._so_far.then(self._sample(have, needed + more))
        return True

    def holds_its_place(self, frame: float) -> bool:
        """Whether this frame is before the walk, when the object may move and the body must not."""
        options = self._options
        start = options.walk_start
        until = start if options.moves_earlier else min(start, FIRST_FRAME)
        return frame < until and not options.on_the_spot

    def matrices_at(self, frames: range) -> Floats:
        """Rows of `matrices` for frames that have been sampled, or that are before the walk."""
        start = self._options.walk_start
        matrices = self.matrices[np.maximum(np.array(frames) - start, 0)]
        if self.holds_its_place(frames[0]):
            early, control = range(frames[0], min(frames.stop, start)), self._retarget.root_control
            matrices[: len(early)] = sample(self._obj, control, self._scene, early, ()).matrices
            check_finite(matrices, frames, "a place")
        return matrices

    def values_at(self, rows: Floats) -> dict[Channel, Floats]:
        """The same as `values`, at rows that need not be whole."""
        return {key: sample_rows(each, rows) for key, each in self.values.items()}

    def retarget_at(self, rows: Floats) -> Retarget:
        """The rig's `Retarget`, with its keyed switches as they are at these rows."""
        switches, values = self._retarget.definition.constraints.switches, self.values
        return self._retarget.switched({key: values[key, 0][rows.astype(int)] for key in switches})

    @property
    def _so_far(self) -> Samples:
        self._samples = self._samples or self._sample(0, 1)
        return self._samples

    def _sample(self, first: int, stop: int) -> Samples:
        obj, scene, options, retarget = self._obj, self._scene, self._options, self._retarget
        frames = range(options.walk_start + first, options.walk_start + stop)
        guided = self._follower.transforms(frames)
        samples = sample(obj, retarget.root_control, scene, frames, options.sampled, guided)
        for each in (samples.matrices, *samples.values.values()):
            check_finite(each, frames, "a place or a setting")
        switches = retarget.definition.constraints.switches
        samples.values.update(sample_switches(obj, scene, frames, switches))
        return samples
