"""The main panel: Set Up, Live, preset, speed and Bake."""

from bpy.types import Context, Object, UILayout

from ..scene.actions import bake_state
from ..scene.blender.render_thread import is_rendering
from ..scene.blender.stored import stored
from ..scene.live import registry
from ..scene.reading.armature import armature_of, character_at
from .base import SidebarPanel, note, shown_character

ON_THE_SPOT = "On the spot. To send it somewhere, key it, or draw a path under Directing."
FOLLOWS_KEYS = "Follows its keys and constraints, and stands where they hold it still."


class FOOTFALL_PT_main(SidebarPanel):
    bl_label = "Footfall"

    def draw(self, context: Context) -> None:
        layout = self.layout
        if is_rendering():
            note(layout, context, "Back when the render ends.", "RENDER_ANIMATION")
        elif obj := shown_character(context):
            _draw_character(layout, context, obj)
        elif obj := character_at(context.active_object):
            layout.label(text=obj.name, icon="ARMATURE_DATA", translate=False)
            _large(layout).operator("footfall.setup", icon="PLAY")
            if bake_state.bake_props(obj).baked:
                layout.operator("footfall.back_to_live", text="Back to Original", icon="LOOP_BACK")
        elif (active := context.active_object) and active.type == "CURVE":
            note(layout, context, "Select characters as well, to send them along this curve.")
            column = layout.column()
            column.enabled = any(map(armature_of, context.selected_objects))
            column.operator("footfall.walk_path", icon="CON_FOLLOWPATH")
            column.operator("footfall.make_crowd", icon="COMMUNITY")
        else:
            if active and (active.type == "MESH" or active.is_instancer):
                layout.prop(stored(active), "not_ground")
            note(layout, context, "Select a humanoid armature or its mesh, or start with ours.")
            _large(layout).operator("footfall.add_mannequin", text="Add Mannequin", icon="ADD")


def _draw_character(layout: UILayout, context: Context, obj: Object) -> None:
    own, character = stored(obj), registry.character_of(obj, context.scene)
    layout.label(text=obj.name, icon="ARMATURE_DATA", translate=False)
    row = layout.row(align=True)
    row.prop(own, "enabled", toggle=True, icon="PLAY")
    row.operator("footfall.setup", icon="FILE_REFRESH")
    animation = character.animation if character and character.plan_cache else None

    column = layout.column()
    column.active = bool(animation)
    column.menu("FOOTFALL_MT_presets", text=own.preset, icon="PRESET", translate=False)
    if not animation or animation.on_the_spot:
        column.prop(own.movement, "simulated_speed", text="Simulated Speed (m/s)")

    if character and character.error:
        box = layout.box()
        box.alert = True
        note(box, context, f'"{obj.name}" {character.error}', "ERROR")
    elif animation:
        if animation.on_the_spot:
            note(layout, context, ON_THE_SPOT)
        elif route := character.follower.route:
            note(layout, context, f'Walks "{route.options.curve.name}".', "CON_FOLLOWPATH")
        else:
            note(layout, context, FOLLOWS_KEYS, "CON_FOLLOWPATH")
        for name in animation.overridden:
            note(layout, context, f'Overrides "{name}" wherever Layering is on.', "ACTION")
        if context.scene.frame_current_final < (start := character.plan_cache.options.walk_start):
            note(layout, context, f"Holds still before frame {start}. See Start Frame.", "TIME")

    row, baked = _large(layout), bake_state.bake_props(obj).baked
    if baked and (clip := bake_state.current_clip(obj)):
        layout.label(text=clip.name, icon="ACTION", translate=False)
    row.enabled = bool(animation) or baked
    row.operator("footfall.bake", icon="KEYINGSET")
    if baked:
        row.operator("footfall.back_to_live", icon="LOOP_BACK")


def _large(layout: UILayout) -> UILayout:
    row = layout.row()
    row.scale_y = 1.4
    return row
