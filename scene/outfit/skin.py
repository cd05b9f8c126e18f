"""Reads the part of a character's outfit that is its body, to be measured."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from bpy.types import ID, Object, Scene

from ...core.body.measure import worth_reading
from ...core.rig.controls.constraints import Constraints
from ...core.rig.frame import find_body_frame
from ...core.rig.mapping.evidence import Evidence, gather_evidence
from ...core.rig.roles import Roles, bones_of
from ...core.rig.skeleton import Skeleton, Skin
from ..blender.fcurves import animated_channels
from ..blender.scratch import scratch_scene
from ..reading.fingerprint import describe
from ..runtime import runtime
from .members import bone_carrying, deformers_of, leaders_of
from .rest_pose import RestMesh, RestPose, is_skinned, plain_rest_mesh, to_armature

MAX_LEVELS = 2  # of subdivision. A third moves a sole by less than half a millimetre
KEY_DECIMALS = 4  # kept of a mesh's matrix in its `skin_key`, so that rounding is not an edit


def body_meshes(armature: Object, outfit: Iterable[Object], feet: Iterable[str]) -> list[Object]:
    """The meshes of an outfit that are the body. `feet` are the names of the foot bones.

    On a skinned character, rigid things in the hands or on the back are props, and not body.
    """
    bones, feet = armature.data.bones, set(feet)
    meshes = [each for each in outfit if each.type == "MESH"]
    rigid = {each: bone for each in meshes if (bone := bone_carrying(each, armature))}
    skins = [each for each in meshes if each not in rigid and any(deformers_of(each))]
    return skins + [
        each
        for each, bone in rigid.items()
        if not skins or feet & {bone, *(above.name for above in bones[bone].parent_recursive)}
    ]


def read_skin(
    armature: Object, outfit: Sequence[Object], scene: Scene, skeleton: Skeleton, roles: Roles
) -> Skin:
    """The body's vertices that are worth measuring, at rest in armature space, with weights."""
    feet = (skeleton.names[bone] for bone in bones_of(roles, "foot"))
    frame = find_body_frame(skeleton, roles)
    skins = [Skin(np.empty((0, 3)), np.empty((0, len(skeleton.names)), np.float32))]
    for piece in rest_meshes(armature, body_meshes(armature, outfit, feet), scene):
        wanted = np.flatnonzero(worth_reading(frame.to_body(piece.points)))
        weights = piece.weights(wanted, skeleton)
        moved = (total := weights.sum(1)) > 0
        skins.append(Skin(piece.points[wanted[moved]], weights[moved] / total[moved, None]))
    return Skin(np.vstack([s.points for s in skins]), np.vstack([s.weights for s in skins]))


def read_evidence(
    armature: Object, outfit: Iterable[Object], skeleton: Skeleton, constraints: Constraints
) -> Evidence:
    """Find which bones move the outfit, by the names of vertex groups: weights are slow to read."""
    things = {each for obj in outfit for each in (obj, *deformers_of(obj)) if each.type == "MESH"}
    groups = {e.name for each in things if is_skinned(each, armature) for e in each.vertex_groups}
    holders = {bone_carrying(each, armature) for each in things}
    weighted, held = (np.isin(skeleton.names, list(each)) for each in (groups, holders))
    return gather_evidence(skeleton, weighted & skeleton.deforms | held, constraints)


def rest_meshes(armature: Object, meshes: Sequence[Object], scene: Scene) -> Iterator[RestMesh]:
    """Yield these meshes at rest. Each is valid only until the next is asked for."""
    plain = {each: plain_rest_mesh(each, armature) for each in meshes}
    yield from filter(None, plain.values())
    if others := [each for each, piece in plain.items() if not piece]:
        with scratch_scene(scene) as scratch:
            yield from map(RestPose(scratch, armature, meshes, scene, MAX_LEVELS).piece, others)


def skin_key(mesh: Object, armature: Object) -> Iterator[Any]:
    """Yield values that differ after any edit that could change how a mesh lies at rest."""
    others = {armature, *leaders_of(armature)}
    for each in (mesh, *(leader for leader in leaders_of(mesh) if leader not in others)):
        animated, data = animated_channels(each), each.data and each.data.session_uid
        yield data, runtime.revisions[data or 0], each.parent_bone, *each.vertex_groups.keys()
        yield (to_armature(each, armature).round(KEY_DECIMALS) + 0).tobytes()
        for part in (*each.modifiers, *each.constraints):
            yield repr([value for value in describe(part, animated) if not isinstance(value, ID)])
        if keys := getattr(each.data, "shape_keys", None):
            keyed = {path for path, _ in animated_channels(keys)}
            blocks = (e for e in keys.key_blocks if e.path_from_id("value") not in keyed)
            yield tuple((block.value, block.mute) for block in blocks)
