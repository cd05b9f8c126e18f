"""Renders the manual's pictures of a path, a take and a crowd."""

import sys
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from tooling import extension

from pictures.demo_scene import add_block, add_camera_and_light, use_nodes

ops: Any = bpy.ops
INK = 0.9, 0.3, 0.03, 1


def begin(frames: int) -> Any:
    ops.wm.read_homefile(use_empty=True)
    scene: Any = bpy.context.scene
    scene.render.fps, scene.frame_end = 30, frames
    add_block("Floor", -100, 200, 0, 200, (0.1, 0.14, 0.19))
    add_camera_and_light()
    scene.camera.location, scene.camera.rotation_euler = (0, -17, 9.5), np.radians((62.5, 0, 0))
    scene.camera.data.lens, scene.cycles.max_bounces, scene.cycles.samples = 52, 1, 8
    scene.render.resolution_x, scene.render.resolution_y = 1000, 400
    scene.render.image_settings.file_format = "JPEG"
    ops.footfall.add_mannequin()
    return bpy.context.object


def add_line(points: Iterable[Any], kind: str = "POLY") -> Any:
    data: Any = bpy.data.curves.new("Path", "CURVE")
    data.dimensions, data.bevel_depth = "3D", 0.015
    data.materials.append(bpy.data.materials.new("Ink"))
    use_nodes(data.materials[0])
    data.materials[0].node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = INK
    spline, places = data.splines.new(kind), [(*(*point, 0)[:3], 1) for point in points]
    spline.points.add(len(places) - 1)
    spline.points.foreach_set("co", np.ravel(places))
    spline.use_endpoint_u, spline.order_u = True, 4
    curve = bpy.data.objects.new("Path", data)
    bpy.context.scene.collection.objects.link(curve)
    return curve


def render(path: Path, walker: Any, frames: Iterable[int] = ()) -> None:
    """Render the scene with a still copy of the walker at each of these frames."""
    scene, stills = bpy.context.scene, []
    for frame in frames:
        scene.frame_set(frame)
        posed = walker.children[0].evaluated_get(bpy.context.evaluated_depsgraph_get())
        stills.append(bpy.data.objects.new("Still", bpy.data.meshes.new_from_object(posed)))
        stills[-1].matrix_world = posed.matrix_world
    for still in stills:
        scene.collection.objects.link(still)
    walker.children[0].hide_render, scene.render.filepath = True, str(path)
    ops.render.render(write_still=True)


def path_picture(folder: Path) -> None:
    walker = begin(450)
    for step in range(4):
        west, top = 1.6 + 0.3 * step, 0.17 * (step + 1)
        add_block("Step", west, 0.3 if step < 3 else 3.5, top, 1.8, (0.2, 0.27, 0.34))
    line = (-5.8, 1.8), (-3.4, -1.8), (-0.8, 0), (1.3, 0), (2.5, 0, 0.7), (5.3, 0, 0.7)
    ops.object.select_all(action="DESELECT")
    walker.select_set(True)
    ops.footfall.walk_path(curve=add_line(line).name)
    render(folder / "path.jpg", walker, range(1, 430, 35))


def take_picture(folder: Path) -> None:
    walker, scene = begin(300), bpy.context.scene
    walker.location, walker.rotation_euler.z = (-5.6, 1.6, 0), 0.6
    ops.footfall.setup()
    live, takes = (
        import_module(f"{extension.MODULE}.scene.{name}")
        for name in ("live.registry", "directing.drive")
    )
    take = takes.DriveRecording(walker, scene, live.plan_cache_of(walker, scene))
    for frame, held in (
        (5, "FORWARD"),
        (70, "FORWARD LEFT"),
        (95, "FORWARD RUN"),
        (150, ""),
    ):
        take.steer(frame, held.split())
    last, trail = take.keep(190), []
    for frame in range(1, last, 3):
        scene.frame_set(frame)
        trail.append(walker.location[:])
    add_line(trail)
    render(folder / "take.jpg", walker, (1, 45, 70, 95, 115, 130, 143, 156, 170, last + 15))


def crowd_picture(folder: Path) -> None:
    walker = begin(100)
    ops.footfall.add_mannequin(height=1.62, bulk=1.2)
    other = bpy.context.object
    walker.select_set(True)
    street = add_line([(-9, -2), (-3, 3), (3, -2.5), (9, 2.5)], "NURBS")
    ops.footfall.make_crowd(curve=street.name, count=26, lanes=4)
    other.children[0].hide_render = True
    bpy.context.scene.frame_set(40)
    render(folder / "crowd.jpg", walker)


if __name__ == "__main__":
    extension.enable()
    for picture in (path_picture, take_picture, crowd_picture):
        picture(Path(sys.argv[1]))
    extension.leave(0)
