"""Measures an armature once, and shares the result among all that are alike."""

from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import ID, Object, Scene

from ..core.arrays import Floats
from ..core.body import Body, measure_body
from ..core.errors import FootfallError
from ..core.fit import Fitting, plan_fitting
from ..core.gait import Gait, fit_gait
from ..core.mapping.anatomy import check_anatomy, true_sides
from ..core.mapping.search import find_roles
from ..core.roles import Roles, bind
from ..core.skeleton import Skeleton
from .animation import animated_channels, driven_channels
from .channels import Layout
from .fingerprint import describe, revisions
from .rig import read_skeleton, read_skin, to_armature

MOST_BONES = 10_000
MOST_KEPT = 256
EVEN = 1e-3  # the share by which the axes of a scale may differ


@dataclass(frozen=True)
class Measures:
    body: Body
    gait: Gait
    fitting: Fitting


_kept: OrderedDict[Any, Measures] = OrderedDict()


def forget() -> None:
    _kept.clear()


def map_roles(obj: Object, meshes: list[Object], scene: Scene) -> dict[str, str]:
    """Role -> bone name."""
    skeleton = _skeleton(obj)
    roles = find_roles(skeleton, _up(obj))
    roles = true_sides(skeleton, roles, read_skin(obj, meshes, scene, skeleton, roles))
    return {role: skeleton.names[bone] for role, bone in roles.items()}


def measure(obj: Object, names: dict[str, str], meshes: list[Object], scene: Scene) -> Measures:
    skeleton = _skeleton(obj)
    shape = (
        part.tobytes() if isinstance(part, np.ndarray) else part for part in vars(skeleton).values()
    )
    key = *shape, *names.items(), *(_skin_key(mesh, obj) for mesh in meshes)
    if key not in _kept:
        roles = _resolve(skeleton, names)
        binding = bind(skeleton, roles)
        body = measure_body(
            skeleton, roles, binding, read_skin(obj, meshes, scene, skeleton, roles)
        )
        _kept[key] = Measures(body, fit_gait(body), plan_fitting(skeleton, roles, binding, body))
        if len(_kept) > MOST_KEPT:
            _kept.popitem(last=False)
    _kept.move_to_end(key)
    return _kept[key]


def even_scale(matrix: Floats) -> float:
    scales = np.linalg.norm(matrix[:3, :3], axis=0)
    if np.linalg.det(matrix[:3, :3]) <= 0 or np.ptp(scales) > EVEN * scales.max():
        how = "mirrored or flat" if np.linalg.det(matrix[:3, :3]) <= 0 else "uneven"
        shown = ", ".join(f"{scale:.4g}" for scale in scales)
        raise FootfallError(f"has a scale that is {how} ({shown}). Apply its scale with Ctrl+A.")
    return float(scales.mean())


def check_free(obj: Object, names: tuple[str, ...]) -> None:
    drivers = driven_channels(obj)
    if overruled := drivers and sorted(Layout(obj, names).channels & drivers):
        raise FootfallError(
            f"has a driver on {overruled[0][0]}, which would overrule the walk. Mute or remove it."
        )
    for name in names:
        for constraint in obj.pose.bones[name].constraints:
            if constraint.enabled and constraint.influence > 0:
                raise FootfallError(
                    f'has a constraint, "{constraint.name}" on "{name}", that would overrule the '
                    "walk. Disable the constraints on its trunk and limb bones."
                )


def _skeleton(obj: Object) -> Skeleton:
    if not 0 < len(obj.data.bones) <= MOST_BONES:
        raise FootfallError(
            f"has {len(obj.data.bones):,} bones. Select a humanoid with 1 to {MOST_BONES:,}."
        )
    return read_skeleton(obj)


def _up(obj: Object) -> Floats:
    matrix = np.array(obj.matrix_world, float)
    return matrix[2, :3] / even_scale(matrix)


def _resolve(skeleton: Skeleton, names: dict[str, str]) -> Roles:
    for role, name in names.items():
        if name not in skeleton.index:
            raise FootfallError(f'has lost "{name}", its {role}. Press Set Up to map it again.')
    roles = {role: skeleton.index[name] for role, name in names.items()}
    check_anatomy(skeleton, roles)
    return roles


def _skin_key(mesh: Object, armature: Object) -> tuple[Any, ...]:
    animated = animated_channels(mesh)
    modifiers = (
        repr([each for each in describe(modifier, animated) if not isinstance(each, ID)])
        for modifier in mesh.modifiers
    )
    data = mesh.data.session_uid
    place = to_armature(mesh, armature).round(4).tobytes()
    return data, revisions[data], mesh.parent_bone, place, *mesh.vertex_groups.keys(), *modifiers
