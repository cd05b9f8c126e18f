"""Times walking on large ground and in large scenes."""

from functools import partial
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from benchmarks.bench import (
    FINGERED,
    active,
    bake_action,
    curves,
    drag,
    live,
    main,
    module,
    ops,
    play,
    select,
    show,
    show_edit,
    timed,
)


def walk_over(obj: Any, name: str, ground: Any, baseline: str, theirs: float) -> None:
    """Time a character on `ground`, which is in the scene but new to any live character."""
    scene, obj.footfall.enabled = bpy.context.scene, True
    select(obj)
    show(f"Go live on {name}", timed(partial(scene.frame_set, 125)), baseline, theirs)
    show_edit("Drag Step Length there", drag(obj.footfall.legs, "step_length"))
    show_edit("Drag that ground", drag(ground, "location", 3))
    curves(obj)[1].keyframe_points[0].co.y += 0.001
    cost = timed(partial(ops.footfall.bake, frame_end=1000))
    show("Bake 1,000 frames there", cost, "Bake Action", 1000 * bake_action(FINGERED), faster=True)


def resting() -> Any:
    bake_action(FINGERED)
    obj = live(1000)
    bpy.context.scene.frame_end, obj.footfall.enabled = 250, False
    return obj


def terrain() -> None:
    obj = resting()
    bpy.data.objects.remove(bpy.data.objects["Plane"])
    ops.mesh.primitive_grid_add(x_subdivisions=1000, y_subdivisions=1000, size=100)
    ground, points = active(), np.empty((1001**2, 3), np.float32)
    ground.data.vertices.foreach_get("co", points.ravel())
    points[:, 2] = 0.3 * np.sin(points[:, 1] / 3) + 0.02 * np.sin(points[:, :2] @ (3, 2))
    ground.data.vertices.foreach_set("co", points.ravel())
    ground.data.update()
    ground.location.x = 1
    graph = bpy.context.evaluated_depsgraph_get()
    theirs = timed(partial(BVHTree.FromObject, ground, graph))
    walk_over(obj, "two million triangles", ground, "Blender's search tree of them", theirs)


def rocks() -> None:
    obj, mesh = resting(), bpy.data.meshes.new("Scatter")
    places = np.random.default_rng(0).uniform(-50, 50, (10_000, 3)) * (1, 1, 0)
    mesh.from_pydata(places.tolist(), [], [])
    scatter = bpy.data.objects.new("Scatter", mesh)
    bpy.context.scene.collection.objects.link(scatter)
    ops.mesh.primitive_ico_sphere_add(subdivisions=3, radius=0.12)
    active().parent, scatter.instance_type, scatter.location.x = scatter, "VERTS", 1
    graph = bpy.context.evaluated_depsgraph_get()
    theirs = timed(lambda: [each.matrix_world.copy() for each in graph.object_instances], 3)
    walk_over(obj, "10,000 instanced rocks", scatter, "Listing them", theirs)


def grass() -> None:
    """Time a walk through 400,000 loose blades in one mesh, as an applied scatter leaves them."""
    obj, mesh, count = resting(), bpy.data.meshes.new("Grass"), 400_000
    rng = np.random.default_rng(0)
    way = np.exp(1j * rng.uniform(0, 6.3, (count, 1)))
    flat = rng.uniform((-5, -45), (5, 5), (count, 1, 2)) @ (1, 1j) + way * (-0.005, 0.005, 0.1j)
    points = np.stack([flat.real, flat.imag, np.tile((0, 0, 0.25), (count, 1))], -1)
    mesh.from_pydata(
        points.reshape(-1, 3).tolist(), [], np.arange(3 * count).reshape(-1, 3).tolist()
    )
    meadow = bpy.data.objects.new("Grass", mesh)
    bpy.context.scene.collection.objects.link(meadow)
    meadow.location.x = 1
    theirs = timed(partial(BVHTree.FromObject, meadow, bpy.context.evaluated_depsgraph_get()))
    walk_over(obj, "400,000 blades of grass", meadow, "Blender's search tree of them", theirs)


def waves() -> None:
    obj = resting()
    bpy.data.objects.remove(bpy.data.objects["Plane"])
    ops.mesh.primitive_grid_add(x_subdivisions=100, y_subdivisions=100, size=100)
    ground = active()
    ground.modifiers.new("Smooth", "SUBSURF")
    ground.modifiers.new("Wave", "WAVE").height, ground.location.x = 0.05, 1
    obj.footfall.enabled = True
    show_edit("Go live on 320,000 triangles that deform", timed(partial(play, 125, 125)))
    show_edit("List their trouble spots", timed(obj.footfall.trouble))
    show_edit("Drag Step Length there", drag(obj.footfall.legs, "step_length"))
    show_edit("Drag that ground", drag(ground, "location", 3))


def deck() -> None:
    obj, floor = live(250), bpy.data.objects["Plane"]
    for frame in (1, 250):
        floor.location.x = frame / 100
        floor.keyframe_insert("location", frame=frame)
    obj.parent = floor
    bpy.context.scene.frame_set(125)
    show_edit("Drag Step Length on moving ground", drag(obj.footfall.legs, "step_length"))


def many_objects() -> None:
    obj, scene = resting(), bpy.context.scene
    ops.mesh.primitive_cube_add(size=0.5, location=(50, 50, 0))
    cubes = [active().copy() for _ in range(5000)]
    for index, cube in enumerate(cubes):
        cube.location.xy = 20 + index % 70, index // 70
        scene.collection.objects.link(cube)
        for frame in (1, 250) if index < 500 else ():
            cube.location.z = frame / 250
            cube.keyframe_insert("location", frame=frame)

    def add() -> None:
        scene.collection.objects.link(bpy.data.objects.new("Empty", None))
        bpy.context.view_layer.update()

    def costs() -> dict[str, float]:
        play(1, 2)
        return {
            "A frame": timed(partial(play, 1, 10), 7) / 10,
            "Move one": drag(cubes[-1], "location", 25),
            "Add one": timed(add, 7),
        }

    idle, handlers = costs(), module("scene.handlers")
    handlers.unregister()
    without = costs()
    handlers.register()
    obj.footfall.enabled = True
    show_edit("Go live among 5,000 objects, 500 of which move", timed(partial(play, 1, 1)))
    for who, found in (("no character", idle), ("one", costs())):
        for work, cost in found.items():
            show(f"{work} among them, with {who}", cost, "With no handlers", without[work])


if __name__ == "__main__":
    main(terrain, rocks, grass, waves, deck, many_objects)
