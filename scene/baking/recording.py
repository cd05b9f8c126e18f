"""Finds where bones go when a curve set or an action plays."""

from collections.abc import Callable, Sequence

import bpy
import numpy as np
from bpy.types import Object

from ...core.clips.root_children import own_deformation, rest_matrix
from ...core.maths.arrays import Floats
from ..actions.curves import Curves, CurveSet, read_curves, read_transform, transform_channels
from ..actions.keys import every_key, new_action, write_keys
from ..blender.arrays import gather
from ..blender.scratch import scratch_scene
from ..reading.motion_sources import constraints_of
from ..reading.sampling import world_matrices
from .subject import BakeRig


def record(
    bake_rig: BakeRig, frames: range, bones: Sequence[int], prepare: Callable[[Object], None]
) -> tuple[Floats, Floats]:
    """Play a copy of the rig on these frames, once `prepare` has changed the copy.

    Returns its world matrix, (T, 4, 4), and the bones' deformations, (bones, T, 4, 4).
    """
    obj, skeleton = bake_rig.obj, bake_rig.skeleton
    order = [obj.pose.bones.find(skeleton.names[bone]) for bone in bones]
    worlds, poses = [], []
    with scratch_scene(bake_rig.scene) as scratch:
        copy = scratch.posable_copy(obj)
        prepare(copy)
        for frame in frames:
            evaluated = copy.evaluated_get(scratch.evaluate(frame))
            worlds.append(world_matrices(evaluated, "")[0])
            poses.append(gather(evaluated.pose.bones, "matrix", 4, 4)[order])
    rests = np.array([rest_matrix(skeleton, bone) for bone in bones])
    posed = np.array(poses, float).transpose(1, 0, 3, 2)
    return np.array(worlds), posed @ np.linalg.inv(rests)[:, None]


def deformations(bake_rig: BakeRig, curve_set: CurveSet, bones: Sequence[int]) -> dict[int, Floats]:
    """Each bone's (T, 4, 4) change from its rest pose as the curve set plays, in armature space.

    Only constraints and odd inheritance need Blender to play the curves.
    """
    skeleton, count = bake_rig.skeleton, len(curve_set.frames)
    chain = sorted({above for bone in bones for above in skeleton.lineage(bone)})
    if not all(_is_plain(bake_rig, curve_set, bone) for bone in chain):
        return dict(zip(bones, _play_curves(bake_rig, curve_set, bones), strict=True))
    curves, found = curves_of(bake_rig, curve_set, chain), {-1: np.eye(4)}
    for bone in chain:
        own = read_transform(bake_rig.obj.pose.bones[skeleton.names[bone]], curves, count)
        found[bone] = found[skeleton.parents[bone]] @ own_deformation(skeleton, bone, own)
    return {bone: found[bone] for bone in bones}


def curves_of(bake_rig: BakeRig, curve_set: CurveSet, bones: Sequence[int]) -> Curves:
    """The curve set's curves, and what plays under them on any other channel of these bones."""
    posed = (bake_rig.obj.pose.bones[bake_rig.skeleton.names[bone]] for bone in bones)
    channels = (key for bone in posed for keys in transform_channels(bone) for key in keys)
    missing = (key for key in channels if key not in curve_set.curves)
    return curve_set.curves | read_curves(bake_rig.obj, bake_rig.scene, curve_set.frames, missing)


def _is_plain(bake_rig: BakeRig, curve_set: CurveSet, bone: int) -> bool:
    """Whether the bone inherits in full, and the curve set mutes all of its constraints."""
    posed = bake_rig.obj.pose.bones[bake_rig.skeleton.names[bone]]
    muted = ((each.path_from_id("mute"), 0) in curve_set.curves for each in constraints_of(posed))
    return posed.bone.use_inherit_rotation and posed.bone.inherit_scale == "FULL" and all(muted)


def _play_curves(bake_rig: BakeRig, curve_set: CurveSet, bones: Sequence[int]) -> Floats:
    """The bones' deformations, recorded by having Blender play the curve set on a copy."""
    action = new_action("Footfall Scratch", bake_rig.obj.name, curve_set.source)

    def prepare(copy: Object) -> None:
        data = copy.animation_data_create()
        data.action, data.action_slot = action, action.slots[0]

    try:
        list(write_keys(action, every_key(curve_set)))
        return record(bake_rig, curve_set.frames, bones, prepare)[1]
    finally:
        bpy.data.actions.remove(action)
