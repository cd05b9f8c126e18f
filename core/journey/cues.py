"""What the animator asks for at chosen moments, in the space and units of the plan."""

from typing import NamedTuple


class Pin(NamedTuple):
    """A place and a time at which the animator wants a foot to land."""

    time: float
    side: int  # 0 left, 1 right
    place: complex  # x + iy
    yaw: float


class Jump(NamedTuple):
    """A jump that the animator has asked for."""

    time: float  # of leaving the ground
    height: float  # by which the body rises after leaving the ground


class Cues(NamedTuple):
    """The one-off events of a shot, which change its plan. Each kind is in order of time."""

    pins: tuple[Pin, ...] = ()
    jumps: tuple[Jump, ...] = ()


NO_CUES = Cues()
