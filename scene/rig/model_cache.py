"""Measures an armature once, and shares the result among all that are alike."""

from dataclasses import fields

import numpy as np
from bpy.types import Object, Scene

from ...core.errors import FootfallError
from ...core.rig.mapping.anatomy import check_anatomy
from ...core.rig.roles import Roles, pair
from ...core.rig.skeleton import Skeleton
from ..actions.metadata import plays_conversion
from ..outfit.skin import body_meshes, skin_key
from ..reading.armature import read_skeleton
from ..runtime import runtime
from .constraints import read_constraints
from .model import RigModel, measure_rig

MAX_KEPT = 256  # rig models; the least recently used goes first


def model_of(obj: Object, names: dict[str, str], outfit: list[Object], scene: Scene) -> RigModel:
    """An armature's rig model, measured unless one like it is kept. `names` maps roles to bones."""
    skeleton = read_skeleton(obj)
    constraints = read_constraints(obj, skeleton)
    parts = (getattr(skeleton, each.name) for each in fields(skeleton))
    shape = (each.tobytes() if isinstance(each, np.ndarray) else each for each in parts)
    meshes = body_meshes(obj, outfit, (names.get(role, "") for role in pair("foot")))
    travels = plays_conversion(obj)
    key = (
        *shape,
        constraints.switched(dict.fromkeys(constraints.switches, 0)),
        travels,
        *sorted(names.items()),
        *(e for m in meshes for e in skin_key(m, obj)),
    )
    if key not in runtime.rig_models:
        roles = _resolve(skeleton, names)
        model = measure_rig(obj, scene, skeleton, roles, constraints, meshes, travels)
        runtime.rig_models[key] = model
        if len(runtime.rig_models) > MAX_KEPT:
            runtime.rig_models.popitem(last=False)
    runtime.rig_models.move_to_end(key)
    return runtime.rig_models[key]


def _resolve(skeleton: Skeleton, names: dict[str, str]) -> Roles:
    """Turn the roles' bone names into indices, and check that they make a body."""
    for role, name in names.items():
        if name not in skeleton.index:
            raise FootfallError(
                f'has no bone called "{name}" for its {role}. '
                "Pick one in the Rig panel, or press Set Up."
            )
    roles = {role: skeleton.index[name] for role, name in names.items()}
    check_anatomy(skeleton, roles)
    return roles
