"""Gives a rig a bone to carry its travel."""

import bpy
from bpy.types import Object, Scene

from ...core.errors import FootfallError
from ...core.maths import quaternions as quat
from ...core.maths.arrays import FORWARD, UP
from ..actions.bake_state import bake_props
from ..blender.stored import role_entries, stored
from ..rig.setup import check_editable
from .subject import bake_rig_of

LENGTH = 0.4  # legs from the new bone's head to its tail


def add_root_bone(obj: Object, scene: Scene) -> str:
    """Add a bone on the floor under the hips, and return its name.

    It becomes the parent of every bone that had none. No pose changes.
    """
    check_editable(obj)
    if not obj.data.is_editable or obj.data.override_library:
        raise FootfallError("has bones from another file. Add the root bone in that file.")
    if bake_props(obj).baked:
        raise FootfallError("plays a bake that has no root bone. Press Back to Live first.")
    if not obj.visible_get():
        raise FootfallError("is hidden, so its bones cannot be edited. Show it first.")
    bake_rig = bake_rig_of(obj, scene)
    if bake_rig.root >= 0:
        raise FootfallError(f'already has a root bone, "{bake_rig.skeleton.names[bake_rig.root]}".')
    frame, objects = bake_rig.body.frame, bpy.context.view_layer.objects
    active, mode, objects.active = objects.active, obj.mode, obj
    bpy.ops.object.mode_set(mode="EDIT")
    bones = obj.data.edit_bones
    tops, root = [each for each in bones if not each.parent], bones.new("root")
    root.head, root.use_deform = frame.origin, False
    root.tail = frame.origin - quat.rotate(frame.rotation, FORWARD) * LENGTH * frame.leg
    root.align_roll(quat.rotate(frame.rotation, UP).tolist())
    for bone in tops:
        bone.parent = root
    name = root.name
    bpy.ops.object.mode_set(mode=mode)
    objects.active = active
    if stored(obj).format:
        role_entries(obj)["root"].bone = name
    return name
