"""What Footfall writes on an action of its own."""

import json
from dataclasses import dataclass

from bpy.types import Action, Object

from ...core.clips.contacts import Contact
from ...core.clips.metadata import FORMAT, ClipInfo
from ..blender.fcurves import Channel
from .keys import digest

KEY = "footfall"  # the custom property that holds the metadata


@dataclass(frozen=True)
class BakeMetadata:
    """What is stored on a baked action, as JSON with these fields' names as the keys."""

    title: str  # the name that the action was meant to have, which another action may have held
    digest: int  # the action's checksum as it was baked
    facts: ClipInfo
    drivers: list[Channel]  # the drivers that are muted while the action plays
    converted: bool = False  # made from a user's action, and so a journey to walk on
    recipe: int = 0  # a checksum of the settings that a cycle or a clip of a set was made from


def write_metadata(action: Action, metadata: BakeMetadata) -> None:
    action[KEY] = json.dumps({"version": FORMAT, **vars(metadata)}, default=vars)


def read_metadata(action: Action | None) -> BakeMetadata | None:
    """The action's metadata, or None if Footfall did not bake it."""
    try:
        saved = json.loads(action[KEY])
        contacts = [Contact(*each) for each in saved["facts"]["contacts"]]
        info = ClipInfo(**saved["facts"] | {"contacts": contacts})
        drivers = [(path, index) for path, index in saved["drivers"]]
        optional = {name: saved[name] for name in ("converted", "recipe") if name in saved}
        return BakeMetadata(saved["title"], saved["digest"], info, drivers, **optional)
    except (KeyError, TypeError, ValueError):  # not ours
        return None


def plays_conversion(obj: Object) -> bool:
    """Whether the object's action was made by Convert Action."""
    metadata = read_metadata(obj.animation_data.action if obj.animation_data else None)
    return metadata is not None and metadata.converted


def is_unedited(action: Action) -> bool:
    """Whether Footfall baked the action and nobody has changed it since."""
    metadata = read_metadata(action)
    return metadata is not None and metadata.digest == digest(action)
