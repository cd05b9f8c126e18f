"""Renders the picture of every preset, for docs/presets.md."""

import sys
from importlib import import_module
from math import radians
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix
from tooling import extension

from pictures.demo_scene import use_nodes

COLUMNS, WIDTH, HEIGHT = 3, 3.7, 2.35  # metres for each preset
POSES = (0.02, 75), (0.33, 75), (0.72, 25)  # the phase, and degrees from facing the camera
INK = 0.02, 0.025, 0.035, 1


def add_still(data: Any, matrix: Matrix) -> None:
    obj = bpy.data.objects.new("Still", data)
    obj.matrix_world = matrix
    bpy.context.scene.collection.objects.link(obj)


def add_preset(walker: Any, name: str, corner: Matrix, ink: Any) -> None:
    ops: Any = bpy.ops
    ops.footfall.apply_preset(preset=name)
    for place, (phase, turn) in enumerate(POSES):
        walker.footfall.preview.scrub = phase
        posed = walker.children[0].evaluated_get(bpy.context.evaluated_depsgraph_get())
        stand = corner @ Matrix.Translation((0.72 + 1.12 * place, 0, 0.36))
        add_still(
            bpy.data.meshes.new_from_object(posed), stand @ Matrix.Rotation(radians(turn), 4, "Z")
        )
    label: Any = bpy.data.curves.new(name, "FONT")
    label.body, label.size, label.align_x = name, 0.2, "CENTER"
    label.materials.append(ink)
    add_still(
        label,
        corner @ Matrix.Translation((WIDTH / 2, 0, 0.1)) @ Matrix.Rotation(radians(90), 4, "X"),
    )


def render(rows: int, path: str) -> None:
    scene: Any = bpy.context.scene
    middle = COLUMNS * WIDTH / 2, -20, -rows * HEIGHT / 2
    bpy.ops.object.camera_add(location=middle, rotation=(radians(90), 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", COLUMNS * WIDTH
    bpy.ops.object.light_add(type="SUN", rotation=(radians(62), 0, radians(25)))
    scene.objects["Sun"].data.energy = 2.2
    scene.world = bpy.data.worlds.new("Sky")
    use_nodes(scene.world)
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.3, 0.36, 0.44, 1)
    scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", 12, 1
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x = 1400
    scene.render.resolution_y = round(1400 * rows * HEIGHT / (COLUMNS * WIDTH))
    scene.render.image_settings.file_format, scene.render.filepath = "JPEG", path
    bpy.ops.render.render(write_still=True)


def main(path: str) -> None:
    extension.enable()
    ops: Any = bpy.ops
    ops.wm.read_homefile(use_empty=True)
    ops.footfall.add_mannequin()
    walker: Any = bpy.context.object
    ops.footfall.setup()
    bpy.context.scene.frame_set(60)
    ink: Any = bpy.data.materials.new("Ink")
    use_nodes(ink)
    ink.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = INK
    names = import_module(f"{extension.MODULE}.scene.reading.presets").NAMES
    for place, name in enumerate(names):
        row, column = divmod(place, COLUMNS)
        add_preset(walker, name, Matrix.Translation((column * WIDTH, 0, -(row + 1) * HEIGHT)), ink)
    walker.children[0].hide_render = True
    render(-(-len(names) // COLUMNS), path)


if __name__ == "__main__":
    main(str(Path(sys.argv[1], "presets.jpg")))
    extension.leave(0)
