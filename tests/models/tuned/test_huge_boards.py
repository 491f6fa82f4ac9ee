from itertools import combinations, product
from math import gcd
from random import Random

import pytest

from queenslab.checking.board import is_solution
from queenslab.core.families import random_completion
from queenslab.core.puzzle import Puzzle
from queenslab.errors import UnsupportedError
from queenslab.models.reduced import Reduced
from queenslab.runners.loading.driver import Chosen
from support.jobs import ask, events_of
from support.oracle import fits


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


def test_the_rule_solves_every_torus_that_has_a_solution():
    for n in range(1, 200):
        torus = Puzzle(n, rules="toroidal")
        answer = ask(torus, "solve", "construct")
        if gcd(n, 6) == 1:
            assert sorted(answer.solution) == list(range(n)) and fits(torus, answer.solution), n
        else:
            assert answer.status == "unknown", n


def test_the_rule_refuses_a_torus_with_a_given():
    with pytest.raises(UnsupportedError, match="empty boards only"):
        ask(Puzzle(7, [(0, 1)], rules="toroidal"), "solve", "construct")


def test_repair_solves_superqueens_of_every_small_size():
    for n in 1, *range(10, 80):
        puzzle = Puzzle(n, rules="superqueens")
        board = ask(puzzle, "solve", "minconflicts", seed=n).solution
        assert is_solution(Puzzle(n), board) and fits(puzzle, board), n


@pytest.mark.parametrize("givens", [3, 60, 100])
def test_repair_keeps_superqueens_from_givens_and_closed_squares(givens):
    random, n = Random(givens), 120
    whole = ask(Puzzle(n, rules="superqueens"), "solve", "minconflicts", seed=1).solution
    queens = list(enumerate(whole))
    blocks = {(random.randrange(n), random.randrange(n)) for _ in range(2_000)} - set(queens)
    sums = set(range(100, 120)) - {row + column for row, column in queens}
    puzzle = Puzzle(n, random.sample(queens, givens), blocks, sums, rules="superqueens")
    for seed in range(5):
        board = ask(puzzle, "solve", "minconflicts", seed=seed).solution
        assert is_solution(Puzzle(n), board) and fits(puzzle, board)


@pytest.mark.parametrize(
    ("puzzle", "model"),
    [
        (Puzzle(10**6 + 1, rules="toroidal"), "construct"),
        (Puzzle(1_000, rules="superqueens"), "minconflicts"),
        (Puzzle(10**6, [(0, 5), (1, 9), (777, 0)], [(2, 2)], rules="superqueens"), "minconflicts"),
    ],
)
def test_auto_takes_huge_boards_under_other_rules(puzzle, model):
    answer, events = events_of(puzzle, "solve", "auto")
    assert is_solution(puzzle, answer.solution)
    assert [event.model for event in events if isinstance(event, Chosen)] == ["auto", model]


@pytest.mark.parametrize("rules", ["toroidal", "superqueens"])
def test_the_quick_tests_of_givens_agree_with_brute_force(rules):
    n = 7

    def attack(one, other):
        down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
        is_extra = down + across == n if rules == "toroidal" else down * across == 2
        return down == 0 or across in (0, down) or is_extra

    squares = list(product(range(n), repeat=2))
    for queens in combinations(squares, 2):
        reduced = Reduced(Puzzle(n, queens, rules=rules))
        clashing = {(one, other) for one, other, _ in reduced.rules.clashes()}
        assert clashing == ({queens} if attack(*queens) else set())
        free = [square for square in squares if not any(attack(square, q) for q in queens)]
        assert list(reduced.squares()) == free
