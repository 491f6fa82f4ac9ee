"""A whole text: its boards, in one base, with all that its other lines say about them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from queenslab.core.names import FILE_LETTERS
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.bases import one_base
from queenslab.notations.choice import NOT_A_BOARD
from queenslab.notations.headings import account_for_counts, board_below, mark_headings
from queenslab.notations.levels import with_levels
from queenslab.notations.lines import Line, Role
from queenslab.notations.long_texts import refuse_past_the_limits
from queenslab.notations.options import NO_DIAGONALS, with_rules
from queenslab.notations.page import lay_out
from queenslab.notations.parsed import (
    Ambiguous,
    Notation,
    ParsedBoard,
    Reading,
    ReadOptions,
    located,
)
from queenslab.notations.prose import refuse_what_matters
from queenslab.notations.scanner import Kind, whole_number
from queenslab.notations.several import read_boards
from queenslab.notations.statements import MATRICES, STATEMENTS, number_on, read_statement

_Page = defaultdict[Role, list[Line]]
"""The lines of each role. In a text without data, the lines that give queens count as its data."""
_MOST_LINES_ABOVE = 5
_SIZE_IN_TITLE = (
    r"(?i)\b(?:n|size|dimension)\b(?:\W|is|of|the|board){0,20}(?P<after_name>\d{1,9})"
    r"|\b(?P<before_name>\d{1,9})(?:\W?queens| ?(?:x|\u00d7|by) ?\d)"
)
"""As in `size 8`, `n is 8`, `8-queens` or `8 by 8`."""


def parse_boards(text: str, options: ReadOptions, lifted: Any = None) -> list[ParsedBoard]:
    refuse_past_the_limits(text, lambda start: boards_on(lay_out(start), options))
    return boards_on(lay_out(text, lifted), options)


def boards_on(lines: list[Line], options: ReadOptions) -> list[ParsedBoard]:
    """The boards on these lines, once every other line is understood or safe to skip."""
    for line in lines:
        if line.role is Role.MARK:
            options = replace(options, mark=line.text)
    options = _with_stated_size(lines, options)
    mark_headings(lines, options.n)
    _note_what_is_above(lines)
    with_regions = with_levels(lines, options)
    if with_regions is not lines:
        lines = with_regions
        _note_what_is_above(lines)
    page = _page(lines)
    _refuse_several_levels(page[Role.REGIONS])
    options = _with_stated_size(lines, options)
    rules = [options.rules, *(line.text for line in page[Role.RULES])]
    try:
        readings = _readings(page, options)
    except InputError:  # What is wrong may be that a line of the board was taken for prose.
        size_if_unknown = 0 if page[Role.DATA] else len(FILE_LETTERS)
        refuse_what_matters(lines, options.n or size_if_unknown, [*rules, "region"])
        raise
    known = [*rules, "region"] if page[Role.REGIONS] else rules
    refuse_what_matters(lines, max(reading.n for reading in readings), known)
    account_for_counts(page[Role.COUNT], page[Role.DATA], readings)
    _refuse_lost_entry(page, readings[-1])
    _require_stated_sizes(lines, page[Role.PROSE], readings)
    if not options.n and len(readings) == 1 and readings[0].notation is Notation.SQUARES:
        _refuse_size_in_title(page[Role.PROSE], readings[0].n)
    boards = _with_statements(readings, page, options)
    return [with_rules(board, *rules) for board in boards]


def _require_stated_sizes(lines: list[Line], prose: list[Line], readings: list[Reading]) -> None:
    """Each size is that of the board below it. Above several boards, prose may say anything."""
    sizes = _stated_sizes(lines)
    if len(readings) == 1:
        sizes += _sizes_in_prose(prose)
    for line, size in sizes:
        with located(f"line {line.number}"):
            ReadOptions(size).sized(board_below(line, readings).n)


def _stated_sizes(lines: list[Line]) -> list[tuple[Line, int]]:
    return [(line, number_on(line)) for line in lines if line.role in (Role.SIZE, *MATRICES)]


def _sizes_in_prose(lines: list[Line]) -> Iterator[tuple[Line, int]]:
    for line in lines:
        if size := re.search(r"\b[nN] ?= ?(\d{1,9})\b", line.text):
            yield line, int(size[1])


def _refuse_size_in_title(prose: list[Line], n: int) -> None:
    """Squares that happen to fill a small board may be the givens of the title's larger one."""
    for line in prose:
        for found in re.finditer(_SIZE_IN_TITLE, line.text):
            size = int(found["after_name"] or found["before_name"])
            if size > n:
                ways = f"a whole {n}x{n} board, or queens on the {size}x{size} board of this line"
                raise Ambiguous(f"line {line.number}: the squares could be {ways}; write n={size}")


def _with_stated_size(lines: list[Line], options: ReadOptions) -> ReadOptions:
    sizes = _stated_sizes(lines)
    has_matrix = any(line.role in MATRICES for line, _ in sizes)
    if len({size for _, size in sizes}) > 1 and not has_matrix:
        return options  # Sizes that differ are the captions of several boards.
    for line, size in sizes:
        with located(f"line {line.number}"):
            options = options.sized(size)
    return options


def _refuse_several_levels(levels: list[Line]) -> None:
    for line in levels:
        if line.items != levels[0].items:
            cause = f"these regions differ from those on line {levels[0].number}"
            raise line.error(f"{cause}; give one level at a time")


def _note_what_is_above(lines: list[Line]) -> None:
    above: tuple[Line, ...] = ()
    in_board = _roles_of_boards(lines)
    for line in lines:
        line.above = above
        if line.role not in in_board:
            above = (*above, line)[-_MOST_LINES_ABOVE:]
        elif not line.is_rule:
            above = ()


