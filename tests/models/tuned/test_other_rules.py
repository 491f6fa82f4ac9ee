"""The compiled searches on tori, for superqueens, among regions and with groups."""

from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

from queenslab.checking import published
from queenslab.checking.board import is_solution
from queenslab.core.puzzle import Puzzle
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.bitmask import slopes, splitting
from queenslab.models.tuned.lookahead import branch, folding
from queenslab.models.tuned.lookahead.chains import find_cover
from queenslab.models.tuned.lookahead.line_tables import lay_out
from queenslab.runners.tasks.job import Planned, UnitDone
from support.jobs import ask, events_of, listed
from support.oracle import fits, images, region_solutions
from support.other_rules import attacks, completions_under, regions_at_random, with_givens

KINDS = {
    "toroidal": lambda seed: with_givens(13, "toroidal", 1 + seed % 3, seed),
    "superqueens": lambda seed: with_givens(13, "superqueens", 1 + seed % 3, seed),
    "regions": lambda seed: regions_at_random(8, seed),
}


def with_closed_squares(puzzle, seed):
    random, n = Random(seed), puzzle.n
    blocks = {(random.randrange(n), random.randrange(n)) for _ in range(seed % 8)}
    closed = puzzle.adding(blocks=blocks - set(puzzle.queens))
    return closed.joined(Puzzle(n, sums=[seed % 3])) if seed % 2 else closed


