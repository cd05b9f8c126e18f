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

POSES = 8  # poses in a row
MAX_ROWS = 6  # with more clips than this, each gets one pose instead of a row
WIDTH = 1600  # pixels
SAMPLES, BOUNCES = 8, 1  # Cycles' samples a pixel, and bounces a ray
VIEW = Euler((radians(82), 0, radians(60)))  # the camera's rotation
SUN_ROTATION = radians(55), 0, radians(25)
SUN_STRENGTH = 2.2  # watts a square metre
BACKGROUND = 0.16, 0.19, 0.24  # linear RGB
HEAD_ROOM = 1.08  # the character's height, against that of its highest joint
STICK_WAIST = 0.15  # the share of the way along a bone at which it is drawn thickest
LABEL_FIT = 1.9  # letters of size 1 that fit in a width of 1

# Lengths, in heights of the character.
CELL_WIDTH, CELL_HEIGHT = 0.8, 1.32  # the room for one pose
CELL_MIDDLE = 0.46  # from a pose's floor up to the middle of its cell
LABEL_DROP = 0.14  # from a pose's floor down to its label
LABEL_SIZE = 0.085  # the largest letters
CAMERA_DISTANCE, CLIP_END = 20, 100
STICK = 0.012  # the thickness of a bone, drawn where there is no skin


def render_preview(scratch: Scratch, game_rig: GameRig, path: Path, prefix: str) -> None:
    """Render a row of poses for each clip, or one pose of each if there are many, to `path`.

    The labels are the clips' names without `prefix`.
    """
    height = _height(game_rig)
    rows = _add_poses(scratch, game_rig, height, prefix)
    _add_camera(scratch, rows, height)
    _add_lighting(scratch)
    _render(scratch.scene, path, round(WIDTH * rows * CELL_HEIGHT / (POSES * CELL_WIDTH)))


def _add_poses(scratch: Scratch, game_rig: GameRig, height: float, prefix: str) -> int:
    """Lay out still copies of the poses with their labels, and return the number of rows."""
    rig, tracks = game_rig.rig, game_rig.tracks
    count = POSES if len(tracks) <= MAX_ROWS else 1
    cells = [(track, k / count if count > 1 else 0.5) for track in tracks for k in range(count)]
    across, up, _ = np.array(VIEW.to_matrix()).T
    for skin in game_rig.skins.values():
        skin.modifiers[0].show_viewport, skin.hide_render = True, True
    for place, (shown, share) in enumerate(cells):
        for track in tracks:
            track.mute = track != shown
        row, column = divmod(place, POSES)
        corner = (across * column * CELL_WIDTH - up * row * CELL_HEIGHT) * height
        if not place % count:
            below = corner - up * LABEL_DROP * height
            _label(scratch, shown.name.removeprefix(prefix), below, height)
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
    return ceil(len(cells) / POSES)


def _add_camera(scratch: Scratch, rows: int, height: float) -> None:
    across, up, back = np.array(VIEW.to_matrix()).T
    lens: Any = bpy.data.cameras.new("Footfall Scratch")
    lens.type, lens.sensor_fit, lens.clip_end = "ORTHO", "HORIZONTAL", CLIP_END * height
    lens.ortho_scale = POSES * CELL_WIDTH * height
    scratch.scene.camera = camera = scratch.add("Footfall Scratch", lens)
    middle = across * (POSES - 1) / 2 * CELL_WIDTH + up * (
        CELL_MIDDLE - (rows - 1) / 2 * CELL_HEIGHT
    )
    camera.location, camera.rotation_euler = (middle + CAMERA_DISTANCE * back) * height, VIEW


def _add_lighting(scratch: Scratch) -> None:
    """Add a sun and a world, and give everything one plain material."""
    scene = scratch.scene
    light: Any = bpy.data.lights.new("Footfall Scratch", "SUN")
    light.energy = SUN_STRENGTH
    scratch.add("Footfall Scratch", light).rotation_euler = SUN_ROTATION
    scene.world = bpy.data.worlds.new("Footfall Scratch")
    scene.view_layers[0].material_override = clay = bpy.data.materials.new("Footfall Scratch")
    scratch.made += scene.world, clay


def _root_of(posed: Object) -> Matrix:
    """How the root bone has moved from its rest, in world space."""
    root = posed.pose.bones[0]
    rest = posed.matrix_world @ root.bone.matrix_local
    return posed.matrix_world @ root.matrix @ rest.inverted()


def _label(scratch: Scratch, text: str, place: Floats, height: float) -> None:
    letters: Any = bpy.data.curves.new("Footfall Scratch", "FONT")
    letters.body, letters.align_x = text, "CENTER"
    letters.size = height * min(LABEL_SIZE, LABEL_FIT * CELL_WIDTH / len(text))
    label = scratch.add("Footfall Scratch", letters)
    label.location, label.rotation_euler, label.visible_shadow = place.tolist(), VIEW, False


def _render(scene: Any, path: Path, height: int) -> None:
    """Render the scene to `path`, `height` pixels high, with Cycles, which needs no display."""
    scene.world.color = BACKGROUND
    if tree := scene.world.node_tree:
        background = next(each for each in tree.nodes if each.type == "BACKGROUND")
        background.inputs[0].default_value = (*scene.world.color, 1)
    render = scene.render
    render.dither_intensity = 0
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", WIDTH, height
    scene.cycles.samples, scene.cycles.max_bounces = SAMPLES, BOUNCES
    scene.cycles.use_denoising = False
    scene.view_settings.view_transform = "Standard"
    render.filepath = str(path.with_name("sheet.png"))
    bpy.ops.render.render(write_still=True, scene=scene.name)
    Path(render.filepath).replace(path)  # a # in the real name would have become a frame number


def _height(game_rig: GameRig) -> float:
    rig = game_rig.rig
    points = [gather(rig.data.bones, "head_local", 3) * HEAD_ROOM]
    points += (positions(each.data) for each in game_rig.skins.values())
    return float((np.vstack(points) @ np.array(rig.matrix_world)[2, :3]).max())


def _sticks(posed: Object, height: float) -> Mesh:
    """A mesh with an octahedron for each bone but the root, for a rig that has no skin."""
    points: list[Vector] = []
    for bone in posed.pose.bones[1:]:
        x, z = (axis * STICK * height for axis in (bone.x_axis, bone.z_axis))
        waist = bone.head.lerp(bone.tail, STICK_WAIST)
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
