"""The `trace` command."""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Annotated, TextIO

from typer import Option

from queenslab._util.saving import mark_partial, was_set_aside
from queenslab._util.text import counted
from queenslab.cli import options
from queenslab.cli.inputs import PuzzleOptions
from queenslab.cli.output import Exit, Output, note, output_file
from queenslab.core.answers import Status
from queenslab.errors import InputError
from queenslab.notations import format_board, write_json
from queenslab.tracing.chart import conflict_chart
from queenslab.tracing.page import every_search, page_of
from queenslab.tracing.recording import DEFAULT_STEPS, Trace, trace
from queenslab.tracing.strategies import LOCAL_SEARCHES, TITLES, Strategy, ValueOrder, model_of
from queenslab.tracing.wording import Remarks, ending, square_of, title_of

_SHOWN_STEPS = 100


def command(
    to: Output,
    puzzle: options.PuzzleArgument,
    reading: PuzzleOptions,
    strategy: Annotated[
        str,
        Option(
            metavar="NAME",
            help="The search: `plain` backtracking, `forward` checking, `smallest` domain first,"
            " `arc` consistency, `minconflicts` repair, `hillclimb`, `annealing` or `genetic`."
            " The last four take options, as in `hillclimb:sideways=100`.",
        ),
    ] = Strategy.PLAIN.value,
    values: Annotated[
        ValueOrder,
        Option(
            metavar="ORDER",
            help="Try a row's squares from the `left`, from the `middle`,"
            " or `least` constraining first.",
        ),
    ] = ValueOrder.LEFT,
    first: Annotated[bool, Option("--first", help="Stop at the first solution.")] = False,
    limit: Annotated[
        int, Option(metavar="K", help="Stop the search after K steps.")
    ] = DEFAULT_STEPS,
    show: Annotated[
        int | None,
        Option(
            metavar="K",
            min=0,
            help="Print the first K steps.",
            show_default="100; none with --html",
        ),
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page that plays every strategy.")
    ] = None,
    seed: options.Seed = 0,
) -> int:
    """Show a search step by step, in the terminal or as a page.

    Example: queenslab trace 6 --strategy forward --html six.html
    """
    if html == Path("-") and to.output in (None, html):
        raise InputError("--html needs a file of its own")
    if show is None:
        show = 0 if html else _SHOWN_STEPS
    with to.open() as stream:
        traced = trace(
            reading.one(puzzle), strategy, first=first, limit=limit, seed=seed, values=values
        )
        is_unfinished = traced.status is Status.UNKNOWN
        if is_unfinished:
            mark_partial(stream)
        if html:
            with output_file(html, ".html", ".htm") as page:
                searches = every_search(traced, first=first, limit=limit, seed=seed)
                page.write(page_of(list(searches), traced))
                if is_unfinished:
                    mark_partial(page)
        if to.as_json:
            write_json(stream, traced.to_json())
        else:
            _print_trace(stream, traced, show)
    if html and not was_set_aside(page):
        note(f"Wrote {html}")
    return Exit.NO_ANSWER if is_unfinished else Exit.ANSWERED


def _print_trace(stream: TextIO, traced: Trace, show: int) -> None:
    puzzle = traced.puzzle
    is_local = traced.strategy in LOCAL_SEARCHES
    is_ordered = traced.values is not ValueOrder.LEFT and not is_local
    order = f", {TITLES[traced.values]}" if is_ordered else ""
    print(f"{title_of(traced)}{order}: {puzzle.describe()}\n", file=stream)
    if not puzzle.is_empty:
        print(f"{format_board(puzzle)}\n", file=stream)
    if traced.steps and show:
        _print_steps(stream, traced, show)
    if is_local:
        _print_conflicts(stream, traced)
    elif traced.steps:
        headings = ["depth", "nodes", "rejections", "dead ends", "solutions"]
        rows = [[f"{number:,}" for number in astuple(effort)] for effort in traced.depths]
        _print_columns(stream, [headings, *rows], right_aligned=len(headings))
        print(file=stream)
    print(_totals(traced), file=stream)
    advice = ". The totals are of this part only; --limit sets its length" if traced.cut else ""
    print(ending(traced) + advice, file=stream)


def _totals(traced: Trace) -> str:
    steps = counted(len(traced.steps), "step")
    if traced.strategy is Strategy.GENETIC:  # It places no queen, but breeds whole boards.
        return steps
    if traced.strategy is Strategy.ARC:
        refused = counted(traced.removals, "removal")
    else:
        refused = counted(traced.rejections, "rejection")
    placements = counted(traced.placements, "placement")
    return f"{steps}: {placements}, {refused}, {counted(traced.dead_ends, 'dead end')}"


def _print_conflicts(stream: TextIO, traced: Trace) -> None:
    if chart := conflict_chart(traced):
        print(*chart, "", sep="\n", file=stream)
    if traced.effort:
        model = model_of(traced.strategy, traced.options, traced.values).text
        counters = ", ".join(f"{name} {number:,}" for name, number in traced.effort.items())
        print(f"The effort of the model {model}: {counters}", file=stream)


def _print_steps(stream: TextIO, traced: Trace, show: int) -> None:
    n = traced.puzzle.n
    remarks = Remarks(traced)
    rows = [
        [
            f"{number:,}",
            str(step.depth),
            step.action.replace("_", " "),
            square_of(step, n),
            remarks.on(step),
        ]
        for number, step in enumerate(traced.steps[:show], start=1)
    ]
    _print_columns(stream, [["step", "depth", "action", "square", ""], *rows], right_aligned=2)
    if hidden := len(traced.steps) - len(rows):
        print(f"... and {hidden:,} more: --show {len(traced.steps)} prints all", file=stream)
    print(file=stream)


def _print_columns(stream: TextIO, rows: Sequence[Sequence[str]], *, right_aligned: int) -> None:
    """Print a table whose first columns are numbers. Rich would take a minute over a long one."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = [
            cell.rjust(width) if index < right_aligned else cell.ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        print("  ".join(cells).rstrip(), file=stream)
