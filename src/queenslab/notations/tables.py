"""Pairs under a header such as `row,col` or `id,file,rank`."""

import re
from collections.abc import Iterable, Sequence

from queenslab.notations.parsed import Header, Line

_ROW = re.compile(r"row|rank")
_COLUMN = re.compile(r"col\w*+|file")
_INDEX = ("", "i", "id", "index", "no", "nr", "queen")


def header_in(prose: Iterable[Line]) -> Header | None:
    for line in prose:
        names = [re.sub(r"\W", "", cell).lower() for cell in _cells(line.text[:200])]
        named = {place: name for place, name in enumerate(names) if name not in _INDEX}
        if len(named) == 2:
            first, second = named.values()
            for row, column in (first, second), (second, first):
                if _ROW.fullmatch(row) and _COLUMN.fullmatch(column):
                    return Header(column == first, row == "rank", tuple(named), len(names))
    return None


def _cells(text: str) -> list[str]:
    cells = re.split(r"[,;|\t/]", text.strip(" |"))
    return [cell.strip() for cell in cells] if len(cells) > 1 else text.split()


def pairs_of_table(lines: Sequence[Line], header: Header) -> Sequence[Line]:
    """The lines without their rules, and without columns that are empty or number them."""
    lines = [line for line in lines if line.text.strip("-|:+,; \t")]
    rows = [_cells(line.text) for line in lines]
    places = header.places
    if header.width == 2:
        if not all(len(cells) == 3 and cells[0].isdecimal() and cells[2] for cells in rows):
            return [Line(number, text.replace("|", " ")) for number, text in lines]
        places = (1, 2)  # pandas gives its index no heading.
    spare = [[x for place, x in enumerate(cells) if x and place not in places] for cells in rows]
    indexes = ([[str(start + k)] for k in range(len(rows))] for start in (0, 1))
    if any(spare) and spare not in indexes:
        raise lines[0].error("beside the row and the column, a table may have only an index")
    return [
        Line(line.number, ",".join(x for place, x in enumerate(cells) if place in places))
        for line, cells in zip(lines, rows, strict=True)
    ]
