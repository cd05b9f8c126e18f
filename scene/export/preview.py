"""Renders a sheet of poses from the copy that is exported."""

from math import ceil, radians
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Mesh, Object
from mathutils import Euler, Matrix, Vector

from ...core.maths.arrays import Floats
from ..blender.arrays import gather, positions
from ..blender.scratch import Scratch
from .game_rig import GameRig

POSES = 8  # in a row
MAX_ROWS = 6
WIDTH = 1600  # pixels
VIEW = Euler((radians(82), 0, radians(60)))
CELL = 0.8, 1.32  # of the character's height
STICK = 0.012  # likewise, the thickness of a bone where there is no skin


def render_preview(scratch: Scratch, game_rig: GameRig, path: Path, prefix: str) -> None:
    """A row for each clip, or one pose of each if there are many. Labels leave out `prefix`."""
    rig, tracks, scene = game_rig.rig, game_rig.tracks, scratch.scene
    count = POSES if len(tracks) <= MAX_ROWS else 1
    cells = [(track, k / count if count > 1 else 0.5) for track in tracks for k in range(count)]
    height = _height(game_rig)
    across, up, back = np.array(VIEW.to_matrix()).T
    for skin in game_rig.skins.values():
        skin.modifiers[0].show_viewport, skin.hide_render = True, True
    for place, (shown, share) in enumerate(cells):
        for track in tracks:
            track.mute = track != shown
        corner = (across * (place % POSES) * CELL[0] - up * (place // POSES) * CELL[1]) * height
        if not place % count:
            _label(scratch, shown.name.removeprefix(prefix), corner - up * 0.14 * height, height)
            began = _root_of(rig.evaluated_get(scratch.evaluate(0))).to_quaternion().inverted()
        graph = scratch.evaluate(round(shown.strips[0].frame_end * share))
        posed = rig.evaluated_get(graph)
        away = Matrix.Translation((-_root_of(posed).translation)[:])
        matrix = Matrix.Translation(corner.tolist()) @ began.to_matrix().to_4x4() @ away
        skins = (each.evaluated_get(graph) for each in game_rig.skins.values())
        meshes = list(map(bpy.data.meshes.new_from_object, skins)) or [_sticks(posed, height)]
        for mesh in meshes:
            still = scratch.add("Footfall Scratch", mesh)
            still.matrix_world = matrix @ rig.matrix_world
            still.visible_shadow = still.visible_diffuse = False

    rows = ceil(len(cells) / POSES)
    lens: Any = bpy.data.cameras.new("Footfall Scratch")
    lens.type, lens.sensor_fit, lens.clip_end = "ORTHO", "HORIZONTAL", 100 * height
    lens.ortho_scale = POSES * CELL[0] * height
    scene.camera = camera = scratch.add("Footfall Scratch", lens)
    middle = across * (POSES - 1) / 2 * CELL[0] + up * (0.46 - (rows - 1) / 2 * CELL[1])
    camera.location, camera.rotation_euler = (middle + 20 * back) * height, VIEW
    light: Any = bpy.data.lights.new("Footfall Scratch", "SUN")
    light.energy = 2.2
    scratch.add("Footfall Scratch", light).rotation_euler = radians(55), 0, radians(25)
    scene.world = bpy.data.worlds.new("Footfall Scratch")
    scene.view_layers[0].material_override = clay = bpy.data.materials.new("Footfall Scratch")
    scratch.made += scene.world, clay
    _render(scene, path, round(WIDTH * rows * CELL[1] / (POSES * CELL[0])))


def _root_of(posed: Object) -> Matrix:
    root = posed.pose.bones[0]
    return (
        posed.matrix_world @ root.matrix @ (posed.matrix_world @ root.bone.matrix_local).inverted()
    )


def _label(scratch: Scratch, text: str, place: Floats, height: float) -> None:
    letters: Any = bpy.data.curves.new("Footfall Scratch", "FONT")
    letters.body, letters.align_x = text, "CENTER"
    letters.size = height * min(0.085, 1.9 * CELL[0] / len(text))
    label = scratch.add("Footfall Scratch", letters)
    label.location, label.rotation_euler, label.visible_shadow = place.tolist(), VIEW, False


def _render(scene: Any, path: Path, height: int) -> None:
    """With Cycles, which needs no display."""
    scene.world.color = 0.16, 0.19, 0.24
    if tree := scene.world.node_tree:
        background = next(each for each in tree.nodes if each.type == "BACKGROUND")
        background.inputs[0].default_value = (*scene.world.color, 1)
    render = scene.render
    render.dither_intensity = 0
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", WIDTH, height
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 8, 1, False
    scene.view_settings.view_transform, render.filepath = (
        "Standard",
        str(path.with_name("sheet.png")),
    )
    bpy.ops.render.render(write_still=True, scene=scene.name)
    Path(render.filepath).replace(path)  # a # in its own name would have become a frame number


def _height(game_rig: GameRig) -> float:
    rig = game_rig.rig
    points = [gather(rig.data.bones, "head_local", 3) * 1.08]
    points += (positions(each.data) for each in game_rig.skins.values())
    return float((np.vstack(points) @ np.array(rig.matrix_world)[2, :3]).max())


def _sticks(posed: Object, height: float) -> Mesh:
    points: list[Vector] = []
    for bone in posed.pose.bones[1:]:
        x, z = (axis * STICK * height for axis in (bone.x_axis, bone.z_axis))
        waist = bone.head.lerp(bone.tail, 0.15)
        points += bone.head, bone.tail, waist + x, waist + z, waist - x, waist - z
    faces = [
        (first + end, first + 2 + k, first + 2 + (k + 1) % 4)
        for first in range(0, len(points), 6)
        for end in (0, 1)
        for k in range(4)
    ]
    mesh = bpy.data.meshes.new("Footfall Scratch")
    mesh.from_pydata(points, [], faces)
    return mesh
