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
CARRYING_CONSTRAINTS = "CHILD_OF", "COPY_TRANSFORMS", "COPY_LOCATION", "ARMATURE"
MIN_INFLUENCE = 0.5  # a constraint with less does not count as carrying its object
NEVER_WORN = "CAMERA", "LIGHT", "SPEAKER", "LIGHT_PROBE"
NEVER_RENDERED = "ARMATURE", "LATTICE", "EMPTY", *NEVER_WORN

Leader = tuple[Object, str]  # an object that is followed, and the bone of it, if any


def deformers_of(obj: Object) -> Iterator[Object]:
    """The objects that deform an object, armatures first. For hair, that includes its surface."""
    for modifier in sorted(obj.modifiers, key=lambda each: each.type != "ARMATURE"):
        if modifier.type in DEFORMERS and (other := getattr(modifier, DEFORMERS[modifier.type])):
            yield other
    if obj.parent and obj.parent_type in ("ARMATURE", "LATTICE", "VERTEX", "VERTEX_3"):
        yield obj.parent
    if obj.type == "CURVES" and obj.data.surface:
        yield obj.data.surface


def holders_of(obj: Object, for_a_time: bool = False) -> Iterator[Leader]:
    """The constraint targets and the parent that carry an object whole.

    A constraint whose influence is keyed counts only if `for_a_time` is set.
    """
    constraint: Any
    for constraint in reversed(obj.constraints):
        # A shadow or a floor that copies only X and Y stays on the ground, and is not worn.
        whole = constraint.type != "COPY_LOCATION" or constraint.use_z
        if constraint.type in CARRYING_CONSTRAINTS and constraint.enabled and whole:
            keyed = changing_channels(obj, [constraint.path_from_id("influence")])
            if for_a_time if keyed else constraint.influence >= MIN_INFLUENCE:
                targets = getattr(constraint, "targets", [constraint])
                yield from ((e.target, e.subtarget) for e in targets if e.target)
    if obj.parent:
        yield obj.parent, obj.parent_bone if obj.parent_type == "BONE" else ""


def leaders_of(obj: Object, for_a_time: bool = False) -> Iterator[Object]:
    """All the objects that an object follows, directly or not, the nearest first."""
    met = [obj]
    for each in met:
        if each.type not in NEVER_WORN:
            for leader in (*deformers_of(each), *(e for e, _ in holders_of(each, for_a_time))):
                if leader not in met:
                    met.append(leader)
                    yield leader


def rigs_over(obj: Object, for_a_time: bool = False) -> list[Object]:
    """The armatures that an object follows, as far as the first that is set up.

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
    """The armature of the person or animal that an object is part of, if any."""
    return next((each for each in reversed(rigs_over(obj)) if has_legs(each)), None)


def followers_of(armature: Object, objects: Iterable[Object]) -> list[Object]:
    """The objects that follow an armature, rendered or not, less bone shapes and characters."""
    shapes = {bone.custom_shape for bone in armature.pose.bones} if armature.pose else set()
    return [each for each in objects if armature in rigs_over(each) and each not in shapes]


def _is_set_up(obj: Object) -> bool:
    return obj.type == "ARMATURE" and bool(stored(obj).format)


def outfit_among(followers: Iterable[Object], shown: Container[Object]) -> list[Object]:
    """The followers that render. If the whole character is off, those that otherwise would."""
    seen = [each for each in followers if not each.hide_render and can_render(each)]
    return [each for each in seen if each in shown] or seen


def outfit_of(armature: Object, scene: Scene) -> list[Object]:
    """The objects of a scene that follow an armature and render."""
    return outfit_among(followers_of(armature, scene.objects), rendered(scene))


def can_render(obj: Any) -> bool:
    """Whether an object is of a kind that shows in a render, whatever its visibility."""
    if obj.type == "CURVE":
        curve = obj.data
        shaped = curve.bevel_depth or curve.bevel_object or curve.extrude or obj.modifiers
        return bool(shaped or curve.dimensions == "2D")
    return obj.type not in NEVER_RENDERED or obj.is_instancer


def bone_carrying(obj: Object, armature: Object) -> str:
    """The bone that carries an object whole, through any other objects, or "" if none does."""
    met: list[Leader] = [(obj, "")]
    for each, bone in met:
        if each == armature:
            return bone if bone in armature.data.bones else ""
        met += [leader for leader in holders_of(each) if leader not in met]
    return ""
