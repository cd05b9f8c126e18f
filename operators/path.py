"""The Walk Path, Clear Path, Add Stop and Remove Stop operators."""

from math import inf
from typing import Any

import bpy
from bpy.props import FloatProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy.types import Context, Object, Operator

from ..core.errors import FootfallError
from ..core.settings.path import PATH_SPEED
from ..properties.path import SECONDS
from ..properties.settings import FRAMES
from ..scene.blender.rollback import Rollback
from ..scene.blender.stored import stored
from ..scene.directing.assign import add_stop, assign_path, remove_stop
from ..scene.live import playback, registry
from ..scene.reading.motion_sources import path_constraint_of
from .selection import fail, for_active, for_each, for_each_character, selected_armatures

ABREAST = 0.8  # metres between characters that are sent along one path together
UNSAVED: dict[str, Any] = {"options": {"SKIP_SAVE"}}


def curve_property(description: str) -> Any:
    """An operator property for a curve object's name, which offers the scene's curves."""
    return StringProperty(
        name="Curve",
        description=description,
        search=lambda _operator, context, _text: [
            each.name for each in context.scene.objects if each.type == "CURVE"
        ],
        **UNSAVED,
    )


def speed_property() -> Any:
    return FloatProperty(
        name="Speed (m/s)",
        description="Metres a second",
        default=PATH_SPEED.default,
        min=PATH_SPEED.minimum,
        max=PATH_SPEED.maximum,
        **UNSAVED,
    )


def chosen_curves(operator: Operator, context: Context) -> list[Object] | None:
    """The curve that the operator names, or else the selected curves.

    A name that is not a curve's is reported, and gives None.
    """
    if not (name := operator.properties.curve):
        return [each for each in context.view_layer.objects.selected if each.type == "CURVE"]
    curve: Object | None = context.scene.objects.get(name) or bpy.data.objects.get(name)
    if curve and curve.type == "CURVE":
        return [curve]
    fail(operator, f'There is no curve object called "{name}". Add one, or use Draw Path.')
    return None


def send_selected(operator: Operator, context: Context, curve: Object, **options: Any) -> set[Any]:
    """Put the selected characters on the curve, side by side if there are several.

    A character that cannot walk it is left as it was.
    """
    scene, walkers = context.scene, selected_armatures(context)
    spacing = ABREAST / scene.unit_settings.scale_length

    def work(obj: Object) -> str:
        lane = (walkers.index(obj) - (len(walkers) - 1) / 2) * spacing
        with Rollback() as rollback:
            own_options = options | ({"lane": lane} if walkers[1:] else {})
            notes = assign_path(obj, scene, curve, own_options, rollback)
            playback.refresh(scene, context.evaluated_depsgraph_get())
            registry.plan_cache_of(obj, scene)
            rollback.pop_all()
        arrival = registry.character_of(obj, scene).follower.route.arrival
        arrives = f", and arrives on frame {arrival:.0f}" if arrival != inf else ""
        return f'"{obj.name}" walks "{curve.name}"{arrives}{notes}'

    context.view_layer.update()
    result = for_each(operator, context, work)
    context.view_layer.update()
    return result


class FOOTFALL_OT_walk_path(Operator):
    """Send the selected characters along the selected curve. Their own keys are kept"""

    bl_idname = "footfall.walk_path"
    bl_label = "Walk Path"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = {
        "curve": curve_property("The selected one unless given, or else the scene's only one"),
        "speed": speed_property(),
        "arrive_frame": IntProperty(
            name="Arrive Frame",
            description="If given, it comes to rest on this frame, at whatever speed that takes",
            **FRAMES,
            **UNSAVED,
        ),
    }

    def draw(self, _context: Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop(self, "curve")
        self.layout.prop(self, "speed")

    def execute(self, context: Context) -> set[Any]:
        given = self.properties
        if (curves := chosen_curves(self, context)) is None:
            return {"CANCELLED"}
        curves = curves or [each for each in context.scene.objects if each.type == "CURVE"]
        if len(curves) != 1:
            return fail(self, "Select one curve as well as the character, or use Draw Path.")
        given.curve = curves[0].name
        has_speed = given.is_property_set("speed")
        options = {"speed": given.speed, "timing": "SPEED"} if has_speed else {}
        if given.is_property_set("arrive_frame"):
            options |= {"timing": "ARRIVE", "arrive_frame": given.arrive_frame}
        return send_selected(self, context, curves[0], **options)


class FOOTFALL_OT_clear_path(Operator):
    """Take the selected characters off their paths, back to their own place and keys"""

    bl_idname = "footfall.clear_path"
    bl_label = "Clear Path"
    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            if not (path_constraint_of(obj) or stored(obj).path.curve):
                raise FootfallError("is on no path, so there is none to clear.")
            stored(obj).path.curve = None
            return f'"{obj.name}" has left its path'

        return for_each_character(self, context, work)


class FOOTFALL_OT_add_stop(Operator):
    """Pause on the path where the active character is now. Move the new marker to move the stop"""

    bl_idname = "footfall.add_stop"
    bl_label = "Add Stop"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = {
        "seconds": FloatProperty(name="Seconds", description="How long it stays", **SECONDS),
        "location": FloatVectorProperty(
            name="Location",
            description="Of the marker. Where the character is, unless given",
            subtype="TRANSLATION",
            **UNSAVED,
        ),
    }

    def execute(self, context: Context) -> set[Any]:
        given = self.properties

        def work(obj: Object) -> str:
            if not given.is_property_set("location"):
                graph = context.evaluated_depsgraph_get()
                given.location = obj.evaluated_get(graph).matrix_world.translation
            marker = add_stop(obj, given.location, given.seconds, context.collection)
            return f'"{obj.name}" pauses at "{marker.name}"'

        return for_active(self, context, work)


class FOOTFALL_OT_remove_stop(Operator):
    """Walk past this stop"""

    bl_idname = "footfall.remove_stop"
    bl_label = "Remove Stop"
    bl_options = {"UNDO"}
    __annotations__ = {
        "index": IntProperty(name="Index", description="Its place in the list", min=0)
    }

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            remove_stop(obj, self.properties.index)
            registry.settings_edited(obj)
            return f'Removed a stop from "{obj.name}"'

        return for_active(self, context, work)


CLASSES = (
    FOOTFALL_OT_walk_path,
    FOOTFALL_OT_clear_path,
    FOOTFALL_OT_add_stop,
    FOOTFALL_OT_remove_stop,
)
