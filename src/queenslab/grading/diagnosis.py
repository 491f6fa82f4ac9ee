"""Turns a model's attempts into findings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import attrgetter

from queenslab.checking.board import check_solution
from queenslab.core.puzzle import Columns
from queenslab.grading import evidence, mistakes
from queenslab.grading.attempts import Attempt, Attempts
from queenslab.grading.exam import expected, is_listed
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
InCommon = Callable[[Attempts, Attempts], Iterator[str]]


def diagnose(attempts: Attempts, code: StaticChecks) -> tuple[list[Finding], int]:
    """The findings, and how many puzzles were right. A wrong format costs one of them."""
    formats = list(_forgive_formats(attempts))
    others = [*_wrong_answers(attempts, code), *_incidents(attempts, code)]
    correct = sum(attempt.is_right for attempt in attempts)
    if formats and correct == len(attempts):
        words = f"the search is right apart from its format: {formats[0].message}"
        formats[0] = replace(formats[0], message=words)
    return formats + others, max(0, correct - bool(formats))


def _forgive_formats(attempts: Attempts) -> Iterator[Finding]:
    """Put each consistent difference of format right, so that what lies behind it is judged."""
    telling = sorted(attempts, key=lambda each: each.puzzle.n < 4)  # n=1 is a poor example.
    if shown := next((each for each in telling if each.misformatted), None):
        assert shown.misformatted
        words = f"its boards are not lists of columns, but like {shown.misformatted.example}"
        yield Finding("type", words, shown.puzzle, mistake="wrong-format")
    answered = [each for each in telling if each.boards]
    empty = [each for each in answered if each.puzzle.is_empty]  # A given may put a 0 in a board.
    if empty and all(map(_counts_from_one, empty)):
        puzzle, board = empty[0].puzzle, empty[0].boards[0]
        yield Finding(
            "invalid", "its columns run from 1 to n", puzzle, board, None, "counts-from-one"
        )
        for each in answered:
            each.boards = [tuple(column - 1 for column in board) for board in each.boards]
    nones = [each for each in attempts if any(map(_is_none, each.incidents))]
    if answered and nones:
        words = "it returns None in place of no boards"
        yield Finding("type", words, nones[0].puzzle, mistake="none-for-no-solution")
        for each in nones:
            each.incidents = [finding for finding in each.incidents if not _is_none(finding)]


def _counts_from_one(attempt: Attempt) -> bool:
    n = attempt.puzzle.n
    return all(len(board) == n == max(board) and min(board) == 1 for board in attempt.boards)


def _is_none(finding: Finding) -> bool:
    return finding.kind == "type" and finding.message.endswith("returned None")


def _incidents(attempts: Attempts, code: StaticChecks) -> Iterator[Finding]:
    """The first of each kind."""
    first: dict[Kind, Finding] = {}
    for attempt in attempts:
        for finding in attempt.incidents:
            first.setdefault(finding.kind, finding)
    for finding in sorted(first.values(), key=lambda finding: not finding.fails):
        mistake = None
        if _is_none(finding) and "print" in first and first["print"].puzzle:
            mistake = "prints-instead"
        elif finding.kind == "no-function" and code.has_class:
            mistake = "class-not-function"
        elif finding.kind == "exception" and finding.line in code.reads_input:
            mistake = "reads-input"
        yield replace(finding, mistake=mistake)


def _wrong_answers(attempts: Attempts, code: StaticChecks) -> Iterator[Finding]:
    checks: list[tuple[Kind, Pick, Words, Explain, InCommon | None]] = [
        ("invalid", _misshapen, _fault, mistakes.why_misshapen, None),
        ("invalid", _attacking, _fault, mistakes.why_attacking, evidence.of_attacks),
        ("invalid", _lacking_givens, _lost_given, mistakes.why_givens_are_lost, None),
        ("missing", _missing, _shortfall, mistakes.why_missing, evidence.of_missing),
        ("duplicate", attrgetter("repeated"), _repeats, mistakes.why_repeated, evidence.of_repeats),
        ("invalid", _changed, lambda *_: "this list changed after it was yielded", _shared, None),
    ]
    for kind, pick, words, explain, in_common in checks:
        if not (failed := [attempt for attempt in attempts if pick(attempt)]):
            continue
        mistake, line = explain(attempts, code)
        board = pick(failed[0])[0]
        sentences = [words(failed[0], board)]
        if in_common:
            sentences += in_common(failed, attempts)
        if mistake is None:
            sentences.append(evidence.extent(failed, attempts))
        shown = None if failed[0].found_none else board
        yield Finding(kind, ". ".join(sentences), failed[0].puzzle, shown, line, mistake)
        if mistake in _EXPLAINS_THE_REST:
            return


def _missing(attempt: Attempt) -> list[Columns]:
    return [()] if attempt.found_none else attempt.missing


def _misshapen(attempt: Attempt) -> list[Columns]:
    return [board for board in attempt.invalid if not fits(board, attempt.puzzle.n)]


def _attacking(attempt: Attempt) -> list[Columns]:
    n = attempt.puzzle.n
    return [board for board in attempt.invalid if fits(board, n) and any(mistakes.attacks(board))]


def _lacking_givens(attempt: Attempt) -> list[Columns]:
    n, givens = attempt.puzzle.n, set(attempt.puzzle.queens)
    return [each for each in attempt.invalid if fits(each, n) and givens - set(enumerate(each))]


def _changed(attempt: Attempt) -> list[Columns]:
    return attempt.boards if attempt.reused and attempt.reused.changed else []


def _shared(attempts: Attempts, code: StaticChecks) -> Diagnosis:
    return Diagnosis("shared-list")


def _fault(attempt: Attempt, board: Columns) -> str:
    return check_solution(attempt.puzzle, board).faults[0]


def _lost_given(attempt: Attempt, board: Columns) -> str:
    return check_solution(attempt.puzzle, board).faults[-1]


def _shortfall(attempt: Attempt, board: Columns) -> str:
    if not is_listed(attempt.puzzle):
        return "there is a solution, and it finds none"
    total = len(expected(attempt.puzzle))
    found = total - len(attempt.missing)
    return f"this solution is missing: it finds {found} of {total}"


def _repeats(attempt: Attempt, board: Columns) -> str:
    at_least = "at least " if attempt.overflowed else ""
    return f"this solution comes {at_least}{attempt.boards.count(board)} times"
