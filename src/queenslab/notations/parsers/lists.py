"""Numbers: a size, or a list of each row's column."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import isqrt
from typing import Any

from queenslab._util.text import counted
from queenslab.core.puzzle import MAX_SIZE, Puzzle
from queenslab.errors import InputError
from queenslab.notations.parsed import (
    BLANK,
    EITHER,
    MAX_SQUARES,
    NUMPY_ROWS,
    ParsedBoard,
    Reading,
    ReadOptions,
    extremes,
    quoted,
)
from queenslab.notations.parsers.grids import is_drawn, is_labels
from queenslab.notations.scanner import SEPARATORS, Line, whole

GROUPED_NUMBER = r"[1-9]\d{0,2}(?:[,_]\d{3}){1,3}"
NO_NUMBER = -2
"""A blank such as `_`, which unlike -1 says nothing about the base."""
_BLANKS = {"", "_", ".", "-", "?", "·", "null", "none", "nan"}


def read_size(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    """A number alone. Its digits may also be a list, or a flat matrix."""
    line = lines[0]
    if len(lines) > 1 or line.bracket or line.counts:
        return
    text = str(line.cells[0]) if line.shape.strip(SEPARATORS) == "n" else ""
    if options.n is None and re.fullmatch(GROUPED_NUMBER, line.text.strip()):
        text = line.text.replace(",", "").strip()
    elif len(text) > 3 and text.isdecimal():
        digits = [int(digit) for digit in text[:MAX_SQUARES]]
        is_round = len(text) > 10 or 2 * text.count("0") >= len(text)
        if options.n and len(text) in (options.n, options.n**2):
            yield from read_entries(digits, options)
            return
        if options.n is None and (_is_permutation(digits) or (options.checking and not is_round)):
            yield from read_entries(digits, options)
            if options.checking:  # A size would have no queens to check.
                return
    if text in ("0", "1") and (options.checking or options.n == 1):
        yield from read_entries([int(text)], options)
    elif (n := whole(text)) is not None:
        yield Reading.of("size", Puzzle(n), f"a size (write n={n})")


def read_list(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    if len(lines) == 2 and "b" in lines[0].items and is_labels(lines[0]):
        lines = lines[1:]
    first, is_column = lines[0], is_a_column(lines)
    if len(lines) == 1 and (not first.cells or re.fullmatch(GROUPED_NUMBER, first.text.strip())):
        return
    if len(lines) == 1 and not isinstance(first.items, array):
        has_entry = "n" in first.shape or all(_is_blank(item) for item in first.items)
        is_too_short = len(first.items) < (
            3 if first.bracket is tuple or first.shape == "n,n" else 2
        )
        is_pair = len(first.items) == 2 and options.n not in (None, 2)
        if not has_entry or first.shape.strip(f"ngw{SEPARATORS}") or is_pair:
            return
        if (is_too_short and first.bracket is not list) or "Q" in first.items or _are_pairs(first):
            return
    elif len(lines) > 1 and not (is_column or is_wrapped(lines, options)):
        if all(
            len(line.cells) > 3 and not line.shape.strip("n,") for line in lines[:1]
        ) and not is_drawn(first):
            raise InputError(
                "this is no grid, nor a board a line; for one wrapped list, add --size"
            )
        return
    numbers = entries_of(first) if len(lines) == 1 else array("i")
    for line in lines if len(lines) > 1 else ():
        numbers.extend(_entry(item, line) for item in line.cells or [""] * is_column)
    if numbers[-1] == NO_NUMBER and first.shape[-1] in SEPARATORS and len(lines) == 1:
        inner = numbers[first.items[0] == "" : -1]
        if inner and _is_permutation(inner):  # A program may end each number with a separator.
            yield from read_entries(inner, options, has_rival=True)
            if options.checking or options.n == len(inner):
                return
    yield from read_entries(numbers, options, is_bare=not first.bracket or first.bracket is array)


def entries_of(line: Line) -> "array[int]":
    if isinstance(line.items, array) and line.items.typecode == "i":
        return line.items
    is_spaced = "nn" in line.shape and not line.bracket  # Then separators are only a margin.
    return array("i", (_entry(item, line) for item in (line.cells if is_spaced else line.items)))


def is_a_column(lines: Sequence[Line]) -> bool:
    """Whether the lines are a list's entries, one each."""
    entries = (line.cells[0] if line.cells else "" for line in lines)
    return (
        all(len(line.cells) < 2 and not line.bracket for line in lines)
        and all(
            _is_blank(x) or (whole(x) is not None and str(x)[:2] not in ("00", "01"))
            for x in entries
        )
        and len({below.number - above.number for above, below in pairwise(lines)}) == 1
    )


def is_wrapped(lines: Sequence[Line], options: ReadOptions) -> bool:
    """Whether the lines are one list: as many numbers as the size, or none of them twice."""
    if any(line.shape.strip("n,") or line.bracket for line in lines) or len(lines[0].cells) < 3:
        return False
    numbers = [item for line in lines for item in line.cells]
    return len(numbers) == (options.n or len(set(numbers)))


