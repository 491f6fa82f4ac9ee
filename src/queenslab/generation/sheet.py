"""A printable page of puzzles, with the answers on a page of their own."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from queenslab._util.text import counted, template_environment
from queenslab.core.answers import Status
from queenslab.core.names import FILE_LETTERS
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.generation.kinds import Generated
from queenslab.hints.display import MAX_SHOWN_SIZE
from queenslab.notations import Format, PuzzleLike, as_puzzle, draw_svg, format_board
from queenslab.runners.solving import solve

DEFAULT_TITLE = "Queens puzzles"
# Columns and rows of a page, by the largest size. They fit A4 and Letter, and suit a pencil.
_GRIDS = {10: (2, 3), 14: (2, 2), MAX_SHOWN_SIZE: (1, 1)}
_RULES = {
    "classic": "No two share a diagonal.",
    "toroidal": "On a toroidal board no two share a diagonal, which wraps round the edges.",
    "superqueens": "Superqueens share no diagonal, and are never a knight's move apart.",
    "regions": "Each outlined region needs one as well. No two queens touch, even at a corner.",
}


class _Entry(NamedTuple):
    number: int
    label: str
    board: str
    answer_board: str
    answer: str


def puzzle_sheet(
    puzzles: Iterable[Generated | PuzzleLike],
    *,
    title: str = DEFAULT_TITLE,
    time_limit: float | None = None,
) -> str:
    """One self-contained HTML page. `time_limit` is for each answer that has to be searched."""
    if isinstance(puzzles, str | Mapping) or not isinstance(puzzles, Iterable):
        raise InputError("a sheet takes a list of puzzles; put a single one in brackets")
    listed = [each if isinstance(each, Generated) else as_puzzle(each) for each in puzzles]
    made = [each for each in listed if isinstance(each, Generated)]
    boards = [each.puzzle if isinstance(each, Generated) else each for each in listed]
    if not boards:
        raise InputError("a sheet needs at least one puzzle")
    largest = max(each.n for each in boards)
    refuse_if_unprintable(largest)
    columns, rows = next(grid for size, grid in _GRIDS.items() if largest <= size)
    entries = [_entry(number, each, time_limit) for number, each in enumerate(listed, start=1)]
    with_known_solution = [each for each in made if each.solution is not None]
    return (
        template_environment("queenslab.generation")
        .get_template("sheet.html")
        .render(
            title=title,
            pages=_balanced(entries, columns * rows),
            answer_pages=_balanced(entries, (columns + 1) * max(2, rows)),
            columns=columns,
            all_unique=len(with_known_solution) == len(boards),
            rules=_rules_in_words(boards),
            has_givens=any(each.queens for each in boards),
            has_blocks=any(each.blocks for each in boards),
            has_diagonals=any(each.sums or each.differences for each in boards),
            seeds=", ".join(dict.fromkeys(str(each.seed) for each in made)),
        )
    )


def _rules_in_words(boards: list[Puzzle]) -> str:
    """Where the puzzles differ in their rules, each rule says which it is for."""
    numbers: dict[str, list[str]] = {}
    for number, board in enumerate(boards, start=1):
        numbers.setdefault(board.rules_needed[0], []).append(str(number))
    if len(numbers) == 1:
        return _RULES[boards[0].rules_needed[0]]
    return " ".join(f"For {', '.join(own)}: {_RULES[name]}" for name, own in numbers.items())


def refuse_if_unprintable(n: int) -> None:
    if n > MAX_SHOWN_SIZE:
        raise InputError(f"a sheet takes boards up to n={MAX_SHOWN_SIZE}, not n={n:,}")


def _balanced(entries: list[_Entry], most: int) -> list[list[_Entry]]:
    """As few pages as hold them, and none with two more than another."""
    pages = ceil(len(entries) / most)
    starts = [ceil(page * len(entries) / pages) for page in range(pages + 1)]
    return [entries[start:end] for start, end in pairwise(starts)]


def _entry(number: int, source: Generated | Puzzle, time_limit: float | None) -> _Entry:
    if isinstance(source, Generated):
        puzzle, solution, difficulty = source.puzzle, source.solution, source.difficulty
    else:
        puzzle, solution, difficulty = source, None, None
    answer = ""
    if solution is None:
        result = solve(puzzle, time_limit=time_limit, threads=1)
        solution = result.solution
        is_impossible = result.status is Status.IMPOSSIBLE
        answer = "No completion exists." if is_impossible else f"Unknown: {result.reason}."
    if solution is not None:
        style = Format.CHESS if puzzle.n <= len(FILE_LETTERS) else Format.LIST
        answer = format_board(puzzle, solution, style)
    to_place = f"{counted(puzzle.n - len(puzzle.queens), 'queen')} to place"
    label = ", ".join(filter(None, [difficulty, to_place]))
    return _Entry(number, label, draw_svg(puzzle), draw_svg(puzzle, solution), answer)
