"""Reads the surfaces that objects have in a render, with their instances."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Material, Object, Scene
from mathutils.bvhtree import BVHTree

from ...core.ground.mesh_index import Shape, Solids
from ...core.maths.arrays import Floats
from ..blender.arrays import gather, positions
from ..blender.as_rendered import rendered_copy
from ..blender.materials import Substance, substance_of
from ..blender.scratch import scratch_scene

SURFACED = "CURVE", "FONT", "SURFACE"  # object types that Blender evaluates to a mesh instance
OWN_SPACE_DECIMALS = 9  # kept of a matrix in an object's own space, so that a move changes none


@dataclass
class SolidReader:
    """Reads the surfaces of objects that can bear a foot, and remembers the materials it met.

    Fog and water are left out. So is what is clear, unless it may be a stand-in for ground.
    """

    stand_ins: bool = False  # clear and unrendered surfaces count too
    own_space: bool = False  # solids are in each object's own space, and not in the world
    substances: dict[Material, Substance] = field(default_factory=dict)  # of the materials read

    def is_outdated(self) -> bool:
        """Whether any material that has been read has since become another substance."""
        try:
            return any(substance_of(each) is not was for each, was in self.substances.items())
        except ReferenceError:
            return True

    def read(self, objects: Iterable[Object], graph: Depsgraph) -> dict[Object, Solids]:
        """Each object's solids, with its instances, as this graph has evaluated them."""
        found: dict[Object, tuple[list[Shape], list[Any]]] = {obj: ([], []) for obj in objects}
        shapes: dict[int, Shape | None] = {}

        def add(owner: Object, shown: Object, mesh: Any, matrix: Any) -> None:
            if (key := mesh.as_pointer()) not in shapes:
                shapes[key] = self._shape(shown, mesh)
            if shape := shapes[key]:
                found[owner][0].append(shape)
                found[owner][1].append(np.array(matrix, float))

        for obj in found:
            if obj.type == "MESH" and (obj.show_instancer_for_render or not obj.is_instancer):
                evaluated = obj.evaluated_get(graph)
                mesh = evaluated.to_mesh() if obj.data.is_editmode else evaluated.data
                add(obj, evaluated, mesh, evaluated.matrix_world)
        for instance in graph.object_instances if any(map(has_instances, found)) else ():
            if instance.is_instance and (shown := instance.object).type == "MESH":
                owner = instance.parent.original
                if owner in found and not shown.find_armature():
                    add(owner, shown, shown.data, instance.matrix_world)
        return {obj: self._placed(obj, graph, *parts) for obj, parts in found.items()}

    def read_copies(
        self, objects: list[Object], scene: Scene, frames: Sequence[int]
    ) -> list[dict[Object, Solids]]:
        """Each object's solids as they render at each frame, whatever the viewport shows."""
        found = []
        with scratch_scene(scene) as scratch:
            copies = {rendered_copy(scratch, obj, scene): obj for obj in objects}
            for graph in map(scratch.evaluate, frames):
                shown = (
                    e for e in copies if self.stand_ins or not e.evaluated_get(graph).hide_render
                )
                solids = self.read(shown, graph)
                found.append({obj: solids.get(c) or Solids.joined([]) for c, obj in copies.items()})
        return found

    def _placed(
        self, obj: Object, graph: Depsgraph, shapes: list[Shape], places: list[Any]
    ) -> Solids:
        matrices = np.reshape(places, (-1, 4, 4))
        if self.own_space:
            to_own = np.linalg.pinv(np.array(obj.evaluated_get(graph).matrix_world, float))
            matrices = (to_own @ matrices).round(OWN_SPACE_DECIMALS)
        return Solids(shapes, matrices)

    def _shape(self, obj: Object, mesh: Any) -> Shape | None:
        if not mesh.polygons:
            return None
        triangles = gather(mesh.loop_triangles, "loops", 3, dtype=np.int32)
        minimum = Substance.CLEAR if self.stand_ins else Substance.SOLID
        bears = np.array([self._substance(e.material) >= minimum for e in obj.material_slots], bool)
        if not bears.all():
            slots = gather(mesh.loop_triangles, "material_index", dtype=np.int32)
            triangles = triangles[bears.take(slots, mode="clip")]
        corners = gather(mesh.attributes[".corner_vert"].data, "value", dtype=np.int32)
        # Euler's formula gives 1 for each open piece, and 2 for each closed one.
        euler = len(mesh.vertices) - len(mesh.edges) + len(mesh.polygons)
        closed = 2 * len(mesh.edges) == len(corners)
        shape = Shape(positions(mesh), corners[triangles], euler <= 1 + closed, closed)
        return shape if len(triangles) else None

    def _substance(self, material: Any) -> Substance:
        if not material:
            return Substance.SOLID
        if (material := material.original) not in self.substances:
            self.substances[material] = substance_of(material)
        return self.substances[material]


def has_instances(obj: Object) -> bool:
    """Whether Blender may evaluate an object to instances, besides any mesh of its own."""
    by_nodes = any(each.type == "NODES" for each in obj.modifiers)
    return obj.is_instancer or by_nodes or obj.type in SURFACED


def has_surface(obj: Any) -> bool:
    """Whether an object is of a kind that has a surface to stand on.

    A curve that is only a line or a round wire has none, since that is how paths are drawn.
    """
    if obj.type == "CURVE" and not any(each.type == "NODES" for each in obj.modifiers):
        curve = obj.data
        filled = curve.dimensions == "2D" and any(each.use_cyclic_u for each in curve.splines)
        swept = curve.extrude or (curve.bevel_mode == "OBJECT" and curve.bevel_object)
        return bool(swept or (filled and curve.fill_mode != "NONE"))
    is_fluid = any(getattr(each, "fluid_type", "") == "DOMAIN" for each in obj.modifiers)
    return (obj.type == "MESH" or has_instances(obj)) and not is_fluid


def search_tree(triangles: Floats) -> BVHTree:
    """A BVH tree of (triangles, 3, 3) corners."""
    points = triangles.reshape(-1, 3)
    faces = np.arange(len(points)).reshape(-1, 3)
    return BVHTree.FromPolygons(points.tolist(), faces.tolist(), all_triangles=True)
