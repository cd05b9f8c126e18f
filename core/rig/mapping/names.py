"""Reads bone names, and proposes the limbs that each naming convention finds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from math import dist

from ..roles import ARM, LEG
from ..skeleton import Skeleton
from .conventions import CONVENTIONS, DEFORM_PREFIXES, NOISE, SIDE_WORDS
from .evidence import Evidence, gather_evidence
from .words import side_of, words_of

_COPY_SUFFIX = re.compile(r"\.\d{3}$")
MAX_CANDIDATES = 4  # bones of one name that are tried for a joint
MAX_BONE_RATIO = 3  # the most that one bone of a limb may be, over the length of the other
MAX_FOLD = 1.6  # the most that a limb's length may be, over the distance between its ends
MOVING_SCORE, DEFORM_SCORE = 3, 4  # points for a joint that moves skin, and one marked to deform


class Names:
    """An index that finds a bone by the end of its name, so that any prefix will do."""

    def __init__(self, skeleton: Skeleton, evidence: Evidence | None = None) -> None:
        self._skeleton, self._heads = skeleton, skeleton.heads.tolist()
        self._evidence = evidence = evidence or gather_evidence(skeleton)
        self._found: dict[tuple[str, str], list[tuple[object, ...]]] = defaultdict(list)
        for bone, name in enumerate(skeleton.names):
            for spelling in () if evidence.ruled_out[bone] else {name, _COPY_SUFFIX.sub("", name)}:
                words = words_of(spelling)
                side, marked = side_of(words), bool(words) and words[0] in DEFORM_PREFIXES
                words = [word for word in words if word not in SIDE_WORDS and word not in NOISE]
                doubt = not evidence.moving[bone], not skeleton.deforms[bone], not marked
                for first in range(len(words)):
                    entry = doubt, (first, spelling != name), bone
                    self._found["".join(words[first:]), side].append(entry)

    def every(self, words: Iterable[str], side: str = "") -> list[int]:
        """The bones with one of these names, the likeliest first."""
        found = [
            (doubt, order, exactness, bone)
            for order, word in enumerate(words)
            for doubt, exactness, bone in self._found.get((word, side), ())
        ]
        return list(dict.fromkeys(entry[-1] for entry in sorted(found)))  # type: ignore[misc]

    def limbs(self) -> Iterator[dict[str, int]]:
        """For each naming convention, the limbs' roles that it finds, as role -> bone."""
        for convention in CONVENTIONS.values():
            roles: dict[str, int] = {}
            for side in "LR":
                candidates = {limb: self.every(words, side) for limb, words in convention.items()}
                chosen = {limb: bones[0] for limb, bones in candidates.items() if bones}
                for chain in (ARM[1:], LEG[:3]):
                    if all(limb in chosen for limb in chain):
                        chosen |= zip(
                            chain, self._best_limb([candidates[e] for e in chain]), strict=True
                        )
                if "toes" in chosen:
                    chosen["toes"] = self._best_toes(candidates["toes"])
                roles |= {f"{limb}.{side}": bone for limb, bone in chosen.items()}
            yield roles

    def is_sound(self, joints: Iterable[int]) -> bool:
        """Whether three bones could stand at the joints of one limb."""
        top, middle, end = (self._heads[bone] for bone in joints)
        short, long = sorted((dist(top, middle), dist(middle, end)))
        return long <= MAX_BONE_RATIO * short and short + long <= MAX_FOLD * dist(top, end)

    def _best_toes(self, candidates: list[int]) -> int:
        """Of the likeliest toe bone and its namesakes on the same foot, the one furthest out."""
        skeleton, first = self._skeleton, candidates[0]
        foot, deforms = skeleton.parents[first], skeleton.deforms[first]
        alike = (
            e for e in candidates if (skeleton.parents[e], skeleton.deforms[e]) == (foot, deforms)
        )
        return max(alike, key=lambda bone: round(dist(self._heads[bone], self._heads[foot]), 4))

    def _best_limb(self, candidates: list[list[int]]) -> tuple[int, ...]:
        """The likeliest bones to make a limb, one from each joint's candidates.

        Bones that only ride on a limb, as colliders do, carry no others and so score less.
        """
        skeleton, moving = self._skeleton, self._evidence.moving

        def score(bones: tuple[int, ...]) -> tuple[float, ...]:
            linked = sum(upper in skeleton.lineage(lower) for upper, lower in pairwise(bones))
            linked += sum(bool(skeleton.children[bone]) for bone in bones)
            worth = sum(
                MOVING_SCORE * moving[bone] + DEFORM_SCORE * skeleton.deforms[bone]
                for bone in bones
            )
            return self.is_sound(bones), worth + linked

        return max(product(*(each[:MAX_CANDIDATES] for each in candidates)), key=score)
