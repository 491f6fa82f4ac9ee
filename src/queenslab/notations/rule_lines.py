"""Lifts other rules out of a text: `rules: toroidal`, groups, and grids of regions or weights."""

import re
from collections import Counter
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from queenslab.errors import InputError
from queenslab.notations.parsers.grids import SYMBOLS, count_on
from queenslab.notations.wrappers import tidy

_MAX_UNHEADED = 100_000
_HEADING = re.compile(
    r"""^[ \t"]*+(rules?|regions|weights|at[_ -]most[_ -]one|exactly[_ -]one) *+[:=](.*)""",
    re.IGNORECASE | re.MULTILINE,
)
_GAP = re.compile(r"[\s,;|]++")
_OUTSIDE_CELLS = re.compile(r"""[][()"']""")


class Lifted(NamedTuple):
    text: str
    """The rest, with every line in its place."""
    fields: dict[str, Any]
    """Of a puzzle object."""
    groups: list[tuple[str, int, str]]
    """Each one's kind, its line, and its squares as they are written."""


def lift_rules(text: str, rules: str | None, is_answer: bool) -> Lifted:
    if text.lstrip().startswith("{") or not (len(text) < _MAX_UNHEADED or _HEADING.search(text)):
        return Lifted(text, {}, [])
    lines, fields, groups = tidy(text).split("\n"), dict[str, Any](), []
    for at in range(len(lines)):
        if heading := _HEADING.match(lines[at]):
            name, rest = re.sub("[ -]", "_", heading[1].lower()), heading[2].strip(' \t,;"')
            lines[at], value = "", None
            if name.endswith("_one"):
                groups.append((name, at + 1, rest))
            elif name.startswith("rule"):
                name, value = "rules", rest.lower()
            else:
                value = _take_grid(lines, at, rest, name)
            if value is not None and fields.setdefault(name, value) != value:
                raise InputError(f"line {at + 1}: the {name} are given twice, and differ")
    if "regions" not in fields and (found := _unheaded_regions(lines, is_answer)):
        fields["regions"] = found
    rest = "\n".join(lines)
    # Prose that names other rules is refused, but not for those that are now known.
    known = [fields.get("rules"), rules, *(["regions?"] if "regions" in fields else [])]
    for name in filter(None, known):
        rest = re.sub(rf"(?i)\b{name}\b", "own", rest) if name.rstrip("?").isalpha() else rest
    return Lifted(rest, fields, groups)


def weights_in(text: str) -> list[list[Any]]:
    """A matrix as programs and spreadsheets write it, without any labels of rows and columns."""
    text = re.sub(
        r"(?m)^\s*(?:#(?![A-Z/0]+[!?A])|%|//|sep=|```).*|dtype=[^)]*|\b\w*(?:array|tensor)\(",
        "",
        tidy(text),
    )
    _refuse_bracketed_weight(text)
    if "[" in text:  # Only a bracket ends a row, since a long one may be wrapped.
        text = re.sub(r"[]|;]\s*,?", "\n", " ".join(text[text.index("[") :].split()))
    lines = [_OUTSIDE_CELLS.sub("", line).rstrip() for line in text.split("\n")]
    gap = next((each for each in ";\t,|" if any(each in line for line in lines)), None)
    rows = [[cell.strip() for cell in line.rstrip(gap).split(gap)] for line in lines]
    rows = [row for row in rows if any(row) and set("".join(row)) - set("-:")]
    while rows and not any(row[0] for row in rows):  # A margin.
        rows = [row[1:] for row in rows]
    while len(rows) > 1 and len([x for x in rows[0] if x]) <= 2 < len(rows[-1]):
        del rows[0]  # A title, or the size.
    numbers = [[_number(cell) for cell in row] for row in rows]
    if len(numbers) > 1 and _are_labels([x for x in numbers[0] if x != ""]):
        width = len(numbers[0])
        is_extra = isinstance(numbers[0][0], str) or width < max(len(numbers), len(numbers[1]))
        numbers = numbers[is_extra:]
    if numbers and len(numbers[0]) > len(numbers) and _are_labels([row[0] for row in numbers]):
        numbers = [row[1:] for row in numbers]
    if not numbers:
        raise InputError("there are no weights here")
    return numbers


def _refuse_bracketed_weight(text: str) -> None:
    if found := re.search(r"\(\s*+(\d[\d.]*+)\s*+\)", text):
        number = found[1][:20]
        raise InputError(f"the weight ({number}) could be {number} or -{number}; write which")


