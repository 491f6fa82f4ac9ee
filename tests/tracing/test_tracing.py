import json
import sys
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queenslab import Puzzle
from queenslab.models import backtrack
from queenslab.models.contract import Settings
from queenslab.models.reduced import Reduced
from queenslab.tracing.recording import trace
from queenslab.tracing.strategies import ValueOrder
from support.oracle import completions
from support.strategies import puzzles


def test_the_published_tree_sizes():
    four = trace(4)
    assert (four.placements, four.dead_ends, four.complete) == (16, 4, True)
    assert [each.nodes for each in trace(8).depths] == [1, 8, 42, 140, 344, 568, 550, 312, 92]


def test_squares_tried_before_the_first_solution_match_oeis_a140450():
    traces = [trace(n, first=True) for n in range(4, 9)]
    assert [each.placements + each.rejections for each in traces] == [26, 15, 171, 42, 876]


def boards_of_the_backtrack_model(puzzle):
    """The partial board at each of the model's recursive calls."""
    boards = []

    def watch(frame, event, argument):
        if event == "call" and frame.f_code.co_name == "extend":
            boards.append(list(frame.f_locals["board"]))

    rows = backtrack.build(Reduced(puzzle))
    sys.setprofile(watch)
    try:
        effort = backtrack.search(rows, lambda board: True, Settings())
    finally:
        sys.setprofile(None)
    return boards, effort


@given(puzzles(max_n=7))
def test_the_plain_strategy_walks_the_backtrack_models_own_tree(puzzle):
    if Reduced(puzzle).obstacle():
        return
    traced, boards = trace(puzzle), [[]]
    for step in traced.steps:
        if step.action == "place":
            boards.append([*boards[-1][: step.depth - 1], step.column])
    assert boards_of_the_backtrack_model(puzzle) == (boards, {"placements": traced.placements})


@given(
    puzzles(max_n=7),
    st.sampled_from(["plain", "forward", "smallest", "arc"]),
    st.sampled_from(ValueOrder),
)
def test_complete_strategies_find_every_solution_once(puzzle, strategy, values):
    traced, answers = trace(puzzle, strategy, values=values), completions(puzzle)
    assert sorted(traced.solutions) == answers
    assert traced.status == ("solved" if answers else "impossible")


def safe_columns(n, board, row):
    return [
        c for c in range(n) if all(abs(c - b) not in (0, abs(row - a)) for a, b in board.items())
    ]


@pytest.mark.parametrize("strategy", ["plain", "forward", "smallest", "minconflicts"])
def test_each_step_is_true_of_the_board_that_it_shows(strategy):
    n, board = 6, {}
    for step in trace(n, strategy).steps:
        domains = {row: safe_columns(n, board, row) for row in range(n) if row not in board}
        if step.action == "place" and strategy in ("forward", "smallest"):
            assert all(domains.values())
        if step.action == "place" and strategy == "smallest":
            assert len(domains[step.row]) == min(map(len, domains.values()))
        if step.action == "dead_end" and step.row is not None:
            assert domains[step.row] == []
        if step.action == "reject":
            assert step.attacker in board.items()
            assert step.column not in safe_columns(n, dict([step.attacker]), step.row)
        if step.action in ("place", "move"):
            board[step.row] = step.column
        if step.action == "undo":
            assert board.pop(step.row) == step.column
        assert step.depth == len(board)
        pairs = [(a, b) for a in board for b in board if a < b]
        attacking = sum(abs(board[a] - board[b]) in (0, b - a) for a, b in pairs)
        assert (step.conflicts or 0) == attacking


def is_supported(row, column, other, domains):
    return any(abs(column - c) not in (0, abs(row - other)) for c in domains[other])


@given(puzzles(max_n=7))
def test_each_removal_has_its_cause_and_none_is_left_undone(puzzle):
    stack = [{row: set(columns) for row, columns in Reduced(puzzle).candidates.items()}]
    for step in trace(puzzle, "arc").steps:
        domains = stack[-1]
        if step.action == "place":
            assert all(
                is_supported(row, column, other, domains)
                for row, other in permutations(domains, 2)
                for column in domains[row]
            )
            assert step.column in domains[step.row]
            stack.append({row: set(each) for row, each in domains.items() if row != step.row})
            queen = step.row, step.column
        elif step.action == "remove" and step.attacker:
            assert step.attacker == queen
            assert not is_supported(step.row, step.column, queen[0], {queen[0]: [queen[1]]})
            domains[step.row].remove(step.column)
        elif step.action == "remove":
            assert not is_supported(step.row, step.column, step.cause, domains)
            domains[step.row].remove(step.column)
        elif step.action == "dead_end":
            assert not domains[step.row]
        elif step.action == "undo":
            stack.pop()


def test_the_value_orders():
    def top_row(n, values):
        steps = trace(n, "forward", values=values).steps
        return [step.column for step in steps if (step.action, step.depth) == ("place", 1)]

    assert top_row(5, "middle") == [2, 1, 3, 0, 4]
    board = {0: 0}
    below = {row: safe_columns(6, board, row) for row in range(2, 6)}
    strikes = {
        column: sum(len({*below[r]} - {*safe_columns(6, {1: column}, r)}) for r in below)
        for column in safe_columns(6, board, 1)
    }
    steps = trace(Puzzle(6, [(0, 0)]), "forward", values="least").steps
    tried = [step.column for step in steps if (step.action, step.depth) == ("place", 1)]
    assert tried == sorted(strikes, key=strikes.get) != sorted(strikes)


def test_min_conflicts_is_seeded_and_never_claims_a_proof():
    assert trace(8, "minconflicts", seed=1) == trace(8, "minconflicts", seed=1)
    assert trace(8, "minconflicts", seed=1).steps != trace(8, "minconflicts", seed=2).steps
    assert trace(Puzzle(8, [(3, 3), (4, 1)]), "minconflicts").status == "solved"
    hopeless = trace(3, "minconflicts")
    assert (hopeless.status, hopeless.complete, hopeless.cut) == ("unknown", False, False)


def test_a_cut_trace_says_so_and_is_no_answer(command):
    assert [trace(4, limit=limit).cut for limit in (81, 82)] == [True, False]
    code, text, _ = command("trace", 20, "--limit", 500)
    assert code == 3
    assert "cut at the limit of 500 steps" in text
    assert "and 400 more" in text


def test_the_json(command):
    code, text, _ = command("trace", 4, "--json")
    traced = json.loads(text)
    assert (code, traced["placements"], traced["dead_ends"]) == (0, 16, 4)
    assert traced["steps"][:2] == [
        {"action": "place", "depth": 1, "row": 0, "column": 0},
        {"action": "reject", "depth": 1, "row": 1, "column": 0, "attacker": [0, 0]},
    ]


def test_clashing_givens_are_named(command):
    code, text, _ = command("trace", 8, "--queens", "a1 h8")
    assert (code, "h8 and a1 attack each other" in text) == (0, True)


@pytest.mark.parametrize(
    "arguments", ["0", "33", "4..6", "4 --limit 0", "4 --strategy lucky", "4 --output page.html"]
)
def test_bad_input_loses_nothing(command, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.html").write_text("kept")
    code, text, message = command("trace", *arguments.split(), "--html", "page.html")
    assert (code, text, message.count("\n")) == (2, "", 1)
    assert (tmp_path / "page.html").read_text() == "kept"