def _are_pairs(line: Line) -> bool:
    return (
        line.bracket is None and "n,n" in line.shape and ("nn" in line.shape or ";" in line.shape)
    )


def _is_blank(item: Any) -> bool:
    return item is None or (isinstance(item, str) and item.lower() in _BLANKS)


def _entry(item: Any, line: Line) -> int:
    number = whole(item)
    if number is not None and number > MAX_SIZE:
        raise line.error(f"{quoted(number)} is off the board")
    if _is_blank(item) if number is None else number >= BLANK:
        return NO_NUMBER if number is None else number
    raise line.error(f"{quoted(item)} is not a column number, nor a blank (-1, _, . or null)")


def _is_permutation(numbers: Sequence[int]) -> bool:
    low, high = extremes(numbers)
    fits = low in (0, 1) and high - low == len(numbers) - 1
    return fits and (len(numbers) >= NUMPY_ROWS or len(set(numbers)) == len(numbers))


def read_entries(
    numbers: Sequence[int], options: ReadOptions, is_bare: bool = False, has_rival: bool = False
) -> Iterator[Reading]:
    """As a list; as a size and then a list, which contests use; and as a flat 0/1 matrix."""
    count, side = len(numbers), isqrt(len(numbers))
    low, high = extremes(numbers)
    if side > 2 and side * side == count and (low, high) == (0, 1) and options.n in (None, side):
        queens = [divmod(index, side) for index, number in enumerate(numbers) if number]
        yield Reading.of("grid", Puzzle(side, queens), f"a flat 0/1 matrix (--size {side})")
    is_sized = is_bare and low >= 0 and numbers[0] == high == count - 1 > 3
    if is_sized and (options.n == high or (options.n is None and not _is_permutation(numbers))):
        reading = list_reading(numbers[1:], options)
        yield replace(reading, what=f"the size and then a list (--size {high})")
    if options.n in (None, count):
        yield list_reading(numbers, options)
    elif not has_rival:
        raise InputError(
            f"the list has {counted(count, 'number')}; it needs one for each of the"
            f" {options.n} rows, with -1 or _ where there is no queen"
        )


def list_reading(numbers: Sequence[int], options: ReadOptions) -> Reading:
    n, (low, high) = len(numbers), extremes(numbers)
    zeros, minus_ones = _count(numbers, 0), _count(numbers, BLANK) if low < 0 else 0
    # In an answer, a few zeros may be queens in one column. To call them blanks would pass it.
    are_zeros_blank = zeros > 1 and (
        not options.checking or (n / 2 <= zeros < n and not options.is_value)
    )
    if high < 0 or (low < 0 and (zeros or minus_ones)):
        base = 0
    elif high >= n or are_zeros_blank:
        base = 1
    else:  # With one zero the list is a permutation, or has a clash under either reading.
        is_from_zero = zeros == 1 and (options.checking or _is_permutation(numbers))
        base = 0 if is_from_zero and options.base is None else EITHER
    if high > n:
        _in_base(numbers, False, base % EITHER)
    blanks = minus_ones + (_count(numbers, NO_NUMBER) if low < BLANK else 0) + zeros * (base == 1)
    is_certain = bool(minus_ones) or zeros > 1 or _is_permutation(numbers)
    in_base = partial(_in_base, numbers, options.by_column)
    what = f"a list of {counted(n, 'row')} (--size {n})"
    return Reading("list", n, n - blanks, in_base, base, is_certain, what)


def _in_base(numbers: Sequence[int], by_column: bool, base: int) -> ParsedBoard:
    n, (low, high) = len(numbers), extremes(numbers)
    if high >= n + base or low < NO_NUMBER:
        wrong = low if low < NO_NUMBER else high
        raise InputError(
            f"entry {numbers.index(wrong) + 1} of the list, {wrong}, is off the {n}x{n} board,"
            f" whose columns here run from {base} to {n - 1 + base}"
        )
    board = ParsedBoard(Puzzle(n), _from_zero(numbers, base) if base or low < BLANK else numbers)
    if by_column:
        return ParsedBoard(Puzzle(n, [queen[::-1] for queen in board.as_puzzle().queens]))
    return board


def _count(numbers: Sequence[int], value: int) -> int:
    if len(numbers) < NUMPY_ROWS:
        return numbers.count(value)
    import numpy as np

    return int(np.count_nonzero(np.asarray(numbers) == value))


def _from_zero(numbers: Sequence[int], base: int) -> Sequence[int]:
    if len(numbers) < NUMPY_ROWS:
        return [max(number - base, BLANK) for number in numbers]
    import numpy as np

    columns = array("i", [0]) * len(numbers)
    view = np.asarray(columns)
    np.maximum(np.subtract(np.asarray(numbers), base, out=view), BLANK, out=view)
    return columns
