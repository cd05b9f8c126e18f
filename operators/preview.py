"""The Restart Cycle and Reset Pose operators."""

from typing import Any

from bpy.types import Context, Object, Operator

from ..core.errors import FootfallError
from ..core.settings.movement import PHASE_OFFSET
from ..scene.analysis import reports
from ..scene.blender.stored import stored
from ..scene.live import playback, registry
from ..scene.reading.sliders import channel_of
from ..scene.runtime import runtime
from .selection import for_each, for_each_character

TRIES = 6  # corrections, since the cadence and the ground may differ where the steps then fall
NEAR_ENOUGH = 1e-3  # strides from the landing, within which no more corrections are made
MAX_MISS = 0.04  # strides from the landing, beyond which Restart Cycle fails


class FOOTFALL_OT_restart_cycle(Operator):
    """Set Phase Offset so that the left foot lands on this frame"""

    bl_idname = "footfall.restart_cycle"
    bl_label = "Restart Cycle"
    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Context) -> set[Any]:
        scene = context.scene

        def late_by(obj: Object) -> float:
            """The share of a stride until the left foot lands, from -0.5 to 0.5."""
            playback.refresh(scene, context.evaluated_depsgraph_get())
            timing = reports.timing(registry.plan_cache_of(obj, scene), scene.frame_current_final)
            return (0.5 - timing.phase) % 1 - 0.5 if timing.stepping else 0.5

        def work(obj: Object) -> str:
            movement, late = stored(obj).movement, late_by(obj)
            if channel_of(PHASE_OFFSET) in registry.character_of(obj, scene).animation.channels:
                raise FootfallError("has its Phase Offset keyed or driven. Edit that instead.")
            before = movement.phase_offset
            for _ in range(TRIES):
                if abs(late) > NEAR_ENOUGH:
                    movement.phase_offset = (movement.phase_offset + 2 * late + 1) % 2 - 1
                    late = late_by(obj)
            if abs(late) > MAX_MISS:
                movement.phase_offset = before
                raise FootfallError(
                    "is standing or has only just set off, or the ground here decides its steps. "
                    "Go to a frame further into the walk."
                )
            registry.scrub(obj, scene, None)
            return f'The left foot of "{obj.name}" lands on frame {scene.frame_current}'

        return for_each_character(self, context, work)


class FOOTFALL_OT_reset_pose(Operator):
    """End any scrubbing, measure the rest pose and the skin again, and pose this frame afresh"""

    bl_idname = "footfall.reset_pose"
    bl_label = "Reset Pose"
    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            registry.plan_cache_of(obj, context.scene)
            return f'Measured and posed "{obj.name}" afresh'

        runtime.forget_all()
        playback.refresh(context.scene, context.evaluated_depsgraph_get())
        return for_each(self, context, work)


CLASSES = (FOOTFALL_OT_restart_cycle, FOOTFALL_OT_reset_pose)
