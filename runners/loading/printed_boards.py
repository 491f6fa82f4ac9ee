"""The boards in the lines of a program's output that have no words. The size is known."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from string import ascii_lowercase
from typing import NamedTuple

from queenslab._util.text import printable
from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError
from queenslab.runners.loading.replies import NotUnderstood, columns_of

QUEENS = frozenset("Qq♛♕👑👸")
_BARS = "|│┃║"
_SEPARATORS = re.compile(rf"""[\s,;\[\](){{}}'"{_BARS}\ufe0e\ufe0f]+""")
_BLANK_CELL = re.compile(rf"(?<=[{_BARS}]) +(?=[{_BARS}])|(?<=\[) +(?=\])|(?<=') (?=')")
_FRAME = re.compile(r"[-=_+*#~.<>/\\\u2014\u2500-\u257f]*")


class Board(NamedTuple):
    queens: tuple[Square, ...]
    """In order. There may be too few or too many."""
    is_grid: bool


def cells_of(line: str) -> list[str]:
    """What is left of a line without its spaces, brackets, quotes and bars."""
    return [cell for cell in _SEPARATORS.split(_BLANK_CELL.sub(".", line)) if cell]


@lru_cache(4096)  # The same few rows come again and again.
def grid_rows(line: str, n: int) -> list[list[int]] | None:
    """For each row of a grid that the line holds, the columns of its queens."""
    cells = cells_of(line)
    if QUEENS.intersection(line) and _starts_with_row_label(cells, n):
        cells = cells[1:]
    if len(cells) != n:  # Then each character is a cell.
        cells = list("".join(cells))
    holds_whole_grids = len(cells) % (n * n) == 0
    if not cells or not (len(cells) == n or holds_whole_grids):
        return None
    rows = []
    for start in range(0, len(cells), n):
        columns = _queens_in_row(cells[start : start + n])
        if columns is None:
            return None
        rows.append(columns)
    return rows


def _starts_with_row_label(cells: Sequence[str], n: int) -> bool:
    if len(cells) < 2 or not re.fullmatch(r"\d+[:.]?", cells[0]):
        return False
    rest = cells[1:]
    return len(rest) == n or len("".join(rest)) == n


def _queens_in_row(cells: Sequence[str]) -> list[int] | None:
    """A queen is a Q, a 1 among zeros, or else the one cell that differs from the others."""
    symbols = Counter(cells)
    if queens := QUEENS.intersection(symbols):
        if any(symbol.isdecimal() and symbol != "0" for symbol in symbols):
            return None
    elif symbols.keys() <= {"0", "1"}:
        queens = frozenset("1")
    elif symbols.keys() == {"."}:
        return []
    elif len(cells) > 2 and sorted(symbols.values()) == [1, len(cells) - 1]:
        (empty, _), (queen, _) = symbols.most_common()
        if empty.isdecimal() and empty != "0":
            return None
        queens = frozenset([queen])
    else:
        return None
    return [column for column, cell in enumerate(cells) if cell in queens]


@lru_cache(4096)
def is_frame(line: str, n: int) -> bool:
    return bool(_FRAME.fullmatch("".join(cells_of(line)))) and grid_rows(line, n) is None


def boards_in(lines: Sequence[str], n: int) -> list[Board]:
    """Every line must be part of a board. Boards with no queen are left out."""
    rows = {line: grid_rows(line, n) for line in set(lines)}
    if any(rows.values()):
        lines = [line for line in lines if not _labels_columns(line, n)]
    list_without_queens = ["-1"] * n
    lines = [line for line in lines if rows[line] or cells_of(line) != list_without_queens]
    boards: list[Board] = []
    for is_grid, group in groupby(lines, key=lambda line: rows[line] is not None):
        run = list(group)
        grid = [row for line in run for row in rows[line] or ()]
        if is_grid and len(grid) % n == 0:
            boards += (_grid(grid[start : start + n]) for start in range(0, len(grid), n))
        elif not is_grid or any(grid):
            boards += _in_other_notations(run, n)
    return [board for board in boards if board.queens]


@lru_cache(4096)
def _labels_columns(line: str, n: int) -> bool:
    cells = cells_of(line.lower())
    numbers = [str(number) for number in range(n + 1)]
    from_zero, from_one = numbers[:-1], numbers[1:]
    return cells in (from_zero, from_one, list(ascii_lowercase[:n]))


def _grid(rows: Sequence[Sequence[int]]) -> Board:
    queens = tuple((row, column) for row, columns in enumerate(rows) for column in columns)
    return Board(queens, is_grid=True)


def _in_other_notations(lines: Sequence[str], n: int) -> Iterator[Board]:
    lists = [_columns_of_pairs(line, n) or cells_of(line) for line in lines]
    if all(len(cells) == 1 for cells in lists) and len(lists) % n == 0:  # A number on each line.
        stacked = [[cell for (cell,) in lists[at : at + n]] for at in range(0, len(lists), n)]
        if all(_is_list_by_row(cells, n) for cells in stacked):
            lists = stacked
    if all(_is_list_by_row(cells, n) for cells in lists):
        for cells in lists:
            yield Board(tuple(enumerate(columns_of(list(map(int, cells)), n))), is_grid=False)
        return
    from queenslab.notations import as_answers

    try:
        found = as_answers("\n".join([*lines, ""]), n=n, mark="queen")
        puzzles = [each.as_puzzle() for each in found]
    except InputError:
        puzzles = []
    if not puzzles or any(each != Puzzle(n, each.queens) for each in puzzles):
        start = printable(lines[0].strip(), 60)
        raise NotUnderstood(f"it prints {start!r}, which starts no board for n={n}")
    yield from (Board(each.queens, is_grid=False) for each in puzzles)


def _columns_of_pairs(line: str, n: int) -> list[str] | None:
    """For n pairs such as `0-1, 1-3`, whose first numbers count the rows."""
    numbers = re.findall(r"\d+", line)
    rows = [str(row) for row in range(n + 1)]
    is_pairs = n > 2 and len(numbers) == 2 * n and numbers[::2] in (rows[:-1], rows[1:])
    return numbers[1::2] if is_pairs else None


def _is_list_by_row(cells: Sequence[str], n: int) -> bool:
    if len(cells) != n or not all(re.fullmatch(r"\d{1,9}", cell) for cell in cells):
        return False
    numbers = list(map(int, cells))
    fits_from_zero = max(numbers) < n
    fits_from_one = min(numbers) >= 1 and max(numbers) <= n
    return fits_from_zero or fits_from_one


def without_restatements(boards: Sequence[Board]) -> list[Board]:
    """A list next to its own grid is one board, whether it goes by rows or by columns."""
    kept: list[Board] = []
    unpaired: Board | None = None
    for board in boards:
        if unpaired and _restates(board, unpaired):
            unpaired = None
        else:
            kept.append(board)
            unpaired = board
    return kept


def _restates(board: Board, earlier: Board) -> bool:
    transposed = tuple(sorted((column, row) for row, column in board.queens))
    return board.is_grid != earlier.is_grid and earlier.queens in (board.queens, transposed)
