"""The tables of a section."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from queenslab.reporting.costs import Cost
from queenslab.reporting.document import Cell, Table
from queenslab.reporting.groups import Group, InstanceRuns, Section, ending, runs_of
from queenslab.reporting.roster import KINDS
from queenslab.reporting.standings import Standing, standings
from queenslab.reporting.statistics import Interval, quantile
from queenslab.reporting.study import Study
from queenslab.reporting.transitions import ConstraintSweep
from queenslab.results import Status
from queenslab.text import precise_duration, span

Row = list[Cell]

_ENDINGS = {
    "answered": "Answered",
    "timeout": "Time-out",
    "memory": "Out of memory",
    "error": "Error",
    "gave up": "Gave up",
    "skipped": "Skipped",
    "unsupported": "Unsupported",
}


def scores(
    study: Study, group: Group, table: Sequence[Standing], intervals: Sequence[Interval | None]
) -> Table:
    text, kinds = study.measure.text, {name: study.roster.kind(name) for name in group.entrants}
    order = ["", *KINDS]
    rows: list[Row] = [
        [
            study.cell(standing.entrant),
            kinds.get(standing.entrant, ""),
            f"{standing.solved:,}",
            text(standing.par2),
            span(*map(text, interval)) if interval else "too few puzzles",
            *map(text, standing.quartiles),
        ]
        for standing, interval in zip(table, intervals, strict=True)
    ]
    rows.sort(key=lambda row: order.index(str(row[1])))
    rows += [[study.cell(name), *[""] * 7] for name in kinds if name in study.roster.disqualified]
    solved, quartiles = (
        f"Solved, of {len(group.scored):,}",
        ("Lower quartile", "Median", "Upper quartile"),
    )
    return Table(
        f"Scores, in {study.measure.noun}. The median and quartiles are over all puzzles, with"
        " the unsolved as the worst. The virtual best solver takes the best model on each puzzle.",
        ("Model", "Kind", solved, "Mean PAR-2", "95% interval", *quartiles),
        rows,
        numeric=range(2, 8),
    )


def scores_by_group(study: Study, section: Section, order: Sequence[str]) -> Table:
    text = study.measure.text
    columns = [
        {
            each.entrant: f"{text(each.par2)} ({each.solved:,} of {len(each.medians):,})"
            for each in standings(group.ranked, group.scored)
        }
        for group in section.groups
    ]
    return Table(
        "Mean PAR-2 in each group, and the puzzles solved.",
        ("Model", *(group.name for group in section.groups)),
        [[study.cell(name), *(column.get(name, "") for column in columns)] for name in order],
        numeric=range(1, len(columns) + 1),
    )


def endings(study: Study, group: Group, order: Sequence[str]) -> Table:
    tallies = {name: Counter(map(ending, runs_of(name, group.instances))) for name in order}
    kinds = [kind for kind in _ENDINGS if any(tally[kind] for tally in tallies.values())]
    notes = {
        "skipped": " A run is skipped once its model has hit a limit earlier in the series.",
        "unsupported": " Unsupported: the model does not take that task, size or kind of puzzle.",
    }
    return Table(
        "How every run ended." + "".join(notes.get(kind, "") for kind in kinds),
        ("Model", "Runs", *(_ENDINGS[kind] for kind in kinds)),
        [
            [study.cell(name), f"{tally.total():,}", *(f"{tally[kind]:,}" for kind in kinds)]
            for name, tally in tallies.items()
        ],
        numeric=range(1, len(kinds) + 2),
    )


def costs(study: Study, by_entrant: Mapping[str, Cost]) -> Table:
    return Table(
        "Costs. Times are means over the runs that answered, so a model that reaches harder puzzles"
        " shows more. Repeat spread is the range of a puzzle's repeats over their median, on the"
        " median puzzle. Peak memory is the most of any run, with the interpreter and libraries.",
        ("Model", "Build", "Solve", "CPU", "Repeat spread", "Peak memory", "Largest model"),
        [[study.cell(name), *_cost_cells(cost)] for name, cost in by_entrant.items()],
        numeric=range(1, 6),
    )


def _cost_cells(cost: Cost) -> list[str]:
    mean, largest, size = cost.mean, cost.largest, "not recorded"
    if largest:
        parts = (f"{number:,} {name}" for name, number in largest.size.items())
        size = f"{', '.join(parts)} at n={largest.puzzle.n:,}"
    return [
        *(map(precise_duration, (mean.build, mean.solve, mean.cpu)) if mean else [""] * 3),
        "not measured" if cost.noise is None else f"{cost.noise:.0%}",
        "" if cost.peak_memory_mb is None else f"{cost.peak_memory_mb:,.0f} MB",
        size,
    ]


def medians_by_size(study: Study, group: Group, order: Sequence[str]) -> Table:
    """Whichever are fewer, sizes or models, go across."""
    names = [name for name in order if name in group.ranked]
    grid = [[_median(name, instances) for instances in group.by_size.values()] for name in names]
    sizes = [f"n={n:,}" for n in group.by_size]
    rows: list[Row]
    if len(sizes) <= len(names):
        columns = ["Model", *sizes]
        rows = [[study.cell(name), *cells] for name, cells in zip(names, grid, strict=True)]
    else:
        columns = ["Size", *names]
        rows = [list(cells) for cells in zip(sizes, *grid, strict=True)]
    caption = f"Median {study.measure.noun} at each size: {group.task}, {group.name}."
    return Table(caption, columns, rows, numeric=range(1, len(columns)))


def _median(entrant: str, instances: Sequence[InstanceRuns]) -> str:
    runs = runs_of(entrant, instances)
    if not runs:
        return ""
    median = quantile(map(instances[0].measure.of, runs), 0.5)
    if math.isfinite(median):
        return instances[0].measure.text(median)
    failures = {ending(run) for run in runs if not run.answered}
    return next(name.lower() for kind, name in _ENDINGS.items() if kind in failures)


def halfway_points(sweeps: Sequence[ConstraintSweep]) -> Table:
    rows = [
        [
            sweep.name,
            f"{sweep.n:,}",
            f"{len(sweep.instances):,}",
            f"{sum(tally[Status.UNKNOWN] for tally in sweep.tallies):,}",
            _level(sweep.halfway, sweep),
            span(*(_level(end, sweep) for end in sweep.interval)) if sweep.interval else "too few",
            "none" if sweep.published is None else f"{sweep.published:g}",
        ]
        for sweep in sweeps
    ]
    source = (
        " Published points are as the suite gives them. The built-in suites take theirs from Gent,"
        " Jefferson and Nightingale, Complexity of n-Queens Completion, JAIR 59 (2017)."
    )
    return Table(
        "The number of constraints at which half of the puzzles are solvable."
        + (source if any(sweep.published for sweep in sweeps) else ""),
        ("Puzzles", "n", "Sampled", "Undecided", "Measured halfway", "95% interval", "Published"),
        rows,
        numeric=range(1, 7),
    )


def _level(level: float, sweep: ConstraintSweep) -> str:
    if math.isfinite(level):
        return f"{level:,.1f}"
    pairs = zip(sweep.levels, sweep.tallies, strict=True)
    decided = [each for each, tally in pairs if tally[Status.UNKNOWN] < tally.total()]
    if not decided:
        return "unknown"
    return f"over {decided[-1]:,}" if level > 0 else f"under {decided[0]:,}"
