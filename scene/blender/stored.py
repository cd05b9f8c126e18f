"""What Footfall stores on an object."""

import json
from functools import lru_cache
from typing import Any

import bpy
from bpy.types import ID, Object

from ...core.rig.roles import ROLES
from ...core.settings import GROUPS

FORMAT = 2
SEPARATE_ADDON_PROPS = bpy.app.version >= (5, 0, 0)  # an add-on's properties from custom ones

_parse = lru_cache(16)(json.loads)


def stored(obj: ID) -> Any:
    """Its property group, which is made at run time and so has no type to check against."""
    return obj.footfall  # type: ignore[attr-defined]


def present(obj: Object | None) -> Object | None:
    """A deleted object lives on, in no collection, for as long as anything points at it."""
    return obj if obj and obj.users_collection else None


def stored_roles(obj: Object) -> dict[str, str]:
    """Role -> bone name."""
    return {role.name: role.bone for role in stored(obj).roles if role.bone}


def role_entries(obj: Object) -> Any:
    """The stored roles, with an empty entry made for any that is lacking."""
    roles = stored(obj).roles
    for role in ROLES:
        if role not in roles:
            roles.add().name = role
    return roles


def read_json(obj: Object, name: str, empty: Any) -> Any:
    """The result is shared, and is not to be changed."""
    text = getattr(stored(obj), name)
    return _parse(text) if text else empty


def write_json(obj: Object, name: str, content: Any) -> None:
    setattr(stored(obj), name, json.dumps(content) if content else "")


def set_quietly(group: Any, name: str, value: Any) -> None:
    """Without the property's update function, which a render's thread must not run."""
    (group.bl_system_properties_get(do_create=True) if SEPARATE_ADDON_PROPS else group)[name] = (
        value
    )


def drop_old_copies(obj: Object) -> None:
    """Blender 5 leaves those of an older file as custom properties, which count as users."""
    if SEPARATE_ADDON_PROPS and obj.is_editable and not obj.override_library:
        for name in ("footfall", "footfall_bake"):
            obj.pop(name, None)


def match_library(obj: Object) -> None:
    """An override saves a setting only if its linked original has that group, made on first use."""
    if obj.override_library:
        for group in filter(None, (*GROUPS, "preview", "drive")):
            getattr(stored(obj.override_library.reference), group)
