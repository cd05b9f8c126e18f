"""The Path, Drive and Crowd panels."""

from math import inf
from typing import Any

from bpy.types import Context, UILayout

from ..core.settings.path import FACE_ANGLE, PATH_SPEED
from ..scene.blender.stored import stored
from ..scene.blender.timeline import last_frame
from ..scene.live import registry
from ..scene.paths.route import Route
from ..scene.reading.motion_sources import path_constraint_of
from .base import SubPanel, note, shown_character
from .sections import form, sliders


class DirectingPanel(SubPanel):
    bl_parent_id = "FOOTFALL_PT_directing"


class PathDetail(SubPanel):
    bl_parent_id = "FOOTFALL_PT_path"

    @classmethod
    def applies(cls, context: Context) -> bool:
        return bool((obj := shown_character(context)) and stored(obj).path.curve)


class FOOTFALL_PT_path(DirectingPanel):
    bl_label = "Path"
    bl_options: set[Any] = set()

    def draw(self, context: Context) -> None:
        obj, layout = shown_character(context), self.layout
        own, path = stored(obj), stored(obj).path
        row = layout.row(align=True)
        row.operator("footfall.draw_path", icon="GREASEPENCIL")
        row.operator("footfall.walk_path", icon="CON_FOLLOWPATH")
        row = layout.row(align=True)
        row.prop(path, "curve", text="", icon="CURVE_DATA")
        if not (path.curve or path_constraint_of(obj)):
            return
        row.operator("footfall.clear_path", text="", icon="TRASH")
        column = form(layout, own)
        column.use_property_split = False
        column.row().prop(path, "timing", expand=True)
        if path.timing == "SPEED":
            sliders(column, own, PATH_SPEED)
        _options(column, path, "depart_frame", *["arrive_frame"] * (path.timing == "ARRIVE"))
        character = registry.character_of(obj, context.scene)
        if character and character.plan_cache:
            progress = _progress(_route(context), path_constraint_of(obj), context)
            note(column, context, progress, "TIME")


class FOOTFALL_PT_path_pace(PathDetail):
    bl_label = "Pace and Stops"

    def draw(self, context: Context) -> None:
        own = stored(shown_character(context))
        column = form(self.layout, own)
        _options(column, own.path, "standing_start", "ease", "slow_for_corners", "slow_for_stairs")
        column.use_property_split = False
        for index, stop in enumerate(own.path.stops):
            row = column.row(align=True)
            row.prop(stop, "marker", text="")
            row.prop(stop, "seconds", text="s")
            remove: Any = row.operator("footfall.remove_stop", text="", icon="TRASH")
            remove.index = index
        column.operator("footfall.add_stop", icon="ADD")


class FOOTFALL_PT_path_course(PathDetail):
    bl_label = "Facing and Lane"

    def draw(self, context: Context) -> None:
        own, route = stored(shown_character(context)), _route(context)
        column = form(self.layout, own)
        column.use_property_decorate = False
        column.prop(own.path, "face")
        sliders(column, own, FACE_ANGLE)
        if own.facing == "TRAVEL":
            note(column, context, "Facing, under Movement, is Travel, which overrules these.")
        circuit = route.polyline.closed if route else own.path.laps or own.path.turn_back
        ends = ("laps",) if circuit else ("end",) if route else ("laps", "end")
        _options(column, own.path, "lane", "start", *ends, "reverse")
        if not (route and circuit) or own.path.turn_back:
            _options(column, own.path, "turn_back")


class FOOTFALL_PT_drive(DirectingPanel):
    bl_label = "Drive"

    def draw(self, context: Context) -> None:
        self.layout.operator("footfall.drive", icon="REC")
        drive = stored(shown_character(context)).drive
        _options(self.layout, drive, "speed", "run_speed", "follow")
        note(self.layout, context, "W A S D steer and Shift runs. Enter keeps, Esc discards.")


class FOOTFALL_PT_crowd(DirectingPanel):
    bl_label = "Crowd"

    def draw(self, _context: Context) -> None:
        self.layout.operator("footfall.make_crowd", icon="COMMUNITY")
        self.layout.operator("footfall.copy_settings", icon="COPYDOWN")


def _options(layout: UILayout, holder: Any, *names: str) -> None:
    column = layout.column(align=True)
    column.use_property_split = False
    for name in names:
        column.prop(holder, name)


def _route(context: Context) -> Route | None:
    character = registry.character_of(shown_character(context), context.scene)
    return character.follower.route if character else None


def _progress(route: Route | None, constraint: Any, context: Context) -> str:
    """A sentence on the path's length and the arrival, or on why the path is not followed."""
    if not constraint:
        return "Its constraint has been removed. Press Walk Path to go back on."
    if not route:
        return "Its curve has been deleted. It keeps the walk that it had."
    metres = route.polyline.length * route.units.leg_metres
    if route.itinerary.end == inf:
        return f"{metres:.1f} m a lap, for ever."
    if route.arrival == inf:
        return f"{metres:.1f} m. Still on its way at frame {last_frame(context.scene)}."
    return f"{metres:.1f} m. Arrives on frame {route.arrival:.0f}."


CLASSES = (
    FOOTFALL_PT_path,
    FOOTFALL_PT_path_pace,
    FOOTFALL_PT_path_course,
    FOOTFALL_PT_drive,
    FOOTFALL_PT_crowd,
)
