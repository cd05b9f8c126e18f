"""The other data-blocks that an object's modifiers, constraints and drivers point at."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from bpy.types import ID, NodeTree, Object


class Reference(NamedTuple):
    """One property that points at a data-block."""

    holder: Any
    name: str
    is_item: bool = False  # read with [], and not as an attribute

    @property
    def target(self) -> Any:
        return self.holder[self.name] if self.is_item else getattr(self.holder, self.name)

    def point_at(self, target: ID | None) -> None:
        if self.is_item:
            self.holder[self.name] = target
        else:
            setattr(self.holder, self.name, target)


def references_in(struct: Any) -> Iterator[Reference]:
    """A struct's pointers to data-blocks, with the inputs of a node or Geometry Nodes modifier."""
    found = [Reference(struct, name) for name in _pointers(struct.bl_rna)]
    sockets = list(getattr(struct, "inputs", ()))
    if getattr(struct, "type", "") == "NODES" and struct.node_group:
        if hasattr(struct, "properties"):  # since Blender 5.2
            inputs = struct.properties.inputs
            sockets += (getattr(inputs, each.identifier) for each in inputs.bl_rna.properties[2:])
        else:
            found += (Reference(struct, name, is_item=True) for name in struct.keys())  # noqa: SIM118
    found += (Reference(each, name) for each in sockets for name in _pointers(each.bl_rna))
    return (each for each in found if isinstance(each.target, ID))


def modifier_references(obj: Object) -> Iterator[Reference]:
    return (each for modifier in obj.modifiers for each in references_in(modifier))


def constraint_references(obj: Object) -> Iterator[Reference]:
    for owner in (obj, *(obj.pose.bones if obj.pose else ())):
        for constraint in owner.constraints:
            for each in (constraint, *getattr(constraint, "targets", ())):
                yield from references_in(each)


def driver_references(owner: Any) -> Iterator[Reference]:
    data = getattr(owner, "animation_data", None)
    for curve in data.drivers if data else ():
        for variable in curve.driver.variables:
            yield from (Reference(each, "id") for each in variable.targets if each.id)


def nested_trees(tree: NodeTree | None) -> list[Any]:
    """A node tree and every node group within it, once each."""
    trees: list[Any] = [tree] if tree else []
    for each in trees:
        inner = dict.fromkeys(getattr(node, "node_tree", None) for node in each.nodes)
        trees += [group for group in inner if group and group not in trees]
    return trees


@cache
def _pointers(kind: Any) -> list[str]:
    return [e.identifier for e in kind.properties if e.type == "POINTER" and not e.is_readonly]
