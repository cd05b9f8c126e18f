"""What a character is made of: everything that follows its armature, and renders."""

from collections.abc import Container, Iterable, Iterator
from typing import Any

from bpy.types import Object, Scene

from ..blender.fcurves import changing_channels
from ..blender.stored import stored
from ..reading.armature import has_legs
from ..reading.visible_objects import rendered

# Each modifier that carries a mesh along, with the property that names its leader.
DEFORMERS = {
    **dict.fromkeys(("ARMATURE", "MESH_DEFORM", "LATTICE", "HOOK", "CURVE"), "object"),
    **dict.fromkeys(("SURFACE_DEFORM", "SHRINKWRAP"), "target"),
}
CARRYING = "CHILD_OF", "COPY_TRANSFORMS", "COPY_LOCATION", "ARMATURE"  # constraints
NEVER_WORN = "CAMERA", "LIGHT", "SPEAKER", "LIGHT_PROBE"
UNSEEN = "ARMATURE", "LATTICE", "EMPTY", *NEVER_WORN

Leader = tuple[Object, str]  # and its bone, if it is one of those that is followed


def deformers_of(obj: Object) -> Iterator[Object]:
    """The objects that deform it, armatures first. A hair's is the surface that it grows on."""
    for modifier in sorted(obj.modifiers, key=lambda each: each.type != "ARMATURE"):
        if modifier.type in DEFORMERS and (other := getattr(modifier, DEFORMERS[modifier.type])):
            yield other
    if obj.parent and obj.parent_type in ("ARMATURE", "LATTICE", "VERTEX", "VERTEX_3"):
        yield obj.parent
    if obj.type == "CURVES" and obj.data.surface:
        yield obj.data.surface


def holders_of(obj: Object, for_a_time: bool = False) -> Iterator[Leader]:
    """What carries it whole. A constraint whose influence is keyed holds it only `for_a_time`."""
    constraint: Any
    for constraint in reversed(obj.constraints):
        # A shadow or a floor that copies only X and Y stays on the ground, and is not worn.
        whole = constraint.type != "COPY_LOCATION" or constraint.use_z
        if constraint.type in CARRYING and constraint.enabled and whole:
            keyed = changing_channels(obj, [constraint.path_from_id("influence")])
            if for_a_time if keyed else constraint.influence >= 0.5:
                targets = getattr(constraint, "targets", [constraint])
                yield from ((e.target, e.subtarget) for e in targets if e.target)
    if obj.parent:
        yield obj.parent, obj.parent_bone if obj.parent_type == "BONE" else ""


def leaders_of(obj: Object, for_a_time: bool = False) -> Iterator[Object]:
    """All that it follows, directly or not, the nearest first."""
    met = [obj]
    for each in met:
        if each.type not in NEVER_WORN:
            for leader in (*deformers_of(each), *(e for e, _ in holders_of(each, for_a_time))):
                if leader not in met:
                    met.append(leader)
                    yield leader


def rigs_over(obj: Object, for_a_time: bool = False) -> list[Object]:
    """The armatures that it follows, as far as the first that is set up.

    So a bow or a coat with bones of its own belongs to its owner, and a rider not to the horse.
    """
    rigs: list[Object] = []
    follows = obj.parent or obj.modifiers or obj.constraints or obj.type == "CURVES"
    for each in leaders_of(obj, for_a_time) if follows and not _is_set_up(obj) else ():
        if each.type == "ARMATURE":
            rigs.append(each)
            if _is_set_up(each):
                break
    return rigs


def wearer_of(obj: Object) -> Object | None:
    """The person or animal that it is part of."""
    return next((each for each in reversed(rigs_over(obj)) if has_legs(each)), None)


def followers_of(armature: Object, objects: Iterable[Object]) -> list[Object]:
    """Whether they render or not, but for bone shapes and other characters."""
    shapes = {bone.custom_shape for bone in armature.pose.bones} if armature.pose else set()
    return [each for each in objects if armature in rigs_over(each) and each not in shapes]


def _is_set_up(obj: Object) -> bool:
    return obj.type == "ARMATURE" and bool(stored(obj).format)


def outfit_among(followers: Iterable[Object], shown: Container[Object]) -> list[Object]:
    """Those that render. If the whole character is switched off, those that otherwise would."""
    seen = [each for each in followers if not each.hide_render and can_render(each)]
    return [each for each in seen if each in shown] or seen


def outfit_of(armature: Object, scene: Scene) -> list[Object]:
    return outfit_among(followers_of(armature, scene.objects), rendered(scene))


def can_render(obj: Any) -> bool:
    if obj.type == "CURVE":
        curve = obj.data
        shaped = curve.bevel_depth or curve.bevel_object or curve.extrude or obj.modifiers
        return bool(shaped or curve.dimensions == "2D")
    return obj.type not in UNSEEN or obj.is_instancer


def bone_carrying(obj: Object, armature: Object) -> str:
    """The one that carries it whole, through any other objects, or "" if none does."""
    met: list[Leader] = [(obj, "")]
    for each, bone in met:
        if each == armature:
            return bone if bone in armature.data.bones else ""
        met += [leader for leader in holders_of(each) if leader not in met]
    return ""
