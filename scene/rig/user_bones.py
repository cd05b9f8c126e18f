"""Which bones Footfall leaves to the user: those layered off, and their own fingers and eyes."""

from collections.abc import Collection
from math import cos, radians

from bpy.types import Object

from ...core.retarget.apply import Retarget
from ...core.rig.roles import Part
from ...core.settings.control import PART_SHARES
from ..blender.data_paths import bone_path
from ..blender.fcurves import Channel, driven_channels
from ..blender.stored import read_json, stored, write_json
from ..reading.sliders import channel_of
from .pose_writer import PoseWriter, UserBones

POSED_ANGLE = radians(3)  # a finger joint or an eye turned further than this has been posed
POSED_W = cos(POSED_ANGLE / 2)  # the W of a quaternion that turns by that angle


def find_user_bones(
    obj: Object, retarget: Retarget, animated: Collection[Channel], writer: PoseWriter | None
) -> UserBones:
    """The parts whose layer is off, their bones, driven spare bones, and those taken over."""
    own, names = stored(obj), retarget.definition.skeleton.names
    parts = frozenset(
        part
        for part, layer in zip(Part, PART_SHARES, strict=True)
        if channel_of(layer) not in animated and not own.path_resolve(layer.path)
    )
    bones: set[str] = set()
    if parts:
        bones = {names[bone] for bone in retarget.bones if retarget.parts[bone] in parts}
    if retarget.rigging.spare:
        driven = _owners(driven_channels(obj))
        bones |= {names[b] for b in retarget.rigging.spare if bone_path(names[b]) in driven}
    # Each bone that the user may take over, with a bone that stands for all that go with it.
    groups = {names[joint.control]: joint.finger for joint in retarget.fingers.joints}
    if groups := groups | {names[eye]: retarget.eyes[0] for eye in retarget.eyes}:
        bones |= _taken_over(obj, groups, _owners(animated), writer)
    return UserBones(parts, frozenset(bones))


def _taken_over(
    obj: Object, groups: dict[str, int], keyed: set[str], writer: PoseWriter | None
) -> set[str]:
    """The bones of each finger, or pair of eyes, of which the user has keyed or posed any."""
    bones, saved = obj.pose.bones, read_json(obj, "found_pose", {})
    touched = writer.turned_since(obj) if writer and obj.mode == "POSE" else set()
    posed = {
        group
        for name, group in groups.items()
        if (name in touched or name not in saved)
        and abs(bones[name].matrix_basis.to_quaternion().w) < POSED_W
    }
    # What the user has just posed stays as it is, and is not put back as it was found.
    if taken := [name for name, group in groups.items() if group in posed and name in saved]:
        write_json(obj, "found_pose", {name: saved[name] for name in saved if name not in taken})
    theirs = posed | {group for name, group in groups.items() if bone_path(name) in keyed}
    return {name for name, group in groups.items() if group in theirs}


def _owners(channels: Collection[Channel]) -> set[str]:
    """The data paths of the structs, such as bones, that these channels belong to."""
    return {path.rpartition(".")[0] for path, _ in channels}
