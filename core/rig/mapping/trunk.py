"""Finds the hips, the spine, the neck, the head and the root between limbs that are known."""

from collections.abc import Set
from functools import partial

import numpy as np

from ...errors import FootfallError
from ...maths import quaternions as quat
from ...maths.arrays import Bools, Floats, Ints
from ..roles import Roles, bones_of
from ..skeleton import Skeleton
from . import conventions, shape
from .evidence import Evidence
from .names import Names
from .words import words_of

NEAR_HIPS = 0.6  # legs from the hip joints; a bone further off is not the pelvis
NEAR_MIDDLE = 0.02  # legs to either side of the body's middle, within which a spine bone lies
NEAR_FLOOR = 0.1  # legs above the ankles, below which a bone that carries the hips is a root
MIN_RISE = 0.03  # legs of height between two bones, for them to be two joints of the spine
END_MARKER_RATIO = 1.3  # a last bone so many times further on than the one before is an end marker


def find_trunk(
    skeleton: Skeleton, names: Names, evidence: Evidence, limbs: Roles, up: Floats
) -> dict[str, int]:
    """The trunk's roles as role -> bone, given the limbs'. Only the hips are sure to be found."""
    heads = skeleton.heads
    thighs, ankles, arms = (bones_of(limbs, limb) for limb in ("upper_leg", "foot", "upper_arm"))
    centre, floor = heads[thighs].mean(0), heads[ankles].mean(0)
    leg = quat.length(centre - floor)
    pelvis, chest = skeleton.fork(*thighs), skeleton.fork(*arms)
    named_heads = [
        bone for bone in names.every(conventions.HEAD) if (heads[bone] - centre) @ up > 0
    ]
    named_heads.sort(key=lambda bone: not (skeleton.deforms[bone] and skeleton.parents[bone] >= 0))

    hips = _find_hips(skeleton, names, pelvis, chest, quat.length(heads - centre) < NEAR_HIPS * leg)
    trunk = {"hips": hips}

    across = quat.unit(heads[thighs[0]] - heads[thighs[1]])
    above_chest = (
        list(shape.centre_line(skeleton, chest, up, across, set(limbs.values())))
        if chest >= 0
        else []
    )
    if named_heads or above_chest:
        trunk["head"] = named_heads[0] if named_heads else _head(skeleton, above_chest)
    top = trunk.get("head", chest)
    base = skeleton.fork(hips, top)
    column = [*skeleton.between(base, top), *([top] if "head" not in trunk and top != hips else [])]
    column = [bone for bone in column if bone != hips]
    # The neck starts at the shoulders, whichever bone the collarbones hang from.
    shoulders = heads[arms].mean(0) @ up
    necks = [
        b
        for b in column[1:]
        if heads[b] @ up > shoulders or (chest in skeleton.lineage(b) and b != chest)
    ]
    if necks and "head" in trunk:
        trunk["neck"], column = necks[0], column[: column.index(necks[0])]
    if not any(evidence.deforming[bone] and heads[bone] @ up < shoulders for bone in column):
        # The deform bones of a control rig may hang from anywhere, and only their names join them.
        heights = (heads - heads[hips]) @ up / leg
        middle = evidence.deforming & (np.abs((heads - centre) @ across) < NEAR_MIDDLE * leg)
        with_words = partial(
            _named_upwards, skeleton, np.flatnonzero(middle & (heights > MIN_RISE)), heights
        )
        if spine := [
            bone for bone in with_words(conventions.SPINE) if heads[bone] @ up < shoulders
        ]:
            column, trunk = spine, {role: bone for role, bone in trunk.items() if role != "neck"}
            trunk |= {role: bone for role in ("neck", "head") for bone in with_words({role})[:1]}
    picks = column if len(column) < 4 else [column[0], column[len(column) // 2], column[-1]]
    trunk |= dict(zip(("spine", "chest", "upper_chest"), picks, strict=False))

    near_floor = (heads - floor) @ up < NEAR_FLOOR * leg
    roots = _find_roots(skeleton, names, evidence, trunk, near_floor)
    return trunk | ({"root": roots[0]} if roots else {})


def _find_hips(skeleton: Skeleton, names: Names, pelvis: int, chest: int, near: Bools) -> int:
    """The hips bone, given the forks of the legs and the arms, and the bones `near` the hips."""
    # The hips carry the whole body. Where the hierarchy is broken up, the name must do.
    whole = list(skeleton.lineage(skeleton.fork(pelvis, chest)))
    named = names.every(conventions.HIPS)
    options = [*(bone for bone in named if bone in whole), *whole[:1], *named, pelvis, *whole]
    options = [bone for bone in options if bone >= 0 and near[bone]] or whole
    if not options:
        raise FootfallError("has no bone that carries both legs. Parent them to a hips bone.")
    return max(options, key=lambda bone: bool(skeleton.deforms[bone]))


def _find_roots(
    skeleton: Skeleton, names: Names, evidence: Evidence, trunk: Roles, near_floor: Bools
) -> list[int]:
    """The bones that could be the root, the likeliest first."""
    carriers = list(skeleton.lineage(trunk["hips"]))[1:]
    roots = [bone for bone in names.every(conventions.ROOT) if bone in carriers]
    roots += [bone for bone in carriers if near_floor[bone]]
    # A control rig may hang its hips from its root by a constraint.
    tops = (bone for bone in names.every(conventions.ROOT[:2]) if skeleton.parents[bone] < 0)
    roots += (bone for bone in tops if evidence.moving[bone] and bone not in trunk.values())
    return roots


def _named_upwards(skeleton: Skeleton, bones: Ints, heights: Floats, words: Set[str]) -> list[int]:
    """The `bones` with any of these words in their names, from the bottom up, one to a height."""
    found = [
        bone for bone in bones.tolist() if not words.isdisjoint(words_of(skeleton.names[bone]))
    ]
    found.sort(key=lambda bone: (round(heights.item(bone), 2), len(skeleton.names[bone])))
    rises = np.diff(heights[found], prepend=-np.inf) > MIN_RISE
    return [bone for bone, rise in zip(found, rises, strict=True) if rise]


def _head(skeleton: Skeleton, above_chest: list[int]) -> int:
    """The head: the first bone that carries several, or else the last that is no end marker."""
    forks = [bone for bone in above_chest if len(skeleton.children[bone]) > 1]
    if forks or len(above_chest) < 3:
        return forks[0] if forks else above_chest[-1]
    lengths = quat.length(np.diff(skeleton.heads[above_chest], axis=0))
    return above_chest[-2] if lengths[-1] > END_MARKER_RATIO * lengths[-2] else above_chest[-1]
