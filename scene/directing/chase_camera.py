"""Where a view that follows a character looks from."""

from math import radians

import numpy as np
from mathutils import Euler, Quaternion, Vector

from ...core.maths.arrays import Floats
from ...core.plan.footsteps import Plan
from ..motion.plan_cache import PlanCache

TILT = radians(74)  # the view's angle from straight down
DISTANCE, HEIGHT = 7.0, 1.2  # legs behind the character, and above its floor
LAG = np.linspace(-2.5, 0, 24)  # ticks before now, over which the facing and floor are averaged


def chase_view(plan_cache: PlanCache, frame: float) -> tuple[Vector, Quaternion]:
    """The point that the following view looks at on this frame, and the view's rotation."""
    plan, now = plan_cache.plan_at(frame)
    journey = plan.journey
    east, north, _ = journey.at(journey.path, np.array(now))
    point = np.array([[east, north, journey.at(plan.ground.floor, now + LAG).mean() + HEIGHT]])
    place = plan_cache.travel.to_world(point, plan_cache.units.rows(np.array([now])))[0]
    yaw = facing_of(plan, now + LAG).mean() - np.pi / 2
    return Vector(place), Euler((TILT, 0, yaw)).to_quaternion()


def facing_of(plan: Plan, times: Floats) -> Floats:
    """The character's facing in the world, in radians, with the turn of any platform under it."""
    space = plan.ground.space
    turn = np.interp(times, space.times, space.turn) if space else 0
    return plan.journey.at(plan.journey.facing, times) + turn
