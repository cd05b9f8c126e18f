"""Ground that moves: lifts, boats, platforms and the steps of an escalator."""

from collections.abc import Sequence
from functools import cached_property
from math import nan
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene
from mathutils.bvhtree import BVHTree

from ...core.ground.mesh_index import Solids
from ...core.ground.platforms import MovingPlatform
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.maths.transforms import Placement
from ..blender.as_rendered import differs_in_render
from ..blender.fcurves import animated_channels
from ..reading.armature import has_legs
from ..reading.fingerprint import Fingerprint, describe
from ..reading.motion_sources import constraints_of, lineage
from ..reading.sampling import HUGE, needs_scratch, sample
from ..reading.surfaces import SolidReader, search_tree
from ..runtime import runtime
from .deforming import DeformingGround, may_deform
from .tiles import tile_size, to_legs

ROOM_TO_STAND = 0.25, 0.5  # legs along a platform's two longest sides: a foot, and a stance
NEAR_DISTANCE = 4  # legs from a platform's bounds, within which it matters to a body
SCALE_TOLERANCE = 1e-3  # the share by which a platform's scale may vary and still be rigid


class PlatformObject:
    """A moving ground object, with its shape and motion. An edit to either makes a new one."""

    def __init__(
        self, obj: Object, scene: Scene, graph: Depsgraph, reader: SolidReader, frame: int
    ) -> None:
        """An object that may deform is taken to keep the shape that it has at `frame`."""
        self.obj, self._scene, self.reader, self._frame = obj, scene, reader, frame
        self.unreported = False  # Blender reports no edits to it; `_describe` keeps this current
        self._fingerprint = Fingerprint()
        self._seen = self._describe(graph)
        self._solids = self._read(graph)
        self.deforming = DeformingGround(obj, self._solids, reader) if may_deform(obj) else None
        self._frames, self._matrices = range(0), np.empty((0, 4, 4))
        self._trees: dict[float, BVHTree] = {}  # by the size of a character's tiles

    def is_stale(self, graph: Depsgraph, frame: int) -> bool:
        """Whether the object's shape or motion has been edited since the last call."""
        before, self._seen = self._seen, self._describe(graph)
        if before[0] != self._seen[0] or (self.deforming and frame != self._frame):
            return True
        # Blender reports a mesh as edited when another object only comes to share it.
        return before != self._seen and not (
            before[1] == self._seen[1] and self._solids.same_as(self._read(graph))
        )

    def _read(self, graph: Depsgraph) -> Solids:
        obj, scene = self.obj, self._scene
        if self.unreported or may_deform(obj) or differs_in_render(obj, scene):
            return self.reader.read_copies([obj], scene, [self._frame])[0][obj]
        return self.reader.read([obj], graph)[obj]

    def _describe(self, graph: Depsgraph) -> list[Any]:
        """Describe the object for comparison: its motion, whether it may deform, then its shape."""
        obj = self.obj
        self.unreported = not obj.evaluated_get(graph).is_evaluated
        shape = obj.data and (obj.data.session_uid, runtime.revisions[obj.data.session_uid])
        animated = animated_channels(obj) if obj.modifiers else ()
        modifiers = (describe(each, animated) for each in obj.modifiers)
        materials = [each.material for each in obj.material_slots]
        motion = self._fingerprint.take(obj, "", graph)
        return [motion, may_deform(obj), shape, materials, *modifiers]

    @cached_property
    def needs_scratch(self) -> bool:
        return needs_scratch(self.obj, "", ())

    def matrices(self, frames: range) -> Floats:
        """The object's (frames, 4, 4) world matrices. Each frame is sampled only once."""
        have = self._frames or range(frames.start, frames.start)
        earlier, later = range(frames.start, have.start), range(have.stop, frames.stop)
        if earlier or later:
            parts = self._sample(earlier), self._matrices, self._sample(later)
            self._matrices = np.concatenate(parts)
            self._frames = range(min(frames.start, have.start), max(frames.stop, have.stop))
        return self._matrices[frames.start - self._frames.start :][: len(frames)]

    def moving(
        self, frames: range, body: Placement, leg: float, carries: bool
    ) -> MovingPlatform | None:
        """The object as the core's moving platform, in legs, or None if it does not matter.

        It does not if it never comes near the body, or is too small to stand on and is not known to
        carry the body.
        """
        if not self._solids:
            return None
        first = self.matrices(frames[:1])[0]
        scale = np.linalg.norm(first[:3, :3], axis=0) * np.sign(np.linalg.det(first[:3, :3]))
        bounds = self._bounds * scale / leg
        has_room = (np.sort(np.ptp(bounds, axis=0))[1:] > ROOM_TO_STAND).all()
        if not (scale.all() and (has_room or carries)):
            return None
        matrices = self.matrices(frames)
        if not np.abs(matrices).max() < HUGE:  # it has a broken key or driver
            return None
        axes = matrices[:, :3, :3] / scale
        grown = np.linalg.norm(axes, axis=1, keepdims=True)
        axes = np.where(grown > SCALE_TOLERANCE, axes / np.maximum(grown, SCALE_TOLERANCE), axes[0])
        origin = matrices[:, :3, 3] / leg
        local = np.einsum("fi,fij->fj", body.origin - origin, axes)
        near = quat.length(local - np.clip(local, bounds.min(0), bounds.max(0))) < NEAR_DISTANCE
        if not near.any():
            return None
        tree, (sx, sy, sz) = self._tree(leg), (leg / scale).tolist()

        def cast(point: Sequence[float], way: Sequence[float], length: float) -> float:
            """Cast a ray given in legs. The tree is in object space, whose scale may be uneven."""
            (x, y, z), (a, b, c) = point, way
            a, b, c = a * sx, b * sy, c * sz
            stretch = (a * a + b * b + c * c) ** 0.5
            found = tree.ray_cast((x * sx, y * sy, z * sz), (a, b, c), length * stretch)[3]
            return nan if found is None else found / stretch

        placement = Placement(body.times, origin, quat.continuous(quat.from_matrix(axes)))
        resized = np.abs(grown - 1).max((1, 2)) > SCALE_TOLERANCE
        return MovingPlatform(placement, near, cast, resized)

    def firm_triangles(self, solids: Solids, leg: float) -> Floats:
        """The triangles of one of the object's shapes that would bear a foot, in its own space."""
        axes = self.matrices(range(self._frame, self._frame + 1))[0, :3, :3]
        return solids.firm(None, to_legs(tile_size(leg)) @ axes).within(None).triangles()

    @cached_property
    def _bounds(self) -> Floats:
        centres, halves = self._solids.boxes
        return np.array([(centres - halves).min(1), (centres + halves).max(1)])

    def _tree(self, leg: float) -> BVHTree:
        if (size := tile_size(leg)) not in self._trees:
            self._trees[size] = search_tree(self.firm_triangles(self._solids, leg))
        return self._trees[size]

    def _sample(self, frames: range) -> Floats:
        if not frames:
            return np.empty((0, 4, 4))
        return sample(self.obj, "", self._scene, frames, ()).matrices[:, 0]


def follows_a_character(obj: Object) -> bool:
    """Whether an object is parented or constrained to a character, as a shadow may be.

    Such an object would otherwise be taken for a platform that carries the character.
    """
    targets = (getattr(c, "target", None) for each in lineage(obj) for c in constraints_of(each))
    leaders = (*lineage(obj), *filter(None, targets))
    return any(each.type == "ARMATURE" and has_legs(each) for each in leaders)
