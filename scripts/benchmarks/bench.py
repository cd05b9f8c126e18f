"""Times work, prints the rows of a table, and builds the scenes that the benchmarks share."""

import os
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import gettempdir
from typing import Any, NoReturn

import bpy
from mathutils import Vector
from tooling import extension

ops: Any = bpy.ops
FPS = 30
PLAIN, FINGERED, RIGIFY = "24 bones", "54 bones", "Rigify"
FINGERS = "thumb", "index", "middle", "ring", "pinky"

_table = os.fdopen(os.dup(1), "w", encoding="utf-8")  # apart from Blender's own chatter


def main(*parts: Callable[[], None]) -> NoReturn:
    extension.enable()
    with module("command.quiet").quiet_stdout():
        for part in parts:
            part()
    extension.leave(0)


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", file=_table, flush=True)


def module(name: str) -> Any:
    return import_module(f"{extension.MODULE}.{name}")


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """Time the work, and give its fastest run in milliseconds."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        costs.append(time.perf_counter() - start)
    return 1000 * min(costs)


def spell(cost: float) -> str:
    unit, size = ("s", 1000) if cost >= 999.5 else ("ms", 1) if cost >= 0.1 else ("µs", 0.001)
    return f"{cost / size:.3g} {unit}"


def show(work: str, cost: float, baseline: str, theirs: float, faster: bool = False) -> None:
    ratio = f"{theirs / cost:.3g} times as fast" if faster else f"{float(f'{cost / theirs:.3g}'):g}"
    row(work, spell(cost), f"{baseline}, {spell(theirs)}", ratio)


def show_edit(work: str, cost: float, rig: str = FINGERED) -> None:
    """Print a cost beside a frame of Bake Action. The first call for a rig clears the scene."""
    show(work, cost, "A frame of Bake Action", bake_action(rig))


@cache
def bake_action(rig: str) -> float:
    """Time one frame of Blender's Bake Action, on a baked walk with no skin."""
    frames = 200 if rig == RIGIFY else 1000
    live(frames, rig)
    ops.footfall.bake()
    options = {"only_selected": False, "visual_keying": True, "bake_types": {"POSE"}}
    return timed(lambda: ops.nla.bake(frame_end=frames, **options)) / frames


def walker(frames: int, rig: str = FINGERED) -> Any:
    """Start a scene with a character that is keyed to cross a floor, but is not yet set up."""
    if rig == RIGIFY:
        ops.wm.open_mainfile(filepath=_rigify_file())
    else:
        _clear()
        ops.footfall.add_mannequin()
    scene, obj = bpy.context.scene, active()
    scene.render.fps, scene.frame_end = FPS, frames
    if rig == FINGERED:
        _add_fingers(obj)
    ops.mesh.primitive_plane_add(size=2000)
    select(obj)
    for frame in (1, frames):
        obj.location.y = -1.2 * (frame - 1) / FPS
        obj.keyframe_insert("location", frame=frame)
    for curve in curves(obj):
        curve.keyframe_points[0].interpolation = "LINEAR"
    return obj


def live(frames: int, rig: str = FINGERED) -> Any:
    """Start a scene with a live walker, less its skin, whose cost is not Footfall's."""
    obj = walker(frames, rig)
    bpy.data.batch_remove(obj.children)
    ops.footfall.setup()
    return obj


def crowd_of(count: int, frames: int, rig: str = FINGERED) -> list[Any]:
    """Start a scene with live walkers, each with an action and a speed of its own."""
    crowd = [live(frames, rig)]
    for index in range(1, count):
        crowd.append(copy := crowd[0].copy())
        copy.animation_data.action = copy.animation_data.action.copy()
        curves(copy)[1].keyframe_points[1].co.y *= 1 + 0.2 * index / count
        copy.delta_location.x = index
        bpy.context.scene.collection.objects.link(copy)
    return crowd


def play(first: int, last: int) -> None:
    scene = bpy.context.scene
    for frame in range(first, last + 1):
        scene.frame_set(frame)


def drag(holder: Any, name: str, repeats: int = 9) -> float:
    """Time how long a small change of this property takes to give the new pose."""

    def nudge() -> None:
        value = getattr(holder, name)
        setattr(holder, name, value * 0.99 if value else 0.5)
        bpy.context.view_layer.update()

    return timed(nudge, repeats)


def active() -> Any:
    return bpy.context.object


def select(obj: Any) -> None:
    for each in bpy.context.selected_objects:
        each.select_set(False)
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj


def curves(obj: Any) -> Any:
    data = obj.animation_data
    return data.action.layers[0].strips[0].channelbag(data.action_slot).fcurves


def _clear() -> None:
    if bpy.app.background:
        ops.wm.read_homefile(use_empty=True)
    else:  # loading a file would take the window from the context
        bpy.data.batch_remove(bpy.data.objects)


def _add_fingers(obj: Any) -> None:
    ops.object.mode_set(mode="EDIT")
    bones = obj.data.edit_bones
    for hand in (bones["hand.L"], bones["hand.R"]):
        for place, finger in enumerate(FINGERS):
            parent, head = hand, hand.tail + Vector((0, 0.018 * (place - 2), 0))
            for joint in (1, 2, 3):
                bone = bones.new(f"{finger}.0{joint}{hand.name[-2:]}")
                bone.parent, bone.head, bone.tail = parent, head, head + hand.y_axis * 0.028
                parent, head = bone, bone.tail
    ops.object.mode_set(mode="OBJECT")


@cache
def _rigify_file() -> str:
    ops.wm.read_homefile(use_empty=True)
    ops.preferences.addon_enable(module="rigify")
    ops.object.armature_human_metarig_add()
    metarig = active()
    ops.pose.rigify_generate()
    ops.object.mode_set(mode="OBJECT")
    bpy.data.objects.remove(metarig)
    path = str(Path(bpy.app.tempdir or gettempdir(), "rigify.blend"))
    ops.wm.save_as_mainfile(filepath=path, copy=True)
    return path
