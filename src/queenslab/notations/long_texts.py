"""Holds a very long text to the limits by its looks, which is far quicker than reading it.

These counts may be too low, never too high. What they miss is refused when it has been read.
"""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from queenslab.errors import InputError
from queenslab.notations.parsed import (
    MAX_BOARDS,
    MAX_GRID_CHARACTERS,
    MAX_SQUARES,
    ParsedBoard,
    refuse_too_large_grid,
    refuse_too_many,
    refuse_too_many_boards,
)

Read = Callable[[str], list[ParsedBoard]]

_SAMPLE_LINES = 300
_SAMPLE_CHARACTERS = 200_000
_MOST_LINES_OF_A_BOARD = 40
_WHAT_VARIES = str.maketrans("", "", "0123456789abcdefghijklmnopqrstuvwxyzQ♛♕.-_*X")
_LIST_OF_LISTS = r"\s*+\[\s*+([\[(])(?: *+-?\d++,){2}"
_SQUARE = r"\(\d++, ?\d++\)|\b[a-z]{1,5}+\d++\b"
_WIDE_ROW = r"[.Q#01 ,]{1000,}+\r?"


def refuse_past_the_limits(text: str, read: Read) -> None:
    """`read` gives the boards in a short text."""
    if len(text) < MAX_BOARDS or text.count("\n") > MAX_SQUARES:  # That has its own refusal.
        return
    lines = text.split("\n")
    if listed := re.match(_LIST_OF_LISTS, text):
        refuse_too_many_boards(text.count(listed[1], listed.start(1)))
    if len(text) > MAX_GRID_CHARACTERS:
        refuse_too_large_grid(_characters_of_one_grid(lines))
    could_have_too_many_squares = len(text) > len("a1 ") * MAX_SQUARES
    if len(lines) <= MAX_BOARDS and not could_have_too_many_squares:
        return
    first_boards = _first_boards(lines, read)
    if len(first_boards) > 1:
        refuse_too_many_boards(_boards_like(first_boards, lines))
    elif could_have_too_many_squares:
        refuse_too_many(_count_of_squares(text if first_boards else max(lines, key=len)))


def _characters_of_one_grid(lines: list[str]) -> int:
    rows = [line for line in lines if re.fullmatch(_WIDE_ROW, line)]
    if len(rows) < _SAMPLE_LINES:
        return 0
    cells = len(re.sub(r"[\s,]", "", rows[0]))
    return sum(len(row.rstrip("\r")) for row in rows) if len(rows) <= cells else 0


def _count_of_squares(text: str) -> int:
    return sum(1 for _ in re.finditer(_SQUARE, text))


def _first_boards(lines: list[str], read: Read) -> list[ParsedBoard]:
    """The sample must end where a board does, so each end is tried until one reads."""
    longest = _SAMPLE_LINES + _MOST_LINES_OF_A_BOARD
    if sum(map(len, lines[:longest])) > _SAMPLE_CHARACTERS:
        return []
    for end in range(_SAMPLE_LINES, longest):
        try:
            return read("\n".join(lines[:end]))
        except InputError:
            continue
    return []


def _boards_like(first_boards: list[ParsedBoard], lines: list[str]) -> int:
    """Count the lines that look like the ones with which these boards start."""
    starts = sorted({board.line - 1 for board in first_boards if board.line})
    if len(starts) < 2:
        return 0
    looks = {_look_of(lines[start]) for start in starts}
    most_in_a_board = max(
        sum(_look_of(line) in looks for line in lines[start:end]) for start, end in pairwise(starts)
    )
    times = Counter(map(_look_of, lines[starts[0] :]))
    return sum(times[look] for look in looks) // most_in_a_board


def _look_of(line: str) -> str | int:
    """Its spaces and punctuation, or if it has none, its length."""
    line = line.strip()
    return line.translate(_WHAT_VARIES) or len(line)
