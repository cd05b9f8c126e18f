"""Watches the curves, stops and faced objects of a scene's paths, once for all who share them."""

from dataclasses import dataclass, field
from typing import Any

from bpy.types import Depsgraph, Object

from ...core.maths.arrays import Floats
from ..reading.fingerprint import Fingerprint
from .curves import read_line


@dataclass
class Sight:
    fingerprint: Fingerprint = field(default_factory=Fingerprint)
    seen: list[Any] = field(default_factory=list)
    revision: int = 0
    line: tuple[Floats, bool] | None = None


class Sights:
    def __init__(self) -> None:
        self._sights: dict[int, Sight] = {}
        self._fresh: set[int] = set()

    def expire(self) -> None:
        """Blender has evaluated something since they were looked at."""
        self._fresh.clear()

    def revision(self, obj: Object, graph: Depsgraph) -> tuple[int, int]:
        """Differs once the object's shape or motion has been edited."""
        uid = obj.session_uid
        sight = self._sights.get(uid) or self._sights.setdefault(uid, Sight())
        if uid not in self._fresh:
            self._fresh.add(uid)
            if (seen := sight.fingerprint.take(obj, "", graph)) != sight.seen:
                sight.seen, sight.revision, sight.line = seen, sight.revision + 1, None
        return uid, sight.revision

    def line(self, curve: Object, graph: Depsgraph) -> tuple[Floats, bool]:
        sight = self._sights[self.revision(curve, graph)[0]]
        sight.line = sight.line or read_line(curve, graph)
        return sight.line
