"""Settles the pelvis's height and the ankles' shifts together, since each moves the other."""

from dataclasses import dataclass

import numpy as np

from ...body import leg_ik
from ...body.measure import Body
from ...maths import quaternions as quat
from ...maths.arrays import Floats
from ...maths.signals import GRID, lerp, sample_spline
from ..feet.goals import Feet, place_feet
from ..feet.skin_contact import STRONG, SkinContact
from ..feet.stances import Stances
from .pelvis import Pelvis, keep_in_reach

# How far the leg may pull on the sole's skin before it takes one pass, and two.
SLIGHT, MARKED = 1e-4, 0.012
DAMPING = 0.6  # the share of a strong pull's answer that is taken, lest a straight knee overshoot
FINER = 4  # under a strong pull the weight passes from heel to toe within a sample of the grid


@dataclass(frozen=True)
class Shifts:
    """Of both ankles, to put the soles' skin on the ground."""

    values: Floats  # (2, 3, samples)
    start: float
    spacing: float

    def at(self, times: Floats) -> Floats:
        """(2, T, 3)"""
        return np.swapaxes(sample_spline(self.values, self.start, times, self.spacing), 1, 2)


def settle(
    body: Body,
    wanted: Pelvis,
    stances: Stances,
    swings: Floats,
    feet: Feet,
    times: Floats,
    knees: Floats,
    running: Floats,
) -> tuple[Pelvis, Shifts]:
    pull, shift, spacing = body.soles.pull, np.zeros_like(feet.ankle), GRID
    if stances.relief.any() or pull > SLIGHT:
        contact = SkinContact(body, stances, _unmoved(feet), times)
        shift = contact.shift() if stances.relief.any() else shift
    pelvis = keep_in_reach(body, wanted, feet.ankle + shift, feet.flying, running)
    for passes in (3, 3) if pull > STRONG else (1,) if pull > MARKED else ():
        shift = _pull(body, contact, feet, pelvis, knees, shift, passes)
        pelvis = keep_in_reach(body, wanted, feet.ankle + shift, feet.flying, running)
    if pull > STRONG:
        spacing = GRID / FINER
        fine = times[0] + np.arange((len(times) - 1) * FINER) * spacing
        feet = place_feet(body.soles, stances, swings, fine)
        tracks = pelvis.centre, pelvis.angles, knees, np.swapaxes(shift, 1, 2)
        centre, angles, knees, shift = (sample_spline(track, times[0], fine) for track in tracks)
        contact, shift = SkinContact(body, stances, _unmoved(feet), fine), np.swapaxes(shift, 1, 2)
        shift = _pull(body, contact, feet, Pelvis(centre, angles), knees, shift, 6)
    elif pull > SLIGHT:
        shift = _pull(body, contact, feet, pelvis, knees, shift, 1)
    # Reading a track smooths it a little, which would leave some of the error in.
    shift[:, 1:-1] -= np.diff(shift, 2, axis=1) / 6
    return pelvis, Shifts(np.swapaxes(shift, 1, 2), float(times[0]), spacing)


def _pull(
    body: Body,
    contact: SkinContact,
    feet: Feet,
    pelvis: Pelvis,
    knees: Floats,
    shift: Floats,
    passes: int,
) -> Floats:
    """Shifting the ankle turns the shin, which pulls on the skin anew."""
    turned = quat.from_angles(*pelvis.angles)
    hips = leg_ik.hip_joints(body, pelvis.centre.T, turned)
    for _ in range(passes):
        thighs, shins = leg_ik.solve_legs(body, hips, feet.ankle + shift, knees)
        leg = shins, thighs, turned
        if feet.unmoved:
            leg = tuple(quat.multiply(quat.inverse(feet.unmoved[1]), each) for each in leg)  # type: ignore[assignment]
        shift = lerp(shift, contact.shift(leg), DAMPING if passes > 1 else 1)
    return shift


def _unmoved(feet: Feet) -> Feet:
    return feet.unmoved[0] if feet.unmoved else feet
