"""Blender properties for the settings that the core declares."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty, IntProperty
from bpy.types import Context

from ..core.settings import Setting
from ..core.settings.kinds import Unit
from ..scene.live import registry

OVERRIDABLE: set[Any] = {"LIBRARY_OVERRIDABLE"}
FRAMES: dict[str, Any] = {"min": -1_000_000, "max": 1_000_000}
STORED: dict[str, Any] = {"options": set(), "override": OVERRIDABLE}  # not to be keyed
LISTED: dict[str, Any] = {"options": set(), "override": {*OVERRIDABLE, "USE_INSERTION"}}
# A speed has no subtype, since Blender's own would scale it with the scene's units.
_SUBTYPES: dict[Unit, Any] = {Unit.ANGLE: "ANGLE", Unit.SPEED: "NONE"}
_SELF_EVIDENT = (Unit.SHARE, Unit.ANGLE, Unit.SWITCH, Unit.SEED)  # units that no tooltip names


def on_edit(group: Any, _context: Context) -> None:
    """The update callback that tells the registry that a character's settings have changed.

    Blender reports a script's edit of a property only if the property has an update callback.
    """
    registry.settings_edited(group.id_data)


def slider_property(setting: Setting) -> Any:
    """The Blender property for a setting, with its label, tooltip and limits."""
    unit = "" if setting.unit in _SELF_EVIDENT else f".\nUnit: {setting.unit.value}"
    common: dict[str, Any] = {
        "name": setting.label,
        "description": setting.tooltip + unit,
        "update": on_edit,
        "override": OVERRIDABLE,
    }
    if setting.unit is Unit.SWITCH:
        return BoolProperty(default=bool(setting.default), **common)
    limits: dict[str, Any] = {
        "default": setting.default,
        "min": setting.minimum,
        "max": setting.maximum,
    }
    if setting.unit is Unit.SEED:
        return IntProperty(**limits, **common)
    return FloatProperty(
        precision={Unit.ANGLE: 1, Unit.TURNING: 0}.get(setting.unit, 2),
        step=100 if setting.unit is Unit.ANGLE else 3,
        subtype=_SUBTYPES.get(setting.unit, "FACTOR"),
        **limits,
        **common,
    )
