"""Finds the live characters, and tells them of edits that Blender does not report."""

from bpy.types import Object, Scene

from ...core.errors import FootfallError
from ..blender.stored import match_library, stored
from ..motion.plan_cache import PlanCache
from ..motion.pose_cache import PoseCache
from ..rig.overrides import apply_overrides
from ..rig.pose_writer import take_over
from ..runtime import runtime
from .character import Character


def character_of(obj: Object, scene: Scene) -> Character | None:
    """As the handlers last saw it."""
    state = runtime.scenes.get(scene.session_uid)
    return state.characters.get(obj.session_uid) if state else None


def characters_of(scene: Scene) -> list[Character]:
    state = runtime.scenes.get(scene.session_uid)
    return list(state.characters.values()) if state else []


def settings_edited(obj: Object) -> None:
    match_library(obj)
    for state in runtime.scenes.values():
        if character := state.characters.get(obj.session_uid):
            character.settings_edited = state.maybe_edited = True


def ground_chosen() -> None:
    for state in runtime.scenes.values():
        state.outdated = True


def pose_cache_of(obj: Object, scene: Scene) -> PoseCache:
    character = character_of(obj, scene)
    if not character:
        raise FootfallError("is not live. Press Set Up first.")
    if not character.pose_cache:
        raise FootfallError(character.error)
    return character.pose_cache


def plan_cache_of(obj: Object, scene: Scene) -> PlanCache:
    return pose_cache_of(obj, scene).plan_cache


def scrub(obj: Object, scene: Scene, phase: float | None) -> None:
    """Show another phase of the stride in the viewport, until the frame changes."""
    if character := character_of(obj, scene):
        character.scrubbed_to = phase
        runtime.scrubbed.add(character)
        obj.update_tag(refresh={"DATA"})


def switched(obj: Object) -> None:
    for state in runtime.scenes.values():
        state.outdated = True
        state.characters.pop(obj.session_uid, None)
    if obj.pose and not stored(obj).enabled:
        give_back(obj)


def give_back(obj: Object) -> None:
    take_over(obj, ())
    apply_overrides(obj, ())
