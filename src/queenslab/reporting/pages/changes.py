"""The parts of a report on two campaigns: answers first, then puzzles won and lost, then ratios."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from queenslab._util.text import counted, some, span, times
from queenslab.reporting.figures import canvas
from queenslab.reporting.figures.scatter import before_and_after
from queenslab.reporting.figures.styles import highlights, styles_for
from queenslab.reporting.pages.document import (
    Cell,
    Heading,
    Notice,
    Paragraph,
    Part,
    Picture,
    SolverCell,
    Table,
    Tone,
)
from queenslab.reporting.pages.results import Results, open_disputes
from queenslab.reporting.pages.summary import first_few, in_dispute
from queenslab.reporting.scores.differences import differences
from queenslab.reporting.scores.endings import ending
from queenslab.reporting.scores.groups import InstanceRuns
from queenslab.reporting.scores.measures import Measure
from queenslab.reporting.scores.pairing import (
    AFTER,
    BEFORE,
    SIDES,
    PairedModel,
    answers,
    judge_together,
    on_side,
    paired_models,
    question,
)
from queenslab.reporting.scores.samples import DRIFT_BETWEEN, LEVEL_FACTOR, samples_of
from queenslab.reporting.scores.solvers import labelled
from queenslab.reporting.scores.verdicts import changes_of
from queenslab.runners.judge import Verdict
from queenslab.runners.store.records import Record

_MAX_ROWS = 100


class Changes:
    def __init__(
        self,
        before: Sequence[Record],
        after: Sequence[Record],
        measure: Measure,
        labels: Mapping[str, str],
    ) -> None:
        self.measure = measure
        self._judgement = judge_together(before, after)
        models = paired_models(before, after, measure, self._judgement)
        names = labelled([paired.model for paired in models], labels)
        self.by_label = {names[paired.model]: paired for paired in models}
        self._results = {BEFORE: Results(before, measure), AFTER: Results(after, measure)}
        self.styles = styles_for(self.by_label)
        self.differences = tuple(differences(models))
        self.found = tuple(changes_of(models))
        """Each model's change, in the order of `by_label`."""
        later = {on_side(run.model, AFTER): run.model for run in after}
        self.disqualified = tuple(sorted(later[x] for x in self._judgement.wrong if x in later))
        self._disputes = [
            (cross_check, dispute)
            for cross_check, dispute in open_disputes(self._judgement)
            if not later.keys().isdisjoint(dispute.models)
        ]

    @property
    def verdict(self) -> Verdict:
        """A wrong answer that both sides share is no change, but must not pass."""
        if self.disqualified or self._disputes or any(x.changed_answers for x in self.found):
            return Verdict.DISAGREE
        return self._results[AFTER].verdict

    @property
    def warnings(self) -> tuple[str, ...]:
        sides_of: dict[str, list[str]] = defaultdict(list)
        models = self.by_label.values()
        for side, results in self._results.items():
            with_partner = sum(len(pair.runs[side]) for paired in models for pair in paired.pairs)
            if alone := len(results.records) - with_partner:
                sides_of[f"Runs with no partner are left out: {alone:,}."].append(side)
            if lucky := sum(len(paired.solved_by_luck(side)) for paired in models):
                text = f"Solved on this side alone, perhaps by the machine's drift: {lucky:,}."
                sides_of[text].append(side)
            for warning in results.warnings:
                sides_of[warning].append(side)
        return tuple(
            f"{' and '.join(sides).capitalize()}: {text}" for text, sides in sides_of.items()
        )

    def __iter__(self) -> Iterator[Part]:
        yield from self._answers()
        yield from self._wrong_answers()
        if self.warnings:
            yield Notice("warning", "Compare these runs with care.", self.warnings)
        yield from self._solved_once(AFTER, "Newly solved")
        yield from self._solved_once(BEFORE, "No longer solved")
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
            [
                SolverCell(name),
                question(pair),
                *(_found(pair, side) for side in SIDES),
                " and ".join(paired.wrong_sides(pair)) or "cannot tell which",
            ]
            for name, paired in self.by_label.items()
            for pair in paired.changed
        ]
        pairs = (pair for paired in self.by_label.values() for pair in paired.pairs)
        twice = [pair for pair in pairs if answers(pair, BEFORE) and answers(pair, AFTER)]
        if rows:
            yield Notice("bad", f"{counted(len(rows), 'answer')} changed, so a side is wrong.")
            yield _listing(rows, "Proved wrong")
        elif twice:
            tone: Tone = "warning" if self.verdict is Verdict.DISAGREE else "good"
            yield Notice(tone, f"No answer changed, of the {len(twice):,} given both times.")
        else:
            text = "Cannot tell whether an answer changed: none was given both times."
            yield Notice("warning", text)

    def _wrong_answers(self) -> Iterator[Part]:
        for model in self.disqualified:
            text = f"{model} gave a wrong answer after, so it gets no verdict."
            yield Notice("bad", text, first_few(self._judgement.wrong[on_side(model, AFTER)]))
        if self._disputes:
            lines = [in_dispute(cross_check, dispute) for cross_check, dispute in self._disputes]
            yield Notice("bad", "These disputes prove no one model wrong.", first_few(lines))

    def _solved_once(self, side: str, title: str) -> Iterator[Part]:
        yield Heading(title)
        rows: list[list[Cell]] = []
        for name, paired in self.by_label.items():
            rows += [[*_cost_cells(name, pair), "no"] for pair in paired.solved_on_merit(side)]
            rows += [[*_cost_cells(name, pair), "yes"] for pair in paired.solved_by_luck(side)]
        yield _listing(rows, "May be the machine") if rows else Paragraph("None.")

    def _ratios(self) -> Iterator[Part]:
        yield Heading("Each model, after over before")
        rows: list[list[Cell]] = [
            [
                SolverCell(name),
                f"{change.verdict}: {change.reason}" if change.reason else change.verdict,
                "" if change.ratio is None else times(change.ratio),
                span(*map(times, change.interval)) if change.interval else "",
                _extremes(paired),
                samples_of(paired.timed, SIDES).describe() if paired.timed else "",
            ]
            for (name, paired), change in zip(self.by_label.items(), self.found, strict=True)
        ]
        bar = f"beyond a factor of {DRIFT_BETWEEN}" if self.measure.is_time else "on one side of 1"
        yield Table(
            f"The ratio of {self.measure.noun} is a geometric mean, over the puzzles that got"
            " the same answer both times. Under 1 is better. It makes a model better or worse if"
            f" its whole 95% interval is {bar}, and otherwise level if that is within a factor of"
            f" {LEVEL_FACTOR}.",
            ("Model", "Verdict", "Ratio", "Interval", "Range over puzzles", "Evidence"),
            rows,
            numeric=(2, 3, 4),
        )
        yield from self._scatters()

    def _scatters(self) -> Iterator[Part]:
        drawn = [name for name, paired in self.by_label.items() if paired.timed]
        if not drawn:
            return
        caption = (
            f"A point for each puzzle, up to {canvas.MAX_POINTS} of a model, and below the diagonal"
            " is better. A hollow one was unsolved on one side, and stands at its penalty."
        )
        for number, styles in enumerate(highlights(self.styles, drawn), start=1):
            own_styles = {name: styles[name] for name in drawn}
            draw = partial(before_and_after, self.by_label, self.measure, own_styles)
            file = "scatter" if number == 1 else f"scatter-{number}"
            yield Picture(file, "Before and after", caption, draw)


