"""Turns the chest, neck, head and eyes to look at a target."""

from dataclasses import dataclass, replace

import numpy as np

from ...body.measure import Body
from ...body.shoulders import between_shoulders
from ...maths import quaternions as quat
from ...maths.arrays import UP, Floats
from ...maths.signals import (
    GRID,
    clamp,
    lerp,
    limit_rate,
    smooth,
    smoothstep,
)
from ...rig.roles import CHEST, HEAD
from ...settings.control import (
    CHEST_SHARE,
    HEAD_SHARE,
    LOOK_SPEED,
    LOOK_WEIGHT,
    NECK_SHARE,
    TILT_LIMIT,
    TURN_LIMIT,
)
from ..tracks import (
    Angles,
    Pelvis,
    PoseLayer,
    PoseTracks,
    PoseWindow,
    Spine,
    rotations_of,
)
from .gaze import within_sockets

EYE_HEIGHT = 0.07  # legs above the head's joint
GIVES_UP = np.radians([20, 60])  # past the limit, where it starts to look away and has done so
BEHIND = np.radians(175)  # by here it has always done so, and can change shoulders unseen
NEAREST = 0.3  # legs: a target is taken to be at least this far from the eyes
LOOK_EASE = 0.6  # ticks either way
MIN_SHARES = 0.1  # shares that add up to less than this do not turn the head all the way
MIN_SWEEP = 0.5  # radians to either side that a head is allowed the time to turn through
NECK_LETS_GO = 0.5  # of the walk's own turning and nodding that the head does, as it looks


@dataclass(frozen=True)
class _Gaze:
    """The target as it is seen from the journey, within the limits of angle and speed."""

    yaw: Floats  # (G,) from the facing
    pitch: Floats  # (G,)
    seen: Floats  # (G,) 0 once it has looked away
    nearness: Floats  # (G,) one over its distance
    eyes: Floats  # (3, G) the steady point that it is seen from
    target: Floats  # (3, G) where it is
    in_sight: Floats  # (G,) as `seen`, but at once


def look_at(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Add to the yaws and pitches of `spine`, and turn `eyes`."""
    settings, times, facing, gaze = window.settings, window.times, window.facing, _follow(window)
    bearing, head = gaze.yaw + facing, tracks.spine.head
    direction = np.array([np.cos(bearing), np.sin(bearing), -np.tan(gaze.pitch)])
    shares = np.array(
        [settings.at(each, times) + 0 * times for each in (CHEST_SHARE, NECK_SHARE, HEAD_SHARE)]
    )
    shares = np.cumsum(shares, 0) / np.maximum(shares.sum(0), MIN_SHARES)
    shares = np.vstack([shares[0] / 2, shares]) * settings.at(LOOK_WEIGHT, times)
    # As the head comes to the target, it lets go of the walk's own turning and nodding.
    own = np.array([head.yaw - facing, head.pitch]) * gaze.seen * shares[-1]
    let_go = np.array([0, 0, NECK_LETS_GO, 1])[:, None, None] * own
    limits = np.array([settings.at(each, times) + 0 * times for each in (TURN_LIMIT, TILT_LIMIT)])
    spine = tracks.spine
    for _ in range(2):  # since turning moves the eyes
        parallax = (gaze.eyes - _eyes(window.body, tracks.pelvis, spine)) * gaze.nearness
        aim = clamp(_angles(direction * np.cos(gaze.pitch) + parallax, facing), -limits, limits)
        turns = zip(tracks.spine, shares[:, None] * aim - let_go, strict=True)
        spine = Spine(*(Angles(a.yaw + yaw, a.roll, a.pitch + pitch) for a, (yaw, pitch) in turns))
    # The eyes are held to no speed, and so are on the target before the head is.
    offset = gaze.target - _eyes(window.body, tracks.pelvis, spine)
    in_head = quat.rotate(quat.inverse(quat.from_angles(*spine.head)), offset.T).T
    on_target = within_sockets(_angles(in_head, 0 * facing))
    eyes = lerp(tracks.eyes, on_target, gaze.in_sight * settings.at(LOOK_WEIGHT, times))
    return replace(tracks, spine=spine, eyes=eyes)


def _follow(window: PoseWindow) -> _Gaze:
    plan, settings, target = window.plan, window.settings, window.targets.look_at
    assert target
    journey, a_tick = plan.journey, np.radians(settings.tick)
    # A head that is left behind catches up within one sweep each way, so no more is read.
    sweep = 2 * max(settings.span(TURN_LIMIT)[1], settings.span(TILT_LIMIT)[1], MIN_SWEEP)
    slowest = settings.span(LOOK_SPEED)[0] * a_tick
    earlier = min(int(2 * sweep / slowest / GRID), window.rows.start)
    rows = slice(window.rows.start - earlier, window.rows.stop)
    times = journey.times[rows]
    height = smooth(plan.ground.floor[rows], LOOK_EASE) + window.body.joints[HEAD, 2] + EYE_HEIGHT
    eyes = np.array([*journey.path[:2, rows], height])
    offset = target(times).T - eyes
    yaw, pitch = _angles(offset, journey.facing[rows])
    turn, tilt = settings.at(TURN_LIMIT, times), settings.at(TILT_LIMIT, times)
    seen = 1 - smoothstep(np.abs(yaw), turn + GIVES_UP[0], np.minimum(turn + GIVES_UP[1], BEHIND))
    in_sight = seen[earlier:]
    wanted = np.array([clamp(yaw, -turn, turn), clamp(pitch, -tilt, tilt), 1 + 0 * yaw]) * seen
    yaw, pitch, seen = limit_rate(wanted, settings.at(LOOK_SPEED, times) * a_tick + 0 * times)
    nearness = seen / np.maximum(quat.length(offset.T), NEAREST)
    eased = smooth(np.array([yaw, pitch, seen, nearness]), LOOK_EASE)
    yaw, pitch, seen, nearness = eased[:, earlier:]
    return _Gaze(
        yaw, pitch, seen, nearness, eyes[:, earlier:], (eyes + offset)[:, earlier:], in_sight
    )


def _angles(offset: Floats, facing: Floats) -> Floats:
    """(2, G) the yaw from the facing, and the pitch, of a direction."""
    flat = (offset[0] + 1j * offset[1]) * np.exp(-1j * facing)
    return np.array([np.angle(flat), -np.arctan2(offset[2], np.abs(flat))])


def _eyes(body: Body, pelvis: Pelvis, spine: Spine) -> Floats:
    hips, waist, chest, neck, head = rotations_of(pelvis.angles, *spine)
    above = quat.rotate(neck, body.joints[HEAD] - body.joints[CHEST]) + quat.rotate(
        head, EYE_HEIGHT * UP
    )
    return pelvis.position + (between_shoulders(body, hips, waist, chest) + above).T


LOOK_AT = PoseLayer(look_at, 2 * LOOK_EASE, lambda shot: shot.targets.look_at)
