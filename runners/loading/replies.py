"""What a program returned or printed: all of the boards, one board, or a count."""

import io
import operator
import re
import reprlib
import sys
from collections.abc import Callable, Iterable, Mapping, Set, Sized
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any, NamedTuple

from queenslab._util.text import printable
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError, UnsupportedError, WrongAnswerError

_MAX_PRINTED = 64 << 20
_HEADING = "Solution:"
_WORD = re.compile(r"\b(?![qxo]+\b|none|null|true|false)[^\W\d_]{3,}", re.IGNORECASE)
_COUNTS = re.compile(
    r"solution\(?s|\bways\b|number of solution|\d solution|^\W*(?:total|count|answer|result)\W*\d",
    re.IGNORECASE,
)
_CLASSES = re.compile(r"fundamental|unique|symmetr|first|limit|at (?:least|most)", re.IGNORECASE)
_NONE = re.compile(
    r"\bno (?:\w+ )?(?:solution|answer)|not? (?:exist|possible|found)|n't exist|impossible|unsat"
    r"|^\s*(?:no|none|false|-1)\s*\Z",
    re.IGNORECASE | re.MULTILINE,
)


class NotBoards(UnsupportedError):
    """What came out of the program cannot be read."""


class Reply(NamedTuple):
    boards: Iterable[Any] = ()
    """Each as the program gave it."""
    is_all: bool = True
    total: int | None = None
    """As it is stated, where the boards are not all there."""
    is_silent: bool = False
    """Whether it gave nothing, not even words that say that there is no solution."""


