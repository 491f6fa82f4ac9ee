"""The head of a report: whether everyone agreed, and who wins where."""

from collections.abc import Iterable, Iterator, Sequence

from queenslab._util.text import counted, some, span, times
from queenslab.reporting.pages.document import Cell, Heading, Notice, Paragraph, Part, Table
from queenslab.reporting.pages.results import Results
from queenslab.reporting.scores.groups import Group, InstanceRuns, identity, task_name
from queenslab.reporting.scores.ranking import (
    Score,
    leaders,
    leaders_by_size,
    ranking,
    sign_test_of,
    units_of,
)
from queenslab.reporting.scores.solvers import CHOOSER, short_name
from queenslab.reporting.scores.transitions import is_size_series
from queenslab.runners.judge import Verdict

_MAX_DETAILS = 10
_MAX_STRETCHES = 12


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
    yield Heading("Who wins where")
    categories = [
        (group, *each) for group in results.groups for each in _categories(results, group)
    ]
    yield Table(
        f"PAR-2 is the mean {results.measure.noun}, with a penalty for each unsolved run. A winner"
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
        [_winner_row(results, *each) for each in categories],
        numeric=(3, 4, 6),
    )
    if rows := [row for each in categories for row in _size_rows(results, *each)]:
        caption = "The same at each size that was run."
        yield Table(caption, ("Puzzles", "Among", "n", "Winner"), rows, numeric=(2,))


def _categories(results: Results, group: Group) -> Iterable[tuple[str, list[str]]]:
    """`auto` alone has nothing to win."""
    categories = results.solver_names.categories(group.ranked)
    if len(categories) > 1 and len(categories.get(CHOOSER, ())) == 1:
        del categories[CHOOSER]
    return categories.items()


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


def _winner_row(results: Results, group: Group, kind: str, category: list[str]) -> list[Cell]:
    table = ranking(category, group.scored)
    best = leaders(table, group.scored)
    row: list[Cell] = [f"{group.task}: {group.name}", kind]
    if not best:
        return [*row, "none solved" if table else "nothing to score", *[""] * 5]
    first, *rivals = sorted(table, key=lambda score: score.solver != best[0])
    row += [_winner(results, best), f"{first.solved:,} of {len(first.medians):,}"]
    row.append(results.measure.text(first.par2))
    if not rivals:
        return [*row, "no rival", "", ""]
    second, least = rivals[0], results.measure.least
    ratio = times(max(second.par2, least) / max(first.par2, least))
    return [*row, results.cell(second.solver), ratio, evidence(first, second, group.scored)]


def _winner(results: Results, best: Sequence[str]) -> Cell:
    if len(best) > 1:
        return f"level: {some(map(short_name, best), 4)}"
    return results.cell(best[0]) if best else "none solved"


def evidence(one: Score, other: Score, instances: Sequence[InstanceRuns]) -> str:
    result = sign_test_of(one, other, instances)
    units = counted(result.units, "puzzle" if len(units_of(instances)) == len(instances) else "set")
    p_value = "p < 0.001" if result.p_value < 0.001 else f"p = {result.p_value:.3f}"
    return f"{result.wins:,} of {units}, behind on {result.losses:,}; {p_value}"


def _size_rows(
    results: Results, group: Group, kind: str, category: list[str]
) -> Iterator[list[Cell]]:
    if len(category) < 2 or not is_size_series(group):
        return
    stretches, puzzles = leaders_by_size(group, category), f"{group.task}: {group.name}"
    if len(stretches) > _MAX_STRETCHES:
        sizes = span(f"{stretches[0][1]:,}", f"{stretches[-1][2]:,}")
        yield [puzzles, kind, sizes, f"the lead changes {len(stretches) - 1:,} times"]
        return
    for best, low, high in stretches:
        yield [puzzles, kind, span(f"{low:,}", f"{high:,}"), _winner(results, best)]
