"""Finds the fingers, and how each joint closes from however it rests."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import SIDES, Amount, Floats
from ..maths.signals import clamp
from ..rig.roles import Roles, pair
from ..rig.skeleton import Skeleton, Skin

# The bend of each joint, from the knuckle out, in a relaxed hand and in a fist.
FINGER = np.radians([[17, 32, 15], [80, 98, 55]])
THUMB = np.radians([[0, 12, 14], [14, 42, 45]])
LITTLE_MORE = 0.55  # a relaxed little finger is bent this much more than the index
# of the way from the index to the little finger, where the bend is as in `FINGER`
USUAL_FINGER = 0.3
CLOSES = 0.6  # the share of its splay that a finger loses as it relaxes
THUMB_OUT = np.radians(24)  # the most that a relaxed thumb stands off from the hand
IN_THE_PALM = 0.36  # of the way to a finger's last joint: a bone that starts nearer is no finger
FLAT = 1.3  # a hand is at least this many times as wide as it is thick
FINGER_WEIGHT = 0.1  # skin that is weighted more than this to a chain of bones is its flesh
THUMB_TO_PALM = 0.7  # how far a thumb bends towards the palm, for each unit across the hand
MAX_BEND = 2  # radians from the rest pose, of any joint
_THUMB = re.compile(r"thumb|finger0|親指|pulgar|pouce|daumen", re.IGNORECASE)
_FINGER = re.compile(r"finger|index|mid|ring|pink|little|thumb|指", re.IGNORECASE)


class Joint(NamedTuple):
    """One joint of a finger, and how it closes."""

    bone: int  # that the skin follows
    control: int  # that is turned
    finger: int  # the finger's first bone, which is the same for all its joints
    side: int  # of its hand: 0 for the left
    knuckle: bool  # it is the first joint of a finger that is no thumb
    hinge: Floats  # (3,) in armature space
    gather: Floats  # (4,) brings a splayed finger in
    relaxed: float  # radians from the rest pose
    fist: float  # radians from the rest pose


@dataclass(frozen=True)
class Fingers:
    """The finger joints of both hands."""

    joints: tuple[Joint, ...] = ()  # parents first

    def turns(self, curl: Amount) -> Floats:
        """(T or 1, joints, 4) each joint's rotation from its parent, about the armature's axes.

        A `curl` of 0 is the rest pose, 1 is a relaxed hand, and 3 is a fist. It is one number, or
        one for each time.
        """
        *_, hinge, gather, relaxed, fist = map(np.array, zip(*self.joints, strict=True))
        curl = np.reshape(curl, (-1, 1))
        loose = np.minimum(curl, 1)
        half = (relaxed * loose + (fist - relaxed) * (curl - loose) / 2)[..., None] / 2
        bend = np.concatenate([np.cos(half), hinge * np.sin(half)], -1)
        return quat.multiply(quat.nlerp(quat.IDENTITY, gather, loose), bend)

    def trails(self, angles: Floats) -> tuple[list[int], Floats]:
        """The knuckles' places in `joints`, and their (T, knuckles, 4) further turns.

        `angles` is (2, T), for the left hand and the right. No other joint trails, since each one
        that moves costs four more curves in a bake.
        """
        places = [place for place, joint in enumerate(self.joints) if joint.knuckle]
        half = angles[[self.joints[place].side for place in places]].T[..., None] / 2
        hinges = np.reshape([self.joints[place].hinge for place in places], (-1, 3))
        return places, np.concatenate([np.cos(half), hinges * np.sin(half)], -1)

    def relax(self, skeleton: Skeleton, skin: Skin) -> Skin:
        """The skin, with a second copy of the fingers' vertices in their relaxed pose."""
        if not self.joints:
            return skin
        owner = skin.weights.argmax(1)
        points, on_fingers = skin.points.copy(), np.zeros(len(owner), bool)
        for joint, turn in zip(self.joints[::-1], self.turns(1)[0, ::-1], strict=True):
            below = [joint.bone]
            for bone in below:  # which grows as it is read
                below += skeleton.children[bone]
            head, moved = skeleton.heads[joint.bone], np.isin(owner, below)
            points[moved] = head + quat.rotate(turn, points[moved] - head)
            on_fingers |= moved
        return Skin(
            np.vstack([skin.points, points[on_fingers]]),
            np.vstack([skin.weights, skin.weights[on_fingers]]),
        )


def find_fingers(
    skeleton: Skeleton, roles: Roles, skin: Skin, ahead: Floats, control_of: Callable[[int], int]
) -> Fingers:
    """Find the joints of every finger that can be turned.

    `ahead` is the body's forward direction in armature space. `control_of` gives the bone that
    turns a bone, or -1 for one that cannot be turned.
    """
    joints: list[Joint] = []
    for side, (hand, forearm) in enumerate(zip(pair("hand"), pair("lower_arm"), strict=True)):
        chains = _chains(skeleton, roles[hand], roles[forearm], skin) if hand in roles else []
        if chains:
            measured = _Hand(
                skeleton, skin, roles[hand], roles[forearm], chains, SIDES[side, 0], ahead
            )
            for chain in chains:
                own = [
                    each._replace(control=control_of(each.bone)) for each in measured.joints(chain)
                ]
                joints += own if all(each.control >= 0 for each in own) else ()
    return Fingers(tuple(joints))


