"""Numbers: a size, or a list of each row's column."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from queenslab.core.puzzle import MAX_SIZE, Puzzle
from queenslab.errors import InputError
from queenslab.notations.labels import is_labels
from queenslab.notations.lines import Line
from queenslab.notations.list_readings import NO_NUMBER, is_permutation, list_reading, read_entries
from queenslab.notations.parsed import (
    BLANK,
    MAX_SQUARES,
    Notation,
    Reading,
    ReadOptions,
    quoted,
)
from queenslab.notations.scanner import (
    PAIR_OF_NUMBERS,
    PAIR_WITH_COMMA,
    SEPARATOR_KINDS,
    Kind,
    whole_number,
)

GROUPED_NUMBER = r"[1-9]\d{0,2}(?:[,_]\d{3}){1,3}"
"""One with thousands separators, such as 1,000,000."""
_BLANKS = {"", "_", ".", "-", "?", "·", "null", "none", "nan"}


def read_size(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    """A number alone. Its digits may also be a list, or a flat matrix."""
    line = lines[0]
    n = options.n
    if len(lines) > 1 or line.bracket or line.label:
        return
    is_one_number = line.shape.count(Kind.NUMBER) == 1 and line.has_only(
        Kind.NUMBER, *SEPARATOR_KINDS
    )
    text = str(line.cells[0]) if is_one_number else ""
    if n is None and re.fullmatch(GROUPED_NUMBER, line.text.strip()):
        text = line.text.replace(",", "").strip()
    elif text in ("0", "1") and (options.checking or n == 1):
        if line.is_one(Kind.NUMBER):
            yield from read_entries([int(text)], options)
        return
    elif _could_be_digits_of_a_list(text, options):
        yield from read_entries([int(digit) for digit in text], options)
        if n or options.checking:  # A size would have no queens to check.
            return
    if (size := whole_number(text)) is not None:
        yield Reading.of(Notation.SIZE, Puzzle(size), f"a size (write n={size})")


def _could_be_digits_of_a_list(text: str, options: ReadOptions) -> bool:
    if not text.isdecimal() or len(text) < 4 or len(text) > MAX_SQUARES:
        return False
    if options.n:
        return len(text) in (options.n, options.n**2)
    is_round = 2 * text.count("0") >= len(text)
    is_likely_an_answer = options.checking and not is_round and len(text) <= 10
    return is_likely_an_answer or is_permutation([int(digit) for digit in text])


def read_list(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    if len(lines) == 2 and "b" in lines[0].items and is_labels(lines[0]):
        lines = lines[1:]
    first = lines[0]
    if len(lines) == 1:
        if isinstance(first.items, array) or _is_a_list(first, options.n):
            yield from _read_line(first, options)
    elif is_a_column(lines):
        entries = [_entry(line.cells[0] if line.cells else "", line) for line in lines]
        yield from read_entries(entries, options, is_bare=True)
    elif is_wrapped(lines, options.n):
        entries = [_entry(cell, line) for line in lines for cell in line.cells]
        yield from read_entries(entries, options, is_bare=True)
    elif _is_row_of_a_list(first):
        raise InputError("this is no grid, nor a board a line; for one wrapped list, add --size")


def _read_line(line: Line, options: ReadOptions) -> Iterator[Reading]:
    numbers = entries_of(line)
    # A program may end each number with a comma, which leaves a blank at the end.
    if line.shape[-1] in SEPARATOR_KINDS and numbers[-1] == NO_NUMBER:
        inner = numbers[1:-1] if line.items[0] == "" else numbers[:-1]
        if inner and is_permutation(inner):
            if options.n in (None, len(inner)):
                yield list_reading(inner, options)
            if options.checking or options.n == len(inner):
                return
    yield from read_entries(numbers, options, is_bare=line.bracket in (None, array))


def _is_row_of_a_list(line: Line) -> bool:
    """Whether it is four numbers or more, which are neither labels nor a row of 0s and 1s."""
    is_numbers = line.has_only(Kind.NUMBER, Kind.COMMA) and line.starts_with(Kind.NUMBER)
    if not is_numbers or line.shape.count(Kind.NUMBER) < 4 or line.has_run(Kind.COMMA, Kind.COMMA):
        return False
    return not is_labels(line) and any(whole_number(cell) not in (0, 1) for cell in line.cells[1:])


def _is_a_list(line: Line, n: int | None) -> bool:
    """Whether it is a list, as opposed to a size, to pairs, or to a grid's row."""
    is_flat = line.has_only(Kind.NUMBER, Kind.SYMBOLS, Kind.WORD, *SEPARATOR_KINDS)
    if not is_flat or "Q" in line.items or not line.cells:
        return False
    count = len(line.items)
    if count == 2 and (
        n not in (None, 2) or line.bracket is tuple or line.shape == PAIR_WITH_COMMA
    ):
        return False  # It is one pair.
    parts_pairs = Kind.SEMICOLON in line.shape or line.has_run(*PAIR_OF_NUMBERS)
    if parts_pairs and line.has_run(*PAIR_WITH_COMMA):
        return False  # It is like `0,1 1,3` or `0,1; 1,3`.
    if re.fullmatch(GROUPED_NUMBER, line.text.strip()) or (count < 2 and not line.bracket):
        return False  # It is a size.
    return Kind.NUMBER in line.shape or (line.items != ["."] and all(map(_is_blank, line.items)))


def entries_of(line: Line) -> Sequence[int]:
    if isinstance(line.items, array) and line.items.typecode == "i":
        return line.items
    is_spaced = not line.bracket and line.has_run(*PAIR_OF_NUMBERS)
    items = line.cells if is_spaced else line.items  # If spaces part them, separators are a margin.
    return array("i", (_entry(item, line) for item in items))


def is_a_column(lines: Sequence[Line]) -> bool:
    """Whether the lines are a list's entries, one each."""
    if any(len(line.cells) > 1 or line.bracket for line in lines):
        return False
    entries = [str(cell) for line in lines for cell in line.cells]
    places = {line.items.index(cell) for line in lines for cell in line.cells}
    steps = {below.number - above.number for above, below in pairwise(lines)}
    are_numbers = (
        whole_number(x) is not None and x[:2] not in ("00", "01")
        for x in entries
        if not _is_blank(x)
    )
    is_evenly_spaced, is_aligned = len(steps) == 1, len(places) <= 1
    return is_evenly_spaced and is_aligned and all(are_numbers)


def is_wrapped(lines: Sequence[Line], n: int | None) -> bool:
    """Whether the lines are one list: as many numbers as the size, or none of them twice."""
    if len(lines[0].cells) < 3:
        return False
    if any(line.bracket or not line.has_only(Kind.NUMBER, Kind.COMMA) for line in lines):
        return False
    numbers = [item for line in lines for item in line.cells]
    return len(numbers) == (n or len(set(numbers)))


def _is_blank(item: Any) -> bool:
    return item is None or (isinstance(item, str) and item.lower() in _BLANKS)


def _entry(item: Any, line: Line) -> int:
    number = whole_number(item)
    if number is not None and number > MAX_SIZE:
        raise line.error(f"{quoted(number)} is off the board")
    if number is not None and number >= BLANK:
        return number
    if _is_blank(item):
        return NO_NUMBER
    raise line.error(f"{quoted(item)} is not a column number, nor a blank (-1, _, . or null)")
