"""Keeps the guide of a live character in step with its path."""

from math import ceil, inf
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...core.body.measure import Body
from ...core.errors import FootfallError
from ...core.ground.mesh_index import Tile
from ...core.maths.arrays import Floats
from ..blender.scratch import request_flush
from ..blender.stored import stored
from ..blender.timeline import MAX_FRAMES, SPARE_FRAMES, current_frame, last_frame
from ..ground.terrain import Terrain
from ..reading.motion_sources import lineage
from ..reading.sampling import needs_scratch
from ..runtime import runtime
from .guide import attach_guide, guide_keys, keyed_transforms, owns_guide, write_guide
from .options import PathOptions, read_path_options
from .route import Route
from .watcher import PathWatcher

KEYED_AHEAD = 24  # ticks keyed after the last frame that is shown, for others to look ahead


class Routes(dict[int, Route]):
    """The routes of one scene's characters, by the character's `session_uid`."""

    def __init__(self) -> None:
        self.watcher = PathWatcher()
        self.guide_taken = False  # another scene has keyed the guide of a character that they share


class PathFollower:
    """Works out one character's route, and keys its guide. With no path, it does nothing."""

    def __init__(self, obj: Object, scene: Scene, routes: Routes) -> None:
        self._obj, self._uid, self._scene, self._routes = obj, obj.session_uid, scene, routes
        self.needs_scratch = False
        self._options: PathOptions | None = None
        self._faced: Route | None = None  # the faced character's route when the guide was keyed
        self._tiles: set[Tile] = set()  # the ground that it has looked over for stairs
        self._edits = 0
        self._keys = np.empty((0, 0))  # a row a frame from the route's first, as far as is known
        self.keyed_for = inf  # the last frame that can be shown with the keys that the guide has

    @property
    def route(self) -> Route | None:
        return self._routes.get(self._uid)

    def ground_changed(self, tiles: set[Tile]) -> None:
        """Count it as an edit if the route has read any of these ground tiles."""
        self._edits += bool(tiles & self._tiles)

    def reclaim(self) -> None:
        """Have the guide keyed for this scene again, if it was last keyed for another."""
        self._edits += runtime.guide_owners.get(self._uid) is not self

    def inputs(self, graph: Depsgraph, edited: bool) -> list[Any]:
        """A list that differs once the path's options, curve, stops or ground have been edited."""
        path = stored(self._obj).path
        if not path.curve:
            return []
        if edited and (options := read_path_options(self._obj)) != self._options:
            self._options, self._edits = options, self._edits + 1
        watched = [path.curve, *(each.marker for each in path.stops if each.marker)]
        if path.face and path.face.session_uid not in self._routes:
            watched.append(path.face)
        # Deleting an object that anything points at only takes it out of its collections.
        marks = [(self._routes.watcher.revision(each, graph), each.users) for each in watched]
        return [self._edits, marks]

    def find_route(self, graph: Depsgraph, terrain: Terrain, body: Body) -> None:
        """Work the route out afresh, and key the guide to the end of the scene."""
        obj, scene = self._obj, self._scene
        self._routes.pop(self._uid, None)
        self._options = options = read_path_options(obj)
        self._tiles, self._faced, self.needs_scratch = set(), None, False
        self.keyed_for = inf
        if not options:
            return
        for each in options.objects:
            if obj in lineage(each):
                raise FootfallError(
                    f'carries "{each.name}", so its path cannot depend on it. '
                    "Pick another under Path, or clear its parent."
                )
        if not owns_guide(obj):
            attach_guide(obj)
            request_flush(scene)
        self.needs_scratch = any(needs_scratch(each, "", ()) for each in options.objects)
        line = self._routes.watcher.line(options.curve, graph)
        route = Route(obj, scene, body, options, line, terrain, self._tiles)
        self._start_keys(route)
        self._routes[self._uid] = route

    def update_facing(self) -> bool:
        """Key the guide again if the faced character's route has changed, and say whether so."""
        if stale := bool(self.route and self._route_faced() is not self._faced):
            self._start_keys(self.route)
        return stale

    def transforms(self, frames: range) -> Floats | None:
        """The guide's (frames, 4, 4) matrices, keyed yet or not, or None with no route."""
        if not (route := self.route):
            return None
        rows = np.maximum(np.array(frames) - route.options.walk_start, 0)
        return keyed_transforms(self._keys_through(route, frames[-1])[rows])

    def key_through(self, frame: float) -> None:
        """Key the guide far enough to show this frame, since a walk may have no end."""
        if frame > self.keyed_for and (route := self.route):
            self._key(route, frame)

    def _start_keys(self, route: Route) -> None:
        self._faced, self._keys = self._route_faced(), np.empty((0, 0))
        self._key(route, max(last_frame(self._scene), current_frame(self._scene)))

    def _route_faced(self) -> Route | None:
        """The route of the faced character. Its guide is not read, so two can face each other."""
        face = stored(self._obj).path.face
        return self._routes.get(face.session_uid) if face else None

    def _keys_through(self, route: Route, last: int) -> Floats:
        """The guide's keys from the route's first frame to at least `last`.

        Twice as many are worked out each time, and later ones never change earlier ones.
        """
        start = route.options.walk_start
        if max(last - start, 0) >= len(self._keys):
            last = max(last, start + 2 * len(self._keys))
            self._keys = guide_keys(route.matrices(last, self._faced))
        return self._keys

    def _key(self, route: Route, frame: float) -> None:
        start, ahead = route.options.walk_start, SPARE_FRAMES + route.units.frames(KEYED_AHEAD)
        last = start + min(max(ceil(frame) - start, 0), MAX_FRAMES) + ahead
        keys = self._keys_through(route, last)
        write_guide(stored(self._obj).path.guide, start, keys)
        shown = len(keys) - 1 - ahead
        self.keyed_for = start + shown if shown < MAX_FRAMES else inf
        if (owner := runtime.guide_owners.get(self._uid)) and owner._routes is not self._routes:
            owner._routes.guide_taken = True
        runtime.guide_owners[self._uid] = self
