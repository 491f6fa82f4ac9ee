"""Grids: typed, drawn with labels and a frame, printed by a program or saved by a spreadsheet."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from queenslab._util.text import counted
from queenslab.core.puzzle import Puzzle, Square
from queenslab.core.rules import Rules
from queenslab.errors import InputError
from queenslab.notations.parsed import (
    MAX_SQUARES,
    Reading,
    ReadOptions,
    quoted,
    refuse_too_many,
)
from queenslab.notations.scanner import SEPARATORS, Line, file_of, line_of, tokens_of, whole

QUEENS = frozenset("Qq♛♕1")
EMPTIES = frozenset([*"._-·0•∙⋅", ""])
BLOCKS = frozenset("#/\\")
MARKS = frozenset("*Xx")
SYMBOLS = QUEENS | EMPTIES | BLOCKS | MARKS
_RULE = re.compile(
    r"(?=.*(?:([-=_*~#\u2500-\u257f])\1\1|[+:]-|-[+:]))(?:[-+=|:\s\u2500-\u257f]++|([_*~#])\2++ *+)"
)
_FIRST_LABEL = re.compile(r"r?(\d{1,9}|[a-z](?![a-z]))(?:\.$)?(.*)", re.IGNORECASE)
_SPELT = {"true": "1", "false": "0", "none": "", "null": ""}
Rows = list[tuple[Line, list[str]]]


def is_rule(text: str) -> bool:
    """Whether the line may be part of a frame, or a rule between boards."""
    return bool(_RULE.fullmatch(text.strip()))


def is_drawn(line: Line) -> bool:
    """Whether the line could be a grid's row or its labels."""
    cells = _cells(line.cells[:50])
    row = "".join(cells[1:] if len(cells) > 2 and "g" in line.shape else cells)
    is_row = len(row) > 2 and (set(row) <= SYMBOLS or (len(set(row)) == 2 and "g" in line.shape))
    is_whole = (
        line.shape == "g" * len(line.shape) and len(cells) > 1 and len(cells[0]) == len(cells)
    )
    return "l" not in line.shape and not is_whole and (is_row or ("a" in cells and is_labels(line)))


def is_labels(line: Line) -> bool:
    """Whether the line counts columns: a b c, 1 2 3, 0 1 2 or abc."""
    labels = [str(cell).lower() for cell in line.cells[:5000]]
    labels = list(labels[0]) if len(labels) == 1 else labels
    labels = [re.sub(r"^(?:column|col|c)(?=\d)", "", label) for label in labels]
    return labels in (["a"], ["a", "b"], ["1", "2"]) or (len(labels) > 2 and count_on(labels))


