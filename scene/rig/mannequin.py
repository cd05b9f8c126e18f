"""Builds the mannequin's armature and mesh in the scene."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Material, Object
from bpy_extras.node_shader_utils import PrincipledBSDFWrapper

from ...core.mannequin.figure import Figure, Finish, Proportions, build_figure
from ...core.maths.arrays import Floats

NAME = "Mannequin"
BODY_TO_BLENDER = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])  # characters face -Y
COLOURS = {
    Finish.SHELL: (0.8, 0.76, 0.7, 1),
    Finish.JOINT: (0.035, 0.045, 0.06, 1),
    Finish.ACCENT: (0.9, 0.22, 0.03, 1),
}
ROUGHNESS = 0.45


def add_mannequin(context: Context, shape: Proportions) -> Object:
    """Add a mannequin at the 3D cursor, and return its armature, selected and active."""
    figure = build_figure(shape)
    to_local = BODY_TO_BLENDER * shape.height / figure.height
    for obj in list(context.view_layer.objects.selected):
        obj.select_set(False)
    armature = _armature(context, figure, to_local)
    skin = _skin(figure, to_local)
    context.collection.objects.link(skin)
    deform: Any = skin.modifiers.new("Armature", "ARMATURE")
    skin.parent = deform.object = armature
    armature.location = context.scene.cursor.location
    return armature


def _armature(context: Context, figure: Figure, to_local: Floats) -> Object:
    armature = bpy.data.objects.new(NAME, bpy.data.armatures.new(NAME))
    armature.data.display_type = "STICK"
    context.collection.objects.link(armature)
    armature.select_set(True)
    context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    bones = armature.data.edit_bones
    for each in figure.bones:
        bone = bones.new(each.name)
        bone.head, bone.tail = each.head @ to_local, each.tail @ to_local
        bone.parent = bones.get(each.parent)
    bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def _skin(figure: Figure, to_local: Floats) -> Object:
    parts = figure.parts
    starts = np.cumsum([0, *(len(part.surface.points) for part in parts)]).tolist()
    faces = [
        [start + corner for corner in face]
        for part, start in zip(parts, starts, strict=False)
        for face in part.surface.faces
    ]
    mesh = bpy.data.meshes.new(f"{NAME} Skin")
    mesh.from_pydata(np.vstack([part.surface.points for part in parts]) @ to_local, [], faces)
    mesh.shade_smooth()
    for finish in Finish:
        mesh.materials.append(_material(finish))
    mesh.polygons.foreach_set("material_index", [p.finish for p in parts for _ in p.surface.faces])

    skin = bpy.data.objects.new(mesh.name, mesh)
    for part, start, stop in zip(parts, starts, starts[1:], strict=False):
        for name, weights in part.weights.items():
            group = skin.vertex_groups.get(name) or skin.vertex_groups.new(name=name)
            every = np.broadcast_to(weights, stop - start)
            for weight in np.unique(every[every > 0]):
                group.add((start + np.flatnonzero(every == weight)).tolist(), weight, "REPLACE")
    return skin


def _material(finish: Finish) -> Material:
    name = f"Footfall {finish.name.title()}"
    if name not in bpy.data.materials:
        material = bpy.data.materials.new(name)
        shader = PrincipledBSDFWrapper(material, is_readonly=False)  # type: ignore[call-arg]
        shader.base_color, shader.roughness = COLOURS[finish][:3], ROUGHNESS
    return bpy.data.materials[name]
