"""Turns the waist and chest against the pelvis, and carries the head steadily on top."""

from dataclasses import replace

import numpy as np

from ...maths.arrays import Amount
from ...maths.signals import GRID, clamp, derivative, lerp
from ...settings.body import (
    HEAD_BOB,
    HEAD_LAG,
    HEAD_PITCH,
    HEAD_SWAY,
    HEAD_TILT,
    HEAD_TURN,
    HEAD_YAW,
    HUNCH,
    SIDE_BEND,
    SIDE_SWAY,
    SPINE_TWIST,
    STEADINESS,
    TORSO_TWIST,
)
from ...settings.steps import LEG_LURCH
from ..gait_phase import MID_STANCE
from ..tracks import Angles, PoseLayer, PoseTracks, PoseWindow, Spine
from .pelvis import LEANS_WITH_TRUNK

FOLLOWS_HIPS = 0.3  # of their turn towards a diagonal
COUNTER_ROLL = -0.25  # of the pelvis's roll
LOOKS_AHEAD = 0.9  # ticks: the head turns this much before the body
MAX_LOOK = np.radians(35)
CHEST_LOOKS = 0.25  # of the head's turn into a curve
LURCH_FORWARD = 0.6  # of the sideways lurch
WAIST_HUNCH, NECK_HUNCH = -0.2, 0.55  # so that the curve is high in the back and the head juts
NODS_AT = 0.12  # the phase at which a landing has brought the head down
MAX_LAG = 1.5  # ticks


def bend_spine(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Set `spine` from the trunk's lean, the pelvis and the stride."""
    settings, times, facing, phase = (
        window.settings,
        window.times,
        window.facing,
        window.upper_phase,
    )
    paces, lean, pelvis = window.gait.curves.by_pace, tracks.lean, tracks.pelvis.angles
    look = clamp(derivative(facing) * LOOKS_AHEAD, -MAX_LOOK, MAX_LOOK)
    turning = phase.wave(1, 0) * phase.onward
    rocking = -phase.wave(1, MID_STANCE) * phase.stepping
    twist = phase.swing(paces.chest_twist) * phase.onward * phase.energy
    twist *= settings.at(TORSO_TWIST, times)
    lurch = settings.both(LEG_LURCH, times) * phase.load
    hunch, wring = settings.at(HUNCH, times), turning * settings.at(SPINE_TWIST, times)
    bend = settings.at(SIDE_BEND, times) + rocking * settings.at(SIDE_SWAY, times)
    bend += COUNTER_ROLL * (pelvis.roll - lean.roll * LEANS_WITH_TRUNK) + lurch[1] - lurch[0]
    stoop = phase.swing(paces.lean) * phase.striding + hunch + LURCH_FORWARD * lurch.sum(0)
    ahead = lerp(facing, window.heading, FOLLOWS_HIPS) + lean.yaw
    chest = Angles(ahead - twist + CHEST_LOOKS * look + wring, lean.roll + bend, lean.pitch + stoop)
    yaw, roll, pitch = _between(pelvis, chest)
    waist = Angles(yaw + wring / 2, roll, pitch + WAIST_HUNCH * hunch)

    level = Angles(facing + look, 0 * facing, 0 * facing)
    yaw, roll, pitch = _between(chest, level, settings.at(STEADINESS, times))
    nod = phase.wave(2, NODS_AT) * phase.stepping * settings.at(HEAD_BOB, times)
    head = Angles(
        yaw + turning * settings.at(HEAD_TURN, times) - settings.at(HEAD_YAW, times),
        roll + rocking * settings.at(HEAD_SWAY, times) + settings.at(HEAD_TILT, times),
        pitch + nod + settings.at(HEAD_PITCH, times),
    )
    yaw, roll, pitch = _between(chest, head)
    neck = Angles(yaw, roll, pitch + NECK_HUNCH * hunch)
    return replace(tracks, spine=Spine(waist, chest, neck, head))


def delay_head(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Play the head late, by as much of a step as Head Lag asks. The neck goes half way."""
    times, spine = window.times, tracks.spine
    step = 0.5 / window.plan.cadence.rate[window.rows]
    lag = np.minimum(window.settings.at(HEAD_LAG, times) * step, MAX_LAG)
    head = Angles(*(np.interp(times - lag, times, angle) for angle in spine.head))
    neck = Angles(*np.add(spine.neck, np.subtract(head, spine.head) / 2))
    return replace(tracks, spine=spine._replace(neck=neck, head=head))


def _between(one: Angles, other: Angles, share: Amount = 0.5) -> Angles:
    return Angles(*lerp(np.array(one), np.array(other), share))


SPINE = PoseLayer(bend_spine, reach=GRID)
DELAYED_HEAD = PoseLayer(delay_head, MAX_LAG, lambda shot: shot.settings.uses(HEAD_LAG))
