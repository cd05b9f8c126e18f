"""Builds, bakes, exports and renders the demo. It uses Footfall as any script would."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy_extras.node_shader_utils import PrincipledBSDFWrapper
from tooling import extension

FPS = 30
# Second, and metres a second: start, walk, slow for the stairs, run and stop.
SPEEDS = (
    *((0, 0), (0.7, 0), (1.5, 1.2), (3.4, 1.2), (4.1, 0.62)),
    *((6.6, 0.62), (8, 3.3), (8.4, 3.3), (9.8, 0), (11.5, 0)),
)
PICTURED = (0.2, 2.33, 3.33, 4.9, 6.1, 7.25, 7.72, 8.12, 8.62, 11.2)  # seconds
START = -6.3 + 1.5j
TURN = (0.8, 2.8), (-0.95, 0)  # metres gone, and the heading there
STAIRS_AT, TREAD, RISE, STEPS = -3.0, 0.3, 0.17, 5


def use_nodes(owner: Any) -> None:
    """Give a world or a material its nodes. Blender 5 has done so, and warns if it is asked to."""
    if not owner.node_tree:
        owner.use_nodes = True


def add_block(name: str, west: float, length: float, top: float, depth: float, colour: Any) -> None:
    middle = west + length / 2, 0, top - 1
    bpy.ops.mesh.primitive_cube_add(size=1, location=middle, scale=(length, depth, 2))
    block: Any = bpy.context.object
    block.name = name
    block.data.materials.append(bpy.data.materials.new(name))
    shader: Any = PrincipledBSDFWrapper(block.active_material, is_readonly=False)  # type: ignore[call-arg]
    shader.base_color, shader.roughness, shader.specular = colour, 1, 0


def add_ground() -> None:
    add_block("Floor", -100, 200, 0, 200, (0.1, 0.14, 0.19))
    for step in range(STEPS):
        west, length = STAIRS_AT + step * TREAD, TREAD if step < STEPS - 1 else 10
        add_block("Step", west, length, (step + 1) * RISE, 1.8, (0.2, 0.27, 0.34))


def add_walker() -> Any:
    """Add a mannequin with only its location keyed, on a flat path. Footfall does the rest."""
    ops: Any = bpy.ops
    ops.footfall.add_mannequin()
    walker: Any = bpy.context.object
    steps = np.interp(np.arange(bpy.context.scene.frame_end) / FPS, *np.transpose(SPEEDS)) / FPS
    heading = np.interp(np.cumsum(steps), *TURN)
    places = START + np.cumsum(steps * np.exp(1j * heading))
    walker.rotation_euler.z = heading[0] + np.pi / 2
    for frame, place in enumerate(places, 1):
        walker.location = place.real, place.imag, 0
        walker.keyframe_insert("location", frame=frame)
    ops.footfall.setup()
    return walker


def add_camera_and_light() -> None:
    scene: Any = bpy.context.scene
    bpy.ops.object.camera_add(location=(-0.8, -19, 4.6), rotation=(np.radians(80.2), 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.lens = 56
    bpy.ops.object.light_add(type="SUN", rotation=np.radians((48, 0, 35)).tolist())
    sun: Any = bpy.context.object.data
    sun.energy, sun.angle = 2.6, 0.12
    scene.world = bpy.data.worlds.new("Sky")
    use_nodes(scene.world)
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.5, 0.55, 0.62, 1)
    scene.render.engine, scene.cycles.samples = "CYCLES", 16
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = 1600, 500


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
    print("Walking, baking, exporting and rendering...", flush=True)
    with import_module(f"{extension.MODULE}.command.quiet").quiet_stdout():
        make_demo(folder)
    print(f"Left demo.blend, demo.glb and demo.png in {folder}")


def make_demo(folder: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    ops: Any = bpy.ops
    scene.render.fps, scene.frame_end = FPS, round(SPEEDS[-1][0] * FPS)
    add_ground()
    add_camera_and_light()
    walker = add_walker()
    ops.footfall.bake()
    ops.wm.save_as_mainfile(filepath=str(folder / "demo.blend"), compress=True)
    ops.export_scene.gltf(filepath=str(folder / "demo.glb"), export_animation_mode="ACTIVE_ACTIONS")
    render_poses(walker, folder / "demo.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
    extension.leave(0)
