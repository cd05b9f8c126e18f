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
BONE_BYTES = 24  # the size of one bone's head and tail
DECIMALS = 4  # kept of a bone's head and tail. The checksums stored in files depend on this


def follow_renames(obj: Object) -> None:
    """Move what is stored under the old names of any renamed bones to their new names.

    Blender reports no rename, so the bones are compared with those that were last seen.
    """
    own, bones = stored(obj), obj.data.bones
    ends = np.hstack([gather(bones, end, 3) for end in ("head_local", "tail_local")])
    text = _bone_checksums(tuple(bones.keys()), (ends.round(DECIMALS) + 0).tobytes())
    if own.bones != text:
        renames = _renames(read_json(obj, "bones", {}), json.loads(text))
        own.bones = text
        if renames:
            _rename(obj, renames)


@lru_cache(16)
def _bone_checksums(names: tuple[str, ...], ends: bytes) -> str:
    rows = (ends[k * BONE_BYTES : (k + 1) * BONE_BYTES] for k in range(len(names)))
    return json.dumps({name: crc32(row) for name, row in zip(names, rows, strict=True)})


def _renames(old: BoneChecksums, new: BoneChecksums) -> dict[str, str]:
    """The new name of each renamed bone, by its old name.

    A bone is known by where it rests or, if it has moved too, by its place in the list.
    """
    gone, added = (
        {key: name for key, name in _by_place(one).items() if other.get(name) != one[name]}
        for one, other in ((old, new), (new, old))
    )
    renames = {name: added[key] for key, name in gone.items() if key in added}
    for before, after in zip(old, new, strict=True) if len(old) == len(new) else ():
        if before not in new and after not in old and after not in renames.values():
            renames.setdefault(before, after)
    return renames


def _by_place(checksums: BoneChecksums) -> dict[tuple[int, int], str]:
    """Each bone's name by its checksum and a count, as a control rig has several in one place."""
    met: Counter[int] = Counter()
    names = {}
    for name, place in checksums.items():
        names[place, met[place]] = name
        met[place] += 1
    return names


def _rename(obj: Object, renames: Mapping[str, str]) -> None:
    def new_name(name: str) -> str:
        return renames.get(name, name)

    for role in (each for each in stored(obj).roles if each.bone in renames):
        role.bone, role.by_hand = new_name(role.bone), role.by_hand
    found, overrides = read_json(obj, "found_pose", {}), read_json(obj, "holds", [])
    write_json(obj, "found_pose", {new_name(name): pose for name, pose in found.items()})
    write_json(obj, "holds", [[kind, new_name(bone), *rest] for kind, bone, *rest in overrides])
    bake_state.rename_bones(obj, renames)
    for targets in (stored(each).targets for each in bpy.data.objects if each.type == "ARMATURE"):
        for name in TARGETS:
            if rig_of(getattr(targets, name)) == obj:
                setattr(targets, f"{name}_bone", new_name(getattr(targets, f"{name}_bone")))
