"""Finds the tables in a text that nothing announces.

Their rows may have been taken for data, prose or comments, so this looks at the lines' text again.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from queenslab.errors import InputError
from queenslab.notations import regions, tables
from queenslab.notations.labels import counts_columns, with_and_without_labels
from queenslab.notations.lines import Line, Role
from queenslab.notations.scanner import Kind, Remark
from queenslab.notations.symbols import SYMBOLS
from queenslab.notations.tables import SMALLEST, Rows

_NAME = re.compile(r"(?!\s*+(?:row *+)?\d++:\s).*[:=]", re.DOTALL | re.IGNORECASE)
_ROW_THAT_STARTS_WITH_A_HASH = r"\s*+#(?:[^\s#]|\s++\S++\s++\S++\s)"
_WORDS_AFTER_A_HASH = r"\s*+#\s++[^\W\d_]{2}"
_LABELS = 2
"""A row or a column may have a label at each end."""


@dataclass(eq=False)
class Table:
    lines: list[Line]
    """One for each row, or one for them all."""
    rows: Rows
    name: str = ""
    """The words around a table that is one line."""
    is_flat: bool = False
    """Whether its cells come one after another, with nothing to end a row."""


class _Row(NamedTuple):
    line: Line
    cells: list[str]
    gap: int
    """The blank lines above it."""


def tables_on(lines: list[Line]) -> list[Table]:
    """Each line that holds a whole table, and each run of lines that are about equally wide."""
    runs: list[list[_Row]] = [[]]
    found: dict[Line, Table] = {}
    gap, end_of_previous = 0, 0
    for line in lines:
        gap += max(line.number - end_of_previous - 1, 0)
        end_of_previous = max(end_of_previous, line.number + line.text.count("\n"))
        is_empty_row = line.role is Role.DATA and not line.cells
        if line.is_rule or is_empty_row or _is_remark(line):
            continue
        cells, table = _row_and_table_on(line)
        if table:
            found[line] = table
        if not cells or not _goes_on(runs[-1], cells):
            runs.append([])
        if cells:
            runs[-1].append(_Row(line, cells, gap))
        gap = 0
    parts = [part for run in runs for part in _parts_of(run) if len(part) >= SMALLEST]
    for part in parts:
        for row in part:
            found.pop(row.line, None)
        found[part[0].line] = Table([row.line for row in part], _cells_of(part))
    return sorted(found.values(), key=lambda table: table.lines[0].number)


def _is_remark(line: Line) -> bool:
    if line.role is not Role.COMMENT:
        return False
    could_be_a_row = re.match(_ROW_THAT_STARTS_WITH_A_HASH, line.text)
    return not could_be_a_row or bool(re.match(_WORDS_AFTER_A_HASH, line.text))


def _row_and_table_on(line: Line) -> tuple[list[str], Table | None]:
    """The line as one row, and as a whole table. Nine cells, for one, could be either."""
    is_object = Kind.DICT in line.shape and not line.text.lstrip()[:1].isdecimal()
    if line.role not in (Role.DATA, Role.PROSE, Role.COMMENT, Role.COUNT) or is_object:
        return [], None
    if line.bracket and not any(isinstance(item, Remark) for item in line.items):
        name = line.label
        items = parts = tables.plain_items(line.cells)
    else:
        named = _NAME.match(line.text)
        name = named[0] if named else ""
        text = line.text.removeprefix(name)
        try:
            items, parts = tables.items_in(text), tables.parts_of(text)
        except InputError:  # A bracket is left open, as it may be in a title.
            return [], None
    has_rows = any(isinstance(item, list) for item in items)
    cells = [] if has_rows or _NAME.match(name) else tables.row_of(items)
    rows = tables.rows_in(parts)
    table = Table([line], rows, name, is_flat=len(rows) != len(parts))
    is_a_whole_level = not table.is_flat and regions.is_level(rows)
    if is_a_whole_level or len(cells) < SMALLEST:
        cells = []
    return cells, table if rows else None


def _goes_on(run: list[_Row], cells: list[str]) -> bool:
    """Whether the row is about as wide as those before it, or is a piece with the same letters."""
    before = run[-2:]
    if any(abs(len(cells) - len(row.cells)) <= _LABELS for row in before):
        return True
    known = {cell for row in before for cell in row.cells}
    shares_half_its_labels = 2 * len(known.intersection(cells)) >= len(set(cells))
    return shares_half_its_labels and "".join(cells).isalpha()


def _parts_of(run: list[_Row]) -> Iterator[list[_Row]]:
    """A run that is too long for one table is cut at its wider gaps, and then after a level."""
    if all(SYMBOLS.issuperset(row.cells) for row in run):
        return
    starts = []
    if len(run) > SMALLEST and len(run) > tables.usual_width(_cells_of(run)):
        usual = tables.median_low(row.gap for row in run[1:])
        starts = [at for at, row in enumerate(run) if row.gap > usual and at > 1]
    for start, end in pairwise([0, *starts, len(run)]):
        yield from _cut_after_level(_without_titles(run[start:end]))


def _cut_after_level(run: list[_Row]) -> list[list[_Row]]:
    """Cut it if a list by row or more squares follow. One more row of labels is a fault."""
    height = _height_of_level(_cells_of(run))
    if height is None or height == len(run):
        return [run]
    labels = {cell for row in run[:height] for cell in row.cells}
    if labels.issuperset(cell for row in run[height:] for cell in row.cells):
        last = run[-1].cells
        is_a_list = len(run) == height + 1 and len(set(last)) == len(last)
        if not is_a_list and len(run) % height:
            return [run]
    return [run[start : start + height] for start in range(0, len(run), height)]


def _height_of_level(rows: Rows) -> int | None:
    """How many of the first rows make a level, with any labels of its columns."""
    if len(rows) < SMALLEST:
        return None
    width = len(rows[1])
    least, most = max(width - _LABELS, SMALLEST), min(width + _LABELS, len(rows))
    for height in range(most, least - 1, -1):
        if _is_a_level(rows[:height]):
            return height
    return None


def _is_a_level(rows: Rows) -> bool:
    return any(map(regions.is_level, with_and_without_labels(rows)))


def _cells_of(run: list[_Row]) -> Rows:
    return [row.cells for row in run]


def _without_titles(run: list[_Row]) -> list[_Row]:
    for end in 0, -1:
        while len(run) > 1 and _is_title(run[end], run) and not _is_a_level(_cells_of(run)):
            del run[end]
    return run


def _is_title(row: _Row, run: list[_Row]) -> bool:
    """Whether it is words, whose cells are mostly different, and often in no other row."""
    if row.line.role is Role.DATA or counts_columns(row.cells):
        return False
    own = set(row.cells)
    others = {cell for each in run if each is not row for cell in each.cells}
    if len(own) < SMALLEST or 2 * len(own) <= len(row.cells):
        return False
    if tables.is_square(_cells_of(run)):
        return own.isdisjoint(others)
    return 3 * len(own - others) > len(row.cells)
