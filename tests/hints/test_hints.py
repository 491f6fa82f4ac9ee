import json
import re
from collections import Counter

import pytest
from hypothesis import given, settings

from queenslab.core.families import random_completion
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.hints import backbone, incremental_sat
from queenslab.hints.facts import HintFacts
from queenslab.hints.next_step import next_step
from queenslab.hints.overview import hint
from queenslab.notations import parse_squares
from support.oracle import completions, plain_search
from support.product import ROOT
from support.puzzle_rules import follow_argument, open_squares
from support.strategies import puzzles

NAUCK = Puzzle(8, [(3, 3), (4, 1)])
CASES = [json.loads(line) for line in (ROOT / "tests/cases/puzzles.jsonl").read_text().splitlines()]
LARGER = [
    random_completion(n, n // 2 - 1 - seed % 2, seed) for n in (10, 12, 14) for seed in range(8)
]


def shared_queens(puzzle, boards):
    uses = Counter(queen for board in boards for queen in enumerate(board))
    return {queen for queen in uses if uses[queen] == len(boards)} - set(puzzle.queens)


def assert_hint_is_exact(puzzle, boards, heatmap=True):
    found = hint(puzzle, heatmap=heatmap)
    uses = Counter(queen for board in boards for queen in enumerate(board))
    assert found.status == ("solved" if boards else "impossible")
    assert found.unique == (len(boards) == 1)
    assert set(found.forced) == shared_queens(puzzle, boards)
    assert set(found.dead) == open_squares(puzzle) - set(uses)
    assert found.complete and not found.undecided
    shown = {found.solution, found.second} - {None}
    assert shown <= set(boards) and len(shown) == min(2, len(boards))
    if heatmap:
        assert found.heatmap == {square: uses[square] for square in open_squares(puzzle)}
        assert found.count == len(boards)
    assert puzzle.describe() in found.to_text()
    json.dumps(found.to_json())


def assert_step_is_sound(puzzle, boards):
    step = next_step(puzzle)
    forced = shared_queens(puzzle, boards)
    assert step.complete
    assert (step.square is None) == (not boards or len(puzzle.queens) == puzzle.n)
    assert step.is_forced == bool(forced)
    if step.square:
        assert step.square in (forced or {q for board in boards for q in enumerate(board)})
        assert step.square not in puzzle.queens
    assert not any(board[row] == column for board in boards for row, column in step.dead)
    if step.inferences:
        assert follow_argument(puzzle, step.reason) == step.square


@settings(max_examples=120)
@given(puzzles())
def test_small_puzzles_match_brute_force(puzzle):
    assert_hint_is_exact(puzzle, completions(puzzle))
    assert_step_is_sound(puzzle, completions(puzzle))


def test_larger_puzzles_match_plain_search():
    for puzzle in LARGER:
        boards = plain_search(puzzle)
        assert_hint_is_exact(puzzle, boards, heatmap=puzzle.n == 10)
        assert_step_is_sound(puzzle, boards)


def test_known_traps():
    for case in CASES:
        found = hint(Puzzle.from_json(case["puzzle"]))
        assert found.to_json()["forced"] == case["forced"], case["catches"]
        assert found.unique == (case["count"] == 1), case["catches"]


def test_naucks_puzzle_has_one_forced_queen_marked_on_the_board():
    found = hint(NAUCK)
    assert found.forced == ((0, 4),)
    assert "8 - - x - ! - - x" in found.to_text()
    assert "A second completion" in found.to_text()


def test_a_budget_that_runs_out_never_makes_a_square_dead(monkeypatch):
    monkeypatch.setattr(backbone, "_FIRST_CONFLICTS", 1)
    puzzle = random_completion(13, 3, 1)
    known = HintFacts(puzzle)
    backbone.find_backbone(puzzle, False, known.note)
    used = {queen for board in plain_search(puzzle) for queen in enumerate(board)}
    assert known.dead == open_squares(puzzle) - used != set()


@pytest.mark.parametrize("seed", range(6))
def test_the_shortcuts_for_large_boards_are_exact(seed, monkeypatch):
    monkeypatch.setattr(incremental_sat, "_rows_to_leave", lambda n: 5)
    monkeypatch.setattr(incremental_sat, "_MAX_CADICAL_ROWS", 0)
    puzzle = random_completion(11, 2, seed)
    known = HintFacts(puzzle)
    backbone.find_backbone(puzzle, False, known.note)
    used = {queen for board in plain_search(puzzle) for queen in enumerate(board)}
    assert (known.dead, known.undecided) == (open_squares(puzzle) - used, set())


def test_every_partial_hint_claims_only_what_is_true():
    boards = completions(NAUCK)
    messages = []
    backbone.find_backbone(NAUCK, False, messages.append)
    known = HintFacts(NAUCK)
    for message in messages:
        assert known.undecided
        known.note(message)
        assert set(known.forced()) <= shared_queens(NAUCK, boards)
        assert known.unique is not True
    assert not known.undecided


def test_a_time_limit_leaves_squares_undecided():
    found = hint(200, time_limit=0.05)
    assert not found.complete and "time limit" in found.stopped
    assert found.undecided and found.dead == found.forced == ()
    assert found.status != "impossible" and found.unique is not True
    assert not next_step(200, time_limit=0.05).complete


def test_a_heat_map_cut_short_gives_lower_bounds():
    found = hint(24, heatmap=True, time_limit=0.3)
    assert found.count is None and not found.complete
    assert re.search(r"\d\+", found.to_text())


def test_next_gives_away_one_queen_in_chess_words():
    step = next_step(Puzzle(4, parse_squares("b4", 4)))
    assert (step.square, step.reason) == ((1, 3), "row 3 has only d3 left")
    assert step.to_json()["forced"] == [[1, 3]]
    assert "solution" not in step.to_json()
    assert step.to_text().count("!") == 2  # On the board and in its key.


def test_a_large_board_with_few_rows_left():
    n = 1_998
    board = [*range(1, n, 2), *range(0, n, 2)]
    found = hint(Puzzle(n, list(enumerate(board))[1:]))
    assert found.unique and found.forced == ((0, 1),)
    assert len(found.to_text()) < 200


def test_too_many_rows_are_refused():
    with pytest.raises(InputError, match="up to 200 empty rows"):
        hint(10**8)


def test_lookahead_answers_the_questions_that_stall_the_solver(monkeypatch):
    def stall(*question):
        raise incremental_sat.Undecided

    monkeypatch.setattr(incremental_sat.IncrementalSat, "_ask", stall)
    puzzle = Puzzle(8, [(0, 3)], blocks=[(4, 4)])
    boards, asker = completions(puzzle), incremental_sat.SatWithLookahead(puzzle, print)
    for row, column in asker.squares:
        through = [board for board in boards if board[row] == column]
        assert asker.completion([(row, column)]) in (through or [None])
        assert through or asker.unsat_core() == [(row, column)]
        assert asker.completion(empty=[(row, column)]) in set(boards) - set(through)


def test_lookahead_passes_over_the_completions_that_are_forbidden(monkeypatch):
    def stall(*question):
        raise incremental_sat.Undecided

    monkeypatch.setattr(incremental_sat.IncrementalSat, "_ask", stall)
    puzzle = Puzzle(7, [(0, 3)], rules="toroidal")
    asker, found = incremental_sat.SatWithLookahead(puzzle, print), []
    while board := asker.completion():
        found.append(board)
        asker.forbid(enumerate(board))
    assert sorted(found) == completions(puzzle) != []


@pytest.mark.parametrize("queens", ["b12 j10 l7 g3", "e12 a5 c4 l2"])
def test_every_hint_of_a_hard_puzzle_has_a_reason_whose_steps_hold_in_turn(queens):
    puzzle = Puzzle(12, parse_squares(queens, 12))
    while len(puzzle.queens) < 12:
        step = next_step(puzzle)
        assert follow_argument(puzzle, step.reason) == step.square
        puzzle = puzzle.adding([step.square])
