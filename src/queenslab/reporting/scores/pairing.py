"""Pairs the runs of two campaigns, and finds the answers that changed between them.

A pair is an `InstanceRuns` of one model, in which the two sides stand where solvers would.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from queenslab._util.text import counted
from queenslab.core.answers import Outcome, Task
from queenslab.reporting.scores.groups import (
    InstanceRuns,
    PuzzleKey,
    grouped,
    in_order,
    penalty_rule,
    puzzle_key,
    runs_of,
    task_name,
)
from queenslab.reporting.scores.measures import Measure
from queenslab.reporting.scores.warnings import is_starved
from queenslab.runners.bench.cross_checks import CrossCheck, CrossChecks, judge_records
from queenslab.runners.store.records import Record
from queenslab.runners.tasks import TASKS

BEFORE, AFTER = "before", "after"
SIDES = BEFORE, AFTER

_NEAR_THE_LIMIT = 2
"""A time-out may be bad luck if it had less than this many times what the other side needed."""


def on_side(model: str, side: str) -> str:
    return f"{model} ({side})"


def judge_together(before: Sequence[Record], after: Sequence[Record]) -> CrossChecks:
    """What any run of one campaign found, even one that was cut short, may refute the other."""

    def renamed(run: Record, side: str) -> Record:
        name = on_side(run.model, side)
        faults = tuple(
            replace(x, models=(name,), message=x.message.replace(run.model, name, 1))
            for x in run.faults
        )
        # The later suite may have dropped an expected answer because it was wrong.
        expected = run.expected if side == AFTER else None
        return replace(run, model=name, faults=faults, expected=expected)

    return judge_records(
        [*(renamed(run, BEFORE) for run in before), *(renamed(run, AFTER) for run in after)]
    )


def question(pair: InstanceRuns) -> str:
    run = pair.runs[BEFORE][0]
    return f"{task_name(run.task, run.fundamental)} {pair.puzzle.label}"


def answers(pair: InstanceRuns, side: str) -> list[str]:
    """One side's distinct answers. For `solve`, any board that checks is as good as another."""
    return sorted({_answer(run) for run in pair.runs[side] if run.answered})


def _answer(run: Record) -> str:
    board, digest = TASKS[run.task].to_match(run)
    if run.cost is not None:
        text = f"cost {run.cost:,}"
    elif board:
        text = " ".join(map(str, board))
    else:
        text = run.status.value if run.count is None else counted(run.count, "solution")
        if digest and run.task is not Task.BEST:
            text += f", digest {digest[:8]}"
    return f"{text}, which fails the checks" if run.faults else text


