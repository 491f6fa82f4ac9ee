"""Prints a comparison as a table, with its verdict and any board that proves a fault."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any, TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from queenslab.notations import format_board
from queenslab.puzzle import Puzzle, Solution
from queenslab.results import Outcome, Result
from queenslab.runners.agreement import Verdict
from queenslab.runners.compare import Comparison, Timing
from queenslab.text import counted, duration, printable

_COLOURS = {Verdict.AGREE: "green", Verdict.DISAGREE: "bold red", Verdict.UNCONFIRMED: "yellow"}
_MAX_DRAWN_ROWS = 30
_MINOR_COUNTERS = ("propagations", "restarts")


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
    if comparison.puzzle.n <= 12 and not comparison.puzzle.is_empty:
        console.print(format_board(comparison.puzzle))
    _print_table(console, comparison)
    reasons = {(run.model, run.result.reason): run.result for run in comparison.runs}
    for line in dict.fromkeys(
        reason if result.answered else f"{model}: {reason}"
        for (model, reason), result in reasons.items()
        if reason
    ):
        console.print(line, style="dim")
    for dispute in comparison.disputes:
        console.print(dispute.message, style="red")
        if dispute.board is not None:
            console.print(_proof(comparison.puzzle, dispute.board))
    finished = f"{comparison.finished} of {counted(len(comparison.timings), 'model')} finished"
    if comparison.verdict is Verdict.UNCONFIRMED and comparison.finished > 1:
        finished += ", but they are one solver under different names"
    console.print(f"{comparison.verdict}: {finished}\n", style=_COLOURS[comparison.verdict])


def print_totals(stream: TextIO, comparisons: Sequence[Comparison]) -> None:
    verdicts = Counter(comparison.verdict for comparison in comparisons)
    totals = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in Verdict if verdicts[verdict])
    print(f"{len(comparisons)} comparisons: {totals}", file=stream)


def _print_table(console: Console, comparison: Comparison) -> None:
    """In the first layout that fits, so that no word or number is cut in two."""
    unbounded = console.options.update_width(10_000)
    for stacked, with_effort in (False, True), (True, True), (True, False):
        table = _table(comparison, stacked=stacked, with_effort=with_effort)
        if console.measure(table, options=unbounded).maximum <= console.width:
            console.print(table)
            break
    else:
        names = [str(column.header) for column in table.columns]
        for model, *cells in zip(*(column.cells for column in table.columns), strict=True):
            console.print(model, style="bold")
            for name, cell in zip(names[1:], cells, strict=True):
                console.print(f"  {name}: {' '.join(str(cell).split())}")
    for timing in () if with_effort else comparison.timings:
        if effort := _effort(_shown(_results(comparison, timing))):
            console.print(f"{timing.model}: {', '.join(effort)}")


def _results(comparison: Comparison, timing: Timing) -> list[Result]:
    return [run.result for run in comparison.runs if run.model == timing.model]


def _shown(results: Sequence[Result]) -> Result:
    return next((result for result in results if result.answered), results[0])


def _table(comparison: Comparison, *, stacked: bool, with_effort: bool) -> Table:
    """`stacked` gives each part of a cell its own line."""
    gap = "\n" if stacked else " "
    repeated = len(comparison.runs) > len(comparison.timings)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("model", overflow="fold")
    table.add_column("answer", overflow="fold")
    for name in ["build", "solve", *(["median", "spread"] if repeated else []), "memory"]:
        table.add_column(name, justify="right", no_wrap=True)
    if with_effort:
        table.add_column("effort")
    for timing in comparison.timings:
        results = _results(comparison, timing)
        shown = _shown(results)
        name = timing.model + ("" if shown.model == timing.model else f"{gap}({shown.model})")
        spread = f"{duration(timing.fastest)}{gap}to {duration(timing.slowest)}"
        measures = [
            duration(median(result.seconds.build for result in results)),
            duration(median(result.seconds.solve for result in results)),
            *([duration(timing.median), spread] if repeated else []),
            f"{max(result.peak_memory_mb or 0 for result in results):.0f} MB",
        ]
        table.add_row(
            name.replace(":", "\n:") if stacked else name,
            _answer(shown, timing, gap),
            *(["-"] * len(measures) if shown.outcome is Outcome.UNSUPPORTED else measures),
            *([f",{gap}".join(_effort(shown)) or "-"] if with_effort else []),
        )
    return table


def _answer(result: Result, timing: Timing, gap: str) -> str:
    if not result.answered:
        return "unknown" if result.outcome is Outcome.FINISHED else result.outcome.value
    answer = result.status.value if result.count is None else f"{result.count:,}"
    return answer + (
        f"{gap}({timing.finished} of {timing.runs} runs)" if timing.finished < timing.runs else ""
    )


def _effort(result: Result) -> list[str]:
    return [
        f"{k:,} {name}" for name, k in sorted(result.effort.items()) if name not in _MINOR_COUNTERS
    ]


def _proof(puzzle: Puzzle, board: Solution) -> str:
    n = puzzle.n
    if n <= _MAX_DRAWN_ROWS and len(board) == n and all(0 <= column < n for column in board):
        return format_board(Puzzle(n), board)
    return f"columns by row: {list(board[:200])}{' ...' if len(board) > 200 else ''}"
