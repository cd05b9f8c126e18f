"""Splits bone names into words."""

import re
import unicodedata

from .conventions import SIDE_WORDS

_WORDS = re.compile(r"[左右]|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z左右]+")


def words_of(name: str) -> list[str]:
    """The words and numbers of a bone's name, in lower case."""
    return [word.lower() for word in _WORDS.findall(unicodedata.normalize("NFKC", name))]


def side_of(words: list[str]) -> str:
    """The side that the last side word gives: "L", "R", or an empty string if there is none."""
    return next((SIDE_WORDS[word] for word in words[::-1] if word in SIDE_WORDS), "")
