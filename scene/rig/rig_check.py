"""Tries a way of driving a constrained rig on a copy, since constraints can do anything."""

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...core.maths.arrays import Floats
from ...core.retarget.apply import Channels, Retarget
from ..blender.arrays import gather
from ..blender.scratch import scratch_scene
from .overrides import RigOverride, apply_overrides
from .pose_writer import PoseWriter


def evaluate_trial_poses(
    obj: Object, scene: Scene, retarget: Retarget, overrides: list[RigOverride], channels: Channels
) -> Floats:
    """Pose a copy of a rig with these channels, and return the bone matrices that Blender makes.

    They are (poses, bones, 4, 4), in armature space and in the skeleton's order.
    """
    with scratch_scene(scene) as scratch:
        copy = scratch.posable_copy(obj)
        if copy.animation_data:
            copy.animation_data.use_tweak_mode = copy.animation_data.use_nla = False
            copy.animation_data.action = None
        apply_overrides(copy, overrides)
        for bone in copy.pose.bones:
            bone.matrix_basis = Matrix()
        if retarget.root_control:  # whatever moves it is the journey, not part of the rig
            for constraint in copy.pose.bones[retarget.root_control].constraints:
                constraint.enabled = False
        writer = PoseWriter(copy, retarget)
        values, posed = writer.values(channels), []
        for row in range(len(channels.rotations)):
            writer.write(copy, values, row)
            bones = copy.evaluated_get(scratch.evaluate(0)).pose.bones
            posed.append(gather(bones, "matrix", 4, 4))
        order = [copy.pose.bones.find(name) for name in obj.data.bones.keys()]  # noqa: SIM118
    return np.array(posed, float)[:, order].swapaxes(2, 3)
