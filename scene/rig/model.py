"""Chooses how to drive a rig: by its controls if they take a trial pose, or else by its bones."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from bpy.types import Object, Scene

from ...core.body.eyes import find_eyes
from ...core.body.fingers import find_fingers
from ...core.body.measure import Body, measure_body
from ...core.errors import FootfallError
from ...core.gait.calibration import Gait, calibrate_gait
from ...core.gait.curves import GaitCurves
from ...core.gait.human import HUMAN
from ...core.maths import quaternions as quat
from ...core.maths.arrays import FORWARD, LEFT
from ...core.retarget.apply import Retarget
from ...core.retarget.rig_check import BROKEN_SLACK, make_trial_poses, missed_bones
from ...core.retarget.setup import build_retarget
from ...core.rig.binding import bind
from ...core.rig.controls.constraints import BoneConstraint, ConstraintKind, Constraints
from ...core.rig.controls.left_behind import (
    bones_to_take_over,
    find_left_behind,
    with_heads_at_middles,
)
from ...core.rig.controls.rigging import Rigging, drive_bones
from ...core.rig.controls.rigify import rigify_controls
from ...core.rig.controls.tracing import trace_controls
from ...core.rig.controls.twists import share_twists
from ...core.rig.frame import find_body_frame
from ...core.rig.roles import Roles
from ...core.rig.skeleton import Skeleton
from ..blender.arrays import gather
from ..blender.data_paths import SIZES
from ..blender.fcurves import driven_channels
from ..outfit.skin import read_evidence, read_skin
from ..reading.armature import bendy_handles
from .overrides import CONSTRAINT, DRIVER, STRETCH, RigOverride, muted_by_us, target_of
from .pose_writer import PoseWriter
from .rig_check import evaluate_trial_poses

MAX_TRIALS = 8  # rounds of trial poses, each taking over the bones that the last left behind


@dataclass(frozen=True)
class RigModel:
    """All that is measured of a rig. Every armature that is alike shares one."""

    body: Body
    retarget: Retarget
    _gaits: dict[GaitCurves, Gait] = field(default_factory=dict, init=False, compare=False)

    def gait(self, curves: GaitCurves) -> Gait:
        """The gait that these curves give when calibrated to this body."""
        if curves not in self._gaits:
            self._gaits[curves] = calibrate_gait(self.body, curves)
        return self._gaits[curves]

    def overrides(self, obj: Object, writer: PoseWriter) -> list[RigOverride]:
        """The constraints, IK stretch and drivers to turn off on the bones that are written."""
        skeleton, rigging = self.retarget.definition.skeleton, self.retarget.rigging

        def ours(constraints: Iterable[BoneConstraint]) -> Iterator[BoneConstraint]:
            parts, user_parts = self.retarget.parts, writer.user_bones.parts
            return (each for each in constraints if parts[each.bone] not in user_parts)

        muted = ours(rigging.muted)
        overrides = [RigOverride(CONSTRAINT, skeleton.names[e.bone], e.name) for e in muted]
        # IK may lengthen a leg that has any stretch at all, whatever the rig's own slider says.
        for constraint in ours(rigging.constraints.links):
            if constraint.kind is ConstraintKind.IK and constraint.bone in rigging.controls:
                bones = list(skeleton.lineage(constraint.bone))[:2]
                overrides += (RigOverride(STRETCH, skeleton.names[bone]) for bone in bones)
        return [*overrides, *_drivers_on(obj, writer.names[: writer.placed_count])]


def measure_rig(
    obj: Object,
    scene: Scene,
    skeleton: Skeleton,
    roles: Roles,
    constraints: Constraints,
    meshes: list[Object],
    travels: bool,
) -> RigModel:
    """Measure a rig's body from its skeleton and meshes, and choose how to drive its bones.

    If `travels` is set, the root bone carries the journey, as a control rig's root always does.
    """
    skin = read_skin(obj, meshes, scene, skeleton, roles)
    deforming = read_evidence(obj, meshes, skeleton, constraints).deforming
    deforming = deforming | np.isin(skeleton.names, bendy_handles(obj, deforming))
    middles = with_heads_at_middles(skeleton, roles, gather(obj.data.bones, "length"))
    binding = bind(skeleton, roles, skin.skinned)

    def measured(rigging: Rigging) -> RigModel:
        rigging = share_twists(rigging, skeleton, roles, constraints)
        ahead, left = quat.rotate(
            find_body_frame(skeleton, roles).rotation, np.array([FORWARD, LEFT])
        )
        control_of = partial(rigging.control_of, skeleton, constraints)
        fingers = find_fingers(skeleton, roles, skin, ahead, control_of)
        body = measure_body(skeleton, roles, binding, fingers.relax(skeleton, skin), rigging.hinges)
        retarget = build_retarget(
            skeleton, rigging, binding, body, fingers, find_eyes(skeleton, roles, left, control_of)
        )
        return RigModel(body, retarget)

    def failed_bones(model: RigModel, slack: float) -> tuple[list[int], list[int]]:
        """The role bones that miss a trial pose in Blender, and the deform bones left behind."""
        trial, body = make_trial_poses(model.body, model.gait(HUMAN), model.retarget), model.body
        overrides = model.overrides(obj, PoseWriter(obj, model.retarget))
        posed = evaluate_trial_poses(obj, scene, model.retarget, overrides, trial.channels)
        return (
            missed_bones(trial, body, skeleton, roles, posed, slack),
            find_left_behind(skeleton, middles, roles, deforming, body.frame.leg, posed),
        )

    if has_controls := bool(drive_bones(skeleton, roles, binding, constraints).muted):
        # The animator's own controls are better to bake and polish, if they do what is asked.
        rigify = rigify_controls(skeleton, roles, constraints)
        with suppress(FootfallError):
            traced = measured(rigify or trace_controls(skeleton, roles, binding, constraints))
            if not any(failed_bones(traced, 1)):
                return traced
    root, fixed = roles.get("root", -1), dict[int, int]()
    is_control = has_controls and skeleton.parents[root] < 0 and not skeleton.deforms[root]
    is_above = root in list(skeleton.lineage(binding.mover))[1:]
    root = root if (is_control and root != binding.mover) or (travels and is_above) else -1
    # Without constraints a rig does as it is told, unless a joint is connected to the wrong bone.
    connected = (each for each in binding.holders.items() if skeleton.connected[each[0]])
    is_plain = not constraints.links and all(up in skeleton.lineage(bone) for bone, up in connected)
    for _ in range(MAX_TRIALS):
        direct = measured(replace(drive_bones(skeleton, roles, binding, constraints), root=root))
        if is_plain:
            return direct
        missed, left_behind = failed_bones(direct, BROKEN_SLACK)
        if not (more := bones_to_take_over(middles, binding, deforming, missed + left_behind)):
            break
        binding = bind(skeleton, roles, skin.skinned, fixed := fixed | more)
    if missed:
        raise FootfallError(
            f'does not take a trial pose: "{skeleton.names[missed[0]]}" stays behind. Pick the '
            "bones that move its skin in the Rig panel, or disconnect that one from its parent."
        )
    return direct


def _drivers_on(obj: Object, names: tuple[str, ...]) -> Iterator[RigOverride]:
    """An override for each driver on these bones' transforms, muted by Footfall or not."""
    drivers, ours = driven_channels(obj), muted_by_us(obj, DRIVER)
    for name in names if drivers or ours else ():
        path = obj.pose.bones[name].path_from_id()
        for channel, size in SIZES.items():
            for index in range(size):
                override = RigOverride(DRIVER, name, f"{channel} {index}")
                if (f"{path}.{channel}", index) in drivers or (
                    override[1:] in ours and target_of(obj, override)[0]
                ):
                    yield override
