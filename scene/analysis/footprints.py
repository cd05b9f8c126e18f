"""The planned footprints in the world, for drawing, picking and pinning."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Object, Scene

from ...core.body.sole import Soles
from ...core.errors import FootfallError
from ...core.ground.platforms import STILL
from ...core.maths import quaternions as quat
from ...core.maths.arrays import FORWARD, Floats
from ...core.plan.footsteps import Plan
from ...core.pose.feet.stances import deck_of, rise_along
from ..motion.pose_cache import Performance
from ..reading.pins import Handle, add_handle

_TURN = np.exp(2j * np.pi * np.arange(17) / 16)
_ROUNDED = _TURN / (_TURN.real**4 + _TURN.imag**4) ** 0.25


@dataclass(frozen=True)
class Footprint:
    plan: Plan
    step: int


def sole_outlines(soles: Soles) -> Floats:
    """(2, points) closed loops about the ankle, as x + iy."""
    along, across = (_ROUNDED.real + 1) / 2, _ROUNDED.imag * (0.85 + 0.15 * _ROUNDED.real)
    length = soles.heel[:, None] + np.outer(soles.tip - soles.heel, along)
    return length + 1j * np.outer(soles.half_width, across)


def to_world(performance: Performance, points: Floats, times: Floats) -> Floats:
    """From the plan's space and units."""
    ride = performance.ride
    return (ride.to_world(points, times) if ride else points) * performance.units.leg


def outlines_of(performance: Performance, plan: Plan, rows: Floats) -> Floats:
    """(steps, points, 3) in the world, each where it is as the foot lands."""
    steps = plan.steps
    offsets = sole_outlines(performance.measures.body.soles)[steps.side[rows]]
    offsets = offsets * np.exp(1j * steps.yaw[rows, None])
    heights = steps.height[rows, None] + rise_along(steps.slope[rows, None], offsets)
    places = steps.place[rows, None] + offsets
    return to_world(
        performance, np.stack([places.real, places.imag, heights], -1), steps.land[rows, None]
    )


def footprint_at(performance: Performance, frame: float, side: int) -> Footprint:
    """The one that this foot stands on or is on its way to."""
    plan, now = performance.plan_at(frame)
    return Footprint(plan, int(np.argmax((plan.steps.side == side) & (plan.steps.lift >= now))))


def pin_footprint(
    obj: Object, performance: Performance, footprint: Footprint, scene: Scene
) -> Object:
    """Its handle, which is made unless it has one."""
    plan, step, units = footprint.plan, footprint.step, performance.units
    if performance.options.on_the_spot:
        raise FootfallError(
            "is on the spot, so its footprints are not in the scene. Give it a journey."
        )
    for uid, pin in performance.pins.items():
        if plan.pinned.get(pin) == step:
            return next(each for each in scene.objects if each.session_uid == uid)
    steps, soles = plan.steps, performance.measures.body.soles
    frame = float(performance.options.start_frame + units.rows(steps.land[step]))
    when = units.times(np.array(round(frame)))
    place = steps.place[step]
    point = np.array([place.real, place.imag, steps.height[step]])
    ahead = quat.rotate(quat.about(quat.Z, steps.yaw[step]), FORWARD)
    at, tip = to_world(performance, np.array([point, point + ahead]), when)
    side, deck = int(steps.side[step]), deck_of(soles, plan, step) if performance.ride else STILL
    handle = Handle(frame, side, tuple(at.tolist()), float(np.arctan2(*(tip - at)[1::-1])))
    outline = (sole_outlines(soles)[side, :-1] * units.leg).tolist()
    carrier = None if deck == STILL else list(performance.decks)[deck].obj
    return add_handle(obj, handle, outline, carrier, scene)


def is_obeyed(performance: Performance, uid: int) -> bool:
    """Whether the pin whose handle this is has a foot on it."""
    handle = performance.handles.get(uid)
    if not handle or handle.frame > performance.options.start_frame + performance.most_frames:
        return False
    plan, _ = performance.plan_at(handle.frame)
    return performance.pins.get(uid) in plan.pinned
