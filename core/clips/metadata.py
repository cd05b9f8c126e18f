"""What a game needs to know about a clip, and the JSON list that tells it."""

import json
from dataclasses import dataclass, field
from math import degrees
from typing import Any

from .contacts import Contact

FORMAT = 1


@dataclass(frozen=True)
class ClipInfo:
    kind: str  # "take", or in a clip set "idle", "loop", "start", "stop" or "turn"
    root_motion: str
    first: int
    last: int
    frame_rate: float
    loop: bool = False
    metres_a_unit: float = 1  # as the distance was measured
    distance: float = 0
    direction: float = 0  # radians from the facing, + to the right
    turn: float = 0  # radians, + to the right
    contacts: list[Contact] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return (self.last - self.first) / self.frame_rate

    @property
    def speed(self) -> float:
        return self.distance / self.seconds if self.seconds else 0.0


def entry(name: str, facts: ClipInfo, scale: float = 1, measured: bool = True) -> dict[str, Any]:
    """`scale` multiplies lengths. Of a clip that is not `measured`, only the length is known."""

    def time(frame: float) -> float:
        return _tidy(min(max(frame / facts.frame_rate, 0), facts.seconds))

    spans = [(side, [time(land), time(lift)]) for side, land, lift in facts.contacts]
    length = {
        "name": name,
        "loop": facts.loop,
        "frames": facts.last - facts.first,
        "frame_rate": _tidy(facts.frame_rate),
        "seconds": _tidy(facts.seconds),
    }
    if not measured:
        return length
    return length | {
        "kind": facts.kind,
        "root_motion": facts.root_motion,
        "speed": _tidy(facts.speed * scale),
        "distance": _tidy(facts.distance * scale),
        "direction": _tidy(degrees(facts.direction), 3),
        "turn": _tidy(degrees(facts.turn), 3),
        "contacts": {
            foot: [span for side, span in spans if side == each and span[0] < span[1]]
            for each, foot in enumerate(("left", "right"))
        },
    }


def clip_list(entries: list[dict[str, Any]]) -> str:
    """One clip a line."""
    lines = ",\n".join(f"    {json.dumps(each, ensure_ascii=False)}" for each in entries)
    return f'{{\n  "version": {FORMAT},\n  "clips": [\n{lines}\n  ]\n}}\n'


def _tidy(value: float, places: int = 5) -> float:
    return round(float(value), places) + 0.0
