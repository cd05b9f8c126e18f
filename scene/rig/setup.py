"""Makes an armature a live character."""

from functools import partial

import numpy as np
from bpy.types import Object, Scene

from ...core.body.units import even_scale
from ...core.errors import FootfallError
from ...core.rig.mapping.search import find_roles
from ...core.rig.mapping.sides import correct_sides
from ...core.rig.roles import REQUIRED
from ..blender.stored import FORMAT, role_entries, stored
from ..blender.timeline import first_frame
from ..outfit.members import outfit_of
from ..outfit.skin import read_evidence, read_skin
from ..reading.armature import read_skeleton
from .constraints import read_constraints
from .model_cache import model_of


def set_up(obj: Object, scene: Scene, keep_corrections: bool) -> None:
    """Find an armature's roles, check that it can be measured, store them and make it live.

    With `keep_corrections`, roles that were picked by hand stay. Nothing is changed on failure.
    """
    check_editable(obj)
    own, meshes = stored(obj), outfit_of(obj, scene)
    even_scale(np.array(obj.matrix_world, float))
    corrected = {
        role.name: role.bone
        for role in own.roles
        if keep_corrections
        and role.by_hand
        and (role.bone in obj.data.bones if role.bone else role.name not in REQUIRED)
    }
    try:
        found = guess_roles(obj, meshes, scene)
    except FootfallError:
        if not corrected:
            raise
        found = {role.name: role.bone for role in own.roles if role.bone in obj.data.bones}
    taken = set(corrected.values())
    roles = {role: bone for role, bone in found.items() if bone not in taken} | corrected
    model_of(obj, {role: bone for role, bone in roles.items() if bone}, meshes, scene)

    if not own.format:
        own.format, own.start_frame = FORMAT, first_frame(scene)
    for role in role_entries(obj):
        role.bone = roles.get(role.name, "")
        role.by_hand = role.name in corrected
    own.enabled = True
    scene.render.use_lock_interface = True  # a render and the viewport must not both write the pose


def check_editable(obj: Object) -> None:
    """Raise an error if an object is linked, and has no library override that can be edited."""
    if not obj.is_editable or (obj.override_library and obj.override_library.is_system_override):
        raise FootfallError(
            "is linked from another file. Use Object > Library Override > Make, then try again."
        )


def guess_roles(obj: Object, meshes: list[Object], scene: Scene) -> dict[str, str]:
    """Find the name of the bone for each role, from an armature and its meshes."""
    skeleton, matrix = read_skeleton(obj), np.array(obj.matrix_world, float)
    evidence = read_evidence(obj, meshes, skeleton, read_constraints(obj, skeleton))
    roles = find_roles(skeleton, matrix[2, :3] / even_scale(matrix), evidence)
    roles = correct_sides(skeleton, roles, partial(read_skin, obj, meshes, scene, skeleton, roles))
    return {role: skeleton.names[bone] for role, bone in roles.items()}
