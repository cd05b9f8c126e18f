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
ALIGNED, AUTO_CLAMPED = 3, 4  # and for the type of its handles; a new key has the second


def every_key(curve_set: CurveSet) -> Keys:
    keys, frames = {}, np.array(curve_set.frames, np.float32)
    for channel, values in curve_set.curves.items():
        count = 1 if len(values) == 1 or values.max() - values.min() < STILL else len(values)
        keys[channel] = pairs = np.empty((count, 2), np.float32)
        pairs[:, 0], pairs[:, 1] = frames[:count], values[:count]
    return keys


def new_action(
    name: str, slot_name: str, source: Source | None = None, id_type: Any = "OBJECT"
) -> Action:
    """With one slot, which has a copy of the source's keys."""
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
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip: Any = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(action.slots[0], ensure=True)


def write_keys(
    action: Action, keys: Keys, linear: Collection[str] = (), seams: Collection[int] = ()
) -> Generator[float, None, Checksums]:
    """Replace these channels, yielding the share done.

    The keys of `linear` data paths are joined by lines, and those on `seams` hold until the next.
    """
    bag, sums = channelbag_of(action), {}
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
        shapes = np.empty((3, count), np.int32)
        shapes[0], shapes[1:] = LINEAR if path in linear else BEZIER, AUTO_CLAMPED
        if seams:
            shapes[0, np.isin(pairs[:, 0], list(seams))] = CONSTANT
        if seams or path in linear:
            points.foreach_set("interpolation", shapes[0])
        if pairs.shape[1] > 2:
            _set_slopes(points, pairs)
        else:
            points.handles_recalc()
            sums[channel] = crc32(shapes.data, crc32(pairs.data))
        if count > 1:
            yield done / len(keys)
    return sums


def _set_slopes(points: Any, keys: Floats) -> None:
    """Handles a third of the way to the next key make each span a plain cubic."""
    gaps, onward = np.diff(keys[:, 0]) / 3, np.column_stack([np.ones(len(keys)), keys[:, 2]])
    for side, reach in (("left", -np.append(gaps[0], gaps)), ("right", np.append(gaps, gaps[-1]))):
        points.foreach_set(f"handle_{side}_type", np.full(len(keys), ALIGNED, np.int32))
        handles = keys[:, :2] + reach[:, None] * onward
        points.foreach_set(f"handle_{side}", handles.astype(np.float32).ravel())


def digest(action: Action, known: Checksums | None = None) -> int:
    """Differs after any edit. Reading keys is slow, so those just written are `known`."""
    parts: list[Any] = [(marker.name, marker.frame) for marker in action.pose_markers]
    parts += action.name, len(action.slots), action.frame_range[:], bool(action.asset_data)
    for curve in channelbag_of(action).fcurves if action.slots else ():
        channel = curve.data_path, curve.array_index
        parts += channel, curve.mute, curve.extrapolation, list(map(describe, curve.modifiers))
        parts.append(known[channel] if known and channel in known else _sum(curve))
    return crc32(repr(parts).encode())


def _sum(curve: FCurve) -> int:
    points, names = (
        curve.keyframe_points,
        ("interpolation", "handle_left_type", "handle_right_type"),
    )
    shapes = np.array([gather(points, name, dtype=np.int32) for name in names])
    total = crc32(shapes.data, crc32(gather(points, "co", 2).data))
    for name in ("handle_left", "handle_right") if (shapes[1:] != AUTO_CLAMPED).any() else ():
        total = crc32(gather(points, name, 2).data, total)
    return total


def rewrite_curve(curve: FCurve, first: int, values: Floats) -> bool:
    """One key a frame, up to the last change. Says whether any is other than it was.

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
