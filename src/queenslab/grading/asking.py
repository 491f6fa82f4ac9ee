"""Which questions of the exam a model is asked, and how often."""

import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from math import inf

from queenslab.core.answers import Task
from queenslab.grading.attempts import Attempt
from queenslab.grading.exam import Question
from queenslab.grading.findings import Finding
from queenslab.grading.model_process import ModelProcess

_FEWEST_TRIES, _MOST_TRIES = 5, 100
"""For a search that uses chance. One that succeeds one time in seven fails all once in millions."""


def ask_all(
    process: ModelProcess, exam: Iterable[Question], uses_chance: bool
) -> tuple[list[Attempt], list[Question]]:
    """The attempts, and the questions that count for this model, tried or not."""
    attempts: list[Attempt] = []
    counted: list[Question] = []
    lost_parts = set()  # After a broken limit, the rest of a part cannot change the mark.
    does_not_load = False
    with closing(process):
        for question in exam:
            if question.extra == "larger" and not all(each.is_right for each in attempts):
                break
            if does_not_load or question.part in lost_parts:
                if not question.extra:
                    counted.append(question)
                continue
            if uses_chance and question.task is Task.SOLVE:
                attempt = _ask_repeatedly(process, question)
            else:
                attempt = process.ask(question)
            faults = [each for each in attempt.incidents if each.fails]
            if question.extra and faults and not attempt.is_wrong:
                if all(each.kind == "unsupported" for each in faults):
                    continue
                if question.extra == "larger" and _is_excused(faults[-1]):
                    attempts[-1].incidents.append(_note_on_larger(faults[-1], attempt))
                    break
            does_not_load = not process.has_loaded or attempt.has_syntax_error
            if not process.is_running:
                lost_parts.add(question.part)
            attempts.append(attempt)
            counted.append(question)
    return attempts, counted


def _ask_repeatedly(process: ModelProcess, question: Question) -> Attempt:
    """So that luck decides no mark: it fails by one wrong board, or by giving up every time."""
    deadline = time.monotonic() + (question.limits.seconds or inf)
    tries: list[Attempt] = []
    for seed in range(_MOST_TRIES):
        attempt = process.ask(question, seed=seed)
        tries.append(attempt)
        if not (attempt.is_right or attempt.gave_up):
            return attempt
        is_enough = len(tries) >= _FEWEST_TRIES and any(each.is_right for each in tries)
        if is_enough or time.monotonic() > deadline:
            break
    failures = sum(each.gave_up for each in tries)
    best = next((each for each in tries if each.is_right), tries[0])
    words = f"it gives up on {failures} of {len(tries)} runs"
    if not best.is_right:
        best = replace(best, incidents=[each for each in best.incidents if not each.fails])
        best.add(Finding("gave-up", f"{words}, though there is a solution", question.puzzle))
    elif failures:
        best.add(Finding("note", f"{words}, and finds a board on the others", question.puzzle))
    return best


def _is_excused(fault: Finding) -> bool:
    """Whether it costs nothing on a puzzle that is larger than the assignment asks for."""
    return fault.needs_look or fault.kind in ("timeout", "memory", "gave-up")


def _note_on_larger(fault: Finding, attempt: Attempt) -> Finding:
    words = f"{fault.message}. This puzzle is larger than the exam's, and does not count"
    return Finding("note", words, attempt.puzzle, line=fault.line, call=attempt.call)
