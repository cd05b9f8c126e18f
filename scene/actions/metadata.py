"""What Footfall writes on an action of its own."""

import json
from dataclasses import dataclass

from bpy.types import Action, Object

from ...core.clips.contacts import Contact
from ...core.clips.metadata import FORMAT, ClipInfo
from ..blender.fcurves import Channel
from .keys import digest

KEY = "footfall"


@dataclass(frozen=True)
class BakeMetadata:
    title: str  # the name that it was meant to have, which another action may have held
    digest: int
    facts: ClipInfo
    drivers: list[Channel]  # that are muted while it plays
    converted: bool = False  # from an action of the user's, and so a journey to walk on
    recipe: int = 0  # a checksum of the settings that a cycle or a clip of a set was made from


def write_metadata(action: Action, metadata: BakeMetadata) -> None:
    action[KEY] = json.dumps({"version": FORMAT, **vars(metadata)}, default=vars)


def read_metadata(action: Action | None) -> BakeMetadata | None:
    try:
        saved = json.loads(action[KEY])
        contacts = [Contact(*each) for each in saved["facts"]["contacts"]]
        facts = ClipInfo(**saved["facts"] | {"contacts": contacts})
        drivers = [(path, index) for path, index in saved["drivers"]]
        later = {name: saved[name] for name in ("converted", "recipe") if name in saved}
        return BakeMetadata(saved["title"], saved["digest"], facts, drivers, **later)
    except (KeyError, TypeError, ValueError):  # not ours
        return None


def plays_conversion(obj: Object) -> bool:
    metadata = read_metadata(obj.animation_data.action if obj.animation_data else None)
    return metadata is not None and metadata.converted


def is_unedited(action: Action) -> bool:
    metadata = read_metadata(action)
    return metadata is not None and metadata.digest == digest(action)
