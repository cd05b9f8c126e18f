"""Bobs, sways, twists and rolls the pelvis with the stride."""

from dataclasses import replace

import numpy as np

from ...body import leg_ik
from ...maths import quaternions as quat
from ...maths.arrays import Floats
from ...maths.signals import lerp
from ...settings.body import BOB, HUNCH, PELVIS_ROLL, PELVIS_TILT, PELVIS_TWIST, SURGE, SWAY
from ...settings.crouch_and_jump import CROUCH
from ...settings.steps import LEG_LURCH, STANCE_BEND
from ..tracks import (
    Angles,
    PoseLayer,
    PoseTracks,
    PoseWindow,
)

STANDING_KNEE = np.radians(8)
STEPPING_DIP = 0.006  # legs: the knees unlock to take a step
LEANS_WITH_TRUNK = 0.5  # the pelvis's share of the trunk's lean
NODS = 0.7  # its share of a runner's nod with each step
ROLL_ON_THE_SPOT = 0.5  # of the roll of a stride, in steps that go nowhere
RUNNING_CROUCH = 0.6  # of the Stance Bend, since a runner's knee is well bent already
LOWEST = 0.6  # of their standing height: the settings put the hips no lower
SITS_BACK = 0.17  # legs that the hips go back in a full crouch
TRAVELS = 0.5  # the speed from which the floor brakes and drives a runner in full
HUNCH_BALANCE = 0.08  # legs that the hips go back for each radian of hunch
LURCH_SAG, LURCH_SHIFT = 0.12, 0.1  # legs that they go down and over for each radian of lurch


def carry_pelvis(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Move and turn `pelvis` as the gait's curves, the settings and the trunk's lean ask."""
    gait, settings, times, phase = window.gait, window.settings, window.times, window.phase
    paces, lean = gait.curves.by_pace, tracks.lean
    crouch = settings.at(CROUCH, times) * lerp(1, RUNNING_CROUCH, phase.running)
    lurch = settings.both(LEG_LURCH, times) * phase.load
    sway = phase.swing(paces.sway) * phase.stepping * settings.at(SWAY, times)
    sway += LURCH_SHIFT * (lurch[0] - lurch[1])
    surge = _surge(window) * settings.at(SURGE, times)
    surge -= HUNCH_BALANCE * settings.at(HUNCH, times)
    surge -= SITS_BACK * crouch * (1 - phase.striding / 2)

    twist = phase.swing(paces.pelvis_twist) * phase.onward * settings.at(PELVIS_TWIST, times)
    roll = phase.swing(paces.pelvis_roll) * settings.at(PELVIS_ROLL, times)
    roll *= lerp(ROLL_ON_THE_SPOT * phase.stepping, 1, phase.striding)
    nod = phase.swing(paces.lean) * phase.striding * phase.running * NODS
    angles = Angles(
        window.heading - twist * phase.energy,
        roll,
        lean.pitch * LEANS_WITH_TRUNK + nod + settings.at(PELVIS_TILT, times),
    )
    height = window.plan.ground.floor[window.rows] + _hip_height(window, crouch, lurch)
    pelvis = tracks.pelvis.moved(window.heading, surge + 1j * sway).at_height(height)
    return replace(tracks, pelvis=pelvis._replace(angles=angles))


def _surge(window: PoseWindow) -> Floats:
    """(G,) ahead plus i times left: how far the hips run on and hang back within each step."""
    gait, phase, journey = window.gait, window.phase, window.plan.journey
    ahead, left = journey.velocity[:, window.rows] / np.maximum(journey.speed[window.rows], TRAVELS)
    # The floor brakes and drives a runner along the travel, and the limbs swing as the hips face.
    drive, onward = phase.swing(gait.drive), lerp(phase.onward, np.abs(phase.onward), phase.running)
    limbs = (phase.swing(gait.surge) - drive) * onward
    return (limbs + drive * (ahead + 1j * left) * phase.striding) * phase.striding


def bounce(window: PoseWindow) -> Floats:
    """(G,) the hips' natural rise and fall in a full stride."""
    return window.phase.swing(window.gait.bob) * window.plan.cadence.bounce[window.rows]


def _hip_height(window: PoseWindow, crouch: Floats, lurch: Floats) -> Floats:
    """(G,) over the floor."""
    body, gait, settings = window.body, window.gait, window.settings
    times, phase = window.times, window.phase
    straight = leg_ik.leg_span(body, STANDING_KNEE)
    standing = np.min(straight[:, 0] + body.soles.ankle_height - body.hips[:, 2])
    full = phase.striding**2  # the hips drop as the square of the stride
    amount = np.minimum(settings.at(BOB, times) * phase.energy, BOB.maximum)
    # More bob or less, the hips only ever go lower: the legs have no reach to spare.
    bob = amount * bounce(window) - abs(amount - 1) * (phase.mix @ quat.length(gait.bob))
    height = lerp(standing - STEPPING_DIP * phase.stepping, phase.mix @ gait.height + bob, full)
    bend = settings.at(STANCE_BEND, times) * lerp(1, RUNNING_CROUCH, phase.running)
    height += (leg_ik.leg_span(body, STANDING_KNEE + bend) - straight).mean(0)
    height -= LURCH_SAG * lurch.sum(0)
    return lerp(np.maximum(height, LOWEST * standing), LOWEST * standing + full * bob / 2, crouch)


PELVIS_STRIDE = PoseLayer(carry_pelvis)
