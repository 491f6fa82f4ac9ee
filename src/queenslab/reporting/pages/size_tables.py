"""The tables by size: for the page, for LaTeX and for a spreadsheet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from queenslab._util.text import percent, precise_duration, span, three_figures
from queenslab.reporting.pages.document import Cell, Table
from queenslab.reporting.pages.results import Results
from queenslab.reporting.pages.score_tables import paper_name, paper_number
from queenslab.reporting.scores.groups import Group, grouped, runs_of
from queenslab.reporting.scores.sizes import AtSize, by_size, mean_seconds

EXPLANATION = (
    "Solved is the share of runs that gave an answer. Its 95% Wilson interval takes each puzzle and"
    " seed as one sample. Time is the median of the solved runs, and the other figures are means."
    " A run that was stopped at a limit has no counters. Models that keep the same counters share"
    " a table."
)
_SIZES_IN_CSV = "variables", "clauses", "constraints"


def page_tables(results: Results, group: Group) -> Iterator[Table]:
    for rows in _rows_by_counters(results, group):
        yield _table(results, rows, for_paper=False)


def paper_tables(results: Results) -> Iterator[Table]:
    for group in results.groups:
        for rows in _rows_by_counters(results, group):
            yield replace(_table(results, rows, for_paper=True), caption=group.title)


def csv_rows(results: Results) -> Iterator[dict[str, object]]:
    """Every row has every model's counters, so that the file is one table."""
    names = results.solver_names
    every = [(group, row) for group in results.groups for row in by_size(group, names)]
    counters = _names(run.effort for _, row in every for run in row.runs)
    for group, row in every:
        low, high = row.interval or (None, None)
        size, on_success, on_failure = row.size, row.on_success, row.on_failure
        cells: dict[str, object] = {
            "task": group.task,
            "group": group.name,
            "model": names.models[row.solver],
            "label": row.solver,
            "ran": "; ".join(names.ran(row.runs)),
            "n": row.n,
            "runs": len(row.runs),
            "solved": len(row.successes),
            "success_rate": row.success_rate,
            "success_rate_low": low,
            "success_rate_high": high,
            "median_seconds": row.median_seconds,
            "mean_seconds": mean_seconds(row.successes),
            "mean_seconds_failed": mean_seconds(row.failures),
        }
        cells |= {name: size.get(name) for name in _SIZES_IN_CSV}
        for name in counters:
            cells[f"{name}_on_success"] = on_success.get(name)
            cells[f"{name}_on_failure"] = on_failure.get(name)
        yield cells


def _rows_by_counters(results: Results, group: Group) -> Iterable[list[AtSize]]:
    """The rows of the models that keep the same counters, such as the settings of one library."""
    counters = {
        solver: tuple(_names(run.effort for run in runs_of(solver, group.instances)))
        for solver in group.solvers
    }
    return grouped(by_size(group, results.solver_names), lambda row: counters[row.solver]).values()


def _table(results: Results, rows: Sequence[AtSize], *, for_paper: bool) -> Table:
    sizes = _names(row.size for row in rows)[::-1]  # Variables first.
    solved = _names(row.on_success for row in rows)
    failed = _names(row.on_failure for row in rows)
    columns = ["Model", "n", "Solved", "95% interval", "Time (s)" if for_paper else "Time"]
    columns += map(_heading, sizes)
    columns += [f"{_heading(name)}, solved" if failed else _heading(name) for name in solved]
    columns += [f"{_heading(name)}, failed" for name in failed]
    cells = []
    for row in rows:
        ran = results.solver_names.ran(row.runs)
        model: Cell
        if for_paper:
            model = paper_name(results, row.solver, ran)
            time = paper_number(row.median_seconds)
        else:
            model = results.cell(row.solver, ran)
            time = "" if row.median_seconds is None else precise_duration(row.median_seconds)
        interval = span(*map(percent, row.interval)) if row.interval else ""
        own = [model, f"{row.n:,}", _solved(row), interval, time]
        for means, names in (row.size, sizes), (row.on_success, solved), (row.on_failure, failed):
            own += [_number(means[name]) if name in means else "" for name in names]
        cells.append(own)
    return Table("", columns, cells, numeric=range(1, len(columns)))


def _solved(row: AtSize) -> str:
    if row.success_rate is None:
        return row.runs[0].outcome
    words = f"{len(row.successes):,} of {len(row.runs):,}"
    return words if len(row.runs) == 1 else f"{words}, {percent(row.success_rate)}"


def _names(counters: Iterable[Mapping[str, object]]) -> list[str]:
    return sorted({name for own in counters for name in own})


def _heading(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _number(mean: float) -> str:
    return f"{mean:,.0f}" if mean >= 100 or mean == round(mean) else three_figures(mean)
