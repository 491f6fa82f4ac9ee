"""The solver's side of a hint: which open squares lie on a completion, and how many."""

from __future__ import annotations

import time
from collections import Counter, deque
from typing import NamedTuple

from queenslab.models.jobs import Event, Found, Job, Phase
from queenslab.models.reduced import Reduced
from queenslab.models.tasks import perform
from queenslab.puzzle import Puzzle, Square
from queenslab.results import Task
from queenslab.runners.puzzles.background import Report
from queenslab.runners.puzzles.questions import Board, Questions, TooHard
from queenslab.runners.puzzles.reasoning import Reasoner, Step, length_of
from queenslab.symmetry import kept_symmetries

_FIRST_BUDGET = 2_000
_MAX_REASON_LENGTH = 24
_TALLY_SECONDS = 0.1


class Completion(NamedTuple):
    board: Board


class NoMore(NamedTuple):
    """Every completion has been reported."""


class Dead(NamedTuple):
    square: Square


class Heat(NamedTuple):
    counts: Counter[Square]
    total: int
    is_final: bool


class Advice(NamedTuple):
    """A queen to place. `steps` is empty if no short reasoning leads to it."""

    square: Square
    is_forced: bool
    steps: tuple[Step, ...] = ()


def survey(puzzle: Puzzle, heatmap: bool, report: Report) -> None:
    questions, boards = _first_two(puzzle, report)
    if questions is None or len(boards) < 2:
        return
    dead = _find_dead(puzzle, questions, boards, report)
    if heatmap:
        _count_through_squares(puzzle.adding(blocks=dead), report)


def advise(puzzle: Puzzle, report: Report) -> None:
    questions, boards = _first_two(puzzle, report)
    if questions is None or not boards or not questions.squares:
        return None
    steps = Reasoner(puzzle).next_queen()
    if steps and steps[-1].square and length_of(steps) <= _MAX_REASON_LENGTH:
        return report(Advice(steps[-1].square, True, tuple(steps)))
    # The tightest row first, since that is where a person would look.
    candidates = Reduced(puzzle).candidates
    queens = [(row, boards[0][row]) for row in sorted(candidates, key=lambda r: len(candidates[r]))]
    for row, column in queens:
        if all(board[row] == column for board in boards):
            if (other := questions.completion(empty=[(row, column)])) is None:
                return report(Advice((row, column), True))
            boards.append(other)
    return report(Advice(queens[0], False))


def _first_two(puzzle: Puzzle, report: Report) -> tuple[Questions | None, list[Board]]:
    questions = None if Reduced(puzzle).obstacle() else Questions(puzzle)
    boards: list[Board] = []
    while len(boards) < 2:
        if questions is None or (board := questions.completion()) is None:
            report(NoMore())
            break
        report(Completion(board))
        boards.append(board)
        questions.forbid(enumerate(board))
    return questions, boards


def _find_dead(
    puzzle: Puzzle, questions: Questions, boards: list[Board], report: Report
) -> list[Square]:
    """Each completion settles all of its squares, so most are never asked about."""
    symmetries = kept_symmetries(puzzle)
    unseen = set(questions.squares).difference(*map(enumerate, boards))
    waiting = deque((square, _FIRST_BUDGET) for square in sorted(unseen))
    dead = []
    while waiting:
        square, budget = waiting.popleft()
        if square not in unseen:
            continue
        questions.prefer(unseen)
        try:
            board = questions.completion([square], budget=budget)
        except TooHard:  # Easy squares first, so that a time limit leaves few undecided.
            waiting.append((square, min(4 * budget, 2**30)))
            continue
        if board is None:
            unseen.remove(square)
            questions.forbid([square])
            dead.append(square)
            report(Dead(square))
            continue
        for image in {symmetry.solution(board) for symmetry in symmetries}:
            unseen.difference_update(enumerate(image))
            report(Completion(image))
    return dead


def _count_through_squares(puzzle: Puzzle, report: Report) -> None:
    counts: Counter[Square] = Counter()
    total, due = 0, 0.0

    def tally(event: Event) -> None:
        nonlocal total, due
        if isinstance(event, Phase):
            report(event)
        elif isinstance(event, Found):
            counts.update(enumerate(event.board))
            total += 1
            if time.monotonic() > due:
                report(Heat(counts, total, False))
                due = time.monotonic() + _TALLY_SECONDS

    if perform(Job(puzzle, Task.LIST), tally).count is not None:
        report(Heat(counts, total, True))
