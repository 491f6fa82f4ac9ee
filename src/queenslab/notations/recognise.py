"""Telling the notations apart by content."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.csplib import CSPLIB, read_csplib
from queenslab.notations.fen import FEN, read_fen
from queenslab.notations.grid import SYMBOLS, read_grid
from queenslab.notations.objects import board_of_object, load_json
from queenslab.notations.page import Page, sort_lines, tidy
from queenslab.notations.reading import Board, Line, Reading, located, quoted
from queenslab.notations.rows import board_of_list, list_entries, read_list
from queenslab.notations.squares import CHESS_SQUARE, puzzle_of_pairs, read_chess, read_pairs
from queenslab.puzzle import Puzzle, Square

SIZE = re.compile(r"\s*+([-+]?\d{1,40})\s*+")
_BRACKETED_PAIR = re.compile(r"[(\[{]\s*+-?\d++(?:\s*+[,;]\s*+|\s++)-?\d++\s*+[)\]}]")
_BARE_PAIRS = re.compile(r"\s*+(?:-?\d++ ?, ?-?\d++(?:[\s;]++|$))++|\s*+\d++[\s;]++\d++\s*+")
_ONE_ENTRY = re.compile(r"""[\s"]*+(?:-?\d++|[-_.?]|null|none)?[\s",]*+""", re.I)
_OBJECT = re.compile(r"""\s*+\{\s*+(?:["'}A-Za-z]|$)""")


def parse_board(text: str, reading: Reading) -> Board:
    text = tidy(text)
    if not _OBJECT.match(text) and CSPLIB.search(text):
        return Board(read_csplib(text, reading))
    if reading.diagonals is not None:
        raise InputError("--diagonals is for CSPLib diagonals files, and this is not one")
    if _OBJECT.match(text) and text.rstrip().endswith("}"):
        return board_of_object(load_json(text), reading)
    page = sort_lines(text)
    for name, line in page.statements:
        if name in ("n", "base"):
            with located(f"line {line.number}"):
                [value] = _numbers(line, single=True)
                firm = name == "base" and replace(reading, base=value, base_is_firm=True)
                reading = firm or reading.sized(value)
    if not any(line.text.strip(" \t") for line in page.body) and len(page.body) < 2:
        return _with_statements(_board_without_body(page, reading), page, reading)
    with located(f"line {page.body[0].number}"):
        board = _read_body(page, reading)
        reading = reading.sized(board.puzzle.n)
    return _with_statements(board, page, reading)


def _board_without_body(page: Page, reading: Reading) -> Board:
    stated = [line for name, line in page.statements if name == "queens"]
    if page.titles and not stated:
        line = page.titles[-1]
        raise line.error(
            f"{quoted(line.text.strip())} is not a board: expected a size, a grid, a list,"
            " chess squares, pairs, FEN, JSON or a CSPLib file"
        )
    if not page.statements:
        raise InputError("there is no puzzle: the input is empty")
    if reading.n is not None:
        return Board(Puzzle(reading.n))
    if not stated:
        raise InputError("the board's size is missing: add --size 8, or a line n=8")
    with located(f"line {stated[0].number}"):
        return _read_body(Page(stated), reading)


def _read_body(page: Page, reading: Reading) -> Board:
    lines = [line for line in page.body if line.text.strip()] or page.body
    first = lines[0].text
    if reading.lifted is not None and not _OBJECT.match(first):
        return read_list(lines, reading)
    if _OBJECT.match(first) or re.match(r"""\s*+\[\s*+(?:[\["']|$)""", first):
        return _read_json(lines, page, reading)
    if len(lines) == 1 and (size := SIZE.fullmatch(first)):
        if reading.checking and first.strip() in ("0", "1"):
            return read_list(lines, reading)
        return Board(Puzzle(int(size[1])))
    if len(lines) == 1 and (fen := FEN.match(first)):
        return Board(read_fen(lines[0], fen[1]))
    if size := SIZE.fullmatch(first):
        # A size on a line of its own, as in programming contests.
        is_size = len(lines) > 1 and not all(_ONE_ENTRY.fullmatch(x.text) for x in lines[1:3])
        if is_size and not re.fullmatch(r"\s*[01]{2,}\s*", lines[1].text + first[:0]):
            return _read_body(replace(page, body=page.body[1:]), reading.sized(int(size[1])))
    return _read_squares_list_or_grid(lines, page, reading)


def _read_squares_list_or_grid(lines: list[Line], page: Page, reading: Reading) -> Board:
    first = lines[0].text
    if CHESS_SQUARE.search(first) and not _has_grid_rows(lines):
        _refuse_squares_in_titles(page, CHESS_SQUARE)
        return Board(read_chess(lines, reading))
    if _are_pairs(lines, reading):
        _refuse_squares_in_titles(page, _BRACKETED_PAIR)
        puzzle = read_pairs(lines, reading)
        if any(re.match(r"\W*(?:col\w*\W+row|x\W+y\W*$)", x.text, re.I) for x in page.titles):
            puzzle = Puzzle(puzzle.n, [(row, column) for column, row in puzzle.queens])
        return Board(puzzle)
    if len(page.body) == 1 or (len(lines) == 1 and re.search(r"[2-9]", first)):
        rows = re.findall(r"""[^\s,;\[\]"']+""", first[:100_000])
        if (
            all(len(row) == len(rows) and set(row) <= SYMBOLS for row in rows)
            and (len(rows) > 1 or first.strip() in SYMBOLS)
            and rows != ["-1", "-1"]
        ):
            return Board(read_grid([Line(lines[0].number, row) for row in rows]))
        if re.search(r"\d|[_.,][ ,]|null|None", first) and not re.search(r"[Qq♛♕#]", first):
            return read_list(lines, reading)
    elif _is_wrapped_list(lines):
        return read_list(lines, reading)
    return Board(read_grid(page.body))


def _has_grid_rows(lines: list[Line]) -> bool:
    return not any(CHESS_SQUARE.search(line.text) for line in lines[1:2]) and len(lines) > 2


def _are_pairs(lines: list[Line], reading: Reading) -> bool:
    text = " ".join(line.text for line in lines[:3])[:200]
    is_two_by_two = len(lines) == 2 and set(re.findall(r"\d+", text)) <= {"0", "1"}
    if "(" not in text and is_two_by_two and reading.n in (None, 2):
        return False
    if len(lines) == 1 and len(re.findall(r"\d+", text)) == 2 and "(" not in text:
        is_list = reading.n in (None, 2) and ("," not in text or "[" in text or "-" in text)
        if is_list:
            return False
    return bool(_BRACKETED_PAIR.search(text)) or all(
        _BARE_PAIRS.fullmatch(line.text) for line in lines[:3]
    )


def _is_wrapped_list(lines: list[Line]) -> bool:
    """One entry a line, or one pair of brackets around several lines."""
    if all(_ONE_ENTRY.fullmatch(line.text) for line in lines[:50]):
        return not any(re.fullmatch(r'[\s"]*+0\d+[\s"]*+', line.text) for line in lines[:50])
    return lines[0].text.lstrip().startswith("[") and not any("]" in x.text for x in lines[:-1])


def _refuse_squares_in_titles(page: Page, square: re.Pattern[str]) -> None:
    for line in page.titles:
        if match := square.search(line.text):
            raise line.error(
                f"is {match[0]} a queen? Put squares on a line without words, or # before a title"
            )


def _read_json(lines: list[Line], page: Page, reading: Reading) -> Board:
    start = lines[0].number
    texts = [""] * (lines[-1].number - start + 1)
    for number, text in lines:
        texts[number - start] = text
    try:
        value = load_json("\n".join(texts), start)
    except InputError:
        # NumPy prints its arrays without commas.
        if _OBJECT.match(texts[0]) or any("," in text for text in texts) or len(lines) < 2:
            raise
        return _read_squares_list_or_grid(lines, page, reading)
    return board_of_value(value, reading)


def board_of_value(value: Any, reading: Reading) -> Board:
    """The board in a dict or a list, from JSON or from Python."""
    if isinstance(value, dict):
        return board_of_object(value, reading)
    if len(value) == 1 and _is_rows(value[0]) and len(value[0]) > 1 and _is_row(value[0][0]):
        value = value[0]
    if not len(value) and reading.n is not None:
        return Board(Puzzle(reading.n))
    if len(value) and all(isinstance(row, str) for row in value):
        lines = [Line(number, row) for number, row in enumerate(value, 1)]
        if CHESS_SQUARE.fullmatch(value[0].strip()):
            return _in_rows(read_chess, lines, reading)
        if any(len(row) > 1 and not SIZE.fullmatch(row) for row in value) or all(
            len(row) == len(value) for row in value
        ):
            return _in_rows(lambda rows, _: read_grid(rows), lines, reading)
        return read_list([Line(1, ",".join(value))], reading)
    if not len(value) or not all(map(_is_rows, value)):
        return board_of_list(list_entries(value), reading)
    if all(len(row) == 2 and type(row[0]) is type(row[1]) is int for row in value) and not (
        len(value) == 2 and reading.n in (None, 2) and {*value[0], *value[1]} <= {0, 1}
    ):
        return Board(puzzle_of_pairs([(row, column) for row, column in value], reading))
    lines = [Line(number, " ".join(map(_symbol, row))) for number, row in enumerate(value, 1)]
    return _in_rows(lambda rows, _: read_grid(rows), lines, reading)


def _is_rows(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _is_row(value: Any) -> bool:
    return _is_rows(value) or (isinstance(value, str) and len(value) > 1)


def _symbol(cell: Any) -> str:
    if cell is None or (isinstance(cell, int | float) and cell in (0, 1)):
        return "Q" if cell else "."
    if isinstance(cell, str) and len(cell.strip()) <= 1:
        return cell.strip() or "."
    raise InputError(f"{quoted(cell)} is not a grid's cell; expected one board of Q, . and #")


def _in_rows(read: Any, rows: Sequence[Line], reading: Reading) -> Board:
    try:
        puzzle = read(rows, reading)
    except InputError as error:
        raise InputError(re.sub(r"^line (\d+)", r"item \1 of the list", str(error))) from None
    reading.sized(puzzle.n)
    return Board(puzzle)


def _with_statements(board: Board, page: Page, reading: Reading) -> Board:
    """Add what lines such as `blocked: a1` and `sums: 4` say."""
    puzzle, n = board.puzzle, board.puzzle.n
    found: dict[str, list[Any]] = {"queens": [], "blocked": [], "sums": [], "differences": []}
    for name, line in page.statements:
        with located(f"line {line.number}"):
            if name in ("sums", "differences"):
                found[name] += getattr(Puzzle(n, **{name: _numbers(line)}), name)  # type: ignore[arg-type]
            elif name not in ("n", "base"):
                key = "queens" if name == "queens" else "blocked"
                found[key] += squares_on(line, reading.sized(n))
    if not any(found.values()):
        return board
    sums, differences = {*puzzle.sums, *found["sums"]}, {*puzzle.differences, *found["differences"]}
    # A drawing marks the squares of its excluded diagonals, which read as blocked ones.
    blocks = [(r, c) for r, c in puzzle.blocks if r + c not in sums and r - c not in differences]
    queens = [*puzzle.queens, *found["queens"]]
    return Board(Puzzle(n, queens, blocks + found["blocked"], sums, differences), board.columns)


def squares_on(line: Line, reading: Reading) -> tuple[Square, ...]:
    if not line.text.strip():
        return ()
    if SIZE.fullmatch(line.text):
        raise InputError(f"{line.text.strip()} is not a square; write b4, or a pair such as (3,3)")
    board = _read_body(Page([line]), replace(reading, lifted=None))
    reading.sized(board.puzzle.n)
    return board.as_puzzle().queens


def _numbers(line: Line, single: bool = False) -> list[int]:
    words = re.findall(r"[^\s,;\[\]]+", line.text)
    if not all(map(SIZE.fullmatch, words)) or (single and len(words) != 1):
        expected = "a whole number" if single else "whole numbers"
        raise line.error(f"expected {expected}, not {quoted(line.text.strip())}")
    return [int(word) for word in words]