@dataclass(frozen=True)
class PairedModel:
    """One model's questions that both campaigns asked, each with its runs before and after."""

    model: str
    pairs: Sequence[InstanceRuns]
    cross_checks: Mapping[tuple[str, Task, bool], CrossCheck]
    """On both campaigns together."""
    is_wrong_after: bool

    @property
    def measure(self) -> Measure:
        return self.pairs[0].measure

    def wrong_sides(self, pair: InstanceRuns) -> list[str]:
        """The sides whose answer is proved wrong."""
        return [
            side for side in SIDES if on_side(self.model, side) in self._cross_check(pair).wrong
        ]

    def _cross_check(self, pair: InstanceRuns) -> CrossCheck:
        run = pair.runs[BEFORE][0]
        return self.cross_checks[pair.puzzle.id, run.task, run.fundamental]

    def is_changed(self, pair: InstanceRuns) -> bool:
        """Whether the answers differ, or what one side found on its way refutes the other."""
        old, new = answers(pair, BEFORE), answers(pair, AFTER)
        if old and new and old != new:
            return True
        both = {on_side(self.model, side) for side in SIDES}
        return any(set(dispute.models) == both for dispute in self._cross_check(pair).disputes)

    @cached_property
    def changed(self) -> list[InstanceRuns]:
        return list(filter(self.is_changed, self.pairs))

    @cached_property
    def sound(self) -> list[InstanceRuns]:
        """The pairs with no changed or wrong answer. Only these are solved, lost or timed."""
        return [x for x in self.pairs if not self.is_changed(x) and not self.wrong_sides(x)]

    @cached_property
    def timed(self) -> list[InstanceRuns]:
        """The pairs that were solved both times, if the model records the measure."""
        if not self.has_measure:
            return []
        return [pair for pair in self.sound if all(_is_solved(pair, side) for side in SIDES)]

    @cached_property
    def has_measure(self) -> bool:
        return all(self.measure.is_recorded_by(runs_of(side, self.pairs)) for side in SIDES)

    def solved_only(self, side: str) -> list[InstanceRuns]:
        return [x for x in self.sound if _is_solved(x, side) and not _is_solved(x, _other(side))]

    def solved_by_luck(self, side: str) -> list[InstanceRuns]:
        """The pairs that only this side solved, where the machine may be why."""
        once = self.solved_only(side)
        unlucky = [pair for pair in once if _is_unlucky(pair, side)]
        # After a time-out, the rest of its series is skipped.
        skipped = [
            pair
            for pair in once
            if all(run.skipped for run in pair.runs[_other(side)])
            and any(_is_earlier_in_series(each, pair) for each in unlucky)
        ]
        return unlucky + skipped

    def solved_on_merit(self, side: str) -> list[InstanceRuns]:
        """The pairs that only this side solved, unless the machine may be why."""
        lucky = set(map(id, self.solved_by_luck(side)))
        return [pair for pair in self.solved_only(side) if id(pair) not in lucky]


def _is_solved(pair: InstanceRuns, side: str) -> bool:
    return pair.median(side) < math.inf


def _other(side: str) -> str:
    return BEFORE if side == AFTER else AFTER


def _is_unlucky(pair: InstanceRuns, solved_by: str) -> bool:
    """Whether the other side timed out for want of a core, or on a puzzle near the limit."""
    solved = max(pair.runs[solved_by], key=lambda run: run.answered)
    for run in pair.runs[_other(solved_by)]:
        is_near = run.seconds.cpu < _NEAR_THE_LIMIT * solved.seconds.cpu
        is_alike = run.limits == solved.limits
        if is_starved(run) or (run.outcome is Outcome.TIMEOUT and is_near and is_alike):
            return True
    return False


def _is_earlier_in_series(one: InstanceRuns, other: InstanceRuns) -> bool:
    def series(pair: InstanceRuns) -> tuple[object, ...]:
        run = pair.runs[BEFORE][0]
        return run.task, run.fundamental, pair.puzzle.group, pair.puzzle.seed

    return series(one) == series(other) and one.puzzle.n < other.puzzle.n


def paired_models(
    before: Sequence[Record], after: Sequence[Record], measure: Measure, judgement: CrossChecks
) -> list[PairedModel]:
    """The `judgement` is that of `judge_together`."""
    penalty = penalty_rule([*before, *after], measure)

    def what_was_run(run: Record) -> tuple[str, Task, bool, PuzzleKey]:
        return run.model, run.task, run.fundamental, puzzle_key(run.puzzle)

    old = grouped(in_order(before), what_was_run)
    new = grouped(in_order(after), what_was_run)
    pairs = [
        InstanceRuns(
            new[key][0].puzzle,
            {BEFORE: old[key], AFTER: new[key]},
            penalty([*old[key], *new[key]]),
            measure,
        )
        for key in sorted(old.keys() & new.keys())
    ]
    cross_checks = {(x.puzzle.id, x.task, x.fundamental): x for x in judgement.cross_checks}
    return [
        PairedModel(model, own, cross_checks, on_side(model, AFTER) in judgement.wrong)
        for model, own in grouped(pairs, lambda pair: pair.runs[AFTER][0].model).items()
    ]
