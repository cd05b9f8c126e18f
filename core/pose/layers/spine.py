"""Turns the waist and chest against the pelvis, and carries the head steadily on top."""

from dataclasses import replace

import numpy as np

from ...body.measure import Body
from ...maths.arrays import Amount, Floats
from ...maths.signals import delay, lerp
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
    SWAY,
    TORSO_TWIST,
)
from ...settings.steps import LEG_LURCH
from ...settings.weight import SPINE_LAG, TURN_LEAD
from ..gait_phase import MID_STANCE
from ..tracks import Angles, PoseLayer, PoseTracks, PoseWindow, Spine

FOLLOWS_HIPS = 0.3  # of their turn towards a diagonal
USUAL_PELVIS, LEAST_WAIST = 0.27, 0.15  # shares of the trunk's height
LOW_BEND = 0.7  # more of the stride's sideways bend at the waist, where a back does most of it
MAX_LOW_BEND = np.radians(22)
ROCKS_HARDER = 5  # the share by which the shoulders rock further, for an `exertion` of 1
COUNTER_ROLL = -0.25  # of the pelvis's roll
HEAD_LEADS, CHEST_LEADS = 1.1, 0.35  # ticks by which each turns before the hips
MAX_LEAD = np.radians(50)
WANDERS = np.radians([1.9, 1.2])  # the trunk's pitch and roll from one stride to the next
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
    journey, lead = window.plan.journey, settings.at(TURN_LEAD, times)
    look, chest_look = (
        MAX_LEAD * np.tanh((journey.at(journey.facing, times + ticks * lead) - facing) / MAX_LEAD)
        for ticks in (HEAD_LEADS, CHEST_LEADS)
    )
    turning = phase.wave(1, 0) * phase.onward
    rocking = -phase.wave(1, MID_STANCE) * phase.stepping
    twist = phase.swing(paces.chest_twist) * phase.onward * phase.energy
    twist *= settings.at(TORSO_TWIST, times)
    lurch = settings.both(LEG_LURCH, times) * phase.load
    hunch, wring = settings.at(HUNCH, times), turning * settings.at(SPINE_TWIST, times)
    bend = settings.at(SIDE_BEND, times) + rocking * settings.at(SIDE_SWAY, times)
    rock = phase.swing(paces.chest_roll) * phase.stepping * settings.at(SWAY, times)
    supple = np.minimum(settings.at(SPINE_LAG, times), 1)
    rock *= supple * (1 + ROCKS_HARDER * window.exertion)
    bend += rock + COUNTER_ROLL * pelvis.roll + lurch[1] - lurch[0]
    bend += WANDERS[1] * window.unevenness[1]
    stoop = phase.swing(paces.lean) * phase.striding + hunch + LURCH_FORWARD * lurch.sum(0)
    stoop += WANDERS[0] * window.unevenness[0]
    ahead = lerp(facing, window.heading, FOLLOWS_HIPS) + lean.yaw
    chest = Angles(ahead - twist + chest_look + wring, lean.roll + bend, lean.pitch + stoop)
    yaw, roll, pitch = _between(pelvis, chest)
    roll += _low_bend(window.body, rock - supple * pelvis.roll)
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
    head = Angles(*(delay(angle, lag) for angle in spine.head))
    neck = Angles(*np.add(spine.neck, np.subtract(head, spine.head) / 2))
    return replace(tracks, spine=spine._replace(neck=neck, head=head))


def _low_bend(body: Body, bend: Floats) -> Floats:
    """The waist's further roll, which leans any rig's trunk alike, however much of it is pelvis."""
    pelvis, waist, _ = body.trunk_shares
    share = LOW_BEND + (pelvis - USUAL_PELVIS) / max(waist, LEAST_WAIST)
    return MAX_LOW_BEND * np.tanh(share * bend / MAX_LOW_BEND)


def _between(one: Angles, other: Angles, share: Amount = 0.5) -> Angles:
    return Angles(*lerp(np.array(one), np.array(other), share))


SPINE = PoseLayer(bend_spine)
DELAYED_HEAD = PoseLayer(delay_head, MAX_LAG, lambda shot: shot.settings.uses(HEAD_LAG))
