"""The planned footprints in the world, for drawing, picking and pinning."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Object, Scene

from ...core.body.sole import Soles
from ...core.errors import FootfallError
from ...core.ground.platforms import STILL
from ...core.ground.slopes import rise_along
from ...core.maths import quaternions as quat
from ...core.maths.arrays import FORWARD, Floats
from ...core.plan.footsteps import Plan
from ...core.pose.feet.stances import find_support
from ..motion.plan_cache import PlanCache
from ..reading.pins import PinObject, add_pin_object

_CIRCLE = np.exp(2j * np.pi * np.arange(17) / 16)  # a closed loop of 16 sides
_ROUNDED = _CIRCLE / (_CIRCLE.real**4 + _CIRCLE.imag**4) ** 0.25  # a square with round corners
# The drawn sole's width at its middle, and how much wider its toe is, as shares of the full width.
MIDDLE_WIDTH, TAPER = 0.85, 0.15


@dataclass(frozen=True)
class Footprint:
    """One footstep of a plan, by its row in `plan.steps`."""

    plan: Plan
    step: int


def sole_outlines(soles: Soles) -> Floats:
    """The closed outline of each sole about its ankle: (2, points), as x + iy."""
    along = (_ROUNDED.real + 1) / 2
    across = _ROUNDED.imag * (MIDDLE_WIDTH + TAPER * _ROUNDED.real)
    length = soles.heel[:, None] + np.outer(soles.tip - soles.heel, along)
    return length + 1j * np.outer(soles.half_width, across)


def to_world(plan_cache: PlanCache, points: Floats, times: Floats) -> Floats:
    """Convert points at these times from the plan's space and units to the world's."""
    space = plan_cache.travel.space
    return (space.to_world(points, times) if space else points) * plan_cache.units.leg


def outlines_of(plan_cache: PlanCache, plan: Plan, rows: Floats) -> Floats:
    """The world outlines of these footsteps, each where it is as it lands: (steps, points, 3)."""
    steps = plan.steps
    offsets = sole_outlines(plan_cache.model.body.soles)[steps.side[rows]]
    offsets = offsets * np.exp(1j * steps.yaw[rows, None])
    heights = steps.height[rows, None] + rise_along(steps.slope[rows, None], offsets)
    places = steps.place[rows, None] + offsets
    points = np.stack([places.real, places.imag, heights], -1)
    return to_world(plan_cache, points, steps.land[rows, None])


def footprint_at(plan_cache: PlanCache, frame: float, side: int) -> Footprint:
    """The footprint that this foot stands on at this frame, or is on its way to."""
    plan, now = plan_cache.plan_at(frame)
    return Footprint(plan, int(np.argmax((plan.steps.side == side) & (plan.steps.lift >= now))))


def pin_footprint(obj: Object, plan_cache: PlanCache, footprint: Footprint, scene: Scene) -> Object:
    """Return the object that pins this footprint, which is made if there is none."""
    plan, step, units = footprint.plan, footprint.step, plan_cache.units
    if plan_cache.options.on_the_spot:
        raise FootfallError(
            "is on the spot, so its footprints are not in the scene. Give it a journey."
        )
    # A foot that is moved while waiting is pinned where it first stood, and then stays there.
    own = (plan.steps.side == plan.steps.side[step]) & ~plan.steps.idle
    step = int(np.flatnonzero(own[: step + 1])[-1])
    for uid, pin in plan_cache.pins.items():
        if plan.pinned.get(pin) == step:
            return next(each for each in scene.objects if each.session_uid == uid)
    steps, soles = plan.steps, plan_cache.model.body.soles
    frame = float(plan_cache.options.walk_start + units.rows(steps.land[step]))
    when = units.times(np.array(round(frame)))
    place = steps.place[step]
    point = np.array([place.real, place.imag, steps.height[step]])
    ahead = quat.rotate(quat.about_axis(quat.Z, steps.yaw[step]), FORWARD)
    at, tip = to_world(plan_cache, np.array([point, point + ahead]), when)
    side = int(steps.side[step])
    platform = find_support(soles, plan, step).platform if plan_cache.travel.space else STILL
    pin_object = PinObject(frame, side, tuple(at.tolist()), float(np.arctan2(*(tip - at)[1::-1])))
    outline = (sole_outlines(soles)[side, :-1] * units.leg).tolist()
    carrier = None if platform == STILL else list(plan_cache.travel.platforms)[platform].obj
    return add_pin_object(obj, pin_object, outline, carrier, scene)


def is_obeyed(plan_cache: PlanCache, uid: int) -> bool:
    """Whether the plan puts a foot on the pin whose object has this `session_uid`."""
    pin_object = plan_cache.pin_objects.get(uid)
    last_sampled = plan_cache.options.walk_start + plan_cache.samples.max_frames
    if not pin_object or pin_object.frame > last_sampled:
        return False
    plan, _ = plan_cache.plan_at(pin_object.frame)
    return plan_cache.pins.get(uid) in plan.pinned
