"""Blender properties for the settings that the core declares."""

from typing import Any

from bpy.props import FloatProperty
from bpy.types import Context, PropertyGroup

from ..core.settings import GROUPS, Setting, Unit
from ..scene import live

OVERRIDABLE: set[Any] = {"LIBRARY_OVERRIDABLE"}
_SUBTYPES: dict[Unit, Any] = {
    Unit.FACTOR: "FACTOR",
    Unit.SHARE: "FACTOR",
    Unit.LEGS: "FACTOR",
    Unit.ANGLE: "ANGLE",
    Unit.SPEED: "NONE",  # Blender's own unit would scale it with the scene's
}


def edited(group: Any, _context: Context) -> None:
    live.settings_edited(group.id_data)


def slider(setting: Setting) -> Any:
    return FloatProperty(
        name=setting.label,
        description=setting.tooltip,
        default=setting.default,
        min=setting.least,
        max=setting.most,
        precision=1 if setting.unit is Unit.ANGLE else 2,
        update=edited,
        override=OVERRIDABLE,
        subtype=_SUBTYPES[setting.unit],
    )


GROUP_CLASSES = {
    group: type(
        f"Footfall{group.title()}",
        (PropertyGroup,),
        {"__annotations__": {setting.name: slider(setting) for setting in settings}},
    )
    for group, settings in GROUPS.items()
    if group
}
