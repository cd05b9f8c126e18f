"""Rig settings that would spoil the pose. They are held off while live, and given back after."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from bpy.types import Object

from ..blender.stored import read_json, write_json

STRETCH, CONSTRAINT, DRIVER = "STRETCH", "CONSTRAINT", "DRIVER"


class RigOverride(NamedTuple):
    kind: str
    bone: str
    detail: str = ""  # a constraint's name, or a driven property and its index, as "scale 0"


def muted_by_us(obj: Object, kind: str = CONSTRAINT) -> set[tuple[str, str]]:
    return {(each.bone, each.detail) for each in _saved(obj) if each.kind == kind}


def target_of(obj: Object, apply_overrides: RigOverride) -> tuple[Any, str, float]:
    """The struct, or None if it has gone, its property, and the value that it is held at."""
    bone: Any = obj.pose.bones.get(apply_overrides.bone)
    if not bone or apply_overrides.kind == STRETCH:
        return bone, "ik_stretch", 0.0
    if apply_overrides.kind == CONSTRAINT:
        return bone.constraints.get(apply_overrides.detail), "mute", True
    name, index = apply_overrides.detail.split()
    drivers = obj.animation_data and obj.animation_data.drivers
    return drivers and drivers.find(bone.path_from_id(name), index=int(index)), "mute", True


def apply_overrides(obj: Object, overrides: Iterable[RigOverride]) -> None:
    """Hold these, and give back any others."""
    saved, found = _saved(obj), {}
    for each in overrides:
        struct, name, value = target_of(obj, each)
        found[each] = saved.get(each, getattr(struct, name))
        if getattr(struct, name) != value:
            setattr(struct, name, value)
    for each in saved.keys() - found.keys():
        struct, name, _ = target_of(obj, each)
        if struct:
            setattr(struct, name, saved[each])
    if found != saved:
        write_json(obj, "holds", [[*each, value] for each, value in found.items()])


def _saved(obj: Object) -> dict[RigOverride, Any]:
    """What each was before it was held."""
    return {RigOverride(*each): value for *each, value in read_json(obj, "holds", [])}
