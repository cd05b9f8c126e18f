"""Finds the limbs from the shape of the skeleton alone."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ...maths import quaternions as quat
from ...maths.arrays import Floats
from ..roles import ARM, LEG
from ..skeleton import Skeleton
from .evidence import Evidence

MAX_ENDS = 24  # ends of chains that are tried against each other
MAX_LEG_BONES, MAX_ARM_BONES = 12, 10  # from the top of a chain, among which joints are looked for

# Scoring three bones as the joints of a leg. The score starts as the leg's length.
MIN_DROP = 0.75  # the least share of a thigh's or a shin's length that goes straight down
FLAT_DROP = 0.85  # a bone with a smaller share of its length going down counts as flat
FLAT_COST = 2  # times the length of the flat bones
BALANCE_POWER = 0.7  # of the shorter of thigh and shin over the longer, which scales the score
TOES_BONUS = 1.06  # times the score if the chain goes on past the ankle, as most legs do
MIN_TOES_OUT = 0.5  # of the way out to the foot's tip, beyond which the toes start
MAX_FOOT_GAP = 0.6  # thigh lengths from the end of a shin to a foot that is parented elsewhere

# Scoring two legs as a pair. The score starts as the height of the shorter.
UNEVEN_COST = 2  # times the differences in height between left and right joints
RAISED_COST = 2  # times the ankles' height above the lowest bone
JOINT_BONUS = 0.01  # of the legs' height for each joint, so that legs with toes win a tie
MIN_HIP_WIDTH = 0.05  # of the legs' height

# Scoring three bones as the joints of an arm. The score starts as the log of the arm's length.
ARM_RATIO = 1.1  # the usual length of an upper arm over that of its forearm
ARM_RATIO_COST = 1.5  # times the log of how far the ratio is from the usual
MIN_SHOULDER_OUT = 0.3  # upper-arm lengths from the body's middle
ON_SPINE_COST = 4  # for each upper-arm length by which a shoulder is nearer than that
FINGERS_BONUS = 0.1  # for a wrist that carries several bones
MIN_FINGERS = 3  # a bone with so many children is a hand, and ends the arm
MIN_COLLAR = 0.1  # upper-arm lengths from the shoulder, for a chain's first bone to be a collarbone

# Scoring two arms as a pair. The score starts as their reach.
DEPTH_COST = 0.2  # added to the score's divisor for each level of the hierarchy down to the arms
MIN_SHOULDER_RISE = 0.5  # thigh lengths above the hips
LOW_ARMS_SHARE = 0.01  # of the score, which is left to arms that start lower than that

OFF_CENTRE_COST = 3  # times a bone's distance to one side, taken off its height to find the top


def find_limbs(skeleton: Skeleton, up: Floats, evidence: Evidence) -> dict[str, int]:
    """The limbs' roles as role -> bone, for as much of the limbs as the shape shows."""
    finder = _LimbFinder(skeleton, up, evidence)
    legs = finder.legs()
    if not legs:
        return {}
    # Knees bend forward, which is all that shows which side is which until the feet are seen.
    hips, knees, ankles = (skeleton.heads[[leg[joint] for leg in legs]] for joint in range(3))
    if np.cross(hips[0] - hips[1], up) @ (2 * knees - hips - ankles).sum(0) < 0:
        legs.reverse()
    found = [(LEG, legs), (ARM, finder.arms(legs))]
    return {
        f"{limb}.{side}": bone
        for limbs, chains in found
        for side, chain in zip("LR", chains, strict=False)
        for limb, bone in zip(limbs, chain, strict=False)
        if bone >= 0
    }


