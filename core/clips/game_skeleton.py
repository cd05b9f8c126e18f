"""The skeleton that a game gets: one root, and under it the bones that move the skin."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.transforms import compose, decompose
from ..rig.skeleton import Skeleton
from .root_children import Transform

SAME_PLACE = 1e-3  # legs between two bones' heads, within which one may stand in for the other
SAME_DIRECTION = 0.95  # the least cosine between two bones, for one to stand in for the other
EVEN = 1e-3  # the share by which scales may differ and be the same


@dataclass(frozen=True)
class GameSkeleton:
    """The bones that are exported. The root comes first, and parents before their children."""

    names: list[str]
    parents: list[int]
    sources: list[int]  # the rig's own bone for each, or -1 for a root that it lacks


def game_skeleton(skeleton: Skeleton, root: int, kept: Collection[int], leg: float) -> GameSkeleton:
    """The skeleton of the `kept` bones under one root, which is added if `root` is -1.

    A kept bone hangs from the nearest kept bone above it. A dropped bone counts if a kept one lies
    in the same place and direction, and so can stand in for it.
    """
    bones = sorted(set(kept) - {root})
    parents = {bone: skeleton.parents[bone] for bone in bones if skeleton.parents[bone] in bones}
    pointing = quat.rotate(skeleton.axes, np.eye(3)[1])

    def stand_in(dropped: int) -> int:
        near = quat.length(skeleton.heads[bones] - skeleton.heads[dropped]) < SAME_PLACE * leg
        alike = np.where(near, pointing[bones] @ pointing[dropped], 0)
        return bones[int(alike.argmax())] if alike.max() > SAME_DIRECTION else root

    def lineage(bone: int) -> list[int]:
        return [bone, *lineage(parents[bone])] if bone in parents else [bone]

    for bone in (each for each in bones if each not in parents):
        above = [each for each in skeleton.lineage(bone) if each not in skeleton.lineage(root)][1:]
        found = (each if each in bones else stand_in(each) for each in above)
        parents[bone] = next((e for e in found if e != root and bone not in lineage(e)), root)
    children: dict[int, list[int]] = {bone: [] for bone in (root, *bones)}
    for bone in bones:
        children[parents[bone]].append(bone)
    order, pending = [], [root]
    while pending:
        order.append(pending.pop())
        pending += reversed(children[order[-1]])
    place = {bone: index for index, bone in enumerate(order)}
    taken = {skeleton.names[bone].lower() for bone in bones}
    root_name = next(name for k in range(len(order)) if (name := f"root{k or ''}") not in taken)
    return GameSkeleton(
        [skeleton.names[bone] if bone >= 0 else root_name for bone in order],
        [-1, *(place[parents[bone]] for bone in order[1:])],
        order,
    )


def own_transforms(
    parents: list[int], rests: Floats, poses: Floats, scaled: bool
) -> list[Transform]:
    """The channels that put each joint where (bones, T, 4, 4) `poses` has it.

    Games cannot shear, so a bone keeps its scale only if that is even, and `scaled` allows it.
    """
    placed, transforms = [], []
    for parent, rest, pose in zip(parents, rests, poses, strict=True):
        place, rotation, scale = decompose(pose)
        even = scaled and np.ptp(scale, axis=1).max() < EVEN and scale.min() > EVEN
        keep = even and np.abs(scale - 1).max() > EVEN
        placed.append(compose(place, rotation, scale if keep else None))
        unmoved = placed[parent] @ np.linalg.solve(rests[parent], rest) if parent >= 0 else rest
        location, turn, size = decompose(np.linalg.solve(unmoved, placed[-1]))
        transforms.append(Transform(location, quat.continuous(turn), size))
    return transforms
