"""Writes curves into a new action, and tells later whether anyone has edited it."""

from collections.abc import Collection, Generator
from typing import Any
from zlib import crc32

import bpy
import numpy as np
from bpy.types import Action, ActionChannelbag, FCurve

from ...core.maths.arrays import Floats
from ..blender.arrays import gather
from ..blender.data_paths import bone_of
from ..blender.fcurves import Channel
from ..reading.fingerprint import describe
from .curves import CurveSet, Source

Keys = dict[Channel, Floats]  # each (keys, 2): frame and value, and perhaps a third, the slope
Checksums = dict[Channel, int]

STILL = 1e-6  # a channel that varies less than this gets one key
CONSTANT, LINEAR, BEZIER = range(3)  # Blender's numbers for a key's interpolation
ALIGNED, AUTO_CLAMPED = 3, 4  # Blender's numbers for handle types; a new key is auto-clamped


def every_key(curve_set: CurveSet) -> Keys:
    """A key on every frame for each channel that changes, and one key for each that does not."""
    keys, frames = {}, np.array(curve_set.frames, np.float32)
    for channel, values in curve_set.curves.items():
        count = 1 if len(values) == 1 or values.max() - values.min() < STILL else len(values)
        keys[channel] = pairs = np.empty((count, 2), np.float32)
        pairs[:, 0], pairs[:, 1] = frames[:count], values[:count]
    return keys


def new_action(
    name: str, slot_name: str, source: Source | None = None, id_type: Any = "OBJECT"
) -> Action:
    """Make an action with one slot, which holds a copy of the source's keys if there is one."""
    if source:
        action, slot = source[0].copy(), source[1]
        action.use_fake_user = action.use_frame_range = action.use_cyclic = False
        for other in [each for each in action.slots if each.identifier != slot.identifier]:
            action.slots.remove(other)
    else:
        action = bpy.data.actions.new("Footfall")
        action.slots.new(id_type, slot_name)
    action.name = name
    return action


def channelbag_of(action: Action) -> ActionChannelbag:
    """The channelbag of the action's first slot, which is made if it is missing."""
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip: Any = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(action.slots[0], ensure=True)


def write_keys(
    action: Action, keys: Keys, linear: Collection[str] = (), seams: Collection[int] = ()
) -> Generator[float, None, Checksums]:
    """Replace these channels' curves, yielding the share done, and return their checksums.

    The keys of `linear` data paths are joined by lines, and those on `seams` hold until the next. A
    curve whose keys have slopes gets no checksum.
    """
    bag, checksums = channelbag_of(action), {}
    for curve in [each for each in bag.fcurves if (each.data_path, each.array_index) in keys]:
        bag.fcurves.remove(curve)
    groups: dict[str, Any] = {}
    for done, (channel, pairs) in enumerate(keys.items()):
        path, count = channel[0], len(pairs)
        if path not in groups:
            name = bone_of(path) or "Object Transforms"
            groups[path] = bag.groups.get(name) or bag.groups.new(name)
        curve = bag.fcurves.new(path, index=channel[1])
        curve.group, points = groups[path], curve.keyframe_points
        points.add(count)
        points.foreach_set("co", pairs[:, :2].ravel())
        key_types = np.empty((3, count), np.int32)
        key_types[0], key_types[1:] = LINEAR if path in linear else BEZIER, AUTO_CLAMPED
        if seams:
            key_types[0, np.isin(pairs[:, 0], list(seams))] = CONSTANT
        if seams or path in linear:
            points.foreach_set("interpolation", key_types[0])
        if pairs.shape[1] > 2:
            _set_slopes(points, pairs)
        else:
            points.handles_recalc()
            checksums[channel] = crc32(key_types.data, crc32(pairs.data))
        if count > 1:
            yield done / len(keys)
    return checksums


def _set_slopes(points: Any, keys: Floats) -> None:
    """Set each key's handles along its slope, a third of a span long, which gives plain cubics."""
    gaps, tangents = np.diff(keys[:, 0]) / 3, np.column_stack([np.ones(len(keys)), keys[:, 2]])
    for side, reach in (("left", -np.append(gaps[0], gaps)), ("right", np.append(gaps, gaps[-1]))):
        points.foreach_set(f"handle_{side}_type", np.full(len(keys), ALIGNED, np.int32))
        handles = keys[:, :2] + reach[:, None] * tangents
        points.foreach_set(f"handle_{side}", handles.astype(np.float32).ravel())


def digest(action: Action, known: Checksums | None = None) -> int:
    """A checksum of the action that differs after any edit.

    Reading keys is slow, so the checksums of curves that were just written are passed as `known`.
    """
    parts: list[Any] = [(marker.name, marker.frame) for marker in action.pose_markers]
    parts += action.name, len(action.slots), action.frame_range[:], bool(action.asset_data)
    for curve in channelbag_of(action).fcurves if action.slots else ():
        channel = curve.data_path, curve.array_index
        parts += channel, curve.mute, curve.extrapolation, list(map(describe, curve.modifiers))
        parts.append(known[channel] if known and channel in known else _curve_checksum(curve))
    return crc32(repr(parts).encode())


def _curve_checksum(curve: FCurve) -> int:
    points = curve.keyframe_points
    names = "interpolation", "handle_left_type", "handle_right_type"
    key_types = np.array([gather(points, name, dtype=np.int32) for name in names])
    total = crc32(key_types.data, crc32(gather(points, "co", 2).data))
    for name in ("handle_left", "handle_right") if (key_types[1:] != AUTO_CLAMPED).any() else ():
        total = crc32(gather(points, name, 2).data, total)
    return total


def rewrite_curve(curve: FCurve, first: int, values: Floats) -> bool:
    """Key the curve on each frame up to the values' last change; return whether any key changed.

    The curve itself stays, since Blender rebuilds its graph when one comes or goes.
    """
    values = values.astype(np.float32)
    count = int(np.flatnonzero(np.append(True, np.diff(values) != 0))[-1]) + 1
    keys = np.column_stack([first + np.arange(count, dtype=np.float32), values[:count]])
    points = curve.keyframe_points
    if len(points) != count:
        points.clear()
        points.add(count)
    elif np.array_equal(gather(points, "co", 2), keys):
        return False
    points.foreach_set("co", keys.ravel())
    points.foreach_set("interpolation", np.full(count, LINEAR, np.int32))
    return True
