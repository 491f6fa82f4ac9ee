"""A matrix of weights, as programs and spreadsheets write it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.parsers.grids import count_on, rows_of
from queenslab.notations.scanner import Line, kind_of


def weights_on(lines: list[Line], n: int) -> Any:
    """The lines of a file of weights, without titles and the labels of rows and columns."""
    for line in lines:
        if line.role == "weights":
            return weights_of(line.cells)
        if line.shape == "d" and (weights := line.items[0].get("weights")):
            return weights
        if line.role == "data" and "n,n" in line.shape and {*line.shape} & {*";\t"}:
            raise line.refusal("has a comma within a number; a weight must be a whole number")
    lines = [line for line in lines if line.cells and line.shape != "-"]
    filled = [at for at, line in enumerate(lines) if _is_row(line, n)]
    if not filled:
        raise InputError("there are no weights here")
    below = [line for line in lines[filled[-1] + 1 :] if line.role == "data"]
    lines = lines[filled[0] : filled[-1] + 1] + below
    unfolded = (rows_of(line) if line.shape[0] == "l" else [line] for line in lines)
    rows = [_trimmed(row.items) for each in unfolded for row in each]
    top = rows[0][kind_of(rows[0][0]) != "n" :]
    if len(rows) == len(top) + 1 == n + 1 and count_on(top):
        del rows[0]
    labels = [row[0] for row in rows]
    if {*map(len, rows)} == {n + 1} and (count_on(labels) or "n" not in map(kind_of, labels)):
        rows = [row[1:] for row in rows]
    return weights_of(rows)


def _is_row(line: Line, n: int) -> bool:
    """As opposed to a title, a size or a row of names."""
    is_data = line.role == "data" and "n" in line.shape and len(line.cells) >= min(n, 3)
    return is_data or 2 * line.shape.count("n") > len(line.cells) >= n or "l" in line.shape


def _trimmed(items: Any) -> list[Any]:
    filled = [at for at, item in enumerate(items) if item != ""] or [0]
    return [*items, ""][filled[0] : filled[-1] + 1]


def weights_of(rows: Iterable[Any]) -> list[Any]:
    return [list(map(_weight, row)) if kind_of(row) == "l" else row for row in rows]


def _weight(cell: Any) -> Any:
    if found := re.fullmatch(r"\('?([\d.]{1,20})'?,?\)", str(cell)):
        raise InputError(f"the weight ({found[1]}) could be {found[1]} or -{found[1]}; write which")
    with suppress(ValueError):
        return float(cell) if isinstance(cell, str) else cell
    return cell
