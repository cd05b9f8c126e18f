"""What a user asks of a cycle or a clip set, and the names of the clips. Metres and radians."""

import re
from dataclasses import dataclass
from math import degrees, radians

from ..errors import FootfallError

WALK_SPEED, RUN_SPEED, MAX_SPEED = 1.3, 3.5, 12  # metres a second
TURNS = 90, 180  # degrees of the turns that a clip set has by default
MIN_TURN, MAX_TURN = 15, 360  # degrees
MAX_TURNS = 16  # angles in a clip set
MAX_STRIDES = 32  # in a cycle
IDLE_SECONDS = 8.0
COMPASS = ("F", "FR", "R", "BR", "B", "BL", "L", "FL")


@dataclass(frozen=True)
class Cycle:
    """A request for one looping clip."""

    speed: float = WALK_SPEED
    direction: float = 0  # from the facing, + to the right
    turn: float = 0  # over the whole cycle, + to the right
    strides: int = 1
    idle_seconds: float = IDLE_SECONDS  # its length if it neither moves nor turns


@dataclass(frozen=True)
class ClipSetOptions:
    """A request for a clip set: which gaits, directions, turns and transitions it has."""

    walk_speed: float = WALK_SPEED  # 0 leaves that gait out
    run_speed: float = RUN_SPEED
    turns: tuple[float, ...] = tuple(map(radians, TURNS))  # each is made to the left and the right
    directions: int = len(COMPASS)
    strides: int = 1
    idle_seconds: float = IDLE_SECONDS
    starts_and_stops: bool = True


def read_turns(text: str) -> tuple[float, ...]:
    """The angles, in radians, of a text of degrees with commas or spaces between."""
    try:
        angles = [abs(float(each)) for each in re.findall(r"[^\s,;°]+", text)]
    except ValueError:
        angles = [0]
    if len(angles) > MAX_TURNS or not all(MIN_TURN <= each <= MAX_TURN for each in angles):
        raise FootfallError(
            f"is not a list of turns. Give up to {MAX_TURNS} angles from {MIN_TURN} to "
            f"{MAX_TURN} degrees, such as 90, 180."
        )
    return tuple(map(radians, angles))


def direction_name(direction: float) -> str:
    """A direction as it stands in a clip's name: a compass point such as "FR", or else degrees."""
    eighths = round(degrees(direction), 2) % 360 / 45
    return COMPASS[int(eighths)] if eighths.is_integer() else f"{45 * eighths:g}"


def turn_name(turn: float) -> str:
    """A turn, + to the right, as it stands in a clip's name, such as "Turn_R90"."""
    return f"Turn_{'R' if turn > 0 else 'L'}{round(abs(degrees(turn)), 2):g}"
