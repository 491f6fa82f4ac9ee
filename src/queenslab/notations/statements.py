"""A whole text: its board, and lines such as `n=8` or `blocked: a1` that add to it."""

import re
from dataclasses import replace

from queenslab.errors import InputError
from queenslab.notations.csplib import CSPLIB, read_csplib
from queenslab.notations.marks import without_marks
from queenslab.notations.objects import OBJECT, board_of_object, load_json
from queenslab.notations.page import Page, sort_lines, tidy
from queenslab.notations.reading import Line, ParsedBoard, ReadOptions, located, quoted
from queenslab.notations.recognise import SIZE, read_body
from queenslab.puzzle import Puzzle, Square


def parse_board(text: str, reading: ReadOptions) -> ParsedBoard:
    text = tidy(text)
    if not OBJECT.match(text) and CSPLIB.search(text):
        return ParsedBoard(read_csplib(text, reading))
    if reading.diagonals is not None:
        raise InputError("--diagonals is for CSPLib diagonals files, and this is not one")
    if OBJECT.match(text) and text.rstrip().endswith("}"):
        return board_of_object(load_json(text), reading)
    page = sort_lines(without_marks(text))
    for line in page.stated("n"):
        with located(f"line {line.number}"):
            reading = reading.sized(int(line.text))
    for line in page.stated("base"):
        if line.text.strip() not in ("0", "1"):
            raise line.error(f"the base must be 0 or 1, not {quoted(line.text.strip())}")
        reading = replace(reading, base=int(line.text), base_is_firm=True)
    board = _read_at(page, reading) if page.body else _board_without_body(page, reading)
    return _with_statements(board, page, reading.sized(board.puzzle.n))


def _read_at(page: Page, reading: ReadOptions) -> ParsedBoard:
    with located(f"line {page.body[0].number}"):
        return read_body(page, reading)


def _board_without_body(page: Page, reading: ReadOptions) -> ParsedBoard:
    queens = page.stated("queens")
    if page.titles and not (queens or page.stated("blocked", "blocks", "sums", "differences")):
        line = page.titles[0]
        raise line.error(
            f"{quoted(line.text.strip())} is not a board: expected a size, a grid of Q . and #,"
            " a list, chess squares, pairs, FEN, JSON or a CSPLib file"
        )
    if not page.statements:
        raise InputError("there is no puzzle: the input is empty")
    if reading.n is not None:
        return ParsedBoard(Puzzle(reading.n))
    if not queens:
        raise InputError("the board's size is missing: add --size 8, or a line n=8")
    return _read_at(Page(queens[:1]), reading)


def _with_statements(board: ParsedBoard, page: Page, reading: ReadOptions) -> ParsedBoard:
    puzzle = board.puzzle
    queens = _squares(page.stated("queens"), reading)
    blocks = _squares(page.stated("blocked", "blocks"), reading)
    sums = _diagonals(page, "sums", puzzle.n).union(puzzle.sums)
    differences = _diagonals(page, "differences", puzzle.n).union(puzzle.differences)
    if not (queens or blocks or sums or differences):
        return board
    # A drawing marks the squares of its excluded diagonals, which read as blocked ones.
    blocks += [(r, c) for r, c in puzzle.blocks if r + c not in sums and r - c not in differences]
    queens += puzzle.queens
    return ParsedBoard(Puzzle(puzzle.n, queens, blocks, sums, differences), board.columns)


def _squares(lines: list[Line], reading: ReadOptions) -> list[Square]:
    squares: list[Square] = []
    for line in lines:
        if SIZE.fullmatch(line.text):
            raise line.error(f"{line.text.strip()} is not a square; write b4, or a pair like (3,3)")
        squares += _read_at(Page([line]), replace(reading, lifted=None)).as_puzzle().queens
    return squares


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
