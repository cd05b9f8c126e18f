"""Blender properties for the settings that the core declares."""

from typing import Any

from bpy.props import FloatProperty, PointerProperty
from bpy.types import Collection, Context, PropertyGroup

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


def ground_chosen(group: Any, context: Context) -> None:
    edited(group, context)
    live.ground_chosen()


_EXTRAS = {
    "ground": {
        "collection": PointerProperty(
            type=Collection,
            name="Collection",
            description="Walk only on these meshes, rendered or not. Empty is all that render",
            update=ground_chosen,
            override=OVERRIDABLE,
        )
    }
}
GROUP_CLASSES = {
    group: type(
        f"Footfall{group.title()}",
        (PropertyGroup,),
        {
            "__annotations__": {setting.name: slider(setting) for setting in settings}
            | _EXTRAS.get(group, {})
        },
    )
    for group, settings in GROUPS.items()
    if group
}
