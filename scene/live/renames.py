"""Keeps what is stored under a bone's name with that bone when it is renamed."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from zlib import crc32

import bpy
import numpy as np
from bpy.types import Object

from ..actions import bake_state
from ..blender.arrays import gather
from ..blender.stored import read_json, stored, write_json
from ..motion.targets import TARGETS, rig_of

BoneChecksums = Mapping[str, int]  # each bone in order, with a checksum of where it rests
ROW = 24  # bytes of one bone's head and tail


def follow_renames(obj: Object) -> None:
    """Blender reports no rename, so the bones are compared with those that were last seen."""
    own, bones = stored(obj), obj.data.bones
    ends = np.hstack([gather(bones, end, 3) for end in ("head_local", "tail_local")])
    text = _bone_checksums(tuple(bones.keys()), (ends.round(4) + 0).tobytes())
    if own.bones != text:
        renames = _renames(read_json(obj, "bones", {}), json.loads(text))
        own.bones = text
        if renames:
            _rename(obj, renames)


@lru_cache(16)
def _bone_checksums(names: tuple[str, ...], ends: bytes) -> str:
    return json.dumps({name: crc32(ends[k * ROW : (k + 1) * ROW]) for k, name in enumerate(names)})


def _renames(old: BoneChecksums, new: BoneChecksums) -> dict[str, str]:
    """A bone is known by where it rests. If it has moved too, by its place in the list."""
    gone, come = (
        {key: name for key, name in _by_place(one).items() if other.get(name) != one[name]}
        for one, other in ((old, new), (new, old))
    )
    renames = {name: come[key] for key, name in gone.items() if key in come}
    for before, now in zip(old, new, strict=True) if len(old) == len(new) else ():
        if before not in new and now not in old and now not in renames.values():
            renames.setdefault(before, now)
    return renames


def _by_place(roll: BoneChecksums) -> dict[tuple[int, int], str]:
    """A control rig has several bones in one place, which their order tells apart."""
    met: Counter[int] = Counter()
    names = {}
    for name, place in roll.items():
        names[place, met[place]] = name
        met[place] += 1
    return names


def _rename(obj: Object, renames: Mapping[str, str]) -> None:
    def now(name: str) -> str:
        return renames.get(name, name)

    for role in (each for each in stored(obj).roles if each.bone in renames):
        role.bone, role.by_hand = now(role.bone), role.by_hand
    found, holds = read_json(obj, "found_pose", {}), read_json(obj, "holds", [])
    write_json(obj, "found_pose", {now(name): pose for name, pose in found.items()})
    write_json(obj, "holds", [[kind, now(bone), *rest] for kind, bone, *rest in holds])
    bake_state.rename_bones(obj, renames)
    for targets in (stored(each).targets for each in bpy.data.objects if each.type == "ARMATURE"):
        for name in TARGETS:
            if rig_of(getattr(targets, name)) == obj:
                setattr(targets, f"{name}_bone", now(getattr(targets, f"{name}_bone")))
