"""Chooses how to drive a rig: by its controls if they take a trial pose, or else by its bones."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from bpy.types import Object, Scene

from ...core.body.fingers import find_fingers
from ...core.body.measure import Body, measure_body
from ...core.errors import FootfallError
from ...core.gait.calibration import Gait, fit_gait
from ...core.maths import quaternions as quat
from ...core.maths.arrays import FORWARD
from ...core.retarget.apply import Fitting
from ...core.retarget.rig_check import BROKEN, missed_bones, rehearse
from ...core.retarget.setup import plan_fitting
from ...core.rig.binding import bind
from ...core.rig.controls.constraints import Kind, Link, Wiring
from ...core.rig.controls.left_behind import at_middles, find_stragglers, to_take_over
from ...core.rig.controls.rigging import Rigging, drive_bones
from ...core.rig.controls.rigify import rigify_controls
from ...core.rig.controls.tracing import trace_controls
from ...core.rig.controls.twists import share_twists
from ...core.rig.frame import find_frame
from ...core.rig.roles import Roles
from ...core.rig.skeleton import Skeleton
from ..blender.arrays import gather
from ..blender.data_paths import SIZES
from ..blender.fcurves import driven_channels
from ..outfit.skin import read_evidence, read_skin
from ..reading.armature import bendy_handles
from .overrides import CONSTRAINT, DRIVER, STRETCH, Hold, muted_by_us, target_of
from .pose_writer import Layout
from .rig_check import try_out

MOST_TRIALS = 8


@dataclass(frozen=True)
class Measures:
    body: Body
    gait: Gait
    fitting: Fitting

    def holds(self, obj: Object, layout: Layout) -> list[Hold]:
        skeleton, rigging = self.fitting.machine.skeleton, self.fitting.rigging

        def ours(links: Iterable[Link]) -> Iterator[Link]:
            return (e for e in links if self.fitting.parts[e.bone] not in layout.released.parts)

        holds = [Hold(CONSTRAINT, skeleton.names[e.bone], e.name) for e in ours(rigging.muted)]
        # IK may lengthen a leg that has any stretch at all, whatever the rig's own slider says.
        for link in ours(rigging.wiring.links):
            if link.kind is Kind.IK and link.bone in rigging.controls:
                bones = list(skeleton.lineage(link.bone))[:2]
                holds += (Hold(STRETCH, skeleton.names[bone]) for bone in bones)
        return [*holds, *_drivers_on(obj, layout.names[: layout.placed])]


def measure_rig(
    obj: Object,
    scene: Scene,
    skeleton: Skeleton,
    roles: Roles,
    wiring: Wiring,
    meshes: list[Object],
    travels: bool,
) -> Measures:
    """If it `travels`, its root bone carries the journey, as a control rig's root always does."""
    skin = read_skin(obj, meshes, scene, skeleton, roles)
    watched = read_evidence(obj, meshes, skeleton, wiring).deforming
    watched = watched | np.isin(skeleton.names, bendy_handles(obj, watched))
    middles = at_middles(skeleton, roles, gather(obj.data.bones, "length"))
    binding = bind(skeleton, roles, skin.skinned)

    def measured(rigging: Rigging) -> Measures:
        rigging = share_twists(rigging, skeleton, roles, wiring)
        ahead = quat.rotate(find_frame(skeleton, roles).rotation, FORWARD)
        fingers = find_fingers(
            skeleton, roles, skin, ahead, partial(rigging.control_of, skeleton, wiring)
        )
        body = measure_body(skeleton, roles, binding, fingers.relax(skeleton, skin), rigging.hinges)
        fitting = plan_fitting(skeleton, rigging, binding, body, fingers)
        return Measures(body, fit_gait(body), fitting)

    def tried(measures: Measures, slack: float) -> tuple[list[int], list[int]]:
        """The role bones that miss a trial pose in Blender, and the deform bones left behind."""
        rehearsal, body = rehearse(measures.body, measures.gait, measures.fitting), measures.body
        holds = measures.holds(obj, Layout(obj, measures.fitting))
        posed = try_out(obj, scene, measures.fitting, holds, rehearsal.channels)
        return (
            missed_bones(rehearsal, body, skeleton, roles, posed, slack),
            find_stragglers(skeleton, middles, roles, watched, body.frame.leg, posed),
        )

    if has_controls := bool(drive_bones(skeleton, roles, binding, wiring).muted):
        # The animator's own controls are better to bake and polish, if they do what is asked.
        rigify = rigify_controls(skeleton, roles, wiring)
        with suppress(FootfallError):
            traced = measured(rigify or trace_controls(skeleton, roles, binding, wiring))
            if not any(tried(traced, 1)):
                return traced
    root, fixed = roles.get("root", -1), dict[int, int]()
    is_control = has_controls and skeleton.parents[root] < 0 and not skeleton.deforms[root]
    is_above = root in list(skeleton.lineage(binding.mover))[1:]
    root = root if (is_control and root != binding.mover) or (travels and is_above) else -1
    # Without constraints a rig does as it is told, unless a joint is connected to the wrong bone.
    connected = (each for each in binding.holders.items() if skeleton.connected[each[0]])
    is_plain = not wiring.links and all(up in skeleton.lineage(bone) for bone, up in connected)
    for _ in range(MOST_TRIALS):
        direct = measured(replace(drive_bones(skeleton, roles, binding, wiring), root=root))
        if is_plain:
            return direct
        missed, stragglers = tried(direct, BROKEN)
        if not (more := to_take_over(middles, binding, watched, missed + stragglers)):
            break
        binding = bind(skeleton, roles, skin.skinned, fixed := fixed | more)
    if missed:
        raise FootfallError(
            f'does not take a trial pose: "{skeleton.names[missed[0]]}" stays behind. Pick the '
            "bones that move its skin in the Rig panel, or disconnect that one from its parent."
        )
    return direct


def _drivers_on(obj: Object, names: tuple[str, ...]) -> Iterator[Hold]:
    drivers, ours = driven_channels(obj), muted_by_us(obj, DRIVER)
    for name in names if drivers or ours else ():
        path = obj.pose.bones[name].path_from_id()
        for channel, size in SIZES.items():
            for index in range(size):
                hold = Hold(DRIVER, name, f"{channel} {index}")
                if (f"{path}.{channel}", index) in drivers or (
                    hold[1:] in ours and target_of(obj, hold)[0]
                ):
                    yield hold
