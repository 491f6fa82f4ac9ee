"""The scores as numbers, for a spreadsheet and for LaTeX."""

import math
from collections.abc import Iterator

from queenslab.reporting.document import Table
from queenslab.reporting.roster import KINDS, short_name
from queenslab.reporting.standings import par2_intervals, standings
from queenslab.reporting.study import Study
from queenslab.text import three_figures

COLUMNS = (
    *("task", "group", "model", "label", "kind", "measure", "puzzles", "solved"),
    *("par2", "par2_low", "par2_high", "lower_quartile", "median", "upper_quartile"),
)


def scores(study: Study) -> Iterator[tuple[list[dict[str, object]], Table]]:
    """For each group, its rows of CSV and its table for a paper."""
    roster, measure = study.roster, study.measure
    unit = f" ({'s' if measure.name == 'time' else 'CPU s' if measure.is_time else measure.name})"
    for group in study.groups:
        table = standings(group.ranked, group.scored)
        table.sort(key=lambda each: KINDS.index(roster.kind(each.entrant)))
        rows, cells = [], []
        for each, interval in zip(table, par2_intervals(table, group.scored), strict=True):
            name, quartiles = each.entrant, [x if x < math.inf else None for x in each.quartiles]
            names = (
                group.task,
                group.name,
                roster.models[name],
                name,
                roster.kind(name),
                measure.name,
            )
            numbers = (
                len(group.scored),
                each.solved,
                each.par2,
                *(interval or [None] * 2),
                *quartiles,
            )
            rows.append(dict[str, object](zip(COLUMNS, (*names, *numbers), strict=True)))
            shown = (figures(x) for x in (each.par2, quartiles[1]))
            cells.append([short_name(name), f"{each.solved:,}/{len(group.scored):,}", *shown])
        if table:
            columns = "Model", "Solved", f"PAR-2{unit}", f"Median{unit}"
            yield rows, Table(f"{group.task}: {group.name}", columns, cells, numeric=(1, 2, 3))


def figures(number: float | None) -> str:
    """Without an exponent."""
    if number is None:
        return "-"
    return f"{number:.6f}" if 0 < number < 1e-4 else three_figures(number)
