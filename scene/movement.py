"""Whether anything moves or turns an object over time."""

from collections.abc import Iterator

from bpy.types import Constraint, FollowPathConstraint, Object

from .animation import TRANSFORMS, TURNS, animated_channels

NEVER_TURN = frozenset(
    (
        *("COPY_LOCATION", "LIMIT_LOCATION", "LIMIT_DISTANCE", "CLAMP_TO", "FLOOR", "SHRINKWRAP"),
        *("COPY_SCALE", "LIMIT_SCALE", "MAINTAIN_VOLUME"),
    )
)


def lineage(obj: Object | None) -> Iterator[Object]:
    while obj:
        yield obj
        obj = obj.parent


def constraints_of(obj: Object) -> list[Constraint]:
    return [each for each in obj.constraints if each.enabled]


def rides_parent(obj: Object) -> bool:
    """Whether it follows a bone, a vertex or a path of its parent, and not just its transform."""
    parent = obj.parent
    if parent and parent.type == "CURVE" and parent.data.use_path:
        return bool(parent.data.animation_data)
    return bool(parent) and obj.parent_type not in ("OBJECT", "ARMATURE")


def moves(obj: Object) -> bool:
    return any(
        constraints_of(each) or rides_parent(each) or _animates(each, TRANSFORMS)
        for each in lineage(obj)
    )


def turns(obj: Object) -> bool:
    return any(
        any(map(_turning, constraints_of(each))) or rides_parent(each) or _animates(each, TURNS)
        for each in lineage(obj)
    )


def _animates(obj: Object, paths: frozenset[str]) -> bool:
    return any(path in paths for path, _ in animated_channels(obj))


def _turning(constraint: Constraint) -> bool:
    if isinstance(constraint, FollowPathConstraint):
        return constraint.use_curve_follow
    return constraint.type not in NEVER_TURN
