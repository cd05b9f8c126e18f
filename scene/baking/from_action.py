"""Reads any action, such as imported motion capture, as a motion to be given root motion."""

from math import ceil, floor

import numpy as np

from ...core.clips.contacts import find_contacts, lowest_nearby
from ...core.errors import FootfallError
from ...core.maths.transforms import transform_points
from ..actions.curves import CurveSet, Motion, Source
from ..blender.fcurves import playing_curves
from ..reading.sampling import check_finite, sample
from ..reading.units import units_of
from .recording import deformations
from .subject import BakeRig

NEAR_FLOOR = 0.15  # legs; feet this near to a likely floor are taken to be on it
FRAME_SLACK = 0.01  # frames by which keys that were imported in seconds may miss a whole frame


def frames_of(source: Source) -> range:
    """The action's own frame range if it has one, or else the range of the slot's keys."""
    action, curves = source[0], playing_curves(*source)
    if not curves:
        raise FootfallError(f'has no keys in "{action.name}". Choose another action.')
    ends = [action.frame_range[:]] if action.use_frame_range else [c.range()[:] for c in curves]
    return range(floor(np.min(ends) + FRAME_SLACK), ceil(np.max(ends) - FRAME_SLACK) + 1)


def motion_from_action(bake_rig: BakeRig, source: Source, frames: range) -> Motion:
    """Read the action, which the object must be playing, as a motion with floor and contacts."""
    obj, roles, heads = bake_rig.obj, bake_rig.roles, bake_rig.skeleton.heads
    curve_set = CurveSet(frames, {}, source)
    world = sample(obj, "", bake_rig.scene, frames, ()).matrices[:, 1]
    check_finite(world, frames, "a place")
    units = units_of(obj, bake_rig.scene, bake_rig.body, world[0])
    leg = units.leg
    feet = [
        [roles.get(f"{limb}.{side}", roles[f"foot.{side}"]) for limb in ("foot", "toes")]
        for side in "LR"
    ]
    moved = deformations(bake_rig, curve_set, sorted({*feet[0], *feet[1]}))
    points = np.array(
        [[transform_points(world @ moved[bone], heads[bone]) for bone in each] for each in feet]
    )
    check_finite(np.moveaxis(points, 2, 0), frames, "a pose")
    at_rest = bake_rig.body.frame.to_body(heads[np.array(feet)])[..., 2:] * leg
    soles = (points[..., 2] - at_rest).min((0, 1))
    soles[0] = soles[:2][-1]  # a capture often opens on a T-pose, at no particular height
    soles = lowest_nearby(soles, bake_rig.frame_rate)
    likely = transform_points(world[0], bake_rig.body.frame.origin)[2], 0.0
    ground = next((each for each in likely if abs(each - soles[0]) < NEAR_FLOOR * leg), soles[0])
    contacts = find_contacts(points / leg, bake_rig.frame_rate)
    return Motion(curve_set, world, units.leg_metres / leg, soles - soles[0] + ground, contacts)
