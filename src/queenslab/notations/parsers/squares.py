"""Squares one by one: by their chess names, as pairs, in a table, or keyed by row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, product
from typing import Any, NamedTuple

from queenslab.core.names import chess_name
from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError
from queenslab.notations.parsed import (
    BLANK,
    EITHER,
    ParsedBoard,
    Reading,
    ReadOptions,
    quoted,
    refuse_too_many,
)
from queenslab.notations.parsers.lists import list_reading
from queenslab.notations.scanner import (
    SEPARATORS,
    SQUARE,
    Line,
    file_of,
    kind_of,
    line_of,
    shape_of,
    whole,
)

_KEY = r"(?:(?:queens?|rows?|cols?|column|pos|var|[a-z])[_ ]?|[a-z]{1,20}\[)?(\d{1,9})\]?"
_ENTRY = rf"""['"]?{_KEY}['"]? *+(?:=>|->|[:=]) *+(-1|0|[1-9]\d{{0,8}})(?!\w|\.\d)"""
KEYED = re.compile(rf"[\s\[{{(]*+(?:{_ENTRY}[\s,;.\]}})]*+)++", re.IGNORECASE)
_BARE_PAIRS = re.compile(r"n,n(?:;?n,n)*+[,;]*+|[|\t]?n[;|\t]?n[;|\t]*+")
_INDEX = {"i", "id", "index", "no", "nr", "queen", ""}
_FIRST_WITH_FILE_R = 18


class Header(NamedTuple):
    """What a line such as `id,row,col` says about the pairs below it."""

    row: int = 0
    column: int = 1
    width: int = 2
    from_bottom: bool = False


def read_squares(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    """Chess squares and pairs, which may be mixed."""
    header = header_above(lines[0])
    if not header and (not is_squares(lines[0]) or _is_two_by_two(lines, options)):
        return
    if header is None and "s" not in lines[0].shape:
        _refuse_unknown_header(lines[0])
    lines = [line for line in lines if line.cells]
    named = [(line, item) for line in _without_index(lines, header) for item in _squares_on(line)]
    refuse_too_many(len(named))
    size = options.n or max(lines[0].counts, default=None) if lines else options.n
    size = size if options.n or (size or 0) > len(named) or not _is_numbered(lines) else None
    if (labelled := _as_row_and_column(named, size)) is not None:
        yield replace(_reading(labelled, size, Header()), what="rows and columns (write (1,2))")
        if (size or 0) < _FIRST_WITH_FILE_R or len(labelled) == size:
            return
    first = named[0][1] if named else None
    if len(named) == len(lines) > 1 and lines[0].shape == "nn" and isinstance(first, tuple):
        n, count = first
        if count == len(named) - 1 and n > len(named) and size in (None, n):
            what = f"a size and a count above the pairs (write n={n} in that line's place)"
            yield replace(_reading(named[1:], n, header or Header()), what=what)
    yield _reading(named, size, header or Header())


def read_keyed(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    """Values keyed by row: `{0: 2, 1: 0}`, `[Q_2 = 1, Q_1 = 3]` or `q[0] = 2`, in any order."""
    if all(line.shape == "k" for line in lines):
        found = (re.findall(_ENTRY, line.text, re.IGNORECASE) for line in lines)
        entries = [(int(row), int(value)) for row, value in chain.from_iterable(found)]
    elif len(lines) == 1 and lines[0].shape == "d" and (data := lines[0].items[0]):
        keys = [re.fullmatch(_KEY, str(key), re.IGNORECASE) for key in data]
        values = [BLANK if value is None else whole(value) for value in data.values()]
        entries = [(int(k[1]), v) for k, v in zip(keys, values, strict=True) if k and v is not None]
        if len(entries) < len(data):
            return
    else:
        return
    refuse_too_many(len(entries))
    rows, columns = zip(*sorted(entries), strict=True)
    if len(set(rows)) < len(rows):
        raise InputError("a row has two values; give one for each row")
    n = options.n or len(rows)
    if len(rows) != n or rows[0] > 1 or rows[-1] - rows[0] != n - 1 or min(columns) < 0:
        pairs = [(lines[0], entry) for entry in entries if entry[1] != BLANK]
        yield _reading(
            pairs,
            n if len(rows) == n == rows[-1] - rows[0] + 1 else options.n,
            Header(*(1, 0) if options.by_column else ()),
        )
        return
    # With every row there, the keys only give the order: q[0] may well hold 1 to n.
    base = 0 if 0 in columns else 1 if max(columns) >= n else rows[0]

    def in_base(base: int) -> ParsedBoard:
        if base and 0 in columns:
            raise InputError("a value is 0, but the columns here run from 1")
        return list_reading(columns, options).in_base(base)

    yield Reading("list", n, n, in_base, base, len(set(columns)) == n)


def is_squares(line: Line) -> bool:
    first = next((item for item in line.cells if item not in ("♛", "♕", "Q")), None)
    is_pair = isinstance(first, list | tuple) and len(first) == 2 and shape_of(first) == "nn"
    is_lone_pair = line.bracket is not None and line.shape == "nn"
    return (
        is_pair or is_lone_pair or kind_of(first) == "s" or bool(_BARE_PAIRS.fullmatch(line.shape))
    )


def _is_two_by_two(lines: Sequence[Line], options: ReadOptions) -> bool:
    """Two numbers, or two lines of 0s and 1s, are a list or a grid unless the board is larger."""
    first = lines[0]
    rows = [line.cells for line in lines[:3]] if len(lines) > 1 else first.items[:3]
    if (
        options.n not in (None, 2)
        or first.counts
        or tuple in (first.bracket, type(rows[0] if rows else 0))
    ):
        return False
    if len(lines) == 1 and first.shape == "nn":
        return True
    return len(rows) == 2 and all(kind_of(x) == "l" and {*map(whole, x)} <= {0, 1} for x in rows)


def _is_numbered(lines: Sequence[Line]) -> bool:
    return len(lines) > 1 and all(line.counts for line in lines)


def _squares_on(line: Line) -> Iterator[Square | str]:
    items = line.cells
    if line.shape == "nn" or _BARE_PAIRS.fullmatch(line.shape):
        items = list(zip(items[::2], items[1::2], strict=True))
    for item in items:
        if isinstance(item, list | tuple) and len(item) == 2:
            row, column = whole(item[0]), whole(item[1])
            if row is not None and column is not None:
                yield row, column
                continue
        if kind_of(item) == "s":
            yield item
        elif str(item).lower() not in ("and", "♛", "♕", "q", "."):
            raise line.error(f"{quoted(item)} is not a chess square such as b4, nor part of a pair")


def _as_row_and_column(named: Sequence[tuple[Line, Any]], n: int | None) -> list[Any] | None:
    """`R1 C2` is one square. In lower case it is two, on a board that has a file r."""
    names = [str(item) for _, item in named]
    is_small = (n or 0) < _FIRST_WITH_FILE_R
    initials = "".join(name[0].upper() if is_small else name[0] for name in names)
    if (
        not names
        or initials != "RC" * (len(names) // 2)
        or not all(x[1:].isdecimal() for x in names)
    ):
        return None
    pairs = zip(names[::2], names[1::2], strict=True)
    return [
        (line, (int(r[1:]), int(c[1:])))
        for (line, _), (r, c) in zip(named[::2], pairs, strict=True)
    ]


def _reading(named: Sequence[tuple[Line, Any]], n: int | None, header: Header) -> Reading:
    pairs = [item for _, item in named if isinstance(item, tuple)]
    low, high = (end(chain.from_iterable(pairs), default=0) for end in (min, max))
    if n is None:  # Only a whole board shows its size: n squares, one in every row or column.
        n = len(named)
        within = [
            (x[0] - low, x[1] - low) if isinstance(x, tuple) else _chess(x, n) for _, x in named
        ]
        rows, columns = {row for row, _ in within}, {column for _, column in within}
        if not n or n not in (len(rows), len(columns)) or rows | columns != set(range(n)):
            raise InputError("squares do not give the board's size: add --size 8, or a line n=8")
    base = None if not pairs else 0 if low <= 0 else 1 if high >= n else EITHER
    is_whole = len(set(dict(pairs).values())) == n
    in_base = partial(_board, named, n, header)
    return Reading(
        "squares", n, len(named), in_base, base, is_whole, "squares (write each as b4 or (3,3))"
    )


def _chess(name: str, n: int) -> Square:
    square = SQUARE.fullmatch(name)
    assert square
    return n - int(square[2]), file_of(square[1], n)


def _board(named: Sequence[tuple[Line, Any]], n: int, header: Header, base: int) -> ParsedBoard:
    squares = []
    for line, item in named:
        is_pair = isinstance(item, tuple)
        row, column = (item[0] - base, item[1] - base) if is_pair else _chess(item, n)
        if not (0 <= row < n and 0 <= column < n):
            extent = f"whose rows and columns here run from {base} to {n - 1 + base}"
            extent = extent if is_pair else f"a1 to {chess_name((0, n - 1), n)}"
            raise line.error(f"{str(item).replace(' ', '')} is off the {n}x{n} board, {extent}")
        if is_pair and header.column < header.row:
            row, column = column, row
        squares.append((n - 1 - row if is_pair and header.from_bottom else row, column))
    return ParsedBoard(Puzzle(n, squares))


def _names_in(header: Line) -> list[str]:
    text = header.text.lower().strip(" #/%|()[]")
    cells = re.split(r"[,;|\t/]", text)
    return [re.sub(r"\W|^ *queen[_ ]", "", x) for x in (cells if len(cells) > 1 else text.split())]


def header_above(line: Line) -> Header | None:
    for names in map(_names_in, line.above):
        places = {name: place for place, name in enumerate(names) if name not in _INDEX}
        for row, column in product(("row", "rank"), ("col", "column", "file")):
            if places.keys() == {row, column} and line.shape.strip(f"g{SEPARATORS}"):
                return Header(places[row], places[column], len(names), row == "rank")
    return None


def _refuse_unknown_header(line: Line) -> None:
    for above in line.above[-1:]:
        names = list(filter(None, _names_in(above)))
        is_header = len(names) == 2 and not any(map(str.isdecimal, names)) and not above.label
        is_bare = "l" not in line.shape and not line.bracket
        is_header = is_header and (is_bare or " " not in above.text.replace(", ", ",").strip())
        if is_header and (above.shape != "#" or max(map(len, names)) == 1):
            raise above.error(
                f"{quoted(above.text.strip())} could put either number first; head the pairs"
                " row,column or column,row, or put # before a title"
            )


def _without_index(lines: Sequence[Line], header: Header | None) -> Sequence[Line]:
    """A table's lines without the columns that are empty or number them."""
    if header is None or not lines or lines[0].bracket or "l" in lines[0].shape:
        return lines
    rows = [line.items[1:] if line.shape[0] == "|" else line.items for line in lines]
    is_indexed = header.width == 2 and all(len(line.cells) == 3 for line in lines)
    places = (1, 2) if is_indexed else header[:2]  # pandas gives its index no heading.
    spare = [[x for at, x in enumerate(row) if x != "" and at not in places] for row in rows]
    if any(spare) and spare not in ([[str(k)] for k in range(b, b + len(rows))] for b in (0, 1)):
        raise lines[0].error("beside the row and the column, a table may have only an index")
    kept = ([x for at, x in enumerate(row) if at in places and x != ""] for row in rows)
    return [line_of(line.number, line.text, row) for line, row in zip(lines, kept, strict=True)]
