import json
from itertools import combinations, product

import pytest
from hypothesis import given, settings

from queenslab.core.families import random_completion
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.hints.explanations import explain
from support.oracle import completions
from support.puzzle_rules import attacks, follow_argument
from support.strategies import puzzles


def having(puzzle, queens):
    return Puzzle(puzzle.n, queens, puzzle.blocks, puzzle.sums, puzzle.differences)


def assert_explained(puzzle):
    found = explain(puzzle)
    json.dumps(found.to_json())
    assert found.complete and puzzle.describe() in found.to_text()
    if boards := completions(puzzle):
        assert (found.status, found.conflict, found.remove) == ("solved", None, ())
        assert found.solution in boards
        return found
    conflict, givens = set(found.conflict), set(puzzle.queens)
    assert found.status == "impossible" and found.minimal and conflict <= givens
    assert not completions(having(puzzle, conflict))
    assert all(completions(having(puzzle, conflict - {queen})) for queen in conflict)
    if boards := completions(having(puzzle, ())):
        assert len(found.remove) == min(len(givens - set(enumerate(board))) for board in boards)
        assert found.solution in completions(having(puzzle, givens - set(found.remove)))
    else:
        assert found.remove is found.solution is None
    if found.inferences:
        words = found.reason.removeprefix("counting all the givens, ")
        board = having(puzzle, conflict) if words == found.reason else puzzle
        assert follow_argument(board, words) is None
    return found


@settings(max_examples=120)
@given(puzzles())
def test_small_puzzles_match_brute_force(puzzle):
    assert_explained(puzzle)


def test_random_givens_meet_every_kind_of_reason():
    some = [random_completion(6 + seed % 3, 1 + seed % 5, seed) for seed in range(120)]
    reasons = [found.reason for found in map(assert_explained, some) if found.reason]
    assert any(";" not in reason and "no square" in reason for reason in reasons)
    assert any("has only" in reason for reason in reasons)
    assert any("would leave" in reason for reason in reasons)
    assert any("needs a queen on" in reason for reason in reasons)


@pytest.mark.slow
def test_every_impossible_pair_on_the_chessboard_has_a_reason_that_can_be_replayed():
    boards = [set(enumerate(board)) for board in completions(Puzzle(8))]
    pairs = [
        pair
        for pair in combinations(product(range(8), repeat=2), 2)
        if not attacks(*pair) and not any(board.issuperset(pair) for board in boards)
    ]
    assert len(pairs) > 100
    for pair in pairs:
        assert follow_argument(Puzzle(8, pair), explain(Puzzle(8, pair)).reason) is None


def test_a_corner_queen_on_the_six_board_is_refuted_in_words():
    assert assert_explained(Puzzle(6, [(5, 0)])).inferences


def test_the_replay_refuses_a_reason_with_a_step_left_out():
    puzzle = Puzzle(6, [(5, 0)])
    clauses = explain(puzzle).reason.split("; ")
    for index in (i for i, clause in enumerate(clauses) if " would " in clause):
        with pytest.raises(AssertionError):
            follow_argument(puzzle, "; ".join(clauses[:index] + clauses[index + 1 :]))


def test_too_many_rows_for_their_columns_are_named():
    puzzle = Puzzle(14, blocks=product(range(8), range(7, 14)))
    reason = explain(puzzle).reason
    assert reason == "columns h to n need 7 queens, and have only rows 1 to 6 left"
    assert follow_argument(puzzle, reason) is None


def test_what_no_short_argument_shows_is_left_to_search():
    assert "only search shows it" in explain(Puzzle(9, rules="superqueens")).reason


def test_attacking_queens_are_named():
    found = assert_explained(Puzzle(8, [(0, 0), (2, 4), (7, 7)]))
    assert found.conflict == ((0, 0), (7, 7))
    assert found.reason == "a8 and h1 attack each other along a diagonal"
    assert "6 - - - - q - - -" in found.to_text()


@pytest.mark.parametrize("puzzle", [Puzzle(4, [(0, 0), (0, 1)]), Puzzle(6, [(0, 0), (3, 3)])])
def test_one_of_an_attacking_pair_that_is_conflict_enough_has_its_own_reason(puzzle):
    found = assert_explained(puzzle)
    assert len(found.conflict) == 1
    assert follow_argument(having(puzzle, found.conflict), found.reason) is None


@pytest.mark.parametrize("puzzle", [Puzzle(2), Puzzle(3), Puzzle(3, [(0, 0), (1, 1)])])
def test_boards_without_solutions_blame_no_queen(puzzle):
    found = assert_explained(puzzle)
    assert found.conflict == () and "no solution at all" in found.to_text()


def test_blocked_squares_alone():
    found = assert_explained(Puzzle(5, [(0, 0)], [(2, column) for column in range(5)]))
    assert (found.conflict, found.reason) == ((), "row 3 has no square left")
    assert "blocked squares alone" in found.to_text()


def test_a_queen_on_a_blocked_square():
    assert assert_explained(Puzzle(5, [(0, 0), (1, 2)], [(1, 2)])).remove == ((1, 2),)


def test_a_queen_on_every_square():
    assert len(assert_explained(Puzzle(8, product(range(8), repeat=2))).remove) == 56


@pytest.mark.slow
def test_two_slips_on_a_large_board():
    found = explain(Puzzle(61, [(0, 0), (1, 1), (5, 9), (5, 30)]))
    assert (found.conflict, found.minimal, len(found.remove)) == (((0, 0), (1, 1)), True, 2)


def test_a_time_limit_claims_nothing_unproved():
    found = explain(Puzzle(200, [(0, 0), (1, 1)]), time_limit=0.1)
    assert not found.complete and "time limit" in found.to_text()
    assert found.remove is None and not found.minimal


def test_large_boards_are_refused():
    with pytest.raises(InputError, match="up to n=200"):
        explain(201)
