"""Keeps the guide of a live character in step with its path."""

from typing import Any
from weakref import WeakValueDictionary

from bpy.types import Depsgraph, Object, Scene

from ...core.body.measure import Body
from ...core.errors import FootfallError
from ...core.ground.mesh_index import Tile
from ..blender.scratch import request_flush
from ..blender.stored import stored
from ..blender.timeline import MAX_FRAMES, SPARE_FRAMES, current_frame, last_frame
from ..ground.terrain import Terrain
from ..reading.motion_sources import lineage
from ..reading.sampling import needs_scratch
from .guide import attach_guide, owns_guide, write_guide
from .options import PathOptions, read_path_options
from .route import Route
from .watcher import PathWatcher

PAST_THE_END = 24  # ticks keyed after the scene's last frame, which the footstep plan reads


class Routes(dict[int, Route]):
    """Those of one scene, by the character's `session_uid`."""

    def __init__(self) -> None:
        self.watcher = PathWatcher()
        self.overruled = False  # another scene has keyed the guide of a character that they share


_keepers: WeakValueDictionary[int, "PathFollower"] = (
    WeakValueDictionary()
)  # who last keyed each guide


class PathFollower:
    def __init__(self, obj: Object, scene: Scene, routes: Routes) -> None:
        self._obj, self._uid, self._scene, self._routes = obj, obj.session_uid, scene, routes
        self.needs_scratch = False
        self._options: PathOptions | None = None
        self._faced: Route | None = None  # that of the character that it faces, when it was keyed
        self._tiles: set[Tile] = set()  # the ground that it has looked over for stairs
        self._edits = self._keyed_to = 0

    @property
    def route(self) -> Route | None:
        return self._routes.get(self._uid)

    def ground_changed(self, tiles: set[Tile]) -> None:
        self._edits += bool(tiles & self._tiles)

    def reclaim(self) -> None:
        """Have the guide keyed for this scene again, if it was last keyed for another."""
        self._edits += _keepers.get(self._uid) is not self

    def inputs(self, graph: Depsgraph, edited: bool) -> list[Any]:
        """Differs after any edit that bears on the route, but for those to the character's keys."""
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

    def direct(self, graph: Depsgraph, terrain: Terrain, body: Body) -> None:
        """Work the route out afresh."""
        obj, scene = self._obj, self._scene
        self._routes.pop(self._uid, None)
        self._options = options = read_path_options(obj)
        self._tiles, self._faced, self.needs_scratch = set(), None, False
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
        route = Route(obj, scene, body, options, self._routes.watcher.line(options.curve, graph))
        route.survey(terrain, self._tiles)
        self._key(route, self._end_of(route))
        self._routes[self._uid] = route

    def face_afresh(self) -> bool:
        """Whether it faces a character whose route has changed, and so has been keyed again."""
        if stale := bool(self.route and self._route_faced() is not self._faced):
            self._key(self.route, self._keyed_to)
        return stale

    def key_to_the_end(self) -> None:
        """Once the scene is made longer. A panel will look that far, and may not write keys."""
        if route := self.route:
            self.key_through(self._end_of(route))

    def _end_of(self, route: Route) -> int:
        start = route.options.start_frame
        last = min(
            max(last_frame(self._scene), current_frame(self._scene), start), start + MAX_FRAMES
        )
        return last + SPARE_FRAMES + route.units.frames(PAST_THE_END)

    def key_through(self, frame: int) -> None:
        """A walk may have no end, so its keys go only as far as anything has looked."""
        if frame > self._keyed_to and (route := self.route):
            self._key(route, max(frame, 2 * self._keyed_to - route.options.start_frame))

    def _route_faced(self) -> Route | None:
        """Asking its route, and not its guide, lets two characters face each other."""
        face = stored(self._obj).path.face
        return self._routes.get(face.session_uid) if face else None

    def _key(self, route: Route, last: int) -> None:
        self._faced = self._route_faced()
        matrices = route.matrices(last, self._faced)
        write_guide(stored(self._obj).path.guide, route.options.start_frame, matrices)
        self._keyed_to = last
        if (keeper := _keepers.get(self._uid)) and keeper._routes is not self._routes:
            keeper._routes.overruled = True
        _keepers[self._uid] = self
