"""Keeps what played before and after a baked range."""

from math import ceil, floor

import numpy as np

from ...core.clips.reduction import changing_keys
from ..actions.curves import Clip, read_curves
from ..actions.keys import Keys
from ..blender.fcurves import animated_channels, playing_curves, playing_strips
from ..blender.timeline import MAX_FRAMES, first_frame, last_frame
from ..reading.motion_sources import moves
from .subject import BakeRig


def keep_outside(bake_rig: BakeRig, clip: Clip, keys: Keys) -> tuple[Keys, list[int]]:
    """Add keys for what played before and after the clip's frames.

    Also returns the seams: the frames after which old keys give way to baked ones, or the reverse.
    """
    frames, (start, end) = clip.curve_set.frames, _extent(bake_rig, clip)
    sides = range(start, frames.start), range(frames.stop, end + 1)
    if not any(sides):
        return keys, []
    before, after = (
        read_curves(bake_rig.obj, bake_rig.scene, side, keys) if side else {} for side in sides
    )
    joined = {}
    for channel, baked in keys.items():
        if len(baked) == 1:
            baked = np.array([(frame, baked[0, 1]) for frame in sorted({frames[0], frames[-1]})])
        parts = [baked[:0], baked, baked[:0]]
        for place, side, curves, edge in ((0, sides[0], before, -1), (2, sides[1], after, 0)):
            if side:
                values = curves[channel]
                rows = changing_keys(values) if len(values) > 1 else [edge]
                parts[place] = np.zeros((len(rows), baked.shape[1]))
                parts[place][:, :2] = np.column_stack([np.array(side)[rows], values[rows]])
        every = np.vstack(parts).astype(np.float32)
        joined[channel] = every if np.ptp(every[:, 1]) else keys[channel]
    return joined, [frames[0] - 1, frames[-1]]


def _extent(bake_rig: BakeRig, clip: Clip) -> tuple[int, int]:
    """The first and last frames on which the channels that the clip takes over did anything."""
    obj, scene, curve_set = bake_rig.obj, bake_rig.scene, clip.curve_set
    travels = clip.info.root_motion != "OBJECT"
    root = bake_rig.skeleton.names[bake_rig.root] if bake_rig.root >= 0 else ""
    ends: list[float] = [curve_set.frames[0], curve_set.frames[-1]]
    contested = animated_channels(obj) & curve_set.curves.keys()
    if clip.info.kind == "take" and (contested or (travels and moves(obj, root))):
        ends += first_frame(scene), last_frame(scene)
        # A clip for a game ends with the scene. Other bakes keep all that was keyed.
        if not travels:
            for curve in playing_curves(*curve_set.source) if curve_set.source else ():
                if (curve.data_path, curve.array_index) in contested:
                    ends += curve.range()[:]
            for strip in playing_strips(obj.animation_data):
                ends += strip.frame_start, strip.frame_end
    start, end = floor(min(ends)), ceil(max(ends))
    return max(start, curve_set.frames[0] - MAX_FRAMES), min(end, curve_set.frames[-1] + MAX_FRAMES)
