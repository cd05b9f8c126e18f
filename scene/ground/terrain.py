"""The scene's still meshes as ground, kept in step with their edits."""

from collections.abc import Container, Iterable
from itertools import islice

import numpy as np
from bpy.types import Depsgraph, Object
from mathutils import Matrix

from ...core.ground.mesh_index import Solids, Tile
from ...core.ground.raycast import Probe
from ..blender.as_rendered import differs_in_render, render_levels
from ..reading.surfaces import SolidReader, has_instances
from .deforming import DeformingGround, may_deform
from .tiles import Tiles


class Terrain:
    """The solids of some still objects, by `session_uid`. It is false if it has no surface."""

    def __init__(self, stand_ins: bool = False) -> None:
        self.reader = SolidReader(stand_ins)
        self.frame = 1  # the frame at which ground that may deform is walked on
        self.deforming: dict[int, DeformingGround] = {}
        self._solids: dict[int, Solids] = {}
        self._tiles = Tiles(lambda: list(self._solids.values()))
        self._unreported: dict[int, tuple[Object, Matrix]] = {}
        self._subdivided: dict[int, tuple[Object, list[int]]] = {}

    def __bool__(self) -> bool:
        return any(self._solids.values())

    def is_tracking(self, obj: Object, graph: Depsgraph) -> bool:
        """Whether an object has been read, and has not dropped out of Blender's graph since."""
        uid = obj.session_uid
        return uid in self._unreported or (
            uid in self._solids and obj.evaluated_get(graph).is_evaluated
        )

    def resubdivided(self, maximum: int | None = None) -> list[Object]:
        """The objects whose render levels have changed, among the first `maximum` that have any."""
        watched = islice(self._subdivided.values(), maximum)
        return [obj for obj, levels in watched if render_levels(obj) != levels]

    def keep_only(self, uids: Iterable[int]) -> set[Tile]:
        """Forget all other objects, and give the tiles that this changes."""
        return self._replace(dict.fromkeys(self._solids.keys() - uids))

    def read(
        self, objects: list[Object], graph: Depsgraph, same_shape: Container[int] = ()
    ) -> set[Tile]:
        """Read these objects afresh, and give the tiles that this changes.

        Objects in `same_shape` have at most been moved. Blender reports no edits to objects that
        are disabled in viewports, and too many to those that deform, so any such object that has
        been moved is read too.
        """
        moved = (obj for obj, place in self._unreported.values() if obj.matrix_basis != place)
        scene, found = graph.scene.original, {}
        shown, copied, deforming, hidden = (list[Object]() for _ in range(4))
        resubdivided = self.resubdivided()
        for obj in dict.fromkeys([*objects, *moved, *resubdivided]):
            uid, evaluated = obj.session_uid, obj.evaluated_get(graph)
            shapes = self._solids[uid].shapes if uid in same_shape and uid in self._solids else []
            if may_deform(obj):
                deforming.append(obj)
            elif not evaluated.is_evaluated:
                hidden.append(obj)
            elif len(shapes) == 1 and not (has_instances(obj) or obj in resubdivided):
                found[obj] = Solids(shapes, np.array([evaluated.matrix_world], float))
            else:
                (copied if differs_in_render(obj, scene) else shown).append(obj)
        found |= self.reader.read(shown, graph)
        if copied := copied + deforming + hidden:
            found |= self.reader.read_copies(copied, scene, [self.frame])[0]
        stale = self._replace({obj.session_uid: each for obj, each in found.items()})
        for obj in found:
            if levels := render_levels(obj):
                self._subdivided[obj.session_uid] = obj, levels
        for obj in hidden + deforming:
            self._unreported[obj.session_uid] = obj, obj.matrix_basis.copy()
        for obj in deforming:
            uid = obj.session_uid
            self.deforming[uid] = DeformingGround(obj, self._solids[uid], self.reader)
        return stale

    def probe(self, leg: float, used: set[Tile]) -> Probe:
        """A probe in gait units, which notes in `used` the tiles that it has read."""
        return self._tiles.probe(leg, used)

    def _replace(self, solids: dict[int, Solids] | dict[int, None]) -> set[Tile]:
        changed: list[Solids] = []
        for uid, new in solids.items():
            old = self._solids.pop(uid, None)
            self._unreported.pop(uid, None)
            self.deforming.pop(uid, None)
            self._subdivided.pop(uid, None)
            same = old and new and old.same_as(new)
            changed += () if same else filter(None, (old, new))
            if new is not None:
                self._solids[uid] = old if same else new
        return self._tiles.forget(Solids.joined(changed)) if changed else set()
