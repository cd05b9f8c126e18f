"""The operator behind Add > Armature > Footfall Mannequin."""

from dataclasses import fields
from math import radians
from typing import Any

from bpy.props import FloatProperty
from bpy.types import Context, Operator

from ..core.mannequin.figure import Proportions
from ..scene.rig.mannequin import add_mannequin


def _measure(
    field: str, minimum: float, maximum: float, description: str, subtype: Any = "FACTOR"
) -> Any:
    return FloatProperty(
        name=field.replace("_", " ").title(),
        description=description,
        default=getattr(Proportions, field),
        min=minimum,
        max=maximum,
        subtype=subtype,
    )


class FOOTFALL_OT_add_mannequin(Operator):
    """Add a skinned figure that is ready for Set Up"""

    bl_idname = "footfall.add_mannequin"
    bl_label = "Footfall Mannequin"
    bl_options = {"REGISTER", "UNDO"}

    __annotations__ = {
        "height": _measure(
            "height", 0.1, 1000, "From the soles to the top of the head", "DISTANCE"
        ),
        "legs": _measure("legs", 0.5, 1.3, "Leg length, against an ordinary adult's"),
        "bulk": _measure("bulk", 0.7, 1.6, "Width and thickness, against an ordinary adult's"),
        "feet": _measure("feet", 0.7, 1.6, "Foot size, against an ordinary adult's"),
        "arm_angle": _measure(
            "arm_angle", 0, radians(70), "How far below a T-pose the arms rest", "ANGLE"
        ),
    }

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Switch to Object Mode first")
        return context.mode == "OBJECT"

    def execute(self, context: Context) -> set[Any]:
        values = (getattr(self, each.name) for each in fields(Proportions))
        add_mannequin(context, Proportions(*values))
        return {"FINISHED"}


def add_to_menu(menu: Any, _context: Any = None) -> None:
    menu.layout.operator(FOOTFALL_OT_add_mannequin.bl_idname, icon="OUTLINER_OB_ARMATURE")
