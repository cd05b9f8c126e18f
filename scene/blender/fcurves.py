"""What is keyed or driven on a data-block."""

from collections.abc import Container, Iterable, Iterator
from math import floor
from typing import Any

import numpy as np
from bpy.types import Action, ActionSlot, AnimData, FCurve, NlaStrip
from bpy_extras.anim_utils import action_get_channelbag_for_slot

from .arrays import gather

Channel = tuple[str, int]  # data path, array index

ROTATIONS = ("rotation_euler", "rotation_quaternion", "rotation_axis_angle")
TURNS = frozenset((*ROTATIONS, "delta_rotation_euler", "delta_rotation_quaternion"))
TRANSFORMS = TURNS | {"location", "scale", "delta_location", "delta_scale"}
KEY_TOLERANCE = 1e-5  # keys that differ by less were only rounded differently


def rotation_property(mode: str) -> str:
    """The name of the property that holds the rotation in this rotation mode."""
    return {"QUATERNION": ROTATIONS[1], "AXIS_ANGLE": ROTATIONS[2]}.get(mode, ROTATIONS[0])


def playing_curves(action: Action | None, slot: ActionSlot | None) -> list[FCurve]:
    """The F-curves of an action's slot that are neither muted nor empty."""
    bag = action_get_channelbag_for_slot(action, slot)
    return [
        curve
        for curve in (bag.fcurves if bag else ())
        if not (curve.mute or curve.is_empty or (curve.group and curve.group.mute))
    ]


def playing_strips(data: AnimData) -> list[NlaStrip]:
    """The NLA strips that play, given mutes and solos, with meta strips unpacked."""
    tracks = data.nla_tracks if data.use_nla else ()
    playing = [track for track in tracks if track.is_solo] or [t for t in tracks if not t.mute]
    return list(_unpack(strip for track in playing for strip in track.strips))


def keyed_channels(owner: Any) -> dict[Channel, Action]:
    """Every channel that an action plays, in the NLA or not, with the topmost such action."""
    data = owner.animation_data
    return {
        (curve.data_path, curve.array_index): player.action
        for player in ((*playing_strips(data), data) if data else ())
        for curve in playing_curves(player.action, player.action_slot)
    }


def driven_channels(owner: Any) -> set[Channel]:
    """The channels of a data-block that have an unmuted driver."""
    drivers = owner.animation_data.drivers if owner.animation_data else ()
    return {(curve.data_path, curve.array_index) for curve in drivers if not curve.mute}


def animated_channels(owner: Any, paths: Container[str] | None = None) -> set[Channel]:
    """The channels that are keyed or driven, among these data paths or among all."""
    every = driven_channels(owner).union(keyed_channels(owner))
    return every if paths is None else {key for key in every if key[0] in paths}


def changing_channels(owner: Any, paths: Container[str] | None = None) -> set[Channel]:
    """The channels that are driven, or whose keys give them more than one value."""
    if not (data := getattr(owner, "animation_data", None)):
        return set()
    changing = {key for key in driven_channels(owner) if paths is None or key[0] in paths}
    first_values: dict[Channel, float] = {}
    for player in (*playing_strips(data), data):
        for curve in playing_curves(player.action, player.action_slot):
            if paths is None or curve.data_path in paths:
                key, value = (curve.data_path, curve.array_index), curve.evaluate(0)
                first = first_values.setdefault(key, value)
                if abs(first - value) > KEY_TOLERANCE or _varies(curve):
                    changing.add(key)
    return changing


def key_frames(owner: Any) -> set[int]:
    """The frames of the keys in a data-block's action, and of the ends of its NLA strips."""
    if not (data := getattr(owner, "animation_data", None)):
        return set()
    frames = [end for each in playing_strips(data) for end in (each.frame_start, each.frame_end)]
    for curve in playing_curves(data.action, data.action_slot):
        frames += gather(curve.keyframe_points, "co", 2)[:, 0].tolist()
    return set(map(floor, frames))


def _varies(curve: FCurve) -> bool:
    points = curve.keyframe_points
    if curve.sampled_points or any(e.type != "CYCLES" and not e.mute for e in curve.modifiers):
        return True
    if abs(points[0].co[1] - points[-1].co[1]) > KEY_TOLERANCE:
        return True
    parts = ("co", "handle_left", "handle_right") if len(points) > 1 else ("co",)
    return bool(np.ptp([gather(points, each, 2)[:, 1] for each in parts]) > KEY_TOLERANCE)


def plays_one_action(data: AnimData) -> bool:
    """Whether the keyed channels simply take the values of the active action's curves."""
    plain = data.action_blend_type == "REPLACE" and data.action_influence == 1
    plain &= data.action_extrapolation == "HOLD" and not data.use_tweak_mode
    return plain and not playing_strips(data)


def _unpack(strips: Iterable[NlaStrip]) -> Iterator[NlaStrip]:
    for strip in strips:
        if not strip.mute:
            yield from _unpack(strip.strips) if strip.type == "META" else (strip,)
