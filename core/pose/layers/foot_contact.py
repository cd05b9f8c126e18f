"""Lowers the pelvis until the legs reach, and shifts the ankles until the soles' skin is planted.

Each of those moves the other, so they are solved together.
"""

from dataclasses import replace

import numpy as np

from ...body import leg_ik
from ...body.measure import Body
from ...maths import quaternions as quat
from ...maths.arrays import UP, Floats
from ...maths.signals import GRID, clamp, derivative, envelope, lerp, sample_spline
from ...plan.footsteps import LONGEST_SWINGS
from ..feet.goals import Feet
from ..feet.skin_contact import FADES, FOLLOWED, STRONG, SkinContact, followed_further
from ..tracks import (
    AnkleShifts,
    PoseInput,
    PoseLayer,
    PoseTracks,
    PoseWindow,
)

STRAIGHTEST_KNEE = np.radians(4)
# The knee accelerations (radians a tick squared) that people stay under when walking and when
# running, each with the most that the knee is bent to keep to it.
KNEE_GUARDS = (16, np.radians(17)), (24, np.radians(38))
GUARDED_RATE = 0.48  # strides a tick; a sprinter's quicker legs are allowed more
DIP_EASE = 0.5  # ticks either way
DEEPEST_DIP = 0.5  # legs
SQUAT = 0.28  # no dip takes the hips nearer than this to the height of the lower ankle
# How far the leg may pull on the sole's skin before it takes one pass, and two.
SLIGHT, MARKED = 1e-4, 0.002
DAMPING = 0.6  # the share of a strong pull's answer that is taken, lest a straight knee overshoot
FINER = 4  # under a strong pull the weight passes from heel to toe within a sample of the grid
STRONG_PASSES, FINE_PASSES = (3, 3), 6  # before each lowering of the pelvis, and on the finer grid


def solve_contact(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Lower `pelvis` and set `ankle_shifts`."""
    body, times, stances, feet = window.body, window.times, tracks.feet.stances, tracks.feet.on_grid
    pull, shift, spacing = body.soles.pull, np.zeros_like(feet.ankle), GRID
    turned = quat.from_angles(*tracks.pelvis.angles)
    hips = leg_ik.hip_joints(body, tracks.pelvis.position.T, turned)
    if pull <= SLIGHT and not stances.relief.any():
        return _lowered(tracks, _dip_to_reach(tracks, window, hips - feet.ankle))
    contact, knees = SkinContact(body, stances, _unmoved(feet), times), window.knee_yaws(feet)
    shift = contact.shift() if stances.relief.any() else shift
    dip = _dip_to_reach(tracks, window, hips - feet.ankle - shift)
    for passes in STRONG_PASSES if pull > STRONG else (1,) if pull > MARKED else ():
        shift = _pull(body, contact, feet, hips - np.outer(dip, UP), turned, knees, shift, passes)
        dip = _dip_to_reach(tracks, window, hips - feet.ankle - shift)
    tracks = _lowered(tracks, dip)
    if pull > STRONG:
        spacing = GRID / FINER
        fine = times[0] + np.arange((len(times) - 1) * FINER) * spacing
        coarse = tracks.pelvis.position, np.array(tracks.pelvis.angles), knees, shift.swapaxes(1, 2)
        position, angles, knees, shift = (sample_spline(each, times[0], fine) for each in coarse)
        feet, turned = tracks.feet.at(fine), quat.from_angles(*angles)
        contact, shift = SkinContact(body, stances, _unmoved(feet), fine), shift.swapaxes(1, 2)
        hips = leg_ik.hip_joints(body, position.T, turned)
        shift = _pull(body, contact, feet, hips, turned, knees, shift, FINE_PASSES)
    elif pull > SLIGHT:
        shift = _pull(body, contact, feet, hips - np.outer(dip, UP), turned, knees, shift, 1)
    # Reading a track smooths it a little, which would leave some of the error in.
    shift[:, 1:-1] -= np.diff(shift, 2, axis=1) / 6
    shifts = AnkleShifts(shift.swapaxes(1, 2), float(times[0]), spacing)
    return replace(tracks, ankle_shifts=shifts)


def _lowered(tracks: PoseTracks, dip: Floats) -> PoseTracks:
    pelvis = tracks.pelvis.at_height(tracks.pelvis.position[2] - dip)
    return replace(tracks, pelvis=pelvis._replace(dip=dip))


def _dip_to_reach(tracks: PoseTracks, window: PoseWindow, span: Floats) -> Floats:
    """(G,) how far to lower the pelvis, smoothly and ahead of time, lest a knee snap straight.

    `span` is (2, G, 3), from each ankle to its hip.
    """
    body, feet = window.body, tracks.feet.on_grid
    # A knee bent by k turns a braking b of the leg's length into an acceleration of 4 b / k.
    braking = -derivative(derivative(quat.length(span)))
    braking /= np.maximum(window.plan.cadence.rate[window.rows] / GUARDED_RATE, 1) ** 5
    gentle, hard = (np.minimum(4 * braking / limit, bend) for limit, bend in KNEE_GUARDS)
    knee = np.maximum(gentle * (1 - window.phase.running), hard) * tracks.grounded**2
    longest = leg_ik.leg_span(body, np.maximum(knee, STRAIGHTEST_KNEE))
    x, y, z = span.transpose(2, 0, 1)
    highest = np.sqrt(np.maximum(longest**2 - x * x - y * y, 0))
    # Sinking further would gain a far foot next to no reach, and fold the near leg shut.
    deepest = clamp(z.max(0) - SQUAT, 0, DEEPEST_DIP)
    return envelope(clamp(np.where(feet.hanging, 0, z - highest).max(0), 0, deepest), DIP_EASE)


def _pull(
    body: Body,
    contact: SkinContact,
    feet: Feet,
    hips: Floats,
    pelvis: Floats,
    knees: Floats,
    shift: Floats,
    passes: int,
) -> Floats:
    """Better shifts of the ankles. Each pass turns the shins, which pull on the skin anew."""
    for _ in range(passes):
        thighs, shins = leg_ik.solve_legs(body, hips, feet.ankle + shift, knees)
        leg = shins, thighs, pelvis
        if feet.unmoved:
            leg = tuple(quat.multiply(quat.inverse(feet.unmoved[1]), each) for each in leg)  # type: ignore[assignment]
        shift = lerp(shift, contact.shift(leg), DAMPING if passes > 1 else 1)
    return shift


def _unmoved(feet: Feet) -> Feet:
    return feet.unmoved[0] if feet.unmoved else feet


def _reach(shot: PoseInput) -> float:
    """The further of what the dip reads and what the skin does. Each hardly moves the other."""
    soles, steps, for_dip = shot.body.soles, shot.plan.steps, 2 * (DIP_EASE + GRID)
    followed, (first, last) = FOLLOWED + followed_further(soles), shot.span
    near = (steps.lift > first - followed) & (steps.land < last + followed)
    if soles.pull <= SLIGHT and not steps.bumps[near].any():
        return for_dip
    # Slips are counted from the middle of each stance, and fade out in the swing after it.
    half_stance = min((steps.lift - steps.land)[near].max(initial=0) / 2, followed)
    return max(for_dip, half_stance + FADES * LONGEST_SWINGS[0])


FOOT_CONTACT = PoseLayer(solve_contact, _reach)
