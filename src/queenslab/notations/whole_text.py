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
from queenslab.notations.long_texts import refuse_past_the_limits
from queenslab.notations.options import NO_DIAGONALS, with_rules
from queenslab.notations.page import lay_out
from queenslab.notations.parsed import ParsedBoard, Reading, ReadOptions, located
from queenslab.notations.prose import refuse_what_matters
from queenslab.notations.scanner import Line, whole
from queenslab.notations.several import read_boards
from queenslab.notations.statements import MATRICES, STATEMENTS, number_on, read_statement

_Page = defaultdict[str, list[Line]]
"""The lines of each role. Those of "board" are the data, or if there are none, the queens."""


def parse_boards(text: str, options: ReadOptions, lifted: Any = None) -> list[ParsedBoard]:
    refuse_past_the_limits(text, lambda start: boards_on(lay_out(start), options))
    return boards_on(lay_out(text, lifted), options)


def boards_on(lines: list[Line], options: ReadOptions) -> list[ParsedBoard]:
    for line in lines:
        if line.role == "mark":
            options = replace(options, mark=line.text)
    options = _with_stated_size(lines, options)
    mark_headings(lines, options.n)
    _note_what_is_above(lines)
    if (relaid := with_levels(lines, options)) is not lines:
        lines = relaid
        _note_what_is_above(lines)
    page = _page(lines)
    _refuse_several_levels(page["regions"])
    options = _with_stated_size(lines, options)
    rules = [options.rules, *(line.text for line in page["rules"])]
    try:
        readings = _readings(page, options)
    except InputError:  # What is wrong may be that a line of the board was taken for prose.
        n = options.n or (0 if page["board"] else len(FILE_LETTERS))
        refuse_what_matters(lines, n, [*rules, "region"])
        raise
    known = [*rules, "region"] if page["regions"] else rules
    refuse_what_matters(lines, max(reading.n for reading in readings), known)
    account_for_counts(page["count"], page["board"], readings)
    _refuse_lost_entry(page, readings[-1])
    sizes = _stated_sizes(lines)
    if len(readings) == 1:
        sizes += _sizes_in_prose(page["prose"])
    for line, size in sizes:
        with located(f"line {line.number}"):
            ReadOptions(size).sized(board_below(line, readings).n)
    boards = _with_statements(readings, page, options)
    return [with_rules(board, *rules) for board in boards]


def _stated_sizes(lines: list[Line]) -> list[tuple[Line, int]]:
    return [(line, number_on(line)) for line in lines if line.role in ("n", *MATRICES)]


def _sizes_in_prose(lines: list[Line]) -> Iterator[tuple[Line, int]]:
    for line in lines:
        if size := re.search(r"\b[nN] ?= ?(\d{1,9})\b", line.text):
            yield line, int(size[1])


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
            above = *above[-4:], line
        elif line.shape != "-":
            above = ()


def _roles_of_boards(lines: list[Line]) -> tuple[str, ...]:
    has_data = any(line.role == "data" and line.cells and line.shape != "-" for line in lines)
    return ("data",) if has_data else ("data", "queens")


def _page(lines: list[Line]) -> _Page:
    page, in_board = _Page(list), _roles_of_boards(lines)
    for line in lines:
        page["board" if line.role in in_board else line.role].append(line)
    return page


def _readings(page: _Page, options: ReadOptions) -> list[Reading]:
    body, is_stated = page["board"], any(page[x] for x in (*STATEMENTS, "rules", "numdiags"))
    if page["regions"] and not any(line.cells for line in body):
        body = []  # These are a spreadsheet's empty rows.
    if any(line.shape != "-" for line in body) or (body and not (is_stated or page["n"])):
        is_list = len(body) == 1 and re.fullmatch("nnn+", body[0].shape)
        if is_list and not options.n and (is_stated or page["base"]):
            # No contest has such lines: this list is as `writer` makes it, with no size before it.
            options = options.sized(len(body[0].cells))
        return read_boards(body, options)
    if page["prose"] and not is_stated:
        raise page["prose"][0].refusal(NOT_A_BOARD)
    if not (is_stated or page["n"] or page["base"]):
        raise InputError("there is no puzzle: the input is empty")
    if options.n is None:
        raise InputError("the board's size is missing: add --size 8, or a line n=8")
    empty = Reading.of("size", Puzzle(options.n))
    if page["regions"]:
        empty.line = page["regions"][0].number
    return [empty]


def _refuse_lost_entry(page: _Page, last: Reading) -> None:
    """Nothing marks the ends of a column of numbers or squares, so prose there may be a slip."""
    body = page["board"]
    is_a_column = last.notation in ("list", "squares") and len(body[-1].cells) < 3
    is_known_to_be_whole = is_a_column and last.is_full and body[-1].shape != "n"
    if not is_a_column or is_known_to_be_whole:
        return
    top, bottom = body[0].number, body[-1].number
    for line in page["prose"]:
        is_beside = top - 1 <= line.number <= bottom + 1
        is_last_entry = line.shape == "w" and line.number == bottom + 1 and bottom > top
        if is_last_entry or (is_beside and _is_half_a_pair(line, last.n)):
            raise line.refusal("is not a square or a column number")


def _is_half_a_pair(line: Line, n: int) -> bool:
    """Whether it is like `inf,3` or `3 oops`, with numbers that are on the board."""
    is_word_then_number = line.shape == "w,n"
    is_number_then_word = line.shape.startswith(("nw", "n,w"))
    largest = max((whole(cell) or 0 for cell in line.cells), default=0)
    return (is_word_then_number or is_number_then_word) and largest <= n


def _with_statements(
    readings: list[Reading], page: _Page, options: ReadOptions
) -> list[ParsedBoard]:
    n, lines = readings[0].n, [line for role in STATEMENTS for line in page[role]]
    if options.diagonals is not None and len(page["diags"]) != 1:
        raise InputError(NO_DIAGONALS)
    listed = sum(len(line.cells) for line in page["diags"])
    for line in page["numdiags"]:
        if number_on(line) != listed:
            raise line.error(f"numdiags is {number_on(line)}, but diags lists {listed}")
    parts = [read_statement(line, n, options.diagonals) for line in lines]
    base = one_base(readings + parts, page["base"], options)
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
    sums, differences = {*puzzle.sums, *added.sums}, {*puzzle.differences, *added.differences}
    # A drawing marks the squares of its excluded diagonals, which read as blocked ones.
    blocks = [(r, c) for r, c in puzzle.blocks if r + c not in sums and r - c not in differences]
    return replace(puzzle, blocks=tuple(blocks)).joined(added)
