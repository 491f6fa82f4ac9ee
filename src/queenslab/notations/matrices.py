"""The rows after `regions:` or `weights:`. They go first, so that any symbol may be a cell."""

import re
from collections.abc import Sequence
from typing import Any

from queenslab.notations import tables
from queenslab.notations.labels import with_and_without_labels
from queenslab.notations.lines import Line, Role
from queenslab.notations.parsed import located
from queenslab.notations.weights import WrittenRow, cells_of, weights_in

_HEADING = re.compile(r'^[ \t"]*+(regions|weights) *+[:=](.*+)$', re.IGNORECASE | re.MULTILINE)
_NEXT_STATEMENT = r"(?i)\s*+[a-z_]{4,}+ *+(?::(?:\s|$)|=)"
_COMMENT = r"(?:^|\s)(?:#|//|%) [^\W\d_]{2,}+(?: [^\W_]++[.,]?)*+\s*+$"
_OPENING_BRACE = r"\s*+\{(?:\{|\s*+$)"
_FRAME = r"\s*+(?:```\w*+|(?=.*--)[-+=|: \u2500-\u257f]++)?\s*+"


def take_matrices(text: str) -> tuple[str, list[Line]]:
    """The text with blank lines in their place, and a statement for each."""
    if not _HEADING.search(text):
        return text, []
    lines = text.split("\n")
    statements = []
    for at, line in enumerate(lines):
        if heading := _HEADING.match(line):
            role = Role(heading[1].lower())
            lines[at] = heading[2].strip(' \t,;"')
            with located(f"line {at + 1}"):
                written = _take_rows(lines, at, role)
                rows = _regions_in(written) if role is Role.REGIONS else weights_in(written)
            statements.append(Line(at + 1, f"{role}:", role, rows))
    return "\n".join(lines), statements


def _take_rows(lines: list[str], start: int, role: Role) -> list[WrittenRow]:
    """Take rows until there are as many as the widest has cells, or one is the whole table."""
    rows = list[WrittenRow]()
    widest = 0
    at = start
    while at < len(lines) and not (rows and len(rows) >= widest):
        if re.match(_NEXT_STATEMENT, lines[at]):
            break
        number = at + 1
        text, at = _take_line(lines, at)
        if re.fullmatch(_FRAME, text.strip(",;")):
            continue
        rows.append(WrittenRow(number, text))
        cells = _cells(text, role)
        widest = max(widest, len(cells))
        if len(rows) == 1 and _is_whole_table(text, cells, lines[at : at + 2], role):
            break
    return rows


def _take_line(lines: list[str], at: int) -> tuple[str, int]:
    """The text from here until its brackets close, and where the next line is. Comments stay."""
    held = list[str]()
    depth = 0
    is_bracketed = tables.is_bracketed(lines[at]) or re.match(_OPENING_BRACE, lines[at])
    while at < len(lines) and (not held or (is_bracketed and depth > 0)):
        line, lines[at] = lines[at], ""
        if comment := re.search(_COMMENT, line):
            line, lines[at] = line[: comment.start()], comment[0]
        held.append(line)
        depth += tables.open_brackets(line)
        at += 1
    return "\n".join(held), at


def _cells(text: str, role: Role) -> Sequence[Any]:
    if role is Role.WEIGHTS:
        return cells_of(text)
    items = tables.items_in(text)
    return items if any(isinstance(item, list) for item in items) else tables.row_of(items)


def _is_whole_table(text: str, cells: Sequence[Any], below: list[str], role: Role) -> bool:
    """A line with nine cells is one row, if the next line is about as wide."""
    if any(isinstance(cell, list) for cell in cells):
        return True
    following = next((line for line in below if not re.fullmatch(_FRAME, line)), "")
    could_be_a_row = tables.open_brackets(following) == 0 and not re.match(
        _NEXT_STATEMENT, following
    )
    if could_be_a_row and abs(len(_cells(following, role)) - len(cells)) <= 1:
        return False
    return bool(tables.rows_in(tables.parts_of(text)))


def _regions_in(written: list[WrittenRow]) -> list[list[str]]:
    """Rows that make no square are given as they are, so that the puzzle names their fault."""
    items = [tables.items_in(row.text) for row in written]
    if tables.is_square(items) and all(type(item) is str for row in items for item in row):
        is_one_word = len(items) == 1 and len(items[0][0]) > 1
        if not is_one_word:
            return items
    rows = [tables.row_of(each) for each in items]
    if len(written) == 1:
        rows = tables.rows_in(tables.parts_of(written[0].text)) or rows
    return next(filter(tables.is_square, with_and_without_labels(rows)), rows)
