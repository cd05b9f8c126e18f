"""`Object.footfall_bake`: a character's clips, and what Back to Live gives back."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Action, PropertyGroup, Text

from .settings import LISTED, OVERRIDABLE, STORED


class FootfallClip(PropertyGroup):
    __annotations__ = {
        "action": PointerProperty(type=Action, override=OVERRIDABLE),
        "export": BoolProperty(name="Export", description="Export this clip", **STORED),
    }


class FootfallBake(PropertyGroup):
    __annotations__ = {
        "clips": CollectionProperty(type=FootfallClip, **LISTED),
        "active_clip": IntProperty(name="Clip", **STORED),
        "baked": BoolProperty(description="A bake plays in place of what it had", **STORED),
        # The action that played before the bake.
        "source": PointerProperty(type=Action, override=OVERRIDABLE),
        # The baked action, while it plays in an NLA strip.
        "in_strip": PointerProperty(type=Action, override=OVERRIDABLE),
        # The user's Combine action, kept for the next bake to the NLA.
        "polish": PointerProperty(type=Action, override=OVERRIDABLE),
        "clip_list": PointerProperty(type=Text, override=OVERRIDABLE),
        "saved": StringProperty(description="JSON: all else that is to be given back", **STORED),
    }


_register, _unregister = bpy.utils.register_classes_factory((FootfallClip, FootfallBake))


def register() -> None:
    _register()
    bpy.types.Object.footfall_bake = PointerProperty(  # type: ignore[attr-defined]
        type=FootfallBake, name="Footfall Bake", override={"LIBRARY_OVERRIDABLE"}
    )


def unregister() -> None:
    del bpy.types.Object.footfall_bake  # type: ignore[attr-defined]
    _unregister()
