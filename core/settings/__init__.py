"""Every setting, declared once. The properties, panels, files and reference page come from here.

In: a character's values for the settings, each a number or sampled keys.
Out: `Settings`, which gives any setting's value at any time.
"""

from . import body, control, crouch_and_jump, movement, path, steps, weight
from .kinds import Setting
from .values import Settings

__all__ = ("BY_PATH", "GROUPS", "IN_PRESETS", "SETTINGS", "Setting", "Settings")

_DECLARED = (
    each
    for module in (movement, steps, body, weight, control, crouch_and_jump, path)
    for value in vars(module).values()
    for each in (value if isinstance(value, tuple) else (value,))
)
BY_PATH = {each.path: each for each in _DECLARED if isinstance(each, Setting)}
SETTINGS = tuple(BY_PATH.values())
IN_PRESETS = tuple(each for each in SETTINGS if each.in_presets)
GROUPS = {
    group: tuple(each for each in SETTINGS if each.group == group)
    for group in dict.fromkeys(each.group for each in SETTINGS)
}
