"""The Rig and Measurements panels: which bone plays which role, and what was measured."""

from typing import Any

from bpy.types import Context

from ..core.rig.roles import ARM, LEG, TRUNK
from ..scene.blender.stored import stored
from ..scene.live import registry
from ..scene.reading.armature import character_at
from .base import SubPanel, note, table_row

UNEVEN = 0.02  # a larger share of difference between the sides is shown in red


class FOOTFALL_PT_rig(SubPanel):
    bl_label = "Rig"

    @classmethod
    def applies(cls, context: Context) -> bool:
        return bool(character_at(context.active_object))

    def draw(self, context: Context) -> None:
        obj, layout = character_at(context.active_object), self.layout
        own = stored(obj)
        row = layout.row(align=True)
        row.operator("footfall.load_roles", text="Load", icon="FILEBROWSER")
        if not own.roles:
            layout.operator("footfall.pick_roles", icon="BONE_DATA")
            return
        row.operator("footfall.save_roles", text="Save", icon="FILE_TICK")
        if any(role.by_hand for role in own.roles):
            again: Any = layout.operator(
                "footfall.setup", text="Discard Corrections", icon="LOOP_BACK"
            )
            again.keep_corrections = False
        groups = {"Trunk": TRUNK} | {
            f"{word} {name}": tuple(f"{limb}.{word[0]}" for limb in limbs)
            for name, limbs in (("Arm", ARM), ("Leg", LEG))
            for word in ("Left", "Right")
        }
        for title, roles in groups.items():
            column = layout.column(align=True)
            column.use_property_split, column.use_property_decorate = True, False
            column.label(text=title)
            for role in roles:
                text = role.partition(".")[0].replace("_", " ").title()
                column.prop_search(own.roles[role], "bone", obj.data, "bones", text=text)


class FOOTFALL_PT_measurements(SubPanel):
    bl_label = "Measurements"

    def draw(self, context: Context) -> None:
        obj, layout = character_at(context.active_object), self.layout
        column = layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        column.prop(stored(obj), "real_height")
        character = registry.character_of(obj, context.scene)
        if not (character and character.plan_cache and character.model) or character.error:
            note(layout, context, "Measured while the character is live.")
            return
        body, metres = character.model.body, character.plan_cache.units.leg_metres
        note(layout, context, f"Walks as if {body.height * metres:.2f} m tall.", "USER")
        method = character.model.retarget.rigging.method
        note(layout, context, f"Footfall drives {method}.", "BONE_DATA")
        table = layout.column(align=True)
        table_row(table, "cm", "Left", "Right", "Diff.")
        for name, (left, right) in body.paired_lengths().items():
            shown = (f"{100 * metres * each:.1f}" for each in (left, right, abs(left - right)))
            uneven = bool(abs(left - right) > UNEVEN * max(left, right))
            table_row(table, name, *shown, alert=uneven)
