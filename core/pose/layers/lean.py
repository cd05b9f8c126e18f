"""Leans the trunk with the pace, and up hills."""

from dataclasses import replace

import numpy as np

from ...maths.signals import clamp
from ...rig.roles import CHEST, PELVIS
from ...settings.body import LEAN
from ...settings.movement import RUN_LEAN
from ...settings.steps import SLOPE_LEAN
from ..tracks import PoseLayer, PoseTracks, PoseWindow

LEANS_UPHILL = np.radians(14)  # at a grade of 1
STRAIGHTENS = 0.4  # of the backward lean that many rest poses have, once walking
MAX_STRAIGHTENING = np.radians(4)


def lean_trunk(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Set `lean`, which has none of the stride's own rocking."""
    body, plan, settings = window.body, window.plan, window.settings
    times, phase = window.times, window.phase
    x, _, z = body.joints[CHEST] - body.joints[PELVIS]
    straighten = clamp(np.arctan2(-x, z) * STRAIGHTENS, 0, MAX_STRAIGHTENING)
    pitch = phase.mean(window.gait.curves.by_pace.lean) + straighten
    pitch += phase.running * settings.at(RUN_LEAN, times)
    pitch = pitch * np.maximum(phase.onward, 0)
    uphill = LEANS_UPHILL * settings.at(SLOPE_LEAN, times)
    pitch += uphill * clamp(plan.cadence.grade[window.rows], 0, 1) * phase.stepping
    lean = tracks.lean._replace(pitch=pitch + settings.at(LEAN, times))
    return replace(tracks, lean=lean)


TRUNK_LEAN = PoseLayer(lean_trunk)
