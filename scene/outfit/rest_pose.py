"""Evaluates what a character wears in its rest pose, and finds the bones that move each vertex."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import bpy
import numpy as np
from bpy.types import Bone, Mesh, Object, Scene
from mathutils import Matrix
from mathutils.bvhtree import BVHTree
from mathutils.interpolate import poly_3d_calc

from ...core.maths.arrays import Floats, Ints
from ...core.maths.transforms import transform_points
from ...core.rig.skeleton import Skeleton
from ..blender.arrays import gather, positions
from ..blender.as_rendered import SUBDIVIDERS, show_as_rendered
from ..blender.copies import copy_together
from ..blender.scratch import Scratch
from ..reading.motion_sources import lineage
from ..reading.surfaces import has_instances
from .members import bone_carrying, deformers_of, leaders_of

NAME = "Footfall Scratch"


class RestMesh:
    """One thing that is worn, as a mesh at rest."""

    def __init__(self, obj: Object, armature: Object, holder: Object, matrix: Floats) -> None:
        """`holder` has the mesh, and names its vertex groups, which nodes may reorder."""
        self.obj, self.matrix = obj, matrix  # the matrix goes to armature space
        self.mesh: Any = holder.data
        self._groups = holder.vertex_groups.keys()
        self.armature, self.is_skinned = armature, is_skinned(obj, armature)
        self.bone = "" if self.is_skinned else bone_carrying(obj, armature)
        self.under: list[RestMesh] = []  # the skins that move any vertices with no weights

    @cached_property
    def points(self) -> Floats:
        """The positions of the vertices, in armature space."""
        return transform_points(self.matrix, positions(self.mesh))

    def weights(self, vertices: Ints, skeleton: Skeleton) -> Floats:
        """The (vertices, bones) weights of these vertices. A row of zeros follows no bone."""
        weights = np.zeros((len(vertices), len(skeleton.names)), np.float32)
        if self.is_skinned:
            groups = enumerate(self._groups)
            bones = {k: skeleton.index[name] for k, name in groups if name in skeleton.index}
            every = self.mesh.vertices
            for row, vertex in enumerate(vertices.tolist()):
                for member in every[vertex].groups:
                    if (bone := bones.get(member.group)) is not None:
                        weights[row, bone] = member.weight
            weights *= skeleton.deforms
        bare = ~weights.any(1)
        if self.under and bare.any():
            points = self.points[vertices[bare]]
            found = [each.weights_near(points, skeleton) for each in self.under]
            nearest = np.argmin([distances for _, distances in found], 0)
            weights[bare] = np.array([each for each, _ in found])[nearest, range(len(nearest))]
        elif self.bone:
            weights[:, skeleton.index[self.bone]] = 1
        return weights

    def weights_near(self, points: Floats, skeleton: Skeleton) -> tuple[Floats, Floats]:
        """The weights on the surface where it is nearest to each point, and the distance to it."""
        nearest = map(self._tree.find_nearest, points.tolist())
        places, _, faces, distances = zip(*nearest, strict=True)
        corners = self._triangles[list(faces)]
        shares = list(map(poly_3d_calc, self.points[corners].tolist(), places))
        vertices, which = np.unique(corners.ravel(), return_inverse=True)
        own = self.weights(vertices, skeleton)
        own /= np.maximum(own.sum(1, keepdims=True), 1e-9)
        return np.einsum("pc,pcb->pb", shares, own[which.reshape(-1, 3)]), np.array(distances)

    @cached_property
    def _triangles(self) -> Ints:
        return gather(self.mesh.loop_triangles, "vertices", 3, dtype=np.int32)

    @cached_property
    def _tree(self) -> BVHTree:
        return BVHTree.FromPolygons(self.points.tolist(), self._triangles.tolist())


class RestPose:
    """Copies of a character's things in a scratch scene, with no pose and as at frame 0.

    Modifiers are on as in a render. Subdivision goes no further than `levels`, if that is given,
    and otherwise is as in the viewport.
    """

    def __init__(
        self,
        scratch: Scratch,
        armature: Object,
        worn: Sequence[Object],
        scene: Scene,
        levels: int = -1,
    ) -> None:
        self._scratch, self._armature, self._worn = scratch, armature, worn
        carriers = set(leaders_of(armature))
        needed = (each for obj in worn for each in (obj, *leaders_of(obj)) if each not in carriers)
        self.copies = copy_together(dict.fromkeys((armature, *needed)), scratch.keep)
        for original, copy in self.copies.items():
            scratch.scene.collection.objects.link(copy)
            copy.hide_viewport = False
            show_as_rendered(scratch, copy, scene)
            for ours, theirs in zip(copy.modifiers, original.modifiers, strict=True):
                _set_for_rest(ours, theirs, self.copies[armature], levels)
        rig = self.copies[armature]
        rig.animation_data_clear()
        if not all(rig.scale[:]):  # on this frame it has vanished
            rig.scale = 1, 1, 1
        rig.data = scratch.keep(rig.data.copy())
        rig.data.pose_position = "REST"
        for bone in rig.pose.bones:  # drivers read the pose even in Rest Position
            bone.matrix_basis = Matrix()
        self._pieces: dict[Object, RestMesh] = {}

    def piece(self, obj: Object) -> RestMesh:
        """One worn object as a mesh at rest, which is evaluated only once."""
        if obj not in self._pieces:
            armature, copy = self._armature, self.copies[obj]
            mesh, graph = self.mesh_of(copy), self._scratch.evaluate(0)
            rig, own = (each.evaluated_get(graph) for each in (self.copies[armature], copy))
            matrix = np.linalg.pinv(np.array(rig.matrix_world)) @ np.array(own.matrix_world)
            chain = _own_lineage(obj, armature)
            if not any(each.constraints or each.parent_type != "OBJECT" for each in chain):
                matrix = to_armature(obj, armature)
            piece = self._pieces[obj] = RestMesh(obj, armature, self._holder(mesh), matrix)
            piece.under = [e for e in map(self.piece, self._skins_under(piece)) if e.mesh.polygons]
        return self._pieces[obj]

    def mesh_of(self, copy: Object) -> Mesh:
        """A new mesh of a copy, with its modifiers, shape keys and instances applied."""
        scratch, graph = self._scratch, self._scratch.evaluate(0)
        instances = graph.object_instances if has_instances(copy) else ()
        if copy.type != "MESH" or any(e.parent and e.parent.original == copy for e in instances):
            copy, graph = _realizer(scratch, copy), scratch.evaluate(0)
        mesh = bpy.data.meshes.new_from_object(
            copy.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
        )
        return scratch.keep(mesh)

    def _holder(self, mesh: Mesh) -> Object:
        return self._scratch.keep(bpy.data.objects.new(NAME, mesh))

    def _skins_under(self, piece: RestMesh) -> Iterable[Object]:
        """The meshes whose weights move a piece that has none. This may set the piece's `bone`.

        A piece that only a lattice or a hook bends goes with that one's bone, or the nearest skin.
        """
        deformers = [each for each in deformers_of(piece.obj) if each in self.copies]
        meshes = [e for e in deformers if e.type == "MESH" and piece.obj not in leaders_of(e)]
        if meshes or piece.bone or piece.is_skinned or not deformers:
            return meshes
        piece.bone = next(filter(None, (bone_carrying(e, self._armature) for e in deformers)), "")
        return () if piece.bone else (e for e in self._worn if is_skinned(e, self._armature))


def is_skinned(obj: Object, armature: Object) -> bool:
    """Whether the armature moves an object by that object's own vertex groups."""
    by_groups = obj.type == "MESH" and armature in deformers_of(obj)
    return by_groups and not parent_bone_of(obj)


