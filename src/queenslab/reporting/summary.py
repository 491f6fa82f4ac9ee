"""The head of a report: whether everyone agreed, and who wins where."""

from collections.abc import Iterator, Sequence

from queenslab.reporting.document import EntrantCell, Heading, Notice, Paragraph, Part, Table
from queenslab.reporting.groups import Group, identity, task_name
from queenslab.reporting.standings import Standing, leaders_by_size, sign_test_of, standings
from queenslab.reporting.study import Study
from queenslab.reporting.transitions import is_size_series
from queenslab.runners.agreement import Verdict
from queenslab.text import counted, precise_duration, some, span, three_figures

_MAX_DETAILS = 10
_MAX_STRETCHES = 12


def title_of(study: Study) -> str:
    suites = sorted({record.suite for record in study.records if record.suite})
    return f"N-queens benchmark: {some(suites)}" if suites else "N-queens benchmark"


def summary(study: Study) -> Iterator[Part]:
    puzzles = {identity(record.puzzle) for record in study.records}
    yield Paragraph(
        f"{counted(len(study.records), 'run')} of {counted(len(study.roster.models), 'model')}"
        f" on {counted(len(puzzles), 'puzzle')}."
    )
    yield from _agreement(study)
    if study.warnings:
        yield Notice("warning", "Compare these timings with care.", study.warnings)
    yield Heading("Who wins where")
    yield Table(
        "The winner has the lowest mean PAR-2: its mean time, with each unsolved run counted as"
        " twice the time limit. The last column says how often it beat the runner-up, with a"
        " two-sided sign test: where p is above 0.05, it is not shown to do so as a rule.",
        (
            "Task",
            "Puzzles",
            "Winner",
            "Solved",
            "PAR-2",
            "Runner-up",
            "Its PAR-2",
            "Winner ahead on",
        ),
        [_winner_row(study, group) for group in study.groups],
        numeric=(3, 4, 6, 7),
    )
    if rows := [row for group in study.groups for row in _size_rows(study, group)]:
        yield Table(
            "The model with the lowest PAR-2 at each size that was run.",
            ("Task", "Puzzles", "n", "Winner"),
            rows,
            numeric=(2,),
        )


def _agreement_line(study: Study) -> str:
    counts, total = study.verdicts, study.verdicts.total()
    alone = counts[Verdict.UNCONFIRMED]
    rest = f" On {alone:,} more, fewer than two models answered." if alone else ""
    if study.verdict is Verdict.DISAGREE:
        return (
            f"Answers were wrong or in conflict on {counts[Verdict.DISAGREE]:,} of"
            f" {counted(total, 'question')}, and agreed on {counts[Verdict.AGREE]:,}.{rest}"
        )
    if study.verdict is Verdict.AGREE:
        agreed = counted(counts[Verdict.AGREE], "question")
        return f"All models that answered agreed, on {agreed}.{rest}"
    return "Nothing is confirmed: no question was answered by two models."


def _agreement(study: Study) -> Iterator[Notice]:
    line = _agreement_line(study)
    if study.verdict is not Verdict.DISAGREE:
        yield Notice("good" if study.verdict is Verdict.AGREE else "warning", line)
        return
    yield Notice("bad", line)
    for model, proofs in sorted(study.judgement.wrong.items()):
        text = f"{model} is disqualified for a wrong answer. It has no score and is in no figure."
        yield Notice("bad", text, _first_few(proofs))
    if study.open_disputes:
        lines = [
            f"{task_name(ruling.task, ruling.fundamental)} {ruling.puzzle.label}: {dispute.message}"
            for ruling, dispute in study.open_disputes
        ]
        text = "These disputes prove no one model wrong. The models in them are marked as disputed."
        yield Notice("bad", text, _first_few(lines))


def _first_few(lines: Sequence[str]) -> list[str]:
    rest = len(lines) - _MAX_DETAILS
    return [*lines[:_MAX_DETAILS], *([f"and {rest:,} more"] if rest > 0 else [])]


def _winner_row(study: Study, group: Group) -> list[str | EntrantCell]:
    table = standings(group.ranked, group.scored)
    row: list[str | EntrantCell] = [group.task, group.name]
    if not any(standing.solved for standing in table):
        return [*row, "none solved" if table else "nothing to score", *[""] * 5]
    best = table[0]
    row += [study.cell(best.entrant), f"{best.solved:,} of {len(best.times):,}"]
    row.append(precise_duration(best.par2))
    if len(table) == 1:
        return [*row, "no rival", "", ""]
    second = table[1]
    margin = f"{three_figures(second.par2 / best.par2)}\N{MULTIPLICATION SIGN}"
    margin = "tied" if second.par2 == best.par2 else margin
    return [*row, study.cell(second.entrant), margin, _evidence(best, second, group)]


def _evidence(best: Standing, second: Standing, group: Group) -> str:
    result = sign_test_of(best, second, group.scored)
    units = counted(result.units, "puzzle" if result.units == len(group.scored) else "set")
    p_value = "p < 0.001" if result.p_value < 0.001 else f"p = {result.p_value:.3f}"
    return f"{result.wins:,} of {units}, {p_value}"


def _size_rows(study: Study, group: Group) -> Iterator[list[str | EntrantCell]]:
    if len(group.ranked) < 2 or not is_size_series(group):
        return
    stretches = leaders_by_size(group)
    if len(stretches) > _MAX_STRETCHES:
        sizes = span(f"{stretches[0][1]:,}", f"{stretches[-1][2]:,}")
        yield [group.task, group.name, sizes, f"the lead changes {len(stretches) - 1:,} times"]
        return
    for leader, low, high in stretches:
        winner = "none solved" if leader is None else study.cell(leader)
        yield [group.task, group.name, span(f"{low:,}", f"{high:,}"), winner]
