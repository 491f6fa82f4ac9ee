"""One offline page that plays every strategy's search of a puzzle."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from queenslab._util.text import framed, picture, template_environment
from queenslab.core.names import column_label, row_label
from queenslab.core.puzzle import Puzzle
from queenslab.core.rules import Rules
from queenslab.notations import PuzzleLike
from queenslab.notations.svg import CROWN, PALETTE
from queenslab.tracing.recording import DEFAULT_STEPS, Trace, ending, trace
from queenslab.tracing.steps import Action, Step, remark_on, square_of
from queenslab.tracing.strategies import TITLES, Strategy, ValueOrder

SEARCHES = [
    (strategy, values)
    for strategy in Strategy
    for values in ([None] if strategy is Strategy.MINCONFLICTS else ValueOrder)
]
"""Min-conflicts has no value order, so it comes once."""
_IDEAS = {
    Strategy.PLAIN: "Try each square of the next row against the queens above it."
    " The domains are drawn for you: this search never looks at them.",
    Strategy.FORWARD: "Strike each new queen's attacks from every empty row's domain,"
    " and turn back as soon as any row has none left.",
    Strategy.SMALLEST: "Forward checking, always filling the row with the fewest squares left.",
    Strategy.MINCONFLICTS: "Put a queen anywhere in each row, then move attacked queens to their"
    " least attacked squares. When stuck, start again.",
    Strategy.ARC: "Forward checking, then remove each square that attacks all that is left of some"
    " other row, until there is no such square.",
}


def trace_page(
    puzzle: PuzzleLike,
    strategy: Strategy | str = Strategy.PLAIN,
    *,
    first: bool = False,
    limit: int = DEFAULT_STEPS,
    seed: int = 0,
    values: ValueOrder | str = ValueOrder.LEFT,
) -> str:
    """The HTML of a page with a `trace` of each strategy and value order. It opens on these."""
    shown = trace(puzzle, strategy, first=first, limit=limit, seed=seed, values=values)
    return page_of([*with_the_others(shown, first, limit, seed)], shown)


def with_the_others(shown: Trace, first: bool, limit: int, seed: int) -> Iterator[Trace]:
    """Every search of the puzzle."""
    search = partial(trace, shown.puzzle, first=first, limit=limit, seed=seed)
    for strategy, values in SEARCHES:
        is_shown = strategy == shown.strategy and values in (None, shown.values)
        yield shown if is_shown else search(strategy, values=values or shown.values)


def page_of(traces: Sequence[Trace], shown: Trace) -> str:
    templates = template_environment("queenslab.tracing")
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    orders = {each.values for each in traces}
    efforts = [_effort(each) for each in traces]
    return templates.get_template("trace.html").render(
        title=shown.puzzle.describe(),
        efforts=efforts,
        strategies={each.strategy: TITLES[each.strategy] for each in traces},
        orders={order: TITLES[order] for order in ValueOrder if order in orders},
        most_placements=max(1, *(effort["placements"] for effort in efforts)),
        most_nodes=max(nodes for effort in efforts for nodes in effort["nodes"]),
        palette=PALETTE,
        data={
            "crown": f"M0 0{CROWN}",
            "board": _board(shown.puzzle),
            "searches": [_search(each) for each in traces],
            "opening": [shown.strategy, shown.values],
        },
    )


def _board(puzzle: Puzzle) -> dict[str, Any]:
    n, lines = puzzle.n, range(puzzle.n)
    closed = set(Rules(puzzle).closed_squares())
    return {
        "n": n,
        "givens": puzzle.queens,
        "blocked": [[(row, column) in closed for column in lines] for row in lines],
        "rowNames": [row_label(row, n) for row in lines],
        "columnNames": [column_label(column, n) for column in lines],
    }


def _search(traced: Trace) -> dict[str, Any]:
    """A long search repeats few distinct steps, so each is written once and then referred to."""
    numbers: dict[Step, int] = {}
    order = [numbers.setdefault(step, len(numbers)) for step in traced.steps]
    n = traced.puzzle.n
    return {
        "strategy": traced.strategy,
        "values": traced.values,
        "idea": _IDEAS[traced.strategy],
        "isLocal": traced.strategy is Strategy.MINCONFLICTS,
        "ending": ending(traced),
        "distinct": [
            step.to_json() | {"square": square_of(step, n), "remark": remark_on(step, n)}
            for step in numbers
        ],
        "order": order,
    }


def _effort(traced: Trace) -> dict[str, Any]:
    actions = [step.action for step in traced.steps]
    to_first = None
    if traced.solutions:
        to_first = replace(traced, steps=traced.steps[: actions.index(Action.SOLUTION)]).placements
    return {
        "title": TITLES[traced.strategy],
        "placements": traced.placements,
        "to_first": to_first,
        "rejections": traced.rejections,
        "removals": traced.removals,
        "dead_ends": traced.dead_ends,
        "nodes": [effort.nodes for effort in traced.depths],
        "ending": ending(traced),
        "cut": traced.cut,
    }


@picture.register
def _in_a_notebook(shown: Trace) -> str:
    return framed(page_of([shown], shown), "Queens search")
