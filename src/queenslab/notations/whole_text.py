"""A whole text: its boards, in one base, with all that its other lines say about them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from queenslab.core.names import FILE_LETTERS
from queenslab.core.puzzle import CLASSIC, Puzzle
from queenslab.errors import InputError
from queenslab.notations.bases import one_base
from queenslab.notations.choice import NOT_A_BOARD
from queenslab.notations.headings import account_for_counts, board_below, mark_headings
from queenslab.notations.page import lay_out
from queenslab.notations.parsed import ParsedBoard, Reading, ReadOptions, located
from queenslab.notations.prose import refuse_what_matters
from queenslab.notations.scanner import Line, whole
from queenslab.notations.several import read_boards
from queenslab.notations.statements import MATRICES, STATEMENTS, number_on, read_statement

_Page = defaultdict[str, list[Line]]
"""The lines of each role. Those of "board" are the data, or if there are none, the queens."""


def parse_boards(text: str, options: ReadOptions, lifted: Any = None) -> list[ParsedBoard]:
    return boards_on(lay_out(text, lifted), options)


def boards_on(lines: list[Line], options: ReadOptions) -> list[ParsedBoard]:
    sizes = [(line, number_on(line)) for line in lines if line.role in ("n", *MATRICES)]
    if len({size for _, size in sizes}) == 1:  # Sizes that differ are captions of several boards.
        with located(f"line {sizes[0][0].number}"):
            options = options.sized(sizes[0][1])
    mark_headings(lines, options.n)
    page = _page(lines)
    options = replace(options, mark=page["mark"][-1].text) if page["mark"] else options
    rules = [options.rules, *(line.text for line in page["rules"])]
    try:
        readings = _readings(page, options)
    except InputError:  # What is wrong may be that a line of the board was taken for prose.
        n = options.n or len(FILE_LETTERS) * (not page["board"])
        refuse_what_matters(lines, n, [*rules, "region"])
        raise
    has_regions = page["regions"] or any(each.notation == "regions" for each in readings)
    known = [*rules, "region"] if has_regions else rules
    refuse_what_matters(lines, max(reading.n for reading in readings), known)
    account_for_counts(page["count"], page["board"], readings)
    _refuse_lost_entry(page, readings[-1])
    for line in page["prose"] if len(readings) == 1 else ():
        sizes += ((line, int(n)) for n in re.findall(r"\b[nN] ?= ?(\d{1,9})\b", line.text)[:1])
    for line, size in sizes:
        with located(f"line {line.number}"):
            ReadOptions(size).sized(board_below(line, readings).n)
    boards = _with_statements(readings, page, options)
    return [with_rules(board, *rules) for board in boards]


def with_rules(board: ParsedBoard, *stated: str | None) -> ParsedBoard:
    """Under the rules that `--rules` and lines state. They must agree, and with the board's own."""
    names = set(filter(None, stated))
    if names and len(names := names | ({board.puzzle.rules} - {CLASSIC})) > 1:
        raise InputError(f"the rules are given twice, as {' and as '.join(sorted(names))}")
    return replace(board, puzzle=replace(board.puzzle, rules=names.pop())) if names else board


def _page(lines: list[Line]) -> _Page:
    """This also tells each line what is above it."""
    page, above = _Page(list), tuple[Line, ...]()
    has_data = any(line.role == "data" and line.cells and line.shape != "-" for line in lines)
    for line in lines:
        line.above = above
        if line.role == "data" or (line.role == "queens" and not has_data):
            page["board"].append(line)
            above = above if line.shape == "-" else ()
        else:
            page[line.role].append(line)
            above = *above[-4:], line
    return page


def _readings(page: _Page, options: ReadOptions) -> list[Reading]:
    body, is_stated = page["board"], any(page[x] for x in (*STATEMENTS, "rules", "numdiags"))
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
    return [Reading.of("size", Puzzle(options.n))]


def _refuse_lost_entry(page: _Page, last: Reading) -> None:
    """Nothing marks the ends of a column of numbers or squares, so prose there may be a slip."""
    body = page["board"]
    is_open = last.notation in ("list", "squares") and len(body[-1].cells) < 3
    for line in page["prose"] if is_open and (body[-1].shape == "n" or not last.is_full) else ():
        largest = max((whole(cell) or 0 for cell in line.cells), default=0)
        is_half = re.match("w,n$|n,?w", line.shape) and largest <= last.n
        is_word = line.shape == "w" and line.number > body[-1].number > body[0].number
        if (is_half or is_word) and body[0].number - 1 <= line.number <= body[-1].number + 1:
            raise line.refusal("is not a square or a column number")


def _with_statements(
    readings: list[Reading], page: _Page, options: ReadOptions
) -> list[ParsedBoard]:
    n, lines = readings[0].n, [line for role in STATEMENTS for line in page[role]]
    if options.diagonals is not None and len(page["diags"]) != 1:
        raise InputError("--diagonals is for CSPLib diagonals files, and this is not one")
    listed = sum(len(line.cells) for line in page["diags"])
    for line in page["numdiags"]:
        if number_on(line) != listed:
            raise line.error(f"numdiags is {number_on(line)}, but diags lists {listed}")
    parts = [read_statement(line, n, options.diagonals) for line in lines]
    if readings[1:]:  # Regions are then those of the other boards.
        parts += (each for each in readings if each.notation == "regions")
        readings = [each for each in readings if each.notation != "regions"] or readings
    base = one_base(readings + parts, page["base"], options)
    boards = list(_without_echoes(readings, base))
    times = Counter(line.text for line in lines)
    for line in lines if boards[1:] else ():
        if readings[0].line < line.number < readings[-1].line and times[line.text] < len(boards):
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
