"""What Footfall stores on an object."""

import json
from functools import lru_cache
from typing import Any

import bpy
from bpy.types import ID, Object

from ...core.rig.roles import ROLES
from ...core.settings import GROUPS

FORMAT = 3  # the version of what is stored, which `reading.migration` brings up to date
# Whether Blender keeps an add-on's properties apart from custom ones.
SEPARATE_ADDON_PROPS = bpy.app.version >= (5, 0, 0)

_parse = lru_cache(16)(json.loads)


def stored(obj: ID) -> Any:
    """Footfall's property group on an object. It is made at run time, and so has no static type."""
    return obj.footfall  # type: ignore[attr-defined]


def present(obj: Object | None) -> Object | None:
    """The object, or None if it has been deleted.

    A deleted object lives on, in no collection, for as long as anything points at it.
    """
    return obj if obj and obj.users_collection else None


def stored_roles(obj: Object) -> dict[str, str]:
    """The name of the bone for each role that has one."""
    return {role.name: role.bone for role in stored(obj).roles if role.bone}


def role_entries(obj: Object) -> Any:
    """The stored roles, with an empty entry made for any that is lacking."""
    roles = stored(obj).roles
    for role in ROLES:
        if role not in roles:
            roles.add().name = role
    return roles


def read_json(obj: Object, name: str, empty: Any) -> Any:
    """Parse a stored JSON property, or return `empty`. The result is shared: do not change it."""
    text = getattr(stored(obj), name)
    return _parse(text) if text else empty


def write_json(obj: Object, name: str, content: Any) -> None:
    setattr(stored(obj), name, json.dumps(content) if content else "")


def set_quietly(group: Any, name: str, value: Any) -> None:
    """Set a property without calling its update function, which a render's thread must not run."""
    values = group.bl_system_properties_get(do_create=True) if SEPARATE_ADDON_PROPS else group
    values[name] = value


def drop_old_copies(obj: Object) -> None:
    """Remove the copies of our properties that Blender 5 leaves when it opens an older file.

    They are custom properties, whose pointers count as users.
    """
    if SEPARATE_ADDON_PROPS and obj.is_editable and not obj.override_library:
        for name in ("footfall", "footfall_bake"):
            obj.pop(name, None)


def match_library(obj: Object) -> None:
    """Make every settings group exist on a library override's linked original.

    An override saves a setting only if its original has the group, which is made on first use.
    """
    if obj.override_library:
        for group in filter(None, (*GROUPS, "preview", "drive")):
            getattr(stored(obj.override_library.reference), group)