@pytest.mark.parametrize("model", ["bitmask", "lookahead"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_task_agrees_with_brute_force(model, kind):
    solutions = 0
    for seed in range(12):
        puzzle = with_closed_squares(KINDS[kind](seed), seed)
        expected = completions_under(puzzle)
        boards = listed(puzzle, model)
        assert (boards if model == "bitmask" else sorted(boards)) == expected
        assert ask(puzzle, "count", model, threads=2).count == len(expected)
        assert ask(puzzle, "first", model).solution == min(expected, default=None)
        solutions += len(expected)
    assert solutions > 100


@pytest.mark.parametrize(("rules", "largest"), [("toroidal", 19), ("superqueens", 16)])
def test_published_counts(rules, largest):
    for n in range(1, largest + 1):
        answer = ask(Puzzle(n, rules=rules), "count", "bitmask", threads=2)
        assert answer.count == published.COUNTS[rules][n]


@pytest.mark.parametrize("n", [5, 6, 9, 11, 13, 15, 25, 35, 49])
def test_the_openings_of_a_torus_stand_for_every_slope_once(n):
    """Slopes 0, 1 and -1 attack. An odd torus also has a third queen, in any of n columns."""
    weights = slopes.split_by_slopes(Reduced(Puzzle(n, rules="toroidal"))).weights
    assert weights.sum() == n * (n - 3) * (n if n % 2 else 1)


@pytest.mark.parametrize("rules", ["toroidal", "superqueens"])
def test_units_that_fix_rows_as_well_as_openings_as_on_large_boards(monkeypatch, rules):
    monkeypatch.setattr(splitting, "_BORDERS_SUFFICE", 9)
    monkeypatch.setattr(slopes, "_OPENINGS_SUFFICE", 9)
    answer = ask(Puzzle(13, rules=rules), "count", "bitmask")
    assert (answer.count, answer.effort["units"] > 13**2) == (published.COUNTS[rules][13], True)


@pytest.mark.parametrize(("rules", "n"), [("toroidal", 17), ("superqueens", 14)])
def test_a_count_resumes_from_its_units(rules, n):
    puzzle = Puzzle(n, rules=rules)
    _, events = events_of(puzzle, "count", "bitmask", only_units=(0, 2))
    plan = next(event for event in events if isinstance(event, Planned))
    done = dict(event for event in events if isinstance(event, UnitDone))
    answer = ask(puzzle, "count", "bitmask", done_units=done, scheme=plan.scheme)
    assert (answer.count, answer.effort["units"]) == (published.COUNTS[rules][n], plan.total - 2)


@pytest.mark.parametrize(
    "puzzle",
    [
        Puzzle(13, [(6, 6)], rules="toroidal"),
        Puzzle(12, rules="superqueens"),
        Puzzle(13, [(6, 6)], rules="superqueens"),
        Puzzle(7, regions=[[(row + column) % 7 for column in range(7)] for row in range(7)]),
        Puzzle(8, exactly_one=[[(0, 0), (0, 7), (7, 0), (7, 7)]]),
    ],
    ids=Puzzle.describe,
)
def test_classes_under_the_symmetries(puzzle):
    boards = set(completions_under(puzzle))
    kept = [k for k in range(8) if {images(board)[k] for board in boards} == boards]
    classes = {frozenset(images(board)[k] for k in kept) for board in boards}
    answer = ask(puzzle, "count", "lookahead", fundamental=True)
    assert len(kept) > 1 and answer.classes == Counter(map(len, classes))


@pytest.mark.parametrize("rules", ["toroidal", "superqueens"])
@pytest.mark.parametrize("n", [31, 32, 37, 61, 64])
def test_wide_boards_with_gaps_up_to_the_last_bit_of_a_word(rules, n):
    size = n if rules == "superqueens" or n % 2 else n - 3  # An even torus has no solution.
    board = ask(Puzzle(size, rules=rules), "solve", "lookahead").solution
    for seed in range(4):
        puzzle = Puzzle(size, Random(seed).sample([*enumerate(board)], size - 12), rules=rules)
        expected = completions_under(puzzle)
        assert tuple(board) in expected and listed(puzzle, "bitmask") == expected
        assert ask(puzzle, "count", "bitmask").count == len(expected)


def test_regions_on_a_board_wider_than_32():
    n, random = 40, Random(1)
    board = [*range(1, n, 2), *range(0, n, 2)]
    regions = [[random.randrange(n) for _ in range(n)] for _ in range(n)]
    empty_rows = random.sample(range(n), 7)
    for row in range(n):
        for column in range(n):
            if column == board[row]:
                regions[row][column] = row
            elif row in empty_rows:
                regions[row][column] = random.choice(empty_rows)
    givens = [queen for queen in enumerate(board) if queen[0] not in empty_rows]
    puzzle = Puzzle(n, givens, regions=regions)
    expected = completions_under(puzzle)
    assert len(expected) > 5
    for model in "bitmask", "lookahead":
        assert sorted(listed(puzzle, model)) == expected
        assert ask(puzzle, "count", model).count == len(expected)


def test_a_region_of_more_squares_than_a_byte_counts():
    n = 18
    regions = [[0] * n for _ in range(n)]
    for row, column in enumerate([*range(1, n, 2), *range(0, n, 2)]):
        regions[row][column] = regions[row][(column + 5) % n] = row
    puzzle = Puzzle(n, regions=regions)
    expected = region_solutions(puzzle)
    assert sum(row.count(0) for row in regions) > 256 and expected
    assert sorted(listed(puzzle, "lookahead")) == expected


@pytest.mark.parametrize("rules", ["classic", "toroidal", "superqueens"])
def test_groups_beside_each_rule(monkeypatch, rules):
    monkeypatch.setattr(branch, "SLICE_NODES", 40)  # So that the sets and the bound are tried.
    n, verdicts = 9 if rules == "classic" else 11, Counter()
    squares = list(np.ndindex(n, n))
    every = completions_under(Puzzle(n, rules=rules))
    for seed in range(15):
        random = Random(seed)
        groups = [random.sample(squares, random.choice([3, 12, 30])) for _ in range(4)]
        puzzle = Puzzle(n, rules=rules, exactly_one=groups[:2], at_most_one=groups[2:])
        expected = [board for board in every if fits(puzzle, board)]
        assert sorted(listed(puzzle, "lookahead")) == expected
        assert ask(puzzle, "count", "lookahead").count == len(expected)
        assert ask(puzzle, "solve", "lookahead").solution in (expected or [None])
        verdicts[bool(expected)] += 1
    assert verdicts[True] > 5


@pytest.mark.parametrize("n", [59, 61, 83, 95, 101])
def test_a_large_torus_with_givens_and_closed_squares_is_completed(n):
    puzzle = with_closed_squares(with_givens(n, "toroidal", 3, n), 7)
    answer = ask(puzzle, "solve", "lookahead")
    queens = list(enumerate(answer.solution))
    assert not any(attacks(puzzle, *pair) for pair in combinations(queens, 2))
    assert fits(puzzle, answer.solution) and answer.effort["steps"] > 0


def test_the_chains_never_hide_that_a_torus_is_impossible(monkeypatch):
    monkeypatch.setattr(branch, "SLICE_NODES", 5)
    verdicts = Counter()
    for seed in range(20):
        puzzle = with_givens(13, "toroidal", 3 + seed % 2, seed)
        expected = completions_under(puzzle)
        answer = ask(puzzle, "solve", "lookahead", threads=1 + seed % 2, seed=seed)
        assert answer.solution in (expected or [None])
        verdicts[answer.status, answer.effort.get("steps", 0) > 0] += 1
    assert verdicts["impossible", True] and verdicts["solved", True]


def test_without_chains_only_the_tree_is_searched():
    answer = ask(with_givens(43, "toroidal", 3, 1), "solve", "lookahead:chains=off")
    assert answer.status == "solved" and "steps" not in answer.effort


def test_a_folded_torus_has_just_the_solutions_that_its_half_turn_keeps():
    puzzle = with_givens(13, "toroidal", 1, 0).adding(blocks=[(0, 1), (5, 5)])
    tables, boards = lay_out(Reduced(puzzle)), completions_under(puzzle)
    verdicts = Counter()
    for row, column in folding.centres(tables)[::4]:
        kept = [
            board
            for board in boards
            if all(board[(2 * row - r) % 13] == (2 * column - c) % 13 for r, c in enumerate(board))
        ]
        cover = folding.folded(tables, (row, column))
        items = find_cover(cover, 5_000, np.random.default_rng(0))[0] if cover else None
        assert (items is not None) == bool(kept)
        if kept:
            queens = sorted([*cover.fixed.tolist(), *cover.squares[items].reshape(-1, 2).tolist()])
            assert tuple(c for _, c in queens) in kept
        verdicts[bool(kept)] += 1
    assert verdicts[True] > 5


@pytest.mark.parametrize("model", ["bitmask", "lookahead"])
def test_a_model_that_is_named_searches_a_torus_that_has_no_solution(model):
    answer = ask(Puzzle(12, rules="toroidal"), "solve", model)
    assert (answer.status, answer.reason) == ("impossible", None)
    assert sum(answer.effort.values()) > 100


def test_superqueens_are_completed_with_the_budget():
    puzzle = with_givens(120, "superqueens", 40, 1)
    assert is_solution(puzzle, ask(puzzle, "solve", "lookahead").solution)
    crowded_centre = Puzzle(12, sums=range(9, 14), differences=range(-2, 3), rules="superqueens")
    answer = ask(crowded_centre, "solve", "lookahead")
    assert (answer.status, answer.effort) == ("impossible", {"nodes": 0})
