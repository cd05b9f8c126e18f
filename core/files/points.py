"""Reads a journey's points, as people type them and as spreadsheets save them."""

import csv
import json
import re
from collections.abc import Iterator
from unicodedata import normalize

import numpy as np

from ..errors import FootfallError
from ..maths.arrays import Floats

MAX_POINTS = 10_000
MIN_LENGTH, MAX_LENGTH = 0.02, 5000  # metres, of the whole journey
MAX_SHOWN = 20  # letters of a faulty cell that a message quotes
EXAMPLE = 'Give metres to the right and ahead, such as "0,3 2,5", or two columns saved as UTF-8.'
HEADINGS = (r"\b(x|right|east)\b", r"\b(y|ahead|forwards?|north)\b")  # of the two columns
METRES_IN = {"mm": 0.001, "cm": 0.01, "km": 1000, "ft": 0.3048, "feet": 0.3048, "inches": 0.0254}

_PLAIN = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_PAIR = re.compile(rf"({_PLAIN}) ?, ?({_PLAIN})")
_NUMBER = re.compile(r"[-+]?[\d.,' ]*\d[.,]?(?:[eE][-+]?\d+)?(?: ?m)?")
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:[{} ']\d{{3}})+"  # whole numbers, such as 1,250

Row = tuple[int, list[str]]  # a line's number, and its cells


def read_points(text: str, typed: bool = False) -> Floats:
    """The way from the origin through each point, as metres right plus i times metres ahead.

    The text is a JSON list of pairs, pairs such as `0,3 2,5`, or a table with a point in each row.
    It is `typed` if it stood in the command, and so no spreadsheet has saved it.
    """
    text = re.sub(" +", " ", normalize("NFKC", text)).replace("\N{MINUS SIGN}", "-")
    text = re.sub(r"\(([\d.]+)\)", r"-\1", text)  # as an accountant's format has it
    if typed and (both := re.fullmatch(r" ?(-?\d+),(\d+) ?; ?(-?\d+),(\d+) ?", text)):
        raise FootfallError(
            'could be one point or two. Write "{}.{},{}.{}" for one, '.format(*both.groups())
            + 'or "{},{} {},{}" for two.'.format(*both.groups())
        )
    if text.lstrip().startswith(("[", "{")):
        pairs = _read_json(text)
    else:
        pairs = _read_pairs(text, typed) or _read_table(text)
    if len(pairs) > MAX_POINTS:
        raise FootfallError(f"has more than {MAX_POINTS:,} points. Use fewer.")
    if broken := [place for place, pair in enumerate(pairs, 1) if not np.isfinite(pair).all()]:
        raise FootfallError(f"has a number missing or endless in point {broken[0]}. Mend it.")
    points = np.array([0, *(complex(*pair) for pair in pairs)])
    steps = np.abs(np.diff(points))
    if not MIN_LENGTH < steps.sum() <= MAX_LENGTH:
        raise FootfallError(
            f"is {steps.sum():.6g} m long. Keep it from {MIN_LENGTH} to {MAX_LENGTH} m."
        )
    return points[np.append(True, steps > 0)]


def _read_json(text: str) -> list[list[float]]:
    try:
        pairs = json.loads(text)
        return np.array(pairs, float).reshape(len(pairs), 2).tolist()
    except json.JSONDecodeError as error:
        raise FootfallError(
            f"is cut short, or is not JSON, at line {error.lineno}. Write it as [[0, 3], [2, 5]]."
        ) from None
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise FootfallError("is not a list of points. Write it as [[0, 3], [2, 5]].") from None


def _read_pairs(text: str, typed: bool) -> list[list[float]]:
    """The text's pairs, or none if it holds anything else or is a table with decimal commas."""
    lines = [line for line in text.splitlines() if not line.lstrip().startswith("# ")]
    if not typed and any(re.fullmatch(r"[^.]*\d ?[;\t] ?-?\d[^.]*", line) for line in lines):
        return []
    words = re.sub(r" ?, ?", ",", " ".join(lines)).replace(";", " ").split()
    pairs = [found for word in words if (found := _PAIR.fullmatch(word))]
    return [[float(n) for n in each.groups()] for each in pairs] if len(pairs) == len(words) else []


def _read_table(text: str) -> list[list[float]]:
    """The points in a table's rows, in metres.

    Titles and a heading may stand above the points, and names or notes beside them.
    """
    # The separator that gives most rows of two numbers. A comma may be a decimal one, so is late.
    tables = {each: list(_rows(text, each)) for each in "\t;|, "}
    separator = max(tables, key=lambda each: sum(map(_has_point, tables[each])))
    rows = tables[separator]
    first = next((place for place, row in enumerate(rows) if _has_point(row)), None)
    if first is None:
        raise FootfallError(f"is not a list of points: no line has two numbers. {EXAMPLE}")
    above = next((row[1] for row in rows[:first][::-1] if not _number_columns(row)), [])
    heading = [re.sub(r"[\W_]+", " ", cell.lower()) for cell in above]
    start = next((place + 1 for place in range(first)[::-1] if rows[place][1] is above), 0)
    columns = _columns(heading, rows[first])
    # A row with a number where a point's should be is a point, however damaged.
    last = max(
        (k for k, row in enumerate(rows) if set(_number_columns(row)) & {*columns}), default=first
    )
    rows = [row for row in rows[start : last + 1] if row[1] != above]
    for line, cells in rows:
        if re.match(r"(sub|grand )?(total|sum)\b", cells[0], re.IGNORECASE):
            raise FootfallError(f"has a total on line {line}, which is not a point. Delete it.")
        if separator == "," and sum(map(bool, cells)) > len(heading) > max(columns):
            raise FootfallError(
                f"has more cells on line {line} than in its heading. If it has decimal commas, "
                "save it with semicolons between the columns."
            )
    found = [[cells[k] if k < len(cells) else "" for k in columns] for _, cells in rows]
    mark = _decimal_mark([cell for cells in found for cell in cells], separator)
    units = [_unit(heading[k]) if k < len(heading) else 1 for k in columns]
    return [
        [_number(cell, mark, line) * unit for cell, unit in zip(cells, units, strict=True)]
        for (line, _), cells in zip(rows, found, strict=True)
    ]


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are neither empty nor comments. An error such as #REF! is no comment."""
    reader = csv.reader(text.splitlines(), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip().strip("'") for cell in row]
            if any(cells) and not re.fullmatch(r"#(?![A-Z/0]+[!?A]$).+", cells[0]):
                yield reader.line_num, cells
    except csv.Error:  # a cell is longer than any table's, so this is not the separator
        return


def _has_point(row: Row) -> bool:
    return len(_number_columns(row)) >= 2


def _number_columns(row: Row) -> list[int]:
    return [place for place, cell in enumerate(row[1]) if _NUMBER.fullmatch(cell)]


def _columns(heading: list[str], first: Row) -> list[int]:
    """The columns of right and ahead: by their headings, or else the only two with numbers."""
    named = [[k for k, cell in enumerate(heading) if re.search(each, cell)] for each in HEADINGS]
    if list(map(len, named)) == [1, 1] and named[0] != named[1]:
        return [each[0] for each in named]
    if len(numbered := _number_columns(first)) > 2:
        raise FootfallError(
            f"is not a list of points: line {first[0]} has {len(numbered)} numbers. "
            'Keep two columns, or head the two that count "right" and "ahead".'
        )
    return numbered


def _unit(heading: str) -> float:
    """The metres in the unit that a heading names, or 1."""
    return next((METRES_IN[word] for word in heading.split() if word in METRES_IN), 1)


def _decimal_mark(cells: list[str], separator: str) -> str:
    """The table's decimal mark: a point, a comma, or nothing if the cells do not show which."""
    shown = {
        marks[-1]
        for cell in cells
        if (marks := re.findall(r"[.,]", cell))
        and not re.fullmatch(_GROUPED.format(marks[-1]), cell.removesuffix("m").strip())
    }
    if len(shown) == 1:
        return shown.pop()
    if not shown and separator == ";" and not any("." in cell for cell in cells):
        return ","
    return "" if shown or any("," in cell for cell in cells) else "."


def _number(cell: str, mark: str, line: int) -> float:
    text = cell.removesuffix("m").strip()
    if not mark and re.fullmatch(_GROUPED.format(".,"), text) and re.search(r"[.,]", text):
        raise FootfallError(
            f'has "{cell}" on line {line}, which could be thousands or decimals. '
            "Write every number with a decimal point, and no other mark."
        )
    whole, _, rest = text.partition(mark or ("," if "," in text else "."))
    if re.fullmatch(_GROUPED.format(".,"), whole):
        whole = re.sub(r"[.,' ]", "", whole)
    if not re.fullmatch(_PLAIN, text := f"{whole}.{rest}" if rest else whole):
        what = f'"{cell[:MAX_SHOWN]}" where a number should be' if cell else "a number missing"
        raise FootfallError(f"has {what} on line {line}. Mend that row, or delete it.")
    return float(text)
