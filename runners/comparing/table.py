"""A finished comparison, and how it reads as a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from queenslab._util.codec import Plain
from queenslab._util.text import counted, duration, html_table
from queenslab.core.answers import Dispute, Outcome, Result, Run, Task, short_answer
from queenslab.core.puzzle import Puzzle
from queenslab.core.theorems import impossible_by_theorem
from queenslab.runners.judge import Verdict
from queenslab.runners.tasks.job import INSPECTION

_MINOR_COUNTERS = ("propagations", "restarts", "units")


@dataclass(frozen=True)
class Timing:
    """Build plus solve seconds over one model's repeats. A run cut short counts as what it used."""

    model: str
    runs: int
    finished: int
    median: float
    fastest: float
    slowest: float


@dataclass(frozen=True)
class Comparison(Plain):
    puzzle: Puzzle
    task: Task
    verdict: Verdict
    runs: tuple[Run, ...]
    """Every run, repeats included, in the order that they ran."""
    disputes: tuple[Dispute, ...]
    shrunk: "Comparison | None" = None
    """If asked for: the comparison on the smallest puzzle found that shows a disagreement."""
    command: str | None = None
    """Of a shrunk comparison: the command line that repeats it."""

    def _repr_html_(self) -> str:
        title = f"{self.task} {self.puzzle.describe()}: {conclusion(self)}"
        proofs = (
            f"{each.message} {list(each.board[:200])}" if each.board else each.message
            for each in self.disputes
        )
        headings, *rows = table(self)
        return html_table(title, headings, rows, [*reasons(self), *proofs])

    @property
    def finished(self) -> int:
        """How many models gave an answer."""
        ran = (run for run in self.runs if run.answered_by != INSPECTION)
        return len({run.model for run in ran if run.answered})

    @property
    def timings(self) -> tuple[Timing, ...]:
        timings = []
        for model in dict.fromkeys(run.model for run in self.runs):
            results = [run for run in self.runs if run.model == model]
            totals = [result.seconds.total for result in results]
            finished = sum(result.answered for result in results)
            timings.append(
                Timing(model, len(totals), finished, median(totals), min(totals), max(totals))
            )
        return tuple(timings)


def table(comparison: Comparison, gap: str = " ") -> list[list[str]]:
    """The headings, and a row for each model. `gap` is where a cell may be broken."""
    is_repeated = len(comparison.runs) > len(comparison.timings)
    spreads = ["median", "spread"] if is_repeated else []
    rows = [["model", "answer", "build", "solve", *spreads, "memory", "effort"]]
    for timing in comparison.timings:
        runs = [run for run in comparison.runs if run.model == timing.model]
        shown = next((run for run in runs if run.answered), runs[0])
        measures = [
            duration(median(run.seconds.build for run in runs)),
            duration(median(run.seconds.solve for run in runs)),
        ]
        if is_repeated:
            measures.append(duration(timing.median))
            measures.append(f"{duration(timing.fastest)}{gap}to {duration(timing.slowest)}")
        measures.append(f"{max(run.peak_memory_mb or 0 for run in runs):.0f} MB")
        if shown.outcome is Outcome.UNSUPPORTED:
            measures = ["-"] * len(measures)
        effort = f",{gap}".join(_effort(shown)) or "-"
        rows.append([_name(shown, gap), _answer(shown, timing, gap), *measures, effort])
    return rows


def reasons(comparison: Comparison) -> Sequence[str]:
    """Why runs gave no answer, or needed no search, and what was noted of their files."""
    lines = (
        run.reason if run.answered else f"{run.model}: {run.reason}"
        for run in comparison.runs
        if run.reason
    )
    notes = (f"{run.model}: {run.note}" for run in comparison.runs if run.note)
    return list(dict.fromkeys([*lines, *notes]))


def conclusion(comparison: Comparison) -> str:
    finished = f"{comparison.finished} of {counted(len(comparison.timings), 'model')} finished"
    settled = {run.model for run in comparison.runs if run.answered_by == INSPECTION}
    theorem = impossible_by_theorem(comparison.puzzle)
    by_theorem = {run.model for run in comparison.runs if theorem and run.reason == theorem}
    cause = "a theorem settles it" if settled == by_theorem else "the givens settle it"
    if settled and not any(run.answered for run in comparison.runs if run.model not in settled):
        finished = f"{cause}, so no model ran"
        if len(settled) < len(comparison.timings):
            finished += " to an answer"
    elif settled:
        finished += f"; {len(settled)} did not run, since {cause}"
    elif comparison.verdict is Verdict.UNCONFIRMED and comparison.finished > 1:
        finished += ", but they are one solver under different names"
    return f"{comparison.verdict}: {finished}"


def _name(run: Run, gap: str) -> str:
    if run.answered_by in (None, run.model):
        return run.model
    return f"{run.model}{gap}({run.answered_by})"


def _answer(result: Result, timing: Timing, gap: str) -> str:
    if not result.answered:
        ending = "unknown" if result.outcome is Outcome.FINISHED else result.outcome.value
        return ending if result.cost is None else f"{ending}{gap}({result.cost:,} so far)"
    if timing.finished < timing.runs:
        return f"{short_answer(result)}{gap}({timing.finished} of {timing.runs} runs)"
    return short_answer(result)


def _effort(result: Result) -> list[str]:
    shown = sorted(result.effort.keys() - _MINOR_COUNTERS)
    return [f"{result.effort[name]:,} {name.replace('_', ' ')}" for name in shown]
