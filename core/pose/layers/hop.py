"""Lifts the whole body through a dodge that is too wide for a foot to stay down."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...maths.arrays import UP, Floats
from ...maths.signals import clamp
from ...plan.dodges import Dodge
from ..feet.goals import Feet
from ..tracks import PoseInput, PoseLayer, PoseTracks, PoseWindow

NEAR = 15  # ticks from the wanted times, beyond which a hop cannot bear on them


def hop(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Raise `pelvis` and `feet` together, while neither foot is down."""
    hops, pelvis = _hops(window), tracks.pelvis
    return replace(
        tracks,
        pelvis=pelvis.at_height(pelvis.position[2] + _rise(hops, window.times)),
        feet=tracks.feet.edited(partial(_raise_feet, hops)),
    )


def _hops(shot: PoseInput) -> list[Dodge]:
    first, last = shot.span
    near = (each for each in shot.plan.dodges if first - NEAR < each.lands[0] < last + NEAR)
    return [each for each in near if each.lifts[1] < each.lands[0]]


def _rise(hops: list[Dodge], times: Floats) -> Floats:
    """An arch over each hop, which falls freely at its top and eases in at its ends."""
    start, end = np.array([(each.lifts[1], each.lands[0]) for each in hops]).T[..., None]
    through = clamp((times - start) / (end - start), 0, 1)
    return np.sum(((end - start) / np.pi * np.sin(np.pi * through)) ** 2 / 2, 0)


def _raise_feet(hops: list[Dodge], feet: Feet, times: Floats) -> Feet:
    return replace(feet, ankle=feet.ankle + np.outer(_rise(hops, times), UP))


HOP = PoseLayer(hop, needed=_hops)
