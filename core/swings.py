"""The curve that carries each foot from one stance to the next."""

import numpy as np

from . import human, stride
from .arrays import Floats
from .body import Body
from .clearance import keep_clear
from .contacts import Stances, rise_along
from .footsteps import Plan
from .gait import Gait
from .settings import STEP_HEIGHT, Settings
from .signals import clamp, lerp, smoothstep
from .sole import look_up

INSTANT = 1e-4  # ticks over which a stance's rate is read
NATURAL_LIFT = 0.06  # what each unit of Step Height adds to the middle of a swing
SHORT_STEP_LIFT = 0.04
PASSING_ROOM = 0.018  # how far a foot bows outwards as it passes the other
STAIRS = 0.25  # a swing that climbs or drops this far takes wholly the shape below
TWO_AT_A_TIME = 0.45, 0.8  # a climb so high goes more directly, or the knee would fold shut
UP_LEVELLING = np.array([0, 0.1, 0.6, 0.6, 0.15])  # early on, hanging toes keep out of the riser
STAIRS_PITCH = np.radians(-15)  # in mid-swing, so that the toes do not catch
# A foot goes up a stair before it goes forward, and forward before it goes down.
UP_WAY, UP_HEIGHT = np.array([[-0.04, 0.03, 0.42, 0.88, 1.0], [0.12, 0.55, 1.13, 1.18, 1.06]])
DOWN_WAY, DOWN_HEIGHT = np.array([[0.08, 0.34, 0.78, 1.0, 1.005], [0.0, 0.1, 0.42, 0.82, 0.97]])

_S = stride.SHAPERS
_ARCH, _PLAIN_WAY = np.sin(np.pi * _S), smoothstep(_S, 0.04, 0.96)
_HERMITE = np.array([1 - smoothstep(_S), _S * (1 - _S) ** 3, -(1 - _S) * _S**3, smoothstep(_S)])


def shape_swings(
    body: Body, gait: Gait, plan: Plan, stances: Stances, settings: Settings
) -> Floats:
    """(steps, 4, controls) the ankle's x, y and z and the foot's pitch, after each stance."""
    journey, soles = plan.journey, body.soles
    this, following = np.arange(len(stances.side)), stances.following
    duration = stances.swing_time
    land = stances.land[following]
    times = np.array([stances.lift, stances.lift - INSTANT, land, land + INSTANT])
    ankle, pitch = stances.roll(soles, np.array([this, this, following, following]), times)
    lifted, before, landed, after = np.concatenate([ankle, pitch[..., None]], -1)

    middle = land - duration / 2
    chord = stances.place[following] - stances.place
    running = journey.at(plan.clock.running, middle)
    mix = human.mix(np.abs(chord), running)
    way, over, tilt = np.tensordot(mix, gait.swing, 1).swapaxes(0, 1)

    # The pace's own swing is for a full forward stride. The less this one is like that, the more
    # it takes a plain shape that only carries on from one stance and leads into the next.
    to_rate = duration[:, None] / INSTANT
    lift_rate, land_rate = (lifted - before) * to_rate, (after - landed) * to_rate
    ends = np.column_stack([lifted[:, 3], lift_rate[:, 3], land_rate[:, 3], landed[:, 3]])
    plain_tilt = ends @ _HERMITE
    leaves = lifted[:, 3:] / np.minimum(mix @ gait.lift_pitch, -0.1)[:, None]
    usual_landing = (mix @ gait.land_pitch)[:, None]
    tilt = tilt * leaves + (landed[:, 3:] - usual_landing * leaves) * stride.SHAPERS**2
    full = smoothstep(np.minimum(np.abs(chord)[:, None] / human.SLOW.stride, leaves), 0.1, 0.9)
    full = np.maximum(full, running[:, None])
    way, tilt = lerp(_PLAIN_WAY, way, full), lerp(plain_tilt, tilt, full)
    over = lerp(SHORT_STEP_LIFT * soles.size * _ARCH**1.5, over, full)
    amount = np.reshape(settings.at(STEP_HEIGHT, middle), (-1, 1))
    over = over * np.minimum(amount, 1) + np.maximum(amount - 1, 0) * NATURAL_LIFT * _ARCH**2.5

    climb = stances.position[following, 2:] - stances.position[:, 2:]
    stairs = climb - rise_along((stances.slope + stances.slope[following]) / 2, chord)[:, None]
    on_stairs, going_up = smoothstep(np.abs(stairs), 0.03, STAIRS), stairs > 0
    stepped = on_stairs * (1 - 0.55 * smoothstep(stairs, *TWO_AT_A_TIME))
    way = lerp(way, np.where(going_up, UP_WAY, DOWN_WAY), stepped)
    risen = lerp(way, np.where(going_up, UP_HEIGHT, DOWN_HEIGHT), stepped)
    tilt = lerp(
        tilt, lerp(plain_tilt, STAIRS_PITCH, np.where(going_up, UP_LEVELLING, _ARCH**2)), on_stairs
    )
    over = lerp(over, SHORT_STEP_LIFT * _ARCH * amount, on_stairs)

    shapers = lerp(lifted[..., None], landed[..., None], way[:, None])
    bow = _bow(plan, stances, chord, middle)
    shapers[:, :2] += np.stack([bow.real, bow.imag], 1)[..., None] * (4 * way * (1 - way))[:, None]
    # Between the ankle's two ends, at the height that its pitch there gives it over the ground.
    rolled = look_up(
        soles.height, stances.side[:, None], np.column_stack([pitch[0], pitch[2], tilt])
    )
    under = lerp(lifted[:, 2:3] - rolled[:, :1], landed[:, 2:3] - rolled[:, 1:2], risen)
    shapers[:, 2], shapers[:, 3] = under + over + rolled[:, 2:], tilt
    controls = stride.swing_controls(lifted, lift_rate, shapers, landed, land_rate)
    return keep_clear(soles, plan, stances, controls, bow, 1 - running)


def _bow(plan: Plan, stances: Stances, chord: Floats, middle: Floats) -> Floats:
    """(steps,) how far the foot's lane lies from the straight line in mid-swing, as x + iy."""
    own = stances.side, np.arange(len(chord))
    lane, yaw = (plan.journey.at(each, middle)[own] for each in (plan.lanes.place, plan.lanes.yaw))
    lane += PASSING_ROOM * 1j * np.exp(1j * yaw) * (1 - 2 * stances.side)
    across, most = 1j * np.exp(1j * np.angle(chord)), np.abs(chord) / 4
    return across * clamp(((lane - stances.place) / across).real, -most, most)