def _roles_of_boards(lines: list[Line]) -> tuple[Role, ...]:
    has_data = any(line.role is Role.DATA and line.cells and not line.is_rule for line in lines)
    return (Role.DATA,) if has_data else (Role.DATA, Role.QUEENS)


def _page(lines: list[Line]) -> _Page:
    page = _Page(list)
    in_board = _roles_of_boards(lines)
    for line in lines:
        page[Role.DATA if line.role in in_board else line.role].append(line)
    return page


def _readings(page: _Page, options: ReadOptions) -> list[Reading]:
    body = page[Role.DATA]
    is_stated = any(page[role] for role in (*STATEMENTS, Role.RULES, Role.NUMDIAGS))
    if page[Role.REGIONS] and not any(line.cells for line in body):
        body = []  # These are a spreadsheet's empty rows.
    # With nothing else in the text, rules alone may be a grid of dashes.
    could_be_a_grid = body and not (is_stated or page[Role.SIZE])
    if could_be_a_grid or not all(line.is_rule for line in body):
        is_list = len(body) == 1 and len(body[0].shape) >= 3 and body[0].has_only(Kind.NUMBER)
        if is_list and not options.n and (is_stated or page[Role.BASE]):
            # No contest has such lines: this list is as `writer` makes it, with no size before it.
            options = options.sized(len(body[0].cells))
        return read_boards(body, options)
    if page[Role.PROSE] and not is_stated:
        raise page[Role.PROSE][0].refusal(NOT_A_BOARD)
    if not (is_stated or page[Role.SIZE] or page[Role.BASE]):
        raise InputError("there is no puzzle: the input is empty")
    if options.n is None:
        raise InputError("the board's size is missing: add --size 8, or a line n=8")
    empty = Reading.of(Notation.SIZE, Puzzle(options.n))
    if page[Role.REGIONS]:
        empty.line = page[Role.REGIONS][0].number
    return [empty]


def _refuse_lost_entry(page: _Page, last: Reading) -> None:
    """Nothing marks the ends of a column of numbers or squares, so prose there may be a slip."""
    body = page[Role.DATA]
    is_a_column = last.notation in (Notation.LIST, Notation.SQUARES) and len(body[-1].cells) < 3
    is_known_to_be_whole = is_a_column and last.is_full and not body[-1].is_one(Kind.NUMBER)
    if not is_a_column or is_known_to_be_whole:
        return
    top, bottom = body[0].number, body[-1].number
    for line in page[Role.PROSE]:
        is_beside = top - 1 <= line.number <= bottom + 1
        is_last_entry = line.is_one(Kind.WORD) and line.number == bottom + 1 and bottom > top
        if is_last_entry or (is_beside and _is_half_a_pair(line, last.n)):
            raise line.refusal("is not a square or a column number")


def _is_half_a_pair(line: Line, n: int) -> bool:
    """Whether it is like `inf,3` or `3 oops`, with numbers that are on the board."""
    is_word_then_number = line.shape == (Kind.WORD, Kind.COMMA, Kind.NUMBER)
    is_number_then_word = line.starts_with(Kind.NUMBER, Kind.WORD) or line.starts_with(
        Kind.NUMBER, Kind.COMMA, Kind.WORD
    )
    largest = max((whole_number(cell) or 0 for cell in line.cells), default=0)
    return (is_word_then_number or is_number_then_word) and largest <= n


def _with_statements(
    readings: list[Reading], page: _Page, options: ReadOptions
) -> list[ParsedBoard]:
    n = readings[0].n
    lines = [line for role in STATEMENTS for line in page[role]]
    if options.diagonals is not None and len(page[Role.DIAGS]) != 1:
        raise InputError(NO_DIAGONALS)
    listed = sum(len(line.cells) for line in page[Role.DIAGS])
    for line in page[Role.NUMDIAGS]:
        if number_on(line) != listed:
            raise line.error(f"numdiags is {number_on(line)}, but diags lists {listed}")
    parts = [read_statement(line, n, options.diagonals) for line in lines]
    base = one_base(readings + parts, page[Role.BASE], options)
    boards = list(_without_echoes(readings, base))
    times = Counter(line.text for line in lines)
    for line in lines:
        is_between = len(boards) > 1 and readings[0].line < line.number < readings[-1].line
        if is_between and times[line.text] < len(boards):
            raise line.error("which of the boards is this about? Give them one at a time")
    added = Puzzle(n).joined(*(part.board(base).puzzle for part in parts))
    return [replace(x, puzzle=_joined(x.puzzle, added)) for x in boards] if parts else boards


def _without_echoes(readings: list[Reading], base: int) -> Iterator[ParsedBoard]:
    """A board that is printed in two notations, such as a list and its grid, is one board."""
    kept, notations = readings[0].board(base), {readings[0].notation}
    for reading in readings[1:]:
        board = reading.board(base)
        if reading.notation in notations or board.as_puzzle() != kept.as_puzzle():
            yield kept
            kept, notations = board, set()
        notations.add(reading.notation)
    yield kept


def _joined(puzzle: Puzzle, added: Puzzle) -> Puzzle:
    sums = {*puzzle.sums, *added.sums}
    differences = {*puzzle.differences, *added.differences}
    # A drawing marks the squares of its excluded diagonals, which read as blocked ones.
    blocks = [(r, c) for r, c in puzzle.blocks if r + c not in sums and r - c not in differences]
    return replace(puzzle, blocks=tuple(blocks)).joined(added)
