"""Prints a comparison as a table, with its verdict and any board that proves a fault."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from queenslab._util.text import printable
from queenslab.core.puzzle import Puzzle, Solution
from queenslab.notations import format_board
from queenslab.runners.comparing.table import Comparison, conclusion, reasons, table
from queenslab.runners.judge import Verdict

_COLOURS = {Verdict.AGREE: "green", Verdict.DISAGREE: "bold red", Verdict.UNCONFIRMED: "yellow"}
_MAX_DRAWN_ROWS = 30


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which here means a wrong answer.

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str("\n".join(map(printable, text.split("\n"))), **options)


def plain_console(stream: TextIO) -> Console:
    """Prints users' text as text, and does not fold lines that go to a file or a pipe."""
    width = None if stream.isatty() else 200
    return _Console(file=stream, width=width, markup=False, highlight=False, emoji=False)


def print_comparison(stream: TextIO, title: str, comparison: Comparison) -> None:
    console = plain_console(stream)
    heading = f"{comparison.task} {comparison.puzzle.describe()}"
    console.print(f"{title}: {heading}" if title else heading, style="bold")
    largest = _MAX_DRAWN_ROWS if comparison.command else 12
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
    """In the first layout that fits, so that no word or number is cut in two."""
    unbounded = console.options.update_width(10_000)
    plain = table(comparison)
    stacked = [[name.replace(":", "\n:"), *rest] for name, *rest in table(comparison, "\n")]
    for rows in plain, stacked, [row[:-1] for row in stacked]:
        if (
            console.measure(laid_out := _laid_out(*rows), options=unbounded).maximum
            <= console.width
        ):
            console.print(laid_out)
            break
    else:
        for model, *cells in plain[1:]:
            console.print(model, style="bold")
            for name, cell in zip(plain[0][1:-1], cells, strict=False):
                console.print(f"  {name}: {cell}")
    for model, *_, effort in () if "effort" in rows[0] else plain[1:]:
        if effort != "-":
            console.print(f"{model}: {effort}")


def _laid_out(headings: list[str], *rows: list[str]) -> Table:
    laid_out = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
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
    if n <= _MAX_DRAWN_ROWS and len(board) == n and all(0 <= column < n for column in board):
        return format_board(Puzzle(n), board)
    return f"columns by row: {list(board[:200])}{' ...' if len(board) > 200 else ''}"
