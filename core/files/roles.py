"""A role map as a file."""

from collections.abc import Mapping

from ..errors import FootfallError
from ..rig.roles import ROLES
from .document import read_document, shown, table, write_document


def write_roles(roles: Mapping[str, str]) -> str:
    """The JSON text of a map from roles to bone names, with every role listed."""
    return write_document("roles", roles={role: roles.get(role, "") for role in ROLES})


def read_roles(data: bytes) -> dict[str, str]:
    """The roles that the file names. An empty name means that the rig has no such bone."""
    roles = table(read_document(data, "roles", "roles"), "roles", ROLES)
    for role, bone in roles.items():
        if not isinstance(bone, str | None):
            raise FootfallError(f'gives {shown(bone)} for "{role}". Put a bone\'s name in quotes.')
    return {role: bone or "" for role, bone in roles.items()}
