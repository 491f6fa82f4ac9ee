"""The parts of a report on two campaigns: answers first, then puzzles won and lost, then ratios."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from queenslab._util.text import counted, some, span, times
from queenslab.reporting.figures import canvas
from queenslab.reporting.figures.scatter import before_and_after
from queenslab.reporting.figures.styles import spotlights, styles_for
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
from queenslab.reporting.pages.score_tables import figures
from queenslab.reporting.pages.summary import first_few, in_dispute
from queenslab.reporting.scores.groups import InstanceRuns, ending
from queenslab.reporting.scores.measures import Measure
from queenslab.reporting.scores.pairing import (
    AFTER,
    BEFORE,
    SIDES,
    PairedModel,
    answers,
    differences,
    judge_together,
    on_side,
    paired_models,
    question,
)
from queenslab.reporting.scores.samples import DRIFT_BETWEEN, LEVEL, samples_of
from queenslab.reporting.scores.solvers import labelled, short_name
from queenslab.reporting.scores.verdicts import changes_of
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
        self._measure, self._judgement = measure, judge_together(before, after)
        models = paired_models(before, after, measure, self._judgement)
        names = labelled([each.model for each in models], labels)
        self._named = {names[each.model]: each for each in models}
        self._studies = {BEFORE: Results(before, measure), AFTER: Results(after, measure)}
        self.styles, self.differences = styles_for(self._named), tuple(differences(models))
        self.found = tuple(changes_of(models))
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
        return self._studies[AFTER].verdict

    @property
    def warnings(self) -> tuple[str, ...]:
        found: dict[str, list[str]] = defaultdict(list)
        models = self._named.values()
        for side, results in self._studies.items():
            paired = sum(len(pair.runs[side]) for each in models for pair in each.pairs)
            if alone := len(results.records) - paired:
                found[f"Runs with no partner are left out: {alone:,}."].append(side)
            if lucky := sum(len(each.by_luck(side)) for each in models):
                text = f"Solved on this side alone, perhaps by the machine's drift: {lucky:,}."
                found[text].append(side)
            for warning in results.warnings:
                found[warning].append(side)
        return tuple(f"{' and '.join(sides).capitalize()}: {x}" for x, sides in found.items())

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
                " and ".join(each.wrong_sides(pair)) or "cannot tell which",
            ]
            for name, each in self._named.items()
            for pair in each.changed
        ]
        pairs = (pair for each in self._named.values() for pair in each.pairs)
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
        for name, each in self._named.items():
            for pairs, doubt in (each.gained(side), "no"), (each.by_luck(side), "yes"):
                for pair in pairs:
                    costs = [_cost(pair, BEFORE), _cost(pair, AFTER)]
                    rows.append([SolverCell(name), question(pair), *costs, doubt])
        yield _listing(rows, "May be the machine") if rows else Paragraph("None.")

    def _ratios(self) -> Iterator[Part]:
        yield Heading("Each model, after over before")
        rows: list[list[Cell]] = [
            [
                SolverCell(name),
                f"{change.verdict}: {change.reason}" if change.reason else change.verdict,
                "" if change.ratio is None else times(change.ratio),
                span(*map(times, change.interval)) if change.interval else "",
                _extremes(each),
                samples_of(each.timed, SIDES).describe() if each.timed else "",
            ]
            for (name, each), change in zip(self._named.items(), self.found, strict=True)
        ]
        bar = f"beyond a factor of {DRIFT_BETWEEN}" if self._measure.is_time else "on one side of 1"
        yield Table(
            f"The ratio of {self._measure.noun} is a geometric mean, over the puzzles that got"
            " the same answer both times. Under 1 is better. It makes a model better or worse if"
            f" its whole 95% interval is {bar}, and otherwise level if that is within a factor of"
            f" {LEVEL}.",
            ("Model", "Verdict", "Ratio", "Interval", "Range over puzzles", "Evidence"),
            rows,
            numeric=(2, 3, 4),
        )
        yield from self._scatters()

    def _scatters(self) -> Iterator[Part]:
        drawn = [name for name, each in self._named.items() if each.timed]
        if not drawn:
            return
        caption = (
            f"A point for each puzzle, up to {canvas.MAX_POINTS} of a model, and below the diagonal"
            " is better. A hollow one was unsolved on one side, and stands at its penalty."
        )
        for number, styles in enumerate(spotlights(self.styles, drawn)):
            lit = {name: styles[name] for name in drawn}
            draw = partial(before_and_after, self._named, self._measure, lit)
            yield Picture(
                f"scatter-{number + 1}" if number else "scatter", "Before and after", caption, draw
            )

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
                    "changed": each.is_changed(pair),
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
                "verdict": each.verdict,
                "reason": each.reason,
            }

    def paper_table(self) -> Table:
        rows = [
            [
                short_name(name),
                each.verdict,
                figures(each.ratio),
                span(*map(figures, each.interval or (None, None))),
                f"{each.puzzles:,}",
            ]
            for name, each in zip(self._named, self.found, strict=True)
        ]
        caption = f"{self._measure.noun}, after over before"
        columns = "Model", "Verdict", "Ratio", "Interval", "Puzzles"
        return Table(caption, columns, rows, numeric=(2, 3, 4))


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
    """Its answers, or what the runs that were cut short had found."""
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
