"""A control rig's keyed switches, such as Rigify's IK Parent, which turn constraints on and off."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...core.maths.arrays import Floats
from ..blender.fcurves import Channel, changing_channels, driven_channels, keyed_channels
from .sampling import sample


def switched_paths(obj: Object) -> set[str]:
    """The data paths of the influences and weights of bone constraints that change over time."""
    paths = {path for path, _ in _switches(obj)}
    for curve in obj.animation_data.drivers if paths else ():
        if _is_influence(curve.data_path) and not curve.mute:
            targets = (each for variable in curve.driver.variables for each in variable.targets)
            if any(each.id == obj and each.data_path in paths for each in targets):
                paths.add(curve.data_path)
    return set(filter(_is_influence, paths))


def sample_switches(
    obj: Object, scene: Scene, frames: Sequence[int], paths: Collection[str]
) -> dict[Channel, Floats]:
    """The values at these data paths on each frame. Each state of the switches is sampled once."""
    if not paths:
        return {}
    keys = sample(obj, "", scene, frames, sorted(_switches(obj))).values
    states = np.column_stack([np.zeros(len(frames)), *keys.values()])
    _, first, which = np.unique(states, axis=0, return_index=True, return_inverse=True)
    channels = [(path, 0) for path in paths]
    found = sample(obj, "", scene, [frames[row] for row in first.tolist()], channels).values
    return {channel: values[which.ravel()] for channel, values in found.items()}


def _switches(obj: Any) -> set[Channel]:
    """The channels of the custom properties and influences that keys change."""
    keyed = (path for path, _ in keyed_channels(obj))
    paths = {each for each in keyed if each.endswith('"]') or _is_influence(each)}
    changing = changing_channels(obj, paths) - driven_channels(obj) if paths else ()
    return {each for each in changing if _exists(obj, each[0])}


def _is_influence(path: str) -> bool:
    return path.startswith("pose.") and path.endswith((".influence", ".weight"))


def _exists(obj: Object, path: str) -> bool:
    try:
        obj.path_resolve(path)
    except ValueError:  # keys for something that this rig lacks
        return False
    return True
