"""Turns a stretch of the footstep plan into stances: how each foot lands, rolls and leaves."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...body.measure import Body
from ...body.sole import Soles, look_up
from ...gait import stride
from ...gait.calibration import Gait, rise_time
from ...ground.floor import Ground
from ...ground.platforms import PlatformSpace
from ...ground.slopes import lie_on, rise_along
from ...journey.trace import Journey
from ...maths import quaternions as quat
from ...maths.arrays import Floats, Ints
from ...maths.signals import clamp, lerp, smoothstep
from ...plan.footsteps import Footsteps, Plan
from ...settings import Settings
from ...settings.steps import HEEL_STRIKE, TOE_OFF

TOE_FIRST = np.radians(-32)  # the steepest landing of a foot that reaches backwards
HEEL_LAST = np.radians(14)  # the steepest that a foot leaves at, going backwards
MIN_ROLL = np.radians(-13)  # even a step on the spot peels off and lands on the ball
MAX_DRIVE = 0.35  # the most that a push from far behind steepens a runner's toe-off, as a share
HEEL_SINKS = 0.5  # the share of the stance in which a foot that lands on its ball comes flat
STAIR = 0.12  # a step this much above or below the slope of the ground is a stair
MIN_STAIR = 0.02  # a step less than this off the slope of the ground is no stair at all
UP_A_STAIR, DOWN_A_STAIR = np.radians([-12, -29])  # landing pitches
# How far the heel rises at least, and its `rise_power`, in leaving for a stair up and a stair down.
OFF_A_STAIR, STAIR_RISE_POWER = np.radians([-50, -40]), np.array([3.2, 2.1])
EDGE_RISE_POWER = 2.8
LONGEST_ROLL = 2.6  # ticks; a longer stance is flat in the middle
SHORTEST_SWING = 1e-4  # ticks
STIFF_HEEL = 0.04, 0.07  # a sole's pull, over which a runner comes to land on the ball
# As the leg slants, a corner of such a heel would touch. So over these accelerations it is kept up.
SLANTED, HEEL_KEPT_UP = (0.03, 0.12), np.radians(-20)
ON_A_PLATFORM = 0.03  # a sole this near a surface stands on it
SOLE_INSET = 0.8  # the share of the sole, about the ankle, under which a platform is looked for
PLATFORM_PROBES = 5  # along the sole
TOE_TIPS = 0.7  # of the way from the ankle to the tip: toes still bend on a tread that ends here


class Support(NamedTuple):
    """The moving platform that one footstep stands on."""

    platform: int  # its number, or `STILL`
    seen: float  # the time at which its surface was read
    span: tuple[float, float]  # from when to when the foot follows it


@dataclass(frozen=True)
class GroundCache:
    """What posing has found of the ground under one plan's steps, each by its row in the plan.

    It spares a slider the same rays again. A pose is the same with an empty one.
    """

    supports: dict[int, Support] = field(default_factory=dict)
    reliefs: dict[int, Floats] = field(default_factory=dict)  # as in `Stances`
    # The bow with which each swing was last probed, and whether that found only a plane.
    open_swings: dict[int, tuple[complex, bool]] = field(default_factory=dict)


@dataclass(frozen=True)
class Stances:
    """The left foot's contacts in order, then the right's. World space."""

    rows: Ints  # (steps,) in the plan
    side: Ints
    following: Ints  # the same foot's next contact; a foot's last contact follows itself
    land: Floats
    lift: Floats
    position: Floats  # (steps, 3) the sole under the ankle
    yaw: Floats
    slope: Floats  # (steps,) the ground's rise along X, plus i times that along Y
    rotation: Floats  # (steps, 4) of the flat foot
    relief: Floats  # (steps, outline) the ground's height over that plane, under the sole
    edge: Floats  # how far ahead of the ankle a foot tips over the edge of a tread, or infinity
    land_pitch: Floats
    mid_pitch: Floats  # 0, unless the heel is kept off the ground
    lift_pitch: Floats
    heel_time: Floats  # ticks that the foot takes to come flat
    rise_time: Floats  # ticks in which the heel rises
    rise_power: Floats  # the higher, the later and faster the heel rises
    space: PlatformSpace | None  # if any ground moves
    supports: list[Support]  # of each step, if any ground moves

    @cached_property
    def place(self) -> Floats:
        """(steps,) each `position` as x + iy."""
        return self.position[:, 0] + 1j * self.position[:, 1]

    @cached_property
    def swing_time(self) -> Floats:
        """(steps,) the ticks from each lift to the same foot's next landing."""
        return np.maximum(self.land[self.following] - self.lift, SHORTEST_SWING)

    def toe_bend(self, soles: Soles, step: Ints, pitch: Floats, swing: Floats) -> Floats:
        """How far the toes are bent, in or after these steps. Over an edge, nothing bends them."""
        pressed = np.isinf(self.edge)[np.where(swing < 0.5, step, self.following[step])]
        return (
            look_up(soles.toe_bend, self.side[step], pitch) * stride.toes_pressed(swing) * pressed
        )

    def roll(self, soles: Soles, step: Ints, times: Floats) -> tuple[Floats, Floats]:
        """The ankle (..., 3) and the foot's pitch at times within these steps."""
        lowest = self.mid_pitch[step]
        pitch = lowest + stride.stance_pitch(
            (times - self.land[step]) / self.heel_time[step],
            np.minimum(1 - (self.lift[step] - times) / self.rise_time[step], 1),
            self.land_pitch[step] - lowest,
            self.lift_pitch[step] - lowest,
            self.rise_power[step],
        )
        offset = np.zeros((*pitch.shape, 3))
        offset[..., 0] = look_up(soles.ahead, self.side[step], pitch)
        offset[..., 2] = look_up(soles.height, self.side[step], pitch)
        if (tipped := np.isfinite(self.edge[step]) & (pitch < 0)).any():
            edge, height = self.edge[step][tipped], soles.ankle_height[self.side[step][tipped]]
            ankle = edge + (1j * height - edge) * np.exp(1j * pitch[tipped])
            offset[tipped, 0], offset[tipped, 2] = ankle.real, ankle.imag
        return self.position[step] + quat.rotate(self.rotation[step], offset), pitch