class Printed(io.RawIOBase):
    """Keeps the start of what is printed, however much that is."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.stream = io.TextIOWrapper(io.BufferedWriter(self), "utf-8", "replace")

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if len(self.data) <= _MAX_PRINTED:
            self.data += data
        return len(data)

    def close(self) -> None:
        """A script may close its output, and be run again."""

    def emptied(self) -> io.TextIOWrapper:
        sys.stdout.flush()
        self.data.clear()
        return self.stream

    def text(self) -> str:
        sys.stdout.flush()
        if len(self.data) > _MAX_PRINTED:
            raise NotBoards(f"it prints more than {_MAX_PRINTED >> 20} MiB")
        return self.data.decode(errors="replace")


def reply_in(value: Any, printed: Callable[[], str], n: int) -> Reply:
    """What it prints counts only if it returns no boards."""
    if isinstance(value, str):
        return _reply_in_text(value, n)
    if not isinstance(value, Iterable):
        if hasattr(value, "__index__") and not isinstance(value, bool):
            shown = Reply()
            with suppress(InputError):
                shown = _reply_in_text(printed(), n)
            return _with_count(list(shown.boards), operator.index(value), n)
        return _reply_in_text(printed(), n)
    if isinstance(value, Sized) and len(value) == n:
        with suppress(InputError):
            if (queens := _queens_in(value, n)) or n > 1:
                # An empty board is how many programs say that there is no solution.
                return Reply([value], n == 1) if queens else Reply()
    if isinstance(value, Mapping) and value:
        raise NotBoards(f"it returns {reprlib.repr(value)}, which is no board for n={n}")
    return Reply(value)


def columns_of(
    board: Any, n: int, reading: Callable[[], AbstractContextManager[None]] = nullcontext
) -> list[int]:
    """A copy of a board, which may break the rules. Other notations are read within `reading`."""
    with suppress(TypeError):
        columns = as_columns(board)
        is_from_one = 0 not in columns and len(columns) == n == max(columns)
        return [column - 1 for column in columns] if is_from_one else columns
    with suppress(InputError), reading():
        if len(queens := _queens_in(board, n)) >= n:
            return one_in_each_row(queens, n)
    raise NotBoards(f"it gives {reprlib.repr(board)}, which is no whole board for n={n}")


def as_columns(board: Any) -> list[int]:
    with suppress(TypeError):
        if not isinstance(board, Mapping | Set | str | bytes):
            return [operator.index(column) for column in board]
    raise TypeError(f"a solution must be a list of column numbers, not {reprlib.repr(board)}")


def one_in_each_row(queens: Iterable[tuple[int, int]], n: int) -> list[int]:
    queens = sorted(queens)
    if [row for row, _ in queens] != list(range(n)):
        raise WrongAnswerError(f"a board has not one queen in each row: {reprlib.repr(queens)}")
    return [column for _, column in queens]


def _queens_in(board: Any, n: int) -> tuple[tuple[int, int], ...]:
    if isinstance(board, Puzzle):
        return board.queens
    with suppress(TypeError):
        columns = as_columns(board)
        return () if max(columns, default=0) < 0 else tuple(enumerate(columns))
    from queenslab.notations import parse_puzzle

    if isinstance(board, Set) and not all(isinstance(each, tuple) for each in board):
        raise InputError("a set of numbers has no order")
    text = board if isinstance(board, str) else repr(getattr(board, "tolist", lambda: board)())
    return parse_puzzle(_plain(text, n), n=n, mark="queen").queens


def _plain(text: str, n: int) -> str:
    """The reader finds two readings of [[0, 0]], but a board of one square has only one pair."""
    return "Q\n" if n == 1 and re.fullmatch(r"\W*([01])\W+\1\W*", text) else text


def _reply_in_text(text: str, n: int) -> Reply:
    # A line's numbers are data, unless they are the size or a time.
    incidental = re.compile(
        rf"\b(?:n|size)\W{{0,3}}(?:is )?{n}\b|\b{n} ?[x\u00d7*] ?{n}\b|\b{n}\W?queens?"
        r"|\d+\.\d+(?:e-\d+)?|\b\d+ ?(?:ms|s|seconds)\b",
        re.IGNORECASE,
    )
    counts, lines = set(), []
    for line in text.splitlines():
        rest = incidental.sub("", line) if line != line.swapcase() else line
        numbers = re.findall(r"\d{1,3}(?:,\d{3})+|\d+", rest)
        if _WORD.search(line) and len(numbers) < 2 and not re.search(r"\[|\bQ\b", line):
            if numbers and _COUNTS.search(rest) and not _CLASSES.search(rest):
                counts.add(int(numbers[0].replace(",", "")[:40]))
            lines.append(_HEADING)
        else:
            lines.append(rest.strip(" :,") if rest != line and len(numbers) < 2 else line)
    data = [at for at, line in enumerate(lines) if line != _HEADING and line.strip(" -=*\t")]
    last = [lines[at].strip() for at in data[-2:]]
    # A lone number at the end is a count, unless it is one of a column or a board such as 1302.
    is_alone = last and last[-1].isdecimal() and not (len(last) > 1 and last[0].isdecimal())
    if is_alone and not (len(last[-1]) == len(set(last[-1])) == n >= int(max(last[-1]))):
        counts.add(int(lines[data.pop()][:40]))
    if len(counts) > 1:
        raise NotBoards(f"it prints several counts, such as {min(counts)} and {max(counts)}")
    boards = []
    if data and not (len(data) == 1 and _NONE.match(last[-1])):
        boards = _boards_in(lines[data[0] : data[-1] + 1], n)
    if counts:
        return _with_count(boards, counts.pop(), n)
    return Reply(boards, len(boards) != 1 or n == 1, is_silent=not (boards or _NONE.search(text)))


def _boards_in(lines: list[str], n: int) -> list[Puzzle]:
    from queenslab.notations import as_answers

    try:
        found = as_answers(_plain("\n".join([*lines, ""]), n), n=n, mark="queen")
    except InputError as error:
        cause = printable(re.sub(r"^line \d+: ", "", str(error)), 200)
        raise NotBoards(f"what it prints cannot be read: {cause}") from None
    return [each.as_puzzle() for each in found if each.has_queen]


def _with_count(boards: list[Any], count: int, n: int) -> Reply:
    if count == len(boards) == 1 < n:  # "Found 1 solution" says only that it stopped there.
        return Reply(boards, False)
    return Reply(boards) if len(boards) >= count else Reply(boards, False, count)
