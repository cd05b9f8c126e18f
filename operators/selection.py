"""Which characters an operator acts on, and how it reports on them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from bpy.types import Context, Object, Operator

from ..core.errors import FootfallError
from ..scene.blender.stored import stored
from ..scene.reading.armature import character_at
from ..scene.rig.setup import check_editable


def selected_armatures(context: Context) -> list[Object]:
    """The armatures of the selected objects, or of the active object if none is selected."""
    objects = context.view_layer.objects
    chosen = list(objects.selected) or [objects.active]
    found = dict.fromkeys(character_at(each) for each in chosen)
    return [obj for obj in found if obj]


def active_character(context: Context) -> Object | None:
    """The armature that the active object belongs to, if any."""
    return character_at(context.active_object)


def fail(operator: Operator, message: str) -> set[Any]:
    """Report an error, and return the result that cancels the operator."""
    operator.report({"ERROR"}, message)
    return {"CANCELLED"}


def for_each_character(
    operator: Operator, context: Context, work: Callable[[Object], str]
) -> set[Any]:
    """Run `work` as `for_each` does, but refuse a character that is not set up or not editable."""

    def checked(obj: Object) -> str:
        check_editable(obj)
        if not stored(obj).format:
            raise FootfallError("is not set up. Press Set Up first.")
        return work(obj)

    return for_each(operator, context, checked)


def for_active(operator: Operator, context: Context, work: Callable[[Object], str]) -> set[Any]:
    """Run `work` on the active character alone, as for something that characters share."""
    if not (obj := active_character(context)):
        return fail(operator, "No character is active. Click an armature or its mesh.")
    try:
        operator.report({"INFO"}, work(obj))
    except FootfallError as error:
        return fail(operator, error.about(obj.name))
    return {"FINISHED"}


def each_armature(operator: Operator, context: Context) -> list[Object]:
    """The selected armatures, but for any in Edit Mode. Reports those, and an empty selection."""
    armatures = selected_armatures(context)
    if not armatures:
        operator.report({"ERROR"}, "No character is selected. Select an armature or its mesh.")
    for obj in (each for each in armatures if each.mode == "EDIT"):
        operator.report({"ERROR"}, f'"{obj.name}" is in Edit Mode. Press Tab to leave it.')
    return [each for each in armatures if each.mode != "EDIT"]


@contextmanager
def reporting(operator: Operator, obj: Object) -> Iterator[None]:
    """Catch a `FootfallError` in the block, and report it as an error about this object."""
    try:
        yield
    except FootfallError as error:
        operator.report({"ERROR"}, error.about(obj.name))


def for_each(operator: Operator, context: Context, work: Callable[[Object], str]) -> set[Any]:
    """Run `work`, which says what it did, on each selected armature. One failure stops no other."""
    done = 0
    for obj in each_armature(operator, context):
        with reporting(operator, obj):
            operator.report({"INFO"}, work(obj))
            done += 1
    return {"FINISHED" if done else "CANCELLED"}
