"""The timings themselves, for a Python that has bpy."""

import time
from collections.abc import Callable
from typing import Any

import extension
import numpy as np

extension.isolate()

import bpy  # noqa: E402

ops: Any = bpy.ops
FPS, CROWD = 30, 100


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The best, in milliseconds."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        costs.append(time.perf_counter() - start)
    return 1000 * min(costs)


def show(work: str, cost: float, against: str = "") -> None:
    print(
        f"| {work} | {cost:.3g} ms | {against} |"
        if cost < 1000
        else f"| {work} | {cost / 1000:.1f} s | {against} |"
    )


def walker(frames: int) -> Any:
    """A mannequin, not yet set up, that is keyed to cross a floor."""
    ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_end = FPS, frames
    ops.mesh.primitive_plane_add(size=2000)
    ops.footfall.add_mannequin()
    obj: Any = bpy.context.object
    for frame in (1, frames):
        obj.location.y = -1.2 * (frame - 1) / FPS
        obj.keyframe_insert("location", frame=frame)
    return obj


def set_up() -> None:
    for levels in (0, 2):
        skin = walker(250).children[0]
        if levels:
            skin.modifiers.new("Dense", "SUBSURF").levels = levels
        count = len(skin.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices)
        show(f"Set Up, {count:,} vertices", timed(ops.footfall.setup))


def bake() -> None:
    for frames in (1000, 10_000):
        costs = []
        for _ in range(3):
            obj = walker(frames)
            bpy.data.objects.remove(obj.children[0])  # Bake Action would pay for the skin too
            ops.footfall.setup()
            costs.append(timed(ops.footfall.bake))
        theirs = timed(
            lambda: ops.nla.bake(frame_end=1000, only_selected=False, visual_keying=True)
        )
        show(
            f"Bake {frames:,} frames",
            min(costs),
            f"{theirs * frames / 1000 / min(costs):.0f} times as fast as Bake Action",
        )


def sliders() -> None:
    for frames in (250, 2500):
        obj = walker(frames)
        ops.footfall.setup()
        bpy.context.scene.frame_set(frames // 2)
        for name in ("step_height", "step_length"):

            def drag(legs: Any = obj.footfall.legs, name: str = name) -> None:
                setattr(legs, name, getattr(legs, name) * 0.99)
                bpy.context.view_layer.update()

            show(
                f"Drag {name.replace('_', ' ').title()}, mid-way through {frames:,} frames",
                timed(drag, 7),
            )


def playback() -> None:
    obj, scene = walker(250), bpy.context.scene
    ops.footfall.setup()
    bpy.data.objects.remove(obj.children[0])
    crowd = [obj, *(obj.copy() for _ in range(CROWD - 1))]
    for copy in crowd[1:]:
        scene.collection.objects.link(copy)
    turns = np.tile(np.float32([1, 0, 0, 0]), len(obj.pose.bones))

    def play() -> None:
        for frame in range(1, 251):
            scene.frame_set(frame)

    def ready_pose(*_: object) -> None:
        for each in crowd:
            each.pose.bones.foreach_set("rotation_quaternion", turns)
            each.pose.bones[1].location = 0, 0, 0

    first, again = timed(play) / 250, timed(play, 2) / 250
    for each in crowd:
        each.footfall.enabled = False
    handlers: Any = bpy.app.handlers.frame_change_pre
    handlers.append(ready_pose)
    floor = timed(play, 2) / 250
    handlers.remove(ready_pose)
    for name, cost in (("first play", first), ("played again", again)):
        show(
            f"A frame of {CROWD} characters, {name}",
            cost,
            f"{cost / floor:.2f} times writing a ready pose",
        )


def terrain() -> None:
    obj = walker(1000)
    ops.mesh.primitive_grid_add(x_subdivisions=700, y_subdivisions=700, size=100)
    bpy.context.object.select_set(False)
    obj.select_set(True)
    show("Set Up, on a million triangles of ground", timed(ops.footfall.setup))
    show("Bake 1,000 frames there", timed(ops.footfall.bake))


if __name__ == "__main__":
    extension.enable()
    for part in (set_up, bake, sliders, playback, terrain):
        part()
    extension.leave(0)
