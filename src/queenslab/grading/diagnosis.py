"""Turns a model's attempts into findings, each on the smallest puzzle that shows it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from queenslab._util.text import counted
from queenslab.checking.board import check_solution, cost_of, is_solution
from queenslab.core.answers import Task
from queenslab.core.puzzle import Columns
from queenslab.grading import mistakes
from queenslab.grading.attempts import Attempt, Attempts
from queenslab.grading.findings import Finding, Kind
from queenslab.grading.mistakes import Diagnosis, fits
from queenslab.grading.static_checks import StaticChecks

# After one of these, further counterexamples would only be its echoes.
_EXPLAINS_THE_REST = {
    *("shared-list", "kept-state"),
    *("swapped-givens", "late-binding-lambda", "forgotten-undo"),
}

Pick = Callable[[Attempt], list[Columns]]
Words = Callable[[Attempt, Columns], str]
Explain = Callable[[Attempts, StaticChecks], Diagnosis]


def diagnose(attempts: Attempts, code: StaticChecks) -> list[Finding]:
    first: dict[Kind, Finding] = {}
    for attempt in attempts:
        for finding in attempt.incidents:
            if not (finding.kind == "unsupported" and attempt.invalid):
                first.setdefault(finding.kind, finding)
    incidents = sorted(first.values(), key=lambda finding: not finding.fails)
    return [*_wrong_answers(attempts, code), *incidents]


def _wrong_answers(attempts: Attempts, code: StaticChecks) -> Iterator[Finding]:
    checks: list[tuple[Kind, Pick, Words, Explain]] = [
        ("invalid", _invalid(_is_misshapen), _fault, mistakes.why_misshapen),
        ("invalid", _invalid(_has_attacks), _fault, mistakes.why_attacking),
        ("invalid", _invalid(_lacks_givens), _lost_given, mistakes.why_givens_are_lost),
        ("invalid", _invalid(_breaks_another_rule), _fault, lambda *_: Diagnosis()),
        ("missing", lambda attempt: attempt.missing, _shortfall, mistakes.why_missing),
        ("duplicate", lambda attempt: attempt.repeated, _repeats, mistakes.why_repeated),
        ("invalid", _changed, lambda *_: "this list changed after it was yielded", _shared),
        ("count", _miscounted, _wrong_total, lambda *_: Diagnosis()),
    ]
    for kind, pick, words, explain in checks:
        if not (failed := [attempt for attempt in attempts if pick(attempt)]):
            continue
        mistake, line = explain(attempts, code) if failed[0].puzzle.is_classic else Diagnosis()
        board = pick(failed[0])[0]
        message = words(failed[0], board) + ("" if mistake else f". {_extent(failed, attempts)}")
        finding = Finding(kind, message, failed[0].puzzle, board, line, mistake)
        yield replace(finding, board=None) if kind == "count" else finding
        if mistake in _EXPLAINS_THE_REST:
            return


def _invalid(has_fault: Callable[[Attempt, Columns], bool]) -> Pick:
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
    """Where the boards behind a count are known, one of those is the better evidence."""
    return [()] if attempt.miscounts and not attempt.lists_all else []


def _shared(attempts: Attempts, code: StaticChecks) -> Diagnosis:
    return Diagnosis("shared-list")


def _fault(attempt: Attempt, board: Columns) -> str:
    if is_solution(attempt.puzzle, board):
        return "this board breaks the assignment's own rule"
    return check_solution(attempt.puzzle, board).faults[0]


def _lost_given(attempt: Attempt, board: Columns) -> str:
    return next(each for each in check_solution(attempt.puzzle, board).faults if "given" in each)


def _shortfall(attempt: Attempt, board: Columns) -> str:
    if attempt.question.task is Task.BEST and attempt.boards:
        costs = [cost_of(attempt.puzzle, each) for each in (board, attempt.boards[-1])]
        return f"this solution costs {costs[0]}, and its best {costs[1]}"
    if not attempt.lists_all:
        is_later = attempt.boards and attempt.question.task is Task.FIRST
        return f"it misses this solution, {'the first' if is_later else 'and finds none'}"
    total = attempt.question.count or 0
    return f"this solution is missing: it finds {total - len(attempt.missing)} of {total}"


def _repeats(attempt: Attempt, board: Columns) -> str:
    at_least = "at least " if attempt.overflowed else ""
    return f"this solution comes {at_least}{attempt.boards.count(board)} times"


def _wrong_total(attempt: Attempt, board: Columns) -> str:
    return f"it counts {attempt.count}, where there are {attempt.question.count:,}"


def _extent(failed: Attempts, attempts: Attempts) -> str:
    sizes = ", ".join(str(n) for n in dict.fromkeys(each.puzzle.n for each in failed))
    words = f"Seen on {len(failed)} of {counted(len(attempts), 'puzzle')}, at n={sizes}"
    return words + (", and only with givens" if all(each.puzzle.queens for each in failed) else "")
