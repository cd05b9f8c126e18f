"""Reads an object's world matrix and animated channels at many frames, leaving the scene alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import FCurve, Object, Scene
from mathutils import Matrix

from ...core.errors import FootfallError
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.maths.transforms import compose
from ..blender.fcurves import (
    TRANSFORMS,
    Channel,
    driven_channels,
    playing_curves,
    plays_one_action,
    rotation_property,
)
from ..blender.scratch import scratch_scene
from .motion_sources import (
    carrier_moves,
    carriers,
    constraints_of,
    guide_of,
    lineage,
    path_constraint_of,
    prefix_of,
    rides_parent,
)

HUGE = 1e12  # no place or setting comes near this


@dataclass(frozen=True)
class Samples:
    """An object's world matrices and channel values, with one row for each sampled frame."""

    matrices: Floats  # (frames, 2, 4, 4), as `world_matrices` gives them
    values: dict[Channel, Floats]  # (frames,)

    def then(self, later: "Samples") -> "Samples":
        """These samples, followed by the later ones."""
        values = {key: np.append(each, later.values[key]) for key, each in self.values.items()}
        return Samples(np.concatenate([self.matrices, later.matrices]), values)


def world_matrices(evaluated: Object, root_control: str) -> list[Any]:
    """Two matrices from armature space to the world: with the root control's pose, and without."""
    both: list[Any] = [evaluated.matrix_world] * 2
    if root_control:
        root = evaluated.pose.bones[root_control]
        both[0] = both[0] @ root.matrix @ root.bone.matrix_local.inverted()
    return [[row[:] for row in matrix] for matrix in both]


def needs_scratch(obj: Object, root_control: str, channels: Collection[Channel]) -> bool:
    """Whether sampling takes Blender's own evaluation. Plain keys can be read from their curves."""
    guided = guide_of(obj) and obj
    for each in carriers(obj, root_control):
        constrained = each != guided and constraints_of(each)
        owner: Any = each.id_data
        data, paths = owner.animation_data, {prefix_of(each) + name for name in TRANSFORMS}
        if constrained or rides_parent(each) or (data and not plays_one_action(data)):
            return True
        if any(key[0] in paths or key in channels for key in driven_channels(owner)):
            return True
    return False


def sample(
    obj: Object,
    root_control: str,
    scene: Scene,
    frames: Sequence[int],
    channels: Collection[Channel],
    guided: Floats | None = None,
) -> Samples:
    """An object's matrices and channels at these frames.

    `guided` is (frames, 4, 4), and stands in for the keys of the guide of a character on a path.
    """
    if needs_scratch(obj, root_control, channels):
        return _step_a_copy(obj, root_control, scene, frames, channels, guided)
    guide = guide_of(obj)
    matrices = guided if guide and guided is not None else keyed_matrices(guide or obj, frames)
    carried = matrices
    if root_control:
        root = obj.pose.bones[root_control]
        rest = np.array(root.bone.matrix_local, float)
        carried = matrices @ rest @ _basis(root, frames) @ np.linalg.inv(rest)
    curves = _curves(obj)
    values = {key: _evaluate(curves[key], frames) for key in channels}
    return Samples(np.stack([carried, matrices], 1), values)


def keyed_matrices(obj: Object, frames: Sequence[float]) -> Floats:
    """An object's (frames, 4, 4) world matrices, from its own keys and its parents' alone."""
    matrices = np.eye(4)
    for each in lineage(obj):
        inverse = np.array(each.matrix_parent_inverse) if each.parent else np.eye(4)
        matrices = inverse @ _basis(each, frames) @ matrices
    return matrices


def _curves(obj: Object) -> dict[Channel, FCurve]:
    data = obj.animation_data
    curves = playing_curves(data.action, data.action_slot) if data else ()
    return {(curve.data_path, curve.array_index): curve for curve in curves}


def _evaluate(curve: FCurve, frames: Sequence[float]) -> Floats:
    return np.fromiter(map(curve.evaluate, frames), float, len(frames))


def _basis(carrier: Any, frames: Sequence[float]) -> Floats:
    """The (frames, 4, 4) local matrices of an object or a bone, from its keys."""
    curves, prefix = _curves(carrier.id_data), prefix_of(carrier)

    def read(name: str) -> Floats:
        values = np.tile(tuple(getattr(carrier, name)), (len(frames), 1))
        for index in range(values.shape[1]):
            if curve := curves.get((prefix + name, index)):
                values[:, index] = _evaluate(curve, frames)
        return values

    mode = carrier.rotation_mode
    rotation = quat.from_channels(read(rotation_property(mode)), mode)
    location, scale = read("location"), read("scale")
    if isinstance(carrier, Object):
        location, scale = location + read("delta_location"), scale * read("delta_scale")
        if mode != "AXIS_ANGLE":
            delta = quat.from_channels(read(f"delta_{rotation_property(mode)}"), mode)
            rotation = quat.multiply(delta, rotation)
    return compose(location, rotation, scale)


def _step_a_copy(
    obj: Object,
    root_control: str,
    scene: Scene,
    frames: Sequence[int],
    channels: Collection[Channel],
    guided: Floats | None,
) -> Samples:
    """Sample by having Blender evaluate a copy at each frame, in a scratch scene."""
    matrices, rows = [], []
    for each in scene.objects:
        if each.mode == "EDIT" and each.type == "CURVE":
            each.update_from_editmode()  # only the user's own scene sees a path being edited
    with scratch_scene(scene) as scratch:
        copy = scratch.copy(obj)
        root: Any = root_control and obj.pose.bones[root_control]
        if root and root.matrix_basis.is_identity and not carrier_moves(root):
            root_control = ""
        posed = root_control or any(path.startswith("pose.") for path, _ in channels)
        if obj.pose and not posed:
            for driver in list(copy.animation_data.drivers if copy.animation_data else ()):
                if driver.data_path.startswith("pose."):
                    copy.animation_data.drivers.remove(driver)
            copy.data = bpy.data.armatures.new("Footfall Scratch")  # bones cost far more to step
            scratch.made.append(copy.data)
        guide = None
        if guided is not None and (constraint := path_constraint_of(copy)):
            guide = constraint.target = scratch.add("Footfall Scratch", None)
            guide.rotation_mode = "QUATERNION"
        for row, frame in enumerate(frames):
            if guide:
                guide.matrix_basis = Matrix(guided[row].tolist())
            evaluated: Any = copy.evaluated_get(scratch.evaluate(frame))
            matrices.append(world_matrices(evaluated, root_control))
            values = (evaluated.path_resolve(path) for path, _ in channels)
            pairs = zip(values, channels, strict=True)
            rows.append([float(v if isinstance(v, int | float) else v[k]) for v, (_, k) in pairs])
    return Samples(np.array(matrices), dict(zip(channels, np.transpose(rows), strict=True)))


def check_finite(values: Floats, frames: range, what: str) -> None:
    """Raise an error that names `what` and the first frame at which a value is NaN or `HUGE`.

    Blender turns a driver's infinity into its largest number, which is of no more use.
    """
    if (bad := ~(np.abs(values.reshape(len(frames), -1)) < HUGE).all(1)).any():
        raise FootfallError(
            f"has {what} that is endless or not a number at frame {frames[bad.argmax()]}. "
            "Mend the key or driver that gives it."
        )
