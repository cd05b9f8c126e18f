"""The Preview panel: scrubbing the cycle, and what the overlay draws."""

from bpy.types import Context

from ..scene.analysis import reports
from ..scene.blender.stored import stored
from ..scene.live import registry
from .base import SubPanel, live_plan_cache, note, shown_character


class FOOTFALL_PT_preview(SubPanel):
    bl_label = "Preview"

    def draw(self, context: Context) -> None:
        obj, plan_cache, layout = shown_character(context), live_plan_cache(context), self.layout
        preview, frame = stored(obj).preview, context.scene.frame_current_final
        stepping = bool(plan_cache) and reports.timing(plan_cache, frame).stepping
        row = layout.row()
        row.enabled = stepping
        row.prop(preview, "scrub")
        if plan_cache and not stepping:
            note(layout, context, "It is standing, so there is no cycle here.")
        elif plan_cache and registry.character_of(obj, context.scene).scrubbed_to is not None:
            note(layout, context, "Shown in the viewport only, until the frame changes.")
        row = layout.row(align=True)
        row.operator("footfall.restart_cycle")
        row.operator("footfall.reset_pose")
        column = layout.column(heading="Overlay", align=True)
        column.use_property_split, column.use_property_decorate = True, False
        for name in ("path", "footprints", "trouble"):
            column.prop(preview, name)
