"""What a list of numbers may mean: each row's column from 0 or from 1, or a flat matrix."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import isqrt

from queenslab._util.text import counted
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.parsed import (
    BLANK,
    EITHER,
    NUMPY_ROWS,
    Notation,
    ParsedBoard,
    Reading,
    ReadOptions,
    as_numpy,
    extremes,
)

NO_NUMBER = -2
"""A blank such as `_`, which unlike -1 says nothing about the base."""


def read_entries(
    numbers: Sequence[int], options: ReadOptions, is_bare: bool = False
) -> Iterator[Reading]:
    """Read them as a flat 0/1 matrix, as a size and then a list, which contests use, and as a list.

    `is_bare` says that they have no brackets around them.
    """
    n = options.n
    count = len(numbers)
    side = isqrt(count)
    low, high = extremes(numbers)
    if side > 2 and side * side == count and (low, high) == (0, 1) and n in (None, side):
        queens = [divmod(index, side) for index, number in enumerate(numbers) if number]
        yield Reading.of(Notation.GRID, Puzzle(side, queens), f"a flat 0/1 matrix (--size {side})")
    first_counts_the_rest = numbers[0] == count - 1 and numbers[0] == high
    is_sized = is_bare and first_counts_the_rest and low >= 0 and count > 4
    if is_sized and (n == high or (n is None and not is_permutation(numbers))):
        reading = list_reading(numbers[1:], options)
        yield replace(reading, description=f"the size and then a list (--size {high})")
    if n not in (None, count):
        advice = f"it needs one for each of the {n} rows, with -1 or _ where there is no queen"
        raise InputError(f"the list has {counted(count, 'number')}; {advice}")
    yield list_reading(numbers, options)


def list_reading(numbers: Sequence[int], options: ReadOptions) -> Reading:
    """Read them as each row's column. Counting from 1, a 0 is a row without a queen."""
    n = len(numbers)
    low, high = extremes(numbers)
    zeros, minus_ones = _count(numbers, 0), _count(numbers, BLANK)
    # In an answer, a few zeros may be queens in one column. To call them blanks would pass it.
    is_mostly_zeros = 2 * zeros >= n and zeros < n
    may_be_blanks = not options.checking or (is_mostly_zeros and not options.is_value)
    if high < 0 or (low < 0 and (zeros or minus_ones)):
        base = 0
    elif high >= n or (zeros > 1 and may_be_blanks):
        base = 1
    else:  # With one zero the list is a permutation, or has a clash under either reading.
        is_from_zero = zeros == 1 and (options.checking or is_permutation(numbers))
        base = 0 if is_from_zero and options.base is None else EITHER
    in_base = partial(_in_base, numbers, options.by_column)
    if high > n:
        in_base(1 if base == 1 else 0)  # Under no base is it a list, and this says why.
    blanks = minus_ones + _count(numbers, NO_NUMBER)
    if base == 1:
        blanks += zeros
    return Reading(
        Notation.LIST,
        n,
        queens=n - blanks,
        in_base=in_base,
        base=base,
        is_certain=minus_ones > 0 or zeros > 1 or is_permutation(numbers),
        description=f"a list of {counted(n, 'row')} (--size {n})",
        zeros_may_be_queens=base == 1 and high < n,
    )


def is_permutation(numbers: Sequence[int]) -> bool:
    """Whether they count from 0 or 1 in some order. Of a huge list only the ends are tested."""
    low, high = extremes(numbers)
    fits = low in (0, 1) and high - low == len(numbers) - 1
    return fits and (len(numbers) >= NUMPY_ROWS or len(set(numbers)) == len(numbers))


def _in_base(numbers: Sequence[int], by_column: bool, base: int) -> ParsedBoard:
    n = len(numbers)
    low, high = extremes(numbers)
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
    is_huge = len(numbers) >= NUMPY_ROWS
    return int((as_numpy(numbers) == value).sum()) if is_huge else numbers.count(value)


def _from_zero(numbers: Sequence[int], base: int) -> Sequence[int]:
    if len(numbers) < NUMPY_ROWS:
        return [max(number - base, BLANK) for number in numbers]
    columns = array("i", numbers)
    view = as_numpy(columns)
    view -= base
    view.clip(BLANK, None, out=view)
    return columns
