"""Judges saved runs: whether the models agree on each puzzle, and which are provably wrong."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from queenslab.puzzle import Puzzle
from queenslab.results import Result, Status, Task
from queenslab.runners.agreement import Verdict, find_disputes, verdict_of
from queenslab.runners.store.context import Expected, PuzzleInfo
from queenslab.runners.store.records import Record
from queenslab.runners.timed_runs import Dispute, Run, claim
from queenslab.text import counted

_Charge = tuple[Dispute, str | None]
"""A dispute, and the model that it proves wrong if it proves any."""

_empty_board = lru_cache(maxsize=1024)(Puzzle)


@dataclass(frozen=True)
class Ruling:
    """The verdict on one puzzle and task."""

    puzzle: PuzzleInfo
    task: Task
    fundamental: bool
    verdict: Verdict
    disputes: tuple[Dispute, ...]
    wrong: tuple[str, ...]
    """The models proved wrong here. Two counts that merely differ prove neither wrong."""

    def to_json(self) -> dict[str, Any]:
        return {
            "puzzle": self.puzzle.to_json(),
            "task": self.task.value,
            "fundamental": self.fundamental,
            "verdict": self.verdict.value,
            "disputes": [dispute.to_json() for dispute in self.disputes],
            "wrong": list(self.wrong),
        }


@dataclass(frozen=True)
class Judgement:
    rulings: tuple[Ruling, ...]
    """One for each distinct puzzle and task."""
    wrong: Mapping[str, tuple[str, ...]]
    """Each model that is provably wrong, with a line for each proof."""


def judge(records: Iterable[Record]) -> Judgement:
    """Compare the answers with each other and with those expected, in linear time."""
    questions = defaultdict(list)
    solved: dict[str, Record] = {}
    for record in records:
        questions[record.puzzle.id, record.task, record.fundamental].append(record)
        if _has_checked_board(record):
            solved.setdefault(record.puzzle.id, record)
    rulings, wrong = [], defaultdict(list)
    for (identity, task, fundamental), asked in questions.items():
        puzzle, runs = asked[0].puzzle, [_as_run(record) for record in _distinct(asked)]
        charges = dict(_charges(asked, runs, solved.get(identity)))
        for dispute, model in charges.items():
            if model is not None:
                wrong[model].append(f"{task} {puzzle.label}: {dispute.message}")
        disputes = tuple(replace(dispute, board=dispute.board or None) for dispute in charges)
        guilty = tuple(dict.fromkeys(model for model in charges.values() if model is not None))
        verdict = verdict_of(runs, disputes)
        rulings.append(Ruling(puzzle, task, fundamental, verdict, disputes, guilty))
    return Judgement(tuple(rulings), {model: tuple(proofs) for model, proofs in wrong.items()})


def _has_checked_board(record: Record) -> bool:
    return record.status is Status.SOLVED and record.task is not Task.COUNT and not record.faults


def _distinct(records: Sequence[Record]) -> Iterable[Record]:
    """A record for each answer of each model; of those cut short, the one that got furthest."""
    kept = {}
    for record in sorted(records, key=lambda each: each.at_least or 0):
        board = None if record.task is Task.SOLVE else (record.solution, record.digest)
        kept[record.model, record.status, record.count, board, record.faults] = record
    return kept.values()


def _as_run(record: Record) -> Run:
    """Comparing runs needs neither the puzzle's squares nor a board that was too big to store."""
    has_board = record.status is Status.SOLVED and record.task in (Task.SOLVE, Task.FIRST)
    if has_board and record.solution is None:
        record = replace(record, solution=())
    return record.as_run(_empty_board(record.puzzle.n))


def _charges(
    asked: Sequence[Record], runs: Sequence[Run], solved: Record | None
) -> Iterator[_Charge]:
    charges: list[_Charge] = [(fault, run.model) for run in runs for fault in run.faults]
    sound = [run for run in runs if not run.faults]
    charges += [(each, _loser(each)) for each in find_disputes(sound, {})]
    yield from charges
    convicted = {model for _, model in charges}
    expected = next((record.expected for record in reversed(asked) if record.expected), None)
    if solved and expected and expected.status is Status.IMPOSSIBLE:
        message = f"the suite expects no solution, but {solved.model} found one that checks"
        yield Dispute((solved.model,), message, solved.solution), None
        expected = None
    for run in sound:
        if run.model in convicted:
            continue
        if solved and run.result.status is Status.IMPOSSIBLE:
            message = f"{run.model} calls it impossible, but {solved.model} found a solution"
            yield Dispute((solved.model, run.model), message, solved.solution), run.model
        elif expected and (mismatch := _against_expected(run.result, expected)):
            yield Dispute((run.model,), f"{run.model} {mismatch}"), run.model


def _loser(dispute: Dispute) -> str | None:
    """A checked board proves the second model wrong. So does contradicting itself."""
    witness, denier = dispute.models
    return denier if dispute.board is not None or witness == denier else None


def _against_expected(result: Result, expected: Expected) -> str | None:
    if expected.count is not None and result.task in (Task.COUNT, Task.LIST):
        if result.count not in (None, expected.count) or (result.at_least or 0) > expected.count:
            return f"{claim(result)}; the suite expects {counted(expected.count, 'solution')}"
    elif result.answered and result.status is not expected.status:
        return f"calls it {result.status}; the suite expects {expected.status}"
    return None
