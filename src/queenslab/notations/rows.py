"""The list by row: each row's column, or a blank."""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence

from queenslab.errors import InputError
from queenslab.notations.reading import (
    BLANK,
    MAX_SQUARES,
    NUMPY_ROWS,
    Line,
    ParsedBoard,
    ReadOptions,
    extremes,
    quoted,
    refuse_too_many,
)
from queenslab.puzzle import MAX_SIZE, Puzzle
from queenslab.text import counted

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
    return board_of_list(numbers if reading.lifted is None else reading.lifted, reading)


def _tokens(text: str, is_wrapped: bool) -> list[str]:
    if text.strip() == '""':
        return [""]
    text = text.replace('"', "").replace("'", "").strip(" ")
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
    if reading.n not in (None, n) or not n:
        raise InputError(
            f"the list has {counted(n, 'number')}; it needs one for each of the"
            f" {reading.n or 'n'} rows, with -1 or _ where there is no queen"
        )
    puzzle = Puzzle(n)
    low, high = extremes(numbers)
    base = reading.base
    if base is None or not reading.base_is_firm:
        base = revealed_base(numbers, base, reading.checking)
    if base is None:
        raise InputError("the list could count columns from 0 or from 1: add --base 0 or --base 1")
    if high >= n + base or low < NO_NUMBER:
        wrong = low if low < NO_NUMBER else high
        raise InputError(
            f"entry {numbers.index(wrong) + 1} of the list, {wrong}, is off the {n}x{n} board,"
            f" whose columns here run from {base} to {n - 1 + base}"
        )
    columns = _from_zero(numbers, base) if base or low < BLANK else numbers
    if reading.by_column:
        queens = ParsedBoard(puzzle, columns).as_puzzle().queens
        return ParsedBoard(Puzzle(n, [(row, column) for column, row in queens]))
    return ParsedBoard(puzzle, columns)


def revealed_base(
    numbers: Sequence[int], otherwise: int | None = None, is_answer: bool = False
) -> int | None:
    """The base that the numbers show. Failing that `otherwise`, or 0 for a whole permutation."""
    n = len(numbers)
    low, high = extremes(numbers)
    zeros = _count(numbers, 0)
    if high < 0 or (low < 0 and (zeros or _count(numbers, BLANK))):
        return 0
    # In an answer, a few zeros may be queens in one column. To call them blanks would pass it.
    if high >= n or (zeros > 1 and (not is_answer or n / 2 <= zeros < n)):
        return 1
    # With one zero the list is a permutation, or has a clash under either reading.
    if otherwise is None and zeros == 1 and (is_answer or n >= NUMPY_ROWS or len({*numbers}) == n):
        return 0
    return otherwise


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
