"""Builds a shot with a character for each kind of journey, and an edit with it as a strip."""

from math import pi
from typing import Any

import bpy
from bpy.types import Object, Scene

FRAMES = 250
NAMES = ("Keys", "Follow Path", "Walk Path", "Platform", "Target")


def build_shot() -> Scene:
    """Build the shot in the current scene, which must be empty."""
    scene: Any = bpy.context.scene
    scene.name, scene.frame_end, scene.render.fps = "Shot", FRAMES, 30
    footfall: Any = bpy.ops.footfall  # type: ignore[attr-defined]
    keys, follower, sent, rider, watcher = cast = list(map(_character, NAMES))

    _key(keys, "location", (-4, 0, 0), (4, 1, 0))
    _key(keys.footfall.legs, "step_height", 0.6, 2)
    _key(keys.pose.bones["fingers.L"], "location", (0, 0, 0), (0.1, 0, 0))
    _key(keys.pose.bones["thigh.L"], "scale", (1, 1, 1), (2, 2, 2))

    bpy.ops.curve.primitive_bezier_circle_add(radius=1.6, location=(-2, 3, 0))
    follow = follower.constraints.new("FOLLOW_PATH")
    follow.target, follow.use_fixed_location = (circle := bpy.context.object), True
    _key(follow, "offset_factor", 0, 1)

    bpy.ops.mesh.primitive_cube_add(size=1, scale=(3, 2, 0.2))
    deck = bpy.context.object
    _key(deck, "location", (3, -3, 0), (1, -3, 0.8))
    _key(rider, "location", (4, -3, 0.1), (0, -3, 0.9))

    # A mound that renders in another shape than the viewport's.
    bpy.ops.mesh.primitive_cube_add(size=1, scale=(4, 3, 0.5), location=(0, 0.5, 0))
    smooth: Any = bpy.context.object.modifiers.new("Smooth", "SUBSURF")
    smooth.levels, smooth.render_levels = 2, 1

    _key(watcher, "location", (4, 5, 0), (0, 6, 0))
    watcher.footfall.targets.look_at, watcher.footfall.targets.left_hand = follower, deck
    for obj in cast:
        select(obj)
        footfall.walk_path(curve=circle.name) if obj == sent else footfall.setup()
    sent.footfall.path.lane, sent.footfall.path.reverse = 0.7, True

    bpy.ops.object.camera_add(location=(0, -20, 8.5), rotation=(0.39 * pi, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 10
    _make_small(scene)
    return scene


def build_edit(shot: Scene) -> Scene:
    edit: Any = bpy.data.scenes.new("Edit")
    edit.frame_end, edit.render.fps = shot.frame_end, shot.render.fps
    edit.sequence_editor_create().strips.new_scene("Shot", shot, 1, 1)
    _make_small(edit)
    return edit


def select(*objects: Object) -> None:
    for each in bpy.context.view_layer.objects:
        each.select_set(each in objects)
    bpy.context.view_layer.objects.active = objects[0]


def _character(name: str) -> Any:
    bpy.ops.footfall.add_mannequin()  # type: ignore[attr-defined]
    bpy.context.object.name = name
    return bpy.context.object


def _key(struct: Any, path: str, first: object, last: object) -> None:
    for frame, value in ((1, first), (FRAMES, last)):
        setattr(struct, path, value)
        struct.keyframe_insert(path, frame=frame)


def _make_small(scene: Any) -> None:
    render = scene.render
    render.resolution_x, render.resolution_y, render.film_transparent = 192, 108, True
    render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    render.threads_mode, render.threads = "FIXED", 1
