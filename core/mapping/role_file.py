"""A role map as a JSON file."""

import json
from collections.abc import Mapping
from typing import Any

from ..errors import FootfallError
from ..roles import ROLES

KIND, VERSION = "footfall roles", 1
MOST_BYTES = 1_000_000


def write_roles(roles: Mapping[str, str]) -> str:
    content = {"format": KIND, "version": VERSION, "roles": {r: roles.get(r, "") for r in ROLES}}
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def read_roles(data: bytes) -> dict[str, str]:
    """The roles that the file names. An empty name means that the rig has no such bone."""
    if len(data) > MOST_BYTES:
        raise FootfallError(f"is over {MOST_BYTES:,} bytes. Choose a file made by Save Roles.")
    try:
        content = json.loads(data, object_pairs_hook=_no_repeats)
    except (ValueError, RecursionError) as error:
        raise FootfallError(f"is not valid JSON ({error}). Mend it, or save it again.") from None
    if not isinstance(content, dict) or content.get("format") != KIND:
        raise FootfallError(f'does not say "format": "{KIND}". Choose a file made by Save Roles.')
    version, roles = content.get("version", VERSION), content.get("roles", {})
    if version not in (VERSION, str(VERSION)):
        raise FootfallError(
            f"has version {json.dumps(version)}, and this Footfall reads only version {VERSION}. "
            "Open it with the Footfall that saved it."
        )
    if not isinstance(roles, dict):
        raise FootfallError('has "roles" that are not pairs of role and bone. Save it again.')
    if unknown := [*(content.keys() - {"format", "version", "roles"}), *(roles.keys() - ROLES)]:
        raise FootfallError(f'has the unknown key "{min(unknown)}". Correct or remove it.')
    for role, bone in roles.items():
        if not isinstance(bone, str | None):
            raise FootfallError(
                f'gives {json.dumps(bone)} for "{role}". Put a bone\'s name in quotes.'
            )
    return {role: bone or "" for role, bone in roles.items()}


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    for key, value in pairs:
        if content[key] != value:
            raise FootfallError(f'gives "{key}" twice. Remove one of them.')
    return content
