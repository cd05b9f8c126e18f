"""Reads an armature's rest pose."""

from functools import lru_cache

import numpy as np
from bpy.types import Object

from ...core.errors import FootfallError
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Bools, Floats
from ...core.rig.mapping.search import finds_legs
from ...core.rig.skeleton import Skeleton
from ..blender.arrays import gather
from ..blender.stored import stored
from ..runtime import runtime

MAX_BONES = 10_000


def armature_of(obj: Object | None) -> Object | None:
    """The object itself, or the armature that deforms or carries it."""
    while obj and obj.type != "ARMATURE":
        obj = obj.find_armature() or obj.parent
    return obj


def character_at(obj: Object | None) -> Object | None:
    """The armature that clicking this object stands for, which for a pin is its character."""
    return (obj and stored(obj).pin.character) or armature_of(obj)


def read_skeleton(armature: Object) -> Skeleton:
    """An armature's bones and their rest pose, in armature space."""
    bones = armature.data.bones  # Blender lists parents first
    if not 0 < len(bones) <= MAX_BONES:
        raise FootfallError(f"has {len(bones):,} bones. Select a humanoid with 1 to {MAX_BONES:,}.")
    names = tuple(bones.keys())
    index = {name: place for place, name in enumerate(names)}
    flags = ("use_connect", "use_inherit_rotation", "use_local_location", "use_deform")
    inherits_scale = [bone.inherit_scale not in ("NONE", "NONE_LEGACY") for bone in bones]
    return Skeleton(  # type: ignore[misc]
        names,
        tuple(index[bone.parent.name] if bone.parent else -1 for bone in bones),
        *_heads_and_axes(gather(bones, "matrix_local", 4, 4).tobytes()),
        *(gather(bones, flag, dtype=bool) for flag in flags),
        inherits_scale=np.array(inherits_scale),
    )


@lru_cache(16)  # a rig is read again on every edit, and its rest pose is seldom what changed
def _heads_and_axes(packed: bytes) -> tuple[Floats, Floats]:
    rest = np.frombuffer(packed, np.float32).reshape(-1, 4, 4).swapaxes(1, 2).astype(float)
    heads, axes = rest[:, :3, 3], quat.from_matrix(rest[:, :3, :3])
    heads.flags.writeable = axes.flags.writeable = False
    return heads, axes


def bendy_handles(armature: Object, chosen: Bools) -> list[str]:
    """The names of the handle bones that curve the Bendy Bones among the `chosen`."""
    bones = zip(armature.data.bones, chosen, strict=True)
    bendy = (bone for bone, is_chosen in bones if is_chosen and bone.bbone_segments > 1)
    ends = (end for e in bendy for end in (e.bbone_custom_handle_start, e.bbone_custom_handle_end))
    return [each.name for each in ends if each]


def has_legs(armature: Object) -> bool:
    """Whether an armature is a person's or an animal's, and not a vehicle's or a prop's."""
    if stored(armature).format:
        return True
    key = armature.data.session_uid, len(armature.data.bones)
    if key not in runtime.has_legs and 0 < key[1] <= MAX_BONES:
        up = quat.unit(np.array(armature.matrix_world, float)[2, :3] + 1e-12)
        runtime.has_legs[key] = finds_legs(read_skeleton(armature), up)
    return runtime.has_legs.get(key, False)
