"""Where both feet are at any time."""

from dataclasses import dataclass, replace

import numpy as np

from ...body.sole import Soles, look_up
from ...gait import stride
from ...ground.platforms import tilt_slope
from ...ground.scaling import ScaledSpace
from ...maths import quaternions as quat
from ...maths.arrays import FORWARD, Amount, Floats, Ints
from ...maths.signals import clamp, lerp, sample_spline, smoothstep
from .stances import Stances, lie_on

BALL = 0.7  # of the way from the ankle to the tip of the sole
SKIMS = 0.08  # the nearest that such a foot comes to the floor in mid-swing
LEAVES_IN, ARRIVES_IN = 0.22, 0.08  # ticks in which a foot takes up a jump's flight, and ends it


@dataclass(frozen=True)
class Feet:
    """World space. Rotations are from the rest pose."""

    ankle: Floats  # (2, T, 3)
    foot: Floats  # (2, T, 4)
    toes: Floats  # (2, T, 4)
    yaw: Floats  # (2, T)
    slope: Floats  # (2, T) as in `Stances`
    step: Ints  # (2, T) the last stance
    swing: Floats  # (2, T) 0 while planted, then up to 1 at the landing
    floor: Floats  # (2, T) the height that the foot stands on, or is on its way to
    flying: Amount = 0  # (2, T) how fully it goes with the hips through a jump
    # On ground that moves: the same feet without that motion, and (2, T, 4) how it turns them.
    unmoved: tuple["Feet", Floats] | None = None


def place_feet(soles: Soles, stances: Stances, swings: Floats, times: Floats) -> Feet:
    lefts = np.count_nonzero(stances.side == 0)
    landed = [np.searchsorted(land, times, "right") for land in np.split(stances.land, [lefts])]
    step = np.maximum(np.array(landed) - 1, 0) + np.array([[0], [lefts]])
    following = stances.following[step]
    swing = clamp((times - stances.lift[step]) / stances.swing_time[step], 0, 1)

    ankle, pitch = stances.roll(soles, step, np.maximum(times, stances.land[step]))
    airborne = swing > 0
    curve = np.einsum("tck,tk->tc", swings[step[airborne]], stride.swing_basis(swing[airborne]))
    ankle[airborne], pitch[airborne] = curve[:, :3], curve[:, 3]
    turned = over = smoothstep(swing)
    flying: Amount = 0
    if flight := stances.flight:
        flying = smoothstep(times - stances.lift[step], 0, LEAVES_IN) * flight.flies[step]
        flying *= smoothstep(stances.land[following] - times, 0, ARRIVES_IN)
        carried = np.tile(sample_spline(flight.hips, flight.times[0], times).T, (2, 1, 1))
        carried[airborne] += curve[:, 4:]
        lowest = np.interp(times, flight.times, flight.floor)
        stiff, bent = (
            look_up(each, stances.side[step], pitch) for each in (soles.stiff_height, soles.height)
        )
        rolled = lerp(stiff, bent, stride.toes_pressed(swing))
        lowest = lowest + rolled
        nearer = np.where(swing < 0.5, step, following)
        grounded = stances.position[nearer, 2] + rolled * (stances.slope[nearer] == 0)
        ankle[..., 2] = np.where(flying > 0, np.maximum(ankle[..., 2], grounded), ankle[..., 2])
        gap = SKIMS * 4 * swing * (1 - swing) + 1e-9
        carried[..., 2] = lowest + gap * (
            1 + np.logaddexp(0, 4 * ((carried[..., 2] - lowest) / gap - 1)) / 4
        )
        ankle = lerp(ankle, carried, flying[..., None])
        over = np.where(flight.flies[step], times > flight.middle[step], turned)

    yaw = lerp(stances.yaw[step], stances.yaw[following], turned)
    slope = lerp(stances.slope[step], stances.slope[following], turned)
    flat = lie_on(slope, yaw)
    bend = look_up(soles.toe_bend, stances.side[step], pitch) * stride.toes_pressed(swing)
    pitched = quat.multiply(flat, quat.about_axis(quat.Y, -np.array([pitch, pitch + bend])))
    foot, toes = quat.multiply(pitched, soles.flatten[:, None])
    floor = lerp(stances.position[step, 2], stances.position[following, 2], over)
    feet = Feet(ankle, foot, toes, yaw, slope, step, swing, floor, flying)
    return _go_with_platforms(soles, feet, stances, times, turned) if stances.space else feet


def _go_with_platforms(
    soles: Soles, feet: Feet, stances: Stances, times: Floats, turned: Floats
) -> Feet:
    assert stances.space
    steps = np.array([feet.step, stances.following[feet.step]])
    shifts, turns = np.empty((*steps.shape, 3)), np.empty((*steps.shape, 4))
    for step in np.unique(steps).tolist():
        span, own = stances.platforms[step][2:], steps == step
        moments = clamp(np.broadcast_to(times, steps.shape)[own], *span)
        shifts[own], turns[own] = _drift(soles, stances, step, moments)
    ankle = lerp(*(quat.rotate(turns, feet.ankle) + shifts), turned[..., None])  # type: ignore[call-arg]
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
    """A foot that grows must do so about the part that bears it: the heel, and then the ball."""
    space, (platform, seen, *_), side = stances.space, stances.platforms[step], stances.side[step]
    assert space
    if not isinstance(space, ScaledSpace):
        return space.drift(platform, seen, times, stances.position[step])
    ahead = quat.rotate(stances.rotation[step], FORWARD)
    heel, ball = (
        stances.position[step] + e * ahead for e in (soles.heel[side], BALL * soles.tip[side])
    )
    shift, turn = space.drift(platform, seen, times, ball)
    if stances.land_pitch[step] > 0:
        flat = stances.land[step] + stances.heel_time[step]
        both = np.append(np.minimum(times, flat), flat)
        early = (
            space.drift(platform, seen, both, heel)[0] - space.drift(platform, seen, both, ball)[0]
        )
        shift = shift + early[:-1] - early[-1]
    return shift, turn
