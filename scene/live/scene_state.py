"""A scene's live characters, kept in step with its edits."""

from bpy.types import Depsgraph, Object, Scene, Text

from ...core.settings.kinds import Stage
from ..blender.stored import drop_old_copies, stored
from ..blender.timeline import frame_rate
from ..ground.classify import PIN, Footing, Scenery
from ..paths.follower import Routes
from ..reading.edits import Edits, pending_edits, read_edits
from ..reading.fingerprint import wary
from ..reading.visible_objects import staged
from .character import Character
from .renames import follow_renames

POLLED = 32  # subdivided meshes that are checked on every frame. All are, after any edit


class Cast:
    """Objects are known by their `session_uid`, which outlasts renaming."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.characters: dict[int, Character] = {}
        self.outdated = True  # objects have come or gone, or been turned on or off
        self.stirred = True  # something may have been edited that Blender will not mention
        self.routes = Routes()
        self._resting: dict[int, Object] = {}  # those that are set up but not live
        self._scenery = Scenery(scene)
        self._footings: dict[int, Footing] = {}
        self._pending: set[str] | None = None
        self._texts: list[Text] = []  # the style sets
        self._unreported: list[object] = []

    def reclaim_guides(self) -> None:
        self.routes.overruled, self.stirred = False, True
        for character in self.characters.values():
            character.director.reclaim()

    def is_ready_to_render(self) -> bool:
        return not (self.outdated or self.routes.overruled or self._scenery.is_resubdivided())

    def foresee(self) -> bool:
        """Before any pose is written for a frame change: whether nothing has been edited."""
        self._pending = pending_edits(self._scene)
        return self._pending == set()

    def notice(self, graph: Depsgraph, playing: bool) -> set[Character]:
        """Take in the updates that Blender has just evaluated, and give who they affect."""
        pending, self._pending = self._pending, None
        self.outdated |= graph.id_type_updated("COLLECTION")
        if playing and pending == set() and self._is_calm():
            return set()
        self.stirred, edits = False, self._read_edits(graph, playing, bool(pending))
        scenery, unsure = self._scenery, playing or bool(wary)
        self.outdated |= graph.id_type_updated("MATERIAL") and scenery.forget_if_restyled()
        if surveyed := self.outdated or (bool(self.characters) and scenery.is_missorted(edits)):
            self._survey()
        rebuilt = scenery.read(edits, graph, unsure or graph.id_type_updated("ACTION"))

        suspects = {scenery.parts.get(uid) for uid in edits.objects} | edits.objects.keys()
        if surveyed or (playing and "ARMATURE" in (pending or ())):
            suspects |= self.characters.keys()
        affected = self._notice_motion(graph, playing, suspects, surveyed)
        for uid, character in self.characters.items():
            performance, platforms = character.performance, self._footings[uid].platforms
            if performance and performance.change_platforms(platforms):
                affected.add(character)
            look_again = not playing or rebuilt or surveyed
            if (character.handles or surveyed) and character.read_pins(look_again):
                affected.add(character)
        affected |= self._notice_targets(graph, affected, surveyed or not playing)

        self._texts = list({each.style_set for each in self.characters.values()} - {None})
        self._unreported = self._read_unreported()
        return affected

    def _is_calm(self) -> bool:
        """Whether nothing has changed of what Blender does not report."""
        if self.outdated or self.stirred or wary:
            return False
        try:
            same = self._read_unreported() == self._unreported
            return same and not self._scenery.is_resubdivided(POLLED)
        except ReferenceError:  # a text has been deleted
            return False

    def _read_unreported(self) -> list[object]:
        return [self._timing, *(each.as_string() for each in self._texts)]

    @property
    def _timing(self) -> object:
        return frame_rate(self._scene), self._scene.unit_settings.scale_length

    def _read_edits(self, graph: Depsgraph, playing: bool, pending: bool) -> Edits:
        """With nobody live, it still matters that a mesh is reshaped or a bone renamed."""
        renamed = self._resting and not playing and graph.id_type_updated("ARMATURE")
        if not (self.characters or renamed or graph.id_type_updated("MESH")):
            return Edits()
        scenery = self._scenery
        believed = scenery.is_scenery if pending else scenery.holds_still
        edits = read_edits(graph, believed if playing else None)
        for uid in edits.objects.keys() & self._resting if renamed and not self.outdated else ():
            follow_renames(self._resting[uid])
        return edits

    def _notice_motion(
        self, graph: Depsgraph, playing: bool, suspects: set[int | None], surveyed: bool
    ) -> set[Character]:
        """`suspects` are those whose rig or skin may have been edited."""
        affected, timing = set(), self._timing
        self.routes.sights.expire()
        for uid, character in self.characters.items():
            footing, meshes = self._footings[uid], self._scenery.outfit(uid)
            if footing.changed and character.ground_changed(footing.changed):
                affected.add(character)
            if not playing or uid in suspects:
                character.shown = character.obj.evaluated_get(graph).is_evaluated
            if character.obj.data.is_editmode or (playing and not character.shown):
                continue
            if uid in suspects or character.settings_edited or character.skin_moved(meshes):
                character.read_rig(meshes)
            try:
                moved = character.read_motion(graph, footing.terrain, timing)
            except KeyError:  # a script has renamed a bone, and gone straight to another frame
                character.read_rig(meshes)
                moved = character.read_motion(graph, footing.terrain, timing)
            if moved:
                affected.add(character)
        for uid, character in self.characters.items() if affected or surveyed else ():
            if character.read_facing(graph, self._footings[uid].terrain, timing):
                affected.add(character)
        return affected

    def _notice_targets(
        self, graph: Depsgraph, affected: set[Character], edits: bool
    ) -> set[Character]:
        cast, look_again = self.characters, edits or bool(affected)
        changed = {
            each
            for each in cast.values()
            if (each.aims or each in affected or (edits and each.has_targets))
            and each.read_targets(graph, cast, look_again)
        }
        # A hand may follow a head that looks at a third character, and no chain is longer.
        for _ in range(2 if affected or changed else 0):
            moved = affected | changed
            for each in cast.values():
                if any(aim.spot.carrier in moved for aim in each.aims.values()):
                    each.performance.redo(Stage.POSE)
                    changed.add(each)
        return changed

    def _survey(self) -> None:
        """Find who is live, and sort the scene's other objects for them."""
        self.outdated = False
        objects, homes = staged(self._scene)
        rigs = {uid: obj for uid, obj in objects.items() if obj.type == "ARMATURE"}
        set_up = {uid: obj for uid, obj in rigs.items() if stored(obj).format}
        for obj in set_up.values():
            drop_old_copies(obj)
            follow_renames(obj)
        self._resting = {uid: obj for uid, obj in set_up.items() if not stored(obj).enabled}
        self.characters = {
            uid: self.characters.get(uid) or Character(obj, self._scene, self.routes)
            for uid, obj in rigs.items()
            if stored(obj).enabled
        }
        for uid in self.routes.keys() - self.characters.keys():
            del self.routes[uid]
        chosen = {
            uid: stored(each.obj).ground.collection or homes.get(uid)
            for uid, each in self.characters.items()
        }
        self._footings = self._scenery.sort(objects, chosen)
        pins = self._scenery.by_part[PIN].values()
        for character in self.characters.values():
            character.handles = [e for e in pins if stored(e).pin.character == character.obj]
