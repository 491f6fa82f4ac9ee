"""Several boards in one text. Lines that are not one board are cut where boards would part."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from queenslab.errors import InputError
from queenslab.notations.page import Page
from queenslab.notations.parsed import MAX_BOARDS, Line, ParsedBoard, ReadOptions, located
from queenslab.notations.recognise import is_one_line_board, read_lines
from queenslab.notations.tables import header_in

_RULE = re.compile(r"\s*+([-=*_~#])\1{2,}+\s*+")
_NUMBER = re.compile(r"\s*+(?:0|[1-9]\d{0,8})\s*+")
_HEADING = re.compile(r"[-=*\s]*+(?:#\s?\d++:?|\d++[.:)]|[A-Za-z]{3,}\d++:?)[-=*\s]*+")
_NUMBERING = re.compile(r"\s*+#?(\d{1,9})[.:)]\s")
_PATIENCE = 4
"""A cut is given up once this many more of its parts are not boards than are."""

_Parts = list[list[Line]]
_Cut = Callable[[list[Line]], _Parts]


def read_boards(page: Page, reading: ReadOptions) -> list[ParsedBoard]:
    return _Cutter(page, replace(reading, header=header_in(page.prose.values()))).boards()


class _Cutter:
    def __init__(self, page: Page, reading: ReadOptions) -> None:
        self.page = page
        self.reading = reading
        self.counts: list[Line] = []
        """Numbers alone on their lines, at which the text was cut."""

    def boards(self) -> list[ParsedBoard]:
        cuts = [self._at_headings, _at_gaps, _at_rules, _at_notations, _at_lines, self._stacked]
        boards = self._read(self.page.body, cuts)
        _account_for(self.counts, boards)
        return boards

    def _read(self, lines: list[Line], cuts: Sequence[_Cut]) -> list[ParsedBoard]:
        """One board if the lines are one, or else the parts of the first cut that gives boards."""
        try:
            with located(f"line {lines[0].number}"):
                found = read_lines(lines, self.reading)
        except InputError:
            if boards := self._read_parts(lines, cuts):
                return boards
            raise
        is_crowded = (found[0].named or 0) > found[0].puzzle.n
        return (is_crowded and self._read_parts(lines, cuts)) or found

    def _read_parts(self, lines: list[Line], cuts: Sequence[_Cut]) -> list[ParsedBoard]:
        for index, cut in enumerate(cuts if len(lines) > 1 else []):
            counts = len(self.counts)
            parts = _without_dividers(cut(lines))
            if parts != [lines] and (boards := self._if_boards(parts, cuts[index + 1 :])):
                return boards
            del self.counts[counts:]
        return []

    def _if_boards(self, parts: _Parts, finer: Sequence[_Cut]) -> list[ParsedBoard]:
        """The parts' boards, unless they look like the pieces of one damaged board."""
        boards: list[ParsedBoard] = []
        errors = []
        lead = 0
        for part in parts:
            try:
                found = self._read(part, finer)
            except InputError as error:
                errors.append(error)
                found = []
            if len(parts) > 1 and any(map(_is_piece, found)):
                return []
            boards += found
            # Nothing marks the end of a stacked grid, so only a full one counts.
            is_board = (x.is_full or (bool(finer) and _is_drawn(x)) for x in found)
            lead += 1 if any(is_board) else -1
            if lead <= -_PATIENCE:
                return []
            if lead >= _PATIENCE and len(parts) > MAX_BOARDS:
                raise InputError(f"{len(parts):,} boards are past the limit of {MAX_BOARDS:,}")
        if lead < 0 and (errors or len(parts) > 1):
            return []
        if errors:
            raise errors[0]
        return boards

    def _at_headings(self, lines: list[Line]) -> _Parts:
        """At prose, at headings such as #2, and at a contest's counts."""

        def is_heading(line: Line) -> bool:
            return line.number in self.page.prose or bool(_HEADING.fullmatch(line.text))

        data = [x for x in lines if not (is_heading(x) or _RULE.fullmatch(x.text))]
        # Among strings of digits, a long number is a board or a row.
        longest = 3 if all(line.text.strip().isdecimal() for line in data) else 9
        counts = {x for x in data if _NUMBER.fullmatch(x.text) and len(x.text.strip()) <= longest}
        self.counts += sorted(counts)
        return _between(lines, lambda line: line in counts or is_heading(line))

    def _stacked(self, lines: list[Line]) -> _Parts:
        """Into boards of n lines each."""
        cells = re.findall(r"[^\s,;|]+", lines[0].text)
        n = self.reading.n or (len(cells[0]) if len(cells) == 1 else len(cells))
        if n < 2 or len(lines) % n:
            return [lines]
        return [lines[start : start + n] for start in range(0, len(lines), n)]


