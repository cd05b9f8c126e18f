"""A character's switch, role map and saved pose, and its groups of settings."""

from collections.abc import Iterator
from contextlib import contextmanager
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

from ..core.analysis.stats import Stats
from ..core.analysis.trouble import Trouble
from ..core.errors import FootfallError
from ..core.settings.movement import WEIGHT
from ..scene.actions import bake_state
from ..scene.analysis import reports
from ..scene.blender.timeline import first_frame, last_frame
from ..scene.live import playback, registry
from ..scene.live.renames import follow_renames
from ..scene.motion.pose_cache import PoseCache
from .cues import FootfallJump, FootfallPin
from .groups import GROUP_CLASSES, ground_chosen
from .settings import FRAMES, LISTED, OVERRIDABLE, STORED, on_edit, slider_property
from .styles import FootfallStyle

FACINGS = (
    ("AUTO", "Automatic", "Face the travel, unless something changes the object's rotation"),
    ("TRAVEL", "Travel", "Face the way that the character travels"),
    ("OBJECT", "Object", "Face the way that the object faces"),
)


def _live_switched(group: Any, _context: Context) -> None:
    obj = group.id_data
    if obj.pose and group.format:
        if obj.mode == "EDIT":
            obj.update_from_editmode()
        follow_renames(obj)
    if group.enabled:
        bake_state.unbake(obj)
    registry.switched(obj)


def _start_frame_changed(group: Any, context: Context) -> None:
    registry.ground_chosen()  # ground that deforms is read at that frame
    on_edit(group, context)


def _bone_picked(role: Any, context: Context) -> None:
    role.by_hand = True
    on_edit(role, context)


class FootfallRole(PropertyGroup):
    __annotations__ = {
        "by_hand": BoolProperty(description="Set Up keeps this choice of bone", **STORED),
        "bone": StringProperty(
            name="Bone",
            description="The bone that stands at this joint",
            update=_bone_picked,
            **STORED,
        ),
    }


class FootfallCharacter(PropertyGroup):
    __annotations__ = {
        "enabled": BoolProperty(
            name="Live",
            description="Pose this character on every frame. Off gives back the pose that it had",
            update=_live_switched,
            **STORED,
        ),
        "weight": slider_property(WEIGHT),
        "start_frame": IntProperty(
            name="Start Frame",
            description="Where its stride is counted from",
            default=1,
            update=_start_frame_changed,
            **FRAMES,
            **STORED,
        ),
        "lead_in": BoolProperty(
            name="Lead-In",
            description="Walk the frames before the Start Frame too, if anything moves it there",
            default=True,
            update=on_edit,
            **STORED,
        ),
        "facing": EnumProperty(
            name="Facing",
            description="Which way the body faces",
            items=FACINGS,
            update=on_edit,
            **STORED,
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
            update=on_edit,
            **STORED,
        ),
        "not_ground": BoolProperty(
            name="Not Ground",
            description="No character stands on this object",
            update=ground_chosen,
            **STORED,
        ),
        "roles": CollectionProperty(type=FootfallRole, **LISTED),
        "jumps": CollectionProperty(type=FootfallJump, **LISTED),
        "pin": PointerProperty(type=FootfallPin, override=OVERRIDABLE),
        "styles": CollectionProperty(type=FootfallStyle, **LISTED),
        "preset": StringProperty(
            description="The name of the last preset applied", default="Neutral", **STORED
        ),
        # JSON, since a library override cannot remove items from a collection that it inherits.
        "found_pose": StringProperty(description="The driven bones' own channels", **STORED),
        "holds": StringProperty(description="Rig settings that are held off", **STORED),
        "bones": StringProperty(
            description="The bones as last seen, to tell which are renamed",
            update=on_edit,
            **STORED,
        ),
        "format": IntProperty(description="The version of this data; 0 before Set Up", **STORED),
    } | {
        group: PointerProperty(type=kind, override=OVERRIDABLE)
        for group, kind in GROUP_CLASSES.items()
    }

    def trouble(self, first: int | None = None, last: int | None = None) -> list[Trouble]:
        """Runs of frames where a foot found no ground or a leg could not reach.

        The range is the scene's unless given.
        """
        scene = bpy.context.scene
        first = first_frame(scene) if first is None else first
        last = last_frame(scene) if last is None else last
        if not self.enabled or last < first:  # type: ignore[attr-defined]
            return []
        with _live_pose_cache(self, None) as (pose_cache, _):
            return reports.trouble(pose_cache.plan_cache, first, last)

    def stats(self, frame: float | None = None) -> Stats:
        """Phase, contacts, cadence and angles at a frame, or at the current one."""
        with _live_pose_cache(self, frame) as (pose_cache, at):
            return reports.full_stats(pose_cache.plan_cache, at)

    def style_mix(self, frame: float | None = None) -> dict[str, dict[str, float]]:
        """For each style, its weight and how much of it each part of the body has taken on."""
        with _live_pose_cache(self, frame) as (pose_cache, at):
            return reports.style_mix(pose_cache.plan_cache, at)

    def pose(self, frame: int | None = None) -> dict[str, dict[str, tuple[float, ...]]]:
        """The channels that each driven bone is given at a frame, without going there."""
        with _live_pose_cache(self, frame) as (pose_cache, at):
            return pose_cache.writer.by_bone(*pose_cache.pose_at(int(at)))


@contextmanager
def _live_pose_cache(
    own: FootfallCharacter, frame: float | None
) -> Iterator[tuple[PoseCache, float]]:
    """Give a script's query the up-to-date pose cache, and its frame or else the current one.

    A `FootfallError` in the block becomes a `RuntimeError` that names the character.
    """
    scene, obj = bpy.context.scene, cast(Object, own.id_data)
    playback.refresh(scene, bpy.context.evaluated_depsgraph_get())
    try:
        pose_cache = registry.pose_cache_of(obj, scene)
        yield pose_cache, scene.frame_current_final if frame is None else frame
    except FootfallError as error:
        raise RuntimeError(error.about(obj.name)) from None
