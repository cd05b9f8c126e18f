"""The curve that carries each foot from one stance to the next."""

from typing import NamedTuple

import numpy as np

from ...body.measure import Body
from ...body.sole import look_up
from ...gait import stride
from ...gait.calibration import Gait
from ...ground.slopes import rise_along
from ...maths.arrays import Floats
from ...maths.signals import clamp, lerp, smoothstep
from ...plan.footsteps import Plan
from ...settings import Settings
from ...settings.crouch_and_jump import CROUCH
from ...settings.movement import RUN_ENERGY, SNAP
from ...settings.steps import LEG_KNEE_BEND, LEG_STEP_HEIGHT, STEP_HEIGHT, SWING_BEND
from .stances import Stances

INSTANT = 1e-4  # ticks over which a stance's rate is read
NATURAL_LIFT = 0.06  # what each unit of Step Height adds to the middle of a swing
SHORT_STEP_LIFT = 0.04
MIN_LIFT = 0.016
SLOW_SWING, SLOW_LIFT = 1.7, 0.02  # ticks, and the lift for each one more, lest the foot skim
HIGHEST_FOOT = 0.5  # the settings raise no swing beyond this, or the knee would fold shut
STIFF_ROOM = 0.09  # how far a leg that will not bend swings round the side
HIGH_STEP = 2, 6  # Step Heights over which the knee comes up in front, and the toes level out
# What each unit of Swing Bend adds to a swing's way, height and pitch.
KICK = np.array([[-0.05, -0.12, -0.1, 0, 0], [0.06, 0.19, 0.1, 0, 0], [-0.2, -0.5, -0.35, 0, 0]])
HIGH_WAY, HIGH_ARCH = np.array([[0.08, 0.42, 0.72, 0.9, 0.99], [0.08, 0.6, 1.15, 0.62, 0.1]])
SNAP_WAY, SNAP_ARCH = np.array([[0.0, 0.04, 0.62, 1.0, 1.0], [0.7, 1.0, 1.0, 1.0, 0.55]])
PASSING_ROOM = 0.018  # how far a foot bows outwards as it passes the other
STAIRS = 0.25  # a swing that climbs or drops this far takes wholly the shape below
TWO_AT_A_TIME = 0.45, 0.8  # a climb so high goes more directly, or the knee would fold shut
UP_LEVELLING = np.array([0, 0.1, 0.6, 0.6, 0.15])  # early on, hanging toes keep out of the riser
STAIRS_PITCH = np.radians(-15)  # in mid-swing, so that the toes do not catch
# A foot goes up a stair before it goes forward, and forward before it goes down.
UP_WAY, UP_HEIGHT = np.array([[-0.04, 0.03, 0.42, 0.88, 1.0], [0.12, 0.55, 1.13, 1.18, 1.06]])
DOWN_WAY, DOWN_HEIGHT = np.array([[0.08, 0.34, 0.78, 1.0, 1.005], [0.0, 0.1, 0.42, 0.82, 0.97]])

_S = stride.SHAPERS
ARCH, _PLAIN_WAY = np.sin(np.pi * _S), smoothstep(_S, 0.04, 0.96)
_HERMITE = np.array([1 - smoothstep(_S), _S * (1 - _S) ** 3, -(1 - _S) * _S**3, smoothstep(_S)])


class Swings(NamedTuple):
    """The swing that follows each stance."""

    controls: Floats  # (steps, 4, controls) a spline of the ankle's x, y and z and the foot's pitch
    plain_pitch: Floats  # (steps, shapers) the pitch that only leads from one stance to the next
    bow: Floats  # (steps,) how far it strays from a straight line, as x + iy
    running: Floats  # (steps,) 0 to 1


