"""Lowers the pelvis until the legs reach, and shifts the ankles until the soles' skin is planted.

Each of those moves the other, so they are solved together.
"""

from dataclasses import replace

import numpy as np

from ...body import leg_ik
from ...body.measure import Body
from ...maths import quaternions as quat
from ...maths.arrays import Floats
from ...maths.signals import GRID, clamp, derivative, envelope, lerp, sample_spline
from ..feet.goals import Feet
from ..feet.skin_contact import FOLLOWED, STRONG, SkinContact, followed_further
from ..tracks import (
    Angles,
    AnkleShifts,
    Pelvis,
    PoseInput,
    PoseLayer,
    PoseTracks,
    PoseWindow,
)

STRAIGHTEST_KNEE = np.radians(4)
# The knee accelerations (radians a tick squared) that people stay under when walking and when
# running, each with the most that the knee is bent to keep to it.
KNEE_GUARDS = (16, np.radians(17)), (24, np.radians(38))
DIP_EASE = 0.5  # ticks either way
DEEPEST_DIP = 0.5  # legs
SQUAT = 0.28  # no dip takes the hips nearer than this to the height of the lower ankle
# How far the leg may pull on the sole's skin before it takes one pass, and two.
SLIGHT, MARKED = 1e-4, 0.012
DAMPING = 0.6  # the share of a strong pull's answer that is taken, lest a straight knee overshoot
FINER = 4  # under a strong pull the weight passes from heel to toe within a sample of the grid
STRONG_PASSES, FINE_PASSES = (3, 3), 6  # before each lowering of the pelvis, and on the finer grid


def solve_contact(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Lower `pelvis` and set `ankle_shifts`."""
    body, times, stances, feet = window.body, window.times, tracks.feet.stances, tracks.feet.on_grid
    pull, shift, spacing = body.soles.pull, np.zeros_like(feet.ankle), GRID
    if pull <= SLIGHT and not stances.relief.any():
        return replace(tracks, pelvis=_keep_in_reach(tracks, window, shift))
    contact, knees = SkinContact(body, stances, _unmoved(feet), times), window.knee_yaws(feet)
    shift = contact.shift() if stances.relief.any() else shift
    pelvis = _keep_in_reach(tracks, window, shift)
    for passes in STRONG_PASSES if pull > STRONG else (1,) if pull > MARKED else ():
        shift = _pull(body, contact, feet, pelvis, knees, shift, passes)
        pelvis = _keep_in_reach(tracks, window, shift)
    if pull > STRONG:
        spacing = GRID / FINER
        fine = times[0] + np.arange((len(times) - 1) * FINER) * spacing
        feet = tracks.feet.at(fine)
        coarse = pelvis.position, np.array(pelvis.angles), pelvis.dip, knees, shift.swapaxes(1, 2)
        position, angles, dip, knees, shift = (sample_spline(e, times[0], fine) for e in coarse)
        contact, shift = SkinContact(body, stances, _unmoved(feet), fine), shift.swapaxes(1, 2)
        finer = Pelvis(position, Angles(*angles), dip)
        shift = _pull(body, contact, feet, finer, knees, shift, FINE_PASSES)
    elif pull > SLIGHT:
        shift = _pull(body, contact, feet, pelvis, knees, shift, 1)
    # Reading a track smooths it a little, which would leave some of the error in.
    shift[:, 1:-1] -= np.diff(shift, 2, axis=1) / 6
    shifts = AnkleShifts(shift.swapaxes(1, 2), float(times[0]), spacing)
    return replace(tracks, pelvis=pelvis, ankle_shifts=shifts)


def _keep_in_reach(tracks: PoseTracks, window: PoseWindow, shift: Floats) -> Pelvis:
    """The pelvis, lowered smoothly and ahead of time wherever a knee would snap straight."""
    body, pelvis, feet = window.body, tracks.pelvis, tracks.feet.on_grid
    hips = leg_ik.hip_joints(body, pelvis.position.T, quat.from_angles(*pelvis.angles))
    span = hips - (feet.ankle + shift)
    # A knee bent by k turns a braking b of the leg's length into an acceleration of 4 b / k.
    braking = -derivative(derivative(quat.length(span)))
    gentle, hard = (np.minimum(4 * braking / limit, bend) for limit, bend in KNEE_GUARDS)
    knee = np.maximum(gentle * (1 - window.phase.running), hard) * tracks.grounded**2
    longest = leg_ik.leg_span(body, np.maximum(knee, STRAIGHTEST_KNEE))
    x, y, z = np.moveaxis(span, -1, 0)
    highest = np.sqrt(np.maximum(longest**2 - x * x - y * y, 0))
    # Sinking further would gain a far foot next to no reach, and fold the near leg shut.
    deepest = clamp(z.max(0) - SQUAT, 0, DEEPEST_DIP)
    dip = envelope(clamp(np.where(feet.hanging, 0, z - highest).max(0), 0, deepest), DIP_EASE)
    return pelvis.at_height(pelvis.position[2] - dip)._replace(dip=dip)


def _pull(
    body: Body,
    contact: SkinContact,
    feet: Feet,
    pelvis: Pelvis,
    knees: Floats,
    shift: Floats,
    passes: int,
) -> Floats:
    """Better shifts of the ankles. Each pass turns the shins, which pull on the skin anew."""
    turned = quat.from_angles(*pelvis.angles)
    hips = leg_ik.hip_joints(body, pelvis.position.T, turned)
    for _ in range(passes):
        thighs, shins = leg_ik.solve_legs(body, hips, feet.ankle + shift, knees)
        leg = shins, thighs, turned
        if feet.unmoved:
            leg = tuple(quat.multiply(quat.inverse(feet.unmoved[1]), each) for each in leg)  # type: ignore[assignment]
        shift = lerp(shift, contact.shift(leg), DAMPING if passes > 1 else 1)
    return shift


def _unmoved(feet: Feet) -> Feet:
    return feet.unmoved[0] if feet.unmoved else feet


def _reach(shot: PoseInput) -> float:
    soles = shot.body.soles
    follows_skin = soles.pull > SLIGHT or shot.plan.steps.bumps.any()
    return 2 * (DIP_EASE + GRID) + (FOLLOWED + followed_further(soles) if follows_skin else 0)


FOOT_CONTACT = PoseLayer(solve_contact, _reach)
