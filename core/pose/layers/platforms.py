"""Makes each foot follow the moving ground that it stands on, such as a deck that rolls."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...body.sole import Soles
from ...ground.scaling import ScaledSpace
from ...ground.slopes import tilt_slope
from ...maths import quaternions as quat
from ...maths.arrays import FORWARD, Floats
from ...maths.signals import clamp, lerp, smoothstep
from ..feet.goals import Feet
from ..feet.stances import Stances
from ..tracks import PoseLayer, PoseTracks, PoseWindow

BALL = 0.7  # of the way from the ankle to the tip of the sole


def follow_platforms(tracks: PoseTracks, _window: PoseWindow) -> PoseTracks:
    """Add to `feet` whatever motion of the ground the plan's own space does not take up."""
    goals = tracks.feet
    return replace(tracks, feet=goals.edited(partial(_carry_feet, goals.soles, goals.stances)))


def _carry_feet(soles: Soles, stances: Stances, feet: Feet, times: Floats) -> Feet:
    """A swinging foot passes from the motion of its last footstep to that of its next."""
    steps, turned = np.array([feet.step, stances.following[feet.step]]), smoothstep(feet.swing)
    shifts, turns = np.empty((*steps.shape, 3)), np.empty((*steps.shape, 4))
    for step in np.unique(steps).tolist():
        own = steps == step
        moments = clamp(np.broadcast_to(times, steps.shape)[own], *stances.supports[step].span)
        shifts[own], turns[own] = _drift(soles, stances, step, moments)
    with_last, with_next = quat.rotate(turns, feet.ankle) + shifts
    ankle = lerp(with_last, with_next, turned[..., None])
    turn = quat.nlerp(turns[0], turns[1], turned)
    x, y, _ = np.moveaxis(quat.rotate(turn, FORWARD), -1, 0)
    return replace(
        feet,
        ankle=ankle,
        foot=quat.multiply(turn, feet.foot),
        toes=quat.multiply(turn, feet.toes),
        yaw=feet.yaw + np.arctan2(y, x),
        slope=tilt_slope(feet.slope, turn),
        floor=feet.floor + (ankle - feet.ankle)[..., 2],
        unmoved=(feet, turn),
    )


def _drift(soles: Soles, stances: Stances, step: int, times: Floats) -> tuple[Floats, Floats]:
    """The shift and rotation of one footstep since it was planned."""
    support, side = stances.supports[step], stances.side[step]
    assert stances.space
    drift = partial(stances.space.drift, support.platform, support.seen)
    if not isinstance(stances.space, ScaledSpace):
        return drift(times, stances.position[step])
    # A foot that grows must do so about the part that bears it: the heel, and then the ball.
    ahead = quat.rotate(stances.rotation[step], FORWARD)
    heel = stances.position[step] + soles.heel[side] * ahead
    ball = stances.position[step] + BALL * soles.tip[side] * ahead
    shift, turn = drift(times, ball)
    if stances.land_pitch[step] > 0:
        flat = stances.land[step] + stances.heel_time[step]
        until_flat = np.append(np.minimum(times, flat), flat)
        early = drift(until_flat, heel)[0] - drift(until_flat, ball)[0]
        shift = shift + early[:-1] - early[-1]
    return shift, turn


PLATFORMS = PoseLayer(follow_platforms, needed=lambda shot: shot.plan.ground.space)
