"""Plays each clip on the user's own rig, and records where its bones go."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Action, Object

from ...core.clips.game_skeleton import GameSkeleton
from ...core.clips.metadata import ClipInfo
from ...core.errors import FootfallError
from ...core.maths.arrays import Floats
from ..actions import bake_state
from ..actions.keys import channelbag_of
from ..actions.metadata import read_metadata
from ..baking.bake import source_in
from ..baking.from_action import frames_of
from ..baking.recording import record
from ..baking.root_motion import DISTANCE, SPEED
from ..baking.subject import BakeRig
from ..blender.copies import copy_together
from ..blender.jobs import Job
from ..blender.rollback import assign
from ..blender.scratch import scratch_scene
from ..reading.sampling import check_finite
from .shape_keys import shape_values

BLOCK_FRAMES = 1000  # frames that are recorded at once
MAX_POSES = 4_000_000  # frames times bones, each of which takes most of a kilobyte


@dataclass(frozen=True)
class SampledClip:
    """Where one clip puts each exported bone and shape key, on every frame."""

    name: str
    info: ClipInfo
    measured: bool  # false for the user's own action, whose speed and contacts are not known
    curves: dict[str, Floats]  # the speed and distance curves, by name
    carried: Floats  # (game bones, T, 4, 4) from the rest pose in armature space to the world
    shapes: dict[Object, dict[str, Floats]]  # by mesh and shape key, its (T,) values


def frames_in(obj: Object, action: Action) -> range:
    """The frames that the action covers when this object plays it."""
    return frames_of(source_in(obj, action))


def check_size(game: GameSkeleton, frames: int) -> None:
    """Raise an error if this many frames of these bones would take too much memory."""
    if frames > (maximum := MAX_POSES // len(game.names)):
        raise FootfallError(
            f"has {frames:,} frames to export, and with its bones the most is {maximum:,}. "
            "Export fewer or shorter clips."
        )


def sample_clip(
    bake_rig: BakeRig, game: GameSkeleton, action: Action, shaped: list[Object]
) -> Job[SampledClip]:
    """Play the action on a copy of the rig, and record `game`'s bones on each of its frames.

    `shaped` are the meshes whose shape keys are to be recorded too.
    """
    obj, metadata = bake_rig.obj, read_metadata(action)
    is_playing = action == bake_state.current_clip(obj)
    source, frames = source_in(obj, action), frames_in(obj, action)

    def prepare(copy: Object) -> None:
        if not is_playing:
            data = copy.animation_data_create()
            data.use_nla &= not bake_state.bake_props(copy).in_strip
            data.action_blend_type, data.action_influence = "REPLACE", 1
            bake_state.bake_props(copy).in_strip = None
            assign(copy, *source)
        bake_state.restore_unkeyed(copy)

    parts, bones = [], np.array(game.sources)
    for first in range(0, len(frames), BLOCK_FRAMES):
        block = frames[first : first + BLOCK_FRAMES]
        world, moved = record(bake_rig, block, bones.tolist(), prepare)
        moved[bones < 0] = np.eye(4)
        check_finite(world, block, "a place")
        check_finite(moved.swapaxes(0, 1), block, "a pose")
        parts.append(world @ moved)
        yield (first + len(block)) / len(frames)
    info = ClipInfo("take", "OBJECT", frames[0], frames[-1], bake_rig.frame_rate)
    ends = frames[0], frames[-1]
    measured = metadata is not None and (metadata.facts.first, metadata.facts.last) == ends
    info = metadata.facts if measured else replace(info, loop=action.use_cyclic)
    curves = (
        _travel_curves(action, frames, bake_rig.frame_rate / info.frame_rate) if measured else {}
    )
    info = replace(info, frame_rate=bake_rig.frame_rate)
    on_timeline = (is_playing or measured) and info.kind == "take"
    shapes = _record_shapes(bake_rig, shaped, frames, prepare, on_timeline)
    return SampledClip(action.name, info, measured, curves, np.concatenate(parts, 1), shapes)


def _travel_curves(action: Action, frames: range, speed_up: float) -> dict[str, Floats]:
    """A baked action's speed and distance curves on these frames, by name.

    `speed_up` is the scene's frame rate over the one that the action was baked at.
    """
    return {
        path[2:-2]: np.array(list(map(curve.evaluate, frames))) * factor
        for path, factor in ((SPEED, speed_up), (DISTANCE, 1))
        if (curve := channelbag_of(action).fcurves.find(path))
    }


def _record_shapes(
    bake_rig: BakeRig,
    meshes: list[Object],
    frames: range,
    prepare: Callable[[Object], None],
    on_timeline: bool,
) -> dict[Object, dict[str, Floats]]:
    """Record the values of the meshes' shape keys on each frame.

    Their drivers follow any clip. Their keys are on the scene's frames, so play only `on_timeline`.
    """
    if not meshes:
        return {}
    with scratch_scene(bake_rig.scene) as scratch:
        copies = copy_together([bake_rig.obj, *meshes], scratch.keep)
        for copy in copies.values():
            scratch.scene.collection.objects.link(copy)
            copy.hide_viewport = False
            copy.modifiers.clear()
        prepare(copies[bake_rig.obj])
        for copy in () if on_timeline else map(copies.get, meshes):
            values = shape_values(copy, scratch.evaluate(0))
            copy.data = scratch.keep(copy.data.copy())
            keys = copy.data.shape_keys
            keys.animation_data.action, keys.animation_data.use_nla = None, False
            keys.key_blocks.foreach_set("value", values)
        graphs = map(scratch.evaluate, frames)
        rows = [[shape_values(copies[each], graph) for each in meshes] for graph in graphs]
    shapes = {}
    for mesh, table in zip(meshes, zip(*rows, strict=True), strict=True):
        columns = zip(mesh.data.shape_keys.key_blocks, np.transpose(table), strict=True)
        shapes[mesh] = {block.name: column * (not block.mute) for block, column in columns}
    return shapes
