"""Finds the limbs from the shape of the skeleton alone."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ...maths import quaternions as quat
from ...maths.arrays import Floats
from ..roles import ARM, LEG
from ..skeleton import Skeleton
from .evidence import Evidence

STEEP = 0.75  # the least share of a leg bone's length that goes straight down
HAS_TOES = 1.06  # most legs go on past the ankle
MAX_ENDS = 24  # chains that are tried against each other


def find_limbs(skeleton: Skeleton, up: Floats, evidence: Evidence) -> dict[str, int]:
    """Role -> bone, for as much of the limbs as there is."""
    shape = _Shape(skeleton, up, evidence)
    legs = shape.legs()
    if not legs:
        return {}
    # Knees bend forward, which is all that shows which side is which until the feet are seen.
    hips, knees, ankles = (skeleton.heads[[leg[joint] for leg in legs]] for joint in range(3))
    if np.cross(hips[0] - hips[1], up) @ (2 * knees - hips - ankles).sum(0) < 0:
        legs.reverse()
    found = [(LEG, legs), (ARM, shape.arms(legs))]
    return {
        f"{limb}.{side}": bone
        for limbs, chains in found
        for side, chain in zip("LR", chains, strict=False)
        for limb, bone in zip(limbs, chain, strict=False)
        if bone >= 0
    }


class _Shape:
    def __init__(self, skeleton: Skeleton, up: Floats, evidence: Evidence) -> None:
        self.skeleton, self.heads, self.up = skeleton, skeleton.heads, up
        self.height = skeleton.heads @ up
        self._found_toes: dict[int, list[int]] = {}
        # A bone with no skin counts if it ends a chain that has some, as a toe or a hand may.
        marked = skeleton.deforms | evidence.deforming
        ending = np.append(evidence.deforming, False)[list(skeleton.parents)]
        self.bones = np.flatnonzero(
            marked & (evidence.moving | ending) & ~evidence.ruled_out
        ).tolist()
        self.bones = self.bones or list(range(len(marked)))
        usable = set(self.bones)
        self.ends = [bone for bone in self.bones if usable.isdisjoint(skeleton.children[bone])]

    def apart(self, a: int, b: int) -> float:
        return float(quat.length(self.heads[a] - self.heads[b]))

    def _chains(self, a: int, b: int) -> list[list[int]]:
        """From just below their fork to each of two bones."""
        fork = self.skeleton.fork(a, b)
        lines = (list(self.skeleton.lineage(end))[::-1] for end in (a, b))
        return [line[line.index(fork) + 1 :] if fork >= 0 else line for line in lines]

    def legs(self) -> list[list[int]]:
        """The longest two alike that hang side by side."""
        best = 0.0
        found: list[list[int]] = []
        for ends in combinations(sorted(self.ends, key=self.height.__getitem__)[:MAX_ENDS], 2):
            a, b = (self._leg(chain) for chain in self._chains(*ends))
            if a and b:
                low, high = self.height[[a[2], b[2]]], self.height[[a[0], b[0]]]
                uneven = np.ptp(low) + np.ptp(high) + np.ptp(self.height[[a[1], b[1]]])
                score = min(high - low) - 2 * uneven - 2 * (low.mean() - self.height.min())
                score += 0.01 * min(high - low) * (len(a) + len(b))
                if self.apart(a[0], b[0]) > 0.05 * min(high - low) and (not found or score > best):
                    best, found = score, [a, b]
        return found

    def _leg(self, chain: list[int]) -> list[int]:
        if len(chain) == 2:
            chain = [*chain, *self._loose_foot(*chain)]
        options = []
        for hip, knee, ankle in combinations(chain[:12], 3):
            lengths = np.array([self.apart(hip, knee), self.apart(knee, ankle)])
            drops = -np.diff(self.height[[hip, knee, ankle]])
            if np.all(drops > STEEP * lengths):
                # A spacer at the hip or a foot at the end would lengthen the leg, but crookedly.
                path = self.heads[chain[chain.index(hip) : chain.index(ankle) + 1]]
                steps = np.diff(path, axis=0)
                flat = quat.length(steps)[-steps @ self.up < 0.85 * quat.length(steps)].sum()
                score = (lengths.sum() - 2 * flat) * (lengths.min() / lengths.max()) ** 0.7
                score *= 1 if ankle == chain[-1] else HAS_TOES
                options.append((round(score / np.ptp(self.height), 3), -hip, -knee, -ankle))
        if not options:
            return []
        hip, knee, ankle = (-bone for bone in max(options)[1:])
        return [hip, knee, ankle, *self._toes(ankle)]

    def _toes(self, ankle: int) -> list[int]:
        """The first bone that is well out along the foot's longest branch, so never a heel."""
        if ankle not in self._found_toes:
            outward = quat.length(np.cross(self.heads - self.heads[ankle], self.up))
            tips = (end for end in self.ends if ankle in self.skeleton.lineage(end))
            tip = max(tips, key=outward.__getitem__, default=ankle)
            beyond = [*self.skeleton.between(ankle, tip), tip]
            self._found_toes[ankle] = [b for b in beyond if outward[b] > 0.5 * outward[tip]][:1]
        return self._found_toes[ankle]

    def _loose_foot(self, hip: int, knee: int) -> list[int]:
        """A foot that is parented elsewhere, where this shin would end."""
        end = 2 * self.heads[knee] - self.heads[hip]
        foot = min(self.bones, key=lambda bone: float(quat.length(self.heads[bone] - end)))
        return [foot] if quat.length(self.heads[foot] - end) < 0.6 * self.apart(hip, knee) else []

    def arms(self, legs: list[list[int]]) -> list[list[int]]:
        """The two alike that reach furthest to either side, from above the hips."""
        hips = self.heads[[legs[0][0], legs[1][0]]]
        out = (self.heads - hips.mean(0)) @ quat.unit(hips[0] - hips[1])
        in_legs = {leg[0] for leg in legs}
        ends = [end for end in self.ends if in_legs.isdisjoint(self.skeleton.lineage(end))]
        ends.sort(key=out.__getitem__)
        best, found = 0.0, []
        for left in (end for end in ends[-MAX_ENDS:] if out[end] > 0):
            mirror = self.heads[left] - 2 * out[left] * quat.unit(hips[0] - hips[1])
            right = min(ends, key=lambda end: float(quat.length(self.heads[end] - mirror)))
            chains = self._chains(left, right)
            if min(map(len, chains)) < 2:
                continue
            arms = [self._arm(chain, np.abs(out)) for chain in chains]
            reach = min(self.apart(arm[1], arm[2]) + abs(out[arm[2]]) for arm in arms)
            # Ears and hair can be as long as arms, but they fork off higher up.
            score = reach / (1 + 0.2 * len(list(self.skeleton.lineage(chains[0][0]))))
            # So can a skirt. Front legs count for as little, and are found only to be refused.
            raised = self.height[arms[0][1]] - self.height[legs[0][0]]
            score *= 1 if raised > 0.5 * self.apart(*legs[0][:2]) else 0.01
            if score > best:
                best, found = score, arms
        return found

    def _arm(self, chain: list[int], out: Floats) -> list[int]:
        """Collarbone (or -1), upper arm, forearm and, if there is one, hand."""
        forks = [
            k for k, bone in enumerate(chain) if len(self.skeleton.children[bone]) >= 3 and k > 1
        ]
        chain = chain[: forks[-1] + 1] if forks else chain

        def fit(joints: tuple[int, int, int]) -> tuple[float, ...]:
            shoulder, elbow, wrist = joints
            upper, lower = self.apart(shoulder, elbow) + 1e-9, self.apart(elbow, wrist) + 1e-9
            on_the_spine = max(0, 0.3 - out[shoulder] / upper)
            score = (
                np.log(upper + lower) - 1.5 * abs(np.log(upper / lower / 1.1)) - 4 * on_the_spine
            )
            score += 0.1 * (len(self.skeleton.children[wrist]) > 1)
            return round(score, 3), -shoulder, -elbow, -wrist

        arm = list(max(combinations(chain[:10], 3), key=fit, default=chain))
        collar = chain[0] if self.apart(chain[0], arm[0]) > 0.1 * self.apart(*arm[:2]) else -1
        return [collar, *arm]


def centre_line(
    skeleton: Skeleton, base: int, up: Floats, across: Floats, arms: set[int]
) -> Iterator[int]:
    """From above `base` to the top of the middle of the body."""
    offsets = skeleton.heads - skeleton.heads[base]
    rank = offsets @ up - 3 * np.abs(offsets @ across)
    lines = (list(skeleton.lineage(bone)) for bone in range(len(rank)))
    above = [line[0] for line in lines if base in line[1:] and arms.isdisjoint(line)]
    if above and rank[top := max(above, key=rank.__getitem__)] > 0:
        yield from (*skeleton.between(base, top), top)
