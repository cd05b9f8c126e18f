"""A scene's live characters, what they wear and what they walk on, kept in step with its edits."""

from collections import defaultdict
from collections.abc import Iterator

from bpy.types import Collection, Depsgraph, LayerCollection, Mesh, Object, Scene

from ..core.settings import Stage
from .animation import animated_channels
from .character import Character
from .fingerprint import revisions
from .rig import armature_of, wearer_of
from .stored import stored
from .terrain import Terrain, Tile, could_be_ground

GROUND, NOTHING = -1, -2  # an object's part in the scene, if it is not worn by some armature


class Cast:
    """Objects are known by their `session_uid`, which outlasts renaming."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.characters: dict[int, Character] = {}
        self.outdated = True  # objects have come or gone, or been turned on or off
        self._terrain = Terrain()
        self._parts: dict[int, int] = {}
        self._worn: dict[int, list[Object]] = {}
        self._rendered: set[int] = set()

    def notice(self, graph: Depsgraph, playing: bool) -> set[Character]:
        """Take in the updates that Blender has just evaluated, and give who they affect.

        When `playing`, the frame has changed, and the updates name all that is animated too.
        """
        self.outdated |= graph.id_type_updated("COLLECTION")
        edited = self._edited(graph, playing) if self.characters else {}
        self.outdated |= any(self._part(obj) != self._parts.get(uid) for uid, obj in edited.items())
        suspects = {self._parts.get(uid) for uid in edited} | edited.keys()
        moved: set[Tile] = set()
        if self.outdated:
            ground = self._survey(graph)
            suspects |= self.characters.keys()
            moved = self._terrain.keep_only(ground)
            edited |= {uid: obj for uid, obj in ground.items() if uid not in self._terrain}
        changed = [obj for uid, obj in edited.items() if self._parts.get(uid) == GROUND]
        moved |= self._terrain.read(changed, graph)

        affected = set()
        for uid, character in self.characters.items():
            if moved and character.performance and moved & character.performance.tiles:
                character.performance.redo(Stage.STEPS)
                affected.add(character)
            if character.obj.mode != "EDIT":
                if uid in suspects or character.settings_edited:
                    character.read_rig(self._worn.get(uid, []))
                if character.read_motion(graph):
                    affected.add(character)
        return affected

    def _edited(self, graph: Depsgraph, playing: bool) -> dict[int, Object]:
        updated = [update.id.original for update in graph.updates]
        meshes = {each for each in updated if isinstance(each, Mesh) and not _morphs(each)}
        edited = {}
        for obj in (each for each in updated if isinstance(each, Object)):
            # A mesh is measured again when the user leaves its mode, not at every brush stroke.
            reshaped = bool(meshes) and obj.data in meshes and obj.mode == "OBJECT"
            if reshaped:
                revisions[obj.data.session_uid] += 1
            if reshaped or not playing or self._parts.get(obj.session_uid) == GROUND:
                edited[obj.session_uid] = obj
        return edited

    def _survey(self, graph: Depsgraph) -> dict[int, Object]:
        """Sort every object of the scene again, and give those that are ground."""
        self.outdated = False
        objects = {obj.session_uid: obj for obj in self._scene.objects}
        rigs = {uid: obj for uid, obj in objects.items() if obj.type == "ARMATURE"}
        self.characters = {
            uid: self.characters.get(uid) or Character(obj, self._scene, self._terrain)
            for uid, obj in rigs.items()
            if stored(obj).enabled
        }
        self._worn = defaultdict(list)
        if not self.characters:
            return {}
        shapes = {bone.custom_shape for rig in rigs.values() if rig.pose for bone in rig.pose.bones}
        # A collection that is mostly bone shapes is a rig's store of them, spare ones included.
        top, *others = (set(each.objects) for each in _rendered(graph.view_layer.layer_collection))
        scenery = top.union(*(group for group in others if 2 * len(group & shapes) <= len(group)))
        self._rendered = {obj.session_uid for obj in scenery - shapes}
        self._parts = {uid: self._part(obj) for uid, obj in objects.items()}
        for uid, part in self._parts.items():
            self._worn[part].append(objects[uid])
        return {obj.session_uid: obj for obj in self._worn[GROUND]}

    def _part(self, obj: Object) -> int:
        if wearer := wearer_of(obj):
            return wearer.session_uid
        seen = obj.session_uid in self._rendered and not obj.hide_render
        return GROUND if seen and not armature_of(obj) and could_be_ground(obj) else NOTHING


def _morphs(mesh: Mesh) -> bool:
    return bool(mesh.shape_keys and animated_channels(mesh.shape_keys))


def _rendered(layer: LayerCollection) -> Iterator[Collection]:
    if not layer.collection.hide_render:
        if not layer.exclude:
            yield layer.collection.original
        for child in layer.children:
            yield from _rendered(child)
