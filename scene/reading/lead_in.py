"""Finds where a walk must begin, if anything happens before the character's Start Frame."""

from collections.abc import Collection, Iterable
from math import floor
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ..blender.arrays import gather
from ..blender.data_paths import bone_path
from ..blender.fcurves import Channel, playing_curves, playing_strips
from ..blender.stored import stored
from .motion_sources import guide_of
from .sampling import sample

FIRST_FRAME = 1  # a lead-in goes back at least to here, where scenes begin
MAX_LEAD_IN = 10_000  # frames
SAMPLES = 12  # frames of a lead-in that are sampled at keys, and as many again evenly
EASE_IN_RATIO = 0.5  # a first frame's move within this share of the second's starts from a stand
TOLERANCE = 1e-6  # a matrix or a setting that changes by less is still


def lead_in(
    obj: Object, root_control: str, scene: Scene, sources: Iterable[Any], keyed: Collection[Channel]
) -> int:
    """The frame from which to plan. Like every pose, it does not depend on the scene's range.

    `sources` are the data-blocks that move the character, and `keyed` its animated settings.
    """
    start = int(stored(obj).start_frame)
    if guide_of(obj):
        return route_start(obj)
    every_key = (frame for each in sources for frame in _key_frames(each, obj, root_control))
    keys = sorted({frame for frame in every_key if frame < start})
    first = max(min(FIRST_FRAME, start, *keys), start - MAX_LEAD_IN)
    if first == start:
        return start
    even = np.linspace(first, start, SAMPLES).astype(int).tolist()
    frames = np.unique([*even, *keys[:: len(keys) // SAMPLES + 1], start - 1, start + 1, start + 2])
    frames = frames[frames >= first]
    samples = sample(obj, root_control, scene, frames.tolist(), keyed)
    matrices = samples.matrices
    if not np.allclose(matrices[:-2], matrices[-3], TOLERANCE, TOLERANCE):
        return first
    # A character at full speed on its Start Frame is meant to be in mid-stride there.
    steps = np.abs(np.diff(matrices[-3:], axis=0)).max((1, 2, 3))
    shown = (frames >= FIRST_FRAME) & (frames <= start)
    changes = shown.any() and any(np.ptp(e[shown]) > TOLERANCE for e in samples.values.values())
    asked = changes or any(FIRST_FRAME <= each.frame < start for each in stored(obj).jumps)
    return first if asked and steps[0] <= EASE_IN_RATIO * steps[1] else start


def route_start(obj: Object) -> int:
    """The first frame of a walk along a path, which may depart before the Start Frame."""
    own = stored(obj)
    start, departs = int(own.start_frame), int(own.path.depart_frame)
    return start if departs >= start else max(min(departs, FIRST_FRAME), start - MAX_LEAD_IN)


def _key_frames(block: Any, obj: Object, root_control: str) -> list[int]:
    if not (data := getattr(block, "animation_data", None)):
        return []
    frames = [each.frame_start for each in playing_strips(data)]
    root = bone_path(root_control)
    for curve in playing_curves(data.action, data.action_slot):
        path = curve.data_path
        if block != obj or not path.startswith("pose.") or path.startswith(root):
            frames += gather(curve.keyframe_points, "co", 2)[:, 0].tolist()
    return list(map(floor, frames))
