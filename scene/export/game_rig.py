"""The copy that is exported: plain bones at a scale of 1, with each clip on an NLA track."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import NlaTrack, Object
from mathutils import Matrix

from ...core.clips.game_skeleton import EVEN, GameSkeleton, game_skeleton, own_transforms
from ...core.clips.root_children import Transform, rest_matrix
from ...core.clips.root_motion import RootPath
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.maths.transforms import compose, decompose, transform_points, twist_about_up
from ..actions.curves import Curves, transform_curves
from ..actions.keys import STILL, Keys, new_action, write_keys
from ..baking.subject import BakeRig
from ..blender.arrays import gather
from ..blender.jobs import finish
from ..blender.scratch import Scratch
from .sampled_clips import SampledClip
from .skins import Outfit, copy_skins

NEAR_ORIGIN = 0.15  # legs; a rig whose own origin is this near to being under its hips keeps it
UNMOVED = 2e-5  # legs; a bone that moves less than this gets no location keys
ROOT_LENGTH = 0.2  # legs from the root bone's head to its tail
# The names of bones that are there to hang things on.
SOCKET = re.compile(r"^(?!MCH|ORG|VIS).*(socket(?!.*eye)|attach|weapon|holster)", re.IGNORECASE)


def _turn(axis: int, degrees: float) -> Floats:
    return compose(np.zeros((1, 3)), quat.about_axis(axis, np.radians([degrees]))).round()[0]


FACING_FRONT, Y_UP = _turn(quat.Z, -90), _turn(quat.X, -90)


@dataclass(frozen=True)
class ExportSpace:
    """How the copy is laid out so that the exporter leaves its root with no turn or scale."""

    units_a_metre: float
    stored_y_up: bool  # the copy's data has Y up, and its object turns that back
    root_y_up: bool  # the root bone rests with its own Y axis up


@dataclass(frozen=True)
class GameRig:
    """The copy that is exported: its armature, its skins and its clips."""

    rig: Object
    skins: dict[Object, Object]  # each copy, by its original
    tracks: list[NlaTrack]  # one for each clip
    scaled: bool  # whether any clip scales a bone


def is_control_rig(obj: Object) -> bool:
    """Whether any of the armature's bones has a constraint."""
    return any(bone.constraints for bone in obj.pose.bones)


def bones_for_game(bake_rig: BakeRig, outfit: Outfit) -> GameSkeleton:
    """Choose the bones to export: a control rig's deform bones, role bones and sockets.

    A plain rig keeps every bone, since those that move no skin are its sockets.
    """
    obj, skeleton = bake_rig.obj, bake_rig.skeleton
    kept = set(range(len(skeleton.names)))
    if is_control_rig(obj):
        kept = {*np.flatnonzero(skeleton.deforms).tolist(), *bake_rig.roles.values()}
        kept |= {skeleton.index[name] for name in (*outfit.sockets, *_sockets(bake_rig, kept))}
    return game_skeleton(skeleton, _root(bake_rig), kept, bake_rig.body.frame.leg)


def _sockets(bake_rig: BakeRig, kept: set[int]) -> Iterator[str]:
    """The bones of a control rig that only ride on the body, and so are there to hang things on."""
    obj, skeleton = bake_rig.obj, bake_rig.skeleton
    constraints = [each for bone in obj.pose.bones for each in bone.constraints]
    parts = (each for own in constraints for each in (own, *getattr(own, "targets", ())))
    used = {getattr(each, name, "") for each in parts for name in ("subtarget", "pole_subtarget")}
    for bone, name in enumerate(skeleton.names):
        posed, parent = obj.pose.bones[name], skeleton.parents[bone]
        is_idle = not (posed.constraints or skeleton.children[bone] or name in used)
        rides = parent in kept and parent != _root(bake_rig) and not posed.custom_shape
        if SOCKET.search(name) or (is_idle and rides):
            yield name


def make_game_rig(
    scratch: Scratch,
    bake_rig: BakeRig,
    game: GameSkeleton,
    worn: list[Object],
    sampled_clips: list[SampledClip],
    space: ExportSpace,
    at_origin: bool,
) -> GameRig:
    """Build the copy in the scratch scene, with `game`'s bones, the `worn` skins and the clips.

    With `at_origin` every clip starts at the origin, as generated and in-place clips always do.
    """
    obj, skeleton = bake_rig.obj, bake_rig.skeleton
    size = bake_rig.scene.unit_settings.scale_length * space.units_a_metre
    own_size = size * float(decompose(sampled_clips[0].carried[0, 0])[2].mean())
    placed = np.diag([own_size] * 3 + [1]) @ FACING_FRONT @ np.linalg.inv(bake_rig.from_body)
    anchor = transform_points(placed, bake_rig.anchor) * (1, 1, 0)
    leg = bake_rig.body.frame.leg * own_size
    if np.linalg.norm(anchor) < NEAR_ORIGIN * leg:
        placed[:3, 3] -= anchor
        anchor *= 0
    # Blender's FBX importer connects hips that stand exactly over the root, and loses their sway.
    placed[1, 3] += UNMOVED * leg
    anchor[1] += UNMOVED * leg

    storing = Y_UP if space.stored_y_up else np.eye(4)
    rests = storing @ placed @ np.array([rest_matrix(skeleton, bone) for bone in game.sources])
    rests[0] = storing @ (Y_UP.T if space.root_y_up else np.eye(4))
    lengths = [obj.data.bones[bone].length * own_size for bone in game.sources[1:]]
    rig = _add_rig(scratch, game, compose(*decompose(rests)[:2]), [ROOT_LENGTH * leg, *lengths])
    rig.matrix_world = Matrix(storing.T.tolist())
    rests = gather(rig.data.bones, "matrix_local", 4, 4).swapaxes(1, 2).astype(float)
    rests = rests[list(map(rig.data.bones.find, game.names))]

    clips = []
    for sampled in sampled_clips:
        moved = np.diag([size] * 3 + [1]) @ sampled.carried @ np.linalg.inv(placed)
        yaw = twist_about_up(quat.from_transform(moved[0]))
        moved[0] = RootPath(transform_points(moved[0], anchor), yaw).matrices
        if at_origin or sampled.info.kind != "take" or sampled.info.root_motion == "IN_PLACE":
            moved = np.linalg.inv(moved[0, 0]) @ moved
        poses = storing @ moved @ storing.T @ rests[:, None]
        clips.append(own_transforms(game.parents, rests, poses, not is_control_rig(obj)))

    deforming = {name for name in game.names if name in obj.data.bones}
    deforming = {name for name in deforming if obj.data.bones[name].use_deform}
    skins = copy_skins(
        scratch, obj, worn, bake_rig.scene, skeleton, storing @ placed, deforming, game.names[0]
    )
    for skin in skins.values():
        deform: Any = skin.modifiers.new("Armature", "ARMATURE")
        skin.parent = deform.object = rig
    # The tracks come last, since evaluating the skins would leave the bones as the clips have them.
    tracks = _add_tracks(scratch, rig, game, clips, UNMOVED * leg)
    return GameRig(rig, skins, tracks, any(map(_is_scaled, clips)))


