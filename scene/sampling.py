"""Reads an object's world matrix and animated channels at many frames, leaving the scene alone."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import FCurve, Object, Scene

from ..core import quaternions as quat
from ..core.arrays import Floats
from .animation import (
    TRANSFORMS,
    Channel,
    driven_channels,
    playing_curves,
    plays_one_action,
    rotation_property,
)
from .movement import constraints_of, lineage, rides_parent
from .scratch import scratch_scene


@dataclass(frozen=True)
class Samples:
    matrices: Floats  # (frames, 4, 4)
    values: dict[Channel, Floats]  # (frames,)

    def then(self, later: "Samples") -> "Samples":
        values = {key: np.append(each, later.values[key]) for key, each in self.values.items()}
        return Samples(np.concatenate([self.matrices, later.matrices]), values)


def needs_scratch(obj: Object, channels: Collection[Channel]) -> bool:
    """Plain keys can be read from their curves. Anything else takes Blender's own evaluation."""
    for each in lineage(obj):
        data = each.animation_data
        if constraints_of(each) or rides_parent(each) or (data and not plays_one_action(data)):
            return True
        if any(key[0] in TRANSFORMS or key in channels for key in driven_channels(each)):
            return True
    return False


def sample(obj: Object, scene: Scene, frames: range, channels: Collection[Channel]) -> Samples:
    if needs_scratch(obj, channels):
        return _step_a_copy(obj, scene, frames, channels)
    matrices = np.eye(4)
    for each in lineage(obj):
        inverse = np.array(each.matrix_parent_inverse) if each.parent else np.eye(4)
        matrices = inverse @ _basis(each, frames) @ matrices
    curves = _curves(obj)
    return Samples(matrices, {key: _evaluate(curves[key], frames) for key in channels})


def _curves(obj: Object) -> dict[Channel, FCurve]:
    data = obj.animation_data
    curves = playing_curves(data.action, data.action_slot) if data else ()
    return {(curve.data_path, curve.array_index): curve for curve in curves}


def _evaluate(curve: FCurve, frames: range) -> Floats:
    return np.fromiter(map(curve.evaluate, frames), float, len(frames))


def _basis(obj: Object, frames: range) -> Floats:
    curves = _curves(obj)

    def read(path: str) -> Floats:
        values = np.tile(tuple(getattr(obj, path)), (len(frames), 1))
        for index in range(values.shape[1]):
            if curve := curves.get((path, index)):
                values[:, index] = _evaluate(curve, frames)
        return values

    mode = obj.rotation_mode
    rotation = quat.from_channels(read(rotation_property(mode)), mode)
    if mode != "AXIS_ANGLE":
        delta = quat.from_channels(read(f"delta_{rotation_property(mode)}"), mode)
        rotation = quat.multiply(delta, rotation)
    basis = np.tile(np.eye(4), (len(frames), 1, 1))
    basis[:, :3, :3] = quat.to_matrix(rotation) * (read("scale") * read("delta_scale"))[:, None]
    basis[:, :3, 3] = read("location") + read("delta_location")
    return basis


def _step_a_copy(
    obj: Object, scene: Scene, frames: range, channels: Collection[Channel]
) -> Samples:
    matrices, rows = [], []
    for each in scene.objects:
        if each.mode == "EDIT" and each.type == "CURVE":
            each.update_from_editmode()  # only the user's own scene sees a path being edited
    with scratch_scene(scene) as scratch:
        copy = scratch.copy(obj)
        if not any(path.startswith("pose.") for path, _ in (*channels, *driven_channels(obj))):
            copy.data = bpy.data.armatures.new("Footfall Scratch")  # bones cost far more to step
            scratch.made.append(copy.data)
        for frame in frames:
            evaluated: Any = copy.evaluated_get(scratch.evaluate(frame))
            matrices.append([row[:] for row in evaluated.matrix_world])
            values = (evaluated.path_resolve(path) for path, _ in channels)
            rows.append(
                [
                    value if isinstance(value, float) else value[index]
                    for value, (_, index) in zip(values, channels, strict=True)
                ]
            )
    return Samples(np.array(matrices), dict(zip(channels, np.transpose(rows), strict=True)))
