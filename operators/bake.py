"""Bake."""

from typing import Any

from bpy.props import EnumProperty, IntProperty
from bpy.types import Context, Event, Object, Operator

from ..core.errors import FootfallError
from ..scene import live
from ..scene.bake import bake
from .selection import for_each

_FRAME: dict[str, Any] = {"options": {"SKIP_SAVE"}, "min": -1_000_000, "max": 1_000_000}
ROOT_MOTIONS = (
    ("OBJECT", "Object", "The object keeps its own motion, and the bones walk with it"),
)


class FOOTFALL_OT_bake(Operator):
    """Write the walk into a new action that plays without Footfall, and turn Live off"""

    bl_idname = "footfall.bake"
    bl_label = "Bake"
    bl_options = {"REGISTER", "UNDO"}

    __annotations__ = {
        "frame_start": IntProperty(
            name="Start Frame", description="The scene's unless given", **_FRAME
        ),
        "frame_end": IntProperty(
            name="End Frame", description="The scene's unless given", **_FRAME
        ),
        "root_motion": EnumProperty(
            name="Root Motion", description="What carries the travel", items=ROOT_MOTIONS
        ),
    }

    def invoke(self, context: Context, _event: Event) -> set[Any]:
        self._default_range(context)
        return context.window_manager.invoke_props_dialog(self, confirm_text="Bake")

    def draw(self, _context: Context) -> None:
        self.layout.use_property_split = True
        column = self.layout.column(align=True)
        column.prop(self, "frame_start")
        column.prop(self, "frame_end")

    def execute(self, context: Context) -> set[Any]:
        self._default_range(context)
        first, last = self.properties.frame_start, self.properties.frame_end
        if last < first:
            self.report(
                {"ERROR"}, f"End Frame ({last}) is before Start Frame ({first}). Swap them."
            )
            return {"CANCELLED"}

        def work(obj: Object) -> str:
            character = live.character_of(obj, context.scene)
            if not character:
                raise FootfallError("is not live, so there is no walk to bake. Press Set Up first.")
            return f'Baked frames {first} to {last} into "{bake(character, first, last).name}"'

        live.refresh(context.scene, context.evaluated_depsgraph_get())
        return for_each(self, context, work)

    def _default_range(self, context: Context) -> None:
        for name in ("frame_start", "frame_end"):
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(context.scene, name))
