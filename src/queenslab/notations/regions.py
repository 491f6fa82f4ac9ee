"""Whether a table is a level of coloured regions, nearly one, or a board drawn over one."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product

from queenslab._util.text import counted
from queenslab.errors import InputError
from queenslab.notations.parsed import Ambiguous, quoted
from queenslab.notations.scanner import SQUARE, whole_number
from queenslab.notations.symbols import BLOCKS, EMPTIES, MARKS, SYMBOLS
from queenslab.notations.tables import SMALLEST, Rows, is_square, usual_width

Level = Sequence[Sequence[str]]

_CROWNS = frozenset("Qq♛♕👑")
_MARKS = _CROWNS | BLOCKS | MARKS
_LABEL = r"(?!(?i:true|false|none|null|nan)$)(?:[^\W_][\w .-]{0,23}|#[\da-fA-F]{3,8}|[^\0-\u259f])"
_LEAST_ALIKE = 0.35
"""Of all pairs of neighbours. Connected regions have at least half, and random labels 1/n."""


def is_level(rows: Rows) -> bool:
    """Whether it has n labels on n by n cells, and nothing speaks for another meaning."""
    if not has_n_labels(rows) or _mark_in(rows):
        return False
    # Numbers that are scattered could as well be weights, and a few words could be prose.
    return is_patchy(rows) or (len(rows) > SMALLEST and not are_numbers(rows))


def has_n_labels(rows: Rows) -> bool:
    labels = {cell for row in rows for cell in row}
    fits = is_square(rows) and len(labels) == len(rows)
    return fits and has_labels(rows) and all(map(_is_label, labels))


def _is_label(cell: str) -> bool:
    return re.fullmatch(_LABEL, cell) is not None


def is_nearly_a_level(rows: Rows) -> bool:
    cells = [cell for row in rows for cell in row]
    has_many_labels = sum(map(_is_label, cells)) > 0.75 * len(cells)
    is_about_square = len(rows) / 2 <= usual_width(rows) <= 2 * len(rows)
    return is_about_square and has_labels(rows) and has_many_labels and is_patchy(rows)


def has_labels(rows: Rows) -> bool:
    """Whether it is more than a grid's symbols, a few marks on a board, or one line repeated."""
    used = Counter(cell for row in rows for cell in row)
    n = len(rows)
    if n < SMALLEST or len(used) < SMALLEST or len(used.keys() - SYMBOLS) < 2:
        return False
    commonest, times = used.most_common(1)[0]
    is_mostly_empty = commonest in EMPTIES and times >= used.total() - n
    return not is_mostly_empty and any(row != rows[0] for row in rows)


def is_patchy(rows: Rows) -> bool:
    """Whether neighbours are often alike, as they are in regions, and not only down the columns."""
    across = [left == right for row in rows for left, right in pairwise(row)]
    down = [a == b for above, below in pairwise(rows) for a, b in zip(above, below, strict=False)]
    is_often = sum(across) + sum(down) >= _LEAST_ALIKE * (len(across) + len(down))
    return is_often and 5 * sum(across) >= len(across)


def is_connected(rows: Level) -> bool:
    """Whether each region of a level is in one piece, as a flood fill shows."""
    n = len(rows)
    pieces = 0
    unseen = set(product(range(n), repeat=2))
    while unseen:
        pieces += 1
        reached = [unseen.pop()]
        for row, column in reached:
            for r, c in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                if (r, c) in unseen and rows[r][c] == rows[row][column]:
                    unseen.remove((r, c))
                    reached.append((r, c))
    return pieces == n


def are_numbers(rows: Level) -> bool:
    return all(whole_number(cell) is not None for row in rows for cell in row)


def could_be_boards(rows: Level) -> bool:
    """Whether most cells are numbers or chess squares, so that each row could be a board."""
    cells = [cell for row in rows for cell in row]
    entries = sum(whole_number(cell) is not None or bool(SQUARE.fullmatch(cell)) for cell in cells)
    return 2 * entries > len(cells)


def fault_of(rows: Rows) -> tuple[int, str]:
    """Why what is nearly a level is none, and the index of the row to blame."""
    n = len(rows)
    usual = n if any(len(row) == n for row in rows) else usual_width(rows)
    for index, row in enumerate(rows):
        if len(row) != usual:
            return index, f"this row has {counted(len(row), 'cell')} and others have {usual}"
    if usual != n:
        return 0, f"there are {counted(n, 'row')} of {usual} cells, and a board is square"
    if mark := _mark_in(rows):
        advice = "put the level above this board, or give it to check as --puzzle"
        return 0, f"{mark} hides the regions of its squares; {advice}"
    for index, row in enumerate(rows):
        for cell in row:
            if not _is_label(cell):
                return index, f"{quoted(cell)} is not a label, and every square needs one"
    labels = sorted({cell for row in rows for cell in row})
    have = f"{counted(len(labels), 'region')} ({', '.join(labels[:30])})"
    return 0, f"a board of {n} rows needs {n}, but this has {have}"


def _mark_in(rows: Rows) -> str | None:
    """A sign of a queen or a block. A letter such as Q is one only if it is once in each row."""
    for mark in sorted(_MARKS.intersection(cell for row in rows for cell in row)):
        if not mark.isalpha() or all(row.count(mark) == 1 for row in rows):
            return mark
    return None


def is_drawn_over(rows: Rows, level: Level) -> bool:
    """Whether it is the level, with marks in the place of some labels."""
    if len(rows) != len(level) or not (is_square(rows) and is_square(level)):
        return False
    shown, marks = _shown_and_marks(rows, level)
    return bool(shown - SYMBOLS and marks) and marks.keys() <= _MARKS | {"."}


def _shown_and_marks(rows: Rows, level: Level) -> tuple[set[str], Counter[str]]:
    shown, marks = set[str](), Counter[str]()
    for row, labels in zip(rows, level, strict=True):
        for cell, label in zip(row, labels, strict=True):
            if cell == label:
                shown.add(cell)
            else:
                marks[cell] += 1
    return shown, marks


def grid_drawn_over(rows: Rows, level: Level, meaning: str | None) -> list[str]:
    """Its marks alone, as rows of Q . and #. `meaning` is that of `--mark`."""
    shown, marks = _shown_and_marks(rows, level)
    del marks["."]
    if both := shown & marks.keys():
        raise InputError(f"{min(both)} is both a region and a mark; use another mark, such as ♛")
    queens = marks.keys() & _CROWNS
    if len(marks) == 1 and not queens:
        [(mark, times)] = marks.items()
        if meaning is None and times != len(rows):
            ways = "a queen (--mark queen), or as a blocked square (--mark blocked)"
            raise Ambiguous(f"{mark} on these regions can be read as {ways}")
        if meaning != "blocked":
            queens = {mark}
    symbols = dict.fromkeys(marks, "#") | dict.fromkeys(queens, "Q")
    return ["".join(symbols.get(cell, ".") for cell in row) for row in rows]
