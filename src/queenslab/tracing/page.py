"""One offline page that plays every strategy's search of a puzzle."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from queenslab._util.text import framed, picture, template_environment
from queenslab.core.names import column_label, row_label
from queenslab.core.puzzle import Puzzle
from queenslab.core.rules import Rules
from queenslab.models.steps import Action, Step
from queenslab.notations import PuzzleLike
from queenslab.notations.palette import region_colours
from queenslab.notations.svg import CROWN, PALETTE
from queenslab.tracing.chart import conflicts_by_step
from queenslab.tracing.recording import DEFAULT_STEPS, Trace, trace
from queenslab.tracing.strategies import LOCAL_SEARCHES, TITLES, Strategy, ValueOrder
from queenslab.tracing.wording import Remarks, conflict_noun, ending, square_of, title_of


def _searches() -> Iterator[tuple[Strategy, ValueOrder | None]]:
    for strategy in Strategy:
        if strategy in LOCAL_SEARCHES:
            yield strategy, None
        else:
            yield from ((strategy, values) for values in ValueOrder)


SEARCHES = list(_searches())
"""Each strategy with each value order. A local search has no value order, so it comes once."""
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
    Strategy.HILLCLIMB: "Put a queen anywhere in each row, then move one queen at a time along her"
    " row, for as long as some move lessens the conflicts.",
    Strategy.ANNEALING: "Try random moves. Make each that is no worse, and a worse one with a"
    " chance that falls as the board cools.",
    Strategy.GENETIC: "Breed a population of boards, by crossing the fitter ones and mutating the"
    " children. Each step shows a generation's fittest board.",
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
    return page_of(list(every_search(shown, first=first, limit=limit, seed=seed)), shown)


def every_search(
    shown: Trace, *, limit: int, first: bool = False, seed: int = 0
) -> Iterator[Trace]:
    """A trace of the same puzzle for each of `SEARCHES`. The one that is shown is not run again."""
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
        most_nodes=max((nodes for effort in efforts for nodes in effort["nodes"]), default=1),
        puzzle=shown.puzzle,
        palette=PALETTE,
        data={
            "crown": f"M0 0{CROWN}",
            "board": _board(shown.puzzle),
            "conflicts": f"{conflict_noun(shown.puzzle).capitalize()}s",
            "searches": [_search(each) for each in traces],
            "opening": [shown.strategy, shown.values],
        },
    )


def _board(puzzle: Puzzle) -> dict[str, Any]:
    """The page knows no rule. It is told the lines, and two squares of a line attack each other."""
    n = puzzle.n
    rules = Rules(puzzle)
    closed = set(rules.closed_squares())
    lines = rules.lines(list(product(range(n), range(n))))
    colours = region_colours(puzzle)
    return {
        "n": n,
        "givens": puzzle.queens,
        "blocked": [[(row, column) in closed for column in range(n)] for row in range(n)],
        "lines": [on_it for (kind, _), on_it in lines.items() if kind != "row" and len(on_it) > 1],
        "regions": puzzle.regions,
        "colours": [[colours[label] for label in row] for row in puzzle.regions],
        "exactlyOne": puzzle.exactly_one,
        "atMostOne": puzzle.at_most_one,
        "rowNames": [row_label(row, n) for row in range(n)],
        "columnNames": [column_label(column, n) for column in range(n)],
    }


def _search(traced: Trace) -> dict[str, Any]:
    """A long search repeats few distinct steps, so each is written once and then referred to."""
    numbers: dict[Step, int] = {}
    order = [numbers.setdefault(step, len(numbers)) for step in traced.steps]
    n = traced.puzzle.n
    remarks = Remarks(traced)
    idea = _IDEAS[traced.strategy]
    if traced.options:
        idea += f" Here with {traced.options.replace(':', ', ')}."
    return {
        "strategy": traced.strategy,
        "values": traced.values,
        "idea": idea,
        "isLocal": traced.strategy in LOCAL_SEARCHES,
        "ending": ending(traced),
        "distinct": [
            step.to_json() | {"square": square_of(step, n), "remark": remarks.on(step)}
            for step in numbers
        ],
        "order": order,
    }


def _effort(traced: Trace) -> dict[str, Any]:
    """What the page shows of one search, on its card under "Effort, side by side"."""
    card = {"title": title_of(traced), "ending": ending(traced), "cut": traced.cut}
    if traced.strategy in LOCAL_SEARCHES:
        totals = {name.capitalize(): number for name, number in traced.effort.items()}
        if conflicts := conflicts_by_step(traced).values():
            totals[f"Fewest {conflict_noun(traced.puzzle)}s"] = min(conflicts)
        return card | {"totals": totals, "placements": 0, "nodes": []}
    if traced.strategy is Strategy.ARC:
        totals = {"Removals": traced.removals, "Dead ends": traced.dead_ends}
    else:
        totals = {"Rejections": traced.rejections, "Dead ends": traced.dead_ends}
    return card | {
        "totals": totals,
        "placements": traced.placements,
        "to_first": _placements_to_first_solution(traced),
        "nodes": [effort.nodes for effort in traced.depths],
    }


def _placements_to_first_solution(traced: Trace) -> int | None:
    for index, step in enumerate(traced.steps):
        if step.action is Action.SOLUTION:
            return replace(traced, steps=traced.steps[:index]).placements
    return None


@picture.register
def _in_a_notebook(shown: Trace) -> str:
    return framed(page_of([shown], shown), "Queens search")
