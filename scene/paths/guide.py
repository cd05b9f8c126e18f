"""The keyed Empty, in no scene, whose transform a character on a path copies by a constraint.

So the character's own keys and transform are never written, and Blender moves it with no handler.
"""

from typing import Any

import bpy
import numpy as np
from bpy.types import Constraint, Object

from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.maths.transforms import compose, decompose
from ..actions.keys import channelbag_of, new_action, rewrite_curve
from ..blender.stored import stored
from ..reading.motion_sources import path_constraint_of
from ..runtime import runtime

NAME = "Footfall Path"
SAME_SCALE = 1e-4  # the share by which a scale may vary and need no keys
SCALE_ROUNDING = 1e-6  # the share by which a guide's scale may be off and not be written again
CHANNELS = (
    *(("location", index) for index in range(3)),
    *(("rotation_quaternion", index) for index in range(4)),
)


def attach_guide(obj: Object) -> None:
    """Give a character a guide of its own, which stands where it does until keys are written."""
    own, constraint = stored(obj).path, path_constraint_of(obj)
    if constraint and owns_guide(obj):
        return
    guide = bpy.data.objects.new(f"{obj.name} Guide", None)
    guide.rotation_mode, guide.matrix_basis = "QUATERNION", obj.matrix_world
    data, action = guide.animation_data_create(), new_action(guide.name, guide.name)
    data.action, data.action_slot = action, action.slots[0]
    for path, index in CHANNELS:
        channelbag_of(action).fcurves.new(path, index=index)
    copying: Any = constraint or _add_path_constraint(obj)
    _replace_guide(own, guide)
    copying.target = guide


def detach_guide(obj: Object) -> None:
    """Remove a character's path constraint, and its guide unless another character uses it."""
    if constraint := path_constraint_of(obj):
        obj.constraints.remove(constraint)
    _replace_guide(stored(obj).path, None)


def owns_guide(obj: Object) -> bool:
    """Whether a character's guide is its own, or it is linked and can have no other.

    A duplicate starts with its original's guide, and a library override with its library's.
    """
    guide = stored(obj).path.guide
    alone = guide.is_editable and not guide.override_library and guide.users == 1
    return bool(alone or not obj.is_editable)


def guide_keys(matrices: Floats) -> Floats:
    """The (frames, 10) location, rotation and scale to key, rounded as Blender will store them."""
    location, rotation, scale = decompose(matrices)
    if np.allclose(scale, scale[0], SAME_SCALE, 0):
        scale[:] = scale[0]
    return np.hstack([location, quat.continuous(rotation), scale]).astype(np.float32)


def keyed_transforms(keys: Floats) -> Floats:
    """The (frames, 4, 4) matrices that Blender makes of rows of `guide_keys`."""
    location, rotation, scale = np.split(keys.astype(float), (3, len(CHANNELS)), axis=1)
    return compose(location, quat.unit(rotation), scale)


def write_guide(guide: Object, first: int, table: Floats) -> None:
    """Key a guide from this frame on with `guide_keys`, touching only the curves that differ."""
    scale = table[:, len(CHANNELS) :]
    action = guide.animation_data.action
    if changed := not np.allclose(guide.scale[:], scale[0], SCALE_ROUNDING, 0):
        guide.scale = scale[0]
    curves = channelbag_of(action).fcurves
    if len(curves) == len(CHANNELS) and (scale != scale[0]).any():
        for index in range(3):
            curves.new("scale", index=index)
    for curve, values in zip(curves, table.T, strict=False):
        changed |= rewrite_curve(curve, first, values)
    if changed:
        action.update_tag()
        guide.update_tag(refresh={"TIME"})
        runtime.revisions[action.session_uid] += 1


def _add_path_constraint(obj: Object) -> Constraint:
    constraint = obj.constraints.new("COPY_TRANSFORMS")
    constraint.name, constraint.show_expanded = NAME, False
    return constraint


def _replace_guide(own: Any, guide: Object | None) -> None:
    old, own.guide = own.guide, guide
    if old and old.is_editable and not old.users:
        action = old.animation_data and old.animation_data.action
        bpy.data.batch_remove([old, action] if action and action.users == 1 else [old])