class _LimbFinder:
    """Scores chains of bones as legs and arms. A limb is a list of its joints from the top."""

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

    def distance(self, a: int, b: int) -> float:
        return float(quat.length(self.heads[a] - self.heads[b]))

    def _chains(self, a: int, b: int) -> list[list[int]]:
        """The two chains of bones from just below the fork of `a` and `b` down to each."""
        fork = self.skeleton.fork(a, b)
        lines = (list(self.skeleton.lineage(end))[::-1] for end in (a, b))
        return [line[line.index(fork) + 1 :] if fork >= 0 else line for line in lines]

    def legs(self) -> list[list[int]]:
        """The two longest legs that are alike and hang side by side, or none."""
        best = 0.0
        found: list[list[int]] = []
        for ends in combinations(sorted(self.ends, key=self.height.__getitem__)[:MAX_ENDS], 2):
            a, b = (self._leg(chain) for chain in self._chains(*ends))
            if a and b:
                low, high = self.height[[a[2], b[2]]], self.height[[a[0], b[0]]]
                uneven = np.ptp(low) + np.ptp(high) + np.ptp(self.height[[a[1], b[1]]])
                score = (
                    min(high - low)
                    - UNEVEN_COST * uneven
                    - RAISED_COST * (low.mean() - self.height.min())
                )
                score += JOINT_BONUS * min(high - low) * (len(a) + len(b))
                if self.distance(a[0], b[0]) > MIN_HIP_WIDTH * min(high - low) and (
                    not found or score > best
                ):
                    best, found = score, [a, b]
        return found

    def _leg(self, chain: list[int]) -> list[int]:
        """The hip, knee, ankle and any toes that make the best leg of a chain, or no bones."""
        if len(chain) == 2:
            chain = [*chain, *self._loose_foot(*chain)]
        options = []
        for hip, knee, ankle in combinations(chain[:MAX_LEG_BONES], 3):
            lengths = np.array([self.distance(hip, knee), self.distance(knee, ankle)])
            drops = -np.diff(self.height[[hip, knee, ankle]])
            if np.all(drops > MIN_DROP * lengths):
                # A spacer at the hip or a foot at the end would lengthen the leg, but crookedly.
                path = self.heads[chain[chain.index(hip) : chain.index(ankle) + 1]]
                steps = np.diff(path, axis=0)
                flat = quat.length(steps)[-steps @ self.up < FLAT_DROP * quat.length(steps)].sum()
                score = (lengths.sum() - FLAT_COST * flat) * (
                    lengths.min() / lengths.max()
                ) ** BALANCE_POWER
                score *= 1 if ankle == chain[-1] else TOES_BONUS
                options.append((round(score / np.ptp(self.height), 3), -hip, -knee, -ankle))
        if not options:
            return []
        hip, knee, ankle = (-bone for bone in max(options)[1:])
        return [hip, knee, ankle, *self._toes(ankle)]

    def _toes(self, ankle: int) -> list[int]:
        """The toe bone, if any: the first well out along the foot's longest branch, so no heel."""
        if ankle not in self._found_toes:
            outward = quat.length(np.cross(self.heads - self.heads[ankle], self.up))
            tips = (end for end in self.ends if ankle in self.skeleton.lineage(end))
            tip = max(tips, key=outward.__getitem__, default=ankle)
            beyond = [*self.skeleton.between(ankle, tip), tip]
            self._found_toes[ankle] = [
                b for b in beyond if outward[b] > MIN_TOES_OUT * outward[tip]
            ][:1]
        return self._found_toes[ankle]

    def _loose_foot(self, hip: int, knee: int) -> list[int]:
        """The foot, if any, that is parented elsewhere but stands where this shin would end."""
        end = 2 * self.heads[knee] - self.heads[hip]
        foot = min(self.bones, key=lambda bone: float(quat.length(self.heads[bone] - end)))
        return (
            [foot]
            if quat.length(self.heads[foot] - end) < MAX_FOOT_GAP * self.distance(hip, knee)
            else []
        )

    def arms(self, legs: list[list[int]]) -> list[list[int]]:
        """The two arms that are alike and reach furthest to either side, from above the hips."""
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
            reach = min(self.distance(arm[1], arm[2]) + abs(out[arm[2]]) for arm in arms)
            # Ears and hair can be as long as arms, but they fork off higher up.
            score = reach / (1 + DEPTH_COST * len(list(self.skeleton.lineage(chains[0][0]))))
            # A skirt can be as long too. Front legs count for as little, and are found
            # only to be refused.
            raised = self.height[arms[0][1]] - self.height[legs[0][0]]
            score *= (
                1 if raised > MIN_SHOULDER_RISE * self.distance(*legs[0][:2]) else LOW_ARMS_SHARE
            )
            if score > best:
                best, found = score, arms
        return found

    def _arm(self, chain: list[int], out: Floats) -> list[int]:
        """A chain's collarbone (or -1), upper arm, forearm and, if there is one, hand."""
        forks = [
            k
            for k, bone in enumerate(chain)
            if len(self.skeleton.children[bone]) >= MIN_FINGERS and k > 1
        ]
        chain = chain[: forks[-1] + 1] if forks else chain

        def rank(joints: tuple[int, int, int]) -> tuple[float, ...]:
            shoulder, elbow, wrist = joints
            upper, lower = self.distance(shoulder, elbow) + 1e-9, self.distance(elbow, wrist) + 1e-9
            on_the_spine = max(0, MIN_SHOULDER_OUT - out[shoulder] / upper)
            score = np.log(upper + lower) - ARM_RATIO_COST * abs(np.log(upper / lower / ARM_RATIO))
            score -= ON_SPINE_COST * on_the_spine
            score += FINGERS_BONUS * (len(self.skeleton.children[wrist]) > 1)
            return round(score, 3), -shoulder, -elbow, -wrist

        arm = list(max(combinations(chain[:MAX_ARM_BONES], 3), key=rank, default=chain))
        collar = (
            chain[0]
            if self.distance(chain[0], arm[0]) > MIN_COLLAR * self.distance(*arm[:2])
            else -1
        )
        return [collar, *arm]


def centre_line(
    skeleton: Skeleton, base: int, up: Floats, across: Floats, arms: set[int]
) -> Iterator[int]:
    """The chain of bones from just above `base` to the top of the middle of the body."""
    offsets = skeleton.heads - skeleton.heads[base]
    rank = offsets @ up - OFF_CENTRE_COST * np.abs(offsets @ across)
    lines = (list(skeleton.lineage(bone)) for bone in range(len(rank)))
    above = [line[0] for line in lines if base in line[1:] and arms.isdisjoint(line)]
    if above and rank[top := max(above, key=rank.__getitem__)] > 0:
        yield from (*skeleton.between(base, top), top)
