from random import Random

import pytest

from queenslab.checking.board import is_solution
from queenslab.core.families import random_completion
from queenslab.core.puzzle import Puzzle
from queenslab.models.reduced import Reduced
from support.jobs import ask


def test_the_rule_solves_every_size_up_to_2000():
    for n in 1, *range(4, 2001):
        assert is_solution(Puzzle(n), ask(Puzzle(n), "solve", "construct").solution), n


@pytest.mark.parametrize("model", ["construct", "minconflicts"])
def test_a_model_that_gives_up_never_says_impossible(model):
    assert [ask(Puzzle(n), "solve", model).status for n in (2, 3)] == ["unknown", "unknown"]


@pytest.mark.parametrize("model", ["construct", "minconflicts"])
def test_a_million_rows(model):
    puzzle = Puzzle(10**6 + 4)
    assert is_solution(puzzle, ask(puzzle, "solve", model).solution)


def test_repair_solves_every_small_size():
    for n in range(4, 150):
        assert is_solution(Puzzle(n), ask(Puzzle(n), "solve", "minconflicts", seed=n).solution), n


def test_repair_follows_its_seed():
    boards = [ask(Puzzle(300), "solve", "minconflicts", seed=seed).solution for seed in (1, 1, 2)]
    assert boards[0] == boards[1] != boards[2]


@pytest.mark.parametrize("seed", range(5))
def test_repair_respects_every_kind_of_constraint(seed):
    random, n = Random(seed), 200
    queens = random_completion(n, 40, seed).queens
    blocks = {(random.randrange(n), random.randrange(n)) for _ in range(15_000)} - set(queens)
    sums = set(random.sample(range(2 * n - 1), 15)) - {r + c for r, c in queens}
    differences = set(random.sample(range(1 - n, n), 15)) - {r - c for r, c in queens}
    puzzle = Puzzle(n, queens, blocks, sums, differences)
    assert is_solution(puzzle, ask(puzzle, "solve", "minconflicts").solution)


def test_a_few_givens_on_a_huge_board_make_no_python_lists():
    n = 300_000
    puzzle = Puzzle(n, [(0, 5), (1, 7), (777, 0), (n - 1, n - 1)])
    reduced = Reduced(puzzle)
    rows = [row for row in range(n) if row not in (0, 1, 777, n - 1)]
    assert not isinstance(reduced.rows, list)
    assert list(reduced.rows) == rows and reduced.rows[::775] == rows[::775]
    assert (reduced.rows[-1], reduced.columns[4]) == (n - 2, 6)
    assert is_solution(puzzle, ask(puzzle, "solve", "minconflicts").solution)
