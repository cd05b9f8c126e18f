"""Keeps what played before and after a baked range."""

from math import ceil, floor

import numpy as np

from ...core.clips.reduction import changing_keys
from ..actions.curves import Clip, read_curves
from ..actions.keys import Keys
from ..blender.fcurves import animated_channels, playing_curves, playing_strips
from ..blender.timeline import MOST_FRAMES, first_frame, last_frame
from ..reading.motion_sources import moves
from .subject import Subject


def keep_outside(subject: Subject, clip: Clip, keys: Keys) -> tuple[Keys, list[int]]:
    """The keys with those added, and the frames after which one kind gives way to the other."""
    frames, (start, end) = clip.take.frames, _extent(subject, clip)
    sides = range(start, frames.start), range(frames.stop, end + 1)
    if not any(sides):
        return keys, []
    before, after = (
        read_curves(subject.obj, subject.scene, side, keys) if side else {} for side in sides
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


def _extent(subject: Subject, clip: Clip) -> tuple[int, int]:
    """The first and last frames on which the channels that the clip takes over did anything."""
    obj, scene, take = subject.obj, subject.scene, clip.take
    travels = clip.facts.root_motion != "OBJECT"
    root = subject.skeleton.names[subject.root] if subject.root >= 0 else ""
    ends: list[float] = [take.frames[0], take.frames[-1]]
    contested = animated_channels(obj) & take.curves.keys()
    if clip.facts.kind == "take" and (contested or (travels and moves(obj, root))):
        ends += first_frame(scene), last_frame(scene)
        # A clip for a game ends with the scene. Other bakes keep all that was keyed.
        if not travels:
            for curve in playing_curves(*take.source) if take.source else ():
                if (curve.data_path, curve.array_index) in contested:
                    ends += curve.range()[:]
            for strip in playing_strips(obj.animation_data):
                ends += strip.frame_start, strip.frame_end
    start, end = floor(min(ends)), ceil(max(ends))
    return max(start, take.frames[0] - MOST_FRAMES), min(end, take.frames[-1] + MOST_FRAMES)
