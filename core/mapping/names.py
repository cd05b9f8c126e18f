"""Reads bone names, and proposes the limbs that each naming convention finds."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..roles import pair
from ..skeleton import Skeleton
from .conventions import CONVENTIONS, DEFORM_PREFIXES, NOISE, SIDE_WORDS

_WORDS = re.compile(r"[左右]|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z左右]+")
_COPY_SUFFIX = re.compile(r"\.\d{3}$")


class Names:
    """Finds a bone by the end of its name, so that any prefix will do."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._found: dict[tuple[str, str], list[tuple[object, ...]]] = defaultdict(list)
        for bone, name in enumerate(skeleton.names):
            name = unicodedata.normalize("NFKC", name)
            for spelling in {name, _COPY_SUFFIX.sub("", name)}:
                words = [word.lower() for word in _WORDS.findall(spelling)]
                side = next((SIDE_WORDS[word] for word in words[::-1] if word in SIDE_WORDS), "")
                marked = bool(words) and words[0] in DEFORM_PREFIXES
                words = [word for word in words if word not in SIDE_WORDS and word not in NOISE]
                for first in range(len(words)):
                    rank = not skeleton.deforms[bone], not marked, first, spelling != name
                    self._found["".join(words[first:]), side].append((rank, bone))

    def every(self, words: Iterable[str], side: str = "") -> list[int]:
        """The bones with one of these names, the likeliest first."""
        found = [
            (rank[:2], order, rank[2:], bone)  # type: ignore[index]
            for order, word in enumerate(words)
            for rank, bone in self._found.get((word, side), ())
        ]
        return [entry[-1] for entry in sorted(found)]  # type: ignore[misc]

    def limbs(self) -> Iterator[dict[str, int]]:
        for convention in CONVENTIONS.values():
            yield {
                role: found[0]
                for limb, words in convention.items()
                for role in pair(limb)
                if (found := self.every(words, role[-1]))
            }
