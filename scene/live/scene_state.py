"""A scene's live characters, kept in step with its edits."""

from bpy.types import Depsgraph, Object, Scene, Text

from ..blender.stored import drop_old_copies, stored
from ..blender.timeline import frame_rate
from ..ground.classify import PIN, GroundSet, SceneObjects
from ..paths.follower import Routes
from ..reading.edits import Edits, pending_edits, read_edits
from ..reading.visible_objects import visible_objects
from ..runtime import runtime
from .character import Character
from .renames import follow_renames

MAX_POLLED = 32  # subdivided meshes that are checked on every frame. All are, after any edit
# Characters through which a target's motion is passed on: a hand may follow a head that looks at a
# third character, and no chain is longer.
MAX_TARGET_CHAIN = 2


class SceneState:
    """One scene's characters, routes and ground. Objects are known by their `session_uid`."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.characters: dict[int, Character] = {}
        self.outdated = True  # objects have come or gone, or been turned on or off
        self.maybe_edited = True  # something may have been edited that Blender will not mention
        self.routes = Routes()
        self._disabled: dict[int, Object] = {}  # the armatures that are set up but not live
        self._scene_objects = SceneObjects(scene)
        self._ground_sets: dict[int, GroundSet] = {}
        self._pending: set[str] | None = None
        self._texts: list[Text] = []  # the style sets
        self._unreported: list[object] = []

    def reclaim_guides(self) -> None:
        """Have any guides that another scene has keyed be keyed for this one again."""
        self.routes.guide_taken, self.maybe_edited = False, True
        for character in self.characters.values():
            character.follower.reclaim()

    def is_ready_to_render(self) -> bool:
        """Whether a render can use what has been planned without reading the scene again."""
        return not (
            self.outdated or self.routes.guide_taken or self._scene_objects.is_resubdivided()
        )

    def check_pending_edits(self) -> bool:
        """Note the pending edits, and return True if there are none. Call before a frame change.

        No pose may have been written for that frame yet.
        """
        self._pending = pending_edits(self._scene)
        return self._pending == set()

    def apply_edits(self, graph: Depsgraph, playing: bool) -> set[Character]:
        """Take in the updates that Blender has just evaluated; return the characters affected."""
        pending, self._pending = self._pending, None
        self.outdated |= graph.id_type_updated("COLLECTION")
        if playing and pending == set() and self._nothing_changed():
            return set()
        self.maybe_edited, edits = False, self._read_edits(graph, playing, bool(pending))
        scene_objects, unsure = self._scene_objects, playing or bool(runtime.polled_fingerprints)
        if graph.id_type_updated("MATERIAL"):
            self.outdated |= scene_objects.forget_if_substances_changed()
        rescanned = self.outdated or (bool(self.characters) and scene_objects.is_missorted(edits))
        if rescanned:
            self._rescan()
        rebuilt = scene_objects.read(edits, graph, unsure or graph.id_type_updated("ACTION"))

        suspects = {scene_objects.parts.get(uid) for uid in edits.objects} | edits.objects.keys()
        if rescanned or (playing and "ARMATURE" in (pending or ())):
            suspects |= self.characters.keys()
        affected = self._update_motion(graph, playing, suspects, rescanned)
        for uid, character in self.characters.items():
            plan_cache, platforms = character.plan_cache, self._ground_sets[uid].platforms
            if plan_cache and plan_cache.change_platforms(platforms):
                affected.add(character)
            look_again = not playing or rebuilt or rescanned
            if (character.pin_objects or rescanned) and character.read_pins(look_again):
                affected.add(character)
        affected |= self._update_targets(graph, affected, rescanned or not playing)

        self._texts = list({each.style_set for each in self.characters.values()} - {None})
        self._unreported = self._read_unreported()
        return affected

    def _nothing_changed(self) -> bool:
        """Whether nothing has changed of what Blender does not report."""
        if self.outdated or self.maybe_edited or runtime.polled_fingerprints:
            return False
        try:
            same = self._read_unreported() == self._unreported
            return same and not self._scene_objects.is_resubdivided(MAX_POLLED)
        except ReferenceError:  # a text has been deleted
            return False

    def _read_unreported(self) -> list[object]:
        return [self._timing, *(each.as_string() for each in self._texts)]

    @property
    def _timing(self) -> object:
        return frame_rate(self._scene), self._scene.unit_settings.scale_length

    def _read_edits(self, graph: Depsgraph, playing: bool, pending: bool) -> Edits:
        """The edited objects. With no character live, reshaped meshes and renames still matter."""
        renamed = self._disabled and not playing and graph.id_type_updated("ARMATURE")
        if not (self.characters or renamed or graph.id_type_updated("MESH")):
            return Edits()
        scene_objects = self._scene_objects
        trusted = scene_objects.may_be_ground if pending else scene_objects.is_static_ground
        edits = read_edits(graph, trusted if playing else None)
        for uid in edits.objects.keys() & self._disabled if renamed and not self.outdated else ():
            follow_renames(self._disabled[uid])
        return edits

    def _update_motion(
        self, graph: Depsgraph, playing: bool, suspects: set[int | None], rescanned: bool
    ) -> set[Character]:
        """Have each character read its rig and motion, and return those that changed.

        `suspects` are the characters whose rig or skin may have been edited.
        """
        affected, timing = set(), self._timing
        self.routes.watcher.expire()
        for uid, character in self.characters.items():
            ground_set, meshes = self._ground_sets[uid], self._scene_objects.outfit(uid)
            if ground_set.changed and character.ground_changed(ground_set.changed):
                affected.add(character)
            if not playing or uid in suspects:
                character.shown = character.obj.evaluated_get(graph).is_evaluated
            if character.obj.data.is_editmode or (playing and not character.shown):
                continue
            if uid in suspects or character.settings_edited or character.skin_moved(meshes):
                character.read_rig(meshes)
            try:
                moved = character.read_motion(graph, ground_set, timing)
            except KeyError:  # a script has renamed a bone, and gone straight to another frame
                character.read_rig(meshes)
                moved = character.read_motion(graph, ground_set, timing)
            if moved:
                affected.add(character)
        for uid, character in self.characters.items() if affected or rescanned else ():
            if character.read_facing(graph, self._ground_sets[uid], timing):
                affected.add(character)
        return affected

    def _update_targets(
        self, graph: Depsgraph, affected: set[Character], edits: bool
    ) -> set[Character]:
        """Have each character read its targets, and return those whose targets changed."""
        characters, look_again = self.characters, edits or bool(affected)
        changed = {
            each
            for each in characters.values()
            if (each.targets or each in affected or (edits and each.has_targets))
            and each.read_targets(graph, characters, look_again)
        }
        for _ in range(MAX_TARGET_CHAIN if affected or changed else 0):
            moved = affected | changed
            for each in characters.values():
                if any(sampler.source.carrier in moved for sampler in each.targets.values()):
                    each.pose_cache.change_targets(each.targets)
                    changed.add(each)
        return changed

    def _rescan(self) -> None:
        """Find who is live, and sort the scene's other objects for them."""
        self.outdated = False
        objects, instanced_in = visible_objects(self._scene)
        rigs = {uid: obj for uid, obj in objects.items() if obj.type == "ARMATURE"}
        set_up = {uid: obj for uid, obj in rigs.items() if stored(obj).format}
        for obj in set_up.values():
            drop_old_copies(obj)
            follow_renames(obj)
        self._disabled = {uid: obj for uid, obj in set_up.items() if not stored(obj).enabled}
        self.characters = {
            uid: self.characters.get(uid) or Character(obj, self._scene, self.routes)
            for uid, obj in rigs.items()
            if stored(obj).enabled
        }
        for uid in self.routes.keys() - self.characters.keys():
            del self.routes[uid]
        chosen = {
            uid: stored(each.obj).ground.collection or instanced_in.get(uid)
            for uid, each in self.characters.items()
        }
        self._ground_sets = self._scene_objects.sort(objects, chosen)
        pins = self._scene_objects.by_part[PIN].values()
        for character in self.characters.values():
            character.pin_objects = [e for e in pins if stored(e).pin.character == character.obj]
