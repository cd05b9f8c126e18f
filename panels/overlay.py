"""Draws each character's path, footprints and trouble spots in the viewport."""

from contextlib import suppress
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.types import SpaceView3D
from gpu_extras.batch import batch_for_shader

from ..core.errors import FootfallError
from ..core.maths.arrays import Floats
from ..scene.analysis import reports
from ..scene.analysis.footprints import is_obeyed
from ..scene.blender.render_thread import is_rendering
from ..scene.blender.stored import stored
from ..scene.blender.timeline import current_frame, first_frame, last_frame
from ..scene.live import registry
from ..scene.motion.plan_cache import PlanCache
from ..scene.runtime import runtime

PATH, LEFT, RIGHT = (0.9, 0.9, 0.9, 0.8), (0.3, 0.65, 1, 1), (1, 0.65, 0.2, 1)
TROUBLE = (1, 0.12, 0.1, 1)
ABOVE = 0.006  # legs off the ground, which would otherwise hide the lines
FLAG = 0.5  # the height of the post at each end of a trouble spot, in legs
# The two lines, in legs, that mark a pin which no foot lands on.
CROSS = np.array([[[-1, -1, 0], [1, 1, 0]], [[-1, 1, 0], [1, -1, 0]]]) * 0.2
WIDTH = 2.0  # pixels


def strokes(
    plan_cache: PlanCache, shown: tuple[bool, ...], first: int, last: int
) -> list[tuple[tuple[float, ...], Floats]]:
    """The lines to draw over these frames: colours, each with (lines, 2, 3) ends in the world.

    `shown` is whether to draw the path, the footprints and the trouble spots.
    """
    show_path, show_footprints, show_trouble = shown
    trail, leg, lines = reports.trail(plan_cache, first, last), plan_cache.units.leg, []
    if show_path:
        lines.append((PATH, _segments(trail.path)[trail.joined]))
    for side, colour in enumerate((LEFT, RIGHT) if show_footprints else ()):
        lines.append((colour, _segments(trail.outlines[trail.sides == side])))
    for uid, pin_object in plan_cache.pin_objects.items():
        if pin_object.frame <= last and not is_obeyed(plan_cache, uid):
            lines.append((TROUBLE, pin_object.place + CROSS * leg))
    start = max(first, plan_cache.options.walk_start)
    for spot in reports.trouble(plan_cache, first, last, drawing=True) if show_trouble else ():
        along = trail.path[spot.first - start : spot.last - start + 1]
        fence = np.vstack([along[:1], along + (0, 0, FLAG * leg), along[::-1]])
        lines.append((TROUBLE, _segments(fence)))
    return [(colour, ends + (0, 0, ABOVE * leg)) for colour, ends in lines if len(ends)]


def _segments(points: Floats) -> Floats:
    """The (lines, 2, 3) ends of the lines that join each run of points."""
    return np.stack([points[..., :-1, :], points[..., 1:, :]], -2).reshape(-1, 2, 3)


def _draw() -> None:
    context: Any = bpy.context
    scene = context.scene
    if is_rendering() or not context.space_data.overlay.show_overlays:
        return
    for character in registry.characters_of(scene):
        with suppress(FootfallError, ReferenceError):  # the panel gives the message
            preview = stored(character.obj).preview
            shown = preview.path, preview.footprints, preview.trouble
            wanted = any(shown) or character.pin_objects
            if wanted and character.plan_cache and character.obj.visible_get():
                _draw_character(character.plan_cache, shown, scene)


def _draw_character(plan_cache: PlanCache, shown: tuple[bool, ...], scene: Any) -> None:
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    first, last = first_frame(scene), last_frame(scene)
    _, _, show_trouble = shown
    spots = show_trouble and reports.trouble(plan_cache, first, last, drawing=True)
    key = shown, first, last, spots
    cached_key, batches = plan_cache.reports.get("overlay", (None, None))
    if cached_key != key:
        batches = []
        for colour, ends in strokes(plan_cache, shown, first, last):
            points: Any = np.ascontiguousarray(ends.reshape(-1, 3), np.float32)
            batches.append((colour, batch_for_shader(shader, "LINES", {"pos": points})))
        plan_cache.reports["overlay"] = key, batches
    # On the spot, the virtual ground goes by under the character.
    row = max(current_frame(scene) - plan_cache.options.walk_start, 0)
    virtual = plan_cache.travel.virtual
    gone = virtual[min(row, len(virtual) - 1)] * plan_cache.units.leg
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.matrix.push()
    gpu.matrix.translate((-gone).tolist())
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", WIDTH * bpy.context.preferences.system.ui_scale)
    for colour, batch in batches:
        shader.uniform_float("color", colour)
        batch.draw(shader)
    gpu.matrix.pop()
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def register() -> None:
    runtime.registered["overlay"] = SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW")


def unregister() -> None:
    SpaceView3D.draw_handler_remove(runtime.registered.pop("overlay"), "WINDOW")
