"""The properties of a character's jumps, and of an object that pins a footstep."""

from typing import Any

from bpy.props import EnumProperty, FloatProperty, IntProperty, PointerProperty
from bpy.types import Context, Object, PropertyGroup

from ..scene.live import registry
from ..scene.reading.pins import FEET
from .settings import FRAMES, OVERRIDABLE, STORED, on_edit

JUMP_HEIGHT: dict[str, Any] = {
    "name": "Height",
    "description": "How far the body rises after its feet leave the ground, in metres",
    "default": 0.3,
    "min": 0.05,
    "max": 3,
    "soft_max": 1,
    "step": 1,
}
FOOT_ITEMS = tuple((foot, foot.title(), f"The {foot.lower()} foot") for foot in FEET)


def _owner_chosen(_pin: Any, _context: Context) -> None:
    registry.ground_chosen()


class FootfallJump(PropertyGroup):
    __annotations__ = {
        "frame": IntProperty(
            name="Frame",
            description="When it leaves the ground",
            update=on_edit,
            **FRAMES,
            **STORED,
        ),
        "height": FloatProperty(update=on_edit, **JUMP_HEIGHT, **STORED),
    }


class FootfallPin(PropertyGroup):
    __annotations__ = {
        "character": PointerProperty(
            type=Object,
            name="Character",
            description="Whose footstep this object pins",
            update=_owner_chosen,
            override=OVERRIDABLE,
        ),
        "foot": EnumProperty(
            name="Foot", description="Which foot", items=FOOT_ITEMS, update=on_edit, **STORED
        ),
        "frame": FloatProperty(
            name="Frame",
            description="When the foot lands",
            precision=1,
            step=100,
            update=on_edit,
            **FRAMES,
            **STORED,
        ),
    }
