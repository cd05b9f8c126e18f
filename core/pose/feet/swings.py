"""The curve that carries each foot from one stance to the next."""

from typing import NamedTuple

import numpy as np

from ...body.measure import Body
from ...body.sole import Soles, look_up
from ...gait import stride
from ...gait.calibration import Gait
from ...ground.slopes import rise_along
from ...maths.arrays import SIDES, Floats
from ...maths.signals import clamp, lerp, smoothstep
from ...plan.footsteps import Plan
from ...settings import Settings
from ...settings.crouch_and_jump import CROUCH
from ...settings.movement import RUN_ENERGY, SNAP
from ...settings.steps import LEG_KNEE_BEND, LEG_STEP_HEIGHT, STEP_HEIGHT, SWING_BEND
from .stances import Stances

INSTANT = 1e-4  # ticks over which a stance's rate is read
NATURAL_LIFT = 0.06  # what each unit of Step Height adds to the middle of a swing
SHORT_STEP_LIFT = 0.04  # legs, in the middle of a short step or of a step on stairs
# The shares of a slow stride, or of its roll, over which a swing takes the gait's own shape.
FULL_STRIDE_OVER = 0.1, 0.9
MIN_USUAL_LIFT_PITCH = -0.1  # radians: a foot's roll is measured against at least this much
MIN_LIFT = 0.016  # legs: the settings lower no swing beyond this
SLOW_SWING, SLOW_LIFT = 1.7, 0.02  # ticks, and the lift for each one more, lest the foot skim
HIGHEST_FOOT = 0.5  # the settings raise no swing beyond this, or the knee would fold shut
CROUCH_LOWERS = 0.7  # the share of `HIGHEST_FOOT` that a full Crouch takes away
STIFF_ROOM = 0.09  # how far a leg that will not bend swings round the side
STIFF_LOWERS = 0.9  # the share of its lift that a leg that will not bend loses
HIGH_STEP = 2, 6  # Step Heights over which the knee comes up in front, and the toes level out
# What each unit of Swing Bend adds to a swing's way, height and pitch.
KICK = np.array([[-0.05, -0.12, -0.1, 0, 0], [0.06, 0.19, 0.1, 0, 0], [-0.2, -0.5, -0.35, 0, 0]])
MAX_KICK = 1.3  # units of Swing Bend above 1
# The share of the way, and of the lift, at each free control point: in a high step, and with Snap.
HIGH_WAY, HIGH_ARCH = np.array([[0.08, 0.42, 0.72, 0.9, 0.99], [0.08, 0.6, 1.15, 0.62, 0.1]])
SNAP_WAY, SNAP_ARCH = np.array([[0.0, 0.04, 0.62, 1.0, 1.0], [0.7, 1.0, 1.0, 1.0, 0.55]])
SNAP_WAY_SHARE = 0.7  # how fully a swing takes `SNAP_WAY` at the most Snap
PASSING_ROOM = 0.018  # how far a foot bows outwards as it passes the other
MAX_BOW = 1 / 4  # the furthest that a swing bows sideways, as a share of its length
PIVOTING = np.radians([45, 90])  # turns in one swing, over which it comes to go round the body
PIVOT_WIDTH = 0.3  # legs from the midline that it then keeps
STAIRS = 0.25  # a swing that climbs or drops this far takes wholly the stairs' shape
MIN_STAIRS = 0.03  # a swing that climbs or drops less takes none of the stairs' shape
MAX_STAIRS_LIFT = 4  # the most Step Height that counts on stairs
TWO_AT_A_TIME = 0.45, 0.8  # a climb so high goes more directly, or the knee would fold shut
DIRECTNESS = 0.55  # the share of the stairs' shape that so high a climb gives up
UP_LEVELLING = np.array([0, 0.18, 0.6, 0.6, 0.15])  # early on, hanging toes keep out of the riser
STAIRS_PITCH = np.radians(-15)  # in mid-swing, so that the toes do not catch
# A foot goes up a stair before it goes forward, and forward before it goes down.
UP_WAY, UP_HEIGHT = np.array([[0.02, 0.08, 0.48, 0.84, 1.01], [0.05, 0.37, 0.98, 1.14, 1.05]])
DOWN_WAY, DOWN_HEIGHT = np.array([[0.12, 0.39, 0.94, 0.99, 1.0], [0.01, 0.09, 0.4, 0.87, 1.0]])

