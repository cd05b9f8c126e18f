"""Which characters an operator acts on, and how it reports on them."""

from collections.abc import Callable

from bpy.types import Context, Object, Operator

from ..core.errors import FootfallError
from ..scene.rig import armature_of


def selected_armatures(context: Context) -> list[Object]:
    objects = context.view_layer.objects
    found = dict.fromkeys(map(armature_of, list(objects.selected) or [objects.active]))
    return [obj for obj in found if obj]


def for_each(operator: Operator, context: Context, work: Callable[[Object], str]) -> set[str]:
    """Run `work`, which says what it did, on each selected armature. One failure stops no other."""
    armatures = selected_armatures(context)
    if not armatures:
        operator.report({"ERROR"}, "No character is selected. Select an armature or its mesh.")
    done = 0
    for obj in armatures:
        try:
            if obj.mode == "EDIT":
                raise FootfallError("is in Edit Mode. Press Tab to leave it.")
            operator.report({"INFO"}, work(obj))
            done += 1
        except FootfallError as error:
            operator.report({"ERROR"}, error.about(obj.name))
    return {"FINISHED" if done else "CANCELLED"}
