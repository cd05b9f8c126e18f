"""What Footfall stores on an object."""

from typing import Any

from bpy.types import Object

FORMAT = 1


def stored(obj: Object) -> Any:
    """Its property group, which is made at run time and so has no type to check against."""
    return obj.footfall  # type: ignore[attr-defined]


def stored_roles(obj: Object) -> dict[str, str]:
    """Role -> bone name."""
    return {role.name: role.bone for role in stored(obj).roles if role.bone}
