"""The scores as numbers, for a spreadsheet and for LaTeX."""

import math
from collections.abc import Iterator, Sequence

from queenslab._util.text import three_figures
from queenslab.core.answers import Task
from queenslab.reporting.pages.document import Table
from queenslab.reporting.pages.results import Results
from queenslab.reporting.scores.ranking import Score, rank_of
from queenslab.reporting.scores.solvers import short_name
from queenslab.reporting.scores.standings import Standings

_UNITS = {"time": "s", "cpu": "CPU s"}


def csv_rows(results: Results) -> Iterator[dict[str, object]]:
    for standings in results.standings:
        for score in standings.table:
            yield _row(results, standings, score)


def paper_tables(results: Results) -> Iterator[Table]:
    for standings in results.standings:
        if standings.table:
            yield _paper_table(results, standings)


def _row(results: Results, standings: Standings, score: Score) -> dict[str, object]:
    group, name = standings.group, score.solver
    low, high = standings.intervals.get(name, (None, None))
    lower, median, upper = _quartiles(score)
    lead = standings.leads_on_next.get(name)
    return {
        "task": group.task,
        "group": group.name,
        "model": results.solver_names.models[name],
        "label": name,
        "kind": results.solver_names.kind(name),
        "measure": results.measure.name,
        "puzzles": len(group.scored),
        "solved": score.solved,
        "par2": score.par2,
        "par2_low": low,
        "par2_high": high,
        "lower_quartile": lower,
        "median": median,
        "upper_quartile": upper,
        "rank": rank_of(score, standings.table),
        "ahead_of_next": lead.is_clear if lead else None,
        "runs": score.runs,
        "success_rate": score.success_rate,
        "shortfall": score.shortfall if group.task == Task.BEST else None,
        "first_clear_lead": standings.first_clear_lead(name),
        "ran": "; ".join(standings.ran(name)),
    }


def _paper_table(results: Results, standings: Standings) -> Table:
    unit = _UNITS.get(results.measure.name, results.measure.name)
    columns = ["Model", "Solved", f"PAR-2 ({unit})", f"Median ({unit})"]
    is_best = standings.group.task == Task.BEST
    if is_best:
        columns.append("Shortfall")
    rows = []
    for score in standings.table:
        name = paper_name(results, score.solver, standings.ran(score.solver))
        _, median, _ = _quartiles(score)
        row = [name, score.describe_solved(), paper_number(score.par2), paper_number(median)]
        if is_best:
            row.append(f"{score.shortfall:.1%}")
        rows.append(row)
    return Table(standings.group.title, columns, rows, numeric=range(1, len(columns)))


def paper_name(results: Results, solver: str, ran: Sequence[str]) -> str:
    name = short_name(solver)
    if ran:
        name += f" (ran {', '.join(ran)})"
    if remark := results.cell(solver).remark:
        name += f", {remark}"
    return name


def _quartiles(score: Score) -> list[float | None]:
    return [each if math.isfinite(each) else None for each in score.quartiles]


def paper_number(number: float | None) -> str:
    """A number for a table in a paper, to three figures and with no exponent."""
    if number is None:
        return "-"
    return f"{number:.6f}" if 0 < number < 1e-4 else three_figures(number)
