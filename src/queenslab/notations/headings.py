"""Lines that head a board, although they look like data: its size, its number, or `Day12`."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from queenslab.notations.lines import Line, Role
from queenslab.notations.parsed import Reading
from queenslab.notations.parsers.lists import is_a_column, is_wrapped
from queenslab.notations.parsers.squares import is_squares
from queenslab.notations.scanner import Kind, whole_number

_HEADING = re.compile(
    r"(?P<count>0|[1-9]\d{0,8})"
    r"|[-=*\s]*+(?:#\s?\d++:?|\d++(?: ?[-:]|[.)])|(?:[A-Za-z]{3,}|Q)\d++:?)[-=*\s]*+"
)


def mark_headings(lines: Sequence[Line], n: int | None) -> None:
    """Give them the role of a count if they are a number alone, and otherwise that of prose."""
    data = [line for line in lines if line.role in (Role.DATA, Role.QUEENS) and not line.is_rule]
    if len(data) < 2 or is_a_column([x for x in data if x.cells] or data) or is_wrapped(data, n):
        return
    for at, line in enumerate(data):
        if heading := _HEADING.fullmatch(line.text.strip()):
            beside = [*data[max(at - 1, 0) : at], *data[at + 1 : at + 2]]
            if not _belongs_to_a_board(line, beside, is_number=bool(heading["count"])):
                line.role = Role.COUNT if heading["count"] else Role.PROSE


def _belongs_to_a_board(line: Line, beside: list[Line], is_number: bool) -> bool:
    width = len(line.text.strip())
    rows = [x for x in beside if x.is_one(Kind.NUMBER) or Kind.SYMBOLS in x.shape]
    is_row = width > 1 and any(len(row.text.strip()) == width for row in rows)
    # Four digits or more are a list, unless a board beside them is long enough for such a size.
    is_list = is_number and width > 3 and all(len(x.text) < 50 for x in beside)
    return is_row or is_list or (line.is_one(Kind.SQUARE) and any(map(is_squares, beside)))


def board_below(line: Line, readings: Sequence[Reading]) -> Reading:
    """The first board below the line, or the last board if none is below it."""
    index = bisect_left(readings, line.number, key=lambda reading: reading.line)
    return readings[min(index, len(readings) - 1)]


def account_for_counts(counts: list[Line], body: list[Line], readings: Sequence[Reading]) -> None:
    """Each is a board's size or its squares, the number of boards, or a closing 0."""
    for line in counts:
        _account_for(line, line.text.strip(), readings)
    if len(body) == 1:  # Its label may be a count, as in `4: 1 3 0 2`.
        _account_for(body[0], body[0].label.rstrip(" :"), readings)


def _account_for(line: Line, text: str, readings: Sequence[Reading]) -> None:
    number = whole_number(text)
    if number is None:
        return
    board, total = board_below(line, readings), len(readings)
    if board.line < line.number:
        counts_the_boards = number == total and board.is_full
        if number != 0 and not counts_the_boards:
            raise line.error(f"{text} is not 0, nor the number of boards above it")
    elif number not in (board.n, board.queens, total):
        cause = f"neither the size of a board below it, nor the number of boards, {total:,}"
        raise line.error(f"{text} is {cause}")
