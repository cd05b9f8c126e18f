"""Whether anything moves or turns an object over time."""

from collections.abc import Callable, Iterator
from typing import Any

from bpy.types import Constraint, CopyTransformsConstraint, FollowPathConstraint, Object, PoseBone

from ..blender.fcurves import TRANSFORMS, TURNS, Channel, animated_channels, changing_channels
from ..blender.stored import stored

Carrier = Object | PoseBone
Keyed = Callable[[Any, set[str]], set[Channel]]  # the channels of some paths that count as animated

# The constraints that cannot change a rotation.
NEVER_TURN = frozenset(
    (
        *("COPY_LOCATION", "LIMIT_LOCATION", "LIMIT_DISTANCE", "CLAMP_TO", "FLOOR", "SHRINKWRAP"),
        *("COPY_SCALE", "LIMIT_SCALE", "MAINTAIN_VOLUME"),
    )
)


def lineage(obj: Object | None) -> Iterator[Object]:
    """An object and its parents, the nearest first."""
    while obj:
        yield obj
        obj = obj.parent


def carriers(obj: Object, root_control: str = "") -> list[Carrier]:
    """The object, its parents and its root control: all whose transforms make up its journey."""
    return [*lineage(obj), *([obj.pose.bones[root_control]] if root_control else [])]


def prefix_of(carrier: Carrier) -> str:
    """The start of the data paths of a carrier's channels: a bone's path, or "" for an object."""
    return f"{carrier.path_from_id()}." if isinstance(carrier, PoseBone) else ""


def constraints_of(carrier: Carrier) -> list[Constraint]:
    """The enabled constraints of an object or a bone."""
    return [each for each in carrier.constraints if each.enabled]


def path_constraint_of(obj: Object) -> Any:
    """The constraint by which a character on a path copies its guide, or None."""
    guide = obj.constraints and stored(obj).path.guide
    copying = (each for each in obj.constraints if isinstance(each, CopyTransformsConstraint))
    return next((each for each in copying if guide and each.target == guide), None)


def guide_of(obj: Object) -> Object | None:
    """A character's guide, if the two have the same transform on every frame."""
    constraint = path_constraint_of(obj)
    if not constraint or constraints_of(obj) != [constraint]:
        return None
    how = constraint.influence, constraint.mix_mode, constraint.owner_space, constraint.target_space
    keyed = any(path.startswith("constraints") for path, _ in animated_channels(obj))
    return constraint.target if how == (1, "REPLACE", "WORLD", "WORLD") and not keyed else None


def rides_parent(obj: Any) -> bool:
    """Whether an object follows a bone, a vertex or a path of its parent, beyond its transform."""
    parent = obj.parent
    if parent and parent.type == "CURVE" and parent.data.use_path:
        return bool(parent.data.animation_data)
    return bool(parent) and obj.parent_type not in ("OBJECT", "ARMATURE")


def carrier_moves(carrier: Carrier, keyed: Keyed = animated_channels) -> bool:
    """Whether an object or a bone is constrained or has an animated transform.

    So is an object that follows a part of its parent. A parent's own motion does not count.
    """
    constrained = bool(constraints_of(carrier)) or rides_parent(carrier)
    return constrained or _animates(carrier, TRANSFORMS, keyed)


def moves(obj: Object, root_control: str = "") -> bool:
    """Whether an object has a journey, even if that is only keys that keep it in one place."""
    return any(map(carrier_moves, carriers(obj, root_control)))


def changes_place(obj: Object) -> bool:
    """Whether an object or any of its parents moves. Keys that never change do not count."""
    return any(carrier_moves(each, changing_channels) for each in lineage(obj))


def turns(obj: Object, root_control: str = "", keyed: Keyed = changing_channels) -> bool:
    """Whether anything turns an object over time.

    By default, keys that never change do not count, since the I key makes them with any others.
    """
    return any(
        any(map(_turning, constraints_of(each)))
        or rides_parent(each)
        or _animates(each, TURNS, keyed)
        for each in carriers(obj, root_control)
    )


def _animates(carrier: Any, names: frozenset[str], keyed: Keyed) -> bool:
    if not carrier.id_data.animation_data:
        return False
    paths = {prefix_of(carrier) + name for name in names}
    return bool(keyed(carrier.id_data, paths))


def _turning(constraint: Constraint) -> bool:
    if isinstance(constraint, FollowPathConstraint):
        return constraint.use_curve_follow
    return constraint.type not in NEVER_TURN
