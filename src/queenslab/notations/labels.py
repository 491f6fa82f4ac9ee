"""The labels on the edges of a grid, a level or a table of weights."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from queenslab.notations.lines import Line
from queenslab.notations.parsed import MAX_SQUARES
from queenslab.notations.scanner import file_of, whole_number
from queenslab.notations.tables import Rows

_COLUMN_NAME = re.compile(r"^(?:column|col|c)(?=\d)", re.IGNORECASE)
_MOST_LABELS_TRIED = 5000


def are_consecutive(labels: Sequence[Any]) -> bool:
    """Whether the labels run up or down, with 0, 1 or a at one end."""
    values: list[int | None]
    if all(re.fullmatch("[A-Za-z]{1,2}", str(label)) for label in labels):
        values = [file_of(label.lower(), MAX_SQUARES) + 1 for label in labels]
    else:
        values = [whole_number(label) for label in labels]
    counts = [list(range(start, start + len(values))) for start in (0, 1)]
    return values in counts or values[::-1] in counts


def counts_columns(row: Sequence[str]) -> bool:
    """Whether the cells are like `a b c` or `col1 col2 col3`."""
    return len(row) > 1 and are_consecutive([_COLUMN_NAME.sub("", cell) for cell in row])


def is_header(row: Sequence[str]) -> bool:
    """Whether the cells count columns, perhaps after a corner above the labels of the rows."""
    return counts_columns(row) or counts_columns(row[1:])


def is_labels(line: Line) -> bool:
    """Whether the line counts a grid's columns: a b c, 1 2 3, 0 1 2 or abc. `0 1` is a row."""
    labels = [_COLUMN_NAME.sub("", str(x).lower()) for x in line.cells[:_MOST_LABELS_TRIED]]
    if len(labels) == 1:
        labels = list(labels[0])
    if len(labels) <= 2:
        return labels in (["a"], ["a", "b"], ["1", "2"])
    return are_consecutive(labels)


def labels_rows(rows: Rows, column: int) -> bool:
    """Whether every row has a label in this column, which is 0 or -1."""
    return all(rows) and are_consecutive([row[column] for row in rows])


def with_and_without_labels(rows: Rows) -> Iterator[Rows]:
    """The table as it is, and then without each choice of the edges that count up or down."""
    # These say how many rows or columns may be dropped at each edge.
    tops = [0, 1] if is_header(rows[0]) else [0]
    bottoms = [0, 1] if len(rows) > 2 and counts_columns(rows[-1]) else [0]
    for top, bottom in product(tops, bottoms):
        body = rows[top : len(rows) - bottom]
        lefts = [0, 1] if len(body) > 1 and labels_rows(body, 0) else [0]
        rights = [0, 1] if len(body) > 1 and labels_rows(body, -1) else [0]
        for left, right in product(lefts, rights):
            yield [row[left : len(row) - right] for row in body]
