"""The header of a table of squares, such as `row,column`, which says what each column holds."""

import re
from enum import Enum, auto
from typing import Any

from queenslab.notations.lines import Line, Role, line_of
from queenslab.notations.scanner import Kind


class Heading(Enum):
    ROW = auto()
    RANK = auto()
    """A row that is counted from the bottom."""
    COLUMN = auto()
    INDEX = auto()
    """The number of the table's line, or nothing."""


Header = tuple[Heading, ...]
_HEADINGS = {
    "row": Heading.ROW,
    "rank": Heading.RANK,
    **dict.fromkeys(["col", "column", "file"], Heading.COLUMN),
    **dict.fromkeys(["i", "id", "index", "no", "nr", "queen", ""], Heading.INDEX),
}


def header_above(line: Line) -> Header:
    """The first header above the line that names a row and a column. Empty if there is none."""
    if not line.above or not line.has_any(Kind.NUMBER, Kind.LIST, Kind.SQUARE, Kind.WORD):
        return ()
    for above in line.above:
        names = _names_in(above)
        if all(name in _HEADINGS for name in names):
            header = tuple(_HEADINGS[name] for name in names)
            coordinates = _coordinates_in(header)
            if len(coordinates) == 2 and coordinates.count(Heading.COLUMN) == 1:
                return header
    return ()


def puts_column_first(header: Header) -> bool:
    return _coordinates_in(header)[:1] == [Heading.COLUMN]


def _coordinates_in(header: Header) -> list[Heading]:
    return [heading for heading in header if heading is not Heading.INDEX]


def _names_in(header: Line) -> list[str]:
    text = header.text.lower().strip(" #/%|()[]")
    cells = re.split(r"[,;|\t/]", text)
    if len(cells) == 1:
        cells = text.split()
    return [re.sub(r"\W|^ *queen[_ ]", "", cell) for cell in cells]


def refuse_unknown_header(above: Line, line: Line) -> None:
    """Above pairs, two names such as `x,y` may well put the column first."""
    names = [name for name in _names_in(above) if name]
    if len(names) != 2 or any(map(str.isdecimal, names)) or above.label:
        return
    has_brackets = Kind.LIST in line.shape or line.bracket
    is_title = has_brackets and " " in above.text.replace(", ", ",").strip()
    is_remark = above.role is Role.COMMENT and max(map(len, names)) > 1
    if not (is_title or is_remark):
        advice = "head the pairs row,column or column,row, or put # before a title"
        raise above.refusal(f"could put either number first; {advice}")


def without_index(lines: list[Line], header: Header) -> list[Line]:
    """A table's lines without the columns that are empty or number them."""
    if not (header and lines) or lines[0].bracket or Kind.LIST in lines[0].shape:
        return lines
    if len(header) == 2 and all(len(line.cells) == 3 for line in lines):
        header = Heading.INDEX, *header  # pandas gives its index no heading.
    places = [at for at, heading in enumerate(header) if heading is not Heading.INDEX]
    rows = [line.items[1:] if line.starts_with(Kind.BAR) else line.items for line in lines]
    spare = [[x for at, x in enumerate(row) if x != "" and at not in places] for row in rows]
    if any(spare) and not _is_an_index(spare):
        raise lines[0].error("beside the row and the column, a table may have only an index")
    kept = ([x for at, x in enumerate(row) if at in places and x != ""] for row in rows)
    return [line_of(line.number, line.text, row) for line, row in zip(lines, kept, strict=True)]


def _is_an_index(rows: list[list[Any]]) -> bool:
    return any(
        all(row == [str(number)] for number, row in enumerate(rows, start)) for start in (0, 1)
    )
