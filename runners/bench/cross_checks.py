"""Checks a campaign's runs against each other, for each puzzle and task."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from queenslab._util.codec import Plain
from queenslab.core.answers import Dispute, Status, Task
from queenslab.runners.judge import Verdict, judge
from queenslab.runners.store.context import PuzzleInfo
from queenslab.runners.store.records import Record
from queenslab.runners.tasks import TASKS


@dataclass(frozen=True)
class CrossCheck(Plain):
    """The judge's verdict on all the runs of one puzzle and task."""

    puzzle: PuzzleInfo
    task: Task
    fundamental: bool
    verdict: Verdict
    disputes: tuple[Dispute, ...]
    wrong: tuple[str, ...]
    """The models proved wrong here. Two counts that merely differ prove neither wrong."""


class CrossChecks(NamedTuple):
    cross_checks: tuple[CrossCheck, ...]
    """One for each distinct puzzle and task."""
    wrong: Mapping[str, tuple[str, ...]]
    """Each model that is provably wrong, with a line for each proof."""


def judge_records(records: Iterable[Record]) -> CrossChecks:
    """Put each puzzle and task before the judge, in linear time."""
    questions = defaultdict(list)
    witnesses: dict[str, Record] = {}
    for record in records:
        questions[record.puzzle.id, record.task, record.fundamental].append(record)
        has_board = record.status is Status.SOLVED and not TASKS[record.task].boards_from
        if has_board and not record.faults and record.puzzle.id not in witnesses:
            witnesses[record.puzzle.id] = record
    cross_checks = []
    wrong = defaultdict(list)
    for (puzzle_id, task, fundamental), asked in questions.items():
        expected = next((record.expected for record in reversed(asked) if record.expected), None)
        verdict, disputes = judge(asked, expected, witnesses.get(puzzle_id))
        puzzle = asked[0].puzzle
        for dispute, model in disputes.items():
            if model is not None:
                wrong[model].append(f"{task} {puzzle.label}: {dispute.message}")
        proved_wrong = tuple(filter(None, dict.fromkeys(disputes.values())))
        cross_checks.append(
            CrossCheck(puzzle, task, fundamental, verdict, tuple(disputes), proved_wrong)
        )
    return CrossChecks(
        tuple(cross_checks), {model: tuple(proofs) for model, proofs in wrong.items()}
    )
