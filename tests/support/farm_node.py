"""Renders the shot of `render_scenes`, and notes the poses that the engine is given."""

import bpy
from checks.render_scenes import NAMES
from stage import joints

BONES = ("head", "hand.L", "fingers.L", "foot.L", "foot.R")


def poses(graph):
    return [joints(bpy.data.objects[name], graph, BONES).tolist() for name in NAMES]


def render(scene, frames):
    """By frame. Each is a render of its own."""
    seen = {}

    class Witness(bpy.types.RenderEngine):
        bl_idname = bl_label = "Witness"

        def render(self, graph):
            seen[graph.scene.frame_current] = poses(graph)

    bpy.utils.register_class(Witness)
    try:
        bpy.data.scenes["Shot"].render.engine = "Witness"
        for frame in frames:
            scene.frame_start = scene.frame_end = frame
            bpy.ops.render.render(animation=True, scene=scene.name)
    finally:
        bpy.utils.unregister_class(Witness)
    return seen
