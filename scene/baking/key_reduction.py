"""Drops keys for as long as the feet stay within a given distance of where they were."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...core.clips.reduction import needed_keys, slopes_of, through_keys
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.maths.transforms import transform_points
from ...core.rig.roles import pair
from ..actions.curves import CurveSet
from ..actions.keys import Keys
from ..blender.data_paths import bone_of
from ..blender.fcurves import Channel
from .recording import deformations
from .root_motion import travel_paths
from .subject import BakeRig

SHORTEST_LEVER = 0.5  # legs; a control may move more than the bones below it
STRAIGHT = 2e-6  # the share of its range by which travel may leave a line: a float's noise
ATTEMPTS = 6  # tries at staying within the allowed error, before every key is kept
FIRST_SHARE = 0.5  # the share of the allowed error that each property gets on the first try
TIGHTENING = 0.6  # what that share is multiplied by for each further try


def reduce_keys(
    bake_rig: BakeRig, curve_set: CurveSet, keys: Keys, allowed: float
) -> tuple[Keys, float]:
    """Return fewer keys, and the error at the feet, which is at most `allowed`. Armature units."""
    together: dict[str, list[Channel]] = defaultdict(list)
    for channel in (each for each in keys if len(keys[each]) > 1):
        together[channel[0]].append(channel)
    levers, exact, travel = _levers(bake_rig), _feet(bake_rig, curve_set), travel_paths(bake_rig)
    for attempt in range(ATTEMPTS):
        fewer, curves = dict(keys), dict(curve_set.curves)
        tolerance = allowed * FIRST_SHARE * TIGHTENING**attempt
        for path, channels in together.items():
            values = np.column_stack([keys[each][:, 1] for each in channels]).astype(float)
            if path in travel:
                slopes, within = None, STRAIGHT * max(np.ptp(values), 1)
            else:
                lever = 1 if path.endswith(".location") else levers[bone_of(path)]
                slopes = slopes_of(values)
                within = tolerance / lever / (1 + path.endswith("quaternion"))
            rows = needed_keys(values, slopes, within)
            curves |= zip(channels, through_keys(values, slopes, rows).T, strict=True)
            for place, each in enumerate(channels):
                sloped = [] if slopes is None else [slopes[rows, place]]
                fewer[each] = np.column_stack([keys[each][rows], *sloped]).astype(np.float32)
        error = float(quat.length(_feet(bake_rig, replace(curve_set, curves=curves)) - exact).max())
        if error <= allowed:
            return fewer, error
    return keys, 0.0


def _feet(bake_rig: BakeRig, curve_set: CurveSet) -> Floats:
    """Where the ankles and toes are on each frame of the curve set: (joints, T, 3)."""
    roles = (role for limb in ("foot", "toes") for role in pair(limb) if role in bake_rig.roles)
    moved = deformations(bake_rig, curve_set, [bake_rig.roles[role] for role in roles])
    heads = bake_rig.skeleton.heads
    return np.array([transform_points(each, heads[bone]) for bone, each in moved.items()])


def _levers(bake_rig: BakeRig) -> dict[str, float]:
    """How far each bone is from the furthest joint that it carries."""
    skeleton = bake_rig.skeleton
    levers = np.full(len(skeleton.names), SHORTEST_LEVER * bake_rig.body.frame.leg)
    for bone in range(len(levers)):
        line = list(skeleton.lineage(bone))
        reach = quat.length(skeleton.heads[line] - skeleton.heads[bone])
        levers[line] = np.maximum(levers[line], reach)
    return dict(zip(skeleton.names, levers.tolist(), strict=True))
