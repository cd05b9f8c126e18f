"""Copies objects together, so that the copies follow each other and not the originals."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from bpy.types import ID, Object

from .references import (
    Reference,
    constraint_references,
    driver_references,
    modifier_references,
    nested_trees,
    references_in,
)
from .scratch import Block


def own_copy(block: Block) -> Block:
    """A local copy of a data-block.

    Blender's copy of a library override is another override, which it discards when the file opens.
    """
    copy: Any = block.copy()
    return copy.make_local(clear_liboverride=True) if copy.override_library else copy


def copy_together(
    objects: Iterable[Object], made: Callable[[Any], object] = lambda _: None
) -> dict[Object, Object]:
    """Copy objects into no collection, and return the copy of each by its original.

    `made` is called with every new data-block. Meshes and node groups stay shared, unless they
    point at one of these objects themselves.
    """
    copies: dict[Any, Any] = {}

    def copy_of(block: ID) -> Any:
        if block not in copies:
            made(copies.setdefault(block, own_copy(block)))
        return copies[block]

    def repoint(references: Iterable[Reference]) -> None:
        for each in list(references):
            if getattr(each.target, "id_type", "") == "NODETREE" and each.target not in copies:
                inner = (e for tree in nested_trees(each.target) for e in _node_references(tree))
                if _any_among(inner, copies):
                    repoint(_node_references(copy_of(each.target)))
            if each.target in copies:
                each.point_at(copies[each.target])

    pairs = {each: copy_of(each) for each in objects}
    for original, copy in pairs.items():
        if original.type != "ARMATURE" and _any_among(_data_references(original.data), pairs):
            copy.data = copy_of(original.data)
            if keys := getattr(original.data, "shape_keys", None):
                copies[keys] = copy.data.shape_keys
            repoint(_data_references(copy.data))
    for original, copy in pairs.items():
        if original.parent in pairs:
            copy.parent = pairs[original.parent]
            copy.matrix_parent_inverse = original.matrix_parent_inverse
        repoint((*modifier_references(copy), *constraint_references(copy)))
        repoint(driver_references(copy))
        ours: Any
        theirs: Any
        for ours, theirs in zip(copy.modifiers, original.modifiers, strict=True):
            if ours.type == "HOOK":  # a hook's inverse is reset when it is given another object
                ours.matrix_inverse = theirs.matrix_inverse
    return pairs


def _any_among(references: Iterable[Reference], blocks: Mapping[Any, Any]) -> bool:
    return any(each.target in blocks for each in references)


def _node_references(tree: Any) -> Iterator[Reference]:
    yield from (each for node in tree.nodes for each in references_in(node))
    yield from driver_references(tree)


def _data_references(data: Any) -> Iterator[Reference]:
    """What an object's data points at, such as a hair's scalp or what drives shape keys."""
    if data:
        yield from references_in(data)
        yield from driver_references(data)
        yield from driver_references(getattr(data, "shape_keys", None))
