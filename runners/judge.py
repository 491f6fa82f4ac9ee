"""The one judge: of an answer against its puzzle, against what is expected, and against others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import permutations
from typing import NamedTuple

from queenslab._util.codec import Plain
from queenslab._util.text import counted
from queenslab.checking import published
from queenslab.checking.board import check_solution, cost_of, is_solution
from queenslab.core.answers import Answer, Dispute, Result, Status, Task
from queenslab.core.puzzle import Puzzle, Solution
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


Disputes = dict[Dispute, str | None]
"""Each with the model that it proves wrong. Two counts that merely differ prove neither wrong."""


class Judgement(NamedTuple):
    verdict: Verdict
    disputes: Disputes


def invalid_board(puzzle: Puzzle, board: Solution, model: str) -> Dispute:
    fault = check_solution(puzzle, board).faults[0]
    return Dispute((model,), f"{model} returned an invalid board: {fault}", tuple(board))


def fault_of(result: Result) -> Dispute | None:
    """What the checker or the published values hold against one answer."""
    puzzle, model = result.puzzle, result.model
    if result.solution is not None and not is_solution(puzzle, result.solution):
        return invalid_board(puzzle, result.solution, model)
    if result.solution and result.cost is not None:
        true_cost = cost_of(puzzle, result.solution)
        if true_cost != result.cost:
            return Dispute((model,), f"{model}'s board costs {true_cost}, not {result.cost}")
    if result.cost is not None and beats_bound(result.cost, result):
        words = f"{model} claims a bound of {result.bound:,}, which its own board beats"
        return Dispute((model,), words, result.solution)
    return _against_published(result) if puzzle.is_bare else None


def judge(
    answers: Sequence[Answer],
    expected: Expected | None = None,
    witness: Answer | None = None,
    missed: MissedBoard = lambda one, other: None,
) -> Judgement:
    """Judge the answers to one task on one puzzle.

    `witness` has a checked board of that puzzle, from any task.
    """
    disputes: Disputes = {fault: answer.model for answer in answers for fault in answer.faults}
    distinct = _distinct(answers)
    disputes |= _between_answers(distinct, missed)
    if witness and expected and expected.status is Status.IMPOSSIBLE:
        message = f"the suite expects no solution, but {witness.model} found one that checks"
        disputes[Dispute((witness.model,), message, witness.solution)] = None
        expected = None
    proved_wrong = set(disputes.values())
    for answer in distinct:
        if answer.model in proved_wrong:
            continue
        denied = TASKS[Task.SOLVE].difference(witness, answer, missed) if witness else None
        if witness and denied:
            dispute = Dispute((witness.model, answer.model), denied.message, denied.board)
            disputes[dispute] = answer.model
        elif expected and (unexpected := _against_expected(answer, expected)):
            disputes[unexpected] = answer.model
    if disputes:
        return Judgement(Verdict.DISAGREE, disputes)
    # One solver under two names confirms nothing.
    solvers = {canonical_name(each.answered_by or each.model) for each in answers if each.answered}
    solvers.discard(INSPECTION)
    return Judgement(Verdict.AGREE if len(solvers) >= 2 else Verdict.UNCONFIRMED, {})


def _between_answers(answers: Sequence[Answer], missed: MissedBoard) -> Disputes:
    """Where one answer has found what another denies. Two models have at most one dispute."""
    disputes: Disputes = {}
    disputing_pairs = set()
    for one, other in permutations(answers, 2):
        pair = frozenset((one.model, other.model))
        # A faulty run accuses no one, and is accused again only with a board that shows its fault.
        is_already_shown_wrong = any(fault.board is not None for fault in other.faults)
        if pair in disputing_pairs or one.faults or is_already_shown_wrong:
            continue
        difference = TASKS[one.task].difference(one, other, missed)
        if difference is None or (other.faults and not difference.board):
            continue
        disputing_pairs.add(pair)
        dispute = Dispute((one.model, other.model), difference.message, difference.board)
        contradicts_itself = one.model == other.model
        disputes[dispute] = other.model if difference.is_proof or contradicts_itself else None
    return disputes


def _distinct(answers: Sequence[Answer]) -> list[Answer]:
    """Leave out repeats that say the same. Of those cut short, keep the one that got furthest."""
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


def _against_published(result: Result) -> Dispute | None:
    puzzle, model = result.puzzle, result.model
    has_solution = published.has_solution(puzzle.n, puzzle.rules)
    if has_solution is None:
        return None
    status = Status.SOLVED if has_solution else Status.IMPOSSIBLE
    total = _published_count(result)
    first = published.FIRST_SOLUTIONS.get(puzzle.n) if puzzle.is_empty else None
    if has_solution and result.status is Status.IMPOSSIBLE:
        return Dispute((model,), f"{model} calls n={puzzle.n} impossible, which it is not", first)
    if total is not None and _miscounts(result, total):
        return Dispute((model,), f"{found(result)}; the published number is {total:,}")
    if result.answered and result.status is not status:
        words = f"{model} calls it {result.status}; the published answer is {status}"
        return Dispute((model,), words)
    if first and TASKS[result.task].to_match(result).board not in (None, first):
        return Dispute((model,), f"{model} did not find the published first solution", first)
    return None


def _published_count(result: Result) -> int | None:
    puzzle = result.puzzle
    if not result.fundamental:
        return published.COUNTS[puzzle.rules].get(puzzle.n)
    return published.FUNDAMENTAL.get(puzzle.n) if puzzle.is_empty else None


def _against_expected(answer: Answer, expected: Expected) -> Dispute | None:
    model = answer.model
    if expected.count is not None and _miscounts(answer, expected.count):
        total = counted(expected.count, "solution")
        return Dispute((model,), f"{found(answer)}; the suite expects {total}")
    if answer.answered and answer.status is not expected.status:
        words = f"{model} calls it {answer.status}; the suite expects {expected.status}"
        return Dispute((model,), words)
    return None


def _miscounts(answer: Answer, total: int) -> bool:
    """Even a count that was cut short is wrong if it has passed the total."""
    has_another_total = answer.count is not None and answer.count != total
    return has_another_total or (answer.at_least or 0) > total
