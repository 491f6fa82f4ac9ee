"""A matrix of weights, as programs and spreadsheets write it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.parsers.grids import count_on, rows_of
from queenslab.notations.scanner import Line, kind_of


def weights_on(lines: list[Line], n: int) -> list[Any]:
    """The lines of a file of weights, without titles and the labels of rows and columns."""
    lines = [x for x in lines if x.role != "comment" and x.shape != "-" and {*x.shape} & {*"nl"}]
    for line in lines:
        if "n,n" in line.shape and {*line.shape} & {*";\t"}:
            raise line.refusal("has a comma within a number; a weight must be a whole number")
    while lines[1:] and len(lines[0].cells) < min(n, 3) and "l" not in lines[0].shape:
        del lines[0]
    rows = [_trimmed(line.items) for line in (rows_of(lines[0]) if len(lines) == 1 < n else lines)]
    if not rows:
        raise InputError("there are no weights here")
    if len(rows) == n + 1 and count_on(rows[0][kind_of(rows[0][0]) != "n" :]):
        del rows[0]
    labels = [row[0] for row in rows]
    if {*map(len, rows)} == {n + 1} and (count_on(labels) or "n" not in map(kind_of, labels)):
        rows = [row[1:] for row in rows]
    return weights_of(rows)


def _trimmed(items: Any) -> list[Any]:
    filled = [at for at, item in enumerate(items) if item != ""] or [0]
    return list(items[filled[0] : filled[-1] + 1])


def weights_of(rows: Iterable[Any]) -> list[Any]:
    return [list(map(_weight, row)) if kind_of(row) == "l" else row for row in rows]


def _weight(cell: Any) -> Any:
    if found := re.fullmatch(r"\('?([\d.]{1,20})'?,?\)", str(cell)):
        raise InputError(f"the weight ({found[1]}) could be {found[1]} or -{found[1]}; write which")
    with suppress(ValueError):
        return float(cell) if isinstance(cell, str) else cell
    return cell
