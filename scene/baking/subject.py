"""What baking and exporting need to know about a rig, live or not."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Object, Scene

from ...core.body.measure import Body
from ...core.maths.arrays import Floats
from ...core.maths.transforms import compose, transform_points
from ...core.rig.controls.rigging import Rigging
from ...core.rig.skeleton import Skeleton
from ..blender.stored import stored, stored_roles
from ..blender.timeline import frame_rate
from ..outfit.members import outfit_of
from ..reading.armature import read_skeleton
from ..rig.model import RigModel
from ..rig.model_cache import model_of
from ..rig.setup import guess_roles

NEAR_HIPS = 0.03  # legs from under the hips, within which the anchor serves as the pivot


@dataclass(frozen=True)
class BakeRig:
    """An armature with its skeleton, roles and measurements."""

    obj: Object
    scene: Scene
    skeleton: Skeleton
    roles: dict[str, int]  # each role's bone in `skeleton`
    body: Body
    rigging: Rigging

    @property
    def root(self) -> int:
        """The bone that can carry the travel, or -1."""
        return root_bone(self.skeleton, self.rigging, self.roles.get("root", -1))

    @property
    def anchor(self) -> Floats:
        """The point of the rest pose that root motion puts on its path."""
        return self.skeleton.heads[self.root] if self.root >= 0 else np.zeros(3)

    @property
    def pivot(self) -> Floats:
        """The point of the floor that makes the journey: under the anchor, or else the hips."""
        x, y, _ = self.body.frame.to_body(self.anchor)
        near = np.hypot(x, y) < NEAR_HIPS
        return transform_points(self.from_body, np.array([x, y, 0]) * self.body.frame.leg * near)

    @property
    def from_body(self) -> Floats:
        """(4, 4) to armature space, from X forward and Z up on the floor under the hips."""
        return compose(self.body.frame.origin[None], self.body.frame.rotation[None])[0]

    @property
    def frame_rate(self) -> float:
        return frame_rate(self.scene)


def root_bone(skeleton: Skeleton, rigging: Rigging, in_role: int) -> int:
    """The rig's root control, or else the root role's bone if that can move the body, or -1."""
    if rigging.root >= 0:
        return rigging.root
    above = in_role in list(skeleton.lineage(rigging.mover))[1:]
    free = above and not (skeleton.connected[in_role] or rigging.constraints.on(in_role))
    return in_role if free else -1


def bake_rig_of(obj: Object, scene: Scene, model: RigModel | None = None) -> BakeRig:
    """Read an armature for baking. One never set up has its roles guessed, and nothing stored."""
    meshes = [] if model else outfit_of(obj, scene)
    names = stored_roles(obj) if stored(obj).format else guess_roles(obj, meshes, scene)
    model = model or model_of(obj, names, meshes, scene)
    skeleton = read_skeleton(obj)
    roles = {role: skeleton.index[name] for role, name in names.items()}
    return BakeRig(obj, scene, skeleton, roles, model.body, model.retarget.rigging)
