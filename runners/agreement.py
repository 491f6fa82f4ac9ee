"""Whether the runs on one puzzle agree."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import permutations

from queenslab.results import Status, Task
from queenslab.runners.timed_runs import Dispute, Listed, Run, claim


class Verdict(StrEnum):
    AGREE = "agree"
    DISAGREE = "disagree"
    UNCONFIRMED = "unconfirmed"


def finished_models(runs: Sequence[Run]) -> set[str]:
    return {run.model for run in runs if run.result.answered}


def verdict_of(runs: Sequence[Run], disputes: Sequence[Dispute]) -> Verdict:
    if disputes:
        return Verdict.DISAGREE
    return Verdict.AGREE if len(finished_models(runs)) >= 2 else Verdict.UNCONFIRMED


def find_disputes(runs: Sequence[Run], listed: Mapping[str, Listed]) -> tuple[Dispute, ...]:
    """Each run's own faults, then each mismatch. `listed` supplies boards that prove them."""
    found = [fault for run in runs for fault in run.faults]
    # A model that a board has already proved wrong is no witness against another.
    proven_wrong = {fault.models[0] for fault in found if fault.board is not None}
    answers = {_answer(run): run for run in runs if run.model not in proven_wrong}
    named: set[frozenset[str]] = set()
    for one, other in permutations(answers.values(), 2):
        for dispute in _against(one, other, listed):
            if frozenset(dispute.models) not in named:
                named.add(frozenset(dispute.models))
                found.append(dispute)
    return tuple({dispute.message: dispute for dispute in found}.values())


def _answer(run: Run) -> object:
    """Repeats with the same answer need comparing only once."""
    result = run.result
    board = tuple(result.solution or ()) if result.task is Task.FIRST else None
    return run.model, result.status, result.count, result.at_least, board, run.digest


def _against(one: Run, other: Run, listed: Mapping[str, Listed]) -> Iterator[Dispute]:
    """What `one` has found that `other`, which finished, denies."""
    ours, theirs, models = one.result, other.result, (one.model, other.model)
    if not theirs.answered:
        return
    if theirs.count is not None:
        board = None
        our_boards, their_boards = listed.get(one.model), listed.get(other.model)
        # The boards kept may be those of another repeat, which prove nothing against this one.
        if our_boards and their_boards and their_boards.digest() == other.digest:
            board = our_boards.one_missing_from(their_boards)
        if (ours.count or ours.at_least or 0) > theirs.count:
            message = f"{one.model} {claim(ours)}, but {other.model} {claim(theirs)}"
            yield Dispute(models, message + (", and misses this one" if board else ""), board)
        elif ours.count is None and board:
            message = f"{one.model} found this solution, which {other.model} misses"
            yield Dispute(models, message, board)
        elif ours.count == theirs.count and one.digest != other.digest:
            message = f"{one.model} and {other.model} list different solutions"
            yield Dispute(
                models, message + (f"; {other.model} misses this one" if board else ""), board
            )
    elif ours.status is not Status.SOLVED:
        return
    elif theirs.status is Status.IMPOSSIBLE:
        message = f"{other.model} calls it impossible, but {one.model} found this solution"
        yield Dispute(models, message, ours.solution)
    elif ours.task is not Task.FIRST:
        return
    elif not (ours.solution and theirs.solution):  # A saved run has only a large board's digest.
        if one.digest != other.digest:
            yield Dispute(models, f"{one.model} and {other.model} give different first solutions")
    elif tuple(ours.solution) < tuple(theirs.solution):
        message = f"{one.model} found this solution, which comes before the first of {other.model}"
        yield Dispute(models, message, ours.solution)
