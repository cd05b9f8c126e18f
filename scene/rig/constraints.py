"""Reads a rig's bone constraints."""

from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter, itemgetter
from typing import Any

from bpy.types import Object, PoseBone

from ...core.rig.controls.constraints import BoneConstraint, ConstraintKind, Constraints
from ...core.rig.skeleton import Skeleton
from ..reading.switches import switched_paths
from .overrides import muted_by_us

KINDS = {
    "COPY_TRANSFORMS": ConstraintKind.TRANSFORMS,
    "COPY_ROTATION": ConstraintKind.ROTATION,
    "COPY_LOCATION": ConstraintKind.LOCATION,
    "DAMPED_TRACK": ConstraintKind.TRACK,
    "STRETCH_TO": ConstraintKind.TRACK,
}
# A constraint with any other value for one of these does something that the core does not model.
PLAIN = {
    **dict.fromkeys(("use_x", "use_y", "use_z"), True),
    **dict.fromkeys(("invert_x", "invert_y", "invert_z", "use_offset"), False),
    "mix_mode": "REPLACE",
    "head_tail": 0,
    "track_axis": "TRACK_Y",
}
SHARED_SPACES = {"WORLD", "POSE"}


def read_constraints(obj: Object, skeleton: Skeleton) -> Constraints:
    """A rig's bone constraints as the user left them: one that Footfall has muted counts as on."""
    ours, switched = muted_by_us(obj), switched_paths(obj)
    return Constraints(
        tuple(
            each
            for bone in obj.pose.bones
            for constraint in bone.constraints
            if (constraint.influence > 0 or _switch(constraint, "influence", switched))
            and (constraint.enabled or (bone.name, constraint.name) in ours)
            for each in _translate(obj, skeleton, bone, constraint, switched)
        )
    )


def _switch(struct: Any, name: str, switched: set[str]) -> str:
    """The data path of an influence or a weight if it is among the `switched`, or else ""."""
    return path if switched and (path := struct.path_from_id(name)) in switched else ""


@cache
def _plain_form(kind: Any) -> tuple[Callable[[Any], Any], Any]:
    """A getter of the `PLAIN` properties that a kind of constraint has, and their plain values."""
    plain = {name: value for name, value in PLAIN.items() if name in kind.properties}
    return attrgetter(*plain), itemgetter(*plain)(plain)


def _translate(
    obj: Object, skeleton: Skeleton, bone: PoseBone, constraint: Any, switched: set[str]
) -> Iterator[BoneConstraint]:
    """Translate one of Blender's constraints into none, one or several of the core's."""

    def bone_index(target: Object | None, name: str) -> int:
        return skeleton.index.get(name, -1) if target == obj else -1

    which = constraint.name, skeleton.index[bone.name]
    influence, kind = constraint.influence, constraint.type
    switch = _switch(constraint, "influence", switched)
    if kind == "ARMATURE":
        if any(_switch(each, "weight", switched) for each in constraint.targets):
            # One target at a time is on, which is how parents are switched.
            for each in constraint.targets:
                parent = bone_index(each.target, each.subtarget)
                weight_path = _switch(each, "weight", switched)
                if parent >= 0 and (weight_path or each.weight):
                    yield BoneConstraint(
                        *which, ConstraintKind.PARENT, parent, each.weight, switch=weight_path
                    )
            return
        parents = [bone_index(e.target, e.subtarget) for e in constraint.targets if e.weight > 0]
        if parents:
            single = len(parents) == 1 and parents[0] >= 0
            form = ConstraintKind.PARENT if single else ConstraintKind.OTHER
            yield BoneConstraint(*which, form, parents[0], influence, switch=switch)
        return
    target = bone_index(getattr(constraint, "target", None), getattr(constraint, "subtarget", ""))
    if kind == "IK":
        # Rigify keeps a second IK constraint for its pole target, and switches between the two.
        iks = (each for each in (constraint, *bone.constraints) if each.type == "IK")
        poled: Any = next((each for each in iks if each.pole_target), constraint)
        free = [k for k, axis in enumerate("xyz") if not getattr(bone, f"lock_ik_{axis}")]
        yield BoneConstraint(
            *which,
            ConstraintKind.IK,
            target,
            chain=constraint.chain_count if constraint.use_tail else -constraint.chain_count,
            pole=bone_index(poled.pole_target, poled.pole_subtarget),
            pole_angle=poled.pole_angle,
            hinge=free[0] if len(free) == 1 else -1,
        )
        return
    spaces = {constraint.owner_space, constraint.target_space}
    plain = target >= 0 and kind in KINDS and (spaces <= SHARED_SPACES or spaces == {"LOCAL"})
    if plain:
        read, values = _plain_form(constraint.bl_rna)
        plain = read(constraint) == values
    form = KINDS[kind] if plain else ConstraintKind.OTHER
    yield BoneConstraint(*which, form, target, influence, spaces == {"LOCAL"}, switch)
