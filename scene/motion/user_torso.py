"""The user's own pose of the torso, from which targets are aimed when its layer is below 1."""

from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.retarget.apply import Retarget
from ...core.rig.roles import Part
from ..blender.data_paths import bone_path
from ..blender.fcurves import Channel, rotation_property
from ..blender.stored import read_json


class TorsoBone(NamedTuple):
    """The user's rotation of one bone of the torso."""

    bone: int
    mode: str  # the bone's rotation mode
    values: tuple[float | Channel, ...]  # each a still number, or the channel that is animated

    def rotations(self, count: int, animated: dict[Channel, Floats]) -> Floats:
        """The bone's (count, 4) quaternions, given the samples of the `animated` channels."""
        columns = [animated[e] if isinstance(e, tuple) else np.full(count, e) for e in self.values]
        return quat.from_channels(np.column_stack(columns), self.mode)


def read_torso(
    obj: Object, retarget: Retarget, animated: frozenset[Channel]
) -> tuple[TorsoBone, ...]:
    """The user's rotation of each torso bone: its animated channels, and found values otherwise."""
    saved, torso = read_json(obj, "found_pose", {}), []
    for bone, name in zip(retarget.bones, retarget.names, strict=True):
        if retarget.parts[bone] == Part.TORSO:
            posed = obj.pose.bones[name]
            kind = rotation_property(posed.rotation_mode)
            still = saved[name][kind] if name in saved else getattr(posed, kind)
            channels = (((f"{bone_path(name)}.{kind}", k), value) for k, value in enumerate(still))
            values = tuple(key if key in animated else value for key, value in channels)
            torso.append(TorsoBone(bone, posed.rotation_mode, values))
    return tuple(torso)


def torso_channels(torso: tuple[TorsoBone, ...]) -> frozenset[Channel]:
    """The animated channels that must be sampled for these bones."""
    return frozenset(each for bone in torso for each in bone.values if isinstance(each, tuple))
