"""Finds the hips, the spine, the neck, the head and the root between limbs that are known."""

from collections.abc import Set
from functools import partial

import numpy as np

from ...errors import FootfallError
from ...maths import quaternions as quat
from ...maths.arrays import Floats, Ints
from ..roles import Roles, bones_of
from ..skeleton import Skeleton
from . import conventions, shape
from .evidence import Evidence
from .names import Names
from .words import words_of

# In legs.
NEAR_HIPS = 0.6  # a bone further than this from the hip joints is not the pelvis
IN_THE_MIDDLE = 0.02  # to either side
APART = 0.03  # in height, for two bones to be two joints of the spine


def find_trunk(
    skeleton: Skeleton, names: Names, evidence: Evidence, limbs: Roles, up: Floats
) -> dict[str, int]:
    heads = skeleton.heads
    thighs, ankles, arms = (bones_of(limbs, limb) for limb in ("upper_leg", "foot", "upper_arm"))
    centre, floor = heads[thighs].mean(0), heads[ankles].mean(0)
    leg = quat.length(centre - floor)
    pelvis, chest = skeleton.fork(*thighs), skeleton.fork(*arms)
    named_heads = [
        bone for bone in names.every(conventions.HEAD) if (heads[bone] - centre) @ up > 0
    ]
    named_heads.sort(key=lambda bone: not (skeleton.deforms[bone] and skeleton.parents[bone] >= 0))

    # The hips carry the whole body. Where the hierarchy is broken up, the name must do.
    whole = list(skeleton.lineage(skeleton.fork(pelvis, chest)))
    named = names.every(conventions.HIPS)
    options = [*(bone for bone in named if bone in whole), *whole[:1], *named, pelvis, *whole]
    options = [
        b for b in options if b >= 0 and quat.length(heads[b] - centre) < NEAR_HIPS * leg
    ] or whole
    if not options:
        raise FootfallError("has no bone that carries both legs. Parent them to a hips bone.")
    hips = max(options, key=lambda bone: bool(skeleton.deforms[bone]))
    trunk = {"hips": hips}

    across = quat.unit(heads[thighs[0]] - heads[thighs[1]])
    crown = (
        list(shape.centre_line(skeleton, chest, up, across, set(limbs.values())))
        if chest >= 0
        else []
    )
    if named_heads or crown:
        trunk["head"] = named_heads[0] if named_heads else _head(skeleton, crown)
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
        middle = evidence.deforming & (np.abs((heads - centre) @ across) < IN_THE_MIDDLE * leg)
        called = partial(_called, skeleton, np.flatnonzero(middle & (heights > APART)), heights)
        if spine := [bone for bone in called(conventions.SPINE) if heads[bone] @ up < shoulders]:
            column, trunk = spine, {role: bone for role, bone in trunk.items() if role != "neck"}
            trunk |= {role: bone for role in ("neck", "head") for bone in called({role})[:1]}
    picks = column if len(column) < 4 else [column[0], column[len(column) // 2], column[-1]]
    trunk |= dict(zip(("spine", "chest", "upper_chest"), picks, strict=False))

    carriers = list(skeleton.lineage(hips))[1:]
    roots = [bone for bone in names.every(conventions.ROOT) if bone in carriers]
    roots += [bone for bone in carriers if (heads[bone] - floor) @ up < 0.1 * leg]
    # A control rig may hang its hips from its root by a constraint.
    tops = (bone for bone in names.every(conventions.ROOT[:2]) if skeleton.parents[bone] < 0)
    roots += (bone for bone in tops if evidence.moving[bone] and bone not in trunk.values())
    return trunk | ({"root": roots[0]} if roots else {})


def _called(skeleton: Skeleton, bones: Ints, heights: Floats, words: Set[str]) -> list[int]:
    """Those with any of these words in their names, from the bottom up and one at each height."""
    found = [
        bone for bone in bones.tolist() if not words.isdisjoint(words_of(skeleton.names[bone]))
    ]
    found.sort(key=lambda bone: (round(heights.item(bone), 2), len(skeleton.names[bone])))
    rises = np.diff(heights[found], prepend=-np.inf) > APART
    return [bone for bone, rise in zip(found, rises, strict=True) if rise]


def _head(skeleton: Skeleton, crown: list[int]) -> int:
    """The first bone that carries several, or else the last that is more than an end marker."""
    forks = [bone for bone in crown if len(skeleton.children[bone]) > 1]
    if forks or len(crown) < 3:
        return forks[0] if forks else crown[-1]
    lengths = quat.length(np.diff(skeleton.heads[crown], axis=0))
    return crown[-2] if lengths[-1] > 1.3 * lengths[-2] else crown[-1]
