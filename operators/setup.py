"""The Set Up operator."""

from typing import Any

from bpy.props import BoolProperty
from bpy.types import Context, Object, Operator

from ..scene.live import playback
from ..scene.rig.setup import set_up
from .selection import for_each


class FOOTFALL_OT_setup(Operator):
    """Find the bones of the selected characters, measure them and start them walking"""

    bl_idname = "footfall.setup"
    bl_label = "Set Up"
    bl_options = {"REGISTER", "UNDO"}

    __annotations__ = {
        "keep_corrections": BoolProperty(
            name="Keep Corrections",
            description="Keep the roles that were picked by hand or loaded from a file",
            default=True,
            options={"SKIP_SAVE"},
        )
    }

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            set_up(obj, context.scene, self.properties.keep_corrections)
            return f'"{obj.name}" is set up'

        context.view_layer.update()
        result = for_each(self, context, work)
        playback.refresh(context.scene, context.evaluated_depsgraph_get())
        return result
