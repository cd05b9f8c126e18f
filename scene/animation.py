"""What is keyed or driven on a data-block."""

from collections.abc import Iterable, Iterator
from typing import Any

from bpy.types import Action, ActionSlot, AnimData, FCurve, NlaStrip
from bpy_extras.anim_utils import action_get_channelbag_for_slot

Channel = tuple[str, int]  # data path, array index

ROTATIONS = ("rotation_euler", "rotation_quaternion", "rotation_axis_angle")
TURNS = frozenset((*ROTATIONS, "delta_rotation_euler", "delta_rotation_quaternion"))
TRANSFORMS = TURNS | {"location", "scale", "delta_location", "delta_scale"}


def rotation_property(mode: str) -> str:
    return {"QUATERNION": ROTATIONS[1], "AXIS_ANGLE": ROTATIONS[2]}.get(mode, ROTATIONS[0])


def playing_curves(action: Action | None, slot: ActionSlot | None) -> list[FCurve]:
    bag = action_get_channelbag_for_slot(action, slot)
    return [
        curve
        for curve in (bag.fcurves if bag else ())
        if not (curve.mute or curve.is_empty or (curve.group and curve.group.mute))
    ]


def playing_strips(data: AnimData) -> list[NlaStrip]:
    tracks = data.nla_tracks if data.use_nla else ()
    heard = [track for track in tracks if track.is_solo] or [t for t in tracks if not t.mute]
    return list(_unpack(strip for track in heard for strip in track.strips))


def keyed_channels(owner: Any) -> dict[Channel, Action]:
    """Every channel that an action plays on it, in the NLA or not, with the topmost such action."""
    data = owner.animation_data
    return {
        (curve.data_path, curve.array_index): player.action
        for player in ((*playing_strips(data), data) if data else ())
        for curve in playing_curves(player.action, player.action_slot)
    }


def driven_channels(owner: Any) -> set[Channel]:
    drivers = owner.animation_data.drivers if owner.animation_data else ()
    return {(curve.data_path, curve.array_index) for curve in drivers if not curve.mute}


def animated_channels(owner: Any) -> set[Channel]:
    return driven_channels(owner).union(keyed_channels(owner))


def plays_one_action(data: AnimData) -> bool:
    """Whether its channels are simply the values of its action's curves."""
    plain = data.action_blend_type == "REPLACE" and data.action_influence == 1
    plain &= data.action_extrapolation == "HOLD" and not data.use_tweak_mode
    return plain and not playing_strips(data)


def _unpack(strips: Iterable[NlaStrip]) -> Iterator[NlaStrip]:
    for strip in strips:
        if not strip.mute:
            yield from _unpack(strip.strips) if strip.type == "META" else (strip,)
