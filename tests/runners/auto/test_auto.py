import subprocess
import sys

import pytest

from queenslab.checking.board import is_solution
from queenslab.core.families import blocked_queens, excluded_diagonals, random_completion
from queenslab.core.puzzle import Puzzle
from queenslab.core.region_puzzles import connected_regions
from queenslab.models.tuned.lookahead import branch
from queenslab.runners.auto import portfolio
from queenslab.runners.loading.driver import Chosen
from support.jobs import ask, events_of
from support.oracle import plain_search
from support.other_rules import regions_at_random, with_givens


def tried(puzzle, task):
    answer, events = events_of(puzzle, task, "auto")
    assert answer.solution is None or is_solution(puzzle, answer.solution)
    _, *chosen = (event.model.split(":")[0] for event in events if isinstance(event, Chosen))
    return answer, chosen


@pytest.mark.parametrize(
    ("puzzle", "task", "model"),
    [
        (Puzzle(1000), "solve", "construct"),
        (Puzzle(3), "solve", "backtrack"),
        (Puzzle(8, [(3, 3), (4, 1)]), "count", "backtrack"),
        (Puzzle(8, [(0, 0), (1, 1)]), "solve", "inspection"),
        (Puzzle(12), "count", "bitmask"),
        (Puzzle(15), "count", "join"),
        (Puzzle(17, [(8, 3)]), "count", "join"),
        (random_completion(30, 11, 1), "count", "bitmask"),
        (excluded_diagonals(22, 21, 1), "count", "lookahead"),
        (Puzzle(25), "first", "lookahead"),
        (blocked_queens(40, 6, 1), "solve", "lookahead"),
        (random_completion(200, 20, 1), "solve", "minconflicts"),
        (random_completion(20_000, 18_000, 1), "solve", "minconflicts"),
        (Puzzle(7, rules="toroidal"), "count", "backtrack"),
        (Puzzle(19, rules="toroidal"), "count", "bitmask"),
        (Puzzle(13, rules="superqueens"), "list", "bitmask"),
        (regions_at_random(11, 0), "count", "bitmask"),
        (connected_regions(17, 1), "count", "lookahead"),
        (with_givens(43, "toroidal", 18, 1), "count", "lookahead"),
        (with_givens(61, "toroidal", 3, 1), "solve", "lookahead"),
        (Puzzle(23, rules="superqueens"), "first", "lookahead"),
        (Puzzle(11, exactly_one=[[(0, 0), (0, 10)]]), "count", "lookahead"),
    ],
    ids=lambda value: value.describe() if isinstance(value, Puzzle) else value,
)
def test_the_choice(puzzle, task, model):
    answer, models = tried(puzzle, task)
    assert (answer.status != "unknown", models[-1]) == (True, model)


def test_a_complete_model_takes_over_when_repair_stalls():
    crowded_centre = Puzzle(60, sums=range(48, 71), differences=range(-11, 12))
    answer, models = tried(crowded_centre, "solve")
    assert (answer.status, models) == ("impossible", ["minconflicts", "lookahead"])


def test_a_stall_that_no_complete_model_can_take_is_unknown():
    n = 4000
    two_rows_one_column = [(row, column) for row in (0, 9) for column in range(1, n)]
    answer, _ = tried(Puzzle(n, blocks=two_rows_one_column), "solve")
    assert answer.status == "unknown"
    assert "no complete model takes 4,000 empty rows" in answer.reason


def test_a_starved_row_is_found_on_a_board_too_large_to_search():
    answer, _ = tried(Puzzle(4000, blocks=[(7, column) for column in range(4000)]), "solve")
    assert (answer.status, answer.reason) == ("impossible", "row 7 has no open square")


@pytest.mark.parametrize("conflicts", [1, 1000])
@pytest.mark.slow
def test_the_rivals_answers_are_right_and_a_spent_budget_is_no_answer(monkeypatch, conflicts):
    monkeypatch.setattr(branch, "SLICE_NODES", 2)
    monkeypatch.setattr(portfolio, "_OPENING_CONFLICTS", 1)
    monkeypatch.setattr(portfolio, "_SLICES_BEFORE_FIRST_TURN", 2)
    monkeypatch.setattr(portfolio, "_CONFLICTS_PER_SLICE", conflicts)
    winners = set()
    for seed in range(12):
        puzzle = excluded_diagonals(12, 7, seed)
        expected = plain_search(puzzle)
        answer, models = tried(puzzle, "solve")
        assert answer.solution in (expected or [None])
        assert ask(puzzle, "first", "auto", threads=2).solution == min(expected, default=None)
        winners.add(models[-1])
    assert ("sat" if conflicts > 1 else "lookahead") in winners


def test_clause_learning_has_a_turn_after_the_first_slice_among_regions(monkeypatch):
    monkeypatch.setattr(branch, "SLICE_NODES", 2)
    answer, models = tried(connected_regions(17, 1), "solve")
    assert (answer.status, models) == ("solved", ["lookahead", "sat"])


def test_tiny_puzzles_load_no_heavy_library():
    script = """
import sys
from queenslab.runners.tasks.job import Job
from queenslab.runners.running.perform import perform
from queenslab.core.puzzle import Puzzle
from queenslab.core.answers import Task
for task in Task:
    for queens in [], [(3, 3), (4, 1)]:
        puzzle = Puzzle(8, queens, weights=[range(8)] * 8)
        assert perform(Job(puzzle, task, fundamental=True)).status == "solved"
print(*sorted({"numba", "numpy", "ortools", "pysat"} & sys.modules.keys()), end="none")
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "none"
