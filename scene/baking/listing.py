"""A character's list of clips."""

from bpy.types import Action, Object

from ...core.errors import FootfallError
from ..actions import bake_state
from ..blender.rollback import Rollback
from ..rig.setup import check_editable
from .bake import source_in
from .switching import watch


def list_clip(obj: Object, action: Action) -> None:
    """Put the action in the character's clip list, ticked and highlighted."""
    check_editable(obj)
    source_in(obj, action)
    props = bake_state.bake_props(obj)
    if action not in bake_state.clips_of(obj):
        bake_state.add_clip(obj, action)
    props.active_clip = [each.action for each in props.clips].index(action)
    props.clips[props.active_clip].export = True


def show_clip(obj: Object, action: Action) -> None:
    """Play the action as if it had just been baked, so that Back to Live undoes it."""
    check_editable(obj)
    bake_state.check_not_tweaking(obj)
    if bake_state.bake_props(obj).in_strip:
        raise FootfallError("plays a bake in the NLA. Press Back to Live first.")
    source = source_in(obj, action)
    with Rollback() as rollback:
        bake_state.prepare_to_play(obj, source, rollback)
        rollback.pop_all()
    bake_state.play(obj, source, in_nla=False)
    watch(obj)
