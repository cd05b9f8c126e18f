"""A character's pins and jumps."""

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
from .base import SubPanel, note, shown_character, working
from .sections import Section, form, sliders

MAX_SHOWN = 20
LEFT_BEHIND = (
    "The journey has left a pin behind. Move it back towards the footprints, or delete it."
)


class FOOTFALL_PT_footsteps(SubPanel):
    bl_label = "Footsteps"
    bl_parent_id = "FOOTFALL_PT_directing"

    def draw(self, context: Context) -> None:
        layout, plan_cache = self.layout, working(context)
        column = layout.column(align=True)
        column.enabled = bool(plan_cache)
        column.operator("footfall.pick_footstep", icon="EYEDROPPER")
        row = column.row(align=True)
        for foot in ("LEFT", "RIGHT"):
            pin: Any = row.operator(
                "footfall.pin_footstep", text=f"Pin {foot.title()}", icon="PINNED"
            )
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
        own, plan_cache = stored(shown_character(context)), working(context)
        column = form(self.layout, own)
        column.operator(
            "footfall.add_jump", text=f"Jump on Frame {current_frame(context.scene)}", icon="ADD"
        )
        rows, skipped = column.column(align=True), False
        rows.use_property_split = False
        for jump in own.jumps:
            row = rows.row(align=True)
            row.alert = bool(plan_cache) and not reports.jumps_on(
                plan_cache, jump.frame, last_frame(context.scene)
            )
            skipped |= row.alert
            row.prop(jump, "frame")
            row.prop(jump, "height", text="m")
            remove: Any = row.operator("footfall.remove_jump", text="", icon="X")
            remove.frame = jump.frame
        if skipped:
            note(
                column,
                context,
                "A red jump comes too soon after another, or before the Start Frame.",
                "ERROR",
            )
        sliders(column, own, *GROUPS["jump"])


def _draw_pin(
    layout: UILayout, context: Context, pin_object: Object, plan_cache: PlanCache
) -> bool:
    """Its frame, in red unless it is obeyed."""
    pin, row = stored(pin_object).pin, layout.row(align=True)
    try:
        # Far past the scene's end, the journey may not have been read yet, and a panel may not.
        obeyed = pin.frame > last_frame(context.scene) or is_obeyed(
            plan_cache, pin_object.session_uid
        )
    except FootfallError:
        obeyed = False
    row.alert = not obeyed
    row.label(
        text=pin.foot.title(),
        icon="RESTRICT_SELECT_OFF" if pin_object == context.active_object else "PINNED",
    )
    row.prop(pin, "frame")
    return obeyed
