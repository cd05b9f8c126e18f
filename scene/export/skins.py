"""Copies what a character wears as plain skinned meshes, and says what a file cannot hold."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...core.maths.arrays import Floats
from ...core.rig.skeleton import Skeleton
from ..blender.fcurves import changing_channels
from ..blender.scratch import Scratch
from ..outfit.members import bone_carrying, followers_of, outfit_of, rigs_over
from ..outfit.rest_pose import RestMesh, RestPose
from ..reading.visible_objects import rendered
from .shape_keys import add_shape_keys, apply_modifiers, has_shape_keys

BLOCK_VERTICES = 4000  # vertices that are bound at once, each with a weight for every bone
MIN_WEIGHT = 1e-3  # a smaller weight is dropped
MAX_NAMED = 12  # things left out that a warning names
KINDS = {"CURVES": "hair", "VOLUME": "volume", "POINTCLOUD": "points", "GREASEPENCIL": "drawing"}


@dataclass(frozen=True)
class Outfit:
    """The objects that go with a character."""

    worn: list[Object]
    sockets: set[str]  # the bones that anything hangs from, seen or not
    held_briefly: list[Object]  # props that the character holds only for a time

    @property
    def animated_shapes(self) -> list[Object]:
        """The meshes whose shape keys are keyed or driven."""
        shaped = (each for each in self.worn if each.type == "MESH" and has_shape_keys(each))
        return [each for each in shaped if changing_channels(each.data.shape_keys)]


def read_outfit(armature: Object, scene: Scene) -> Outfit:
    followers = followers_of(armature, scene.objects)
    others = (e for e in rendered(scene).difference(followers) if e.constraints and e.data)
    return Outfit(
        outfit_of(armature, scene),
        {bone_carrying(each, armature) for each in followers} - {""},
        [e for e in others if not e.hide_render and armature in rigs_over(e, for_a_time=True)],
    )


def copy_skins(
    scratch: Scratch,
    armature: Object,
    worn: list[Object],
    scene: Scene,
    skeleton: Skeleton,
    placed: Floats,
    bones: Collection[str],
    root: str,
) -> dict[Object, Object]:
    """Copy each worn object that has faces as a plain skinned mesh; return the copies by original.

    `placed` takes armature space to the copies'. What none of the `bones` moves goes with `root`.
    """
    rest, skins = RestPose(scratch, armature, worn, scene), {}
    for obj in worn:
        if (rest_mesh := rest.piece(obj)).mesh.polygons:
            mesh, keys = apply_modifiers(scratch, rest, obj)
            copy = skins[obj] = scratch.add("Footfall Scratch", mesh)
            matrix = placed @ rest_mesh.matrix
            if rest_mesh.is_skinned and not rest_mesh.under:
                for group in [each for each in copy.vertex_groups if each.name not in bones]:
                    copy.vertex_groups.remove(group)
            else:
                _bind(copy, rest_mesh, skeleton, root)
            mesh.transform(Matrix(matrix.tolist()))
            if np.linalg.det(matrix) < 0:
                mesh.flip_normals()
            add_shape_keys(copy, keys, matrix[:3, :3])
            for slot, original in zip(copy.material_slots, obj.material_slots, strict=False):
                slot.material = original.material if original.link == "OBJECT" else slot.material
    kept = set(skins.values())
    helpers = set(rest.copies.values()) | {e for e in scratch.scene.objects if e.type == "MESH"}
    for each in helpers - kept:
        scratch.scene.collection.objects.unlink(each)
    return skins


def _bind(copy: Any, rest_mesh: RestMesh, skeleton: Skeleton, root: str) -> None:
    """Give the copy vertex groups with the weights of whatever moves the original."""
    count = len(copy.data.vertices)
    copy.vertex_groups.clear()
    for first in range(0, count, BLOCK_VERTICES):
        vertices = np.arange(first, min(first + BLOCK_VERTICES, count))
        weights = rest_mesh.weights(vertices, skeleton)
        columns = [(skeleton.names[k], weights[:, k]) for k in np.flatnonzero(weights.any(0))]
        for name, column in (*columns, (root, 1.0 * ~weights.any(1))):
            for weight in np.unique(column[column > MIN_WEIGHT]).tolist():
                group = copy.vertex_groups.get(name) or copy.vertex_groups.new(name=name)
                group.add(vertices[column == weight].tolist(), weight, "REPLACE")


def left_out(outfit: Outfit, skins: dict[Object, Object], plays_shapes: bool) -> Iterator[str]:
    """Yield a warning that names what the file cannot hold, if there is any such thing.

    `plays_shapes` is whether the format takes the animation of shape keys.
    """
    lost = [f'the {KINDS.get(e.type, "object")} "{e.name}"' for e in outfit.worn if e not in skins]
    for obj, copy in skins.items():
        modifiers: Any = obj.modifiers
        systems = (e for e in modifiers if e.type == "PARTICLE_SYSTEM" and e.show_render)
        lost += (f'the particles "{each.particle_system.name}" of "{obj.name}"' for each in systems)
        had, has = (_shape_names(each) for each in (obj, copy))
        lost += (f'the shape key "{name}" of "{obj.name}"' for name in had if name not in has)
        if changing_channels(obj):
            lost.append(f'the keys of "{obj.name}" itself')
        if any(each.type in ("CLOTH", "SOFT_BODY") and each.show_render for each in obj.modifiers):
            lost.append(f'the simulation of "{obj.name}"')
    if not plays_shapes:
        lost += (f'the animation of the shape keys of "{e.name}"' for e in outfit.animated_shapes)
    lost += (f'"{each.name}", which is held only for a time' for each in outfit.held_briefly)
    if lost:
        more = f" and {len(lost) - MAX_NAMED} more" * (len(lost) > MAX_NAMED)
        named = ", ".join(lost[:MAX_NAMED])
        yield f"is exported without what the file cannot hold: {named}{more}."


def _shape_names(obj: Any) -> list[str]:
    return obj.data.shape_keys.key_blocks.keys()[1:] if has_shape_keys(obj) else []
