"""A printable page of puzzles, with the answers on a page of their own."""

from collections.abc import Iterable
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from queenslab.errors import InputError
from queenslab.notations import Format, draw_svg, format_board
from queenslab.puzzles.display import MAX_SHOWN_SIZE
from queenslab.puzzles.generation import Generated
from queenslab.results import Status
from queenslab.runners.solve import solve
from queenslab.text import counted, template_environment

DEFAULT_TITLE = "Queens puzzles"
# Columns and rows of a page, by the largest size. They fit A4 and Letter, and suit a pencil.
_GRIDS = {10: (2, 3), 14: (2, 2), MAX_SHOWN_SIZE: (1, 1)}


class _Entry(NamedTuple):
    number: int
    label: str
    board: str
    answer_board: str
    answer: str


def puzzle_sheet(
    puzzles: Iterable[Generated], *, title: str = DEFAULT_TITLE, time_limit: float | None = None
) -> str:
    """One self-contained HTML page. `time_limit` is for each answer that has to be searched."""
    puzzles = list(puzzles)
    if not puzzles:
        raise InputError("a sheet needs at least one puzzle")
    largest = max(each.puzzle.n for each in puzzles)
    refuse_if_unprintable(largest)
    columns, rows = next(grid for size, grid in _GRIDS.items() if largest <= size)
    entries = [_entry(number, each, time_limit) for number, each in enumerate(puzzles, start=1)]
    return (
        template_environment("queenslab.puzzles")
        .get_template("sheet.html")
        .render(
            title=title,
            pages=_balanced(entries, columns * rows),
            answer_pages=_balanced(entries, (columns + 1) * max(2, rows)),
            columns=columns,
            all_unique=all(each.kind == "unique" for each in puzzles),
            has_blocks=any(each.puzzle.blocks for each in puzzles),
            has_diagonals=any(each.puzzle.sums or each.puzzle.differences for each in puzzles),
            seeds=", ".join(dict.fromkeys(str(each.seed) for each in puzzles)),
        )
    )


def refuse_if_unprintable(n: int) -> None:
    if n > MAX_SHOWN_SIZE:
        raise InputError(f"a sheet takes boards up to n={MAX_SHOWN_SIZE}, not n={n:,}")


def _balanced(entries: list[_Entry], most: int) -> list[list[_Entry]]:
    """As few pages as hold them, and none with two more than another."""
    pages = ceil(len(entries) / most)
    starts = [ceil(page * len(entries) / pages) for page in range(pages + 1)]
    return [entries[start:end] for start, end in pairwise(starts)]


def _entry(number: int, generated: Generated, time_limit: float | None) -> _Entry:
    puzzle, solution = generated.puzzle, generated.solution
    answer = ""
    if solution is None:
        result = solve(puzzle, time_limit=time_limit, threads=1)
        solution = result.solution
        is_impossible = result.status is Status.IMPOSSIBLE
        answer = "No completion exists." if is_impossible else f"Unknown: {result.reason}."
    if solution is not None:
        answer = format_board(puzzle, solution, Format.CHESS if puzzle.n <= 26 else Format.LIST)
    to_place = f"{counted(puzzle.n - len(puzzle.queens), 'queen')} to place"
    label = ", ".join(filter(None, [generated.difficulty, to_place]))
    return _Entry(number, label, draw_svg(puzzle), draw_svg(puzzle, solution), answer)
