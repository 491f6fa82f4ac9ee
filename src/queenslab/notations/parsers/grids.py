"""Grids: which symbols are queens and blocked squares. `grid_layouts` finds their cells."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from queenslab._util.text import counted
from queenslab.core.puzzle import Puzzle, Square
from queenslab.core.rules import Rules
from queenslab.errors import InputError
from queenslab.notations.lines import Line
from queenslab.notations.parsed import Notation, Reading, ReadOptions, quoted, refuse_too_large_grid
from queenslab.notations.parsers.grid_layouts import Layout, layouts_of, lines_of_grid
from queenslab.notations.symbols import BLOCKS, EMPTIES, MARKS, QUEENS, SYMBOLS
from queenslab.notations.tables import Rows

_NEVER_A_MARK = EMPTIES | BLOCKS | set("23456789\ufffd")


def read_grid(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    """Try each way in which the lines may be laid out. Only a square of known symbols passes."""
    grid = lines_of_grid(lines)
    if grid is None:
        return
    refuse_too_large_grid(sum(len(line.text) for line in grid))
    if len(grid) > 100 + 4 * max(len(line.text) for line in grid):
        raise InputError(f"{len(grid):,} lines this short are not one square grid")
    unknown_cells: dict[InputError, int] = {}
    for layout in layouts_of(grid):
        used = Counter(cell for row in layout.rows for cell in row)
        try:
            yield from _readings(layout, used, options)
            return
        except InputError as error:
            unknown_cells[error] = sum(used[cell] for cell in used.keys() - SYMBOLS)
    if not unknown_cells:
        raise InputError("there is no board here, only a frame")
    # The layout that was meant is likely the one with the fewest.
    raise min(unknown_cells, key=lambda error: unknown_cells[error])


def _readings(layout: Layout, used: Counter[str], options: ReadOptions) -> Iterator[Reading]:
    _require_square(layout.lines, [len(row) for row in layout.rows])
    rows = layout.rows
    n = len(rows)
    empty = _symbol_for_empty(used)
    marks = set(used) - {empty}
    # In place of Q, a grid may number its queens, or mark its squares with one other symbol.
    is_numbered = n > 2 and len(marks) == n and all(map(str.isdecimal, marks))
    mark = _only_mark(marks, empty)
    is_answer = options.checking and used[empty] == n * n - n and not options.mark
    if (is_numbered or mark) and (options.mark == "queen" or is_answer):
        yield Reading.of(Notation.GRID, Puzzle(n, _squares_with(marks, rows)))
    elif mark and mark not in QUEENS:
        yield from _readings_of_mark(mark, rows, options)
    else:
        _refuse_other_symbols(layout.lines, rows, set(used))
        # As the only symbol beside the queens, x or * is an empty square.
        is_background = {symbol.lower() for symbol in used.keys() - QUEENS} in ({"x"}, {"*"})
        blocks = () if is_background and options.mark != "blocked" else BLOCKS | MARKS
        puzzle = Puzzle(n, _squares_with(QUEENS, rows), _squares_with(blocks, rows))
        yield Reading.of(Notation.GRID, puzzle, "a grid")


def _symbol_for_empty(used: Counter[str]) -> str:
    """A usual one such as the dot, or else the commonest symbol. In a tie, 0 is the empty one."""
    usual = [symbol for symbol in used if symbol in EMPTIES and symbol != "0"]
    return max(usual or used, key=lambda symbol: (used[symbol], symbol == "0"))


def _only_mark(marks: set[str], empty: str) -> str | None:
    """The one symbol beside the empty squares, unless the usual symbols explain the grid."""
    if len(marks) != 1 or empty in QUEENS:
        return None
    [mark] = marks
    if len(mark) != 1 or mark in _NEVER_A_MARK or (mark in QUEENS and empty in SYMBOLS):
        return None
    return mark


def _readings_of_mark(mark: str, rows: Rows, options: ReadOptions) -> Iterator[Reading]:
    """It may be a blocked square, or a queen. But crosses that attack each other are no queens."""
    squares = _squares_with({mark}, rows)
    as_queens, as_blocks = Puzzle(len(rows), squares), Puzzle(len(rows), blocks=squares)
    if not options.mark and not (mark in MARKS and any(Rules(as_queens).clashes())):
        yield Reading.of(Notation.GRID, as_queens, f"{mark} for a queen (--mark queen)")
    yield Reading.of(Notation.GRID, as_blocks, f"{mark} for a blocked square (--mark blocked)")


def _squares_with(symbols: Collection[str], rows: Rows) -> list[Square]:
    return [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell in symbols]


def _require_square(lines: list[Line], widths: list[int]) -> None:
    n = len(widths)
    usual = n if n in widths else sorted(widths)[n // 2]
    for line, width in zip(lines, widths, strict=False):
        if width != usual:
            cause = f"this row has {counted(width, 'cell')} and others have {usual}"
            raise line.error(f"{cause}; give every row one symbol for each square")
    if usual != n:
        cause = f"the grid from here has {counted(n, 'row')} of {counted(usual, 'cell')}"
        raise lines[0].error(f"{cause}; give one square board, with . on each empty square")


def _refuse_other_symbols(lines: list[Line], rows: Rows, used: set[str]) -> None:
    for line, row in zip(lines, rows, strict=False):
        if not SYMBOLS.issuperset(row):
            cell = next(cell for cell in row if cell not in SYMBOLS)
            if "\ufffd" in cell:
                raise line.error("a symbol here is in an unknown encoding; save the file as UTF-8")
            key = "use Q for a queen, . for empty and # for blocked"
            raise line.error(f"unknown symbol {quoted(cell)}; {key}")
        if "1" in row and "Q" in used and "." in used and used <= SYMBOLS:
            advice = "Use Q for every queen, or keep the key below a heat map"
            raise line.error(f"is 1 a queen or a count? {advice}")
