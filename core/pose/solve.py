"""Runs the layers over a window of the plan, then solves the legs at the times that are wanted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..body import leg_ik
from ..body.measure import Body
from ..body.soft_ik import soften
from ..gait.calibration import Gait
from ..journey.targets import NO_TARGETS, Targets
from ..maths import quaternions as quat
from ..maths.arrays import Amount, Bools, Floats
from ..maths.signals import lerp, sample_spline, smoothstep
from ..plan.footsteps import Plan
from ..settings import Settings
from ..settings.body import TWIST_BONES
from ..settings.steps import BONE_STRETCH, KNEES_OUT, SOFT_LEGS
from .arm_fk import arm_rotations, limb_rotations
from .arm_ik import HandGoal, hand_goal
from .feet.goals import Feet
from .feet.stances import GroundCache
from .layers import POSE_LAYERS
from .tracks import (
    BASE_REACH,
    Angles,
    Arms,
    HandTrack,
    PoseInput,
    PoseLayer,
    PoseTracks,
    PoseWindow,
    Spine,
    rest_tracks,
    rotations_of,
)

MAX_MARGIN = 15  # ticks; a render reads targets this far ahead, so the layers must fit within it
STRAIN = 0.001  # legs by which a foot may be out of reach before that is reported
HANGING_SOFTNESS = 0.028  # of a leg whose foot gives way to the hips
HANGS_FROM = 0.01  # the `hanging` from which a foot wholly does so
SOFTENS_IN = 0.25  # of a swing, from each end


@dataclass(frozen=True)
class Pose:
    """The body at some times, in the plan's space. Retargeting takes the hands to their goals."""

    rotations: Floats  # (segments but the root, T, 4) each one's turn from the rest pose
    centre: Floats  # (T, 3) between the hip joints
    strained: Bools  # (T,) a leg cannot reach its foot
    dip: Amount = 0  # (T,) how far the hips are lowered so that the legs can
    leg_sizes: Floats | None = None  # (2, T) the factor by which each has grown
    hands: tuple[HandGoal, ...] = ()
    finger_curl: Amount = 0
    finger_trail: Amount = 0  # (2, T) more bend at the knuckles
    twist_share: Amount = 0
    eyes: Amount = 0  # (2, T) their yaw and pitch, from the head's


def pose_shot(
    body: Body,
    gait: Gait,
    plan: Plan,
    settings: Settings,
    times: Floats,
    targets: Targets = NO_TARGETS,
    cache: GroundCache | None = None,
    layers: Sequence[PoseLayer] = POSE_LAYERS,
) -> Pose:
    """The pose at these rising times. It is the same whichever others are asked for with them."""
    shot = PoseInput(body, gait, plan, settings, targets, (times[0], times[-1]))
    layers = [layer for layer in layers if layer.needed(shot)]
    margin = margin_of(layers, shot)
    first, stop = plan.journey.times.searchsorted((times[0] - margin, times[-1] + margin)).tolist()
    window = PoseWindow(body, gait, plan, settings, targets, shot.span, slice(first, stop))
    tracks = rest_tracks(window, cache or GroundCache())
    for layer in layers:
        tracks = layer.apply(tracks, window)
    return _solve(tracks, window, times)


def margin_of(layers: Sequence[PoseLayer], shot: PoseInput) -> float:
    """Ticks to pose either side of those that are wanted. Each layer reads the one before it."""
    return BASE_REACH + sum(layer.reach_in(shot) for layer in layers)


def _solve(tracks: PoseTracks, window: PoseWindow, times: Floats) -> Pose:
    body, settings = window.body, window.settings

    def sampled(track: Floats | Sequence[Floats] | Sequence[Angles]) -> Floats:
        return sample_spline(np.asarray(track), window.times[0], times)

    x, y, z, dip, heading, arm_heading = sampled(
        [*tracks.pelvis.position, tracks.pelvis.dip, window.heading, window.arm_heading]
    )
    pelvis, *others = (Angles(*each) for each in sampled([tracks.pelvis.angles, *tracks.spine]))
    spine, centre = Spine(*others), np.column_stack([x, y, z])
    trunk = rotations_of(pelvis, *spine)
    hips_rotation, _, chest_rotation, *_ = trunk

    arms = Arms(*sampled(tracks.arms._replace(spread=tracks.arms.spread + tracks.arm_clearance)))
    limbs = limb_rotations(arms, arm_heading, spine.chest)
    hands = tuple(
        hand_goal(side, path(times), HandTrack(*map(sampled, tracks.hands[side])), settings, times)
        for side, path in enumerate(window.targets.hands)
        if path and side in tracks.hands
    )

    feet, hips = tracks.feet.at(times), leg_ik.hip_joints(body, centre, hips_rotation)
    ankles = feet.ankle + tracks.ankle_shifts.at(times) if tracks.ankle_shifts else feet.ankle
    ankles, sizes = _let_hang(body, hips, ankles, feet), None
    strained = (quat.length(ankles - hips) > leg_ik.leg_span(body, 0) + STRAIN).any(0)
    if settings.uses(SOFT_LEGS):
        ankles, sizes = _soften_swings(body, hips, ankles, feet.swing, settings, times)
    knees = leg_ik.aim_knees(feet.yaw, heading, settings.at(KNEES_OUT, times))
    rotations = (
        trunk,
        *arm_rotations(body, arms, limbs, chest_rotation),
        *leg_ik.solve_legs(body, hips, ankles, knees),
        feet.foot,
        feet.toes,
    )
    return Pose(
        np.concatenate(rotations),
        centre,
        strained,
        dip,
        sizes,
        hands,
        sampled(tracks.finger_curl) if np.ptp(tracks.finger_curl) else tracks.finger_curl[0],
        arms.finger_trail,
        settings.at(TWIST_BONES, times),
        sampled(tracks.eyes),
    )


def _let_hang(body: Body, hips: Floats, ankles: Floats, feet: Feet) -> Floats:
    """The ankles, with those that are `hanging` drawn in to where the legs can reach them."""
    if not np.any(feet.hanging):
        return ankles
    distance = quat.length(ankles - hips) / leg_ik.leg_span(body, 0)
    reached = soften(distance, HANGING_SOFTNESS, 0)[0] / distance
    return lerp(hips, ankles, lerp(1, reached, smoothstep(feet.hanging, 0, HANGS_FROM))[..., None])


def _soften_swings(
    body: Body, hips: Floats, ankles: Floats, swing: Floats, settings: Settings, times: Floats
) -> tuple[Floats, Floats]:
    """The ankles that the legs reach at their own length, and the factors by which they grow."""
    distance = quat.length(ankles - hips) / leg_ik.leg_span(body, 0)
    softness, stretch = settings.at(SOFT_LEGS, times), settings.at(BONE_STRETCH, times)
    reached, grown = soften(distance, softness, stretch)
    airborne = smoothstep(np.minimum(swing, 1 - swing), 0, SOFTENS_IN)
    softened = lerp(hips, ankles, lerp(1, reached / distance, airborne)[..., None])
    return softened, lerp(1, grown, airborne)
