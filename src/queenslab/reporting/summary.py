"""The head of a report: whether everyone agreed, and who wins where."""

from collections.abc import Iterable, Iterator, Sequence

from queenslab.reporting.document import Cell, Heading, Notice, Paragraph, Part, Table
from queenslab.reporting.groups import Group, InstanceRuns, identity, task_name
from queenslab.reporting.roster import CHOOSER, short_name
from queenslab.reporting.standings import (
    Standing,
    leaders,
    leaders_by_size,
    sign_test_of,
    standings,
    units_of,
)
from queenslab.reporting.study import Study
from queenslab.reporting.transitions import is_size_series
from queenslab.runners.agreement import Verdict
from queenslab.text import counted, some, span, times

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
    yield from agreement(study)
    if study.warnings:
        yield Notice("warning", "Compare these runs with care.", study.warnings)
    yield Heading("Who wins where")
    leagues = [(group, *each) for group in study.groups for each in _leagues(study, group)]
    yield Table(
        f"PAR-2 is the mean {study.measure.noun}, with a penalty for each unsolved run. A winner"
        " has the lowest, and is also ahead of every rival puzzle by puzzle. Otherwise the best are"
        " level, and the figures are for the first named. The ratio is the runner-up's PAR-2 over"
        " the winner's. The last column has a two-sided sign test.",
        (
            "Puzzles",
            "Among",
            "Winner",
            "Solved",
            "PAR-2",
            "Runner-up",
            "Ratio of PAR-2",
            "Ahead of it on",
        ),
        [_winner_row(study, *each) for each in leagues],
        numeric=(3, 4, 6),
    )
    if rows := [row for each in leagues for row in _size_rows(study, *each)]:
        caption = "The same at each size that was run."
        yield Table(caption, ("Puzzles", "Among", "n", "Winner"), rows, numeric=(2,))


def _leagues(study: Study, group: Group) -> Iterable[tuple[str, list[str]]]:
    """`auto` alone has nothing to win."""
    leagues = study.roster.leagues(group.ranked)
    if len(leagues) > 1 and len(leagues.get(CHOOSER, ())) == 1:
        del leagues[CHOOSER]
    return leagues.items()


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
    return "Nothing is confirmed: no question was answered by two different models."


def agreement(study: Study) -> Iterator[Notice]:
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


def _winner_row(study: Study, group: Group, kind: str, league: list[str]) -> list[Cell]:
    table = standings(league, group.scored)
    best = leaders(table, group.scored)
    row: list[Cell] = [f"{group.task}: {group.name}", kind]
    if not best:
        return [*row, "none solved" if table else "nothing to score", *[""] * 5]
    first, *rivals = sorted(table, key=lambda standing: standing.entrant != best[0])
    row += [_winner(study, best), f"{first.solved:,} of {len(first.medians):,}"]
    row.append(study.measure.text(first.par2))
    if not rivals:
        return [*row, "no rival", "", ""]
    second, least = rivals[0], study.measure.least
    ratio = times(max(second.par2, least) / max(first.par2, least))
    return [*row, study.cell(second.entrant), ratio, evidence(first, second, group.scored)]


def _winner(study: Study, best: Sequence[str]) -> Cell:
    if len(best) > 1:
        return f"level: {some(map(short_name, best), 4)}"
    return study.cell(best[0]) if best else "none solved"


def evidence(one: Standing, other: Standing, instances: Sequence[InstanceRuns]) -> str:
    result = sign_test_of(one, other, instances)
    units = counted(result.units, "puzzle" if len(units_of(instances)) == len(instances) else "set")
    p_value = "p < 0.001" if result.p_value < 0.001 else f"p = {result.p_value:.3f}"
    return f"{result.wins:,} of {units}, behind on {result.losses:,}; {p_value}"


def _size_rows(study: Study, group: Group, kind: str, league: list[str]) -> Iterator[list[Cell]]:
    if len(league) < 2 or not is_size_series(group):
        return
    stretches, puzzles = leaders_by_size(group, league), f"{group.task}: {group.name}"
    if len(stretches) > _MAX_STRETCHES:
        sizes = span(f"{stretches[0][1]:,}", f"{stretches[-1][2]:,}")
        yield [puzzles, kind, sizes, f"the lead changes {len(stretches) - 1:,} times"]
        return
    for best, low, high in stretches:
        yield [puzzles, kind, span(f"{low:,}", f"{high:,}"), _winner(study, best)]
