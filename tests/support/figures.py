"""Walks the mannequin through the core alone, and rebuilds its skin from the bone channels."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from footfall.core.body.fingers import Fingers
from footfall.core.body.measure import measure_body
from footfall.core.gait.calibration import calibrate_gait
from footfall.core.gait.human import HUMAN
from footfall.core.journey.cues import NO_CUES
from footfall.core.journey.targets import NO_TARGETS
from footfall.core.journey.trace import LOOK_AHEAD
from footfall.core.mannequin.figure import Proportions, build_figure
from footfall.core.maths import quaternions as quat
from footfall.core.maths.transforms import Placement
from footfall.core.plan.shot import ShotInput, plan_shot
from footfall.core.pose.solve import pose_shot
from footfall.core.retarget.apply import retarget_pose
from footfall.core.retarget.setup import build_retarget
from footfall.core.rig.binding import bind
from footfall.core.rig.controls.constraints import Constraints
from footfall.core.rig.controls.rigging import drive_bones
from footfall.core.rig.mapping.search import find_roles
from footfall.core.rig.skeleton import Skeleton, Skin
from footfall.core.settings import BY_PATH, Settings
from terrains import level

FPS = 60
LEG = 0.85  # metres: every figure is measured as if it had this leg
TICK = (LEG / 9.81) ** 0.5
UP = np.array([0.0, 0.0, 1.0])
ORDINARY = Proportions()
SHAPES = (
    ORDINARY,
    Proportions(legs=1.2, bulk=0.8, feet=0.85, arm_angle=0),
    Proportions(legs=0.85, bulk=1.25, feet=1.1, arm_angle=1.1),
)


def skeleton_of(bones):
    """From (name, parent, head) rows. Bone axes are random, as the core must not care."""
    names = tuple(name for name, _, _ in bones)
    yes = np.ones(len(names), bool)
    return Skeleton(
        names,
        tuple(names.index(parent) if parent else -1 for _, parent, _ in bones),
        np.array([head for _, _, head in bones], float),
        quat.unit(np.random.default_rng(1).normal(size=(len(names), 4))),
        ~yes,
        yes,
        yes,
        yes,
        yes,
    )


class Figure:
    def __init__(self, skeleton, skin):
        self.skeleton, self.skin = skeleton, skin
        self.roles = find_roles(skeleton, UP)
        binding = bind(skeleton, self.roles, skin.skinned)
        self.body = measure_body(skeleton, self.roles, binding, skin, {})
        self.gait = calibrate_gait(self.body, HUMAN)
        self.retarget = build_retarget(
            skeleton,
            drive_bones(skeleton, self.roles, binding, Constraints()),
            binding,
            self.body,
            Fingers(),
        )


@cache
def rest_pose(shape=ORDINARY):
    built = build_figure(shape)
    skeleton = skeleton_of([(bone.name, bone.parent, bone.head) for bone in built.bones])
    weights = []
    for part in built.parts:
        weights.append(np.zeros((len(part.surface.points), len(skeleton.names))))
        for name, share in part.weights.items():
            weights[-1][:, skeleton.index[name]] = share
    points = np.vstack([part.surface.points for part in built.parts])
    return skeleton, Skin(points, np.vstack(weights))


@cache
def mannequin(shape=ORDINARY):
    return Figure(*rest_pose(shape))


def course(seconds, speed, turn=0.0, bearing=0.0, fps=FPS):
    """Speed (m/s) and turn (degrees a second) are numbers or lists of (second, value)."""
    fine = np.arange(0, seconds + LOOK_AHEAD * TICK + 0.5, 1 / 1200)

    def over_time(value):
        return (
            np.interp(fine, *np.transpose(value)) if isinstance(value, list) else value + 0 * fine
        )

    yaw = np.radians(np.cumsum(over_time(turn))) / 1200
    place = np.cumsum(over_time(speed) * np.exp(1j * (yaw + np.radians(bearing)))) / 1200 / LEG
    times = np.arange(int(fine[-1] * fps)) / fps
    x, y, yaw = (np.interp(times, fine, each) for each in (place.real, place.imag, yaw))
    return Placement(times / TICK, np.column_stack([x, y, 0 * x]), quat.about_axis(quat.Z, yaw))


def named(**values):
    """Settings by their paths, with two underscores for a dot."""
    return {BY_PATH[path.replace("__", ".")]: value for path, value in values.items()}


def probe_of(height):
    """`height` takes and gives metres."""

    def probe(x, y, top, depth):
        found = float(height(x * LEG, y * LEG)) / LEG
        return found if top - depth <= found <= top else np.nan

    return probe


@dataclass
class Take:
    """Metres, one row a frame."""

    figure: Figure
    plan: object
    heads: np.ndarray
    turns: np.ndarray

    def joint(self, role):
        return self.heads[self.figure.roles[role]]

    def skin(self, chosen):
        figure = self.figure
        points, weights = (
            figure.body.frame.to_body(figure.skin.points[chosen]),
            figure.skin.weights[chosen],
        )
        posed = 0
        for bone in np.flatnonzero(weights.any(0)):
            offsets = (points - figure.retarget.definition.skeleton.heads[bone]) * LEG
            moved = offsets @ quat.to_matrix(self.turns[bone]).swapaxes(1, 2)
            posed = posed + weights[:, bone, None] * (self.heads[bone][:, None] + moved)
        return posed

    def sole(self, side):
        points = self.figure.skin.points
        return self.skin((points[:, 2] < 0.008) & ((points[:, 1] > 0) == (side == "L")))

    def knee(self, side):
        hip, knee, ankle = (
            self.joint(f"{limb}.{side}") for limb in ("upper_leg", "lower_leg", "foot")
        )
        thigh, shin = knee - hip, ankle - knee
        return np.arctan2(quat.length(np.cross(thigh, shin)), quat.dot(thigh, shin))

    @property
    def centre(self):
        return (self.joint("upper_leg.L") + self.joint("upper_leg.R")) / 2


def walk(
    figure,
    placement,
    frames,
    settings=None,
    height=level,
    face_travel=False,
    cues=NO_CUES,
    targets=NO_TARGETS,
):
    """`frames` is a slice of the placement."""
    body, gait, retarget, settings = (
        figure.body,
        figure.gait,
        figure.retarget,
        settings if isinstance(settings, Settings) else Settings(settings or {}, tick=TICK),
    )
    plan = plan_shot(
        body, gait, ShotInput(placement, face_travel), probe_of(height), settings, cues
    )
    placed = placement[frames]
    pose = pose_shot(body, gait, plan, settings, placed.times, targets)
    channels = retarget_pose(retarget, pose, placed, placed)

    skeleton = retarget.definition.skeleton
    heads, turns = {-1: placed.origin}, {-1: placed.rotation}
    for bone, parent in enumerate(skeleton.parents):
        axes, turn = skeleton.axes[bone], turns[parent]
        offset = skeleton.heads[bone] - (skeleton.heads[parent] if parent >= 0 else 0)
        if bone in retarget.bones:
            place = retarget.bones.index(bone)
            if place < retarget.placed_count:
                offset = offset + quat.rotate(axes, channels.locations[:, place]) / body.frame.leg
            turn = quat.chain(turn, axes, channels.rotations[:, place], quat.inverse(axes))
        heads[bone], turns[bone] = heads[parent] + quat.rotate(turns[parent], offset), turn
    return Take(
        figure, plan, np.array([*heads.values()][1:]) * LEG, np.array([*turns.values()][1:])
    )
