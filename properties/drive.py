"""The options for steering a character with Drive."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty

from ..core.settings.path import PATH_SPEED
from .settings import STORED

_SPEED: dict[str, Any] = {"min": 0.05, "max": PATH_SPEED.maximum, **STORED}

DRIVE_OPTIONS = {
    "speed": FloatProperty(
        name="Speed (m/s)", description="With W held", default=PATH_SPEED.default, **_SPEED
    ),
    "run_speed": FloatProperty(
        name="Run Speed (m/s)", description="With Shift held too", default=3.4, **_SPEED
    ),
    "follow": BoolProperty(
        name="Follow Camera",
        description="The viewport follows from behind, and is put back afterwards",
        default=True,
        **STORED,
    ),
}
