"""Where the things that a character looks at and reaches for are, on every frame."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from bpy.types import Depsgraph, Object, Scene
from mathutils import Vector

from ...core.errors import FootfallError
from ...core.maths.arrays import Floats
from ...core.rig.mapping.names import Names
from ...core.rig.roles import Part
from ..blender.arrays import gather
from ..blender.fcurves import animated_channels
from ..blender.scratch import scratch_scene
from ..blender.stored import present, stored, stored_roles
from ..reading.armature import read_skeleton
from ..reading.fingerprint import Fingerprint
from ..reading.motion_sources import constraints_of, lineage
from ..reading.sampling import check_finite, needs_scratch, sample
from ..rig.pose_writer import PoseWriter

TARGETS = ("look_at", "left_hand", "right_hand")


class TargetCarrier(Protocol):
    """What a target needs of the live character that carries it."""

    obj: Object
    writer: PoseWriter
    error: str

    @property
    def pose_cache(self) -> Any: ...


class TargetSource(NamedTuple):
    """What a target is: an object or a bone, and the live character that carries it, if any."""

    obj: Object
    bone: str  # or empty, for the object's origin
    carrier: TargetCarrier | None  # a live character, whose pose Blender cannot be asked for
    held_by: str  # the carrier's bone to which the target is fixed
    writer: PoseWriter | None  # the carrier's pose writer


class TargetSampler:
    """Samples one target from the character's first frame on. An edit to it makes a new one."""

    def __init__(self, source: TargetSource, scene: Scene, start: int, graph: Depsgraph) -> None:
        self.source, self._scene, self.start = source, scene, start
        self._points = np.empty((0, 3))  # in the world, or else in the carrier's rest pose
        carrier = source.carrier
        self._on_bone = (
            bool(carrier) and source.bone == source.held_by and source.obj == carrier.obj
        )
        self._rig = rig = source.obj if source.bone else carrier and carrier.obj
        self._unkeyed: list[bool] = []
        if rig and not self._on_bone:
            paths = {path.rpartition(".")[0] for path, _ in animated_channels(rig)}
            ours = source.writer.names if source.writer else ()
            self._unkeyed = [
                b.path_from_id() not in paths and b.name not in ours for b in rig.pose.bones
            ]
        self._fingerprint = Fingerprint()
        self._seen = self._describe(graph)

    def is_stale(self, graph: Depsgraph) -> bool:
        """Whether the target has been edited since this sampler was made."""
        return self._describe(graph) != self._seen

    def prepare(self, last: int) -> None:
        """Sample the target at least as far as the frame `last`."""
        have, needed = len(self._points), last + 1 - self.start
        if have < needed:
            frames = range(self.start + have, self.start + max(needed, 2 * have))
            check_finite(points := self._sample(frames), frames, "a target's place")
            self._points = np.vstack([self._points, points])

    def places(self, frames: range, heeded: tuple[str, ...]) -> Floats:
        """The target's (frames, 3) positions in the world.

        `heeded` names those of the carrier's own targets that are allowed to move it.
        """
        self.prepare(frames[-1])
        points = self._points[frames.start - self.start :][: len(frames)]
        if not (carrier := self.source.carrier):
            return points
        try:
            if not carrier.pose_cache:
                raise FootfallError(carrier.error)
            return carrier.pose_cache.poser.carry(self.source.held_by, points, frames, heeded)
        except FootfallError as error:
            raise FootfallError(f'has a target on "{carrier.obj.name}", which {error}') from None

    def _describe(self, graph: Depsgraph) -> list[Any]:
        obj, bone = self.source[:2]
        parts: list[Any] = [obj.data.bones[bone].head_local.copy()] if bone else []
        if not self._on_bone:
            parts += self._fingerprint.take(obj, "", graph)
        if self._unkeyed:
            pose = gather(self._rig.pose.bones, "matrix_basis", 16)
            parts.append(len(pose) == len(self._unkeyed) and pose[self._unkeyed].tobytes())
        return parts

    def _sample(self, frames: range) -> Floats:
        obj, bone, carrier, held_by, _ = self.source
        if self._on_bone:
            return np.tile(obj.data.bones[bone].head_local, (len(frames), 1))
        if not (bone or carrier or needs_scratch(obj, "", ())):
            return sample(obj, "", self._scene, frames, ()).matrices[:, 0, :3, 3]
        points = []
        with scratch_scene(self._scene) as scratch:
            copy = scratch.copy(obj)
            for frame in frames:
                graph = scratch.evaluate(frame)
                posed = copy.evaluated_get(graph)
                point = posed.matrix_world @ (posed.pose.bones[bone].head if bone else Vector())
                if carrier:  # whose pose here is some other frame's, and so is taken out again
                    rig = posed if carrier.obj == obj else carrier.obj.evaluated_get(graph)
                    holder = rig.pose.bones[held_by]
                    to_holder = (rig.matrix_world @ holder.matrix).inverted_safe()
                    point = holder.bone.matrix_local @ to_holder @ point
                points.append(point[:])
        return np.array(points)


def find_target_sources(
    obj: Object, characters: Mapping[int, TargetCarrier]
) -> dict[str, TargetSource]:
    """The source of each target that a character has, by its name in `TARGETS`."""
    own, sources = stored(obj).targets, {}
    for name in TARGETS:
        if target := present(getattr(own, name)):
            bone = getattr(own, f"{name}_bone")
            source = sources[name] = _find_source(target, bone, characters.get)
            if name == "look_at" and (source.obj, source.bone) == (obj, _head_of(obj)):
                raise FootfallError("is to look at its own head. Pick another target, or a bone.")
    return sources


def rig_of(target: Object | None) -> Object | None:
    """The armature that a target stands for: itself, or the one that it is the skin of."""
    return target and (target if target.type == "ARMATURE" else target.find_armature())


def _find_source(
    target: Object, bone: str, live: Callable[[int], TargetCarrier | None]
) -> TargetSource:
    rig = rig_of(target)
    target, bone = (rig, bone or _head_of(rig)) if rig else (target, "")
    if bone and bone not in target.data.bones:
        raise FootfallError(
            f'has a target on the bone "{bone}", which "{target.name}" lacks. '
            "Pick another in Targets."
        )
    holders = [(target, bone)]
    for each in lineage(target):
        holders += [
            (getattr(c, "target", None), getattr(c, "subtarget", "")) for c in constraints_of(each)
        ]
        holders.append((each.parent, each.parent_bone if each.parent_type == "BONE" else ""))
    for holder, held_by in holders:
        carrier = holder and live(holder.session_uid)
        if carrier and carrier.pose_cache and held_by in holder.data.bones:
            retarget, off = carrier.writer.retarget, carrier.writer.user_bones.parts
            if Part.LEGS in off and Part.TORSO in off:
                break
            # With the upper body left to the user's keys, only the hips under it are ours.
            if {Part.TORSO, retarget.parts[retarget.definition.skeleton.index[held_by]]} <= off:
                held_by = stored_roles(holder)["hips"]
            return TargetSource(target, bone, carrier, held_by, carrier.writer)
    return TargetSource(target, bone, None, "", None)


def _head_of(rig: Object) -> str:
    """The name of an armature's head bone, by its role or else by its name, or ""."""
    if head := stored_roles(rig).get("head"):
        return head
    heads = Names(skeleton := read_skeleton(rig)).every(("head",)) if rig.data.bones else []
    return skeleton.names[heads[0]] if heads else ""
