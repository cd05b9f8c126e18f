"""Where both feet are to be at any time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...body.measure import Body
from ...body.sole import Soles
from ...gait import stride
from ...gait.calibration import Gait
from ...ground.slopes import lie_on
from ...maths import quaternions as quat
from ...maths.arrays import Amount, Floats, Ints
from ...maths.signals import clamp, lerp, smoothstep
from ...plan.footsteps import Plan
from ...settings import Settings
from .stances import GroundCache, Stances, find_stances
from .swing_clearance import keep_clear
from .swings import shape_swings


@dataclass(frozen=True)
class Feet:
    """Both feet at some times. World space. Rotations are from the rest pose."""

    ankle: Floats  # (2, T, 3)
    foot: Floats  # (2, T, 4)
    toes: Floats  # (2, T, 4)
    yaw: Floats  # (2, T)
    pitch: Floats  # (2, T) from lying flat, + toes up
    slope: Floats  # (2, T) of the ground
    step: Ints  # (2, T) the number of the stance that the foot is in, or has last left
    swing: Floats  # (2, T) 0 while planted, then up to 1 at the landing
    floor: Floats  # (2, T) the height that the foot stands on, or is on its way to
    hanging: Amount = 0  # (2, T) how fully the foot gives way to the hips, and not they to it
    # On ground that moves: the same feet without that motion, and (2, T, 4) how it turns them.
    unmoved: tuple["Feet", Floats] | None = None


FootEdit = Callable[[Feet, Floats], Feet]  # given the feet at some times, and those times


@dataclass(frozen=True)
class FootGoals:
    """Both feet as a function of time.

    Unlike the other tracks they are not sampled, since a spline through samples would let a
    planted foot creep. A layer changes them by adding a `FootEdit`.
    """

    soles: Soles
    stances: Stances
    swings: Floats  # (steps, 4, controls), as in `Swings`
    grid: Floats  # (G,) the times of the other tracks
    edits: tuple[FootEdit, ...] = ()

    def at(self, times: Floats) -> Feet:
        feet = _place_feet(self.soles, self.stances, self.swings, times)
        for edit in self.edits:
            feet = edit(feet, times)
        return feet

    @cached_property
    def on_grid(self) -> Feet:
        return self.at(self.grid)

    def edited(self, edit: FootEdit) -> "FootGoals":
        """These goals with one more edit, which is applied after the others."""
        return replace(self, edits=(*self.edits, edit))


def find_foot_goals(
    body: Body, gait: Gait, plan: Plan, settings: Settings, grid: Floats, cache: GroundCache
) -> FootGoals:
    """The stances and swings of the plan's steps, over the stretch of time that `grid` spans."""
    stances = find_stances(body, gait, plan, settings, grid[0], grid[-1], cache)
    swings = shape_swings(body, gait, plan, stances, settings)
    controls = keep_clear(body.soles, plan, stances, swings, cache)
    return FootGoals(body.soles, stances, controls, grid)


def along_swings(controls: Floats, step: Ints, swing: Floats) -> Floats:
    """(N, values) the splines of these steps, each read at a share of its swing.

    `controls` is (steps, values, controls).
    """
    return np.einsum("tck,tk->tc", controls[step], stride.swing_basis(swing))


def _place_feet(soles: Soles, stances: Stances, swings: Floats, times: Floats) -> Feet:
    """Both feet at these times, rolling through their stances and following their swings."""
    lefts = np.count_nonzero(stances.side == 0)
    landed = [np.searchsorted(land, times, "right") for land in np.split(stances.land, [lefts])]
    step = np.maximum(np.array(landed) - 1, 0) + np.array([[0], [lefts]])
    following = stances.following[step]
    swing = clamp((times - stances.lift[step]) / stances.swing_time[step], 0, 1)

    ankle, pitch = stances.roll(soles, step, np.maximum(times, stances.land[step]))
    airborne = swing > 0
    curve = along_swings(swings, step[airborne], swing[airborne])
    ankle[airborne], pitch[airborne] = curve[:, :3], curve[:, 3]

    turned = smoothstep(swing)
    yaw = lerp(stances.yaw[step], stances.yaw[following], turned)
    slope = lerp(stances.slope[step], stances.slope[following], turned)
    flat = lie_on(slope, yaw)
    bend = stances.toe_bend(soles, step, pitch, swing)
    pitched = quat.multiply(flat, quat.about_axis(quat.Y, -np.array([pitch, pitch + bend])))
    foot, toes = quat.multiply(pitched, soles.flatten[:, None])
    floor = lerp(stances.position[step, 2], stances.position[following, 2], turned)
    return Feet(ankle, foot, toes, yaw, pitch, slope, step, swing, floor)
