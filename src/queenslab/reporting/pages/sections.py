"""The body of a report: each job's ranking, and then the figures and tables that apply."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure

from queenslab._util.text import counted, some, span
from queenslab.reporting.figures import curves
from queenslab.reporting.figures import profiles as rankings
from queenslab.reporting.figures.styles import spotlights
from queenslab.reporting.pages import tables
from queenslab.reporting.pages.document import Heading, Paragraph, Part, Picture
from queenslab.reporting.pages.results import Results
from queenslab.reporting.scores.costs import cost_of
from queenslab.reporting.scores.groups import Group, grouped
from queenslab.reporting.scores.ranking import Score, leads, ranking, virtual_best
from queenslab.reporting.scores.solvers import CHOOSER
from queenslab.reporting.scores.transitions import ConstraintSweep, is_size_series, sweeps_of
from queenslab.runners.isolation.limits import Limits

_MAX_TABLE_SIZES = 60
_NOTABLE_SHARE = 0.05
_MIN_SEEDS, _MAX_TAILS = 3, 6
_TIMES = (
    "Points are medians over all runs, and bars span their quartiles. A strip above them"
    " marks any run that gave no answer, and a line stops where half or more gave none."
)
_CAPTIONS = {
    "time": _TIMES,
    "transition": "Top: the share of decided puzzles that are solvable, with a 95% Wilson band that"
    " allows for the undecided either way. Below: what they cost."
    " Each library counts effort in its own way. " + _TIMES,
    "cactus": "How many puzzles each model solves if each may cost this much. Further right and"
    " lower is better. A line that ends early left the rest unsolved.",
    "profile": "The share of puzzles that each model solves within a factor of the best model on"
    " that puzzle. The left edge shows how often it is the best, the right how much it solves.",
    "par2": "A rule marks a clear lead. Bars, where the puzzles are enough, are 95% bootstrap"
    " intervals.",
    "seeds": "The share of seeds that cost at least this much. A light tail falls ever more"
    " steeply, and a heavy one goes on as a straight line. Unsolved seeds end a line early.",
    "transitions": "At each size, the share of decided puzzles that are solvable, and their cost.",
    "cost": "The best board so far, in each model's first run. A line ends in a mark where the"
    " model proved its board optimal, and otherwise where it was stopped.",
    "build": "The share of each model's time that goes into building it, before any search.",
}


class Sections:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._names: set[str] = set()

    def __iter__(self) -> Iterator[Part]:
        yield Heading("Rankings")
        for group in self._results.groups:
            yield from self._ranking(group)
        sweeps = [sweep for group in self._results.groups for sweep in sweeps_of(group)]
        for task, own in grouped(sweeps, lambda sweep: sweep.group.task).items():
            yield from self._transitions(task, sorted(own, key=lambda each: (each.name, each.n)))
        for group in self._results.groups:
            yield from self._section(group)

    def _section(self, group: Group) -> Iterator[Part]:
        results, is_series = self._results, is_size_series(group)
        table = ranking(group.ranked, group.scored)
        order = [score.solver for score in table] or list(group.ranked)
        yield Heading(f"{group.task.capitalize()}: {group.name}")
        yield Paragraph(_setting(group))
        title = f"{results.measure.noun[0].upper()}{results.measure.noun[1:]} against n"
        for lit in spotlights(results.styles, group.ranked) if is_series else ():
            yield self._picture("time", title, group, partial(curves.against_size, group, lit))
        if table:
            yield from self._tails(group)
            yield from self._improvements(group)
            yield from self._scores(group, table)
        if is_series and len(group.by_size) <= _MAX_TABLE_SIZES:
            yield tables.medians_by_size(results, group, order)
        yield Heading("Runs and their costs", 3)
        yield tables.endings(results, group, list(dict.fromkeys([*order, *group.solvers])))
        if order:
            yield from self._costs(group, order)

    def _transitions(self, task: str, sweeps: Sequence[ConstraintSweep]) -> Iterator[Part]:
        yield Heading(f"Phase transition: {task}")
        yield tables.halfway_points(sweeps)
        yield Paragraph(_CAPTIONS["transition"])
        for name, sizes in grouped(sweeps, lambda sweep: sweep.name).items():
            if len({sweep.n for sweep in sizes}) > 1:
                draw = partial(curves.transitions_by_size, sizes)
                file, caption = self._name("transitions", name), _CAPTIONS["transitions"]
                yield Picture(file, f"Phase transitions: {name}", caption, draw)
        for sweep in sweeps:
            title = f"Phase transition: {sweep.name}, n={sweep.n:,}"
            sampled = [len(instances) for instances in sweep.levels.values()]
            caption = f"{span(f'{min(sampled):,}', f'{max(sampled):,}')} puzzles at each point."
            for styles in spotlights(self._results.styles, sweep.group.ranked):
                name = self._name("transition", sweep.name, str(sweep.n))
                yield Picture(name, title, caption, partial(curves.phase_transition, sweep, styles))

    def _ranking(self, group: Group) -> Iterator[Part]:
        table = ranking(group.ranked, group.scored)
        ahead = leads(table, group.scored)
        if table:
            yield Heading(group.title, 3)
            yield tables.ranks(self._results, group, table, ahead)
        if len(table) > 1 and table[0].solved:
            draw = partial(rankings.par2_scores, group, table, ahead, self._results.styles)
            yield self._picture("par2", "Ranking", group, draw)

    def _tails(self, group: Group) -> Iterator[Part]:
        """A figure for each puzzle that was run with several seeds, or one for all of many."""
        seeded = [x for x in group.scored if len(x.by_seed(group.ranked[0])) >= _MIN_SEEDS]
        parts = [(x.puzzle.label, [x]) for x in seeded]
        for name, own in parts if len(parts) <= _MAX_TAILS else [("all puzzles together", seeded)]:
            for lit in spotlights(self._results.styles, group.ranked):
                draw = partial(rankings.survival, group, ranking(group.ranked, own), lit)
                yield self._picture("seeds", "Spread over seeds", replace(group, name=name), draw)

    def _improvements(self, group: Group) -> Iterator[Part]:
        """For one puzzle of each of the largest sizes on which boards were found."""
        found = (
            x for x in group.scored if any(x.runs[name][0].improvements for name in group.ranked)
        )
        sizes = grouped(found, lambda instance: instance.puzzle.n)
        for instance, *_ in list(sizes.values())[-_MAX_TAILS:]:
            for lit in spotlights(self._results.styles, group.ranked):
                draw = partial(curves.cost_against_time, group, instance, lit)
                named = replace(group, name=instance.puzzle.label)
                yield self._picture("cost", "Cost against time", named, draw)

    def _scores(self, group: Group, table: Sequence[Score]) -> Iterator[Part]:
        styles, kind = self._results.styles, self._results.solver_names.kind
        # `auto` would only repeat the line of what it chose.
        rivals = [each for each in table if kind(each.solver) != CHOOSER] or table
        best = [virtual_best(rivals)] if len(rivals) > 1 else []
        if table[0].solved and len(group.scored) > 1:
            copies = spotlights(styles, [name for name in group.ranked if kind(name) != CHOOSER])
            for lit in copies:
                draw = partial(rankings.cactus, group, [*best, *rivals], lit)
                yield self._picture("cactus", "Cactus plot", group, draw)
            for lit in copies if best else ():
                draw = partial(rankings.performance_profile, group, rivals, lit)
                yield self._picture("profile", "Performance profile", group, draw)
        yield Heading("Scores", 3)
        whom = "all the models" + (" but auto, which runs one of them" * (len(rivals) < len(table)))
        yield tables.scores(self._results, group, table, best, whom)

    def _costs(self, group: Group, order: Sequence[str]) -> Iterator[Part]:
        costs = {solver: cost_of(solver, group.instances) for solver in order}
        yield tables.costs(self._results, costs)
        timed = {solver: cost for solver, cost in costs.items() if cost.mean}
        if len(timed) > 1 and max(cost.build_share for cost in timed.values()) > _NOTABLE_SHARE:
            draw = partial(rankings.build_against_solve, timed, self._results.styles)
            yield self._picture("build", "Time spent building", group, draw)

    def _picture(self, kind: str, title: str, group: Group, draw: Callable[[], Figure]) -> Picture:
        name = self._name(kind, group.task, group.name)
        return Picture(name, f"{title}: {group.task}, {group.name}", _CAPTIONS[kind], draw)

    def _name(self, *words: str) -> str:
        """A file name that is safe everywhere, and not yet used."""
        stem = "-".join(re.findall("[a-z0-9]+", " ".join(words).lower()))[:60].rstrip("-")
        name, number = stem, 1
        while name in self._names:
            number += 1
            name = f"{stem}-{number}"
        self._names.add(name)
        return name


def _setting(group: Group) -> str:
    sizes = list(group.by_size)
    repeats = [len(runs) for instance in group.instances for runs in instance.runs.values()]
    limits = sorted(map(Limits.describe, {record.limits for record in group.records()}))
    threads = {record.threads for record in group.records()}
    boards = span(f"{sizes[0]:,}", f"{sizes[-1]:,}")
    return (
        f"{counted(len(group.instances), 'puzzle')}, with n={boards}."
        f" Runs of each model on each: {span(str(min(repeats)), str(max(repeats)))}."
        f" Threads: {span(str(min(threads)), str(max(threads)))}. Limits: {some(limits)}."
    )
