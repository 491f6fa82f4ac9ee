"""The tables of a section."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from queenslab._util.text import precise_duration, span
from queenslab.core.answers import Status, Task
from queenslab.reporting.pages.document import Cell, Table
from queenslab.reporting.pages.results import Results
from queenslab.reporting.scores.costs import Cost
from queenslab.reporting.scores.groups import Group, InstanceRuns, ending, runs_of
from queenslab.reporting.scores.ranking import Score, par2_intervals
from queenslab.reporting.scores.solvers import TEXTBOOK
from queenslab.reporting.scores.statistics import quantile
from queenslab.reporting.scores.transitions import ConstraintSweep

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


def ranks(results: Results, group: Group, table: Sequence[Score], ahead: Sequence[bool]) -> Table:
    kinds = [results.solver_names.kind(score.solver) for score in table]
    verdicts = [*("clear" if each else "not separated" for each in ahead), ""]
    rows: list[Row] = [
        [
            str(place),
            results.cell(score.solver),
            f"{kind} #{kinds[:place].count(kind)}" if kind == TEXTBOOK else kind,
            f"{score.solved:,}",
            results.measure.text(score.par2),
            verdict,
        ]
        for place, (score, kind, verdict) in enumerate(zip(table, kinds, verdicts, strict=True), 1)
    ]
    wrong = sorted(results.solver_names.disqualified.intersection(group.solvers))
    rows += [["", results.cell(name), *[""] * 4] for name in wrong]
    solved = f"Solved, of {len(group.scored):,}"
    columns = "Rank", "Model", "Kind", solved, "PAR-2", "Lead on the next"
    caption = "Not separated does not mean equal: these puzzles do not settle the order."
    if group.task != Task.BEST:
        return Table(caption, columns, rows, numeric=(0, 3, 4))
    for row, score in zip_longest(rows, table):
        row.insert(4, f"{score.shortfall:.1%}" if score else "")
    caption += (
        " Solved means proved optimal. Among equals, the smaller shortfall ranks first: it is 0%"
        " for the best board that any run found, 50% for one twice as dear, and 100% for none."
    )
    return Table(caption, (*columns[:4], "Shortfall", *columns[4:]), rows, numeric=(0, 3, 4, 5))


def scores(
    results: Results, group: Group, table: Sequence[Score], best: Sequence[Score], rivals: str
) -> Table:
    text, table = results.measure.text, [*best, *table]
    rows: list[Row] = [
        [
            results.cell(score.solver),
            f"{score.solved:,}",
            text(score.par2),
            span(*map(text, interval)) if interval else "too few puzzles",
            *map(text, score.quartiles),
        ]
        for score, interval in zip(table, par2_intervals(table, group.scored), strict=True)
    ]
    solved = f"Solved, of {len(group.scored):,}"
    return Table(
        f"Scores, in {results.measure.noun}. The median and quartiles are over all puzzles and"
        " seeds, with the unsolved as the worst."
        + (
            f" The virtual best solver takes, on each puzzle, the best of {rivals}." if best else ""
        ),
        ("Model", solved, "PAR-2", "95% interval", "Lower quartile", "Median", "Upper quartile"),
        rows,
        numeric=range(1, 7),
    )


def endings(results: Results, group: Group, order: Sequence[str]) -> Table:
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
            [results.cell(name), f"{tally.total():,}", *(f"{tally[kind]:,}" for kind in kinds)]
            for name, tally in tallies.items()
        ],
        numeric=range(1, len(kinds) + 2),
    )


def costs(results: Results, by_solver: Mapping[str, Cost]) -> Table:
    return Table(
        "Costs. Times are means over the runs that answered, so a model that reaches harder puzzles"
        " shows more. Repeat spread is the range of a puzzle's repeats over their median, on the"
        " median puzzle. Peak memory is the most of any run, with the interpreter and libraries.",
        ("Model", "Build", "Solve", "CPU", "Repeat spread", "Peak memory", "Largest model"),
        [[results.cell(name), *_cost_cells(cost)] for name, cost in by_solver.items()],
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


def medians_by_size(results: Results, group: Group, names: Sequence[str]) -> Table:
    """Whichever are fewer, sizes or models, go across."""
    grid = [[_median(name, instances) for instances in group.by_size.values()] for name in names]
    sizes = [f"n={n:,}" for n in group.by_size]
    rows: list[Row]
    if len(sizes) <= len(names):
        columns = ["Model", *sizes]
        rows = [[results.cell(name), *cells] for name, cells in zip(names, grid, strict=True)]
    else:
        columns = ["Size", *names]
        rows = [list(cells) for cells in zip(sizes, *grid, strict=True)]
    caption = f"Median {results.measure.noun} at each size: {group.task}, {group.name}."
    return Table(caption, columns, rows, numeric=range(1, len(columns)))


def _median(solver: str, instances: Sequence[InstanceRuns]) -> str:
    runs = runs_of(solver, instances)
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
