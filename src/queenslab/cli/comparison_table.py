"""Prints a comparison as a table, with its verdict and any board that proves a fault."""

from collections import Counter
from collections.abc import Sequence
from typing import TextIO

from rich.console import Console
from rich.table import Table

from queenslab.cli.tables import plain_console, plain_table
from queenslab.core.puzzle import Puzzle, Solution
from queenslab.notations import format_board
from queenslab.runners.comparing.table import Comparison, conclusion, reasons, table
from queenslab.runners.judge import Verdict

_COLOURS = {Verdict.AGREE: "green", Verdict.DISAGREE: "bold red", Verdict.UNCONFIRMED: "yellow"}
_MAX_PUZZLE_ROWS = 12
"""A larger puzzle is not drawn above its table."""
_MAX_EVIDENCE_ROWS = 30
"""A board that shows a disagreement is drawn up to this size."""
_MAX_LISTED_COLUMNS = 200


def print_comparison(stream: TextIO, title: str, comparison: Comparison) -> None:
    console = plain_console(stream)
    heading = f"{comparison.task} {comparison.puzzle.describe()}"
    console.print(f"{title}: {heading}" if title else heading, style="bold")
    largest = _MAX_EVIDENCE_ROWS if comparison.command else _MAX_PUZZLE_ROWS
    if comparison.puzzle.n <= largest and not comparison.puzzle.is_empty:
        console.print(format_board(comparison.puzzle))
    _print_table(console, comparison)
    for line in reasons(comparison):
        console.print(line, style="dim")
    for dispute in comparison.disputes:
        console.print(dispute.message, style="red")
        if dispute.board is not None:
            console.print(_proof(comparison.puzzle, dispute.board))
    console.print(f"{conclusion(comparison)}\n", style=_COLOURS[comparison.verdict])


def print_totals(stream: TextIO, comparisons: Sequence[Comparison]) -> None:
    verdicts = Counter(comparison.verdict for comparison in comparisons)
    totals = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in Verdict if verdicts[verdict])
    print(f"{len(comparisons)} comparisons: {totals}", file=stream)


def _print_table(console: Console, comparison: Comparison) -> None:
    """Print the first layout that fits, so that no word or number is cut in two."""
    plain = table(comparison)
    stacked = [[name.replace(":", "\n:"), *rest] for name, *rest in table(comparison, "\n")]
    for rows in plain, stacked:
        if _fits(console, rows):
            console.print(_laid_out(*rows))
            return

    # The last column is the effort. With no room for it, it follows the table.
    headings, *model_rows = plain
    without_effort = [row[:-1] for row in stacked]
    if _fits(console, without_effort):
        console.print(_laid_out(*without_effort))
    else:
        for model, *cells, _ in model_rows:
            console.print(model, style="bold")
            for name, cell in zip(headings[1:-1], cells, strict=True):
                console.print(f"  {name}: {cell}")
    for model, *_, effort in model_rows:
        if effort != "-":
            console.print(f"{model}: {effort}")


def _fits(console: Console, rows: list[list[str]]) -> bool:
    unbounded = console.options.update_width(10_000)
    return console.measure(_laid_out(*rows), options=unbounded).maximum <= console.width


def _laid_out(headings: list[str], *rows: list[str]) -> Table:
    laid_out = plain_table(collapse_padding=True)
    for heading in headings:
        if heading in ("model", "answer", "effort"):
            laid_out.add_column(heading, overflow="fold")
        else:
            laid_out.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        laid_out.add_row(*row)
    return laid_out


def _proof(puzzle: Puzzle, board: Solution) -> str:
    n = puzzle.n
    is_drawable = len(board) == n and all(0 <= column < n for column in board)
    if is_drawable and n <= _MAX_EVIDENCE_ROWS:
        return format_board(Puzzle(n), board)
    more = " ..." if len(board) > _MAX_LISTED_COLUMNS else ""
    return f"columns by row: {list(board[:_MAX_LISTED_COLUMNS])}{more}"
