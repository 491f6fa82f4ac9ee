"""The one judge: of an answer against its puzzle, against what is expected, and against others."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import permutations
from typing import Any, NamedTuple

from queenslab._util.codec import json_object, shared_fields
from queenslab._util.text import counted, short_repr
from queenslab.checking import published
from queenslab.checking.board import check_solution, is_solution
from queenslab.core.answers import Result, Status, Task
from queenslab.core.puzzle import Columns, Puzzle, Solution
from queenslab.runners.loading.spec import canonical_name
from queenslab.runners.tasks.job import INSPECTION, Job


class Verdict(StrEnum):
    AGREE = "agree"
    DISAGREE = "disagree"
    UNCONFIRMED = "unconfirmed"


@dataclass(frozen=True)
class Dispute:
    """Something wrong, the models that it concerns, and a board that proves it if one does."""

    models: tuple[str, ...]
    message: str
    board: Columns | None = None

    __repr__ = short_repr

    def to_json(self) -> dict[str, Any]:
        return json_object(self)


@dataclass(frozen=True)
class Expected:
    """What the suite says that the answer is."""

    status: Status
    count: int | None = None

    def to_json(self) -> dict[str, Any]:
        return json_object(self)


@dataclass(frozen=True)
class _Published(Expected):
    first: Columns | None = None


@dataclass(frozen=True)
class Claim:
    """What one run says of a puzzle, whether it has just ended or was read from a record."""

    model: str
    task: Task
    status: Status
    solution: Solution | None = None
    """None also for a board that was checked, but was too large to store."""
    count: int | None = None
    at_least: int | None = None
    digest: str | None = None
    faults: tuple[Dispute, ...] = ()
    answered_by: str | None = None

    @classmethod
    def of(cls, *sources: Any) -> Claim:
        """From a `Record`, or from a `Result` and then its `Run`."""
        return cls(**{k: v for each in sources for k, v in shared_fields(each, cls).items()})

    @property
    def answered(self) -> bool:
        return self.status is not Status.UNKNOWN

    @property
    def board(self) -> Columns | None:
        return None if self.solution is None else tuple(self.solution)

    @property
    def found(self) -> str:
        if self.count is None:
            return f"{self.model} found at least {counted(self.at_least or 0, 'solution')}"
        return f"{self.model} found {counted(self.count, 'solution')}"


class Judgement(NamedTuple):
    verdict: Verdict
    disputes: dict[Dispute, str | None]
    """Each with the model that it proves wrong. Two counts that merely differ prove neither."""


MissedBoard = Callable[[Claim, Claim], "Columns | None"]
"""A board that the first listed and the second did not, where the boards were kept."""


def invalid_board(puzzle: Puzzle, board: Solution, model: str) -> Dispute:
    fault = check_solution(puzzle, board).faults[0]
    return Dispute((model,), f"{model} returned an invalid board: {fault}", tuple(board))


def faults_of(job: Job, result: Result) -> Iterator[Dispute]:
    """What the checker and the published values hold against one answer."""
    n = job.puzzle.n
    if result.solution is not None and not is_solution(job.puzzle, result.solution):
        yield invalid_board(job.puzzle, result.solution, job.model)
    elif job.puzzle.is_empty:
        expected = _Published(
            Status.SOLVED if published.has_solution(n) else Status.IMPOSSIBLE,
            (published.FUNDAMENTAL if job.fundamental else published.SOLUTIONS).get(n),
            published.FIRST_SOLUTIONS.get(n),
        )
        yield from _against_expected(Claim.of(result, job), expected, n)


def judge(
    claims: Sequence[Claim],
    expected: Expected | None = None,
    witness: Claim | None = None,
    missed: MissedBoard = lambda one, other: None,
) -> Judgement:
    """Of one task on one puzzle. `witness` has a checked board of that puzzle, from any task."""
    disputes: dict[Dispute, str | None] = {f: each.model for each in claims for f in each.faults}
    distinct = _distinct(claims)
    named = set()
    for one, other in permutations(distinct, 2):
        pair = frozenset((one.model, other.model))
        # A run with a fault is no witness. It is accused again only to find a board against it.
        if pair in named or one.faults or any(f.board is not None for f in other.faults):
            continue
        for dispute, is_proof in _against_other(one, other, missed):
            if dispute.board or not other.faults:
                named.add(pair)
                disputes[dispute] = other.model if is_proof or len(pair) == 1 else None
    if witness and expected and expected.status is Status.IMPOSSIBLE:
        message = f"the suite expects no solution, but {witness.model} found one that checks"
        disputes[Dispute((witness.model,), message, witness.board)] = None
        expected = None
    proved_wrong = set(disputes.values())
    for claim in (each for each in distinct if each.model not in proved_wrong):
        if witness and claim.status is Status.IMPOSSIBLE:
            disputes[_denied(witness, claim)] = claim.model
        elif expected:
            disputes |= dict.fromkeys(_against_expected(claim, expected), claim.model)
    if disputes:
        return Judgement(Verdict.DISAGREE, disputes)
    # One solver under two names confirms nothing.
    solvers = {canonical_name(each.answered_by or each.model) for each in claims if each.answered}
    solvers.discard(INSPECTION)
    return Judgement(Verdict.AGREE if len(solvers) >= 2 else Verdict.UNCONFIRMED, {})


def _distinct(claims: Sequence[Claim]) -> list[Claim]:
    """A claim for each answer of each model; of those cut short, the one that got furthest."""
    kept: dict[object, Claim] = {}
    for claim in claims:
        board = None if claim.task is Task.SOLVE else (claim.board, claim.digest)
        answer = claim.model, claim.status, claim.count, board, claim.faults
        if answer not in kept or (claim.at_least or 0) > (kept[answer].at_least or 0):
            kept[answer] = claim
    return list(kept.values())


def _against_expected(claim: Claim, expected: Expected, n: int = 0) -> Iterator[Dispute]:
    model, total, is_published = claim.model, expected.count, isinstance(expected, _Published)
    first = expected.first if isinstance(expected, _Published) else None
    # Even a count that was cut short is wrong if it has passed the total.
    miscounts = total is not None and (
        claim.count not in (None, total) or (claim.at_least or 0) > total
    )
    if is_published and claim.status is Status.IMPOSSIBLE is not expected.status:
        yield Dispute((model,), f"{model} calls n={n} impossible, which it is not", first)
    elif miscounts and is_published:
        yield Dispute((model,), f"{claim.found}; the published number is {total:,}")
    elif miscounts:
        yield Dispute(
            (model,), f"{claim.found}; the suite expects {counted(total or 0, 'solution')}"
        )
    elif claim.answered and claim.status is not expected.status:
        yield Dispute(
            (model,), f"{model} calls it {claim.status}; the suite expects {expected.status}"
        )
    elif claim.task is Task.FIRST and first and claim.board not in (None, first):
        yield Dispute((model,), f"{model} did not find the published first solution", first)


def _against_other(one: Claim, other: Claim, missed: MissedBoard) -> Iterator[tuple[Dispute, bool]]:
    """What `one` has found that `other` denies, and whether a checked board proves it."""
    models = one.model, other.model
    if other.count is not None:
        board = missed(one, other)
        if (one.count or one.at_least or 0) > other.count:
            message = f"{one.found}, but {other.found}" + (", and misses this one" if board else "")
        elif one.count is None and board:
            message = f"{one.model} found this solution, which {other.model} misses"
        elif one.count == other.count and one.digest != other.digest:
            message = f"{one.model} and {other.model} list different solutions"
            message += f"; {other.model} misses this one" if board else ""
        else:
            return
        yield Dispute(models, message, board), board is not None
    elif one.status is not Status.SOLVED or not other.answered:
        return
    elif other.status is Status.IMPOSSIBLE:
        yield _denied(one, other), True
    elif one.task is not Task.FIRST:
        return
    elif not (one.board and other.board):
        if one.digest != other.digest:
            message = f"{one.model} and {other.model} give different first solutions"
            yield Dispute(models, message), False
    elif one.board < other.board:
        message = f"{one.model} found this solution, which comes before the first of {other.model}"
        yield Dispute(models, message, one.board), True


def _denied(witness: Claim, claim: Claim) -> Dispute:
    which = "this" if witness.solution else "a"
    message = f"{claim.model} calls it impossible, but {witness.model} found {which} solution"
    return Dispute((witness.model, claim.model), message, witness.board)
