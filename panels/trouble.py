"""The Trouble Spots panel: frames with no ground, changing ground or a foot out of reach."""

from typing import Any

from bpy.types import Context

from ..core.errors import FootfallError
from ..scene.analysis import reports
from ..scene.blender.timeline import first_frame, last_frame, stretch_of
from .base import SubPanel, live_plan_cache, note, shown_character

MAX_SHOWN = 12  # trouble spots that are listed
WORDS = {"NO_GROUND": "no ground", "OUT_OF_REACH": "out of reach"}


class FOOTFALL_PT_trouble(SubPanel):
    bl_label = "Trouble Spots"

    def draw(self, context: Context) -> None:
        obj, scene, layout = shown_character(context), context.scene, self.layout
        if not (plan_cache := live_plan_cache(context)):
            note(layout, context, "Shown while the character is live.")
            return
        try:
            spots = reports.trouble(plan_cache, first_frame(scene), last_frame(scene), drawing=True)
        except FootfallError as error:
            note(layout, context, error.about(obj.name), "ERROR")
            return
        if not spots:
            layout.label(text="None in the scene's range", icon="CHECKMARK")
        column = layout.column(align=True)
        for spot in spots[:MAX_SHOWN]:
            first, last, kind = spot
            words = WORDS.get(kind) or f'"{spot.ground}" changes'
            jump: Any = column.operator("wm.context_set_int", text=f"{first} to {last}: {words}")
            jump.data_path, jump.value = "scene.frame_current", round(first * stretch_of(scene))
        if len(spots) > MAX_SHOWN:
            column.label(text=f"and {len(spots) - MAX_SHOWN} more")