def _chains(skeleton: Skeleton, hand: int, forearm: int, skin: Skin) -> list[list[int]]:
    """Each finger's bones, from its knuckle to its tip."""
    skinned, arm = skin.skinned, skeleton.heads[hand] - skeleton.heads[forearm]
    chains: dict[int, list[int]] = {}
    deforming = {
        b for b in np.flatnonzero(skeleton.deforms).tolist() if hand in skeleton.lineage(b)
    }
    inner = {above for bone in deforming for above in list(skeleton.lineage(bone))[1:]}
    for tip in sorted(deforming - inner - {hand}):
        line = [bone for bone in (*skeleton.between(hand, tip), tip) if bone in deforming]
        far = quat.length(skeleton.heads[line] - skeleton.heads[hand])
        named = any(_FINGER.search(skeleton.names[bone]) for bone in line)
        if not any(_THUMB.search(skeleton.names[bone]) for bone in line):
            line = line[int(np.argmax(far >= IN_THE_PALM * far[-1])) :]
        if skinned[line].any():  # a thing that the hand holds is larger, or comes back past it
            flesh = skin.points[skin.weights[:, line].sum(1) > FINGER_WEIGHT] - skeleton.heads[hand]
            small = quat.length(flesh).max() < quat.length(arm) and (flesh @ arm).min() > 0
            is_finger = named or small
        else:
            is_finger = (named or len(line) > 2) and not skinned[hand]
        if is_finger:
            chains.setdefault(line[0], line)
    return list(chains.values())


class _Hand:
    """One hand's axes and the lines of its fingers. Points are from the wrist."""

    def __init__(
        self,
        skeleton: Skeleton,
        skin: Skin,
        hand: int,
        forearm: int,
        chains: list[list[int]],
        side: float,
        ahead: Floats,
    ) -> None:
        heads, flesh = skeleton.heads - skeleton.heads[hand], skin.points - skeleton.heads[hand]
        # No joint shows which way the last bone points, but its skin does.
        tips = (flesh[skin.weights[:, chain[-1]] > 0.5] for chain in chains)
        self._lines = {
            chain[0]: np.vstack([heads[chain], *([tip.mean(0)] if len(tip) else [])])
            for chain, tip in zip(chains, tips, strict=True)
        }
        thumbs = [chain for chain in chains if _THUMB.search(skeleton.names[chain[0]])]
        if not thumbs and len(chains) > 1:  # the thumb is the chain that starts nearest the wrist
            thumbs = [min(chains, key=lambda chain: quat.length(heads[chain[0]]))]
        self._thumbs, self._fingers = thumbs, [chain for chain in chains if chain not in thumbs]
        knuckles = heads[[chain[0] for chain in self._fingers]]
        middle = sum(self._lines[chain[0]][:2].sum(0) for chain in self._fingers)
        self._along = along = quat.unit(middle - 1e-4 * heads[forearm])

        # The hand is widest across its knuckles, and the thumb shows which edge is which.
        to_thumb = self._lines[thumbs[0][0]][-1] if thumbs else ahead
        to_thumb, row = to_thumb - along * (to_thumb @ along), knuckles
        if len(knuckles) == 1:  # a mitten
            row = flesh[skin.weights[:, self._fingers[0][0]] > 0.5]
            row = row[row @ along <= np.median(row @ along)] if len(row) else row
        if len(row) > 1:
            flat = row - np.outer(row @ along, along)
            _, spread, axes = np.linalg.svd(flat - flat.mean(0), full_matrices=False)
            if spread[0] > FLAT * spread[1]:
                to_thumb = axes[0] * np.copysign(1, axes[0] @ to_thumb)
        self._side = int(side < 0)
        self._palm = quat.unit(side * np.cross(along, to_thumb))
        self._to_thumb = side * np.cross(self._palm, along)
        self._across = knuckles @ self._to_thumb

    def joints(self, chain: list[int]) -> Iterator[Joint]:
        """The first three joints of one finger, each as its own control."""
        spans = np.diff(self._lines[chain[0]], axis=0)
        spans = quat.unit(spans[quat.length(spans) > 0])
        pointing = spans[0] if len(spans) else self._along
        splay = np.arctan2(pointing @ self._to_thumb, pointing @ self._along)
        if chain in self._thumbs:
            (relaxed, fist), closes = THUMB, max(splay - THUMB_OUT, 0)
            hinge = quat.unit(np.cross(pointing, THUMB_TO_PALM * self._palm - self._to_thumb))
            rest = [0.0]
        else:
            (relaxed, fist), closes = FINGER, CLOSES * splay * (len(self._fingers) > 1)
            outer = self._across.max() - self._across[self._fingers.index(chain)]
            relaxed = relaxed * (
                1 + LITTLE_MORE * (outer / (np.ptp(self._across) + 1e-9) - USUAL_FINGER)
            )
            flat = pointing - self._palm * (pointing @ self._palm)
            hinge = quat.unit(np.cross(flat, self._palm))
            rest = [np.arctan2(pointing @ self._palm, quat.length(flat))]
        rest += np.arctan2(
            np.cross(spans[:-1], spans[1:]) @ hinge, quat.dot(spans[:-1], spans[1:])
        ).tolist()
        rest += [rest[-1] / 2] * 2  # for bones whose direction is not shown
        inward = np.cross(self._to_thumb, self._along)
        gather = np.append(np.cos(closes / 2), inward * np.sin(closes / 2))
        for place, bone in enumerate(chain[:3]):
            to_relaxed, to_fist = (
                float(clamp(each[place] - rest[place], 0, MAX_BEND)) for each in (relaxed, fist)
            )
            yield Joint(
                bone,
                bone,
                chain[0],
                self._side,
                not place and chain not in self._thumbs,
                hinge,
                quat.IDENTITY if place else gather,
                to_relaxed,
                to_fist,
            )
