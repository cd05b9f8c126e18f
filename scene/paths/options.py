"""Reads a character's path settings as plain values."""

from dataclasses import dataclass

from bpy.types import Object

from ...core.settings import Setting
from ...core.settings.path import FACE_ANGLE, PATH_SPEED
from ...core.settings.steps import FOR_GROUND
from ..blender.fcurves import animated_channels
from ..blender.stored import present, stored
from ..reading.lead_in import route_start
from ..reading.motion_sources import path_constraint_of
from ..reading.sliders import channel_of, read_sliders

_ROUTE_SETTINGS = PATH_SPEED, FACE_ANGLE, *FOR_GROUND


@dataclass(frozen=True)
class PathOptions:
    """What is stored about a walk, as plain values. Lengths are the world's."""

    curve: Object
    face: Object | None
    stops: tuple[tuple[Object, float], ...]  # each marker, with the seconds to wait there
    depart_frame: int
    arrive_frame: int | None
    standing_start: bool
    ease: float
    corners: float
    stairs: float
    lane: float
    reverse: bool
    turn_back: bool
    laps: int
    start: float
    end: float
    walk_start: int  # the Start Frame, or the first frame of a lead-in
    real_height: float
    sliders: dict[Setting, float]  # the route's sliders that are not keyed or driven

    @property
    def objects(self) -> list[Object]:
        return [self.curve, *(marker for marker, _ in self.stops), *filter(None, [self.face])]


def read_path_options(obj: Object) -> PathOptions | None:
    """A character's path options, or None if it has no path.

    A deleted curve gives None too, and the guide then keeps the keys that it had.
    """
    own, path = stored(obj), stored(obj).path
    if not (path_constraint_of(obj) and present(path.curve)):
        return None
    animated = animated_channels(obj)
    return PathOptions(
        path.curve,
        present(path.face),
        tuple((each.marker, each.seconds) for each in path.stops if present(each.marker)),
        path.depart_frame,
        path.arrive_frame if path.timing == "ARRIVE" else None,
        path.standing_start,
        path.ease,
        path.slow_for_corners,
        path.slow_for_stairs,
        path.lane,
        path.reverse,
        path.turn_back,
        path.laps,
        path.start,
        path.end,
        route_start(obj) if own.lead_in else own.start_frame,
        own.real_height,
        read_sliders(obj, (each for each in _ROUTE_SETTINGS if channel_of(each) not in animated)),
    )