def _without_dividers(parts: _Parts) -> _Parts:
    """Without rules, and without a spreadsheet's empty rows if they lie between other parts."""
    parts = [part for part in parts if not all(_RULE.fullmatch(line.text) for line in part)]
    filled = [part for part in parts if any(line.text.strip(" \t,;") for line in part)]
    return filled if len(filled) > 1 else parts


def _between(lines: list[Line], is_divider: Callable[[Line], object]) -> _Parts:
    runs = groupby(lines, lambda line: bool(is_divider(line)))
    return [list(run) for divides, run in runs if not divides]


def _at_gaps(lines: list[Line]) -> _Parts:
    """At blank lines, beyond those of a text that is double-spaced throughout."""
    spacing = min(below.number - above.number for above, below in pairwise(lines))
    parts = [[lines[0]]]
    for above, below in pairwise(lines):
        if below.number - above.number > spacing:
            parts.append([])
        parts[-1].append(below)
    return parts


def _at_rules(lines: list[Line]) -> _Parts:
    return _between(lines, lambda line: _RULE.fullmatch(line.text))


def _at_notations(lines: list[Line]) -> _Parts:
    """Between a grid and a list that is printed with it."""
    return [list(run) for _, run in groupby(lines, is_one_line_board)]


def _at_lines(lines: list[Line]) -> _Parts:
    labels = [label for line in lines if (label := _NUMBERING.match(line.text))]
    numbers = [int(label[1]) for label in labels]
    if numbers in ([*range(len(lines))], [*range(1, len(lines) + 1)]):
        lines = [Line(x.number, x.text[y.end() :]) for x, y in zip(lines, labels, strict=True)]
    return [[line] for line in lines]


def _is_piece(board: ParsedBoard) -> bool:
    """A size, or a few squares: checked apart from the rest, they would hide an attack."""
    is_few = board.notation == "squares" and not board.is_full
    return is_few or board.notation == "size"


def _is_drawn(board: ParsedBoard) -> bool:
    return board.puzzle.n > 1 and board.notation != "list"


def board_below(line: Line, boards: Sequence[ParsedBoard]) -> ParsedBoard | None:
    index = bisect_right(boards, line.number - 1, key=lambda board: board.line or 0)
    return boards[index] if index < len(boards) else None


def _account_for(counts: Sequence[Line], boards: Sequence[ParsedBoard]) -> None:
    """A lone number is the next board's size or squares, the number of boards, or a closing 0."""
    for line in counts:
        below = board_below(line, boards)
        meanings = {below.puzzle.n, below.named} if below else {0}
        if below is boards[0] or (below is None and len(boards) > 1):
            meanings.add(len(boards))
        if int(line.text) not in meanings:
            raise line.error(
                f"{line.text.strip()} is neither the size of a board below it,"
                f" nor the number of boards, {len(boards):,}"
            )


def without_echoes(boards: Sequence[ParsedBoard]) -> Iterator[ParsedBoard]:
    """A board that is printed in two notations, such as a list and its grid, is one board."""
    kept, notations = boards[0], {boards[0].notation}
    for board in boards[1:]:
        if board.notation in notations or board.as_puzzle() != kept.as_puzzle():
            yield kept
            kept, notations = board, set()
        notations.add(board.notation)
    yield kept
