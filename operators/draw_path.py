"""The Draw Path operator."""

from typing import Any

import bpy
import gpu
import numpy as np
from bpy.props import CollectionProperty, FloatVectorProperty
from bpy.types import Context, Event, Operator, PropertyGroup, SpaceView3D
from bpy_extras import view3d_utils
from gpu_extras.batch import batch_for_shader
from mathutils import Vector

from ..core.errors import FootfallError
from ..core.paths.stroke import fit_stroke
from ..scene.blender.rollback import Rollback
from ..scene.directing.assign import make_live
from ..scene.directing.picking import ground_under
from ..scene.live import playback, registry
from ..scene.paths.curves import add_curve
from .modal import NAVIGATION, ModalCleanup, view_at
from .path import send_selected, speed_property
from .selection import each_armature, fail

COLOUR = 1, 0.65, 0.2, 1  # the stroke's RGBA
WIDTH = 3.0  # the stroke's width in pixels
SPACING = 4  # pixels between points of a stroke


class FootfallStrokePoint(PropertyGroup):
    __annotations__ = {"location": FloatVectorProperty(subtype="TRANSLATION")}


class FOOTFALL_OT_draw_path(Operator):
    """Drag a stroke on the ground, and the selected characters walk it. A loop has no end"""

    bl_idname = "footfall.draw_path"
    bl_label = "Draw Path"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = {
        "stroke": CollectionProperty(type=FootfallStrokePoint, options={"SKIP_SAVE", "HIDDEN"}),
        "speed": speed_property(),
    }

    def invoke(self, context: Context, _event: Event) -> set[Any]:
        if not (walkers := each_armature(self, context)):
            return {"CANCELLED"}
        self._floor_height = walkers[0].matrix_world.translation.z
        self._points: list[Vector] = []
        self._region: Any = None  # the region being drawn in
        self._pixel = Vector((0, 0))
        self._cleanup = ModalCleanup()
        drawing = SpaceView3D.draw_handler_add(self._draw, (), "WINDOW", "POST_VIEW")
        self._cleanup.callback(SpaceView3D.draw_handler_remove, drawing, "WINDOW")
        self._cleanup.status(
            context, "Drag on the ground to draw the path.  Esc: cancel", "PAINT_BRUSH"
        )
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[Any]:
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        if event.type.startswith(NAVIGATION) and not self._region:
            return {"PASS_THROUGH"}
        if (event.type, event.value) == ("LEFTMOUSE", "PRESS"):
            self._region = view_at(context.window, event.mouse_x, event.mouse_y)
        if self._region and event.type in ("LEFTMOUSE", "MOUSEMOVE", "INBETWEEN_MOUSEMOVE"):
            self._extend(context, event)
            if (event.type, event.value) == ("LEFTMOUSE", "RELEASE"):
                self.cancel(context)
                for point in self._points:
                    self.properties.stroke.add().location = point
                return self.execute(context)
        return {"RUNNING_MODAL"}

    def cancel(self, _context: Context) -> None:
        self._cleanup.close()
        if self._region:
            self._region.tag_redraw()

    def execute(self, context: Context) -> set[Any]:
        given, scene = self.properties, context.scene
        stroke = np.reshape([point.location for point in given.stroke], (-1, 3)).astype(float)
        if len(stroke) < 2 or not np.isfinite(stroke).all():
            return fail(self, "The stroke is only a dot. Hold the button and drag over the ground.")
        if not (walkers := each_armature(self, context)):
            return {"CANCELLED"}
        with Rollback() as rollback:
            try:
                context.view_layer.update()
                make_live(walkers[0], scene, rollback)
                playback.refresh(scene, context.evaluated_depsgraph_get())
                leg = registry.plan_cache_of(walkers[0], scene).units.leg
                fit = fit_stroke(stroke / leg)
            except FootfallError as error:
                return fail(self, error.about(walkers[0].name))
            places = (each * leg for each in (fit.points, fit.before, fit.after))
            curve = add_curve("Path", *places, fit.closed, context.collection)  # type: ignore[call-arg, arg-type]
            rollback.callback(bpy.data.batch_remove, [curve, curve.data])
            options = {"speed": given.speed} if given.is_property_set("speed") else {}
            whole = {"timing": "SPEED", "reverse": False, "start": 0, "end": 1}
            if "FINISHED" in (result := send_selected(self, context, curve, **whole, **options)):
                rollback.pop_all()
            return result

    def _extend(self, context: Context, event: Event) -> None:
        """Add the ground under the mouse to the stroke, if the mouse has moved far enough."""
        region = self._region
        pixel = Vector((event.mouse_x - region.x, event.mouse_y - region.y))
        if self._points and (pixel - self._pixel).length < SPACING:
            return
        origin = view3d_utils.region_2d_to_origin_3d(region, region.data, pixel[:])
        direction = view3d_utils.region_2d_to_vector_3d(region, region.data, pixel[:])
        level = self._points[-1].z if self._points else self._floor_height
        if point := ground_under(context, origin, direction, level):
            self._points.append(point)
            self._pixel = pixel
            region.tag_redraw()

    def _draw(self) -> None:
        if len(self._points) > 1:
            shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
            shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
            shader.uniform_float("lineWidth", WIDTH * bpy.context.preferences.system.ui_scale)
            shader.uniform_float("color", COLOUR)
            points: Any = self._points
            gpu.state.blend_set("ALPHA")
            batch_for_shader(shader, "LINE_STRIP", {"pos": points}).draw(shader)
            gpu.state.blend_set("NONE")


CLASSES = FootfallStrokePoint, FOOTFALL_OT_draw_path
