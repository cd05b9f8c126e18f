"""The first view: Set Up, Live, speed and Bake."""

from bpy.types import Context, Object, UILayout

from ..scene import live
from ..scene.rig import armature_of
from ..scene.stored import stored
from .base import SidebarPanel, note, shown_character


class FOOTFALL_PT_main(SidebarPanel):
    bl_label = "Footfall"

    def draw(self, context: Context) -> None:
        layout = self.layout
        if obj := shown_character(context):
            _draw_character(layout, context, obj)
        elif obj := armature_of(context.active_object):
            layout.label(text=obj.name, icon="ARMATURE_DATA", translate=False)
            _large(layout).operator("footfall.setup", icon="PLAY")
        else:
            if (active := context.active_object) and (active.type == "MESH" or active.is_instancer):
                layout.prop(stored(active), "not_ground")
            note(layout, context, "Select a humanoid armature or its mesh, or start with ours.")
            _large(layout).operator("footfall.add_mannequin", text="Add Mannequin", icon="ADD")


def _draw_character(layout: UILayout, context: Context, obj: Object) -> None:
    own, character = stored(obj), live.character_of(obj, context.scene)
    layout.label(text=obj.name, icon="ARMATURE_DATA", translate=False)
    row = layout.row(align=True)
    row.prop(own, "enabled", toggle=True, icon="PLAY")
    row.operator("footfall.setup", icon="FILE_REFRESH")
    working = character.animation if character and character.performance else None

    column = layout.column()
    column.active = bool(working)
    column.prop(own, "weight")
    if not working or working.on_the_spot:
        column.prop(own.movement, "simulated_speed", text="Simulated Speed (m/s)")

    if character and character.error:
        box = layout.box()
        box.alert = True
        note(box, context, f'"{obj.name}" {character.error}', "ERROR")
    elif working:
        if working.on_the_spot:
            note(
                layout,
                context,
                "On the spot. To send it somewhere, key or parent it or give it Follow Path.",
            )
        else:
            note(
                layout,
                context,
                "Follows its keys and constraints, and stands where they hold it still.",
                "CON_FOLLOWPATH",
            )
        for name in working.overridden:
            note(layout, context, f'Overrides "{name}" on the trunk and limbs.', "ACTION")
        if context.scene.frame_current < own.start_frame:
            note(layout, context, f"Holds still before its Start Frame, {own.start_frame}.", "TIME")

    row = _large(layout)
    row.enabled = bool(working)
    row.operator("footfall.bake", icon="KEYINGSET")


def _large(layout: UILayout) -> UILayout:
    row = layout.row()
    row.scale_y = 1.4
    return row
