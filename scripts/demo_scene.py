"""The demo itself, for a Python that has bpy. It uses Footfall as any script would."""

import sys
from pathlib import Path
from typing import Any

import extension
import numpy as np

extension.isolate()

import bpy  # noqa: E402
from bpy_extras.node_shader_utils import PrincipledBSDFWrapper  # noqa: E402

FPS = 30
SPEEDS = ((0, 0), (0.7, 0), (1.6, 1.3), (5.6, 1.3), (7.0, 3.6), (7.8, 3.6), (9.6, 0), (11, 0))
PICTURED = (0.2, 1.95, 2.95, 4.0, 5.05, 6.05, 6.8, 7.32, 7.86, 8.5, 10.5)  # seconds


def add_ground() -> None:
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=240, y_subdivisions=240, size=60)
    ground: Any = bpy.context.object
    ground.name = "Ground"
    for vertex in ground.data.vertices:
        x, y, _ = vertex.co
        vertex.co.z = 0.4 * np.exp(-(((x + 3.2) / 2.0) ** 2) - (y / 5) ** 2)
    ground.data.shade_smooth()
    material = bpy.data.materials.new("Ground")
    shader: Any = PrincipledBSDFWrapper(material, is_readonly=False)  # type: ignore[call-arg]
    shader.base_color, shader.roughness, shader.specular = (0.13, 0.19, 0.25), 1, 0
    ground.data.materials.append(material)


def add_walker() -> Any:
    """Only the object's place is keyed, on a flat path; Footfall does the rest."""
    ops: Any = bpy.ops
    ops.footfall.add_mannequin()
    walker: Any = bpy.context.object
    walker.rotation_euler.z = np.radians(65)
    seconds = np.arange(bpy.context.scene.frame_end) / FPS
    travelled = np.cumsum(np.interp(seconds, *np.transpose(SPEEDS))) / FPS
    for frame, distance in enumerate(travelled, 1):
        walker.location = distance - 7.6, -0.9 * np.sin(distance / 2.5), 0
        walker.keyframe_insert("location", frame=frame)
    ops.footfall.setup()
    return walker


def add_camera_and_light() -> None:
    scene: Any = bpy.context.scene
    bpy.ops.object.camera_add(location=(0, -22, 4.6), rotation=(np.radians(80.6), 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.lens = 47
    bpy.ops.object.light_add(type="SUN", rotation=np.radians((48, 0, 35)).tolist())
    sun: Any = bpy.context.object.data
    sun.energy, sun.angle = 3.2, 0.12
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color = (0.5, 0.55, 0.62)
    scene.render.engine, scene.cycles.samples = "CYCLES", 16
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = 1800, 400


def render_poses(walker: Any, path: Path) -> None:
    scene: Any = bpy.context.scene
    skin = walker.children[0]
    for second in PICTURED:
        scene.frame_set(1 + round(second * FPS))
        posed = skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
        copy = bpy.data.objects.new("Pose", bpy.data.meshes.new_from_object(posed))
        copy.matrix_world = posed.matrix_world
        scene.collection.objects.link(copy)
    skin.hide_render, scene.render.filepath = True, str(path)
    bpy.ops.render.render(write_still=True)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    extension.enable()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, ops = bpy.context.scene, vars(bpy)["ops"]
    scene.render.fps, scene.frame_end = FPS, SPEEDS[-1][0] * FPS
    add_ground()
    add_camera_and_light()
    walker = add_walker()
    ops.footfall.bake()
    ops.wm.save_as_mainfile(filepath=str(folder / "demo.blend"), compress=True)
    ops.export_scene.gltf(filepath=str(folder / "demo.glb"), export_animation_mode="ACTIVE_ACTIONS")
    render_poses(walker, folder / "demo.png")
    print(f"\nLeft demo.blend, demo.glb and demo.png in {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
    extension.leave(0)
