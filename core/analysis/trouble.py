"""The frames that an animator should look at."""

from typing import NamedTuple

import numpy as np

from ..maths.arrays import Bools, Floats
from ..plan.footsteps import Plan


class _Run(NamedTuple):
    first: int  # frame
    last: int
    kind: str  # "NO_GROUND", "OUT_OF_REACH" or "CHANGING_GROUND"


class Trouble(_Run):
    """A run of frames with one kind of problem. It unpacks as first, last and kind."""

    ground = ""  # the name of the object that changes


def standing_on(plan: Plan, chosen: Bools, times: Floats) -> Bools:
    """(T,) whether a foot is on one of the `chosen` steps at each time."""
    steps = plan.steps
    begun, over = (
        np.searchsorted(np.sort(each[chosen]), times) for each in (steps.land, steps.lift)
    )
    return begun > over


def list_trouble(first: int, flags: Bools, kind: str, ground: str = "") -> list[Trouble]:
    """A `Trouble` for each run of true `flags`, which are one a frame from frame `first` on."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
    runs = [Trouble(first + start, first + stop - 1, kind) for start, stop in edges]
    for run in runs:
        run.ground = ground
    return runs