_S = stride.SHAPERS
# Shapes over the free control points. The higher an arch's power, the narrower it is.
ARCH = np.sin(np.pi * _S)
_BROAD_ARCH, _SHORT_STEP_ARCH, _STEP_HEIGHT_ARCH = ARCH**0.5, ARCH**1.5, ARCH**2.5
_PLAIN_WAY = smoothstep(_S, 0.04, 0.96)
# The weights of a first value, a first rate, a last rate and a last value.
_HERMITE = np.array([1 - smoothstep(_S), _S * (1 - _S) ** 3, -(1 - _S) * _S**3, smoothstep(_S)])


class Swings(NamedTuple):
    """The swing that follows each stance."""

    controls: Floats  # (steps, 4, controls) a spline of the ankle's x, y and z and the foot's pitch
    bow: Floats  # (steps,) how far the swing strays from a straight line, as x + iy
    running: Floats  # (steps,) 0 to 1


class _Ends(NamedTuple):
    """Where each swing meets its two stances. Each is (steps, 4): the ankle's x, y, z and pitch."""

    lifted: Floats
    lift_rate: Floats  # change a swing
    landed: Floats
    land_rate: Floats


class _Shape(NamedTuple):
    """The free control points of each swing. Each is (steps, shapers)."""

    way: Floats  # the share of the way from one stance to the next
    lift: Floats  # the height over that of an ankle rolled to the same pitch
    pitch: Floats


def shape_swings(
    body: Body, gait: Gait, plan: Plan, stances: Stances, settings: Settings
) -> Swings:
    """Each swing as the gait and the settings shape it, before it is moved to clear anything."""
    soles, duration, ends = body.soles, stances.swing_time, _find_ends(body.soles, stances)
    middle = stances.land[stances.following] - duration / 2
    chord = stances.place[stances.following] - stances.place
    running = plan.journey.at(plan.cadence.running, middle)
    pitches = ends.lifted[:, 3], ends.lift_rate[:, 3], ends.land_rate[:, 3], ends.landed[:, 3]
    plain_pitch = np.column_stack(pitches) @ _HERMITE

    shape = _natural_shape(soles, gait, ends, chord, running, plain_pitch)
    shape, step_height, stiff = _stylise(shape, plain_pitch, stances, settings, middle, running)
    shape, risen = _fit_to_stairs(shape, plain_pitch, stances, chord, step_height)
    slow_lift = SLOW_LIFT * clamp(duration - SLOW_SWING, 0, 1)[:, None] * _BROAD_ARCH
    shape = shape._replace(lift=shape.lift + slow_lift)
    bow = _bow(plan, stances, chord, middle, PASSING_ROOM + STIFF_ROOM * stiff)
    controls = _controls(soles, stances, ends, shape, risen, bow)
    return Swings(_round_the_body(plan, stances, controls, running), bow, running)


def _find_ends(soles: Soles, stances: Stances) -> _Ends:
    this, following = np.arange(len(stances.side)), stances.following
    land = stances.land[following]
    times = np.array([stances.lift, stances.lift - INSTANT, land, land + INSTANT])
    ankle, pitch = stances.roll(soles, np.array([this, this, following, following]), times)
    lifted, before, landed, after = np.concatenate([ankle, pitch[..., None]], -1)
    to_rate = stances.swing_time[:, None] / INSTANT
    return _Ends(lifted, (lifted - before) * to_rate, landed, (after - landed) * to_rate)