class _Rolls(NamedTuple):
    """How the foot rolls in each stance. The fields are those of `Stances`."""

    land_pitch: Floats
    mid_pitch: Floats
    lift_pitch: Floats
    heel_time: Floats
    rise_time: Floats
    rise_power: Floats


def find_stances(
    body: Body,
    gait: Gait,
    plan: Plan,
    settings: Settings,
    start: float,
    end: float,
    cache: GroundCache,
) -> Stances:
    """How each foot rolls through those of the plan's steps that bear on times `start` to `end`."""
    steps, space = plan.steps, plan.ground.space
    rows, following = _pick_steps(steps, start, end)
    place, slope, yaw = steps.place[rows], steps.slope[rows], steps.yaw[rows]
    position = np.column_stack([place.real, place.imag, steps.height[rows]])
    rotation = lie_on(slope, yaw)
    return Stances(
        rows=rows,
        side=steps.side[rows],
        following=following,
        land=steps.land[rows],
        lift=steps.lift[rows],
        position=position,
        yaw=yaw,
        slope=slope,
        rotation=rotation,
        relief=_relief(body.soles, plan, rows, position, rotation, cache),
        edge=np.where(steps.edge[rows] < TOE_TIPS * body.soles.tip[0], steps.edge[rows], np.inf),
        **_find_rolls(body.soles, gait, plan, settings, rows)._asdict(),
        space=space,
        supports=_supports(body.soles, plan, rows, cache),
    )


def _pick_steps(steps: Footsteps, start: float, end: float) -> tuple[Ints, Ints]:
    """The `rows` and the `following` of the stances that bear on times `start` to `end`."""
    picked = []
    for own in (np.flatnonzero(steps.side == side) for side in (0, 1)):
        first, last = np.searchsorted(steps.land[own], (start, end))
        picked.append(own[max(first - 1, 0) : last + 1])
    rows = np.concatenate(picked)
    following = np.arange(len(rows)) + 1
    following[[len(picked[0]) - 1, -1]] -= 1
    return rows, following


def _find_rolls(soles: Soles, gait: Gait, plan: Plan, settings: Settings, rows: Ints) -> _Rolls:
    """The pitch at which each of these steps lands and leaves, and how long each roll takes."""
    steps, journey, cadence, size = plan.steps, plan.journey, plan.cadence, soles.leverage
    # Each end of a stance takes its own pace: the character may have stood for a while between.
    land, lift = ends = np.array([steps.land[rows], steps.lift[rows]])
    mix = gait.curves.mix(journey.at(cadence.stride, ends), journey.at(cadence.running, ends))
    land_pitch, lift_pitch = _pitches_by_reach(gait, journey, steps.place[rows], ends, mix, size)

    # Skin that goes wholly with the shin would skid as a runner's weight left it for the toes.
    on_toes = smoothstep(soles.heel_pull, *STIFF_HEEL) * journey.at(cadence.running, land)
    land_pitch = lerp(land_pitch, np.minimum(land_pitch, MIN_ROLL / size), on_toes)
    slanted = smoothstep(np.hypot(*journey.at(journey.acceleration, land)), *SLANTED)
    mid_pitch = HEEL_KEPT_UP / size * on_toes * slanted * journey.at(cadence.running, lift)

    above = _height_over_other_foot(steps, rows)
    onto_stair, off_stair = smoothstep(np.abs(above), MIN_STAIR, STAIR)
    stair_pitch = np.where(above[0] > 0, UP_A_STAIR, DOWN_A_STAIR)
    land_pitch = lerp(land_pitch * settings.at(HEEL_STRIKE, land), stair_pitch, onto_stair)
    lift_pitch = lift_pitch * settings.at(TOE_OFF, lift)
    down = (above[1] > 0).astype(int)
    lift_pitch = lerp(lift_pitch, np.minimum(lift_pitch, OFF_A_STAIR[down] / size), off_stair)

    duty = mix @ gait.curves.by_pace.duty
    usual = np.minimum(duty / journey.at(cadence.rate, ends), np.minimum(lift - land, LONGEST_ROLL))
    sinks = lerp(mix[0] @ gait.heel_time, HEEL_SINKS, smoothstep(land_pitch, 0, MIN_ROLL / size))
    rise_power = lerp(mix[1] @ gait.rise_power, STAIR_RISE_POWER[down], off_stair)
    # A heel over an edge stays down until the other foot has nearly landed.
    rise_power = np.where(np.isfinite(steps.edge[rows]) & down, EDGE_RISE_POWER, rise_power)
    return _Rolls(
        land_pitch,
        mid_pitch,
        lift_pitch,
        usual[0] * sinks,
        usual[1] * rise_time(duty[1]),
        rise_power,
    )


