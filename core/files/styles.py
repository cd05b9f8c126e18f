"""A style set as a file, or as a text in a .blend."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from ..errors import FootfallError
from ..settings import BY_PATH
from ..settings.styles import IN_STYLES, MAX_ONSET, PARTS, SHAPES, Response, Style
from .document import number, read_document, shown, table, write_document
from .presets import written

MAX_STYLES = 100
LONGEST_NAME = 63  # bytes in a style's name


def write_styles(styles: Iterable[Style]) -> str:
    """The JSON text of a style set."""
    content = {
        style.name: {
            "changes": {each.path: written(each, by) for each, by in style.changes.items()},
            "response": asdict(style.response),
            "parts": {part: asdict(response) for part, response in style.parts.items()},
        }
        for style in styles
    }
    return write_document("styles", styles=content)


def read_styles(data: bytes | str) -> tuple[Style, ...]:
    """The styles in a style set's JSON, with every name and value checked."""
    styles = read_document(data, "styles", "styles")
    if len(styles) > MAX_STYLES:
        raise FootfallError(f"has over {MAX_STYLES} styles. Divide them between two sets.")
    return tuple(_style(name, content) for name, content in styles.items())


def _style(name: str, content: Any) -> Style:
    if not (name.strip() and name.isprintable() and len(name.encode()) <= LONGEST_NAME):
        raise FootfallError(
            f"has a style called {shown(name)}. Give it a name of 1 to {LONGEST_NAME} letters."
        )
    content, changes = table(content, name, ("changes", "response", "parts")), {}
    for path, by in table(content.get("changes", {}), f"{name}: changes", BY_PATH).items():
        if (setting := BY_PATH[path]) not in IN_STYLES:
            raise FootfallError(f'gives "{path}" in "{name}", which styles leave alone. Remove it.')
        maximum = written(setting, setting.maximum - setting.minimum)
        changes[setting] = setting.from_shown(number(by, f"{name}: {path}", -maximum, maximum))
    parts = table(content.get("parts", {}), f"{name}: parts", PARTS)
    return Style(
        name,
        changes,
        _response(content.get("response", {}), f"{name}: response"),
        {part: _response(each, f"{name}: {part}") for part, each in parts.items()},
    )


def _response(content: Any, name: str) -> Response:
    usual = asdict(Response())
    given = usual | table(content, name, usual)
    shape, onset, snap = given["shape"], given["onset"], given["snap"]
    if not isinstance(shape, str) or shape.strip().lower() not in SHAPES:
        raise FootfallError(
            f'gives {shown(shape)} for "{name} shape". Give one of {", ".join(SHAPES)}.'
        )
    return Response(
        shape.strip().lower(),
        number(onset, f"{name} onset", 0, MAX_ONSET),
        number(snap, f"{name} snap", 0, 1),
    )
