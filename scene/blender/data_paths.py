"""Data paths of bones and their channels."""

import re
from typing import Any

from bpy.types import Object
from bpy.utils import escape_identifier, unescape_identifier

from .arrays import frozen
from .fcurves import ROTATIONS, Channel

_BONE = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]')

# The number of channels in each transform property of a bone.
SIZES = {"location": 3, "scale": 3} | dict(zip(ROTATIONS, (3, 4, 4), strict=True))


def bone_path(name: str) -> str:
    return f'pose.bones["{escape_identifier(name)}"]'


def set_path(obj: Any, path: str, value: Any) -> None:
    """Set the property at a data path, which may be a custom one."""
    is_custom = path.endswith('"]')
    owner, _, name = path.rpartition('["' if is_custom else ".")
    holder = obj.path_resolve(owner) if owner else obj
    if is_custom:
        holder[unescape_identifier(name[:-2])] = value
    else:
        setattr(holder, name, value)


def bone_of(path: str) -> str:
    """The name of the pose bone that a data path starts with, or "" if there is none."""
    found = _BONE.match(path)
    return unescape_identifier(found[1]) if found else ""


def value_of(obj: Object, channel: Channel) -> Any:
    """The present value of one channel, or None if the object lacks it."""
    value = property_of(obj, channel[0])
    return value[channel[1]] if isinstance(value, tuple) else value


def property_of(obj: Object, path: str) -> Any:
    """A copy of the value at a data path, or None if the object lacks it."""
    try:
        return frozen(obj.path_resolve(path))
    except ValueError:
        return None
