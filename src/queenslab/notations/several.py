"""Several boards in one text. Lines that are not one board are cut where boards would part."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.choice import NOT_A_BOARD, only_reading
from queenslab.notations.labels import is_labels
from queenslab.notations.lines import Line, Role, line_of
from queenslab.notations.parsed import (
    Ambiguous,
    Notation,
    PastLimit,
    Reading,
    ReadOptions,
    refuse_too_many_boards,
)
from queenslab.notations.parsers.squares import is_squares
from queenslab.notations.scanner import Kind

_Lines = list[Line]
_Cut = Callable[[_Lines], Iterable[_Lines]]


def read_boards(lines: _Lines, options: ReadOptions) -> list[Reading]:
    refuse_too_many_boards(len(_listed_boards(lines[0])))
    reader = _Reader(options)
    return reader.read(lines, (_at_headings, _at_gaps, _at_rules, reader.at_boards, _into_items))


class _Reader:
    """Reads lines as one board, and failing that cuts them ever more finely."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._read_alone: dict[Line, Reading] = {}
        """The lines that `at_boards` has read by themselves, so that none is parsed twice."""

    def read(self, lines: _Lines, cuts: Sequence[_Cut]) -> list[Reading]:
        """One board if the lines are one, or else the boards in the parts of the first cut."""
        has_headings = len(lines) > 1 and len(_at_headings(lines)) > 1
        is_parted = has_headings and any(line.role is not Role.QUEENS for line in lines)
        as_one = None if is_parted else self._attempt(lines)
        if isinstance(as_one, Ambiguous):
            raise as_one
        if isinstance(as_one, Reading) and not _has_too_many_squares(as_one):
            return [as_one]
        readings, errors = self._read_first_cut(lines, cuts)
        if readings and not errors:
            return readings
        if isinstance(as_one, Reading):
            return [as_one]
        # Unless some part is a board, it is the whole that is faulty.
        if errors and (readings or as_one is None or isinstance(errors[0], Ambiguous)):
            raise errors[0]
        raise as_one or lines[0].refusal(NOT_A_BOARD)

    def _attempt(self, lines: _Lines) -> Reading | InputError:
        if len(lines) == 1 and lines[0] in self._read_alone:
            return self._read_alone[lines[0]]
        try:
            return only_reading(lines, self._options)
        except InputError as error:
            return error

    def _read_first_cut(
        self, lines: _Lines, cuts: Sequence[_Cut]
    ) -> tuple[list[Reading], list[InputError]]:
        for index, cut in enumerate(cuts):
            parts = list(cut(lines))
            if parts and parts != [lines]:
                finer = cuts[index + 1 :] or cuts  # A list's items may be lists of boards again.
                return self._read_parts(parts, finer)
        return [], []

    def _read_parts(
        self, parts: list[_Lines], finer: Sequence[_Cut]
    ) -> tuple[list[Reading], list[InputError]]:
        readings, errors = list[Reading](), list[InputError]()
        for part in parts:
            try:
                found = self.read(part, finer)
                is_one_among_others = len(found) == 1 and len(parts) > 1
                if is_one_among_others and not _is_whole(found[0], part[0]):
                    raise part[0].error("this is only a piece of a board, parted from the rest")
                readings += found
            except PastLimit:
                raise
            except InputError as error:
                errors.append(error)
            refuse_too_many_boards(len(readings))
            if errors and len(readings) + len(errors) > 1:
                break
        return readings, errors

    def at_boards(self, lines: _Lines) -> Iterator[_Lines]:
        """Cut into lines that are each a board, and between them runs of squares or grids."""
        alone = self._lines_that_stand_alone(lines)

        def starts(above: Line, below: Line) -> bool:
            return above in alone or below in alone or is_squares(above) != is_squares(below)

        for run in _cut_before(lines, starts):
            first = run[0]
            n = len(str(first.cells[0])) if len(first.cells) == 1 else len(first.items)
            are_grids = n > 2 and len(run) % n == 0 and not is_squares(first)
            height = n if are_grids else len(run)
            yield from (run[start : start + height] for start in range(0, len(run), height))

    def _lines_that_stand_alone(self, lines: _Lines) -> set[Line]:
        if len(lines) == 1:
            return set(lines)
        is_board = [self._is_a_whole_board(line) for line in lines]
        alone = set()
        for at, line in enumerate(lines):
            if is_board[at]:
                is_beside_a_grid = not all(is_board[max(at - 1, 0) : at + 2])
                if not (is_beside_a_grid and (is_labels(line) or _is_row(line))):
                    alone.add(line)
            if line.bracket and line.starts_with(Kind.LIST) and not is_squares(line):
                alone.add(line)
        return alone

    def _is_a_whole_board(self, line: Line) -> bool:
        reading = self._attempt([line])
        if isinstance(reading, InputError) or not _is_whole(reading, line):
            return False
        self._read_alone[line] = reading
        return True


