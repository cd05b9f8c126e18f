"""What all the panels share."""

from textwrap import wrap
from typing import Any

from bpy.types import Context, Object, Panel, UILayout

from ..scene.rig import armature_of
from ..scene.stored import stored

LETTER_WIDTH, MARGINS = 6.2, 75  # pixels, at an interface scale of 1


class SidebarPanel(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Footfall"


class SubPanel(SidebarPanel):
    bl_parent_id = "FOOTFALL_PT_main"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(shown_character(context))


def shown_character(context: Context) -> Object | None:
    """The active armature, if it has been set up."""
    obj = armature_of(context.active_object)
    return obj if obj and stored(obj).format else None


def note(layout: UILayout, context: Context, text: str, icon: Any = "INFO") -> None:
    """Labels do not wrap by themselves."""
    room = context.region.width / context.preferences.system.ui_scale - MARGINS
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(wrap(text, max(int(room / LETTER_WIDTH), 12))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)
