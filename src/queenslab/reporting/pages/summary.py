"""The head of a report: whether everyone agreed, and who is first in each job."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from queenslab._util.text import counted, some
from queenslab.reporting.pages.document import Cell, Heading, Notice, Paragraph, Part, Table
from queenslab.reporting.pages.results import Results
from queenslab.reporting.scores.groups import Group, identity, task_name
from queenslab.reporting.scores.ranking import Score, is_ahead, ranking
from queenslab.reporting.scores.solvers import TEXTBOOK, short_name
from queenslab.runners.judge import Verdict

_MAX_DETAILS = 10


def title_of(results: Results) -> str:
    suites = sorted({record.suite for record in results.records if record.suite})
    return f"N-queens benchmark: {some(suites)}" if suites else "N-queens benchmark"


def summary(results: Results) -> Iterator[Part]:
    puzzles = {identity(record.puzzle) for record in results.records}
    yield Paragraph(
        f"{counted(len(results.records), 'run')} of"
        f" {counted(len(results.solver_names.models), 'model')}"
        f" on {counted(len(puzzles), 'puzzle')}."
    )
    yield from agreement(results)
    if results.warnings:
        yield Notice("warning", "Compare these runs with care.", results.warnings)
    yield from _first_places(results)


def _first_places(results: Results) -> Iterator[Part]:
    rows = []
    for group in results.groups:
        table = ranking(group.ranked, group.scored)
        textbook = [x for x in table if results.solver_names.kind(x.solver) == TEXTBOOK]
        apart = _first(results, group, textbook) if 1 < len(textbook) < len(table) else ["", ""]
        rows.append([group.title, *_first(results, group, table), *apart])
    columns = ["Job", "First", "Its lead", "First textbook approach", "Its lead"]
    width = 5 if any(row[3] for row in rows) else 3
    costs = "for best by the cost of the boards, " * any(x.task == "best" for x in results.groups)
    yield Heading("Who is first")
    yield Table(
        f"By puzzles solved, {costs}and then by PAR-2: the mean {results.measure.noun}, with a"
        " penalty for each unsolved run. A lead is clear if a paired test separates the first from"
        " the second.",
        columns[:width],
        [row[:width] for row in rows],
    )


def _first(results: Results, group: Group, table: Sequence[Score]) -> list[Cell]:
    if not (table and table[0].solved):
        return ["none solved" if table else "nothing to score", ""]
    first, lead = table[0], "no other model is ranked"
    for second in table[1:2]:
        words = "clear of" if is_ahead(first, second, group.scored) else "not separated from"
        lead = f"{words} {short_name(second.solver)}"
    solved = f"{first.solved:,} of {len(group.scored):,}, {results.measure.text(first.par2)}"
    return [replace(results.cell(first.solver), detail=solved), lead]


def _agreement_line(results: Results) -> str:
    counts, total = results.verdicts, results.verdicts.total()
    alone = counts[Verdict.UNCONFIRMED]
    rest = f" On {alone:,} more, fewer than two models answered." if alone else ""
    if results.verdict is Verdict.DISAGREE:
        return (
            f"Answers were wrong or in conflict on {counts[Verdict.DISAGREE]:,} of"
            f" {counted(total, 'question')}, and agreed on {counts[Verdict.AGREE]:,}.{rest}"
        )
    if results.verdict is Verdict.AGREE:
        agreed = counted(counts[Verdict.AGREE], "question")
        return f"All models that answered agreed, on {agreed}.{rest}"
    return "Nothing is confirmed: no question was answered by two different models."


def agreement(results: Results) -> Iterator[Notice]:
    line = _agreement_line(results)
    if results.verdict is not Verdict.DISAGREE:
        yield Notice("good" if results.verdict is Verdict.AGREE else "warning", line)
        return
    yield Notice("bad", line)
    for model, proofs in sorted(results.judgement.wrong.items()):
        text = f"{model} is disqualified for a wrong answer. It has no score and is in no figure."
        yield Notice("bad", text, _first_few(proofs))
    if results.open_disputes:
        lines = [
            f"{task_name(ruling.task, ruling.fundamental)} {ruling.puzzle.label}: {dispute.message}"
            for ruling, dispute in results.open_disputes
        ]
        text = "These disputes prove no one model wrong. The models in them are marked as disputed."
        yield Notice("bad", text, _first_few(lines))


def _first_few(lines: Sequence[str]) -> list[str]:
    rest = len(lines) - _MAX_DETAILS
    return [*lines[:_MAX_DETAILS], *([f"and {rest:,} more"] if rest > 0 else [])]
