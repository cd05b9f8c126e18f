"""Renders the pictures of a pin, a jump, a crouch and a rocking deck, for docs/footsteps.md."""

import sys
from collections.abc import Iterable
from importlib import import_module
from math import radians, sin
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix
from tooling import extension

ops: Any = bpy.ops
FPS, WIDTH = 30, 1100
BLOCK, MARK, PINNED = (0.2, 0.27, 0.34, 1), (0.45, 0.55, 0.68, 1), (0.9, 0.22, 0.03, 1)


def add_block(west: float, east: float, top: float, depth: float = 1.6, thick: float = 2) -> Any:
    ops.mesh.primitive_cube_add(size=1)
    block: Any = bpy.context.object
    middle = (west + east) / 2, 0, top - thick / 2
    block.data.transform(Matrix.LocRotScale(middle, None, (east - west, depth, thick)))
    block.data.materials.append(bpy.data.materials.new("Block"))
    block.active_material.diffuse_color = BLOCK
    return block


def add_walker(places: dict[int, float], height: float = 0) -> Any:
    """Start a scene with a live mannequin. `places` maps frames to how far east it is."""
    ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = FPS
    ops.footfall.add_mannequin()
    walker: Any = bpy.context.object
    walker.rotation_euler.z = radians(90)
    for frame, east in places.items():
        walker.location = east, 0, height
        walker.keyframe_insert("location", frame=frame)
    for curve in walker.animation_data.action.layers[0].strips[0].channelbags[0].fcurves:
        for point in curve.keyframe_points:
            point.interpolation = "LINEAR"
    ops.footfall.setup()
    return walker


def render(path: Path, moving: list[Any], stills: Iterable[tuple[float, float]], view: Any) -> None:
    """Render still copies of the moving objects side by side.

    Each of `stills` is a frame, and how far east to move its copy. `view` is the picture's middle,
    width and height in metres, and the camera's tilt in degrees.
    """
    scene: Any = bpy.context.scene
    copies = []
    for frame, east in stills:
        scene.frame_set(int(frame), subframe=frame % 1)
        for posed in (each.evaluated_get(bpy.context.evaluated_depsgraph_get()) for each in moving):
            copies.append(bpy.data.objects.new("Still", bpy.data.meshes.new_from_object(posed)))
            copies[-1].matrix_world = Matrix.Translation((east, 0, 0)) @ posed.matrix_world
    for copy in copies:
        copy.footfall.not_ground = True  # type: ignore[attr-defined]
        scene.collection.objects.link(copy)
    for each in moving:
        each.hide_render = True
    middle, width, height, tilt = view
    ops.object.camera_add()
    scene.camera = camera = bpy.context.object
    camera.data.type, camera.data.ortho_scale = "ORTHO", width
    turn = Matrix.Rotation(radians(90 - tilt), 4, "X")
    camera.matrix_world = Matrix.Translation(middle) @ turn @ Matrix.Translation((0, 0, 20))
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color, scene.view_settings.view_transform = (0.3, 0.36, 0.44), "Standard"
    scene.render.engine, scene.display.shading.studio_light = "BLENDER_WORKBENCH", "paint.sl"
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, round(WIDTH * height / width)
    scene.render.image_settings.file_format = "JPEG"
    scene.render.filepath = str(path)
    ops.render.render(write_still=True)


def pin(folder: Path) -> None:
    walker = add_walker({1: -2, 301: 10})
    add_block(-1, 7, 0, 2.2, 0.1)
    ops.object.select_all(action="DESELECT")
    bpy.context.view_layer.objects.active = walker
    ops.footfall.pin_footstep(frame=125, foot="RIGHT")
    handle: Any = bpy.context.object
    handle.location.y -= 0.38
    handle.rotation_euler.z -= 0.5
    bpy.context.view_layer.update()
    live, reports = (
        import_module(f"{extension.MODULE}.scene.{each}")
        for each in ("live.registry", "analysis.reports")
    )
    for outline in reports.trail(live.plan_cache_of(walker, bpy.context.scene), 50, 205).outlines:
        mesh: Any = bpy.data.meshes.new("Footprint")
        mesh.from_pydata(outline[:-1] + (0, 0, 0.002), [], [range(len(outline) - 1)])
        mesh.materials.append(bpy.data.materials.new("Footprint"))
        mesh.materials[0].diffuse_color = PINNED if outline[:, 1].min() < -0.45 else MARK
        mark: Any = bpy.data.objects.new("Footprint", mesh)
        mark.footfall.not_ground = True
        bpy.context.scene.collection.objects.link(mark)
    stills = (60, 0), (handle.footfall.pin.frame - 3, 0), (195, 0)
    render(folder / "pin.jpg", walker.children, stills, ((3, 0, 0.6), 7.5, 2.6, 38))


def jump(folder: Path) -> None:
    walker = add_walker({70: 0, 85: 0.9, 205: 15}, 0.9)
    for block in ((-5, 3.6, 0.9), (5.6, 9, 0.9), (9, 20, 0)):
        add_block(*block)
    walker.footfall.jump.auto = True
    jump = walker.footfall.jumps.add()
    jump.frame, jump.height = 30, 0.4
    stills = [
        (23, -3.3),
        (38, -2.2),
        (52, -1.1),
        *((f, 0) for f in (102, 110, 117, 126, 148, 160, 170, 178)),
    ]
    render(folder / "jump.jpg", walker.children, stills, ((4.4, 0, 1.6), 17, 3.7, 0))


def crouch(folder: Path) -> None:
    walker = add_walker({1: 0, 301: 10})
    add_block(-5, 20, 0)
    for frame, walker.footfall.movement.crouch in ((40, 0), (90, 1), (150, 1), (200, 0)):
        walker.keyframe_insert("footfall.movement.crouch", frame=frame)
    render(
        folder / "crouch.jpg",
        walker.children,
        ((f, 0) for f in range(30, 220, 30)),
        ((4, 0, 0.9), 7.5, 2.1, 0),
    )


def deck(folder: Path) -> None:
    walker, boat = add_walker({1: 0}), add_block(-0.8, 0.8, 0, thick=0.2)
    for frame in range(0, 130, 4):
        boat.rotation_euler.y, boat.location.z = 0.22 * sin(frame / 16), 0.15 * sin(frame / 11)
        for path in ("rotation_euler", "location"):
            boat.keyframe_insert(path, frame=frame)
    walker.parent = boat
    walker.rotation_euler.z = 0
    stills = ((frame, 1.9 * place) for place, frame in enumerate((25, 45, 62, 76)))
    render(folder / "deck.jpg", [boat, *walker.children], stills, ((2.85, 0, 0.8), 7.8, 2.6, 5))


if __name__ == "__main__":
    extension.enable()
    for picture in (pin, jump, crouch, deck):
        picture(Path(sys.argv[1]))
    extension.leave(0)