def shape_swings(
    body: Body, gait: Gait, plan: Plan, stances: Stances, settings: Settings
) -> Swings:
    """Each swing as the gait and the settings shape it, before it is moved to clear anything."""
    journey, soles = plan.journey, body.soles
    this, following = np.arange(len(stances.side)), stances.following
    duration = stances.swing_time
    land = stances.land[following]
    times = np.array([stances.lift, stances.lift - INSTANT, land, land + INSTANT])
    ankle, pitch = stances.roll(soles, np.array([this, this, following, following]), times)
    lifted, before, landed, after = np.concatenate([ankle, pitch[..., None]], -1)

    middle = land - duration / 2
    chord = stances.place[following] - stances.place
    running = journey.at(plan.cadence.running, middle)
    mix = gait.curves.mix(np.abs(chord), running)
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
    full = smoothstep(
        np.minimum(np.abs(chord)[:, None] / gait.curves.slowest.stride, leaves), 0.1, 0.9
    )
    full = np.maximum(full, running[:, None])
    way, tilt = lerp(_PLAIN_WAY, way, full), lerp(plain_tilt, tilt, full)
    over = lerp(SHORT_STEP_LIFT * soles.size * ARCH**1.5, over, full)
    (way, over, tilt), amount, stiff = _stylise(
        np.array([way, over, tilt]), plain_tilt, stances, settings, middle, running
    )

    climb = stances.position[following, 2:] - stances.position[:, 2:]
    stairs = climb - rise_along((stances.slope + stances.slope[following]) / 2, chord)[:, None]
    on_stairs, going_up = smoothstep(np.abs(stairs), 0.03, STAIRS), stairs > 0
    stepped = on_stairs * (1 - 0.55 * smoothstep(stairs, *TWO_AT_A_TIME))
    way = lerp(way, np.where(going_up, UP_WAY, DOWN_WAY), stepped)
    risen = lerp(way, np.where(going_up, UP_HEIGHT, DOWN_HEIGHT), stepped)
    tilt = lerp(
        tilt, lerp(plain_tilt, STAIRS_PITCH, np.where(going_up, UP_LEVELLING, ARCH**2)), on_stairs
    )
    over = lerp(over, SHORT_STEP_LIFT * ARCH * clamp(amount, 1, 4), on_stairs)
    over += SLOW_LIFT * clamp(duration - SLOW_SWING, 0, 1)[:, None] * ARCH**0.5

    shapers = lerp(lifted[..., None], landed[..., None], way[:, None])
    bow = _bow(plan, stances, chord, middle, PASSING_ROOM + STIFF_ROOM * stiff)
    shapers[:, :2] += np.stack([bow.real, bow.imag], 1)[..., None] * (4 * way * (1 - way))[:, None]
    # Between the ankle's two ends, at the height that its pitch there gives it over the ground.
    rolled = look_up(
        soles.height, stances.side[:, None], np.column_stack([pitch[0], pitch[2], tilt])
    )
    under = lerp(lifted[:, 2:3] - rolled[:, :1], landed[:, 2:3] - rolled[:, 1:2], risen)
    shapers[:, 2], shapers[:, 3] = under + over + rolled[:, 2:], tilt
    controls = stride.swing_controls(lifted, lift_rate, shapers, landed, land_rate)
    return Swings(controls, plain_tilt, bow, running)


def _stylise(
    natural: Floats,
    plain_tilt: Floats,
    stances: Stances,
    settings: Settings,
    middle: Floats,
    running: Floats,
) -> tuple[Floats, Floats, Floats]:
    """(3, steps, shapers) the way, height and pitch, then each step's lift and its stiffness."""
    height = settings.at(STEP_HEIGHT, middle) * settings.by_side(
        LEG_STEP_HEIGHT, stances.side, middle
    )
    height = np.minimum(
        height * lerp(1, settings.at(RUN_ENERGY, middle), running), STEP_HEIGHT.maximum
    )
    bend = settings.at(SWING_BEND, middle) * settings.by_side(LEG_KNEE_BEND, stances.side, middle)
    stiff, amount = np.maximum(1 - bend, 0) * (1 - running / 2), height[:, None]
    snap = np.reshape(settings.at(SNAP, middle), (-1, 1)) * (1 - running[:, None])

    kick = KICK[:, None] * clamp(bend - 1, 0, 1.3)[:, None]
    kick[0] *= 1 - running[:, None]  # a runner's foot already trails as far as the leg reaches
    way, over, tilt = natural + kick
    high = smoothstep(amount, *HIGH_STEP) * (1 - running[:, None])
    arch = lerp(lerp(ARCH**2.5, HIGH_ARCH, high), SNAP_ARCH * ARCH**0.5, snap)
    over = over * np.minimum(amount, 1) + np.maximum(amount - 1, 0) * NATURAL_LIFT * arch
    highest = HIGHEST_FOOT * (1 - 0.7 * np.reshape(settings.at(CROUCH, middle), (-1, 1)))
    over = np.minimum(over * (1 - 0.9 * stiff[:, None]), np.maximum(natural[1], highest))
    # A lower foot would skim the ground as it lands, which looks like a slide.
    minimum = np.maximum(MIN_LIFT, running[:, None] * natural[1] / 2)
    over = np.maximum(over, np.minimum(natural[1], minimum))
    way = lerp(lerp(way, HIGH_WAY, high), SNAP_WAY, 0.7 * snap)
    level = np.maximum(np.maximum(high, snap), stiff[:, None])
    tilt = lerp(tilt, plain_tilt * (1 - ARCH**2) + STAIRS_PITCH * high * ARCH**2, level)
    return np.array([way, over, tilt]), amount, stiff


def _bow(plan: Plan, stances: Stances, chord: Floats, middle: Floats, room: Floats) -> Floats:
    """(steps,) how far the foot's lane lies from the straight line in mid-swing, as x + iy."""
    own = stances.side, np.arange(len(chord))
    lane, yaw = (
        plan.journey.at(each, middle)[own]
        for each in (plan.foot_targets.place, plan.foot_targets.yaw)
    )
    lane += room * 1j * np.exp(1j * yaw) * (1 - 2 * stances.side)
    across, maximum = 1j * np.exp(1j * np.angle(chord)), np.abs(chord) / 4
    return across * clamp(((lane - stances.place) / across).real, -maximum, maximum)
