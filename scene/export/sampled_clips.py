"""Plays each clip on the user's own rig, and records where its bones go."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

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

AT_ONCE = 1000  # frames
MAX_POSES = 4_000_000  # frames times bones, each of which takes most of a kilobyte


@dataclass(frozen=True)
class SampledClip:
    name: str
    facts: ClipInfo
    measured: bool  # or else it is the user's own action, whose speed and contacts are not known
    curves: dict[str, Floats]  # of speed and distance, by name
    carried: Floats  # (game bones, T, 4, 4) from the rest pose in armature space to the world
    shapes: dict[Object, dict[str, Floats]]  # (T,) of each shape key of the meshes that play any


def frames_in(obj: Object, action: Action) -> range:
    return frames_of(source_in(obj, action))


def check_size(game: GameSkeleton, frames: int) -> None:
    if frames > (maximum := MAX_POSES // len(game.names)):
        raise FootfallError(
            f"has {frames:,} frames to export, and with its bones the most is {maximum:,}. "
            "Export fewer or shorter clips."
        )


def sample_clip(
    bake_rig: BakeRig, game: GameSkeleton, action: Action, shaped: list[Object]
) -> Job[SampledClip]:
    """`shaped` are the meshes whose shape keys are to be recorded too."""
    obj, metadata = bake_rig.obj, read_metadata(action)
    as_it_is = action == bake_state.current_clip(obj)
    source, frames = source_in(obj, action), frames_in(obj, action)

    def prepare(copy: Object, as_it_is: bool) -> None:
        if not as_it_is:
            data = copy.animation_data_create()
            data.use_nla &= not bake_state.bake_props(copy).in_strip
            data.action_blend_type, data.action_influence = "REPLACE", 1
            bake_state.bake_props(copy).in_strip = None
            assign(copy, *source)
        bake_state.restore_unkeyed(copy)

    parts, bones = [], np.array(game.sources)
    for first in range(0, len(frames), AT_ONCE):
        some = frames[first : first + AT_ONCE]
        world, moved = record(bake_rig, some, bones.tolist(), partial(prepare, as_it_is=as_it_is))
        moved[bones < 0] = np.eye(4)
        check_finite(world, some, "a place")
        check_finite(moved.swapaxes(0, 1), some, "a pose")
        parts.append(world @ moved)
        yield (first + len(some)) / len(frames)
    facts = ClipInfo("take", "OBJECT", frames[0], frames[-1], bake_rig.frame_rate)
    measured = metadata is not None and (metadata.facts.first, metadata.facts.last) == (
        frames[0],
        frames[-1],
    )
    facts = metadata.facts if measured else replace(facts, loop=action.use_cyclic)
    hurried = {SPEED: bake_rig.frame_rate / facts.frame_rate, DISTANCE: 1}  # since it was baked
    facts = replace(facts, frame_rate=bake_rig.frame_rate)
    found = (channelbag_of(action).fcurves.find(path) for path in (SPEED, DISTANCE) if measured)
    curves = {
        curve.data_path[2:-2]: np.array(list(map(curve.evaluate, frames)))
        * hurried[curve.data_path]
        for curve in found
        if curve
    }
    on_timeline = (as_it_is or measured) and facts.kind == "take"
    shapes = _record_shapes(
        bake_rig, shaped, frames, partial(prepare, as_it_is=as_it_is), on_timeline
    )
    return SampledClip(action.name, facts, measured, curves, np.concatenate(parts, 1), shapes)


def _record_shapes(
    bake_rig: BakeRig,
    meshes: list[Object],
    frames: range,
    prepare: Callable[[Object], None],
    on_timeline: bool,
) -> dict[Object, dict[str, Floats]]:
    """Drivers follow any clip. Keys are on the scene's frames, so play only `on_timeline`."""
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
            values, copy.data = (
                shape_values(copy, scratch.evaluate(0)),
                scratch.keep(copy.data.copy()),
            )
            keys = copy.data.shape_keys
            keys.animation_data.action, keys.animation_data.use_nla = None, False
            keys.key_blocks.foreach_set("value", values)
        rows = [
            [shape_values(copies[e], graph) for e in meshes]
            for graph in map(scratch.evaluate, frames)
        ]
    return {
        each: {
            block.name: values * (not block.mute)
            for block, values in zip(
                each.data.shape_keys.key_blocks, np.transpose(table), strict=True
            )
        }
        for each, table in zip(meshes, zip(*rows, strict=True), strict=True)
    }