def _number(cell: str) -> int | float | str:
    if re.fullmatch(r"[-+]?\d{1,40}", cell):
        return int(cell)
    return (
        float(cell) if re.fullmatch(r"(?i)[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", cell) else cell
    )


def _are_labels(cells: list[Any]) -> bool:
    """Words, or numbers that count along the edge. The corner may have a name."""
    counts = [list(range(len(cells) + 1))[start : start + len(cells)] for start in (0, 1)]
    named = cells[1:] if cells and isinstance(cells[0], str) else None
    is_counting = cells in (*counts, counts[1][::-1]) or named in (counts[0][:-1], counts[1][:-1])
    return is_counting or all(isinstance(cell, str) for cell in cells)


def _take_grid(lines: list[str], at: int, rest: str, name: str) -> list[Any]:
    """The rows that follow a heading, on its line or below. The size is left in their place."""
    _refuse_bracketed_weight(rest * (name == "weights"))
    rows: list[Any] = re.split(r"[\s,/]+", _OUTSIDE_CELLS.sub("", rest)) if rest else []
    for below in () if rest else range(at + 1, len(lines)):
        _refuse_bracketed_weight(lines[below] * (name == "weights"))
        if cells := _GAP.split(_OUTSIDE_CELLS.sub("", lines[below]).strip(" \t,;|")):
            is_chars = len(cells) == 1 and name == "regions"
            rows += [list(cells[0]) if is_chars else cells] if cells[0] else []
            lines[below] = ""
        if rows and len(rows) == len(rows[0]):
            break
    if not rows:
        raise InputError(f"line {at + 1}: no rows follow {name}:")
    lines[at] = f"n={len(rows[0])}"
    return rows if name == "regions" else [list(map(_number, row)) for row in rows]


def _labels_of(line: str) -> list[str] | None:
    """If the line could be a row of regions: letters, numbers or pictures."""
    cells = _GAP.split(_OUTSIDE_CELLS.sub("", line).strip(" \t,;|"))
    if len(cells) == 1:
        is_word = cells[0] not in (cells[0].upper(), cells[0].lower())
        cells = [] if is_word else list(cells[0])
    is_label = (x.isdecimal() or (len(x) == 1 and (x.isalpha() or x >= "\u25a0")) for x in cells)
    return cells if len(cells) > 2 and all(is_label) else None


def _unheaded_regions(lines: list[str], is_answer: bool) -> list[list[str]] | None:
    """A square of labels. It takes more to make one of numbers, whose rows might be boards."""
    filled = [at for at, line in enumerate(lines) if line.strip(" \t,;[]")]
    if len(filled) == 1 and lines[filled[0]].lstrip().startswith("["):  # A list of the rows.
        line = lines[filled[0]]
        rows = [(filled[0], _labels_of(x)) for x in line.split("]," if "]," in line else ",")]
    else:
        rows = [(at, _labels_of(lines[at])) for at in filled]
    runs = [list(run) for is_row, run in groupby(rows, lambda row: bool(row[1])) if is_row]
    for run in runs:
        grid = [cells for _, cells in run if cells]
        if len(grid) > 4 and count_on(grid[0]) and count_on([row[0] for row in grid[1:]]):
            grid = [row[1:] for row in grid[1:]]
        if _are_regions(grid, is_answer):
            for at, _ in run:
                lines[at] = ""
            lines[run[0][0]] = f"n={len(grid)}"
            return grid
    return None


def _are_regions(grid: list[list[str]], is_answer: bool) -> bool:
    """Nearly right ones count too, so that the error can say what is wrong with them."""
    n, used = len(grid), Counter(cell for row in grid for cell in row)
    widths = sorted(map(len, grid))
    if n < 4 or len(used.keys() - SYMBOLS) < 2 or widths[n // 2] not in (n, n + 1):
        return False
    alike = sum(a == b for row in grid for a, b in pairwise(row))
    is_marked_board = max(used.values()) >= n * n - n
    if all(map(str.isdecimal, used)):
        if is_answer or is_marked_board or not alike or {*widths} != {n} or len(used) < 4:
            return False
    elif any(map(str.isdecimal, used)):  # Past nine regions, numbers may go on as letters.
        return len(used) == n > 9 and {*widths} == {n}
    is_near = abs(len(used) - n) <= max(2, n // 2) and alike > n * n // 4 and not is_marked_board
    return len(used) == n or (is_near and len(used) > 2)
