"""The head of a report: whether everyone agreed, and who is first in each job."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from queenslab._util.text import counted, some
from queenslab.core.answers import Dispute, Task
from queenslab.reporting.pages.document import Cell, Heading, Notice, Paragraph, Part, Table
from queenslab.reporting.pages.results import Results
from queenslab.reporting.pages.tables import textbook_scores
from queenslab.reporting.scores.groups import grouped, puzzle_key, runs_of, task_name
from queenslab.reporting.scores.ranking import Score
from queenslab.reporting.scores.standings import Standings
from queenslab.runners.bench.cross_checks import CrossCheck
from queenslab.runners.judge import Verdict
from queenslab.runners.tasks.job import INSPECTION

_MAX_DETAILS = 10


def title_of(results: Results) -> str:
    suites = sorted({record.suite for record in results.records if record.suite})
    return f"N-queens benchmark: {some(suites)}" if suites else "N-queens benchmark"


def summary(results: Results) -> Iterator[Part]:
    puzzles = {puzzle_key(record.puzzle) for record in results.records}
    text = (
        f"{counted(len(results.records), 'run')} of"
        f" {counted(len(results.solver_names.models), 'model')}"
        f" on {counted(len(puzzles), 'puzzle')}."
    )
    if skipped := [record for record in results.records if record.skipped]:
        text += f" That counts {len(skipped):,} skipped after a limit was hit on a smaller board."
    yield Paragraph(text)
    yield from _agreement(results)
    if results.warnings:
        yield Notice("warning", "Compare these runs with care.", results.warnings)
    yield from _first_places(results)


def _first_places(results: Results) -> Iterator[Part]:
    rows = []
    for standings in results.standings:
        row = [standings.group.title, *_first(results, standings, standings.table)]
        textbook = textbook_scores(results, standings.table)
        has_other_kinds = len(textbook) < len(standings.table)
        if len(textbook) > 1 and has_other_kinds:
            row += _first(results, standings, textbook)
        rows.append(row)
    columns = ["Job", "First", "Against the second"]
    if any(len(row) > len(columns) for row in rows):
        columns += ["First textbook approach", "Against the next"]
    has_best = any(group.task == Task.BEST for group in results.groups)
    costs = "for best by the cost of the boards, " if has_best else ""
    yield Heading("Who is first")
    yield Table(
        f"By how much is solved, {costs}and then by PAR-2: the mean {results.measure.noun}, with a"
        " penalty for each unsolved run. Those figures are in brackets. The method, at the end,"
        " says when a lead is clear.",
        columns,
        [row + [""] * (len(columns) - len(row)) for row in rows],
    )


def _first(results: Results, standings: Standings, table: Sequence[Score]) -> list[Cell]:
    """Two cells: the first solver of this table, and how it stands against the second."""
    if not table:
        return ["nothing to score", ""]
    first = table[0]
    if first.answered:
        detail = f"{first.describe_solved()}; {results.measure.text(first.par2)}"
    elif costs := _costs_found(first.solver, standings):
        detail = f"no optimum proved; {costs}"
    else:
        return ["none solved", ""]
    cell = replace(results.cell(first.solver, standings.ran(first.solver)), detail=detail)
    if len(table) == 1:
        return [cell, "no other model is ranked"]
    return [cell, standings.lead(first.solver, table[1].solver).text]


def _costs_found(solver: str, standings: Standings) -> str | None:
    runs = runs_of(solver, standings.group.scored)
    costs = [run.cost for run in runs if run.cost is not None]
    if not costs:
        return None
    if len(runs) == 1:
        return f"cost {costs[0]:,}"
    return f"mean cost {fmean(costs):,.1f} in the {counted(len(costs), 'run')} with a board"


def _agreement_line(results: Results) -> str:
    counts = results.verdicts
    agreed = counts[Verdict.AGREE]
    unconfirmed = _unconfirmed(results)
    if results.verdict is Verdict.DISAGREE:
        return (
            f"Answers were wrong or in conflict on {counts[Verdict.DISAGREE]:,} of"
            f" {counted(counts.total(), 'question')}, and agreed on {agreed:,}.{unconfirmed}"
        )
    if results.verdict is Verdict.AGREE:
        return f"All models that answered agreed, on {counted(agreed, 'question')}.{unconfirmed}"
    return f"No model's answer is confirmed by another.{unconfirmed}"


def _unconfirmed(results: Results) -> str:
    """A sentence for each reason why a question has no two answers to compare."""
    answers = grouped(
        (run for run in results.records if run.answered),
        lambda run: (run.puzzle.id, run.task, run.fundamental),
    )
    reasons = Counter[str]()
    for cross_check in results.judgement.cross_checks:
        if cross_check.verdict is Verdict.UNCONFIRMED:
            runs = answers.get(
                (cross_check.puzzle.id, cross_check.task, cross_check.fundamental), []
            )
            if not runs:
                reasons["got no answer"] += 1
            elif all(run.answered_by == INSPECTION for run in runs):
                reasons["needed no search"] += 1
            elif len({run.model for run in runs}) > 1:
                reasons["got answers from one solver under several names"] += 1
            else:
                reasons["got an answer from one model only"] += 1
    return "".join(f" {counted(reasons[why], 'question')} {why}." for why in sorted(reasons))


def _agreement(results: Results) -> Iterator[Notice]:
    line = _agreement_line(results)
    if results.verdict is not Verdict.DISAGREE:
        yield Notice("good" if results.verdict is Verdict.AGREE else "warning", line)
        return
    yield Notice("bad", line)
    for model, proofs in sorted(results.judgement.wrong.items()):
        text = f"{model} is disqualified for a wrong answer. It has no score and is in no figure."
        yield Notice("bad", text, first_few(proofs))
    if results.open_disputes:
        lines = [in_dispute(cross_check, dispute) for cross_check, dispute in results.open_disputes]
        text = "These disputes prove no one model wrong. The models in them are marked as disputed."
        yield Notice("bad", text, first_few(lines))


def in_dispute(cross_check: CrossCheck, dispute: Dispute) -> str:
    task = task_name(cross_check.task, cross_check.fundamental)
    return f"{task} {cross_check.puzzle.label}: {dispute.message}"


def first_few(lines: Sequence[str]) -> list[str]:
    shown = list(lines[:_MAX_DETAILS])
    if len(lines) > len(shown):
        shown.append(f"and {len(lines) - len(shown):,} more")
    return shown
