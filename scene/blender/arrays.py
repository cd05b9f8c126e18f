"""Reads Blender's collections into arrays."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...core.maths.arrays import Floats


def gather(items: Any, name: str, *shape: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """One property of every item. Blender copies at full speed only into its own types."""
    values = np.empty((len(items), *shape), dtype)
    items.foreach_get(name, values.ravel())
    return values


def positions(mesh: Any) -> Floats:
    return (
        gather(mesh.attributes["position"].data, "vector", 3) if mesh.vertices else np.empty((0, 3))
    )


def frozen(value: Any) -> Any:
    """A copy of a property's value that later edits leave alone."""
    is_array = hasattr(value, "__len__") and not isinstance(value, str | set)
    return tuple(map(frozen, value)) if is_array else value