def _has_too_many_squares(reading: Reading) -> bool:
    return reading.notation is Notation.SQUARES and reading.queens > reading.n


def _is_whole(reading: Reading, first: Line) -> bool:
    """Whether it is no mere piece of a board. Checked apart, pieces would hide an attack."""
    if reading.notation not in (Notation.SIZE, Notation.LIST, Notation.SQUARES):
        return reading.n > 1
    is_closed = first.bracket is list and not _is_row(first)
    return reading.n > 2 and (reading.is_full or (is_closed and reading.notation is Notation.LIST))


def _is_row(line: Line) -> bool:
    """Whether it could be a row of a grid."""
    return set(map(str, line.cells)) <= {"0", "1", "."}


def _cut_before(lines: _Lines, starts: Callable[[Line, Line], bool]) -> list[_Lines]:
    ends = [at for at, pair in enumerate(pairwise(lines), 1) if starts(*pair)]
    parts = (lines[start:end] for start, end in pairwise([0, *ends, len(lines)]))
    return [part for part in parts if any(x.cells and not x.is_rule for x in part)]


def _at_headings(lines: _Lines) -> list[_Lines]:
    def starts(above: Line, below: Line) -> bool:
        is_underlined = above.above is below.above
        return not is_underlined and any(
            x.role in (Role.PROSE, Role.COUNT, Role.SIZE) for x in below.above
        )

    return _cut_before(lines, starts)


def _at_gaps(lines: _Lines) -> list[_Lines]:
    """Cut at blank lines, beyond those of a text that is double-spaced throughout."""

    def gap(above: Line, below: Line) -> int:
        return below.number - above.number - above.text.count("\n") - len(below.above)

    spacing = min((gap(*pair) for pair in pairwise(lines)), default=0)
    return _cut_before(lines, lambda above, below: gap(above, below) > max(spacing, 1))


def _at_rules(lines: _Lines) -> list[_Lines]:
    return _cut_before(lines, lambda above, below: above.is_rule and Kind.BAR not in below.shape)


def _into_items(lines: _Lines) -> list[_Lines]:
    """Cut a line that lists several boards into a line for each."""
    line = lines[0]
    if not all(other.is_rule for other in lines[1:]):
        return []
    boards = _listed_boards(line)
    if line.is_one(Kind.DICT):
        boards = [line.items[0] | {"solution": each, "solutions": None} for each in boards]
    return [[line_of(line.number, "", [board])] for board in boards]


def _listed_boards(line: Line) -> Sequence[Any]:
    """The items of a list of boards, or the solutions in the result of `list --json`."""
    if line.is_one(Kind.DICT) and isinstance(listed := line.items[0].get("solutions"), list):
        return listed
    if line.bracket and line.has_only(Kind.LIST, Kind.DICT) and not is_squares(line):
        return line.cells
    return []
