"""The Footsteps and Jumps panels."""

from typing import Any

from bpy.types import Context, Object, UILayout

from ..core.errors import FootfallError
from ..core.settings import GROUPS
from ..scene.analysis import reports
from ..scene.analysis.footprints import is_obeyed
from ..scene.blender.stored import stored
from ..scene.blender.timeline import current_frame, last_frame
from ..scene.live import registry
from ..scene.motion.plan_cache import PlanCache
from .base import SubPanel, live_plan_cache, note, shown_character
from .sections import Section, form, sliders

MAX_SHOWN = 20  # pins that are listed
LEFT_BEHIND = (
    "The journey has left a pin behind. Move it back towards the footprints, or delete it."
)
SKIPPED_JUMP = "A red jump comes too soon after another, or before the Start Frame."


class FOOTFALL_PT_footsteps(SubPanel):
    bl_label = "Footsteps"
    bl_parent_id = "FOOTFALL_PT_directing"

    def draw(self, context: Context) -> None:
        layout, plan_cache = self.layout, live_plan_cache(context)
        column = layout.column(align=True)
        column.enabled = bool(plan_cache)
        column.operator("footfall.pick_footstep", icon="EYEDROPPER")
        row = column.row(align=True)
        for foot in ("LEFT", "RIGHT"):
            text = f"Pin {foot.title()}"
            pin: Any = row.operator("footfall.pin_footstep", text=text, icon="PINNED")
            pin.foot = foot
        if not plan_cache:
            return
        pin_objects = registry.character_of(shown_character(context), context.scene).pin_objects
        pin_objects = sorted(pin_objects, key=lambda each: stored(each).pin.frame)
        column = layout.column(align=True)
        obeyed = [_draw_pin(column, context, each, plan_cache) for each in pin_objects[:MAX_SHOWN]]
        if len(pin_objects) > MAX_SHOWN:
            column.label(text=f"and {len(pin_objects) - MAX_SHOWN} more")
        if not all(obeyed):
            note(layout, context, LEFT_BEHIND, "ERROR")


class FOOTFALL_PT_jump(Section):
    bl_label = "Jumps"
    bl_parent_id = "FOOTFALL_PT_directing"
    group = "jump"

    def draw(self, context: Context) -> None:
        own, plan_cache = stored(shown_character(context)), live_plan_cache(context)
        column = form(self.layout, own)
        frame, last = current_frame(context.scene), last_frame(context.scene)
        column.operator("footfall.add_jump", text=f"Jump on Frame {frame}", icon="ADD")
        rows, skipped = column.column(align=True), False
        rows.use_property_split = False
        for jump in own.jumps:
            row = rows.row(align=True)
            row.alert = bool(plan_cache) and not reports.jumps_on(plan_cache, jump.frame, last)
            skipped |= row.alert
            row.prop(jump, "frame")
            row.prop(jump, "height", text="m")
            remove: Any = row.operator("footfall.remove_jump", text="", icon="X")
            remove.frame = jump.frame
        if skipped:
            note(column, context, SKIPPED_JUMP, "ERROR")
        sliders(column, own, *GROUPS["jump"])


def _draw_pin(
    layout: UILayout, context: Context, pin_object: Object, plan_cache: PlanCache
) -> bool:
    """Draw a pin's foot and frame, in red unless a foot lands on it; return whether one does."""
    pin, row = stored(pin_object).pin, layout.row(align=True)
    try:
        # Far past the scene's end the journey may not be sampled yet, and a panel cannot sample it.
        after_end = pin.frame > last_frame(context.scene)
        obeyed = after_end or is_obeyed(plan_cache, pin_object.session_uid)
    except FootfallError:
        obeyed = False
    row.alert = not obeyed
    is_active = pin_object == context.active_object
    row.label(text=pin.foot.title(), icon="RESTRICT_SELECT_OFF" if is_active else "PINNED")
    row.prop(pin, "frame")
    return obeyed
