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
    """An object's live character in a scene, as the handlers last saw it, or None."""
    state = runtime.scenes.get(scene.session_uid)
    return state.characters.get(obj.session_uid) if state else None


def characters_of(scene: Scene) -> list[Character]:
    state = runtime.scenes.get(scene.session_uid)
    return list(state.characters.values()) if state else []


def settings_edited(obj: Object) -> None:
    """Have a character's settings read again at the next evaluation."""
    match_library(obj)
    for state in runtime.scenes.values():
        if character := state.characters.get(obj.session_uid):
            character.settings_edited = state.maybe_edited = True


def ground_chosen() -> None:
    """Have every scene's objects sorted again, after a ground setting has changed."""
    for state in runtime.scenes.values():
        state.outdated = True


def pose_cache_of(obj: Object, scene: Scene) -> PoseCache:
    """A live character's pose cache. Raises an error that says why if it has none."""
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
    """Take in that a character has been turned on or off. If off, it gets its own pose back."""
    for state in runtime.scenes.values():
        state.outdated = True
        state.characters.pop(obj.session_uid, None)
    if obj.pose and not stored(obj).enabled:
        give_back(obj)


def give_back(obj: Object) -> None:
    """Restore the pose and the rig settings that an armature had before it was live."""
    take_over(obj, ())
    apply_overrides(obj, ())
