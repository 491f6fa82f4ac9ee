"""Squares one by one: by their chess names, as pairs, in a table, or keyed by row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from queenslab.core.names import chess_name
from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError
from queenslab.notations.lines import Line, Role
from queenslab.notations.parsed import (
    BLANK,
    EITHER,
    Ambiguous,
    Notation,
    ParsedBoard,
    Reading,
    ReadOptions,
    quoted,
    refuse_too_many,
)
from queenslab.notations.parsers.headers import (
    Header,
    Heading,
    header_above,
    puts_column_first,
    refuse_unknown_header,
    without_index,
)
from queenslab.notations.scanner import (
    PAIR_OF_NUMBERS,
    PAIR_WITH_COMMA,
    SQUARE,
    Kind,
    Shape,
    file_of,
    kind_of,
    shape_of,
    whole_number,
)

_KEY = r"(?:(?:queens?|rows?|cols?|column|pos|var|[a-z])[_ ]?|[a-z]{1,20}\[)?(\d{1,9})\]?"
ENTRY = rf"""['"]?{_KEY}['"]? *+(?:=>|->|[:=]) *+(-1|0|[1-9]\d{{0,8}})(?!\w|\.\d)"""
"""A row and its column, such as `q[0] = 2`, in either case."""
KEYED = rf"[\s\[{{(]*+(?:{ENTRY}[\s,;.\]}})]*+)++"
"""A whole line of those."""
_FIRST_WITH_FILE_R = 18
"""From this size on, r1 is a chess square as well as a row's label."""
_Named = Sequence[tuple[Line, Any]]
"""Pairs and chess names, each with its line."""


def read_squares(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    """Chess squares and pairs, which may be mixed."""
    first = lines[0]
    header = header_above(first)
    if not header and (not is_squares(first) or _is_two_by_two(lines, options)):
        return
    if not header and Kind.SQUARE not in first.shape and first.above:
        refuse_unknown_header(first.above[-1], first)
    lines = without_index([line for line in lines if line.cells], header)
    named = [(line, item) for line in lines for item in squares_on(line)]
    refuse_too_many(len(named))
    counts = (int(above.text) for above in first.above if above.role is Role.COUNT)
    n = options.n or max(counts, default=None)
    if pairs := _labelled_pairs([item for _, item in named], n):
        as_pairs = _reading([(first, pair) for pair in pairs], n)
        yield replace(as_pairs, description="rows and columns (write (1,2))")
        has_file_r = n is not None and n >= _FIRST_WITH_FILE_R
        if not has_file_r or len(pairs) == n:
            return
    has_a_square_a_line = len(lines) > 1 and len(named) == len(lines)
    if has_a_square_a_line and lines[0].shape == PAIR_OF_NUMBERS:
        size, count = named[0][1]
        if count == len(named) - 1 and size > len(named) and n in (None, size):
            description = (
                f"a size and a count above the pairs (write n={size} in that line's place)"
            )
            yield replace(_reading(named[1:], size, header), description=description)
    yield _reading(named, n, header)


def _labelled_pairs(names: list[Any], n: int | None) -> list[Square]:
    """The rows and columns, if names such as `r1 c2 r2 c4` may be labels and not chess squares."""
    if not all(isinstance(name, str) for name in names):
        return []
    text = " ".join(names) + " "
    alternating = re.fullmatch(r"([a-z])\d++ (?!\1)([a-z])\d++ (?:\1\d++ \2\d++ )*+", text, re.I)
    if not alternating:
        return []
    letters = alternating[1] + alternating[2]
    numbers = [int(name[1:]) for name in names]
    pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
    if letters.lower() not in ("rc", "cr"):
        # Two files that are blocked from end to end have the same ranks, and a board does not.
        if len(pairs) == n and n > 3 and any(a != b for a, b in pairs):
            advice = "write each square as (row,column)"
            raise Ambiguous(f"{letters[0]} and {letters[1]} could be files or labels; {advice}")
        return []
    could_be_files = letters.islower() and n is not None and n >= _FIRST_WITH_FILE_R
    is_as_we_write = names == sorted(names, key=lambda name: (-int(name[1:]), name))
    if could_be_files and is_as_we_write:  # A board that we wrote must always read back.
        return []
    return pairs if letters[0] in "Rr" else [(row, column) for column, row in pairs]


def read_keyed(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    """Values keyed by row: `{0: 2, 1: 0}`, `[Q_2 = 1, Q_1 = 3]` or `q[0] = 2`, in any order."""
    entries = _keyed_entries(lines)
    if not entries:
        return
    refuse_too_many(len(entries))
    rows, columns = zip(*sorted(entries), strict=True)
    if len(set(rows)) < len(rows):
        raise InputError("a row has two values; give one for each row")
    n = options.n or len(rows)
    has_every_row = len(rows) == n and rows[-1] - rows[0] == n - 1
    is_ordered = has_every_row and rows[0] < 2 and min(columns) >= 0
    shift = 0
    if is_ordered:  # The keys then only give the order: q[0] may well hold 1 to n.
        if 0 in columns:
            shift = -rows[0]
        elif max(columns) >= n:
            shift = 1 - rows[0]
    pairs = [(lines[0], (row + shift, column)) for row, column in entries if column != BLANK]
    header = (Heading.COLUMN, Heading.ROW) if options.by_column else ()
    reading = _reading(pairs, n if has_every_row else options.n, header)
    yield replace(reading, notation=Notation.LIST) if is_ordered else reading


def _keyed_entries(lines: Sequence[Line]) -> list[tuple[int, int]]:
    """Each row with its column. Empty if the lines hold anything else."""
    if any(set(line.shape) != {Kind.DICT} or line.bracket or {} in line.items for line in lines):
        return []
    entries = []
    for line in lines:
        for key, value in chain.from_iterable(item.items() for item in line.items):
            row = re.fullmatch(_KEY, str(key), re.IGNORECASE)
            column = BLANK if value is None else whole_number(value)
            if not row or column is None:
                return []
            entries.append((int(row[1]), column))
    return entries


def is_squares(line: Line) -> bool:
    """Whether the line starts with a chess square or a pair."""
    first = next((item for item in line.cells if item not in ("♛", "♕", "Q")), None)
    if isinstance(first, list | tuple) and len(first) == 2 and shape_of(first) == PAIR_OF_NUMBERS:
        return True
    return kind_of(first) is Kind.SQUARE or _are_bare_pairs(line.shape)


def _are_bare_pairs(shape: Shape) -> bool:
    """Whether it is pairs without brackets: `0,1 1,3`, `0,1; 1,3`, or a table's row `0 | 1`."""
    return _are_pairs_with_commas(shape) or _is_a_row_of_two_numbers(shape)


def _are_pairs_with_commas(shape: Shape) -> bool:
    if shape[:3] != PAIR_WITH_COMMA:
        return False
    at = 0
    while shape[at : at + 3] == PAIR_WITH_COMMA:
        at += 3
        if shape[at : at + 1] == (Kind.SEMICOLON,):
            at += 1
    return set(shape[at:]) <= {Kind.COMMA, Kind.SEMICOLON}


def _is_a_row_of_two_numbers(shape: Shape) -> bool:
    separators = Kind.SEMICOLON, Kind.BAR, Kind.TAB
    if shape and shape[0] in (Kind.BAR, Kind.TAB):
        shape = shape[1:]
    if len(shape) > 1 and shape[1] in separators:
        shape = shape[:1] + shape[2:]
    return shape[:2] == PAIR_OF_NUMBERS and set(shape[2:]).issubset(separators)


def _is_two_by_two(lines: Sequence[Line], options: ReadOptions) -> bool:
    """Two numbers, or two lines of 0s and 1s, are a list or a grid unless the board is larger."""
    first = lines[0]
    rows = [line.cells for line in lines[:3]] if len(lines) > 1 else first.items[:3]
    is_sized = options.n not in (None, 2) or any(x.role is Role.COUNT for x in first.above)
    if is_sized or tuple in (first.bracket, type(rows[0])):
        return False
    is_grid = len(rows) == 2 and all(
        kind_of(x) is Kind.LIST and {*map(whole_number, x)} <= {0, 1} for x in rows
    )
    return is_grid or (len(lines) == 1 and first.shape == PAIR_OF_NUMBERS)


def squares_on(line: Line) -> Iterator[Any]:
    """The line's chess squares as they are written, and its pairs as tuples of numbers."""
    items = line.cells
    if _are_bare_pairs(line.shape):
        items = list(zip(items[::2], items[1::2], strict=True))
    for item in items:
        if isinstance(item, list | tuple) and len(item) == 2:
            pair = whole_number(item[0]), whole_number(item[1])
            if None not in pair:
                yield pair
                continue
        if kind_of(item) is Kind.SQUARE:
            yield item
        elif str(item).lower() not in ("and", "♛", "♕", "q", "."):
            raise line.error(f"{quoted(item)} is not a chess square such as b4, nor part of a pair")


def _reading(named: _Named, n: int | None, header: Header = ()) -> Reading:
    pairs = [item for _, item in named if isinstance(item, tuple)]
    low = min(chain.from_iterable(pairs), default=0)
    high = max(chain.from_iterable(pairs), default=0)
    if n is None:
        n = _size_of_whole_board(named, base=low)
    if not pairs:
        base = None
    elif low <= 0:
        base = 0
    else:
        base = 1 if high >= n else EITHER
    columns: set[int] = set(dict(pairs).values())
    return Reading(
        Notation.SQUARES,
        n,
        queens=len(named),
        in_base=partial(_board, named, n, header),
        base=base,
        is_certain=len(columns) == n,
        description="squares (write each as b4 or (3,3))",
    )


def _size_of_whole_board(named: _Named, base: int) -> int:
    """Only a whole board shows its size: it has n squares, one in every row or in every column."""
    n = len(named)
    squares = [_square(item, n, base) for _, item in named]
    rows = {row for row, _ in squares}
    columns = {column for _, column in squares}
    if not n or n not in (len(rows), len(columns)) or rows | columns != set(range(n)):
        raise InputError("squares do not give the board's size: add --size 8, or a line n=8")
    return n


def _square(item: Any, n: int, base: int) -> Square:
    if isinstance(item, str) and (name := SQUARE.fullmatch(item)):
        return n - int(name[2]), file_of(name[1], n)
    return item[0] - base, item[1] - base


def _board(named: _Named, n: int, header: Header, base: int) -> ParsedBoard:
    is_column_first = puts_column_first(header)
    counts_from_bottom = Heading.RANK in header
    squares = []
    for line, item in named:
        row, column = _square(item, n, base)
        is_pair = isinstance(item, tuple)
        if not (0 <= row < n and 0 <= column < n):
            if is_pair:
                extent = f"whose rows and columns here run from {base} to {n - 1 + base}"
            else:
                extent = f"a1 to {chess_name((0, n - 1), n)}"
            raise line.error(f"{str(item).replace(' ', '')} is off the {n}x{n} board, {extent}")
        if is_pair and is_column_first:
            row, column = column, row
        if is_pair and counts_from_bottom:
            row = n - 1 - row
        squares.append((row, column))
    return ParsedBoard(Puzzle(n, squares))
