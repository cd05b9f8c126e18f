"""Reads and writes the JSON files, and reports what is wrong with one."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from bpy.path import abspath
from bpy.props import StringProperty
from bpy.types import Context, Object, Operator

from ..core.errors import FootfallError
from ..core.files.document import MAX_BYTES
from .selection import fail, for_active

JSON_ONLY = {"filter_glob": StringProperty(default="*.json", options={"HIDDEN"})}
Content = TypeVar("Content")


def path_of(operator: Any) -> Path:
    """The absolute path of the file that the operator names."""
    return Path(abspath(operator.filepath))


def load(operator: Operator, path: Path, read: Callable[[bytes], Content]) -> Content | None:
    """Parse a file with `read`, or report what is wrong with it and return None."""
    try:
        with path.open("rb") as file:
            return read(file.read(MAX_BYTES + 1))
    except OSError as error:
        fail(operator, f'"{path}" cannot be read: {error.strerror}. Choose another file.')
    except FootfallError as error:
        fail(operator, error.about(path.name))
    return None


def save(operator: Operator, context: Context, content: Callable[[Object], str]) -> set[Any]:
    """Write the text that `content` makes from the active character to the operator's file."""
    path = path_of(operator)

    def work(obj: Object) -> str:
        path.write_text(content(obj), "utf-8")
        return f'Saved "{path.name}"'

    try:
        return for_active(operator, context, work)
    except OSError as error:
        return fail(
            operator, f'"{path}" cannot be written: {error.strerror}. Choose another place.'
        )
