"""The tables of a section."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from queenslab._util.text import precise_duration, span
from queenslab.core.answers import Status, Task
from queenslab.reporting.pages.document import Cell, Table
from queenslab.reporting.pages.results import Results
from queenslab.reporting.scores.costs import Cost
from queenslab.reporting.scores.endings import Ending, ending
from queenslab.reporting.scores.groups import Group, InstanceRuns, runs_of
from queenslab.reporting.scores.ranking import Score, rank_of
from queenslab.reporting.scores.solvers import Kind, short_name
from queenslab.reporting.scores.standings import Standings
from queenslab.reporting.scores.statistics import quantile
from queenslab.reporting.scores.transitions import ConstraintSweep

Row = list[Cell]

_ENDINGS = {
    Ending.ANSWERED: "Answered",
    Ending.TIMEOUT: "Time-out",
    Ending.MEMORY: "Out of memory",
    Ending.ERROR: "Error",
    Ending.GAVE_UP: "Gave up",
    Ending.SKIPPED: "Skipped",
    Ending.UNSUPPORTED: "Unsupported",
}
_ABOUT_BEST = (
    "Solved means that the run ended with an optimum, which a program of your own only claims."
    " Among equals, the smaller shortfall ranks first. It is 0% for the best board that any run"
    " found, 9% for a cost that is off by a tenth, and 100% for no board, as in a skipped run."
)


def ranks(results: Results, standings: Standings) -> Table:
    group, table = standings.group, standings.table
    is_best = group.task == Task.BEST
    figures = ["Solved", "Shortfall", "PAR-2"] if is_best else ["Solved", "PAR-2"]
    columns = ["Rank", "Model", "Kind", *figures]
    caption = []
    if len(table) > 1:
        columns += ["Against the next", "First clear lead"]
        caption.append(
            f"The evidence is {standings.samples.describe()}. Factors are for a typical puzzle. A"
            " first clear lead is over the nearest lower model that is clearly behind."
        )
    if is_best:
        caption.append(_ABOUT_BEST)
    cells = [_rank_cells(results, standings, score) for score in table]
    for name in sorted(results.solver_names.disqualified.intersection(group.solvers)):
        cells.append({"Model": results.cell(name)})
    rows = [[own.get(column, "") for column in columns] for own in cells]
    numeric = [columns.index(column) for column in ("Rank", *figures)]
    return Table(" ".join(caption), columns, rows, numeric)


def _rank_cells(results: Results, standings: Standings, score: Score) -> dict[str, Cell]:
    name = score.solver
    lead = standings.leads_on_next.get(name)
    beaten = standings.first_clear_lead(name)
    return {
        "Rank": str(rank_of(score, standings.table)),
        "Model": results.cell(name, standings.ran(name)),
        "Kind": _kind(results, score, standings.table),
        "Solved": score.describe_solved(),
        "Shortfall": f"{score.shortfall:.1%}",
        "PAR-2": results.measure.text(score.par2),
        "Against the next": lead.text if lead else "",
        "First clear lead": f"over {short_name(beaten)}" if beaten else "none",
    }


def _kind(results: Results, score: Score, table: Sequence[Score]) -> str:
    kind = results.solver_names.kind(score.solver)
    if kind != Kind.TEXTBOOK:
        return kind
    return f"{kind} #{rank_of(score, textbook_scores(results, table))}"


def textbook_scores(results: Results, table: Sequence[Score]) -> list[Score]:
    return [score for score in table if results.solver_names.kind(score.solver) == Kind.TEXTBOOK]


def scores(results: Results, standings: Standings) -> Table:
    text, best = results.measure.text, standings.virtual_best
    rows: list[Row] = []
    shown = [best, *standings.table] if best else standings.table
    for score in shown:
        interval = standings.intervals.get(score.solver)
        rows.append(
            [
                results.cell(score.solver, standings.ran(score.solver)),
                score.describe_solved(),
                text(score.par2),
                span(*map(text, interval)) if interval else f"too few {standings.samples.unit}s",
                *map(text, score.quartiles),
            ]
        )
    caption = (
        f"Scores, in {results.measure.noun}. The median and quartiles are over all puzzles and"
        " seeds, with the unsolved as the worst."
    )
    if best:
        caption += " The virtual best solver has, on each puzzle, the runs of the best model there."
        left_out = [score.solver for score in standings.table if score not in standings.portfolio]
        for name in left_out:
            caption += f" It leaves out {name}, which ran only models that are ranked here."
    quartiles = "Lower quartile", "Median", "Upper quartile"
    columns = "Model", "Solved", "PAR-2", "95% interval", *quartiles
    return Table(caption, columns, rows, numeric=range(1, len(columns)))


def endings(results: Results, group: Group, order: Sequence[str]) -> Table:
    tallies = {name: Counter(map(ending, runs_of(name, group.instances))) for name in order}
    kinds = [kind for kind in _ENDINGS if any(tally[kind] for tally in tallies.values())]
    caption = "How every run ended."
    if Ending.SKIPPED in kinds:
        caption += " A run is skipped once its model has hit a limit earlier in the series."
    if Ending.UNSUPPORTED in kinds:
        caption += " Unsupported: the model does not take that task, size or kind of puzzle."
    return Table(
        caption,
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
        " shows more. Repeat spread is the typical range of the repeats with one puzzle and seed,"
        " over their median. Peak memory is the most of any run, with the interpreter and"
        " libraries.",
        ("Model", "Build", "Solve", "CPU", "Repeat spread", "Peak memory", "Largest model"),
        [[results.cell(name), *_cost_cells(cost)] for name, cost in by_solver.items()],
        numeric=range(1, 6),
    )


def _cost_cells(cost: Cost) -> list[str]:
    times = ["", "", ""]
    if mean := cost.mean:
        times = [precise_duration(seconds) for seconds in (mean.build, mean.solve, mean.cpu)]
    size = "not recorded"
    if largest := cost.largest:
        parts = (f"{number:,} {name}" for name, number in largest.size.items())
        size = f"{', '.join(parts)} at n={largest.puzzle.n:,}"
    return [
        *times,
        "not measured" if cost.repeat_spread is None else f"{cost.repeat_spread:.0%}",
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
    caption = (
        f"Median {results.measure.noun} at each size: {group.task}, {group.name}. Where half of the"
        " runs or more gave no answer, the cell has their commonest ending."
    )
    return Table(caption, columns, rows, numeric=range(1, len(columns)))


def _median(solver: str, instances: Sequence[InstanceRuns]) -> str:
    runs = runs_of(solver, instances)
    if not runs:
        return ""
    median = quantile(map(instances[0].measure.of, runs), 0.5)
    if math.isfinite(median):
        return instances[0].measure.text(median)
    failures = Counter(ending(run) for run in runs if not run.answered)
    return _ENDINGS[max(_ENDINGS, key=lambda kind: failures[kind])].lower()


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
    caption = (
        "The number of constraints at which half of the decided puzzles are solvable. The interval"
        " allows for the undecided either way."
    )
    if any(sweep.published for sweep in sweeps):
        caption += (
            " Published points are as the suite gives them. The built-in suites take theirs from"
            " Gent, Jefferson and Nightingale, Complexity of n-Queens Completion, JAIR 59 (2017)."
        )
    return Table(
        caption,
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
