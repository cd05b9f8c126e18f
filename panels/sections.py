"""A sub-panel of sliders for a group of settings, and the sections that only hold others."""

from typing import Any

from bpy.types import Context, Panel, UILayout

from ..core.settings import GROUPS, Setting
from ..core.settings.kinds import Unit, title_of
from ..scene.blender.stored import stored
from .base import SubPanel, shown_character

_UNITS = {Unit.SPEED: " (m/s)", Unit.CADENCE: " (steps/s)", Unit.TURNING: " (°/s)"}


class Heading(SubPanel):
    def draw(self, _context: Context) -> None:
        """Draw nothing, since a heading only holds sub-panels."""


class Section(SubPanel):
    group: str

    def draw_header_preset(self, _context: Context) -> None:
        row = self.layout.row()
        reset: Any = row.operator("footfall.reset", text="", icon="LOOP_BACK", emboss=False)
        reset.group = self.group
        row.separator(factor=0.5)

    def draw(self, context: Context) -> None:
        own = stored(shown_character(context))
        column = form(self.layout, own)
        if self.group == "ground":
            column.prop(own.ground, "collection")
        sliders(column, own, *GROUPS[self.group])


def form(layout: UILayout, own: Any) -> UILayout:
    """A column for a character's settings, which is greyed out while Live is off."""
    column = layout.column()
    column.use_property_split, column.active = True, own.enabled
    return column


def sliders(layout: UILayout, own: Any, *settings: Setting, active: bool = True) -> None:
    """Draw a slider for each setting, with its name inside since the sidebar is narrow."""
    column = layout.column(align=True)
    column.use_property_split, column.active = False, active
    for setting in settings:
        holder = getattr(own, setting.group) if setting.group else own
        slider(column, holder, setting.name, setting.label + _UNITS.get(setting.unit, ""))


def slider(layout: UILayout, holder: Any, name: str, text: str) -> None:
    """Draw one slider, with the button that keys it."""
    row = layout.row(align=True)
    row.prop(holder, name, text=text, slider=name != "seed", translate=False)
    row.prop_decorator(holder, name)


def heading(name: str, label: str) -> type[Panel]:
    """Make a panel class that only holds sub-panels."""
    return type(f"FOOTFALL_PT_{name}", (Heading,), {"bl_label": label})


def section(group: str, parent: str, label: str = "") -> type[Panel]:
    """Make a panel class with the sliders of a group of settings, inside the panel `parent`."""
    content = {"bl_label": label or title_of(group), "bl_parent_id": f"FOOTFALL_PT_{parent}"}
    return type(f"FOOTFALL_PT_{group}", (Section,), content | {"group": group})
