"""The operators that add and remove jumps, and pin footsteps."""

from typing import Any

import numpy as np
from bpy.props import EnumProperty, FloatProperty, IntProperty
from bpy.types import Context, Event, Object, Operator

from ..core.errors import FootfallError
from ..properties.cues import FOOT_ITEMS, JUMP_HEIGHT
from ..properties.settings import FRAMES
from ..scene.analysis import reports
from ..scene.analysis.footprints import Footprint, footprint_at, pin_footprint
from ..scene.blender.stored import stored
from ..scene.blender.timeline import current_frame, first_frame, last_frame
from ..scene.live import playback, registry
from ..scene.reading.pins import FEET
from .modal import NAVIGATION, ModalCleanup
from .selection import active_character, for_active, for_each_character

PICK_RADIUS = 40  # pixels from a footprint within which a click picks it
_FRAME = {
    "frame": IntProperty(
        name="Frame", description="The current one unless given", options={"SKIP_SAVE"}, **FRAMES
    )
}


class FOOTFALL_OT_add_jump(Operator):
    """Have the selected characters leave the ground on this frame"""

    bl_idname = "footfall.add_jump"
    bl_label = "Add Jump"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = _FRAME | {"height": FloatProperty(**JUMP_HEIGHT)}

    def execute(self, context: Context) -> set[Any]:
        frame = _frame(self, context)

        def work(obj: Object) -> str:
            own = stored(obj)
            existing = next((each for each in own.jumps if each.frame == frame), None)
            jump = existing or own.jumps.add()
            jump.frame, jump.height = frame, self.properties.height
            obj.update_tag()
            return f'"{obj.name}" jumps on frame {frame}'

        return for_each_character(self, context, work)


class FOOTFALL_OT_remove_jump(Operator):
    """Take this jump out"""

    bl_idname = "footfall.remove_jump"
    bl_label = "Remove Jump"
    bl_options = {"UNDO"}
    __annotations__ = _FRAME.copy()

    def execute(self, context: Context) -> set[Any]:
        frame = _frame(self, context)

        def work(obj: Object) -> str:
            jumps = stored(obj).jumps
            frames = [each.frame for each in jumps]
            if frame not in frames:
                raise FootfallError(
                    f"has no jump on frame {frame}. Choose one from its Jumps panel."
                )
            try:
                jumps.remove(frames.index(frame))
            except TypeError:
                raise FootfallError("has this jump from a linked file. Remove it there.") from None
            registry.settings_edited(obj)
            obj.update_tag()
            return f"Removed the jump on frame {frame}"

        return for_active(self, context, work)


class FOOTFALL_OT_pin_footstep(Operator):
    """Make a handle of the footprint that this foot is on, or is about to land on"""

    bl_idname = "footfall.pin_footstep"
    bl_label = "Pin Footstep"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = _FRAME | {"foot": EnumProperty(name="Foot", items=FOOT_ITEMS)}

    def execute(self, context: Context) -> set[Any]:
        frame, side = _frame(self, context), FEET.index(self.properties.foot)
        playback.refresh(context.scene, context.evaluated_depsgraph_get())

        def work(obj: Object) -> str:
            plan_cache = registry.plan_cache_of(obj, context.scene)
            return _pin(context, obj, footprint_at(plan_cache, frame, side))

        return for_active(self, context, work)


class FOOTFALL_OT_pick_footstep(Operator):
    """Click any footprint in the viewport to make a handle of it"""

    bl_idname = "footfall.pick_footstep"
    bl_label = "Pick Footprint"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a live character, in the 3D viewport")
        obj = active_character(context)
        return bool(context.area and context.area.type == "VIEW_3D" and obj and stored(obj).enabled)

    def invoke(self, context: Context, _event: Event) -> set[Any]:
        preview = stored(active_character(context)).preview
        self._was_shown, preview.footprints = preview.footprints, True
        self._cleanup = ModalCleanup()
        self._cleanup.status(context, "Click a footprint to pin it. Esc: cancel", "EYEDROPPER")
        context.window_manager.modal_handler_add(self)
        context.area.tag_redraw()
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[Any]:
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        if event.type != "LEFTMOUSE" or event.value != "PRESS":
            passes = event.type.startswith(NAVIGATION) or event.type.endswith("MOUSEMOVE")
            return {"PASS_THROUGH" if passes else "RUNNING_MODAL"}
        try:
            footprint = _under_mouse(context, event)
        except FootfallError:  # the panel says what is wrong
            footprint = None
        if not footprint:
            return {"RUNNING_MODAL"}
        self._was_shown = True  # so that the pin's neighbours can be seen to follow
        self.cancel(context)
        return for_active(self, context, lambda obj: _pin(context, obj, footprint))

    def cancel(self, context: Context) -> None:
        if obj := active_character(context):
            stored(obj).preview.footprints = self._was_shown
        self._cleanup.close()


def _frame(operator: Operator, context: Context) -> int:
    """The operator's frame, which is set to the current one unless it was given."""
    if not operator.properties.is_property_set("frame"):
        operator.properties.frame = current_frame(context.scene)
    return operator.properties.frame


def _pin(context: Context, obj: Object, footprint: Footprint) -> str:
    """Pin the footprint, select its pin object, and return the report."""
    scene = context.scene
    pin_object = pin_footprint(obj, registry.plan_cache_of(obj, scene), footprint, scene)
    if context.mode == "OBJECT" and pin_object.name in context.view_layer.objects:
        for each in context.selected_objects:
            each.select_set(False)
        pin_object.select_set(True)
        context.view_layer.objects.active = pin_object
    return f'Move or turn "{pin_object.name}", or change its frame'


def _under_mouse(context: Context, event: Event) -> Footprint | None:
    """The active character's footprint that is nearest to the mouse, if any is near enough."""
    scene = context.scene
    plan_cache = registry.plan_cache_of(active_character(context), scene)
    region: Any = next(each for each in context.area.regions if each.type == "WINDOW")
    trail = reports.trail(plan_cache, first_frame(scene), last_frame(scene))
    centres = np.pad(trail.outlines.mean(1), ((0, 0), (0, 1)), constant_values=1)
    x, y, _, depth = np.array(region.data.perspective_matrix) @ centres.T
    depth = np.maximum(depth, 1e-9)
    off = np.hypot(
        region.x + region.width * (x / depth + 1) / 2 - event.mouse_x,
        region.y + region.height * (y / depth + 1) / 2 - event.mouse_y,
    )
    near = len(off) and off.min() < PICK_RADIUS * context.preferences.system.ui_scale
    return trail.footprints[int(off.argmin())] if near else None


CLASSES = (
    FOOTFALL_OT_add_jump,
    FOOTFALL_OT_remove_jump,
    FOOTFALL_OT_pin_footstep,
    FOOTFALL_OT_pick_footstep,
)
