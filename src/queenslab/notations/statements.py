"""A whole text: its boards, and lines such as `n=8` or `blocked: a1` that add to them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from queenslab.core.names import FILE_LETTERS
from queenslab.core.puzzle import CLASSIC, Puzzle, Square
from queenslab.errors import InputError
from queenslab.notations.choice import not_a_board, only_reading
from queenslab.notations.facts import statements_of_numbers
from queenslab.notations.page import Page, lay_out
from queenslab.notations.parsed import (
    EITHER,
    Ambiguous,
    ParsedBoard,
    Reading,
    ReadOptions,
    located,
    quoted,
)
from queenslab.notations.prose import refuse_what_matters, statement_named
from queenslab.notations.rule_lines import lift_rules
from queenslab.notations.scanner import Line, kind_of, whole
from queenslab.notations.several import board_below, is_heading, read_boards

_SQUARES = "queens", "init", "blocked"
_DIAGONALS = "sums", "differences", "diags", "numdiags"


def parse_boards(text: str, options: ReadOptions, lifted: Any = None) -> list[ParsedBoard]:
    text, fields, groups = lift_rules(text, options.rules, options.checking)
    page = lay_out(text, lifted)
    page.has_rules = bool(fields or groups)
    return [with_rules(board, options, fields, groups) for board in boards_on(page, options)]


def with_rules(
    board: ParsedBoard,
    options: ReadOptions,
    fields: Mapping[str, Any] = {},
    groups: Sequence[tuple[str, int, str]] = (),
) -> ParsedBoard:
    """With the rules that the text and the options add to it."""
    if not (fields or groups or options.rules):
        return board
    puzzle, stated = board.puzzle, {"at_most_one": [], "exactly_one": [], **fields}
    for kind, number, squares in groups:
        with located(f"line {number}"), located(kind):
            found = parse_boards(squares, ReadOptions(puzzle.n, options.base)) if squares else []
        stated[kind].append([queen for each in found for queen in each.as_puzzle().queens])
    puzzle = puzzle.joined(Puzzle(puzzle.n, **stated))
    if options.rules and puzzle.rules not in (options.rules, CLASSIC):
        raise InputError(f"the puzzle's rules are {puzzle.rules}, but --rules is {options.rules}")
    return replace(board, puzzle=replace(puzzle, rules=options.rules or puzzle.rules))


def boards_on(page: Page, options: ReadOptions) -> list[ParsedBoard]:
    if numbers := page.stated("numbers"):
        page.statements += statements_of_numbers(numbers)
    sizes = {line.number: _number(line) for line in page.stated("n")}
    if len(set(sizes.values())) == 1:  # Sizes that differ are the captions of several boards.
        with located(f"line {min(sizes)}"):
            options = options.sized(sizes[min(sizes)])
    for line in page.stated("mark"):
        options = replace(options, mark=line.text)
    # Lines that start with "queens:" are the board, unless there is another for them to add to.
    body = [line for line in page.body if statement_named(line.label) != "queens"]
    if any(x.cells and x.shape != "-" and not is_heading(x) for x in body) or len(body) == len(
        page.body
    ):
        page.statements += (
            ("queens", x) for x in page.body if statement_named(x.label) == "queens"
        )
    else:
        body = page.body
    if not body and page.skipped:  # A grid in letters looks like words.
        width = len(page.skipped[-1].text)
        rows = [line for line in page.skipped if line.shape == "w" and len(line.text) == width]
        body = rows if len(rows) == width > 3 else []
    is_list = len(body) == 1 and re.fullmatch("nnn+", body[0].shape)
    if is_list and not options.n and page.stated(*_SQUARES, *_DIAGONALS, "base"):
        # No contest has such lines: this list is as `writer` makes it, with no size before it.
        options = options.sized(len(body[0].cells))
    has_data = any(line.shape != "-" for line in body) or (body and not page.statements)
    try:
        readings = read_boards(body, options) if has_data else [_empty_board(page, options)]
    except InputError:  # What is wrong may be that a line of the board was taken for prose.
        refuse_what_matters(page.skipped, options.n or len(FILE_LETTERS) * (not has_data))
        raise
    refuse_what_matters(page.skipped, max(reading.n for reading in readings))
    _refuse_lost_entry(page, readings[-1])
    for line in page.skipped if len(readings) == 1 else ():
        if line.shape != "#" and (said := re.search(r"\b[nN] ?= ?(\d{1,9})\b", line.text)):
            sizes[line.number] = int(said[1])
    for number, size in sizes.items():
        with located(f"line {number}"):
            ReadOptions(size).sized((board_below(Line(number, ""), readings) or readings[-1]).n)
    return _with_statements(readings, page, options)


def _number(line: Line) -> int:
    number = whole(line.cells[0]) if len(line.cells) == 1 else None
    if number is None:
        raise line.error(f"{quoted(line.text.strip())} needs one whole number")
    return number


def _empty_board(page: Page, options: ReadOptions) -> Reading:
    prose = [line for line in page.skipped if line.shape != "#"]
    if prose and not (page.has_rules or page.stated(*_SQUARES, *_DIAGONALS)):
        raise not_a_board(prose[0])
    if not (page.statements or page.has_rules):
        raise InputError("there is no puzzle: the input is empty")
    if options.n is None:
        raise InputError("the board's size is missing: add --size 8, or a line n=8")
    return Reading.of("size", Puzzle(options.n))


def _refuse_lost_entry(page: Page, last: Reading) -> None:
    """Nothing marks the ends of a column of numbers or squares, so a word there may be a slip."""
    body = page.body
    if not body or len(body[-1].cells) > 2 or last.notation not in ("list", "squares"):
        return
    for line in page.skipped if body[-1].shape == "n" or not last.is_full else ():
        is_half = line.shape == "w,n" or line.shape.startswith(("n,w", "nw"))
        is_half = is_half and max(whole(x) or 0 for x in line.cells) <= last.n
        is_next = body[0].number - 1 <= line.number <= body[-1].number + 1
        if is_next and (
            is_half or (line.shape == "w" and line.number > body[-1].number > body[0].number)
        ):
            raise line.error(f"{quoted(line.text.strip())} is not a square or a column number")


def _with_statements(
    readings: list[Reading], page: Page, options: ReadOptions
) -> list[ParsedBoard]:
    n = readings[0].n
    stated = [(name, line) for name, line in page.statements if name in _SQUARES and line.cells]
    added = [_squares(name, line, replace(options, n=n, checking=False)) for name, line in stated]
    base = _base(readings + added, page, options)
    boards = list(_without_echoes(readings, base))
    sums, differences = _diagonals(page, n, options.diagonals)
    if not (stated or sums or differences):
        return boards
    lines = page.stated(*_SQUARES, *_DIAGONALS)
    times = Counter(line.text for line in lines)
    for line in lines if len(boards) > 1 else ():
        is_between = readings[0].line < line.number < readings[-1].line
        if (is_between and times[line.text] < len(boards)) or readings[-1].n != n:
            raise line.error("which of the boards is this about? Give them one at a time")
    queens: list[Square] = []
    blocks: list[Square] = []
    for (name, _), reading in zip(stated, added, strict=True):
        (blocks if name == "blocked" else queens).extend(_board(reading, base).as_puzzle().queens)
    rules = Puzzle(n, queens, blocks, sums, differences)
    return [replace(board, puzzle=_joined(board.puzzle, rules)) for board in boards]


def _squares(name: str, line: Line, options: ReadOptions) -> Reading:
    if line.shape == "n" and not line.bracket:
        raise line.error(f"{line.items[0]} is not a square; write b4, or a pair like (3,3)")
    reading = only_reading([line], options)
    if name == "init" or "letting" in line.label.lower():  # CSPLib's files have their own bases.
        return Reading.of("squares", _board(reading, int(name == "blocked")).as_puzzle())
    return reading


def _base(readings: list[Reading], page: Page, options: ReadOptions) -> int:
    """One base holds for a whole text, and all of its numbers settle it."""
    if lines := page.stated("base"):
        if len(stated := set(map(_number, lines))) > 1 or not stated <= {0, 1}:
            raise lines[-1].error("the base must be 0 or 1, and the same throughout")
        return stated.pop()
    if options.base is not None and (options.checking or options.is_value):
        return options.base
    shown = {reading.base: reading for reading in reversed(readings)}
    if 0 in shown and 1 in shown:
        zero, one = shown[0].line, shown[1].line
        raise InputError(
            f"line {zero} counts from 0 and line {one} from 1; use one base throughout"
        )
    for base in shown.keys() & {0, 1}:
        # `--base` is also that of the output, so it gives way where the numbers leave no doubt.
        if options.base in (None, base) or any(x.is_certain for x in readings if x.base == base):
            return int(base or 0)
        _board(shown[base], 1 - int(base or 0))  # This names any number that is off the board.
        raise InputError(f"the numbers count from {base}, but --base is {options.base}")
    if EITHER in shown and options.base is None and not options.is_value:
        raise Ambiguous(
            f"line {shown[EITHER].line}: the numbers could count from 0 or from 1:"
            " add --base 0 or --base 1"
        )
    return options.base or 0


def _board(reading: Reading, base: int) -> ParsedBoard:
    with located(f"line {reading.line}"):
        return replace(reading.in_base(base), line=reading.line or None)


def _without_echoes(readings: list[Reading], base: int) -> Iterator[ParsedBoard]:
    """A board that is printed in two notations, such as a list and its grid, is one board."""
    kept, notations = _board(readings[0], base), {readings[0].notation}
    for reading in readings[1:]:
        board = _board(reading, base)
        if reading.notation in notations or board.as_puzzle() != kept.as_puzzle():
            yield kept
            kept, notations = board, set()
        notations.add(reading.notation)
    yield kept


def _diagonals(page: Page, n: int, keep: int | None) -> tuple[list[int], list[int]]:
    """CSPLib writes [d,1] for the sum d, and [d,0] for the difference d - n + 1."""
    listed = []
    for line in page.stated("diags"):
        for item in line.cells:
            index, kind = (
                map(whole, item) if kind_of(item) == "l" and len(item) == 2 else (None, None)
            )
            if index is None or kind not in (0, 1) or not 0 <= index <= 2 * n - 2:
                raise line.error(
                    f"diags has {quoted(item)}; each is [d,0] or [d,1], d from 0 to {2 * n - 2}"
                )
            listed.append((index, kind))
    for line in page.stated("numdiags"):
        if _number(line) != len(listed):
            raise line.error(f"numdiags is {_number(line)}, but diags lists {len(listed)}")
    if keep is not None and not page.stated("diags"):
        raise InputError("--diagonals is for CSPLib diagonals files, and this is not one")
    if keep is not None and not 0 <= keep <= len(listed):
        raise InputError(f"--diagonals must be from 0 to {len(listed)} for this file, not {keep}")
    found: dict[str, list[Any]] = {
        "sums": [index for index, kind in listed[:keep] if kind],
        "differences": [index - n + 1 for index, kind in listed[:keep] if not kind],
    }
    for name, line in ((name, line) for name, line in page.statements if name in found):
        numbers = [item if whole(item) is None else whole(item) for item in line.cells]
        with located(f"line {line.number}"):
            Puzzle.from_json({"n": n, name: numbers})
        found[name] += numbers
    return found["sums"], found["differences"]


def _joined(puzzle: Puzzle, rules: Puzzle) -> Puzzle:
    sums, differences = {*puzzle.sums, *rules.sums}, {*puzzle.differences, *rules.differences}
    # A drawing marks the squares of its excluded diagonals, which read as blocked ones.
    blocks = [(r, c) for r, c in puzzle.blocks if r + c not in sums and r - c not in differences]
    return replace(puzzle, blocks=tuple(blocks)).joined(rules)
