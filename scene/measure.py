"""Measures an armature once, and shares the result among all that are alike."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ..core import quaternions as quat
from ..core.arrays import FORWARD
from ..core.binding import bind
from ..core.body import Body, find_frame, measure_body
from ..core.errors import FootfallError
from ..core.fingers import find_fingers
from ..core.fit import Fitting
from ..core.fitting import plan_fitting
from ..core.gait import Gait, fit_gait
from ..core.mapping.anatomy import check_anatomy
from ..core.rehearsal import rehearse, went_well
from ..core.rigging.controls import Rigging, drive_bones
from ..core.rigging.rigify import rigify_controls
from ..core.rigging.tracing import trace_controls
from ..core.rigging.twists import share_twists
from ..core.rigging.wiring import Kind, Link, Wiring
from ..core.roles import Roles, pair
from ..core.skeleton import Skeleton
from .animation import driven_channels
from .baking.stamp import plays_conversion
from .channels import SIZES, Layout
from .holds import CONSTRAINT, DRIVER, STRETCH, Hold, muted_by_us, target_of
from .rig import read_skeleton
from .skin import body_meshes, read_skin, skin_key
from .trial import try_out
from .wiring import read_wiring

MOST_KEPT = 256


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


_kept: OrderedDict[Any, Measures] = OrderedDict()


def forget() -> None:
    _kept.clear()


def measure(obj: Object, names: dict[str, str], outfit: list[Object], scene: Scene) -> Measures:
    """`names` maps roles to bones."""
    skeleton = read_skeleton(obj)
    wiring = read_wiring(obj, skeleton)
    parts = (getattr(skeleton, each.name) for each in fields(skeleton))
    shape = (each.tobytes() if isinstance(each, np.ndarray) else each for each in parts)
    meshes = body_meshes(obj, outfit, (names.get(role, "") for role in pair("foot")))
    travels = plays_conversion(obj)
    key = (
        *shape,
        wiring.switched(dict.fromkeys(wiring.switches, 0)),
        travels,
        *sorted(names.items()),
        *(e for m in meshes for e in skin_key(m, obj)),
    )
    if key not in _kept:
        _kept[key] = _measure(
            obj, scene, skeleton, _resolve(skeleton, names), wiring, meshes, travels
        )
        if len(_kept) > MOST_KEPT:
            _kept.popitem(last=False)
    _kept.move_to_end(key)
    return _kept[key]


def _measure(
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

    direct = drive_bones(skeleton, roles, binding, wiring)
    if direct.muted:
        # The animator's own controls are better to bake and polish, if they do what is asked.
        rigging = rigify_controls(skeleton, roles, wiring) or trace_controls(
            skeleton, roles, binding, wiring
        )
        with suppress(FootfallError):
            traced = measured(rigging)
            rehearsal = rehearse(traced.body, traced.gait, traced.fitting)
            holds = traced.holds(obj, Layout(obj, traced.fitting))
            posed = try_out(obj, scene, traced.fitting, holds, rehearsal.channels)
            if went_well(rehearsal, traced.body, skeleton, roles, posed):
                return traced
    root = roles.get("root", -1)
    if travels and root in list(skeleton.lineage(direct.mover))[1:]:
        direct = replace(direct, root=root)
    return measured(direct)


def _resolve(skeleton: Skeleton, names: dict[str, str]) -> Roles:
    for role, name in names.items():
        if name not in skeleton.index:
            raise FootfallError(
                f'has no bone called "{name}" for its {role}. '
                "Pick one in the Rig panel, or press Set Up."
            )
    roles = {role: skeleton.index[name] for role, name in names.items()}
    check_anatomy(skeleton, roles)
    return roles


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
