"""Works out, once for a rig, which bones take the pose and what part of the body each is."""

from dataclasses import replace

import numpy as np

from ..body.fingers import Fingers
from ..body.measure import Body
from ..errors import FootfallError
from ..maths import quaternions as quat
from ..maths.arrays import Ints
from ..maths.transforms import Placement
from ..pose.solve import Pose
from ..rig.binding import Binding
from ..rig.controls.evaluator import RigDefinition, RigEvaluator
from ..rig.controls.rigging import Rigging
from ..rig.roles import ROOT, SEGMENTS, Part
from ..rig.skeleton import Skeleton
from .apply import Retarget, retarget_pose

MIN_MOVE = 1e-4  # legs; a control that an arbitrary pose moves less needs no location

_STILL = Placement(np.zeros(1), np.zeros((1, 3)), quat.IDENTITY[None])
_ARBITRARY_POSE = Pose(
    quat.unit(np.random.default_rng(0).normal(size=(len(SEGMENTS) - 1, 1, 4))),
    np.ones((1, 3)),
    np.zeros(1, bool),
)


def build_retarget(
    skeleton: Skeleton,
    rigging: Rigging,
    binding: Binding,
    body: Body,
    fingers: Fingers,
    eyes: tuple[int, ...] = (),
) -> Retarget:
    """The `Retarget` for one rig: its rigging in body space, the bones to write and their parts."""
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
    retarget = Retarget(
        body,
        rigging,
        RigDefinition(in_body, rigging.constraints, anchors, rigging.root),
        bones=written,
        control_count=len(written),
        follows=(lower, upper, share),
        realigned={
            place: quat.multiply(axes[control.like], quat.inverse(axes[bone]))
            for place, (bone, control) in enumerate(controls.items())
            if control.like not in (-1, bone)
        },
        unbent={
            place: quat.rotate(to_body, control.unbent_about)
            for place, control in enumerate(controls.values())
            if control.unbent_about is not None
        },
        twists={
            place: replace(control.twist, axis=quat.rotate(to_body, control.twist.axis))
            for place, control in enumerate(controls.values())
            if control.twist
        },
        location_axes={bone: location_axes[bone] for bone in (rigging.mover, *anchors)},
    )
    return _with_fingers_and_parts(_prune(retarget), skeleton, binding, fingers, eyes)


def _with_fingers_and_parts(
    retarget: Retarget,
    skeleton: Skeleton,
    binding: Binding,
    fingers: Fingers,
    eyes: tuple[int, ...],
) -> Retarget:
    """The retarget with the fingers and the eyes added to its bones, and a part for every bone."""
    parts = _find_parts(retarget, binding)
    controls_of_fingers = [joint.control for joint in fingers.joints]
    parts[controls_of_fingers] = Part.FINGERS
    parts[list(eyes)] = Part.HEAD
    return replace(
        retarget,
        bones=[*retarget.bones, *controls_of_fingers, *eyes],
        eyes=eyes,
        fingers=fingers,
        finger_axes=skeleton.axes[[joint.bone for joint in fingers.joints]],
        parts=parts,
    )


def _prune(retarget: Retarget) -> Retarget:
    """The retarget less the anchors that move nothing, plus the bones that must be held at rest.

    An arbitrary pose shows which bones matter, and which are in place without being moved.
    """
    try:
        locations = retarget_pose(retarget, _ARBITRARY_POSE, _STILL, _STILL).locations[0]
        needed = _needed_by(retarget, retarget.bones)
    except RecursionError:
        raise FootfallError(
            "has bones that are parented in a different order from their roles. "
            "Correct the roles in the Rig panel."
        ) from None
    rigging, definition = retarget.rigging, retarget.definition
    moved = quat.length(locations) > MIN_MOVE * retarget.body.frame.leg
    keep = {bone for bone, is_moved in zip(retarget.bones, moved, strict=True) if is_moved}
    keep.add(rigging.mover)
    between = needed - rigging.controls.keys() - rigging.mechanical
    return replace(
        retarget,
        definition=replace(
            definition, anchors={b: a for b, a in definition.anchors.items() if b in keep}
        ),
        bones=retarget.bones + sorted(bone for bone in between if not rigging.constraints.on(bone)),
        location_axes={bone: axes for bone, axes in retarget.location_axes.items() if bone in keep},
    )


def _needed_by(retarget: Retarget, bones: list[int]) -> set[int]:
    """Every bone that has a say in where these `bones` stand."""
    turns = dict.fromkeys(retarget.rigging.controls, quat.IDENTITY[None])
    evaluator = RigEvaluator(retarget.definition, turns, _STILL, _STILL, {})
    for bone in bones:
        evaluator.head(bone)
        evaluator.unmoved(bone)
        evaluator.inherited(bone)
    return evaluator.visited - {-1, retarget.rigging.root}


def _find_parts(retarget: Retarget, binding: Binding) -> Ints:
    """The `Part` of every bone of the skeleton.

    Whatever the legs hang from is theirs, so that no other layer can move them.
    """
    controls = retarget.rigging.controls
    parts = np.array([follow.part for follow in binding.follows])
    for bone, control in controls.items():
        is_pole = control.follows.lower == ROOT and control.anchor
        parts[bone] = (
            controls.get(control.anchor.holder, control) if is_pole and control.anchor else control
        ).follows.part
    needed = [_needed_by(retarget, [b for b in controls if parts[b] == part]) for part in Part]
    for bone in retarget.bones[retarget.control_count :]:
        users = [part for part in Part if bone in needed[part]]
        parts[bone] = users[0] if len(users) == 1 else Part.TORSO
    parts[list(needed[Part.LEGS])] = Part.LEGS
    return parts