def plain_rest_mesh(obj: Object, armature: Object) -> RestMesh | None:
    """An object's stored mesh if that is its rest shape, or None if it needs evaluating."""
    keys = getattr(obj.data, "shape_keys", None)
    shaped = keys and (
        keys.animation_data
        or obj.show_only_shape_key
        or not keys.use_relative
        or any(each.value and not each.mute for each in keys.key_blocks[1:])
    )
    modifiers: Any = obj.modifiers
    modified = any(each.type != "ARMATURE" or each.object != armature for each in modifiers)
    direct = is_skinned(obj, armature) or (parent_bone_of(obj) and obj.parent == armature)
    if obj.type != "MESH" or shaped or modified or obj.constraints or not direct:
        return None
    return RestMesh(obj, armature, obj, to_armature(obj, armature))


def parent_bone_of(obj: Object) -> Bone | None:
    """The bone that an object is parented to, if any."""
    hangs = obj.parent_type == "BONE" and obj.parent and obj.parent.type == "ARMATURE"
    return obj.parent.data.bones.get(obj.parent_bone) if hangs else None


def to_armature(obj: Object, armature: Object) -> Floats:
    """The matrix from an object's space to the armature's, at rest.

    It is made from local matrices, since world matrices round differently on each frame.
    """
    up, down = list(lineage(obj)), list(lineage(armature))
    while up and down and up[-1] == down[-1]:
        del up[-1], down[-1]
    mesh_side, armature_side = np.eye(4), np.eye(4)
    for line, product in ((up, mesh_side), (down, armature_side)):
        for each in line:
            inverse = each.matrix_parent_inverse if each.parent else Matrix()
            if bone := parent_bone_of(each):
                inverse = bone.matrix_local @ Matrix.Translation((0, bone.length, 0)) @ inverse
            product[:] = np.array(inverse @ each.matrix_basis) @ product
    return np.linalg.solve(armature_side, mesh_side)


def _own_lineage(obj: Object, armature: Object) -> set[Object]:
    """An object and its parents, less the armature and its parents."""
    return set(lineage(obj)).difference(lineage(armature))


def _set_for_rest(modifier: Any, original: Any, rig: Object, levels: int) -> None:
    if modifier.type == "ARMATURE" and modifier.object == rig:
        modifier.show_viewport = False
    elif modifier.type in SUBDIVIDERS and levels < 0:
        modifier.show_viewport, modifier.levels = original.show_viewport, original.levels
    elif modifier.type in SUBDIVIDERS:
        modifier.levels = min(modifier.levels, max(levels, original.levels))


def _realizer(scratch: Scratch, source: Object) -> Object:
    """An object whose mesh is all the surface that the source shows, in the source's space."""
    tree: Any = scratch.keep(bpy.data.node_groups.new(NAME, "GeometryNodeTree"))
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    kinds = "GeometryNodeObjectInfo", "GeometryNodeRealizeInstances", "NodeGroupOutput"
    info, realize, output = map(tree.nodes.new, kinds)
    info.inputs["Object"].default_value = source
    tree.links.new(info.outputs["Geometry"], realize.inputs[0])
    tree.links.new(realize.outputs[0], output.inputs[0])
    realizer: Any = scratch.add(NAME, bpy.data.meshes.new(NAME))
    realizer.modifiers.new(NAME, "NODES").node_group = tree
    return realizer
