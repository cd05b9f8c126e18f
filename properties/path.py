"""The options of a walk along a path that cannot be keyed, and its stops."""

from typing import Any

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
)
from bpy.types import Context, Object, PropertyGroup

from ..scene.blender.stored import stored
from ..scene.paths.guide import attach_guide, detach_guide
from .settings import FRAMES, LISTED, OVERRIDABLE, STORED, on_edit

SECONDS: dict[str, Any] = {"min": 0, "max": 3600, "soft_max": 20, "default": 2, "precision": 1}
TIMINGS = (
    ("SPEED", "Speed", "Walk at a speed, which can be keyed"),
    ("ARRIVE", "Arrive", "Walk at whatever speed brings it to rest at the end on a given frame"),
)


def _option(kind: Any, name: str, description: str, **more: Any) -> Any:
    return kind(name=name, description=description, update=on_edit, **STORED, **more)


def _share(name: str, default: float, description: str) -> Any:
    return _option(
        FloatProperty, name, description, default=default, min=0, max=1, subtype="FACTOR"
    )


def _object(name: str, description: str, **more: Any) -> Any:
    more = {"update": on_edit} | more
    return PointerProperty(
        type=Object, name=name, description=description, override=OVERRIDABLE, **more
    )


def _curve_chosen(path: Any, context: Context) -> None:
    """Attach the character to a guide when it is given a curve, and detach it when it has none."""
    obj = path.id_data
    if path.curve and obj.type == "ARMATURE":
        if not path.is_property_set("depart_frame"):
            path.depart_frame = stored(obj).start_frame
        attach_guide(obj)
    else:
        detach_guide(obj)
    on_edit(path, context)


class FootfallStop(PropertyGroup):
    __annotations__ = {
        "marker": _object("Marker", "The character pauses where its path comes nearest to this"),
        "seconds": _option(FloatProperty, "Seconds", "How long it stays", **SECONDS),
    }


PATH_OPTIONS = {
    "curve": _object(
        "Curve",
        "The curve to walk along. Its first spline counts",
        poll=lambda _path, obj: obj.type == "CURVE",
        update=_curve_chosen,
    ),
    "guide": _object("Guide", "The Empty that holds the walk as keys"),
    "face": _object("Face", "An object to face instead of the way ahead"),
    "stops": CollectionProperty(type=FootfallStop, **LISTED),
    "timing": _option(EnumProperty, "Timing", "What decides the speed", items=TIMINGS),
    "depart_frame": _option(IntProperty, "Depart Frame", "When it sets off", default=1, **FRAMES),
    "arrive_frame": _option(
        IntProperty, "Arrive Frame", "When it comes to rest at the end", default=250, **FRAMES
    ),
    "standing_start": _option(
        BoolProperty, "Standing Start", "Off, it is already at full speed", default=True
    ),
    "ease": _option(
        FloatProperty,
        "Ease",
        "Seconds taken to reach a walking pace, or to stop from one",
        default=0.7,
        min=0.2,
        max=10,
        soft_max=3,
    ),
    "slow_for_corners": _share("Slow for Corners", 1, "0 takes every corner at full speed"),
    "slow_for_stairs": _share(
        "Slow for Stairs", 1, "1 halves the speed on stairs and on slopes as steep"
    ),
    "lane": _option(
        FloatProperty,
        "Lane",
        "How far to its right of the curve it keeps",
        subtype="DISTANCE",
        min=-10_000,
        max=10_000,
        step=1,
    ),
    "reverse": _option(BoolProperty, "Reverse", "Go from the curve's last point to its first"),
    "turn_back": _option(
        BoolProperty, "Turn Back", "At the end of an open curve, turn and come back, as one lap"
    ),
    "laps": _option(IntProperty, "Laps", "Times round. 0 goes on for ever", min=0, max=10_000),
    "start": _share("Start", 0, "The share of the path, or of a lap, at which it begins"),
    "end": _share("End", 1, "The share of an open path at which it stops"),
}
