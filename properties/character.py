"""A character's switch, role map and saved pose, and its groups of settings."""

from typing import Any, cast

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, Object, PropertyGroup

from ..core.settings import WEIGHT
from ..core.trouble import Trouble
from ..scene import live
from .settings import GROUP_CLASSES, OVERRIDABLE, edited, ground_chosen, slider

_STORED: dict[str, Any] = {"options": set(), "override": OVERRIDABLE}  # not to be keyed
_LISTED: dict[str, Any] = {"options": set(), "override": {*OVERRIDABLE, "USE_INSERTION"}}
FACINGS = (
    ("AUTO", "Automatic", "Face the travel, unless something animates the object's rotation"),
    ("TRAVEL", "Travel", "Face the way that the character travels"),
    ("OBJECT", "Object", "Face the way that the object faces"),
)


def _switched(group: Any, _context: Context) -> None:
    live.switched(group.id_data)


def _picked(role: Any, context: Context) -> None:
    role.by_hand = True
    edited(role, context)


class FootfallRole(PropertyGroup):
    __annotations__ = {
        "by_hand": BoolProperty(description="Set Up keeps this choice of bone", **_STORED),
        "bone": StringProperty(
            name="Bone", description="The bone that stands at this joint", update=_picked, **_STORED
        ),
    }


class FootfallCharacter(PropertyGroup):
    __annotations__ = {
        "enabled": BoolProperty(
            name="Live",
            description="Pose this character on every frame. Off gives back the pose that it had",
            update=_switched,
            **_STORED,
        ),
        "weight": slider(WEIGHT),
        "start_frame": IntProperty(
            name="Start Frame",
            description="Where the footsteps are planned from. Before it, the pose holds still",
            default=1,
            update=edited,
            **_STORED,
        ),
        "facing": EnumProperty(
            name="Facing",
            description="Which way the body faces",
            items=FACINGS,
            update=edited,
            **_STORED,
        ),
        "real_height": FloatProperty(
            name="Real Height",
            description=(
                "How tall the character is meant to be, in metres, which sets its cadence. "
                "0 takes its size in the scene, or an adult's if that is implausible"
            ),
            min=0,
            max=100,
            soft_max=3,
            update=edited,
            **_STORED,
        ),
        "not_ground": BoolProperty(
            name="Not Ground",
            description="No character stands on this object",
            update=ground_chosen,
            **_STORED,
        ),
        "roles": CollectionProperty(type=FootfallRole, **_LISTED),
        # JSON, since a library override cannot remove items from a collection that it inherits.
        "found_pose": StringProperty(description="The driven bones' own channels", **_STORED),
        "holds": StringProperty(description="Rig settings that are held off", **_STORED),
        "format": IntProperty(description="The version of this data; 0 before Set Up", **_STORED),
    } | {
        group: PointerProperty(type=kind, override=OVERRIDABLE)
        for group, kind in GROUP_CLASSES.items()
    }

    def trouble(self, first: int | None = None, last: int | None = None) -> list[Trouble]:
        """Runs of frames where a foot found no ground or a leg could not reach.

        The range is the scene's unless given.
        """
        scene, obj = bpy.context.scene, cast(Object, self.id_data)
        live.refresh(scene, bpy.context.evaluated_depsgraph_get())
        first, last = (
            scene.frame_start if first is None else first,
            scene.frame_end if last is None else last,
        )
        return live.trouble(obj, scene, first, last)
