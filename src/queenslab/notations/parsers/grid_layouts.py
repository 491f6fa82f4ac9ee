"""The ways in which lines may lay out a grid: its frame, its labels, and where its cells end."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from queenslab.notations.labels import are_consecutive, is_labels, labels_rows
from queenslab.notations.lines import Line, line_of, rows_of
from queenslab.notations.scanner import SEPARATOR_KINDS, Kind, tokens_of, whole_number
from queenslab.notations.symbols import EMPTIES, SYMBOLS
from queenslab.notations.tables import Rows, is_square

_FIRST_LABEL = r"(?i)r?(?P<label>\d{1,9}|[a-z](?![a-z]))(?:\.$)?(?P<rest>.*)"
"""A row's label, which may have the row joined to it, as in `8Q...`."""
_SPELT = {"true": "1", "false": "0", "none": "", "null": ""}


class Layout(NamedTuple):
    lines: list[Line]
    """The line of each row, for errors to name."""
    rows: Rows


def lines_of_grid(lines: Sequence[Line]) -> Sequence[Line] | None:
    """The lines, with a grid on one line cut into its rows. None if one line holds no rows."""
    data = [line for line in lines if not line.is_rule] or lines
    # Beside rules, one line of symbols may be a grid whose other rows are all dashes.
    is_one_row = len(lines) > 1 and not data[0].bracket and Kind.SYMBOLS in data[0].shape
    if len(data) == 1 and not is_one_row:
        return rows_of(data[0]) if _holds_rows(data[0]) else None
    n = len(lines) - 1
    if n != 1 and len(lines[0].cells) == 2 and all(whole_number(x) == n for x in lines[0].cells):
        return lines[1:]  # Contests give the rows and the columns first.
    return lines


def _holds_rows(line: Line) -> bool:
    """Whether its items are lists that are not pairs, or words as long as they are many."""
    cells = line.cells
    if isinstance(cells, array) or not cells or (type(cells[0]) is tuple and len(cells[0]) == 2):
        return False
    kinds = set(line.shape).difference(SEPARATOR_KINDS)
    if (line.bracket or Kind.LIST in kinds) and kinds <= {Kind.SYMBOLS, Kind.LIST}:
        return True
    if Kind.SQUARE in kinds or not all(type(x) is str and len(x) == len(cells) for x in cells[:9]):
        return False
    return len(cells) > 1 or kinds == {Kind.SYMBOLS}


def layouts_of(lines: Sequence[Line]) -> Iterator[Layout]:
    """Each way to take the lines as rows of cells, the likeliest first."""
    for kept in _choices_of_rows(lines):
        yield from _choices_of_cells(kept)


def _choices_of_rows(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The rows with any rules that could be rows too, and then without them."""
    rows = _without_frame_and_labels(lines)
    used = set("".join(row.text for row in rows))
    widths = {len(row.text.strip()) for row in rows}
    rules_as_rows = []
    for line in lines:
        if line.is_rule:
            has_a_rows_width = not rows or len(line.text.strip()) in widths
            if has_a_rows_width and _has_a_rows_symbols(line, used):
                rules_as_rows.append(line_of(line.number, line.text, tokens_of(line.text.strip())))
    if rules_as_rows:
        yield sorted(rows + rules_as_rows, key=lambda line: line.number)
    must_be_rows = any(set(line.text.strip()) <= used for line in rules_as_rows)
    if rows and not must_be_rows:
        yield rows


def _without_frame_and_labels(lines: Sequence[Line]) -> list[Line]:
    rows = [line for line in lines if not line.is_rule]
    if len(rows) > 1 and Kind.BAR in rows[1].shape and set(rows[0].text) == {" ", "_"}:
        del rows[0]  # It is the top of a frame.
    filled = [at for at, line in enumerate(rows) if line.cells]
    if len(filled) > 1 and is_labels(rows[filled[-1]]):
        del rows[filled[-1] :]
    if filled and is_labels(rows[filled[0]]):
        del rows[: filled[0] + 1]
    return rows


def _has_a_rows_symbols(rule: Line, used: set[str]) -> bool:
    """Dashes can mean empty squares only if the other rows have no other symbol for those."""
    own = set(rule.text) - set("| \t")
    return own <= SYMBOLS and (own <= used or own.isdisjoint(EMPTIES) or used.isdisjoint(EMPTIES))


def _choices_of_cells(lines: list[Line]) -> Iterator[Layout]:
    """Cells between separators, which may be empty; or else one cell to a character."""
    filled = [line for line in lines if line.cells]
    unparted = Kind.NUMBER, Kind.SYMBOLS, Kind.SQUARE, Kind.WORD
    if any(line.bracket or not line.has_only(*unparted) for line in lines):
        parted = [_cells(line.items) for line in lines]
        has_bars = all(Kind.BAR in line.shape for line in lines)
        for rows in _with_and_without_row_labels(_without_margins(parted, has_bars)):
            yield Layout(lines if len(rows) == len(lines) else filled, rows)
        for line, row in zip(lines, parted, strict=True):
            if line.cells and not line.starts_with(Kind.TAB) and "" in row[1:-1]:
                return  # An empty cell would be lost among single characters.
    for rows in _with_and_without_row_labels([_cells(line.cells) for line in filled]):
        yield Layout(filled, [list("".join(row).replace(" ", "")) for row in rows])


def _cells(items: Sequence[Any]) -> list[str]:
    return [item if type(item) is str and len(item) < 2 else _cell(item) for item in items]


def _cell(item: Any) -> str:
    """`[Q]` and `[ ]` are cells too, and so are `1.0` and `TRUE`."""
    text = "".join(map(str, item)) if isinstance(item, list) and len(item) < 2 else str(item)
    is_float = text[1:3].lower() in (".", ".0", "e+") and whole_number(text) is not None
    return str(whole_number(text)) if is_float else _SPELT.get(text.lower(), text)


def _without_margins(rows: Rows, has_bars: bool) -> Rows:
    """Drop the empty cells that are a frame's outside, or a spreadsheet's unused ones."""
    used = Counter(cell for row in rows for cell in row)
    has_symbol_for_empty = used.keys() & (EMPTIES - {"", "0"}) or used["0"] > 1
    if has_symbol_for_empty:
        filled = {at for row in rows for at, cell in enumerate(row) if cell}
        return [row[min(filled) : max(filled) + 1] for row in rows if any(row)]
    if not has_bars or is_square(rows):
        return rows
    start = 0 if any(row[0] for row in rows) else 1
    stop = None if any(row[-1] for row in rows) else -1
    return [row[start:stop] for row in rows]


def _with_and_without_row_labels(rows: Rows) -> Iterator[Rows]:
    """The rows as they are, then without labels on the left, then without those on the right."""
    if rows:
        yield rows
    rows = [row for row in rows if any(row)]
    if not rows:
        return
    starts = [found for row in rows if (found := re.fullmatch(_FIRST_LABEL, row[0]))]
    if len(starts) == len(rows) and are_consecutive([start["label"] for start in starts]):
        rows = [
            [start["rest"], *row[1:]] if start["rest"] else row[1:]
            for start, row in zip(starts, rows, strict=True)
        ]
        yield rows
    if labels_rows(rows, -1):
        yield [row[:-1] for row in rows]
