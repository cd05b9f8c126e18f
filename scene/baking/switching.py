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
from ..blender.handlers import attach, detach
from ..blender.render_thread import render_owns_state
from ..blender.scratch import Scratch

_watched: dict[int, tuple[Object, int]] = {}  # by session_uid, with that of its bake or else 0


class _Survey:
    due = True


def watch(obj: Object) -> None:
    _watched[obj.session_uid] = obj, _bake_in(current_clip(obj))


def _bake_in(action: Action | None) -> int:
    return action.session_uid if action and action.get(KEY) else 0


def _check(*_: Any) -> None:
    if Scratch.active or render_owns_state():
        return
    if _Survey.due:
        _survey()
    for uid, (obj, before) in list(_watched.items()):
        with suppress(ReferenceError):  # it has been deleted
            if _bake_in(current_clip(obj)) != before:
                watch(obj)
                if bake_props(obj).baked:
                    restore_unkeyed(obj)
            continue
        del _watched[uid]


def _after_edit(_scene: Scene, graph: Depsgraph) -> None:
    if not Scratch.active and graph.id_type_updated("COLLECTION"):  # perhaps by a duplicate
        _Survey.due = True
    _check()


def _survey() -> None:
    _Survey.due = False
    for obj in bpy.data.objects:
        if obj.type == "ARMATURE" and obj.session_uid not in _watched and bake_props(obj).baked:
            watch(obj)


def _start_over(*_: Any) -> None:
    _watched.clear()
    _survey()


def _forget(*_: Any) -> None:
    _Survey.due = True
    _watched.clear()


_HANDLERS = {
    "frame_change_pre": _check,
    "depsgraph_update_post": _after_edit,
    **dict.fromkeys(("load_pre", "undo_pre", "redo_pre"), _forget),
    **dict.fromkeys(("load_post", "undo_post", "redo_post"), _start_over),
}


def register() -> None:
    attach(_HANDLERS)


def unregister() -> None:
    detach(_HANDLERS)
    _forget()
