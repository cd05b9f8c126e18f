"""The curve that carries each foot from one stance to the next, clear of the ground."""

import numpy as np

from . import human, stride
from . import quaternions as quat
from .arrays import Floats
from .body import Body
from .contacts import Stances
from .footsteps import Plan
from .gait import Gait
from .ground import Ground
from .settings import STEP_HEIGHT, Settings
from .signals import clamp, lerp, smoothstep
from .sole import Soles, look_up

INSTANT = 1e-4  # ticks over which a stance's rate is read
NATURAL_LIFT = 0.06  # what each unit of Step Height adds to the middle of a swing
SHORT_STEP_LIFT = 0.04
PASSING_ROOM = 0.018  # how far a foot bows outwards as it passes the other
CHECKS = np.array([0.05, 0.1, 0.17, 0.25, 0.34, 0.44, 0.54, 0.64, 0.74, 0.83, 0.9, 0.95])
MOST_RAISE = 0.7

_ARCH = np.sin(np.pi * stride.SHAPERS)
_AT_CHECKS = stride.swing_basis(CHECKS)
# The least change of the free control points that raises the curve by 1 at each check.
_RAISES = _AT_CHECKS[:, 2:-2] / np.sum(_AT_CHECKS[:, 2:-2] ** 2, 1, keepdims=True)


def swing_time(stances: Stances) -> Floats:
    return np.maximum(stances.land[stances.following] - stances.lift, INSTANT)


def shape_swings(
    body: Body, gait: Gait, plan: Plan, ground: Ground, stances: Stances, settings: Settings
) -> Floats:
    """(steps, 4, controls) the ankle's x, y and z and the foot's pitch, after each stance."""
    journey, soles = plan.journey, body.soles
    this, following = np.arange(len(stances.side)), stances.following
    duration = swing_time(stances)
    land = stances.land[following]
    times = np.array([stances.lift, stances.lift - INSTANT, land, land + INSTANT])
    ankle, pitch = stances.roll(soles, np.array([this, this, following, following]), times)
    lifted, before, landed, after = np.concatenate([ankle, pitch[..., None]], -1)

    middle = land - duration / 2
    chord = stances.position[following, :2] - stances.position[:, :2]
    distance = quat.length(chord)
    running = journey.at(plan.clock.running, middle)
    mix = human.mix(distance, running)
    way, over, tilt = np.tensordot(mix, gait.swing, 1).swapaxes(0, 1)

    # The pace's own swing is for a full stride; scale it to how this one leaves and lands.
    leaves = lifted[:, 3:] / (mix @ gait.lift_pitch)[:, None]
    usual_landing = (mix @ gait.land_pitch)[:, None]
    tilt = tilt * leaves + (landed[:, 3:] - usual_landing * leaves) * stride.SHAPERS**2
    full = clamp(np.minimum(distance[:, None] / human.SLOW.stride, leaves), 0, 1)
    full = np.maximum(full, running[:, None])
    way, over = (
        lerp(smoothstep(stride.SHAPERS), way, full),
        lerp(SHORT_STEP_LIFT * _ARCH, over, full),
    )
    amount = np.reshape(settings.at(STEP_HEIGHT, middle), (-1, 1))
    over = over * np.minimum(amount, 1) + np.maximum(amount - 1, 0) * NATURAL_LIFT * _ARCH**2.5

    shapers = lerp(lifted[..., None], landed[..., None], way[:, None])
    shapers[:, :2] += _bow(plan, stances, chord, middle)[..., None] * (4 * way * (1 - way))[:, None]
    under = lerp(stances.position[:, 2:], stances.position[following, 2:], way)
    shapers[:, 2] = under + over + look_up(soles.height, stances.side[:, None], tilt)
    shapers[:, 3] = tilt
    to_rate = duration[:, None] / INSTANT
    controls = stride.swing_controls(
        lifted, (lifted - before) * to_rate, shapers, landed, (after - landed) * to_rate
    )
    reach = journey.at(ground.max_step, middle)
    controls[:, 2, 2:-2] += _raise_over(ground, soles, stances, controls, reach)
    return controls


def _bow(plan: Plan, stances: Stances, chord: Floats, middle: Floats) -> Floats:
    """(steps, 2) how far the foot's lane lies from the straight line, in mid-swing."""
    lane = plan.journey.at(plan.lanes, middle)[stances.side, :, np.arange(len(chord))]
    outwards = np.stack([-np.sin(lane[:, 2]), np.cos(lane[:, 2])], 1) * (
        1 - 2 * stances.side[:, None]
    )
    across = quat.unit(chord[:, ::-1] * (-1, 1))
    off = quat.dot(lane[:, :2] + outwards * PASSING_ROOM - stances.position[:, :2], across)
    most = 0.25 * quat.length(chord)
    return across * clamp(off, -most, most)[:, None]


def _raise_over(
    ground: Ground, soles: Soles, stances: Stances, controls: Floats, reach: Floats
) -> Floats:
    """(steps, shapers) how much higher the free control points must be for the sole to clear."""
    side, following = stances.side[:, None], stances.following
    x, y, z, pitch = (controls @ _AT_CHECKS.T).swapaxes(0, 1)
    turned = smoothstep(CHECKS)
    yaw = lerp(stances.yaw[:, None], stances.yaw[following, None], turned)
    slope = lerp(stances.slope[..., None], stances.slope[following, :, None], turned)
    forward = np.array([np.cos(yaw), np.sin(yaw)])
    rise = slope[:, 0] * forward[0] + slope[:, 1] * forward[1]
    depth = lerp(
        look_up(soles.stiff_height, side, pitch),
        look_up(soles.height, side, pitch),
        stride.toes_pressed(CHECKS),
    )
    depth *= np.sqrt(1 + np.sum(slope**2, 1))

    ends = np.array([soles.heel, soles.tip])[:, side] * np.cos(pitch)
    ends += soles.ankle_height[side] * np.sin(pitch)
    near = lerp(stances.position[:, 2:], stances.position[following, 2:], turned)
    found = ground.heights(x + ends * forward[0], y + ends * forward[1], near, reach[:, None])
    surface = np.fmax.reduce(found - ends * rise)
    short = (
        np.where(np.isnan(surface), near, surface)
        + depth
        + stride.least_gap(CHECKS, soles.size) * 0.75
        - z
    )
    return clamp((short[..., None] * _RAISES).max(1), 0, MOST_RAISE)
