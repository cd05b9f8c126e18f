"""What a game needs to know about a clip, and the JSON list that tells it."""

import json
from dataclasses import dataclass, field
from math import degrees
from typing import Any

from .contacts import Contact

FORMAT = 1  # the version of the JSON list


@dataclass(frozen=True)
class ClipInfo:
    """What is known about a baked clip. Its fields' names are stored as JSON keys."""

    kind: str  # "take", or in a clip set "idle", "loop", "start", "stop" or "turn"
    root_motion: str  # a mode of `RootOptions`
    first: int  # the first frame
    last: int  # the last frame
    frame_rate: float
    loop: bool = False
    metres_a_unit: float = 1  # as the distance was measured
    distance: float = 0  # metres
    direction: float = 0  # radians from the facing, + to the right
    turn: float = 0  # radians, + to the right
    contacts: list[Contact] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return (self.last - self.first) / self.frame_rate

    @property
    def speed(self) -> float:
        return self.distance / self.seconds if self.seconds else 0.0


def clip_entry(
    name: str, info: ClipInfo, scale: float = 1, measured: bool = True
) -> dict[str, Any]:
    """One clip's entry in the JSON list, with its distance and speed multiplied by `scale`.

    Of a clip that is not `measured`, only the duration is known.
    """

    def time(frame: float) -> float:
        return _tidy(min(max(frame / info.frame_rate, 0), info.seconds))

    spans = [(side, [time(land), time(lift)]) for side, land, lift in info.contacts]
    length = {
        "name": name,
        "loop": info.loop,
        "frames": info.last - info.first,
        "frame_rate": _tidy(info.frame_rate),
        "seconds": _tidy(info.seconds),
    }
    if not measured:
        return length
    return length | {
        "kind": info.kind,
        "root_motion": info.root_motion,
        "speed": _tidy(info.speed * scale),
        "distance": _tidy(info.distance * scale),
        "direction": _tidy(degrees(info.direction), 3),
        "turn": _tidy(degrees(info.turn), 3),
        "contacts": {
            foot: [span for side, span in spans if side == each and span[0] < span[1]]
            for each, foot in enumerate(("left", "right"))
        },
    }


def clip_list(entries: list[dict[str, Any]]) -> str:
    """The JSON text of the list, with one clip's entry on each line."""
    lines = ",\n".join(f"    {json.dumps(each, ensure_ascii=False)}" for each in entries)
    return f'{{\n  "version": {FORMAT},\n  "clips": [\n{lines}\n  ]\n}}\n'


def _tidy(value: float, places: int = 5) -> float:
    return round(float(value), places) + 0.0
