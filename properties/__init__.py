"""`Object.footfall`: what is stored with each character."""

import bpy
from bpy.props import PointerProperty

from .character import FootfallCharacter, FootfallRole
from .settings import GROUP_CLASSES

_register, _unregister = bpy.utils.register_classes_factory(
    (*GROUP_CLASSES.values(), FootfallRole, FootfallCharacter)
)


def register() -> None:
    _register()
    bpy.types.Object.footfall = PointerProperty(  # type: ignore[attr-defined]
        type=FootfallCharacter, name="Footfall", override={"LIBRARY_OVERRIDABLE"}
    )


def unregister() -> None:
    del bpy.types.Object.footfall  # type: ignore[attr-defined]
    _unregister()
