"""The Bake, Convert Action, Back to Live and Add Root Bone operators."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object, Operator

from ..core.errors import FootfallError
from ..properties.settings import FRAMES
from ..scene.actions import bake_state
from ..scene.baking.bake import bake, convert
from ..scene.baking.root_bone import add_root_bone
from ..scene.blender.jobs import Job
from ..scene.blender.stored import stored
from ..scene.blender.timeline import first_frame, last_frame
from ..scene.live import playback
from .progress import Report
from .root_options import BakingOperator, report_on, root_properties
from .selection import fail, for_each, selected_armatures

_FRAME: dict[str, Any] = {"options": {"SKIP_SAVE"}, **FRAMES}


class FOOTFALL_OT_bake(BakingOperator):
    """Write the walk into a new action that plays without Footfall, and turn Live off"""

    bl_idname = "footfall.bake"
    bl_label = "Bake"

    __annotations__ = {
        "frame_start": IntProperty(
            name="Start Frame", description="The scene's unless given", **_FRAME
        ),
        "frame_end": IntProperty(
            name="End Frame", description="The scene's unless given", **_FRAME
        ),
        **root_properties("OBJECT"),
        "to_nla": BoolProperty(
            name="NLA Strip with Polish Layer",
            description=(
                "Play the bake as an NLA strip, under a Combine action for your own keys. "
                "Those keys stay when you bake again"
            ),
            options={"SKIP_SAVE"},
        ),
    }

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self._default_range(context)
        if not self.properties.is_property_set("to_nla"):
            self.to_nla = any(map(_has_polish, selected_armatures(context)))
        return super().invoke(context, event)

    def draw(self, _context: Context) -> None:
        self.layout.use_property_split = True
        column = self.layout.column(align=True)
        column.prop(self, "frame_start")
        column.prop(self, "frame_end")
        if more := self.draw_root_options(self.layout):
            more.prop(self, "to_nla")

    def execute(self, context: Context) -> set[Any]:
        self._default_range(context)
        scene, given = context.scene, self.properties
        first, last = given.frame_start, given.frame_end
        if last < first:
            return fail(self, f"End Frame ({last}) is before Start Frame ({first}). Swap them.")

        def work(obj: Object) -> Job[Report]:
            in_nla = given.to_nla if given.is_property_set("to_nla") else _has_polish(obj)
            frames = range(first, last + 1)
            results = yield from bake(obj, scene, frames, self.bake_options(in_nla))
            return report_on(results, f"Baked frames {first} to {last}")

        return self.start(context, work)

    def _default_range(self, context: Context) -> None:
        for name, read in (("frame_start", first_frame), ("frame_end", last_frame)):
            if not self.properties.is_property_set(name):
                setattr(self, name, read(context.scene))


class FOOTFALL_OT_convert_action(BakingOperator):
    """Copy any action, such as motion capture, with its travel on the root or taken out"""

    bl_idname = "footfall.convert_action"
    bl_label = "Convert Action"

    __annotations__ = {
        "action": StringProperty(
            name="Action", description="The one that plays, unless given", options={"SKIP_SAVE"}
        ),
        **root_properties("SMOOTH"),
    }

    def invoke(self, context: Context, event: Event) -> set[Any]:
        armatures = selected_armatures(context)
        if len(armatures) == 1 and (action := bake_state.current_clip(armatures[0])):
            self.action = self.properties.action or action.name
        return super().invoke(context, event)

    def draw(self, _context: Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop_search(self, "action", bpy.data, "actions")
        self.draw_root_options(self.layout)

    def execute(self, context: Context) -> set[Any]:
        scene, name = context.scene, self.properties.action
        if name and name not in bpy.data.actions:
            return fail(self, f'There is no action called "{name}". Choose another.')

        def work(obj: Object) -> Job[Report]:
            results = yield from convert(
                obj, scene, bpy.data.actions.get(name), self.bake_options()
            )
            return report_on(results, "Converted")

        context.view_layer.update()
        return self.start(context, work)


class FOOTFALL_OT_back_to_live(Operator):
    """Put back the action, the pose and the rig settings from before the bake. The clips stay"""

    bl_idname = "footfall.back_to_live"
    bl_label = "Back to Live"
    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            if not bake_state.bake_props(obj).baked:
                raise FootfallError("is not baked, so there is nothing to go back from.")
            was_live = bake_state.read_saved(obj).was_live
            bake_state.unbake(obj, keep_conversion=False)
            if was_live:
                stored(obj).enabled = True
            return f'"{obj.name}" is as it was before the bake'

        result = for_each(self, context, work)
        playback.refresh(context.scene, context.evaluated_depsgraph_get())
        return result


class FOOTFALL_OT_add_root_bone(Operator):
    """Add a bone on the floor, above all the others, to carry root motion in place of the object"""

    bl_idname = "footfall.add_root_bone"
    bl_label = "Add Root Bone"
    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            return f'Added the bone "{add_root_bone(obj, context.scene)}" to "{obj.name}"'

        context.view_layer.update()
        result = for_each(self, context, work)
        playback.refresh(context.scene, context.evaluated_depsgraph_get())
        return result


def _has_polish(obj: Object) -> bool:
    """Whether the character plays a bake in the NLA, or has a polish action from such a bake."""
    props = bake_state.bake_props(obj)
    return bool(props.in_strip or props.polish)


CLASSES = (
    FOOTFALL_OT_bake,
    FOOTFALL_OT_convert_action,
    FOOTFALL_OT_back_to_live,
    FOOTFALL_OT_add_root_bone,
)
