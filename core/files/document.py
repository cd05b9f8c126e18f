"""What the three kinds of file share: a kind, a version, and checks that name what is wrong."""

import json
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from ..errors import FootfallError

VERSION = 1
MAX_BYTES = 1_000_000
MAX_SHOWN = 60  # letters of a faulty value that a message quotes


def write_document(kind: str, **content: Any) -> str:
    """The JSON text of a file of this kind: its format, its version and then the content."""
    whole = {"format": f"footfall {kind}", "version": VERSION, **content}
    return json.dumps(whole, indent=2, ensure_ascii=False) + "\n"


def read_document(data: bytes | str, kind: str, key: str) -> dict[str, Any]:
    """The table that a file holds under its one `key`, once its kind and version are checked."""
    again = f"Choose a {kind} file that Footfall saved."
    if len(data) > MAX_BYTES:
        raise FootfallError(f"is over {MAX_BYTES:,} bytes. {again}")
    try:
        content = json.loads(data, object_pairs_hook=_no_repeats)
    except (ValueError, RecursionError) as error:
        raise FootfallError(f"is not valid JSON ({error}). Mend it, or save it again.") from None
    ours = f"footfall {kind}"
    if not isinstance(content, dict) or content.get("format", key in content and ours) != ours:
        raise FootfallError(f'does not say "format": "{ours}". {again}')
    version = content.get("version", VERSION)
    if version not in (VERSION, str(VERSION)) or version is True:
        raise FootfallError(
            f"has version {shown(version)}, and this Footfall reads only version {VERSION}. "
            "Open it with the Footfall that saved it."
        )
    return table(table(content, "", ("format", "version", key)).get(key, {}), key)


def table(value: Any, name: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    """The value, checked to be a JSON object with only these `keys`. Messages call it `name`."""
    if not isinstance(value, dict):
        raise FootfallError(f'gives {shown(value)} for "{name}". Put names and values in {{ }}.')
    if keys is not None and (unknown := [key for key in value if key not in keys]):
        like = get_close_matches(unknown[0][:MAX_SHOWN].lower(), keys, 1)
        cure = f'Change it to "{like[0]}", or remove it.' if like else "Correct or remove it."
        raise FootfallError(f"has the unknown key {shown(unknown[0])}. {cure}")
    return value


def number(value: Any, name: str, minimum: float, maximum: float) -> float:
    """The value, checked to be a number within these limits. Messages call it `name`."""
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float)
        or not minimum <= value <= maximum
    ):
        quotes = ", with no quotes" * isinstance(value, str)
        raise FootfallError(
            f'gives {shown(value)} for "{name}". '
            f"Give a number from {minimum:g} to {maximum:g}{quotes}."
        )
    return float(value)


def shown(value: Any) -> str:
    """A value as a message quotes it: in JSON, and cut short if it is long."""
    text = json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}..."


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    for key, value in pairs:
        if content[key] is not value and content[key] != value:
            raise FootfallError(f"gives {shown(key)} twice. Remove one of them.")
    return content
