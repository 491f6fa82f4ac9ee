"""The list by row: each row's column, or a blank."""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import isqrt

from queenslab._util.text import counted
from queenslab.core.puzzle import MAX_SIZE, Puzzle
from queenslab.errors import InputError
from queenslab.notations.bases import with_base
from queenslab.notations.parsed import (
    BLANK,
    MAX_SQUARES,
    NUMPY_ROWS,
    Line,
    OpenBase,
    ParsedBoard,
    ReadOptions,
    extremes,
    quoted,
    refuse_too_many,
)

NO_NUMBER = -2
"""A blank such as `_`, which unlike -1 says nothing about the base."""

_BLANKS = {"", "_", ".", "-", "?", "·", "null", "none", "nan"}
_ENTRY = re.compile(r"(-1|\+?\d{1,9})(?:\.0*)?")


def read_list(lines: Sequence[Line], reading: ReadOptions) -> ParsedBoard:
    numbers = array("i")
    for line in lines:
        numbers.extend(_entry(token, line) for token in _tokens(line.text, len(lines) > 1))
    if reading.lifted is not None and numbers:
        raise lines[-1].error("there are more numbers after the end of the list")
    entries = numbers if reading.lifted is None else reading.lifted
    is_bare = reading.lifted is not None or not lines[0].text.lstrip().startswith(("[", "(", "{"))
    # Contests put the size before a list. Only `--size` can tell that from a first entry.
    size = len(entries) - 1
    if not (is_bare and size > 3 and entries[0] == size == extremes(entries)[1]):
        return board_of_list(entries, reading)
    if reading.n == size:
        return board_of_list(entries[1:], reading)
    board = board_of_list(entries, reading)
    if reading.n is not None:
        return board
    advice = f"if its first number is the size, add --size {size}"
    if isinstance(board.base, OpenBase):
        board = replace(board, base=board.base._replace(advice=f"; {advice}"))
    return replace(board, note=f"read a list of {size + 1} rows; {advice}")


def read_digits(line: Line, reading: ReadOptions) -> ParsedBoard:
    """A list with nothing between its entries, such as 15863724."""
    refuse_too_many(len(line.text), "entries")
    board = board_of_list([int(digit) for digit in line.text.strip()], reading)
    note = "read the digits as each row's column, and not as a size"
    return board if reading.n else replace(board, note=note)


def _tokens(text: str, is_wrapped: bool) -> list[str]:
    if text.strip() == '""':
        return [""]
    text = text.replace('"', "").replace("'", "").strip(" ")
    text = text[:-1] if text.endswith(("],", "),")) else text
    is_bracketed = text.endswith(("]", ")", "}"))
    text = text.lstrip("[({").rstrip("])}").removeprefix("|").removesuffix("|")
    if is_wrapped or is_bracketed:
        text = text.strip().removesuffix(",")
    if len(text) > MAX_SQUARES:
        refuse_too_many(max(map(text.count, " ,;|\t")), "entries")
    for separator in ",;|\t":
        if separator in text:
            return [token.strip() for token in text.split(separator)]
    return text.split()


def _entry(token: str, line: Line) -> int:
    if token.isdecimal() and len(token) < 10:
        return int(token)
    if token.lower() in _BLANKS:
        return NO_NUMBER
    if match := _ENTRY.fullmatch(token):
        return int(match[1])
    raise line.error(f"{quoted(token)} is not a column number, nor a blank (-1, _, . or null)")


def list_entries(values: Sequence[object]) -> array[int]:
    """The entries of a list from JSON or Python."""
    if isinstance(values, array) and values.typecode == "i":
        return values
    numbers = array("i")
    for value in values:
        if value is None or (isinstance(value, str) and value.lower() in _BLANKS):
            numbers.append(NO_NUMBER)
        elif isinstance(value, bool) or not hasattr(value, "__index__"):
            raise InputError(f"{quoted(value)} is not a column number, nor a blank (-1 or null)")
        elif BLANK <= value.__index__() <= MAX_SIZE:
            numbers.append(value.__index__())
        else:
            raise InputError(f"entry {len(numbers) + 1} of the list is off the board")
    return numbers


def board_of_list(numbers: Sequence[int], reading: ReadOptions) -> ParsedBoard:
    n = len(numbers)
    side = isqrt(n)
    is_flat_matrix = side > 2 and side * side == n and extremes(numbers) == (0, 1)
    if is_flat_matrix and reading.n == side:
        queens = [divmod(index, side) for index, number in enumerate(numbers) if number]
        return ParsedBoard(Puzzle(side, queens), notation="grid")
    if reading.n not in (None, n) or not n:
        raise InputError(
            f"the list has {counted(n, 'number')}; it needs one for each of the"
            f" {reading.n or 'n'} rows, with -1 or _ where there is no queen"
        )
    shown = revealed_base(numbers, reading.checking, has_base=reading.base is not None)
    read = partial(_in_base, numbers, reading.by_column)
    has_blanks = _count(numbers, BLANK) > 0 or _count(numbers, 0) > 1
    is_certain = has_blanks or n >= NUMPY_ROWS or len({*numbers} - {NO_NUMBER}) == n
    board = with_base(read, shown, reading, "the list could count columns", is_certain)
    if is_flat_matrix and reading.n is None:
        note = f"read a list of {n} rows; if it is a flat 0/1 matrix, add --size {side}"
        return replace(board, note=note)
    return board


def _in_base(numbers: Sequence[int], by_column: bool, base: int) -> ParsedBoard:
    n = len(numbers)
    puzzle = Puzzle(n)
    low, high = extremes(numbers)
    if high >= n + base or low < NO_NUMBER:
        wrong = low if low < NO_NUMBER else high
        raise InputError(
            f"entry {numbers.index(wrong) + 1} of the list, {wrong}, is off the {n}x{n} board,"
            f" whose columns here run from {base} to {n - 1 + base}"
        )
    columns = _from_zero(numbers, base) if base or low < BLANK else numbers
    if by_column:
        queens = ParsedBoard(puzzle, columns).as_puzzle().queens
        return ParsedBoard(Puzzle(n, [(row, column) for column, row in queens]), notation="list")
    return ParsedBoard(puzzle, columns, "list")


def revealed_base(
    numbers: Sequence[int], is_answer: bool = False, has_base: bool = False
) -> int | None:
    """The base that the numbers show. A permutation of 0 to n-1 gives way to a `--base`."""
    n = len(numbers)
    low, high = extremes(numbers)
    zeros = _count(numbers, 0)
    if high < 0 or (low < 0 and (zeros or _count(numbers, BLANK))):
        return 0
    # In an answer, a few zeros may be queens in one column. To call them blanks would pass it.
    if high >= n or (zeros > 1 and (not is_answer or n / 2 <= zeros < n)):
        return 1
    # With one zero the list is a permutation, or has a clash under either reading.
    if not has_base and zeros == 1 and (is_answer or n >= NUMPY_ROWS or len({*numbers}) == n):
        return 0
    return None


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
