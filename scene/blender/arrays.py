"""Reads Blender's collections into arrays."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...core.maths.arrays import Floats


def gather(items: Any, name: str, *shape: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """One property of every item, as an array. Blender is fast only with its own dtypes."""
    values = np.empty((len(items), *shape), dtype)
    items.foreach_get(name, values.ravel())
    return values


def positions(mesh: Any) -> Floats:
    """The (vertices, 3) positions of a mesh's vertices, in its own space."""
    if not mesh.vertices:
        return np.empty((0, 3))
    return gather(mesh.attributes["position"].data, "vector", 3)


def frozen(value: Any) -> Any:
    """A copy of a property's value that later edits leave alone."""
    is_array = hasattr(value, "__len__") and not isinstance(value, str | set)
    return tuple(map(frozen, value)) if is_array else value
