"""A whole text: its boards, and lines such as `n=8` or `blocked: a1` that add to them."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from queenslab.core.names import FILE_LETTERS
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.bases import in_one_base
from queenslab.notations.csplib import CSPLIB, read_csplib
from queenslab.notations.labels import refuse_rows_and_columns, with_words_heeded
from queenslab.notations.marks import without_marks
from queenslab.notations.objects import OBJECT, load_json
from queenslab.notations.page import Page, sort_lines
from queenslab.notations.parsed import Line, ParsedBoard, ReadOptions, located, one_of, quoted
from queenslab.notations.prose import refuse_data_in
from queenslab.notations.recognise import SIZE, read_lines
from queenslab.notations.regions import refuse_coloured_regions
from queenslab.notations.several import board_below, read_boards, without_echoes
from queenslab.notations.values import boards_of_value
from queenslab.notations.wrappers import tidy, unwrapped

_RULES = ("queens", "blocked", "blocks", "sums", "differences")


def parse_boards(text: str, reading: ReadOptions) -> list[ParsedBoard]:
    text = tidy(text)
    if not OBJECT.match(text) and CSPLIB.search(text):
        return [ParsedBoard(read_csplib(text, reading))]
    if reading.diagonals is not None:
        raise InputError("--diagonals is for CSPLib diagonals files, and this is not one")
    if (value := _object_in(text)) is not None:
        return in_one_base(boards_of_value(value, reading), reading)
    refuse_coloured_regions(text)
    page = sort_lines(unwrapped(without_marks(text)))
    reading = _with_size_and_base(page, reading)
    refuse_rows_and_columns(page)
    boards = read_boards(page, reading) if page.body else _boards_without_body(page, reading)
    refuse_data_in(page.prose.values(), max(board.puzzle.n for board in boards))
    _require_stated_sizes(page, boards)
    if len(boards) == 1 and page.body:
        boards = [with_words_heeded(boards[0], page, reading)]
    return _with_statements(boards, page, reading)


def _object_in(text: str) -> object:
    """The value of a text that is one JSON object. Several, or a broken one, go line by line."""
    if OBJECT.match(text) and text.rstrip().endswith("}"):
        with suppress(InputError):
            return load_json(text)
    return None


def _with_size_and_base(page: Page, reading: ReadOptions) -> ReadOptions:
    sizes = page.stated("n")
    # Sizes that differ are the captions of several boards.
    if len({int(line.text) for line in sizes}) == 1:
        with located(f"line {sizes[0].number}"):
            reading = reading.sized(int(sizes[0].text))
    bases = page.stated("base")
    for line in bases:
        if line.text.strip() not in ("0", "1"):
            raise line.error(f"the base must be 0 or 1, not {quoted(line.text.strip())}")
        if int(line.text) != int(bases[0].text):
            raise line.error(f"line {bases[0].number} has another base; use one throughout")
        reading = replace(reading, base=int(line.text), base_is_firm=True)
    return reading


def _require_stated_sizes(page: Page, boards: list[ParsedBoard]) -> None:
    """Each size is that of the board below it. Amid squares, a second one starts another board."""
    for index, line in enumerate(page.stated("n")):
        below = board_below(line, boards)
        if index and not below and page.body and line.number <= page.body[-1].number:
            raise line.error("a second size starts another board here; give one at a time")
        with located(f"line {line.number}"):
            ReadOptions(int(line.text)).sized((below or boards[-1]).puzzle.n)


def _boards_without_body(page: Page, reading: ReadOptions) -> list[ParsedBoard]:
    if page.prose and not page.stated(*_RULES):
        refuse_data_in(page.prose.values(), reading.n or len(FILE_LETTERS))
        line = next(iter(page.prose.values()))
        raise line.error(
            f"{quoted(line.text.strip())} is not a board: expected a size, a grid of Q . and #,"
            " a list, chess squares, pairs, FEN, JSON or a CSPLib file"
        )
    if not page.statements:
        raise InputError("there is no puzzle: the input is empty")
    if queens := page.stated("queens"):
        try:
            boards = read_boards(Page(queens), reading)
        except InputError:
            # Each line may still be in a notation of its own.
            if reading.n is None:
                return read_boards(Page(queens[:1]), reading)
        else:
            page.statements = [each for each in page.statements if each[0] != "queens"]
            return boards
    if reading.n is None:
        raise InputError("the board's size is missing: add --size 8, or a line n=8")
    return [ParsedBoard(Puzzle(reading.n), notation="size")]


def _with_statements(
    boards: list[ParsedBoard], page: Page, reading: ReadOptions
) -> list[ParsedBoard]:
    n = boards[0].puzzle.n
    queens, blocked = page.stated("queens"), page.stated("blocked", "blocks")
    stated = [_squares(line, replace(reading, n=n, lifted=None)) for line in (*queens, *blocked)]
    settled = in_one_base([*boards, *stated], reading)
    boards, stated = list(without_echoes(settled[: len(boards)])), settled[len(boards) :]
    if not page.stated(*_RULES):
        return boards
    if len(boards) > 1:
        _require_shared_rules(boards, page, reading)
    squares = [part.as_puzzle().queens for part in stated]
    rules = Puzzle(
        n,
        [square for part in squares[: len(queens)] for square in part],
        [square for part in squares[len(queens) :] for square in part],
        _diagonals(page, "sums", n),
        _diagonals(page, "differences", n),
    )
    return [replace(board, puzzle=_joined(board.puzzle, rules)) for board in boards]


def _require_shared_rules(boards: list[ParsedBoard], page: Page, reading: ReadOptions) -> None:
    if not reading.checking:
        one_of(boards)
    lines = page.stated(*_RULES)
    times = Counter(line.text for line in lines)
    sizes = {board.puzzle.n for board in boards}
    for line in lines:
        is_between = (boards[0].line or 0) < line.number < (boards[-1].line or 0)
        if len(sizes) > 1 or (is_between and times[line.text] < len(boards)):
            raise line.error("which of the boards is this about? Check them one at a time")


def _joined(puzzle: Puzzle, rules: Puzzle) -> Puzzle:
    sums, differences = {*puzzle.sums, *rules.sums}, {*puzzle.differences, *rules.differences}
    # A drawing marks the squares of its excluded diagonals, which read as blocked ones.
    blocks = [(r, c) for r, c in puzzle.blocks if r + c not in sums and r - c not in differences]
    queens = puzzle.queens + rules.queens
    return Puzzle(puzzle.n, queens, [*blocks, *rules.blocks], sums, differences)


def _squares(line: Line, reading: ReadOptions) -> ParsedBoard:
    if SIZE.fullmatch(line.text):
        raise line.error(f"{line.text.strip()} is not a square; write b4, or a pair like (3,3)")
    with located(f"line {line.number}"):
        return one_of(read_lines([line], reading))


def _diagonals(page: Page, name: str, n: int) -> set[int]:
    found = set()
    for line in page.stated(name):
        words = re.findall(r"[^\s,;\[\]]+", line.text)
        if not all(map(SIZE.fullmatch, words)):
            raise line.error(f"{name} must be whole numbers, not {quoted(line.text.strip())}")
        numbers = [int(word) for word in words]
        with located(f"line {line.number}"):
            Puzzle.from_json({"n": n, name: numbers})
        found.update(numbers)
    return found
