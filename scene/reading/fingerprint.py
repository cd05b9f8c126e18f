"""Cheap descriptions of a character's inputs, which differ whenever an input has been edited.

Blender's own list of updates cannot say: it names every animated data-block on every frame.
"""

from collections.abc import Collection
from functools import cache
from typing import Any

from bpy.types import ID, Curve, Depsgraph, Object

from ..blender.arrays import frozen, gather
from ..blender.fcurves import Channel, animated_channels, playing_strips, rotation_property
from ..blender.stored import stored
from ..runtime import runtime
from .motion_sources import prefix_of

SEEN = "footfall_seen"  # the custom property that marks an action's evaluated copy
# Properties that change by themselves, or with what is selected.
_IGNORED_PROPERTIES = frozenset(
    (
        *("active", "is_active", "select", "show_expanded", "tag", "use_fake_user", "name"),
        *("strip_time", "texspace_location", "texspace_size"),
    )
)


class Fingerprint:
    """Describes everything that moves an object. An animated value is described by its keys."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[list[Any], set[Channel], list[tuple[str, slice]]]] = {}
        # These three are set for each `take`.
        self._pending: list[Any] = []  # the data-blocks met so far
        self._graph: Depsgraph | None = None
        self._ignored: Object | None = None
        self.sources: list[Any] = []  # the data-blocks that it was last taken of

    def take(
        self, obj: Object, root_control: str, graph: Depsgraph, but: Object | None = None
    ) -> list[Any]:
        """A list that differs from the last after any edit to what moves the object.

        Parents, constraint targets, paths and driver inputs are followed, except for the object
        `but`.
        """
        self._graph, self._pending, self._ignored = graph, [obj], but
        parts = self._root(obj, root_control) if root_control else []
        for each in self._pending:  # which grows as parents, targets and paths are met
            keys, animated, still = self._animation(each)
            parts += keys, [getattr(each, path)[rows] for path, rows in still]
            if isinstance(each, Object):
                parts += self._object(each, animated)
            elif isinstance(each, Curve):
                parts += self._curve(each, animated)
            if (data := getattr(each, "animation_data", None)) and data.drivers:
                parts += self._driver_inputs(data)
        self.sources, self._pending = self._pending, []
        return parts

    def _visit(self, target: Any) -> Any:
        """Queue a data-block to be described, and return its id. Other values pass through."""
        if not isinstance(target, ID):
            return target
        if target not in self._pending and target != self._ignored:
            self._pending.append(target)
        return target.session_uid

    def _describe(self, struct: Any, animated: Collection[Channel] = ()) -> list[Any]:
        return list(map(self._visit, describe(struct, animated)))

    def _object(self, obj: Any, animated: set[Channel]) -> list[Any]:
        parts: list[Any] = []
        if obj.parent:
            inverse = obj.matrix_parent_inverse.copy()
            parts += self._visit(obj.parent), obj.parent_type, obj.parent_bone, inverse
        for constraint in obj.constraints:
            parts.append(self._describe(constraint, animated))
            parts += (self._describe(each, animated) for each in getattr(constraint, "targets", ()))
        if obj.type == "CURVE":
            parts += self._visit(obj.data), [self._describe(m, animated) for m in obj.modifiers]
        elif obj is not self._pending[0] and obj.pose and not animated and not stored(obj).enabled:
            parts.append(gather(obj.pose.bones, "matrix_basis", 16).tobytes())
        return parts

    def _root(self, obj: Object, name: str) -> list[Any]:
        root, animated = obj.pose.bones[name], self._animation(obj)[1]
        still = (getattr(root, path)[rows] for path, rows in _still(root, animated))
        parts = [root.rotation_mode, *still]
        return parts + [self._describe(each, animated) for each in root.constraints]

    def _curve(self, curve: Curve, animated: set[Channel]) -> list[Any]:
        parts: list[Any] = [self._describe(curve, animated)]
        for spline in curve.splines:
            plain, bezier = spline.points, spline.bezier_points
            arrays = [gather(plain, "co", 4), gather(plain, "tilt"), gather(bezier, "tilt")]
            arrays += (gather(bezier, name, 3) for name in ("co", "handle_left", "handle_right"))
            moving = any(path.startswith("splines") for path, _ in animated)
            parts += describe(spline), moving or [each.tobytes() for each in arrays]
        if keys := curve.shape_keys:
            still = not self._animation(keys)[1]
            parts += still, [(each.value, each.mute) for each in keys.key_blocks if still]
        return parts

    def _animation(self, owner: Any) -> tuple[list[Any], set[Channel], list[tuple[str, slice]]]:
        """What animates a data-block, its animated channels, and its unanimated transform."""
        keys: list[Any] = [getattr(owner, "rotation_mode", None)]
        if data := getattr(owner, "animation_data", None):
            keys += self._revision(data.action), data.action_slot_handle, data.action_blend_type
            keys += data.action_influence, data.action_extrapolation, data.use_tweak_mode
            for strip in playing_strips(data) if data.nla_tracks else ():
                settings = [e for e in describe(strip, skip="influence") if not isinstance(e, ID)]
                keys += self._revision(strip.action), settings, list(map(_keys, strip.fcurves))
            keys += [(each.data_path, each.array_index, each.mute) for each in data.drivers]
        known = self._known.get(owner.session_uid)
        if not known or known[0] != keys:
            animated = animated_channels(owner) if data else set()
            still = _still(owner, animated) if isinstance(owner, Object) else []
            known = self._known[owner.session_uid] = keys, animated, still
        return known

    def _revision(self, action: Any) -> Any:
        """A value that differs after any edit to an action.

        Blender copies an action anew for evaluation after any edit, which wipes our mark.
        """
        if not action:
            return None
        copy = action.evaluated_get(self._graph)
        if SEEN not in copy:
            runtime.revisions[action.session_uid] += 1
            if copy.is_evaluated:
                copy[SEEN] = True
        return action.session_uid, runtime.revisions[action.session_uid], action.name

    def _driver_inputs(self, data: Any) -> list[Any]:
        parts: list[Any] = []
        for curve in data.drivers:
            if not curve.data_path.startswith("pose."):
                parts += curve.driver.type, curve.driver.expression, _keys(curve)
                for variable in curve.driver.variables:
                    targets = list(map(self._describe, variable.targets))
                    parts += variable.name, variable.type, targets
                    if variable.type == "SINGLE_PROP" and variable.targets[0].id:
                        parts.append(self._still_value(variable.targets[0]))
        return parts

    def _still_value(self, target: Any) -> Any:
        """The value of the property that a driver reads, or None if it changes with the frame."""
        path, animated = target.data_path, self._animation(target.id)[1]
        if path.startswith("frame_") or any(path in (p, f"{p}[{k}]") for p, k in animated):
            return None
        runtime.polled_fingerprints.add(self)
        try:
            return frozen(target.id.path_resolve(path))
        except ValueError:  # the driver is broken, and Blender says so
            return None


def describe(struct: Any, animated: Collection[Channel] = (), skip: str = "") -> list[Any]:
    """The values of a struct's editable properties, leaving out those that are animated."""
    prefix = f"{struct.path_from_id()}." if animated and not isinstance(struct, ID) else ""
    paths = {path for path, _ in animated if path.startswith(prefix)}
    return [
        frozen(getattr(struct, name))
        for name in _properties(struct.bl_rna)
        if name != skip and prefix + name not in paths
    ]


@cache
def _properties(kind: Any) -> list[str]:
    return [
        each.identifier
        for each in kind.properties
        if each.type != "COLLECTION"
        and not each.is_readonly
        and each.identifier not in _IGNORED_PROPERTIES
    ]


def _keys(curve: Any) -> list[Any]:
    return [gather(curve.keyframe_points, "co", 2).tobytes(), *map(describe, curve.modifiers)]


def _still(carrier: Any, animated: set[Channel]) -> list[tuple[str, slice]]:
    """The parts of a transform that are not animated, each as a property and a slice of it."""
    still, prefix = [], prefix_of(carrier)
    names = "location", rotation_property(carrier.rotation_mode), "scale"
    for path in (f"{kind}{name}" for kind in ("", "delta_") for name in names):
        size = len(getattr(carrier, path, ()))
        free = [slice(k, k + 1) for k in range(size) if (prefix + path, k) not in animated]
        still += [(path, rows) for rows in ([slice(size)] if 0 < len(free) == size else free)]
    return still
