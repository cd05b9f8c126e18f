"""Applies a mesh's modifiers and keeps its shape keys, which Blender itself cannot do."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Mesh, Object

from ...core.maths.arrays import Floats
from ..blender.arrays import gather, positions
from ..blender.scratch import Scratch
from ..outfit.rest_pose import RestPose

CARRIED = "footfall_shape_{}"  # an attribute in which a key's offsets go through a modifier


@dataclass(frozen=True)
class ShapeKey:
    """A shape key as offsets from the basis, apart from any mesh."""

    name: str
    value: float  # its value in the rest pose
    minimum: float  # the ends of its slider
    maximum: float
    offsets: Floats  # (vertices, 3)


def has_shape_keys(obj: Any) -> bool:
    """Whether the object has any shape key besides the basis."""
    keys = getattr(obj.data, "shape_keys", None)
    return bool(keys and len(keys.key_blocks) > 1)


def shape_values(obj: Any, graph: Depsgraph) -> list[float]:
    """The evaluated values of the object's shape keys, the basis first."""
    return [each.value for each in obj.data.shape_keys.evaluated_get(graph).key_blocks]


def apply_modifiers(scratch: Scratch, rest: RestPose, obj: Object) -> tuple[Mesh, list[ShapeKey]]:
    """Return the modified mesh with no shape key in effect, and the keys that come through."""
    if obj.type != "MESH" or not has_shape_keys(obj) or not obj.data.shape_keys.use_relative:
        return scratch.keep(rest.piece(obj).mesh.copy()), []
    values = shape_values(rest.copies[obj], scratch.evaluate(0))
    work: Any = scratch.copy(rest.copies[obj])
    work.animation_data_clear()
    work.data = scratch.keep(work.data.copy())
    keys = _read_keys(work, values)
    basis = gather(work.data.shape_keys.reference_key.points, "co", 3)
    work.shape_key_clear()
    _set_positions(work.data, basis)
    stack = [each for each in work.modifiers if each.show_viewport]
    for modifier in stack:
        for each in stack:
            each.show_viewport = each == modifier
        work.data, keys = _apply_one_modifier(scratch, rest, work, keys, modifier.type == "MIRROR")
    scratch.scene.collection.objects.unlink(work)
    return work.data, keys


def add_shape_keys(obj: Object, keys: list[ShapeKey], axes: Floats) -> None:
    """Give the object these shape keys. `axes` is the (3, 3) that turned and scaled its mesh."""
    basis = positions(obj.data)
    if keys:
        obj.shape_key_add(name="Basis", from_mix=False)
    for key in keys:
        block = obj.shape_key_add(name=key.name, from_mix=False)
        block.points.foreach_set("co", (basis + key.offsets @ axes.T).astype(np.float32).ravel())
        block.slider_min, block.slider_max = min(key.minimum, 0), max(key.maximum, 1)
        block.value = key.value


def _read_keys(obj: Any, values: list[float]) -> list[ShapeKey]:
    keys = []
    for block, value in list(zip(obj.data.shape_keys.key_blocks, values, strict=True))[1:]:
        offsets = gather(block.points, "co", 3) - gather(block.relative_key.points, "co", 3)
        if group := obj.vertex_groups.get(block.vertex_group):
            for vertex in np.flatnonzero(offsets.any(1)).tolist():
                members = obj.data.vertices[vertex].groups
                offsets[vertex] *= sum(each.weight for each in members if each.group == group.index)
        limits = block.slider_min, block.slider_max
        keys.append(ShapeKey(block.name, 0 if block.mute else value, *limits, offsets))
    return keys


def _apply_one_modifier(
    scratch: Scratch, rest: RestPose, work: Any, keys: list[ShapeKey], mirrors: bool
) -> tuple[Mesh, list[ShapeKey]]:
    """Return the mesh that the one enabled modifier makes, and each key's offsets on that mesh.

    A key is put through the modifier itself. If that gives other faces, as Decimate does, its
    offsets are instead carried through on the unchanged mesh, as colours would be.
    """
    mesh, basis = work.data, positions(work.data)
    result = rest.mesh_of(work)
    faces, points = _faces(result), positions(result)
    offsets: dict[str, Floats] = {}
    for key in keys:
        _set_positions(mesh, basis + key.offsets)
        shaped = work.evaluated_get(scratch.evaluate(0)).data
        if len(shaped.vertices) == len(points) and np.array_equal(_faces(shaped), faces):
            offsets[key.name] = positions(shaped) - points
    _set_positions(mesh, basis)
    if others := [key for key in keys if key.name not in offsets]:
        for number, values in enumerate((basis, *(key.offsets for key in others))):
            attribute = mesh.attributes.new(CARRIED.format(number), "FLOAT_VECTOR", "POINT")
            attribute.data.foreach_set("vector", values.ravel())
        attributes: Any = rest.mesh_of(work).attributes
        if CARRIED.format(0) in attributes:
            source, *carried = (
                gather(attributes[CARRIED.format(number)].data, "vector", 3)
                for number in range(len(others) + 1)
            )
            sign = np.where(mirrors & (source * points < 0), -1, 1).astype(np.float32)
            offsets |= {key.name: each * sign for key, each in zip(others, carried, strict=True)}
    kept = (key for key in keys if key.name in offsets)
    return result, [replace(key, offsets=offsets[key.name]) for key in kept]


def _set_positions(mesh: Any, points: Floats) -> None:
    mesh.attributes["position"].data.foreach_set("vector", points.ravel())
    mesh.update()


def _faces(mesh: Any) -> Floats:
    """The vertex at each corner of each face, by which two meshes' faces can be compared."""
    if not mesh.loops:
        return np.empty(0)
    return gather(mesh.attributes[".corner_vert"].data, "value", dtype=np.int32)
