"""Checks someone's own model file, and says what is wrong with it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from queenslab.checker import check_solution
from queenslab.codec import json_object
from queenslab.errors import InputError, require_one_of
from queenslab.models.registry import TEACHING_MODELS
from queenslab.puzzle import Columns
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.timed_runs import DEFAULT_SECONDS
from queenslab.saving import in_use
from queenslab.teaching import mistakes
from queenslab.teaching.attempts import MAX_BOARDS, Attempt, attempt_all, expected, grading_puzzles
from queenslab.teaching.findings import Finding, Kind
from queenslab.teaching.mistakes import Attempts, Diagnosis, fits
from queenslab.teaching.source import MAX_SOURCE_BYTES
from queenslab.teaching.static_checks import StaticChecks, static_checks
from queenslab.text import counted

GRADING_MEMORY_MB = 1024.0
# After one of these, further counterexamples would only be its echoes.
_EXPLAINS_THE_REST = {
    *("counts-from-one", "shared-list", "kept-state"),
    *("swapped-givens", "late-binding-lambda", "forgotten-undo"),
}

Pick = Callable[[Attempt], list[Columns]]
Words = Callable[[Attempt, Columns], str]
Explain = Callable[[Attempts, StaticChecks], Diagnosis]


@dataclass(frozen=True)
class Grade:
    file: str
    findings: tuple[Finding, ...]
    correct: int
    """How many puzzles it answered rightly."""
    tried: int
    """Fewer than `puzzles` if it did not load, broke a limit, or poured out boards."""
    puzzles: int

    @property
    def passed(self) -> bool:
        return self.correct == self.puzzles

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.mistake for each in self.findings if each.mistake))

    def to_json(self) -> dict[str, Any]:
        return json_object(self, "file", "passed", "correct", "tried", "puzzles", "findings")


def grade(
    file: str | PathLike[str],
    *,
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = GRADING_MEMORY_MB,
) -> Grade:
    """Try the file's `solutions(n, queens)` on small puzzles, each within the time limit.

    The file runs in a child process with all your rights. That contains accidents, but it is no
    sandbox.
    """
    path, limits = model_path(file), Limits(time_limit, memory_limit)
    with path.open("rb") as opened:
        code = static_checks(opened.read(MAX_SOURCE_BYTES))
    attempts = attempt_all(path, limits)
    findings = _with_prints_explained([*_wrong_answers(attempts, code), *_incidents(attempts)])
    correct = sum(attempt.is_right for attempt in attempts)
    return Grade(str(file), tuple(findings), correct, len(attempts), len(grading_puzzles()))


def starter(name: str) -> str:
    """A model file to fill in, for cpsat, csp, sat or backtrack."""
    require_one_of("starter", name, TEACHING_MODELS)
    folder = files("queenslab.teaching") / "templates"
    parts = ("starter-head.txt", f"starter-{name}.txt")
    return "\n".join((folder / part).read_text("utf-8") for part in parts)


def model_path(file: str | PathLike[str]) -> Path:
    path = Path(file)
    if not path.is_file():
        raise InputError(f"model file {str(file)!r} does not exist")
    if path.suffix != ".py":
        raise InputError(f"{str(file)!r} is not a model file: its name must end in .py")
    in_use(path, "the model file")
    return path


def _incidents(attempts: Attempts) -> list[Finding]:
    """The first of each kind."""
    first: dict[Kind, Finding] = {}
    for attempt in attempts:
        for finding in attempt.incidents:
            first.setdefault(finding.kind, finding)
    return sorted(first.values(), key=lambda finding: not finding.fails)


def _with_prints_explained(findings: list[Finding]) -> Iterator[Finding]:
    prints = any(each.kind == "print" and each.puzzle for each in findings)
    for each in findings:
        returns_none = each.kind == "type" and each.message.endswith("returned None")
        yield replace(each, mistake="prints-instead") if prints and returns_none else each


def _wrong_answers(attempts: Attempts, code: StaticChecks) -> Iterator[Finding]:
    checks: list[tuple[Kind, Pick, Words, Explain]] = [
        ("invalid", _misshapen, _fault, mistakes.why_misshapen),
        ("invalid", _attacking, _fault, mistakes.why_attacking),
        ("invalid", _lacking_givens, _lost_given, mistakes.why_givens_are_lost),
        ("missing", lambda attempt: attempt.missing, _shortfall, mistakes.why_missing),
        ("duplicate", lambda attempt: attempt.repeated, _repeats, mistakes.why_repeated),
        ("invalid", _changed, lambda *_: "this list changed after it was yielded", _shared),
    ]
    for kind, pick, words, explain in checks:
        if not (failed := [attempt for attempt in attempts if pick(attempt)]):
            continue
        mistake, line = explain(attempts, code)
        board = pick(failed[0])[0]
        message = words(failed[0], board)
        if pick is _attacking and mistake in (None, "missing-diagonal-direction"):
            message += _lines_of_attack(failed)
        if mistake is None:
            message += _extent(failed, attempts)
        yield Finding(kind, message, failed[0].puzzle, board, line, mistake)
        if mistake in _EXPLAINS_THE_REST:
            return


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
    total = len(expected(attempt.puzzle))
    found = total - len(attempt.missing)
    return f"this solution is missing: it finds {found} of {total}"


def _repeats(attempt: Attempt, board: Columns) -> str:
    at_least = "at least " if len(attempt.boards) == MAX_BOARDS else ""
    return f"this solution comes {at_least}{attempt.boards.count(board)} times"


def _extent(failed: Attempts, attempts: Attempts) -> str:
    """What was seen, for when no mistake can be named."""
    sizes = ", ".join(str(n) for n in dict.fromkeys(each.puzzle.n for each in failed))
    words = f". Seen on {len(failed)} of {counted(len(attempts), 'puzzle')}, at n={sizes}"
    if all(each.puzzle.queens for each in failed):
        words += ", and only with givens"
    return words


def _lines_of_attack(failed: Attempts) -> str:
    lines = sorted({attack.line for each in failed for attack in mistakes.attacks_in(each)})
    return f". Every attack is along a {' or a '.join(lines)}"
