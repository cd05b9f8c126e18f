"""What the animator has asked for at chosen moments. World space."""

from typing import NamedTuple


class Pin(NamedTuple):
    """A foot is to land here, now."""

    time: float
    side: int
    place: complex
    yaw: float


class Jump(NamedTuple):
    time: float  # of leaving the ground
    height: float  # that the body rises after that


class Cues(NamedTuple):
    """Each kind is in order of time."""

    pins: tuple[Pin, ...] = ()
    jumps: tuple[Jump, ...] = ()