def _natural_shape(
    soles: Soles, gait: Gait, ends: _Ends, chord: Floats, running: Floats, plain_pitch: Floats
) -> _Shape:
    """The gait's shape for each swing, on level ground and with no settings.

    A pace's own swing is for a full forward stride. The less a swing is like that, the more it
    takes a plain shape that only carries on from one stance and leads into the next.
    """
    mix = gait.curves.mix(np.abs(chord), running)
    way, lift, pitch = np.tensordot(mix, gait.swing, 1).swapaxes(0, 1)
    rolled = ends.lifted[:, 3:] / np.minimum(mix @ gait.lift_pitch, MIN_USUAL_LIFT_PITCH)[:, None]
    usual_landing = (mix @ gait.land_pitch)[:, None]
    pitch = pitch * rolled + (ends.landed[:, 3:] - usual_landing * rolled) * stride.SHAPERS**2
    length = np.abs(chord)[:, None] / gait.curves.slowest.stride
    full = np.maximum(smoothstep(np.minimum(length, rolled), *FULL_STRIDE_OVER), running[:, None])
    return _Shape(
        lerp(_PLAIN_WAY, way, full),
        lerp(SHORT_STEP_LIFT * soles.size * _SHORT_STEP_ARCH, lift, full),
        lerp(plain_pitch, pitch, full),
    )


def _stylise(
    natural: _Shape,
    plain_pitch: Floats,
    stances: Stances,
    settings: Settings,
    middle: Floats,
    running: Floats,
) -> tuple[_Shape, Floats, Floats]:
    """The shape as the settings change it, each swing's Step Height, and its leg's stiffness."""
    height = settings.at(STEP_HEIGHT, middle)
    height = height * settings.by_side(LEG_STEP_HEIGHT, stances.side, middle)
    height = height * lerp(1, settings.at(RUN_ENERGY, middle), running)
    height = np.minimum(height, STEP_HEIGHT.maximum)[:, None]
    bend = settings.at(SWING_BEND, middle) * settings.by_side(LEG_KNEE_BEND, stances.side, middle)
    stiff = np.maximum(1 - bend, 0) * (1 - running / 2)
    snap = np.reshape(settings.at(SNAP, middle), (-1, 1)) * (1 - running[:, None])

    kick = KICK[:, None] * clamp(bend - 1, 0, MAX_KICK)[:, None]
    kick[0] *= 1 - running[:, None]  # a runner's foot already trails as far as the leg reaches
    way, lift, pitch = np.array(natural) + kick
    high = smoothstep(height, *HIGH_STEP) * (1 - running[:, None])
    arch = lerp(lerp(_STEP_HEIGHT_ARCH, HIGH_ARCH, high), SNAP_ARCH * _BROAD_ARCH, snap)
    lift = lift * np.minimum(height, 1) + np.maximum(height - 1, 0) * NATURAL_LIFT * arch
    highest = HIGHEST_FOOT * (1 - CROUCH_LOWERS * np.reshape(settings.at(CROUCH, middle), (-1, 1)))
    lift = np.minimum(lift * (1 - STIFF_LOWERS * stiff[:, None]), np.maximum(natural.lift, highest))
    # A lower foot would skim the ground as it lands, which looks like a slide.
    lowest = np.maximum(MIN_LIFT, running[:, None] * natural.lift / 2)
    lift = np.maximum(lift, np.minimum(natural.lift, lowest))
    way = lerp(lerp(way, HIGH_WAY, high), SNAP_WAY, SNAP_WAY_SHARE * snap)
    level = np.maximum(np.maximum(high, snap), stiff[:, None])
    pitch = lerp(pitch, plain_pitch * (1 - ARCH**2) + STAIRS_PITCH * high * ARCH**2, level)
    return _Shape(way, lift, pitch), height, stiff


