"""The one judge: of an answer against its puzzle, against what is expected, and against others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import permutations
from typing import NamedTuple

from queenslab._util.codec import Plain
from queenslab._util.text import counted
from queenslab.checking import published
from queenslab.checking.board import check_solution, cost_of, is_solution
from queenslab.core.answers import Answer, Dispute, Result, Status, Task
from queenslab.core.puzzle import Columns, Puzzle, Solution
from queenslab.runners.loading.spec import canonical_name
from queenslab.runners.tasks import TASKS
from queenslab.runners.tasks.best import beats_bound
from queenslab.runners.tasks.count import found
from queenslab.runners.tasks.definition import MissedBoard
from queenslab.runners.tasks.job import INSPECTION


class Verdict(StrEnum):
    AGREE = "agree"
    DISAGREE = "disagree"
    UNCONFIRMED = "unconfirmed"


@dataclass(frozen=True)
class Expected(Plain):
    """What the suite says that the answer is."""

    status: Status
    count: int | None = None


@dataclass(frozen=True)
class _Published(Expected):
    first: Columns | None = None


class Judgement(NamedTuple):
    verdict: Verdict
    disputes: dict[Dispute, str | None]
    """Each with the model that it proves wrong. Two counts that merely differ prove neither."""


def invalid_board(puzzle: Puzzle, board: Solution, model: str) -> Dispute:
    fault = check_solution(puzzle, board).faults[0]
    return Dispute((model,), f"{model} returned an invalid board: {fault}", tuple(board))


def faults_of(result: Result) -> Iterator[Dispute]:
    """What the checker and the published values hold against one answer."""
    puzzle, n = result.puzzle, result.puzzle.n
    if result.solution is not None and not is_solution(puzzle, result.solution):
        yield invalid_board(puzzle, result.solution, result.model)
    elif result.solution and result.cost not in (None, cost := _cost(result)):
        yield Dispute((result.model,), f"{result.model}'s board costs {cost}, not {result.cost}")
    elif result.cost is not None and beats_bound(result.cost, result):
        words = f"{result.model} claims a bound of {result.bound:,}, which its own board beats"
        yield Dispute((result.model,), words, result.solution)
    elif puzzle.is_bare and (exists := published.has_solution(n, puzzle.rules)) is not None:
        classes = published.FUNDAMENTAL if puzzle.is_empty else {}
        expected = _Published(
            Status.SOLVED if exists else Status.IMPOSSIBLE,
            (classes if result.fundamental else published.COUNTS[puzzle.rules]).get(n),
            published.FIRST_SOLUTIONS.get(n) if puzzle.is_empty else None,
        )
        yield from _against_expected(result, expected, n)


def _cost(result: Result) -> int | None:
    return None if result.cost is None else cost_of(result.puzzle, result.solution or ())


def judge(
    answers: Sequence[Answer],
    expected: Expected | None = None,
    witness: Answer | None = None,
    missed: MissedBoard = lambda one, other: None,
) -> Judgement:
    """Of one task on one puzzle. `witness` has a checked board of that puzzle, from any task."""
    disputes: dict[Dispute, str | None] = {f: each.model for each in answers for f in each.faults}
    distinct = _distinct(answers)
    named = set()
    for one, other in permutations(distinct, 2):
        pair = frozenset((one.model, other.model))
        # A faulty run accuses no one, and is accused again only with a board that shows its fault.
        if pair in named or one.faults or any(f.board is not None for f in other.faults):
            continue
        differs = TASKS[one.task].difference(one, other, missed)
        if differs and (differs.board or not other.faults):
            named.add(pair)
            dispute = Dispute((one.model, other.model), differs.message, differs.board)
            disputes[dispute] = other.model if differs.is_proof or len(pair) == 1 else None
    if witness and expected and expected.status is Status.IMPOSSIBLE:
        message = f"the suite expects no solution, but {witness.model} found one that checks"
        disputes[Dispute((witness.model,), message, witness.solution)] = None
        expected = None
    proved_wrong = set(disputes.values())
    for answer in (each for each in distinct if each.model not in proved_wrong):
        if witness and (denied := TASKS[Task.SOLVE].difference(witness, answer, missed)):
            disputes[Dispute((witness.model, answer.model), *denied[:2])] = answer.model
        elif expected:
            disputes |= dict.fromkeys(_against_expected(answer, expected), answer.model)
    if disputes:
        return Judgement(Verdict.DISAGREE, disputes)
    # One solver under two names confirms nothing.
    solvers = {canonical_name(each.answered_by or each.model) for each in answers if each.answered}
    solvers.discard(INSPECTION)
    return Judgement(Verdict.AGREE if len(solvers) >= 2 else Verdict.UNCONFIRMED, {})


def _distinct(answers: Sequence[Answer]) -> list[Answer]:
    """An answer for each answer of each model; of those cut short, the one that got furthest."""
    kept: dict[object, Answer] = {}
    for answer in answers:
        said = (
            answer.model,
            answer.status,
            answer.count,
            TASKS[answer.task].to_match(answer),
            answer.faults,
        )
        if said not in kept or (answer.at_least or 0) > (kept[said].at_least or 0):
            kept[said] = answer
    return list(kept.values())


def _against_expected(answer: Answer, expected: Expected, n: int = 0) -> Iterator[Dispute]:
    model, total, is_published = answer.model, expected.count, isinstance(expected, _Published)
    first = expected.first if isinstance(expected, _Published) else None
    # Even a count that was cut short is wrong if it has passed the total.
    miscounts = total is not None and (
        answer.count not in (None, total) or (answer.at_least or 0) > total
    )
    if is_published and answer.status is Status.IMPOSSIBLE is not expected.status:
        yield Dispute((model,), f"{model} calls n={n} impossible, which it is not", first)
    elif miscounts and is_published:
        yield Dispute((model,), f"{found(answer)}; the published number is {total:,}")
    elif miscounts:
        yield Dispute(
            (model,), f"{found(answer)}; the suite expects {counted(total or 0, 'solution')}"
        )
    elif answer.answered and answer.status is not expected.status:
        source = "the published answer is" if is_published else "the suite expects"
        yield Dispute((model,), f"{model} calls it {answer.status}; {source} {expected.status}")
    elif first and TASKS[answer.task].to_match(answer)[0] not in (None, first):
        yield Dispute((model,), f"{model} did not find the published first solution", first)