def _cost_cells(name: str, pair: InstanceRuns) -> list[Cell]:
    return [SolverCell(name), question(pair), _cost(pair, BEFORE), _cost(pair, AFTER)]


def _cost(pair: InstanceRuns, side: str) -> str:
    runs = pair.runs[side]
    if (median := pair.median(side)) < math.inf:
        text = pair.measure.text(median)
    else:
        text = some(sorted({ending(run) for run in runs if not run.answered}))
    answered = [run for run in runs if run.answered]
    if answered and len(answered) < len(runs):
        text += f"; {len(answered):,} of {len(runs):,} runs answered"
    return text


def _found(pair: InstanceRuns, side: str) -> str:
    """One side's answers, or what the runs that were cut short had found."""
    return some(answers(pair, side) or sorted(set(map(_so_far, pair.runs[side]))))


def _so_far(run: Record) -> str:
    if run.cost is not None:
        return f"{ending(run)} with a board of cost {run.cost:,}"
    if run.at_least:
        return f"{ending(run)} after {counted(run.at_least, 'solution')}"
    if run.bound is not None:
        return f"{ending(run)} with a bound of {run.bound:,}"
    return ending(run)


def _extremes(model: PairedModel) -> str:
    """A mean can hide the few puzzles that changed most."""
    least = model.measure.least
    ratios = [max(x.median(AFTER), least) / max(x.median(BEFORE), least) for x in model.timed]
    return span(times(min(ratios)), times(max(ratios))) if ratios else ""


def _listing(rows: Sequence[Sequence[Cell]], last_column: str) -> Table:
    caption = f"{len(rows):,} in all."
    if len(rows) > _MAX_ROWS:
        caption += " report.csv has the rest."
    return Table(caption, ("Model", "Question", "Before", "After", last_column), rows[:_MAX_ROWS])
