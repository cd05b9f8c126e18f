"""Overrides rig settings that would spoil the pose while a character is live, and restores them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from bpy.types import Object

from ..blender.stored import read_json, write_json

STRETCH, CONSTRAINT, DRIVER = "STRETCH", "CONSTRAINT", "DRIVER"


class RigOverride(NamedTuple):
    """One setting that is turned off: a bone's IK stretch, a constraint or a driver."""

    kind: str
    bone: str
    detail: str = ""  # a constraint's name, or a driven property and its index, as "scale 0"


def muted_by_us(obj: Object, kind: str = CONSTRAINT) -> set[tuple[str, str]]:
    """The bone and the detail of each override of this kind that is in force."""
    return {(each.bone, each.detail) for each in _saved(obj) if each.kind == kind}


def target_of(obj: Object, override: RigOverride) -> tuple[Any, str, float]:
    """The struct that an override sets (None if it has gone), the property, and the value."""
    bone: Any = obj.pose.bones.get(override.bone)
    if not bone or override.kind == STRETCH:
        return bone, "ik_stretch", 0.0
    if override.kind == CONSTRAINT:
        return bone.constraints.get(override.detail), "mute", True
    name, index = override.detail.split()
    drivers = obj.animation_data and obj.animation_data.drivers
    return drivers and drivers.find(bone.path_from_id(name), index=int(index)), "mute", True


def apply_overrides(obj: Object, overrides: Iterable[RigOverride]) -> None:
    """Put these overrides in force, and restore the settings of any others."""
    saved, originals = _saved(obj), {}
    for each in overrides:
        struct, name, value = target_of(obj, each)
        originals[each] = saved.get(each, getattr(struct, name))
        if getattr(struct, name) != value:
            setattr(struct, name, value)
    for each in saved.keys() - originals.keys():
        struct, name, _ = target_of(obj, each)
        if struct:
            setattr(struct, name, saved[each])
    if originals != saved:
        write_json(obj, "holds", [[*each, value] for each, value in originals.items()])


def _saved(obj: Object) -> dict[RigOverride, Any]:
    """The overrides in force, each with the value that its setting had before."""
    return {RigOverride(*each): value for *each, value in read_json(obj, "holds", [])}
