"""The scores as numbers, for a spreadsheet and for LaTeX."""

import math
from collections.abc import Iterator

from queenslab._util.text import three_figures
from queenslab.reporting.pages.document import Table
from queenslab.reporting.pages.results import Results
from queenslab.reporting.scores.ranking import leads, par2_intervals, ranking
from queenslab.reporting.scores.solvers import short_name

COLUMNS = (
    *("task", "group", "model", "label", "kind", "measure", "puzzles", "solved"),
    *("par2", "par2_low", "par2_high", "lower_quartile", "median", "upper_quartile"),
    *("rank", "ahead_of_next"),
)


def scores(results: Results) -> Iterator[tuple[list[dict[str, object]], Table]]:
    """For each group, its rows of CSV and its table for a paper."""
    solver_names, measure = results.solver_names, results.measure
    unit = f" ({'s' if measure.name == 'time' else 'CPU s' if measure.is_time else measure.name})"
    for group in results.groups:
        table = ranking(group.ranked, group.scored)
        ahead = [*leads(table, group.scored), None]
        rows: list[dict[str, object]] = []
        cells = []
        for each, interval in zip(table, par2_intervals(table, group.scored), strict=True):
            name, quartiles = each.solver, [x if x < math.inf else None for x in each.quartiles]
            names = group.task, group.name, solver_names.models[name], name, solver_names.kind(name)
            counts = measure.name, len(group.scored), each.solved, each.par2
            values = *names, *counts, *(interval or [None] * 2), *quartiles, len(rows) + 1
            rows.append(dict[str, object](zip(COLUMNS, (*values, ahead[len(rows)]), strict=True)))
            shown = (figures(x) for x in (each.par2, quartiles[1]))
            cells.append([short_name(name), f"{each.solved:,}/{len(group.scored):,}", *shown])
        if table:
            columns = "Model", "Solved", f"PAR-2{unit}", f"Median{unit}"
            yield rows, Table(group.title, columns, cells, numeric=(1, 2, 3))


def figures(number: float | None) -> str:
    """Without an exponent."""
    if number is None:
        return "-"
    return f"{number:.6f}" if 0 < number < 1e-4 else three_figures(number)