def read_grid(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    """Try each way in which the lines may be laid out. Only a square of known symbols passes."""
    if lines[0].bracket and all(line.shape == "-" for line in lines[1:]):
        lines = lines[:1]
    if len(lines) == 1:  # Its items may be the rows.
        (line,), items = lines, lines[0].items
        if isinstance(items, array) or line.shape.strip(f"gl{SEPARATORS}") or not line.cells:
            is_digits = line.shape[:1] == "n" and {len(str(x)) for x in items[:9]} == {len(items)}
            if not is_digits or len(items) < 2 or isinstance(items[0], int):
                return
        if isinstance(line.cells[0], tuple) and len(line.cells[0]) == 2:  # Pairs, not rows.
            return
        if not line.bracket and "l" not in line.shape and len(line.cells[0]) != len(line.cells):
            return
        lines = [
            line_of(line.number, str(x), tokens_of(x) if isinstance(x, str) else [x])
            for x in line.cells
        ]
    elif len(lines[0].cells) == 2 and {*map(whole, lines[0].cells)} == {len(lines) - 1} != {1}:
        lines = lines[1:]  # Contests give the rows and the columns first.
    if sum(len(line.text) for line in lines) > 4 * MAX_SQUARES:
        raise InputError(f"a grid may have at most {4 * MAX_SQUARES:,} characters")
    if len(lines) > 100 + 4 * max(len(line.text) for line in lines):
        raise InputError(f"{len(lines):,} lines this short are not one square grid")
    if any(line.shape in ("k", "d") for line in lines):
        return
    failures: list[tuple[int, int, InputError]] = []
    for rows in (rows for kept in _choices_of_rows(lines) for rows in _choices_of_cells(kept)):
        try:
            _require_square(rows)
            yield from _readings(rows, options)
            return
        except InputError as error:
            odd = sum(cell not in SYMBOLS for _, cells in rows for cell in cells)
            failures.append((odd, len(failures), error))
    raise min(failures)[2] if failures else InputError("there is no board here, only a frame")


def read_fen(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    """The placement field of Forsyth-Edwards Notation, at any board size."""
    line = lines[0]
    if len(lines) > 1 or line.shape != "g" or "/" not in str(line.items[0]).strip("/"):
        return
    ranks = line.items[0].removesuffix("/").split("/")
    n, queens = len(ranks), []
    for row, rank in enumerate(ranks):
        column = 0
        for digits, piece in re.findall(r"(\d{1,9})|(.)", rank):
            if piece in QUEENS:
                queens.append((row, column))
            elif piece not in ("", "."):
                raise line.error(f"FEN rank {n - row} has {quoted(piece)}; only Q may stand here")
            column += int(digits or 1)
        if column != n:
            width = counted(column, "square")
            raise line.error(f"FEN rank {n - row}, {quoted(rank)}, has {width}, in {n} ranks")
        refuse_too_many(len(queens))
    yield Reading.of("FEN", Puzzle(n, queens))


def _cells(items: Iterable[Any]) -> list[str]:
    """`[Q]` and `[ ]` are cells too, and so are `1.0` and `TRUE`."""

    def cell(item: Any) -> str:
        text = "".join(map(str, item)) if isinstance(item, list) and len(item) < 2 else str(item)
        is_float = text[1:3].lower() in (".", ".0", "e+") and whole(text) is not None
        return str(whole(text)) if is_float else _SPELT.get(text.lower(), text)

    return [item if type(item) is str and len(item) < 2 else cell(item) for item in items]


def count_on(labels: Sequence[str]) -> bool:
    """Whether the labels run up or down, with 0, 1 or a at one end."""
    if all(label.isdecimal() and len(label) < 10 for label in labels):
        values = [int(label) for label in labels]
    elif all(label.isascii() and label.isalpha() and len(label) < 3 for label in labels):
        values = [file_of(label.lower(), MAX_SQUARES) + 1 for label in labels]
    else:
        return False
    steps = {after - before for before, after in pairwise(values)}
    return min(values) in (0, 1) and steps in (set(), {1}, {-1})


def _choices_of_rows(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """A rule is a row if it has a row's symbols and width. Dashes must then mean empty."""
    rows = [line for line in lines if line.shape != "-"]
    if rows[1:] and "|" in rows[1].shape and set(rows[0].text) == {" ", "_"}:  # A frame's top.
        del rows[0]
    filled = [line for line in rows if line.cells]
    top = filled[0].number if filled and is_labels(filled[0]) else None
    bottom = filled[-1].number if len(filled) > 1 and is_labels(filled[-1]) else None
    rows = [
        x for x in rows if (top is None or x.number > top) and (bottom is None or x.number < bottom)
    ]
    used = set("".join(line.text for line in rows))
    widths = {len(line.text.strip()) for line in rows}
    more = [
        line_of(line.number, line.text, tokens_of(line.text.strip()))
        for line in lines
        if line.shape == "-" and (not rows or len(line.text.strip()) in widths)
        if (own := set(line.text) - set("| \t")) <= SYMBOLS
        if own <= used or own.isdisjoint(EMPTIES) or used.isdisjoint(EMPTIES)
    ]
    if more:
        yield sorted(rows + more, key=lambda line: line.number)
    if not any(set(line.text.strip()) <= used for line in more):
        yield rows


def _choices_of_cells(lines: list[Line]) -> Iterator[Rows]:
    """Cells between separators, which may be empty; or else one cell to a character."""
    rows = [(line, _cells(line.items)) for line in lines]
    if any(line.bracket or line.shape.strip("ngsw") for line in lines):
        yield from _with_and_without_labels(_without_margins(rows), list)
        if any(
            "" in cells[1:-1] for line, cells in rows if line.cells and "\t" not in line.shape[:1]
        ):
            return
    rows = [(line, [cell for cell in cells if cell]) for line, cells in rows if line.cells]
    yield from _with_and_without_labels(rows, lambda words: list("".join(words).replace(" ", "")))


def _without_margins(rows: Rows) -> Rows:
    """Drop the empty cells that are a frame's outside, or a spreadsheet's unused ones."""
    used = Counter(cell for _, cells in rows for cell in cells)
    if used.keys() & (EMPTIES - {"", "0"}) or used["0"] > 1:
        rows = [(line, cells) for line, cells in rows if any(cells)]
        left = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in rows)
        right = max(at for _, cells in rows for at, cell in enumerate(cells) if cell)
        return [(line, cells[left : right + 1]) for line, cells in rows]
    if all("|" in line.shape for line, _ in rows) and any(len(x) != len(rows) for _, x in rows):
        left, right = (int(not any(cells[end] for _, cells in rows)) for end in (0, -1))
        return [(line, cells[left : len(cells) - right]) for line, cells in rows]
    return rows


def _with_and_without_labels(
    rows: Rows, cells_of: Callable[[list[str]], list[str]]
) -> Iterator[Rows]:
    if rows:
        yield [(line, cells_of(words)) for line, words in rows]
    rows = [(line, words) for line, words in rows if any(words)]
    labels = [label for _, words in rows if (label := _FIRST_LABEL.fullmatch(words[0]))]
    if rows and len(labels) == len(rows) and count_on([label[1] for label in labels]):
        rows = [
            (x, [*filter(None, [y[2]]), *words[1:]])
            for y, (x, words) in zip(labels, rows, strict=True)
        ]
        yield [(line, cells_of(words)) for line, words in rows]
    if rows and all(words for _, words in rows) and count_on([words[-1] for _, words in rows]):
        yield [(line, cells_of(words[:-1])) for line, words in rows]


def _require_square(rows: Rows) -> None:
    n, widths = len(rows), [len(cells) for _, cells in rows]
    if len(set(widths)) > 1:
        usual = n if n in widths else sorted(widths)[n // 2]
        line, cells = next(row for row in rows if len(row[1]) != usual)
        raise line.error(
            f"this row has {counted(len(cells), 'cell')} and others have {usual};"
            " give every row one symbol for each square"
        )
    if widths[0] != n:
        raise rows[0][0].error(
            f"the grid from here has {counted(n, 'row')} of {counted(widths[0], 'cell')};"
            " give one square board, with . on each empty square"
        )


def _readings(rows: Rows, options: ReadOptions) -> Iterator[Reading]:
    n, used = len(rows), Counter(cell for _, cells in rows for cell in cells)

    def holding(symbols: Collection[str]) -> list[Square]:
        return [
            (r, c) for r, (_, cells) in enumerate(rows) for c, x in enumerate(cells) if x in symbols
        ]

    empty = next(iter(used.keys() & EMPTIES - {"0"}), None)
    empty = (
        max(used, key=lambda symbol: (used[symbol], symbol in EMPTIES)) if empty is None else empty
    )
    marks = set(used) - {empty}
    # A grid may mark its squares with one other symbol, or number its queens.
    is_numbered = len(marks) == n > 2 and all(map(str.isdecimal, marks))
    is_other = len(marks) == 1 and len(mark := min(marks)) == 1 and empty not in QUEENS
    is_other = is_other and mark not in EMPTIES | BLOCKS | {*"23456789\ufffd"}
    if is_numbered or (is_other and not (mark in QUEENS and empty in SYMBOLS)):
        as_queens, as_blocks = Puzzle(n, holding(marks)), Puzzle(n, blocks=holding(marks))
        is_answer = options.checking and len(as_queens.queens) == n
        if options.mark == "queen" or (is_answer and not options.mark):
            yield Reading.of("grid", as_queens)
            return
        if is_other and mark not in QUEENS:
            if not (options.mark or any(Rules(as_queens).clashes())) or (
                not options.mark and mark not in MARKS
            ):
                yield Reading.of("grid", as_queens, f"{mark} for a queen (--mark queen)")
            yield Reading.of("grid", as_blocks, f"{mark} for a blocked square (--mark blocked)")
            return
    _refuse_other_symbols(rows, set(used))
    is_background = {symbol.lower() for symbol in used.keys() - QUEENS} in ({"x"}, {"*"})
    blocks = () if is_background and options.mark != "blocked" else BLOCKS | MARKS
    yield Reading.of("grid", Puzzle(n, holding(QUEENS), holding(blocks)), "a grid")


def _refuse_other_symbols(rows: Rows, used: set[str]) -> None:
    for line, cell in (
        ((line, cell) for line, cells in rows for cell in cells) if used - SYMBOLS else ()
    ):
        if "\ufffd" in cell:
            raise line.error("a symbol here is in an unknown encoding; save the file as UTF-8")
        if cell not in SYMBOLS:
            raise line.error(
                f"unknown symbol {quoted(cell)}; use Q for a queen, . for empty and # for blocked"
            )
    if {"Q", ".", "1"} <= used:
        raise next(line for line, cells in rows if "1" in cells).error(
            "is 1 a queen or a count? Use Q for every queen, or keep the key below a heat map"
        )
