"""Notices when a baked character is given another action.

A channel that an action does not key stays as the last action left it. After a bake that would be
a muted constraint, or a root far down the path, so those are restored.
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
    """Note which bake the object plays, so that `check` can tell when that changes."""
    runtime.baked[obj.session_uid] = obj, _bake_uid(current_clip(obj))


def _bake_uid(action: Action | None) -> int:
    """The action's `session_uid` if it is a bake, or else 0."""
    return action.session_uid if action and action.get(KEY) else 0


def check(*_: Any) -> None:
    """Restore the unkeyed channels of each baked character that has been given another action."""
    if runtime.in_scratch or render_owns_state():
        return
    if runtime.baked_outdated:
        _find_baked()
    for uid, (obj, before) in list(runtime.baked.items()):
        with suppress(ReferenceError):  # the object has been deleted
            if _bake_uid(current_clip(obj)) != before:
                watch(obj)
                if bake_props(obj).baked:
                    restore_unkeyed(obj)
            continue
        del runtime.baked[uid]


def after_edit(_scene: Scene, graph: Depsgraph) -> None:
    """Run `check` after an edit, looking for new baked characters if a collection has changed."""
    if not runtime.in_scratch and graph.id_type_updated("COLLECTION"):  # a duplicate, perhaps
        runtime.baked_outdated = True
    check()


def _find_baked() -> None:
    runtime.baked_outdated = False
    for obj in bpy.data.objects:
        is_new = obj.type == "ARMATURE" and obj.session_uid not in runtime.baked
        if is_new and bake_props(obj).baked:
            watch(obj)


def start_over(*_: Any) -> None:
    """Find the baked characters afresh, as after an undo or when a file is opened."""
    runtime.baked.clear()
    _find_baked()


def forget(*_: Any) -> None:
    """Drop the baked characters, to be found again at the next `check`."""
    runtime.baked_outdated = True
    runtime.baked.clear()
