"""The mannequin with other feet: their size and shape, their joints, and how they are weighted."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from figures import Figure, rest_pose
from footfall.core.maths.signals import smoothstep
from footfall.core.rig.skeleton import Skin
from hypothesis import strategies as st


@dataclass(frozen=True)
class Footwear:
    length: float = 1  # times the mannequin's, ahead of the ankle
    toe_joint: float = 0.65  # of the way from the ankle to the tip
    toe_blend: float = 0.1  # of that way, over which the skin passes from foot to toes
    toe_spring: float = 0  # metres by which the tip curves up
    ankle: float = 0  # metres by which the joint is raised
    heel_on_shin: float = 0  # the shin's weight at the back of the heel
    bleeds_to: float = 0.03  # metres ahead of the ankle at which it has none left
    bulk: float = 1  # times as wide, as high and as long behind the ankle
    uneven: float = 0  # by which the weights differ from vertex to vertex
    toed_out: float = 0  # radians, at rest
    kept: float = 1  # the share of the vertices that there are


def footwear(longest=1.3, most_on_shin=0.5):
    return st.builds(
        Footwear,
        st.floats(0.8, longest),
        st.floats(0.45, 0.8),
        st.floats(0.02, 0.5),
        st.floats(0, 0.015),
        st.floats(-0.02, 0.05),
        st.floats(0, most_on_shin),
        st.floats(-0.02, 0.1),
        st.floats(0.8, max(longest / 1.5, 1.2)),
        st.floats(0, 0.15),
        st.floats(-0.1, 0.4),
        st.sampled_from([1, 0.3, 0.08]),
    )


@lru_cache(8)
def shod(wear):
    skeleton, skin = rest_pose()
    heads, points, weights = skeleton.heads.copy(), skin.points.copy(), skin.weights.copy()
    random, kept = np.random.default_rng(0), np.ones(len(points), bool)
    for side, outward in zip("LR", (1, -1), strict=True):
        shin, foot, toe = (skeleton.index[f"{name}.{side}"] for name in ("shin", "foot", "toe"))
        own = np.flatnonzero(weights[:, [foot, toe]].sum(1) > 0.5)
        ahead = points[own, 0] - heads[foot, 0]
        ahead = np.where(ahead > 0, ahead * wear.length, ahead * wear.bulk)
        way = ahead / ahead.max()
        turn, ankle = np.exp(1j * outward * wear.toed_out), complex(*heads[foot, :2])
        place = ankle + (ahead + 1j * wear.bulk * (points[own, 1] - ankle.imag)) * turn
        points[own] = np.column_stack([place.real, place.imag, points[own, 2] * wear.bulk])
        points[own, 2] += wear.toe_spring * np.maximum(2.5 * way - 1.5, 0) ** 2
        joint = ankle + wear.toe_joint * ahead.max() * turn
        heads[toe] = joint.real, joint.imag, heads[toe, 2] * wear.bulk
        heads[foot, 2] = heads[foot, 2] * wear.bulk + wear.ankle
        on_toes = smoothstep(way - wear.toe_joint, -wear.toe_blend / 2, wear.toe_blend / 2)
        on_shin = np.interp(ahead, (ahead.min(), wear.bleeds_to), (wear.heel_on_shin, 0))
        on_toes, on_shin = (
            np.clip(each * (1 + wear.uneven * random.uniform(-1, 1, len(own))), 0, 1)
            for each in (on_toes, on_shin)
        )
        kept[own] = random.random(len(own)) < wear.kept
        weights[own] = 0
        weights[own, shin], weights[own, toe] = on_shin, on_toes * (1 - on_shin)
        weights[own, foot] = (1 - on_toes) * (1 - on_shin)
    return Figure(replace(skeleton, heads=heads), Skin(points[kept], weights[kept]))


def soles(take):
    """Both feet's skin, up to well above any curve of the sole."""
    points = take.figure.skin.points
    low, skin, index = points[:, 2] < 0.05, take.figure.skin, take.figure.skeleton.index
    legs = ([index[f"{name}.{side}"] for name in ("shin", "foot", "toe")] for side in "LR")
    return [take.skin(low & (skin.weights[:, bones].sum(1) > 0.5)) for bones in legs]
