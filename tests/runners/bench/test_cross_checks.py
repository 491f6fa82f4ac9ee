import pytest

from queenslab.core.answers import Dispute, Outcome, Status, Task
from queenslab.core.puzzle import Puzzle
from queenslab.runners.bench.cross_checks import judge_records
from queenslab.runners.judge import Expected
from queenslab.runners.store.context import PuzzleInfo, this_environment
from queenslab.runners.store.records import Record

LOW, HIGH = (1, 3, 0, 2), (2, 0, 3, 1)
NONE, TWO = Expected(Status.IMPOSSIBLE), Expected(Status.SOLVED, 2)


def said(model, task, status="solved", outcome=Outcome.FINISHED, **fields):
    info = PuzzleInfo.of(Puzzle(4))
    return Record(
        puzzle=info,
        task=Task(task),
        model=model,
        environment=this_environment(),
        outcome=outcome,
        status=Status(status),
        **fields,
    )


def cut_short(model, task, **fields):
    return said(model, task, "unknown", Outcome.TIMEOUT, **fields)


CASES = {
    "any boards": ([said("a", "solve", solution=LOW), said("b", "solve", solution=HIGH)], "agree"),
    "a time-out": ([said("a", "solve", solution=LOW), cut_short("b", "solve")], "unconfirmed"),
    "skipped": (
        [said("a", "solve", "impossible"), said("b", "solve", "unknown", None)],
        "unconfirmed",
    ),
    "repeats": ([said("a", "count", count=2), said("a", "count", count=2)], "unconfirmed"),
    "a board": (
        [said("a", "solve", solution=LOW), said("b", "solve", "impossible")],
        "disagree",
        "b",
    ),
    "a large board": (
        [said("a", "solve", digest="1"), said("b", "solve", "impossible")],
        "disagree",
        "b",
    ),
    "not first": (
        [said("a", "first", solution=HIGH), said("b", "first", solution=LOW)],
        "disagree",
        "a",
    ),
    "large firsts": ([said("a", "first", digest="1"), said("b", "first", digest="2")], "disagree"),
    "two counts": ([said("a", "count", count=2), said("b", "count", count=3)], "disagree"),
    "past the count": (
        [said("a", "count", count=2), cut_short("b", "count", at_least=3)],
        "disagree",
    ),
    "itself": ([said("a", "count", count=2), said("a", "count", count=3)], "disagree", "a"),
    "the expected count": (
        [said("a", "count", count=2, expected=TWO), said("b", "count", count=3)],
        "disagree",
        "b",
    ),
    "the expected status": ([said("a", "solve", "impossible", expected=TWO)], "disagree", "a"),
    "a wrong expectation": ([said("a", "solve", solution=LOW, expected=NONE)], "disagree"),
    "another task's board": (
        [said("a", "count", "impossible", count=0), said("b", "solve", solution=LOW)],
        "disagree",
        "a",
    ),
    "an invalid board is no witness": (
        [
            said("a", "solve", faults=(Dispute(("a",), "invalid"),)),
            said("b", "solve", "impossible"),
        ],
        "disagree",
        "a",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_verdict_and_who_is_wrong(case):
    records, verdict, *wrong = CASES[case]
    judgement = judge_records(records)
    assert (judgement.cross_checks[0].verdict, list(judgement.wrong)) == (verdict, wrong)


def test_classes_are_not_compared_with_solutions():
    records = [said("a", "count", count=2), said("b", "count", count=1, fundamental=True)]
    assert [cross_check.verdict for cross_check in judge_records(records).cross_checks] == [
        "unconfirmed"
    ] * 2