def add_shape_tracks(scratch: Scratch, game_rig: GameRig, sampled_clips: list[SampledClip]) -> None:
    """Add an NLA track of shape key curves for each clip, to each skin that plays any.

    A track has the name of its clip, by which the glTF exporter joins the two.
    """
    for obj in sampled_clips[0].shapes.keys() & game_rig.skins.keys():
        keys: Any = game_rig.skins[obj].data.shape_keys
        for sampled in sampled_clips if keys else ():
            blocks = keys.key_blocks[1:]
            curves = {(e.path_from_id("value"), 0): sampled.shapes[obj][e.name] for e in blocks}
            # The exporter wants every shape key of a mesh keyed on the same frames.
            frames = np.arange(max(sampled.carried.shape[1], 2))
            table = {
                channel: np.column_stack([frames, values.take(frames, mode="clip")]).astype("f")
                for channel, values in curves.items()
            }
            track = _add_track(scratch, keys, table)
            track.name = track.strips[0].name = sampled.name


def _is_scaled(transforms: Iterable[Transform]) -> bool:
    return any(np.abs(each.scale - 1).max() > EVEN for each in transforms)


def _root(bake_rig: BakeRig) -> int:
    """The bone to export as the root, or -1.

    The deform bone that copies a root control stands for it, and keeps its own name.
    """
    in_role = bake_rig.roles.get("root", -1)
    return in_role if bake_rig.root >= 0 and in_role >= 0 else bake_rig.root


def _add_rig(scratch: Scratch, game: GameSkeleton, rests: Floats, lengths: list[float]) -> Object:
    rig = scratch.add("Footfall Scratch", bpy.data.armatures.new("Footfall Scratch"))
    with scratch.as_context(rig):
        bpy.ops.object.mode_set(mode="EDIT")
        bones: list[Any] = []
        rows = zip(game.names, game.parents, rests, lengths, strict=True)
        for name, parent, rest, length in rows:
            bone = rig.data.edit_bones.new(name)
            bones.append(bone)
            bone.tail, bone.parent = (0, length, 0), bones[parent] if parent >= 0 else None
            bone.matrix = Matrix(rest.tolist())
        bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def _add_tracks(
    scratch: Scratch, rig: Object, game: GameSkeleton, clips: list[list[Transform]], unmoved: float
) -> list[NlaTrack]:
    """Add a track for each clip. All key the same channels, so none inherits another's values."""
    curves: list[Curves] = [{} for _ in clips]
    for name, versions in zip(game.names, zip(*clips, strict=True), strict=True):
        moves = name == game.names[0] or max(np.abs(v.location).max() for v in versions) > unmoved
        scaled = _is_scaled(versions)
        for own, (location, rotation, scale) in zip(curves, versions, strict=True):
            own |= transform_curves(
                rig.pose.bones[name],
                location if moves else None,
                rotation,
                scale if scaled else None,
            )
    return [_add_track(scratch, rig, _keys_in_step(own)) for own in curves]


def _add_track(scratch: Scratch, owner: Any, keys: Keys) -> NlaTrack:
    action = scratch.keep(new_action("Footfall Scratch", owner.name, id_type=owner.id_type))
    finish(write_keys(action, keys, {path for path, _ in keys}))
    track = owner.animation_data_create().nla_tracks.new()
    strip = track.strips.new("Clip", 0, action)
    strip.action_slot, strip.extrapolation = action.slots[0], "NOTHING"
    return track


def _keys_in_step(curves: Curves) -> Keys:
    """Keys on the same frames for all the channels of each property.

    The glTF exporter plays the scene for any property whose channels are keyed differently. A still
    property gets two keys, since a clip lasts only as long as its keys do.
    """
    moving = {path for (path, _), values in curves.items() if np.ptp(values) > STILL}
    keys = {}
    for channel, values in curves.items():
        frames = np.arange(len(values)) if channel[0] in moving else [0, max(len(values) - 1, 1)]
        shown = values if channel[0] in moving else values[[0, 0]]
        keys[channel] = np.column_stack([frames, shown]).astype(np.float32)
    return keys