def _pitches_by_reach(
    gait: Gait, journey: Journey, place: Floats, ends: Floats, mix: Floats, size: float
) -> tuple[Floats, Floats]:
    """The pitches on landing and on leaving, from how far each foot then is from the hips.

    A foot rolls by as much as it reaches, so short, sideways and backward steps need no cases.
    """
    sweep, bias = mix @ (gait.curves.by_pace.stride * gait.curves.by_pace.duty) / 2, mix @ gait.bias
    x, y = journey.at(journey.path[:2], ends)
    ahead = ((place - x - 1j * y) * np.exp(-1j * journey.at(journey.heading, ends))).real
    behind = ahead[1] / (bias - sweep)[1]
    # A runner who drives from further behind than usual does so from higher on the toes.
    driving = 1 + clamp(behind - 1, 0, MAX_DRIVE) * (mix[1] @ gait.curves.is_run)
    return (
        _roll_by(ahead[0] / (sweep + bias)[0], mix[0] @ gait.land_pitch, TOE_FIRST / size, size),
        _roll_by(behind, mix[1] @ gait.lift_pitch * driving, HEEL_LAST, size),
    )


def _height_over_other_foot(steps: Footsteps, rows: Ints) -> Floats:
    """(2, rows) each step's height over the other foot's last, as it lands and as it leaves.

    What the slope of the ground accounts for is left out, so that only stairs count.
    """
    last_at_lift = np.searchsorted(steps.land, steps.lift[rows]) - 1
    other = np.array([np.maximum(rows - 1, 0), np.maximum(last_at_lift, rows)])
    slopes = (steps.slope[rows] + steps.slope[other]) / 2
    rise = rise_along(slopes, steps.place[rows] - steps.place[other])
    return steps.height[rows] - steps.height[other] - rise


def find_support(soles: Soles, plan: Plan, row: int) -> Support:
    """What one step of the plan stands on. The plan must have moving ground."""
    steps, space = plan.steps, plan.ground.space
    assert space
    along = (
        SOLE_INSET
        * np.linspace(soles.tip[0], soles.heel[0], PLATFORM_PROBES)
        * np.exp(1j * steps.yaw[row])
    )
    places = steps.place[row] + along
    heights = steps.height[row] + rise_along(steps.slope[row], along)
    points, seen = np.column_stack([places.real, places.imag, heights]), float(steps.seen[row])
    platform = space.platform_under(points, seen, ON_A_PLATFORM)
    return Support(platform, seen, space.span(platform, seen))


def _roll_by(reached: Floats, forward: Floats, backward: float, size: float) -> Floats:
    """The pitch at one end of a stance, from how far the foot is on its usual side of the hips."""
    onward, back = clamp(reached, 0, 1), clamp(-reached, 0, 1)
    return forward * onward + backward * back + MIN_ROLL / size * (1 - onward - back) ** 2


def _supports(soles: Soles, plan: Plan, rows: Ints, cache: GroundCache) -> list[Support]:
    wanted = rows.tolist() if plan.ground.space else []
    for row in set(wanted) - cache.supports.keys():
        cache.supports[row] = find_support(soles, plan, row)
    return [cache.supports[row] for row in wanted]


def _relief(
    soles: Soles, plan: Plan, rows: Ints, position: Floats, rotation: Floats, cache: GroundCache
) -> Floats:
    """(steps, outline) the ground's height over each step's plane, under the sole's outline."""
    steps, relief = plan.steps, np.zeros((len(rows), soles.levers.shape[2]))
    uneven = np.flatnonzero(steps.bumps[rows] > 0).tolist()
    if new := [step for step in uneven if rows[step] not in cache.reliefs]:
        unseen = rows[new]
        depth = steps.bumps[unseen, None]
        offsets = quat.rotate(rotation[new, None], soles.footprint[steps.side[unseen]])
        x, y, z = np.moveaxis(position[new, None] + offsets, -1, 0)
        grounds = map(plan.ground.at, steps.seen[unseen].tolist())
        found = np.array(list(map(Ground.heights, grounds, x + 1j * y, z, depth))) - z
        # Where the sole overhangs an edge it stays on its plane, and does not tip over.
        found = np.where(np.abs(found) < depth, found, 0)
        cache.reliefs.update(zip(unseen.tolist(), found, strict=True))
    for step in uneven:
        relief[step] = cache.reliefs[rows[step]]
    return relief
