"""The Targets and Layering panels: looking, reaching, and blending with the user's keys."""

from typing import Any

from bpy.types import Context, UILayout

from ..core.settings import control
from ..scene.blender.stored import stored
from ..scene.motion.targets import rig_of
from .base import note, shown_character
from .sections import Section, form, sliders


class FOOTFALL_PT_targets(Section):
    bl_label = "Targets"
    bl_parent_id = "FOOTFALL_PT_body"
    group = "targets"

    def draw(self, context: Context) -> None:
        own = stored(shown_character(context))
        column = form(self.layout, own)
        column.use_property_decorate = False
        looks = _picker(column, own.targets, "look_at")
        sliders(column, own, control.LOOK_WEIGHT, active=looks)
        shares = control.HEAD_SHARE, control.NECK_SHARE, control.CHEST_SHARE
        sliders(column, own, *shares, active=looks)
        look_limits = control.TURN_LIMIT, control.TILT_LIMIT, control.LOOK_SPEED
        sliders(column, own, *look_limits, active=looks)
        column.separator()
        reaches = False
        for name, weight in zip(("left_hand", "right_hand"), control.HAND_WEIGHT, strict=True):
            sliders(column, own, weight, active=(picked := _picker(column, own.targets, name)))
            reaches |= picked
        reach_limits = control.REACH_UP, control.REACH_ACROSS, control.REACH_BEHIND
        sliders(column, own, *reach_limits, active=reaches)


class FOOTFALL_PT_layers(Section):
    bl_label = "Layering"
    group = "layers"

    def draw(self, context: Context) -> None:
        own = stored(shown_character(context))
        column = form(self.layout, own)
        row = column.row(align=True)
        row.use_property_split = False
        row.operator_enum("footfall.set_layers", "parts")
        sliders(column, own, *control.PART_SHARES)
        if 0 < own.layers.legs * own.weight < 1:
            note(column, context, "The feet are planted only with Legs and Weight at 1.")


def _picker(layout: UILayout, targets: Any, name: str) -> bool:
    """Draw the fields for a target and its bone, and return whether a target is chosen."""
    layout.prop(targets, name)
    if rig := rig_of(getattr(targets, name)):
        layout.prop_search(targets, f"{name}_bone", rig.data, "bones")
    return bool(getattr(targets, name))
