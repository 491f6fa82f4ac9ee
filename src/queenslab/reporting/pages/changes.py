"""The parts of a report on two campaigns: answers first, then puzzles won and lost, then ratios."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from queenslab._util.text import counted, some, span, times
from queenslab.reporting.figures import canvas
from queenslab.reporting.figures.styles import Style, spotlights, styles_for
from queenslab.reporting.pages.document import (
    Cell,
    Heading,
    Notice,
    Paragraph,
    Part,
    Picture,
    SolverCell,
    Table,
)
from queenslab.reporting.pages.results import Results
from queenslab.reporting.pages.score_tables import figures
from queenslab.reporting.pages.summary import agreement
from queenslab.reporting.scores.groups import InstanceRuns, ending
from queenslab.reporting.scores.measures import Measure
from queenslab.reporting.scores.pairing import (
    AFTER,
    BEFORE,
    SIDES,
    answers,
    differences,
    paired_models,
    question,
)
from queenslab.reporting.scores.solvers import labelled, short_name
from queenslab.runners.judge import Verdict
from queenslab.runners.store.records import Record

_MAX_ROWS = 100
_LISTS = "changed_answers", "newly_solved", "lost"


class Changes:
    def __init__(
        self,
        before: Sequence[Record],
        after: Sequence[Record],
        measure: Measure,
        labels: Mapping[str, str],
    ) -> None:
        models, self._measure = paired_models(before, after, measure), measure
        names = labelled([each.model for each in models], labels)
        self._named = {names[each.model]: each for each in models}
        self._studies = {BEFORE: Results(before, measure), AFTER: Results(after, measure)}
        self.styles, self.differences = styles_for(self._named), tuple(differences(models))
        self.found = tuple(each.change(models) for each in models)
        self.disqualified = tuple(sorted(self._studies[AFTER].judgement.wrong))

    @property
    def verdict(self) -> Verdict:
        """A wrong answer that both sides share is no change, but must not pass."""
        is_changed = any(each.changed_answers for each in self.found)
        return Verdict.DISAGREE if is_changed else self._studies[AFTER].verdict

    @property
    def warnings(self) -> tuple[str, ...]:
        found: dict[str, list[str]] = defaultdict(list)
        for side, results in self._studies.items():
            paired = sum(len(pair.runs[side]) for x in self._named.values() for pair in x.pairs)
            if alone := len(results.records) - paired:
                found[f"Runs with no partner are left out: {alone:,}."].append(side)
            models = self._named.values()
            if lucky := sum(len(x.solved_only(side)) - len(x.gained(side)) for x in models):
                text = f"Solved on this side alone, perhaps by the machine's drift: {lucky:,}."
                found[text].append(side)
            for warning in results.warnings:
                found[warning].append(side)
        return tuple(
            x if len(sides) > 1 else f"{sides[0].capitalize()}: {x}" for x, sides in found.items()
        )

    def __iter__(self) -> Iterator[Part]:
        yield from self._answers()
        if self.warnings:
            yield Notice("warning", "Compare these runs with care.", self.warnings)
        for side, title in (AFTER, "Newly solved"), (BEFORE, "No longer solved"):
            yield Heading(title)
            pairs = [(name, x) for name, each in self._named.items() for x in each.gained(side)]
            rows: list[list[Cell]] = [
                [SolverCell(name), question(x), *map(partial(_cost, x), SIDES)] for name, x in pairs
            ]
            yield _listing(rows) if rows else Paragraph("None.")
        yield from self._ratios()
        yield Heading("What else differed")
        if self.differences:
            caption = "Any of these may explain a change."
            yield Table(caption, ("", "Before", "After"), self.differences)
        else:
            yield Paragraph("Nothing that is recorded.")

    def _answers(self) -> Iterator[Part]:
        yield Heading("Changed answers")
        rows: list[list[Cell]] = [
            [SolverCell(name), question(pair), *(some(answers(pair, side)) for side in SIDES)]
            for name, each in self._named.items()
            for pair in each.changed
        ]
        if rows:
            yield Notice("bad", f"{counted(len(rows), 'answer')} changed, so one side is wrong.")
            yield _listing(rows)
        else:
            yield Notice("good", "No answer changed.")
        if self._studies[AFTER].verdict is Verdict.DISAGREE:
            yield Paragraph("Among the later runs:")
            yield from agreement(self._studies[AFTER])

    def _ratios(self) -> Iterator[Part]:
        yield Heading("Each model, after over before")
        rows: list[list[Cell]] = [
            [
                SolverCell(name),
                each.verdict,
                "" if each.ratio is None else times(each.ratio),
                span(*map(times, each.interval)) if each.interval else "",
                f"{each.puzzles:,}",
            ]
            for name, each in zip(self._named, self.found, strict=True)
        ]
        yield Table(
            f"The ratio of {self._measure.noun} is a geometric mean, over the puzzles that got"
            " the same answer both times. Under 1 is better. Its 95% interval also allows for drift"
            " of the whole machine. Level means that the data show no change: the interval has 1 in"
            " it, or one puzzle gives none.",
            ("Model", "Verdict", "Ratio", "Interval", "Puzzles"),
            rows,
            numeric=(2, 3, 4),
        )
        drawn = [name for name, each in self._named.items() if each.timed]
        caption = (
            "A point for each puzzle, and below the diagonal is better. A hollow one was unsolved"
            " on one side, and stands at its penalty."
        )
        for number, styles in enumerate(spotlights(self.styles, drawn) if drawn else ()):
            draw = partial(self._scatter, {name: styles[name] for name in drawn})
            yield Picture(
                f"scatter-{number + 1}" if number else "scatter", "Before and after", caption, draw
            )

    def _scatter(self, styles: Mapping[str, Style]) -> Figure:
        keys = {name: pen | {"linestyle": ""} for name, pen in canvas.model_keys(styles).items()}
        figure, (axes,) = canvas.panels([3.8], keys)
        values = []
        for name, style in styles.items():
            each = self._named[name]
            look: dict[str, Any] = canvas.pen(style) | {"linestyle": "", "alpha": 0.75}
            once = [pair for side in SIDES for pair in each.solved_only(side)]
            for pairs, fill in (each.timed, style.colour), (once, "none"):
                points = sorted([min(x.median(side), x.penalty) for side in SIDES] for x in pairs)
                values += [value for point in points for value in point]
                if points:
                    axes.plot(
                        *zip(*canvas.thinned(points), strict=True), markerfacecolor=fill, **look
                    )
        ends = min(values), max(values)
        axes.plot(ends, ends, color=canvas.GREY, linewidth=0.8, zorder=1)
        for which, side in zip("xy", SIDES, strict=True):
            canvas.measure_axis(axes, which, self._measure, f"{self._measure.noun} {side}")
        return figure

    def pair_rows(self) -> Iterator[dict[str, object]]:
        for each in self._named.values():
            for pair in each.pairs:
                run, medians = pair.runs[AFTER][0], {side: pair.median(side) for side in SIDES}
                yield {
                    "model": each.model,
                    "task": run.task,
                    "fundamental": run.fundamental,
                    "puzzle": pair.puzzle.label,
                    "puzzle_id": pair.puzzle.id,
                    "measure": self._measure.name,
                    **{side: x if x < math.inf else None for side, x in medians.items()},
                    **{f"answer_{side}": some(answers(pair, side)) for side in SIDES},
                }

    def score_rows(self) -> Iterator[dict[str, object]]:
        for name, each in zip(self._named, self.found, strict=True):
            low, high = each.interval or (None, None)
            yield {
                "model": each.model,
                "label": name,
                "measure": self._measure.name,
                "puzzles": each.puzzles,
                "ratio": each.ratio,
                "ratio_low": low,
                "ratio_high": high,
                **{key: len(getattr(each, key)) for key in _LISTS},
            }

    def paper_table(self) -> Table:
        rows = [
            [
                short_name(name),
                figures(each.ratio),
                span(*map(figures, each.interval or (None, None))),
                f"{each.puzzles:,}",
            ]
            for name, each in zip(self._named, self.found, strict=True)
        ]
        caption = f"{self._measure.noun}, after over before"
        return Table(caption, ("Model", "Ratio", "Interval", "Puzzles"), rows, numeric=(1, 2, 3))


def _cost(pair: InstanceRuns, side: str) -> str:
    if (median := pair.median(side)) < math.inf:
        return pair.measure.text(median)
    return some(sorted({ending(run) for run in pair.runs[side] if not run.answered}))


def _listing(rows: Sequence[Sequence[Cell]]) -> Table:
    caption = f"{len(rows):,} in all." + " report.csv has the rest." * (len(rows) > _MAX_ROWS)
    return Table(caption, ("Model", "Question", "Before", "After"), rows[:_MAX_ROWS])
