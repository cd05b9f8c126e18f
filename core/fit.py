"""Fits the pose to one rig's own bone channels."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from . import quaternions as quat
from .arrays import Floats, Ints
from .body import Body
from .errors import FootfallError
from .journey import Placement
from .rigging.controls import Rigging
from .rigging.mechanism import Machine, Mechanism
from .roles import SEGMENTS
from .skeleton import Skeleton

FOOT_TO_TOES = SEGMENTS.index("toes.L") - SEGMENTS.index("foot.L")


@dataclass(frozen=True)
class Fitting:
    rigging: Rigging
    machine: Machine
    leg: float  # armature units
    # The controls that are written, then the bones between them, which are held at rest.
    bones: list[int]
    turned: int  # how many of `bones` are controls
    follows: tuple[Ints, Ints, Floats]  # of every control, in the rigging's order
    realigned: dict[int, Floats]  # by place in that order
    unbent: dict[int, Floats]
    location_axes: dict[int, Floats]  # of each bone that is moved, in body space

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.machine.skeleton.names[bone] for bone in self.bones)

    @property
    def root_control(self) -> str:
        return self.machine.skeleton.names[self.rigging.root] if self.rigging.root >= 0 else ""


@dataclass(frozen=True)
class Channels:
    rotations: Floats  # (T, bones, 4)
    locations: Floats  # (T, bones, 3) in armature units


def plan_fitting(skeleton: Skeleton, rigging: Rigging, body: Body) -> Fitting:
    frame, controls = body.frame, rigging.controls
    to_body = quat.inverse(frame.rotation)
    axes = quat.multiply(to_body, skeleton.axes)
    anchors = {
        bone: replace(control.anchor, point=frame.to_body(control.anchor.point))
        for bone, control in controls.items()
        if control.anchor and not skeleton.connected[bone]
    }
    in_body = replace(skeleton, heads=frame.to_body(skeleton.heads), axes=axes)
    outer = np.vstack([axes, to_body])[list(skeleton.parents)]
    location_axes = np.where(skeleton.local_location[:, None], axes, outer)
    written = [bone for bone, control in controls.items() if control.written]
    lower, upper, share = map(
        np.array, zip(*(each.follows for each in controls.values()), strict=True)
    )
    fitting = Fitting(
        rigging,
        Machine(in_body, rigging.wiring, anchors, rigging.root),
        frame.leg,
        written,
        len(written),
        (lower, upper, share),
        {
            place: quat.multiply(axes[control.like], quat.inverse(axes[bone]))
            for place, (bone, control) in enumerate(controls.items())
            if control.like not in (-1, bone)
        },
        {
            place: quat.rotate(to_body, control.unbent_about)
            for place, control in enumerate(controls.values())
            if control.unbent_about is not None
        },
        {bone: location_axes[bone] for bone in (rigging.mover, *anchors)},
    )
    return _prune(fitting)


def fit_pose(
    fitting: Fitting, rotations: Floats, centre: Floats, root: Placement, armature: Placement
) -> Channels:
    """`rotations` and `centre` are a pose's. The placements differ only by a root control."""
    return _channels(fitting, _drive(fitting, rotations, centre, root, armature))


def _prune(fitting: Fitting) -> Fitting:
    """An arbitrary pose shows which bones matter, and which are in place without being moved."""
    random = np.random.default_rng(0)
    still = Placement(np.zeros(1), np.zeros((1, 3)), quat.IDENTITY[None])
    rotations = quat.unit(random.normal(size=(len(SEGMENTS) - 1, 1, 4)))
    try:
        mechanism = _drive(fitting, rotations, np.ones((1, 3)), still, still)
        moved = quat.length(_channels(fitting, mechanism).locations[0]) > 1e-4 * fitting.leg
        for bone in fitting.bones:
            mechanism.head(bone)
    except RecursionError:
        raise FootfallError(
            "has bones that are parented in a different order from their roles. "
            "Correct the roles in the Rig panel."
        ) from None
    rigging, machine = fitting.rigging, fitting.machine
    keep = {bone for bone, is_moved in zip(fitting.bones, moved, strict=True) if is_moved}
    keep.add(rigging.mover)
    between = mechanism.visited - rigging.controls.keys() - rigging.mechanical
    return replace(
        fitting,
        machine=replace(machine, anchors={b: a for b, a in machine.anchors.items() if b in keep}),
        bones=fitting.bones + sorted(bone for bone in between if not rigging.wiring.on(bone)),
        location_axes={bone: axes for bone, axes in fitting.location_axes.items() if bone in keep},
    )


def _drive(
    fitting: Fitting, rotations: Floats, centre: Floats, root: Placement, armature: Placement
) -> Mechanism:
    segments = np.concatenate([root.rotation[None], rotations])
    lower, upper, share = fitting.follows
    turns, shared = segments[lower], np.flatnonzero(share)
    turns[shared] = quat.blend(turns[shared], segments[upper[shared]], share[shared, None])
    for place, offset in fitting.realigned.items():
        turns[place] = quat.multiply(turns[place], offset)
    for place, axis in fitting.unbent.items():
        cosine = np.minimum(
            np.abs(quat.dot(turns[place], segments[lower[place] + FOOT_TO_TOES])), 1
        )
        unbend = np.column_stack([cosine, np.outer(-np.sqrt(1 - cosine**2), axis)])
        turns[place] = quat.multiply(turns[place], unbend)
    rigging = fitting.rigging
    mechanism = Mechanism(
        fitting.machine, dict(zip(rigging.controls, turns, strict=True)), armature, root
    )
    mechanism.carry(rigging.mover, rigging.thighs, centre)
    return mechanism


def _channels(fitting: Fitting, mechanism: Mechanism) -> Channels:
    skeleton, turned = fitting.machine.skeleton, fitting.bones[: fitting.turned]
    inherited, own = (
        np.array(list(map(read, turned))) for read in (mechanism.inherited, mechanism.turn)
    )
    local = quat.multiply(quat.inverse(inherited), own)
    local[..., 1:] = local[..., 1:] @ quat.to_matrix(skeleton.axes[turned])
    rotations = np.tile(quat.IDENTITY, (local.shape[1], len(fitting.bones), 1))
    rotations[:, : fitting.turned] = np.swapaxes(local * np.copysign(1, local[..., :1]), 0, 1)

    locations = np.zeros((*rotations.shape[:2], 3))
    for bone, rest_axes in fitting.location_axes.items():
        # A bone that does not inherit rotation still moves along its parent's axes.
        axes = quat.multiply(mechanism.turn(skeleton.parents[bone]), rest_axes)
        offset = mechanism.head(bone) - mechanism.unmoved(bone)
        locations[:, turned.index(bone)] = quat.rotate(quat.inverse(axes), offset) * fitting.leg
    return Channels(rotations, locations)
