"""Turns a model's attempts into findings, each on the smallest puzzle that shows it."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from queenslab.checking.board import check_solution, cost_of, is_solution
from queenslab.core.answers import Task
from queenslab.core.puzzle import Columns
from queenslab.grading import doubts, evidence, mistakes
from queenslab.grading.attempts import Attempt, Attempts
from queenslab.grading.findings import Finding, Kind
from queenslab.grading.mistakes import Diagnosis, fits
from queenslab.grading.static_checks import StaticChecks

# After one of these, further counterexamples would only be its echoes.
_EXPLAINS_THE_REST = {
    "shared-list",
    "kept-state",
    "swapped-givens",
    "late-binding-lambda",
    "forgotten-undo",
}
_NUMBERS_AND_PLURALS = re.compile(r"\d+|s\b")

PickBoards = Callable[[Attempt], list[Columns]]


class _Check(NamedTuple):
    """One way for answers to be wrong."""

    kind: Kind
    boards: PickBoards
    """Picks the boards of an attempt that show it."""
    describe: Callable[[Attempt, Columns], str]
    """Says what is wrong with one of those boards."""
    explain: Callable[[Attempts, StaticChecks], Diagnosis] | None = None
    """Names the likely mistake."""
    in_common: Callable[[Attempts, Attempts], Iterable[str]] | None = None
    """Says what the failures share. It is given the failed attempts, and then all."""


def diagnose(attempts: Attempts, code: StaticChecks) -> list[Finding]:
    incidents = _distinct_incidents(attempts)
    if doubt := doubts.not_understood(attempts):
        return [doubt, *incidents]
    findings = [*_wrong_answers(attempts, code), *incidents]
    doubt = doubts.not_its_fault(attempts)
    return [doubt, *findings] if doubt else findings


def _distinct_incidents(attempts: Attempts) -> list[Finding]:
    """The first of each kind, and then each note that differs in more than its numbers."""
    failures: dict[tuple[Kind, bool], Finding] = {}
    notes: dict[str, Finding] = {}
    for attempt in attempts:
        for finding in attempt.incidents:
            if finding.kind == "unsupported" and attempt.invalid:
                continue  # The invalid board says more.
            if finding.fails:
                failures.setdefault((finding.kind, finding.needs_look), finding)
            else:
                notes.setdefault(_NUMBERS_AND_PLURALS.sub("", finding.message), finding)
    return [*failures.values(), *notes.values()]


def _wrong_answers(attempts: Attempts, code: StaticChecks) -> Iterator[Finding]:
    for check in _checks():
        failed = [attempt for attempt in attempts if check.boards(attempt)]
        if not failed:
            continue
        smallest = failed[0]
        board = check.boards(smallest)[0]
        sentences = [check.describe(smallest, board)]
        diagnosis = Diagnosis()
        if smallest.puzzle.is_classic and check.in_common:
            sentences += check.in_common(failed, attempts)
        if smallest.puzzle.is_classic and check.explain:
            diagnosis = check.explain(attempts, code)
        if diagnosis.mistake is None:
            sentences.append(evidence.extent(failed, attempts))
        yield Finding(
            check.kind,
            ". ".join(sentences),
            smallest.puzzle,
            board=None if check.kind == "count" else board,
            line=diagnosis.line,
            mistake=diagnosis.mistake,
            call=smallest.call,
        )
        if diagnosis.mistake in _EXPLAINS_THE_REST:
            return


def _checks() -> list[_Check]:
    """In the order of their findings."""
    return [
        _Check(
            "invalid",
            boards=_invalid(_is_misshapen),
            describe=_first_fault,
            explain=mistakes.why_misshapen,
        ),
        _Check(
            "invalid",
            boards=_invalid(_has_attacks),
            describe=_first_fault,
            explain=mistakes.why_attacking,
            in_common=evidence.of_attacks,
        ),
        _Check(
            "invalid",
            boards=_invalid(_lacks_givens),
            describe=_lost_given,
            explain=mistakes.why_givens_are_lost,
        ),
        _Check("invalid", boards=_invalid(_breaks_another_rule), describe=_first_fault),
        _Check(
            "missing",
            boards=lambda attempt: attempt.missing,
            describe=_shortfall,
            explain=mistakes.why_missing,
            in_common=evidence.of_missing,
        ),
        _Check(
            "duplicate",
            boards=lambda attempt: attempt.repeated,
            describe=_repeats,
            explain=mistakes.why_repeated,
            in_common=evidence.of_repeats,
        ),
        _Check(
            "invalid",
            boards=_changed,
            describe=lambda attempt, board: "this list changed after it was yielded",
            explain=lambda attempts, code: Diagnosis("shared-list"),
        ),
        _Check("count", boards=_miscounted, describe=_wrong_total, explain=mistakes.why_miscounted),
    ]


def _invalid(has_fault: Callable[[Attempt, Columns], bool]) -> PickBoards:
    return lambda attempt: [board for board in attempt.invalid if has_fault(attempt, board)]


def _is_misshapen(attempt: Attempt, board: Columns) -> bool:
    return not fits(board, attempt.puzzle.n)


def _has_attacks(attempt: Attempt, board: Columns) -> bool:
    return fits(board, attempt.puzzle.n) and any(mistakes.attacks(board))


def _lacks_givens(attempt: Attempt, board: Columns) -> bool:
    return fits(board, attempt.puzzle.n) and any(board[r] != c for r, c in attempt.puzzle.queens)


def _breaks_another_rule(attempt: Attempt, board: Columns) -> bool:
    return not any(each(attempt, board) for each in (_is_misshapen, _has_attacks, _lacks_givens))


def _changed(attempt: Attempt) -> list[Columns]:
    return attempt.boards if attempt.reused and attempt.reused.changed else []


def _miscounted(attempt: Attempt) -> list[Columns]:
    """A wrong count has no board to show, so an empty one stands for it."""
    if attempt.lists_all:
        return []  # One of the boards behind the count is the better evidence.
    return [()] if attempt.miscounts else []


def _first_fault(attempt: Attempt, board: Columns) -> str:
    if is_solution(attempt.puzzle, board):
        return "this board breaks the assignment's own rule"
    return check_solution(attempt.puzzle, board).faults[0]


def _lost_given(attempt: Attempt, board: Columns) -> str:
    return next(each for each in check_solution(attempt.puzzle, board).faults if "given" in each)


def _shortfall(attempt: Attempt, board: Columns) -> str:
    if attempt.question.task is Task.BEST and attempt.boards:
        our_cost = cost_of(attempt.puzzle, board)
        its_cost = cost_of(attempt.puzzle, attempt.boards[-1])
        return f"this solution costs {our_cost}, and its best {its_cost}"
    if not attempt.lists_all and attempt.boards:
        return "it misses this solution, the first"
    if not attempt.lists_all:
        return "it gives up without a board, though there are solutions such as this one"
    total = attempt.question.count or 0
    return f"this solution is missing: it finds {total - len(attempt.missing)} of {total}"


def _repeats(attempt: Attempt, board: Columns) -> str:
    at_least = "at least " if attempt.overflowed else ""
    return f"this solution comes {at_least}{attempt.boards.count(board)} times"


def _wrong_total(attempt: Attempt, board: Columns) -> str:
    return f"it counts {attempt.count}, where there are {attempt.question.count:,}"
