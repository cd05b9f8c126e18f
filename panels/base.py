"""What all the panels share."""

from textwrap import wrap
from typing import Any

from bpy.types import Context, Object, Panel, UILayout

from ..scene.blender.render_thread import is_rendering
from ..scene.blender.stored import stored
from ..scene.live import registry
from ..scene.motion.plan_cache import PlanCache
from ..scene.reading.armature import character_at

LETTER_WIDTH, MARGINS = 6.2, 75  # pixels, at an interface scale of 1
MIN_LETTERS = 12  # letters in a line of a note, however narrow the sidebar


class SidebarPanel(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Footfall"


class SubPanel(SidebarPanel):
    bl_parent_id = "FOOTFALL_PT_main"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not is_rendering() and cls.applies(context)

    @classmethod
    def applies(cls, context: Context) -> bool:
        """Whether the panel has anything to show for the active object."""
        return bool(shown_character(context))


def shown_character(context: Context) -> Object | None:
    """The active armature, or the one whose pin is active, if it has been set up."""
    obj = character_at(context.active_object)
    return obj if obj and stored(obj).format else None


def live_plan_cache(context: Context) -> PlanCache | None:
    """The shown character's plan cache, if it is live and nothing is wrong with it."""
    character = registry.character_of(shown_character(context), context.scene)
    return character.plan_cache if character and not character.error else None


def table_row(layout: UILayout, name: str, *figures: str, alert: bool = False) -> None:
    """Draw a name and its figures as one row of a table, in red if `alert`."""
    split = layout.split(factor=0.36)
    split.alert = alert
    split.label(text=name)
    row = split.row()
    for figure in figures:
        row.label(text=figure)


def note(layout: UILayout, context: Context, text: str, icon: Any = "INFO") -> None:
    """Draw text wrapped to the sidebar's width, since labels do not wrap by themselves."""
    room = context.region.width / context.preferences.system.ui_scale - MARGINS
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(wrap(text, max(int(room / LETTER_WIDTH), MIN_LETTERS))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)
