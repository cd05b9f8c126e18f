"""Where a character looks of its own accord: about it as it waits, and down at stairs."""

from dataclasses import replace

import numpy as np

from ...maths.arrays import Floats
from ...maths.signals import GRID, clamp, delay, smoothstep
from ...settings.movement import GLANCES, LIVELINESS
from ...settings.steps import WATCH_STEPS
from ...settings.weight import TURN_LEAD
from ..tracks import PoseLayer, PoseTracks, PoseWindow

SHARES = 0.05, 0.15, 0.55, 1  # of a glance, from the waist to the head
GLANCE_PERIODS, AIM_PERIODS = np.array([19.0, 31.3, 47.9]), np.array([41.0, 67.3])  # ticks
GLANCES_AT = 0.27, 0.42  # the wandering signal's sizes over which the head turns aside
GLANCE, GLANCE_VARIES = np.radians([19, 9])
GLANCE_PITCH = np.radians(6)
WATCHES = 0.3, 3.5  # ticks ahead, between which a change in the floor's grade is watched
WORTH_WATCHING = 0.1, 0.36  # changes of grade over which it comes to be
AT_STEPS, GOING_DOWN = np.radians([20, 12])

EYES_LEAD = 0.5  # ticks before the head
EYES_GO_FURTHER = 0.3  # of the head's turn from the chest
EYE_LIMITS = np.radians([[32], [22]])  # of yaw and pitch


def glance(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Turn `spine` for a glance aside, or down."""
    settings, times, plan = window.settings, window.times, window.plan
    yaw = pitch = np.zeros(len(times))
    waiting = 1 - window.phase.stepping
    waiting = smoothstep(waiting) * settings.at(LIVELINESS, times) * settings.at(GLANCES, times)
    if waiting.any():
        urge, aim = (
            settings.waves("glance", GLANCE_PERIODS, times),
            settings.waves("aim", AIM_PERIODS, times),
        )
        aside = smoothstep(np.abs(urge), *GLANCES_AT) * np.minimum(waiting, GLANCES.maximum)
        yaw = np.sign(urge) * aside * (GLANCE + GLANCE_VARIES * aim)
        pitch = aside * GLANCE_PITCH * (0.4 - aim * np.sign(urge))
    here, ahead = (plan.journey.at(plan.cadence.grade, times + each) for each in WATCHES)
    down = AT_STEPS * smoothstep(np.abs(ahead - here), *WORTH_WATCHING)
    down = np.hypot(down, GOING_DOWN * smoothstep(-here, *WORTH_WATCHING))
    pitch = pitch + down * settings.at(WATCH_STEPS, times) * window.phase.stepping
    return replace(tracks, spine=tracks.spine.turned(SHARES, yaw, pitch))


def lead_with_eyes(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Set `eyes` to where the head is about to point."""
    head, chest = tracks.spine.head, tracks.spine.chest
    lead = window.settings.at(TURN_LEAD, window.times)
    yaw, pitch = (delay(each, -EYES_LEAD * lead) - each for each in (head.yaw, head.pitch))
    further = np.array([head.yaw - window.facing, np.maximum(head.pitch - chest.pitch, 0)])
    return replace(
        tracks, eyes=within_sockets([yaw, pitch] + EYES_GO_FURTHER * further * clamp(lead, 0, 1))
    )


def within_sockets(eyes: Floats) -> Floats:
    """(2, G) these yaws and pitches, eased into what an eye can do. Small ones are unchanged."""
    return eyes / (1 + (eyes / EYE_LIMITS) ** 6) ** (1 / 6)


GAZE = PoseLayer(glance)
EYES = PoseLayer(lead_with_eyes, lambda shot: EYES_LEAD * shot.settings.span(TURN_LEAD)[1] + GRID)
