"""Which bones Footfall leaves to the user: those layered off, and fingers that are theirs."""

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

POSED_ANGLE = radians(3)  # a finger joint turned further than this has been posed
POSED_W = cos(POSED_ANGLE / 2)  # the W of a quaternion that turns by that angle


def find_user_bones(
    obj: Object, retarget: Retarget, animated: Collection[Channel], writer: PoseWriter | None
) -> UserBones:
    """The parts whose layer is off, their bones, driven spare bones, and the user's fingers."""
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
    if retarget.fingers.joints:
        bones |= _user_fingers(obj, retarget, _owners(animated), writer)
    return UserBones(parts, frozenset(bones))


def _user_fingers(
    obj: Object, retarget: Retarget, keyed: set[str], writer: PoseWriter | None
) -> set[str]:
    """The bones of every finger that has any joint keyed or posed by the user."""
    names, bones = retarget.definition.skeleton.names, obj.pose.bones
    saved = read_json(obj, "found_pose", {})
    fingers = {names[joint.control]: joint.finger for joint in retarget.fingers.joints}
    touched = writer.turned_since(obj) if writer and obj.mode == "POSE" else set()
    posed = {
        finger
        for name, finger in fingers.items()
        if (name in touched or name not in saved)
        and abs(bones[name].matrix_basis.to_quaternion().w) < POSED_W
    }
    # A finger that the user has just posed stays as it is, and is not put back as it was found.
    if taken := [name for name, finger in fingers.items() if finger in posed and name in saved]:
        write_json(obj, "found_pose", {name: saved[name] for name in saved if name not in taken})
    theirs = posed | {finger for name, finger in fingers.items() if bone_path(name) in keyed}
    return {name for name, finger in fingers.items() if finger in theirs}


def _owners(channels: Collection[Channel]) -> set[str]:
    """The data paths of the structs, such as bones, that these channels belong to."""
    return {path.rpartition(".")[0] for path, _ in channels}