def _fit_to_stairs(
    shape: _Shape, plain_pitch: Floats, stances: Stances, chord: Floats, step_height: Floats
) -> tuple[_Shape, Floats]:
    """The shape as any stairs change it, and the share of the climb made at each control point."""
    following = stances.following
    climb = stances.position[following, 2:] - stances.position[:, 2:]
    stairs = climb - rise_along((stances.slope + stances.slope[following]) / 2, chord)[:, None]
    on_stairs, going_up = smoothstep(np.abs(stairs), MIN_STAIRS, STAIRS), stairs > 0
    stepped = on_stairs * (1 - DIRECTNESS * smoothstep(stairs, *TWO_AT_A_TIME))
    way = lerp(shape.way, np.where(going_up, UP_WAY, DOWN_WAY), stepped)
    risen = lerp(way, np.where(going_up, UP_HEIGHT, DOWN_HEIGHT), stepped)
    stair_lift = SHORT_STEP_LIFT * ARCH * clamp(step_height, 1, MAX_STAIRS_LIFT)
    stair_pitch = lerp(plain_pitch, STAIRS_PITCH, np.where(going_up, UP_LEVELLING, ARCH**2))
    lift, pitch = lerp(shape.lift, stair_lift, on_stairs), lerp(shape.pitch, stair_pitch, on_stairs)
    return _Shape(way, lift, pitch), risen


def _bow(plan: Plan, stances: Stances, chord: Floats, middle: Floats, room: Floats) -> Floats:
    """(steps,) how far the foot's target lies from the straight line in mid-swing, as x + iy."""
    own = stances.side, np.arange(len(chord))
    target, yaw = (
        plan.journey.at(each, middle)[own]
        for each in (plan.foot_targets.place, plan.foot_targets.yaw)
    )
    target += room * 1j * np.exp(1j * yaw) * (1 - 2 * stances.side)
    across, widest = 1j * np.exp(1j * np.angle(chord)), np.abs(chord) * MAX_BOW
    return across * clamp(((target - stances.place) / across).real, -widest, widest)


def _round_the_body(plan: Plan, stances: Stances, controls: Floats, running: Floats) -> Floats:
    """The controls, with each swing of a runner's pivot kept on its own side of the hips."""
    journey = plan.journey
    times = stances.lift[:, None] + stances.swing_time[:, None] * np.array([0, *_S, 1])
    heading = journey.at(journey.heading, times)
    share = (smoothstep(np.ptp(heading, axis=1), *PIVOTING) * running)[:, None]
    if not share.any():
        return controls
    x, y = journey.at(journey.path[:2], times)
    hips, turn, own = x + 1j * y, np.exp(1j * heading), SIDES[stances.side]
    places = controls[:, 0] + 1j * controls[:, 1]
    lifted, landed = ((places[:, [end]] - hips[:, [end]]) / turn[:, [end]] for end in (0, -1))
    seen = lerp(lifted, landed, _PLAIN_WAY)
    seen += 1j * own * np.maximum(PIVOT_WIDTH - own * seen.imag, 0) * _BROAD_ARCH
    free = lerp(places[:, 2:-2], hips[:, 1:-1] + seen * turn[:, 1:-1], share)
    turned = controls.copy()
    turned[:, 0, 2:-2], turned[:, 1, 2:-2] = free.real, free.imag
    return turned


def _controls(
    soles: Soles, stances: Stances, ends: _Ends, shape: _Shape, risen: Floats, bow: Floats
) -> Floats:
    """(steps, 4, controls) the spline in the world that gives each swing this shape."""
    lifted, landed, way = ends.lifted, ends.landed, shape.way
    shapers = lerp(lifted[..., None], landed[..., None], way[:, None])
    shapers[:, :2] += np.stack([bow.real, bow.imag], 1)[..., None] * (4 * way * (1 - way))[:, None]
    # Between the ankle's two ends, at the height that its pitch there gives it over the ground.
    pitches = np.column_stack([lifted[:, 3], landed[:, 3], shape.pitch])
    rolled = look_up(soles.height, stances.side[:, None], pitches)
    under = lerp(lifted[:, 2:3] - rolled[:, :1], landed[:, 2:3] - rolled[:, 1:2], risen)
    shapers[:, 2], shapers[:, 3] = under + shape.lift + rolled[:, 2:], shape.pitch
    return stride.swing_controls(lifted, ends.lift_rate, shapers, landed, ends.land_rate)
