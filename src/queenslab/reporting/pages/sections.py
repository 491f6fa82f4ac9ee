"""The body of a report: each job's ranking, and then the figures and tables that apply."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure

from queenslab._util.text import counted, some, span
from queenslab.reporting.figures import curves, profiles, transitions
from queenslab.reporting.figures.styles import highlights
from queenslab.reporting.pages import size_tables, tables
from queenslab.reporting.pages.document import Heading, Paragraph, Part, Picture
from queenslab.reporting.pages.results import Results
from queenslab.reporting.scores.costs import cost_of
from queenslab.reporting.scores.groups import Group, grouped
from queenslab.reporting.scores.ranking import ranking
from queenslab.reporting.scores.sizes import by_size
from queenslab.reporting.scores.standings import Standings
from queenslab.reporting.scores.transitions import ConstraintSweep, is_size_series, sweeps_of
from queenslab.runners.isolation.limits import Limits

_MAX_TABLE_SIZES = 60
_NOTABLE_BUILD_SHARE = 0.05
"""The time spent building gets a figure if it is over this share for some model."""
_MIN_SEEDS = 3
"""A puzzle with this many seeds gets a figure of their spread."""
_MAX_PUZZLE_FIGURES = 6
"""The most figures of one kind that each show a single puzzle."""
_TIMES = (
    "Points are medians over all runs. Bars span their quartiles, but end at the last run that"
    " answered. A strip above them marks any run that gave no answer, and there is no point where"
    " half or more gave none."
)
_CAPTIONS = {
    "time": _TIMES,
    "success": "The share of runs that gave an answer, with its 95% Wilson interval.",
    "transition": "Top: the share of decided puzzles that are solvable, with a 95% Wilson band that"
    " allows for the undecided either way. Below: what they cost."
    " Each library counts effort in its own way. " + _TIMES,
    "cactus": "How many puzzles each model solves if each may cost this much, by its median run."
    " Further right and lower is better. A line that ends early left the rest unsolved.",
    "profile": "The share of puzzles that each model solves within a factor of the best model on"
    " that puzzle. The left edge shows how often it is the best, the right how much it solves.",
    "par2": "A line under a model marks a clear lead on the next. Bars, where the samples are"
    " enough, are 95% bootstrap intervals.",
    "seeds": "The share of seeds that cost at least this much. On one puzzle, a light tail falls"
    " ever more steeply, and a heavy one goes on as a straight line. Unsolved seeds end a line"
    " early.",
    "transitions": "At each size, the share of decided puzzles that are solvable, and their cost.",
    "cost": "The best board so far, in each model's first run. A line ends in a mark where the"
    " model gave its board as optimal, and otherwise where it was stopped.",
    "build": "The share of each model's time that goes into building it, before any search.",
}


class Sections:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._file_names: set[str] = set()

    def __iter__(self) -> Iterator[Part]:
        yield Heading("Rankings")
        for standings in self._results.standings:
            yield from self._ranking(standings)
        sweeps = [sweep for group in self._results.groups for sweep in sweeps_of(group)]
        for task, own in grouped(sweeps, lambda sweep: sweep.group.task).items():
            yield from self._transitions(task, sorted(own, key=lambda each: (each.name, each.n)))
        for standings in self._results.standings:
            yield from self._section(standings)

    def _section(self, standings: Standings) -> Iterator[Part]:
        results, group, table = self._results, standings.group, standings.table
        is_series = is_size_series(group)
        fits_a_table = len(group.by_size) <= _MAX_TABLE_SIZES
        order = [score.solver for score in table] or list(group.ranked)
        yield Heading(f"{group.task.capitalize()}: {group.name}")
        yield Paragraph(_setting(group))
        title = f"{results.measure.noun[0].upper()}{results.measure.noun[1:]} against n"
        if is_series:
            for styles in highlights(results.styles, group.ranked):
                draw = partial(curves.against_size, group, styles)
                yield self._picture("time", title, group, draw)
        if table:
            yield from self._seed_figures(group)
            yield from self._cost_figures(group)
            yield from self._scores(standings)
        if is_series and fits_a_table:
            yield tables.medians_by_size(results, group, order)
        if order and fits_a_table and not sweeps_of(group):
            yield from self._by_size(group)
        yield Heading("Runs and their costs", 3)
        yield tables.endings(results, group, list(dict.fromkeys([*order, *group.solvers])))
        if order:
            yield from self._costs(group, order)

    def _by_size(self, group: Group) -> Iterator[Part]:
        results = self._results
        yield Heading("By size", 3)
        rows = [row for row in by_size(group, results.solver_names) if row.interval]
        if len({row.n for row in rows}) > 1 and any(row.failures for row in rows):
            for styles in highlights(results.styles, list({row.solver for row in rows})):
                draw = partial(curves.success_against_size, rows, styles)
                yield self._picture("success", "Success rate against n", group, draw)
        yield Paragraph(size_tables.EXPLANATION)
        yield from size_tables.page_tables(results, group)

    def _transitions(self, task: str, sweeps: Sequence[ConstraintSweep]) -> Iterator[Part]:
        yield Heading(f"Phase transition: {task}")
        yield tables.halfway_points(sweeps)
        yield Paragraph(_CAPTIONS["transition"])
        for name, sizes in grouped(sweeps, lambda sweep: sweep.name).items():
            if len({sweep.n for sweep in sizes}) > 1:
                draw = partial(transitions.transitions_by_size, sizes)
                file = self._file_name("transitions", name)
                yield Picture(file, f"Phase transitions: {name}", _CAPTIONS["transitions"], draw)
        for sweep in sweeps:
            title = f"Phase transition: {sweep.name}, n={sweep.n:,}"
            sampled = [len(instances) for instances in sweep.levels.values()]
            caption = f"{_range(sampled)} puzzles at each point."
            for styles in highlights(self._results.styles, sweep.group.ranked):
                name = self._file_name("transition", sweep.name, str(sweep.n))
                draw = partial(transitions.phase_transition, sweep, styles)
                yield Picture(name, title, caption, draw)

    def _ranking(self, standings: Standings) -> Iterator[Part]:
        group, table = standings.group, standings.table
        if table:
            yield Heading(group.title, 3)
            yield tables.ranks(self._results, standings)
        if len(table) > 1 and table[0].answered:
            draw = partial(profiles.par2_scores, standings, self._results.styles)
            yield self._picture("par2", "Ranking", group, draw)

    def _seed_figures(self, group: Group) -> Iterator[Part]:
        """A figure for each puzzle that was run with several seeds, or one for all of many."""
        seeded = [
            instance
            for instance in group.scored
            if any(len(instance.by_seed(name)) >= _MIN_SEEDS for name in group.ranked)
        ]
        parts = [(instance.puzzle.label, [instance]) for instance in seeded]
        if len(parts) > _MAX_PUZZLE_FIGURES:
            parts = [("all puzzles together", seeded)]
        for name, own in parts:
            for styles in highlights(self._results.styles, group.ranked):
                draw = partial(profiles.survival, group, ranking(group.ranked, own), styles)
                yield self._picture("seeds", "Spread over seeds", replace(group, name=name), draw)

    def _cost_figures(self, group: Group) -> Iterator[Part]:
        """A figure for one puzzle of each of the largest sizes on which boards were found."""
        found = [
            instance
            for instance in group.scored
            if any(instance.runs[name][0].improvements for name in group.ranked)
        ]
        sizes = grouped(found, lambda instance: instance.puzzle.n)
        for instance, *_ in list(sizes.values())[-_MAX_PUZZLE_FIGURES:]:
            for styles in highlights(self._results.styles, group.ranked):
                draw = partial(curves.cost_against_time, group, instance, styles)
                named = replace(group, name=instance.puzzle.label)
                yield self._picture("cost", "Cost against time", named, draw)

    def _scores(self, standings: Standings) -> Iterator[Part]:
        group, portfolio, best = standings.group, standings.portfolio, standings.virtual_best
        if any(score.solved for score in portfolio) and len(group.scored) > 1:
            copies = highlights(self._results.styles, [score.solver for score in portfolio])
            with_best = [best, *portfolio] if best else portfolio
            for styles in copies:
                draw = partial(profiles.cactus, group, with_best, styles)
                yield self._picture("cactus", "Cactus plot", group, draw)
            if len(portfolio) > 1:
                for styles in copies:
                    draw = partial(profiles.performance_profile, group, portfolio, styles)
                    yield self._picture("profile", "Performance profile", group, draw)
        yield Heading("Scores", 3)
        yield tables.scores(self._results, standings)

    def _costs(self, group: Group, order: Sequence[str]) -> Iterator[Part]:
        costs = {solver: cost_of(solver, group.instances) for solver in order}
        yield tables.costs(self._results, costs)
        timed = {solver: cost for solver, cost in costs.items() if cost.mean}
        is_notable = any(cost.build_share > _NOTABLE_BUILD_SHARE for cost in timed.values())
        if len(timed) > 1 and is_notable:
            draw = partial(profiles.build_against_solve, timed, self._results.styles)
            yield self._picture("build", "Time spent building", group, draw)

    def _picture(self, kind: str, title: str, group: Group, draw: Callable[[], Figure]) -> Picture:
        name = self._file_name(kind, group.task, group.name)
        return Picture(name, f"{title}: {group.task}, {group.name}", _CAPTIONS[kind], draw)

    def _file_name(self, *words: str) -> str:
        """A file name that is safe everywhere, and not yet used."""
        stem = "-".join(re.findall("[a-z0-9]+", " ".join(words).lower()))[:60].rstrip("-")
        name, number = stem, 1
        while name in self._file_names:
            number += 1
            name = f"{stem}-{number}"
        self._file_names.add(name)
        return name


def _setting(group: Group) -> str:
    by_seed = [
        grouped(runs, lambda run: run.seed)
        for instance in group.instances
        for runs in instance.runs.values()
    ]
    seeds = _range(len(each) for each in by_seed)
    repeats = _range(len(runs) for each in by_seed for runs in each.values())
    limits = sorted(map(Limits.describe, {record.limits for record in group.records()}))
    threads = _range(record.threads for record in group.records())
    return (
        f"{counted(len(group.instances), 'puzzle')}, with n={_range(group.by_size)}."
        f" Seeds of each model on each: {seeds}. Runs with each seed: {repeats}."
        f" Threads: {threads}. Limits: {some(limits)}."
    )


def _range(numbers: Iterable[int]) -> str:
    ordered = sorted(numbers)
    return span(f"{ordered[0]:,}", f"{ordered[-1]:,}")
