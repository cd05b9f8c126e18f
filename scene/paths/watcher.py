"""Watches the curves, stops and faced objects of a scene's paths, once for all who share them."""

from dataclasses import dataclass, field
from typing import Any

from bpy.types import Depsgraph, Object

from ...core.maths.arrays import Floats
from ..reading.fingerprint import Fingerprint
from .curves import read_line


@dataclass
class Watched:
    """What was last seen of one object, and its line if it is a curve that has been read."""

    fingerprint: Fingerprint = field(default_factory=Fingerprint)
    seen: list[Any] = field(default_factory=list)
    revision: int = 0
    line: tuple[Floats, bool] | None = None


class PathWatcher:
    """Tells when objects that paths depend on have been edited, and caches their lines."""

    def __init__(self) -> None:
        self._watched: dict[int, Watched] = {}
        self._fresh: set[int] = set()

    def expire(self) -> None:
        """Have every object looked at again. Call after Blender has evaluated anything."""
        self._fresh.clear()

    def revision(self, obj: Object, graph: Depsgraph) -> tuple[int, int]:
        """A value that differs once the object's shape or motion has been edited."""
        uid = obj.session_uid
        watched = self._watched.get(uid) or self._watched.setdefault(uid, Watched())
        if uid not in self._fresh:
            self._fresh.add(uid)
            if (seen := watched.fingerprint.take(obj, "", graph)) != watched.seen:
                watched.seen, watched.revision, watched.line = seen, watched.revision + 1, None
        return uid, watched.revision

    def line(self, curve: Object, graph: Depsgraph) -> tuple[Floats, bool]:
        """A curve's `read_line`, which is read again only after an edit."""
        watched = self._watched[self.revision(curve, graph)[0]]
        watched.line = watched.line or read_line(curve, graph)
        return watched.line
