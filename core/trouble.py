"""The frames that an animator should look at."""

from typing import NamedTuple

import numpy as np

from .arrays import Bools, Floats
from .footsteps import Plan

KINDS = ("NO_GROUND", "OUT_OF_REACH")


class Trouble(NamedTuple):
    first: int  # frame
    last: int
    kind: str


def groundless(plan: Plan, times: Floats) -> Bools:
    """(T,) whether a foot is then standing where it found no ground."""
    steps = plan.steps
    begun, over = (
        np.searchsorted(np.sort(each[steps.missed]), times) for each in (steps.land, steps.lift)
    )
    return begun > over


def list_trouble(first: int, flags: Bools) -> list[Trouble]:
    """`flags` is (kinds, frames), from the frame `first`."""
    return sorted(
        Trouble(first + start, first + stop - 1, kind)
        for kind, row in zip(KINDS, flags, strict=True)
        for start, stop in np.flatnonzero(np.diff(row, prepend=False, append=False))
        .reshape(-1, 2)
        .tolist()
    )
