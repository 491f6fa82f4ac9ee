"""Lines that head a board, although they look like data: its size, its number, or `Day12`."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from queenslab.notations.parsed import Reading
from queenslab.notations.parsers.lists import is_a_column, is_wrapped
from queenslab.notations.parsers.squares import is_squares
from queenslab.notations.scanner import Line, whole

_HEADING = re.compile(
    r"(?P<count>0|[1-9]\d{0,8})"
    r"|[-=*\s]*+(?:#\s?\d++:?|\d++(?: ?[-:]|[.)])|(?:[A-Za-z]{3,}|Q)\d++:?)[-=*\s]*+"
)


def mark_headings(lines: Sequence[Line], n: int | None) -> None:
    """Give them the role "count" if they are a number alone, and otherwise "prose"."""
    data = [line for line in lines if line.role in ("data", "queens") and line.shape != "-"]
    if len(data) < 2 or is_a_column([x for x in data if x.cells] or data) or is_wrapped(data, n):
        return
    for at, line in enumerate(data):
        if heading := _HEADING.fullmatch(text := line.text.strip()):
            beside = [*data[max(at - 1, 0) : at], *data[at + 1 : at + 2]]
            widths = {len(x.text.strip()) for x in beside if x.shape == "n" or "g" in x.shape}
            is_row = len(text) > 1 and len(text) in widths
            # Four digits or more are a list, unless a board beside them is long enough.
            is_list = heading["count"] and len(text) > 3 and all(len(x.text) < 50 for x in beside)
            if not (is_row or is_list or (line.shape == "s" and any(map(is_squares, beside)))):
                line.role = "count" if heading["count"] else "prose"


def board_below(line: Line, readings: Sequence[Reading]) -> Reading:
    """Or the last, if none is below."""
    index = bisect_left(readings, line.number, key=lambda reading: reading.line)
    return readings[min(index, len(readings) - 1)]


def account_for_counts(counts: list[Line], body: list[Line], readings: Sequence[Reading]) -> None:
    """Each is a board's size or its squares, the number of boards, or a closing 0."""
    labels = [(line, line.label.rstrip(" :")) for line in body if len(body) == 1]
    for line, text in [(line, line.text.strip()) for line in counts] + labels:
        below, total = board_below(line, readings), len(readings)
        if below.line < line.number and whole(text) not in (None, 0, total * below.is_full):
            raise line.error(f"{text} is not 0, nor the number of boards above it")
        if below.line >= line.number and whole(text) not in (None, below.n, below.queens, total):
            cause = f"neither the size of a board below it, nor the number of boards, {total:,}"
            raise line.error(f"{text} is {cause}")
