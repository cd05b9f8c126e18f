"""Notices when a baked character is given another action.

A channel that an action does not key stays as the last action left it. After a bake that would be
a muted constraint, or a root far down the path, so those are given back.
"""

from contextlib import suppress
from typing import Any

import bpy
from bpy.types import Action, Depsgraph, Object, Scene

from ..actions.bake_state import bake_props, current_clip, restore_unkeyed
from ..actions.metadata import KEY
from ..blender.render_thread import render_owns_state
from ..runtime import runtime


def watch(obj: Object) -> None:
    runtime.baked[obj.session_uid] = obj, _bake_in(current_clip(obj))


def _bake_in(action: Action | None) -> int:
    return action.session_uid if action and action.get(KEY) else 0


def check(*_: Any) -> None:
    if runtime.in_scratch or render_owns_state():
        return
    if runtime.baked_outdated:
        _find_baked()
    for uid, (obj, before) in list(runtime.baked.items()):
        with suppress(ReferenceError):  # it has been deleted
            if _bake_in(current_clip(obj)) != before:
                watch(obj)
                if bake_props(obj).baked:
                    restore_unkeyed(obj)
            continue
        del runtime.baked[uid]


def after_edit(_scene: Scene, graph: Depsgraph) -> None:
    if not runtime.in_scratch and graph.id_type_updated("COLLECTION"):  # perhaps by a duplicate
        runtime.baked_outdated = True
    check()


def _find_baked() -> None:
    runtime.baked_outdated = False
    for obj in bpy.data.objects:
        if (
            obj.type == "ARMATURE"
            and obj.session_uid not in runtime.baked
            and bake_props(obj).baked
        ):
            watch(obj)


def start_over(*_: Any) -> None:
    runtime.baked.clear()
    _find_baked()


def forget(*_: Any) -> None:
    runtime.baked_outdated = True
    runtime.baked.clear()
