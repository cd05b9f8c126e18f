"""A folded sub-panel for each group of settings."""

from bpy.types import Context

from ..core.settings import GROUPS, SIMULATED_SPEED
from ..scene.stored import stored
from .base import SubPanel, shown_character

# Properties of the character itself that are shown with a group.
EXTRAS = {"movement": ("facing", "start_frame")}


class Section(SubPanel):
    group: str

    def draw(self, context: Context) -> None:
        own = stored(shown_character(context))
        column = self.layout.column()
        column.use_property_split, column.active = True, own.enabled
        for name in EXTRAS.get(self.group, ()):
            column.prop(own, name)
        if self.group == "ground":
            column.prop(own.ground, "collection")
        for setting in GROUPS[self.group]:
            if setting is not SIMULATED_SPEED:  # which the first view has
                column.prop(getattr(own, self.group), setting.name)


SECTIONS = tuple(
    type(f"FOOTFALL_PT_{group}", (Section,), {"bl_label": group.title(), "group": group})
    for group in GROUPS
    if group
)
