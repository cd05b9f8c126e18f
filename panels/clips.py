"""The Game Clips panel: loops, clip sets and export, for any armature."""

from typing import Any

from bpy.types import Context, Object, UILayout, UIList

from ..scene.actions import bake_state
from ..scene.actions.metadata import read_metadata
from ..scene.baking.subject import root_bone
from ..scene.blender.stored import stored, stored_roles
from ..scene.live import registry
from ..scene.reading.armature import character_at
from .base import SubPanel, note


class FOOTFALL_UL_clips(UIList):
    def draw_item(  # type: ignore[override]
        self, _context: Any, layout: Any, data: Any, item: Any, _icon: Any, _active: Any, _name: Any
    ) -> None:
        obj, action = data.id_data, item.action
        row = layout.row(align=True)
        row.prop(item, "export", text="")
        if not action:
            row.label(text="Deleted", icon="ERROR")
            return
        row.label(text=action.name.removeprefix(f"{obj.name}_"), translate=False)
        icon = "RADIOBUT_ON" if action == bake_state.current_clip(obj) else "PLAY"
        play = row.operator("footfall.play_clip", text="", icon=icon, emboss=False)
        play.action, play.library = action.name, action.library.filepath if action.library else ""


class FOOTFALL_PT_clips(SubPanel):
    bl_label = "Game Clips"

    @classmethod
    def applies(cls, context: Context) -> bool:
        return bool(character_at(context.active_object))

    def draw(self, context: Context) -> None:
        layout, obj = self.layout, character_at(context.active_object)
        column, props = layout.column(align=True), bake_state.bake_props(obj)
        walking = column.column(align=True)
        walking.enabled = bool(stored(obj).format) and (stored(obj).enabled or props.baked)
        walking.operator("footfall.bake_cycle", text="Bake Cycle...", icon="FILE_REFRESH")
        walking.operator("footfall.bake_clip_set", text="Bake Clip Set...", icon="ACTION")
        column.operator("footfall.convert_action", text="Convert Action...", icon="CON_LOCLIKE")
        if _lacks_root(obj, context):
            note(layout, context, "It has no root bone, so the object carries root motion.")
            layout.operator("footfall.add_root_bone", icon="BONE_DATA")
        row = layout.row()
        row.template_list("FOOTFALL_UL_clips", "", props, "clips", props, "active_clip", rows=3)
        side = row.column(align=True)
        side.operator("footfall.list_clip", text="", icon="ADD")
        side.operator("footfall.unlist_clip", text="", icon="REMOVE")
        if 0 <= props.active_clip < len(props.clips):
            _draw_clip_info(layout, props.clips[props.active_clip].action)
        layout.operator("footfall.export", text="Export...", icon="EXPORT")


def _lacks_root(obj: Object, context: Context) -> bool:
    character = registry.character_of(obj, context.scene)
    if not (character and character.model):
        return False
    retarget = character.model.retarget
    skeleton = retarget.definition.skeleton
    in_role = skeleton.index.get(stored_roles(obj).get("root", ""), -1)
    return root_bone(skeleton, retarget.rigging, in_role) < 0


def _draw_clip_info(layout: UILayout, action: Any) -> None:
    if metadata := read_metadata(action):
        info = metadata.facts
        length = f"{info.last - info.first + (not info.loop)} frames"
        layout.label(text=f"{length}, {info.speed:.2f} m/s" + ", loops" * info.loop)
