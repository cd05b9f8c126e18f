"""Sorts a scene's objects into ground, platforms, pins and what characters wear."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from bpy.types import Collection, Depsgraph, Object, Scene

from ...core.ground.mesh_index import Tile
from ..blender.fcurves import changing_channels
from ..blender.stored import stored
from ..outfit.members import outfit_among, wearer_of
from ..reading.edits import Edits
from ..reading.motion_sources import changes_place
from ..reading.surfaces import SolidReader, has_surface
from ..reading.visible_objects import rendered, rendered_in
from .platforms import PlatformObject, follows_a_character
from .terrain import Terrain

# An object's part in the scene. The part of a worn object is its armature's `session_uid`.
GROUND, PLATFORM, PIN, NOTHING = range(-4, 0)


@dataclass(eq=False)
class GroundSet:
    """What some characters walk on: one collection, or all that renders."""

    terrain: Terrain
    still: set[int] = field(default_factory=set)  # the objects of the terrain
    moving: set[int] = field(default_factory=set)  # the objects of the platforms
    platforms: list[PlatformObject] = field(default_factory=list)  # by name, for a fixed order
    changed: set[Tile] = field(default_factory=set)  # the tiles that the last edits changed


class SceneObjects:
    """A scene's objects sorted by their part in it, and the ground sets that they make.

    Objects and collections are known by their `session_uid`, which outlasts renaming.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.parts: dict[int, int] = {}
        self.by_part: dict[int, dict[int, Object]] = defaultdict(dict)
        self._rendered: set[Object] = set()
        self._ground_sets: dict[int, GroundSet] = {}
        self._platforms: dict[int, PlatformObject] = {}
        self._first_frame = 1  # the earliest Start Frame
        self._sorted = False  # `sort` has run since edits were last read

    def is_missorted(self, edits: Edits) -> bool:
        """Whether any edited object has come to play another part, so that `sort` is due."""
        return any(_part(obj) != self.parts.get(uid) for uid, obj in edits.objects.items())

    def outfit(self, uid: int) -> list[Object]:
        """The objects that render on a character."""
        return outfit_among(self.by_part[uid].values(), self._rendered)

    def may_be_ground(self, uid: int) -> bool:
        """Whether an object is still ground, or something that an edit could make into that."""
        return self.parts.get(uid) in (GROUND, NOTHING)

    def is_static_ground(self, uid: int) -> bool:
        """Whether an object is ground that Blender has no cause to report on a frame change.

        A curve with no surface counts too, since an edit can give it one.
        """
        if bare := self.by_part[NOTHING].get(uid):
            return bare.type == "CURVE"
        deforms = any(uid in each.terrain.deforming for each in self._ground_sets.values())
        return self.parts.get(uid) == GROUND and not deforms

    def is_resubdivided(self, maximum: int | None = None) -> bool:
        """Whether the render level has changed on any ground, or on the first so many objects."""
        return any(each.terrain.resubdivided(maximum) for each in self._ground_sets.values())

    def forget_if_substances_changed(self) -> bool:
        """Drop all ground if a material has begun or ceased to bear a foot, and say whether so."""
        readers = [each.terrain.reader for each in self._ground_sets.values()]
        readers += (each.reader for each in self._platforms.values())
        if outdated := any(each.is_outdated() for each in readers):
            self._ground_sets, self._platforms = {}, {}
        return outdated

    def sort(
        self, objects: dict[int, Object], chosen: Mapping[int, Collection | None]
    ) -> dict[int, GroundSet]:
        """Sort the objects, and return each character's ground set, by its `chosen` collection."""
        collections = {_key(each): each for each in chosen.values()}
        self._first_frame = min((stored(objects[uid]).start_frame for uid in chosen), default=1)
        self._rendered = rendered(self._scene) if collections else set()
        shown = [obj for obj in self._rendered if not obj.hide_render or _has_keyed_visibility(obj)]
        # A chosen collection may hold a stand-in that does not render, or is in no scene.
        for collection in filter(None, collections.values()):
            objects = objects | {obj.session_uid: obj for obj in collection.all_objects}
            self._rendered |= rendered_in(collection)
        self.parts, self.by_part = {}, defaultdict(dict)
        for uid, obj in objects.items() if collections else ():
            part = self.parts[uid] = _part(obj)
            self.by_part[part][uid] = obj
        self._ground_sets = {
            key: self._ground_sets.get(key) or GroundSet(Terrain(stand_ins=bool(key)))
            for key in collections
        }
        for key, collection in collections.items():
            members = collection.all_objects if collection else shown
            uids, ground_set = {obj.session_uid for obj in members}, self._ground_sets[key]
            ground_set.still = uids & self.by_part[GROUND].keys()
            ground_set.moving = uids & self.by_part[PLATFORM].keys()
        self._sorted = True
        return {uid: self._ground_sets[_key(each)] for uid, each in chosen.items()}

    def read(self, edits: Edits, graph: Depsgraph, check_all: bool) -> bool:
        """Bring each ground set up to date, and say whether any platform is new or gone.

        Set `check_all` if the motion of any platform may have been edited, even outside `edits`.
        """
        ground, was_sorted, self._sorted = self.by_part[GROUND], self._sorted, False
        for ground_set in self._ground_sets.values():
            terrain, due = ground_set.terrain, ground_set.still.intersection(edits.objects)
            ground_set.changed = set()
            if was_sorted:
                ground_set.changed = terrain.keep_only(ground_set.still)
                due.update(e for e in ground_set.still if not terrain.is_tracking(ground[e], graph))
                due.update(terrain.deforming if terrain.frame != self._first_frame else ())
                terrain.frame = self._first_frame
            objects = [ground[uid] for uid in due]
            ground_set.changed |= terrain.read(objects, graph, edits.same_shape)

        before, movers = self._platforms, self.by_part[PLATFORM]
        stale = {
            uid
            for uid, each in before.items()
            if uid in movers
            and (check_all or uid in edits.objects or each.unreported)
            and each.is_stale(graph, self._first_frame)
        }
        if not (stale or was_sorted):
            return False
        self._platforms = {}
        for _, ground_set in sorted(self._ground_sets.items(), reverse=True):  # chosen ones first
            for uid in ground_set.moving - self._platforms.keys():
                reader = SolidReader(ground_set.terrain.reader.stand_ins, own_space=True)
                self._platforms[uid] = (
                    before[uid]
                    if uid in before and uid not in stale
                    else PlatformObject(movers[uid], self._scene, graph, reader, self._first_frame)
                )
            in_order = sorted(ground_set.moving, key=lambda uid: movers[uid].name)
            ground_set.platforms = [self._platforms[uid] for uid in in_order]
        return self._platforms != before


def is_ground(obj: Object) -> bool:
    """Whether an object is a kind of thing that can be stood on, wherever it is shown."""
    return _part(obj) in (GROUND, PLATFORM)


def _has_keyed_visibility(obj: Object) -> bool:
    return bool(changing_channels(obj, ["hide_render"]))


def _key(collection: Collection | None) -> int:
    return collection.session_uid if collection else 0


def _part(obj: Object) -> int:
    # Reading its property group would make one, on every object of the scene.
    own = obj.is_property_set("footfall") and stored(obj)
    if own and own.is_property_set("pin") and own.pin.character:
        return PIN
    if wearer := wearer_of(obj):
        return wearer.session_uid
    if (own and own.not_ground) or not has_surface(obj):
        return NOTHING
    if not changes_place(obj):
        return GROUND
    return NOTHING if follows_a_character(obj) else PLATFORM
