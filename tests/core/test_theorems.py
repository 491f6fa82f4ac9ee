import pytest

import queenslab
from queenslab.core.puzzle import MAX_SIZE, Puzzle
from queenslab.core.theorems import impossible_by_theorem
from queenslab.notations import parse_puzzle
from queenslab.runners.comparing.table import conclusion
from support.jobs import ask
from support.oracle import plain_search


def torus(n, *queens):
    return Puzzle(n, queens, rules="toroidal")


def test_the_theorem_agrees_with_brute_force():
    for n in range(1, 10):
        assert bool(impossible_by_theorem(torus(n))) == (not plain_search(torus(n))), n


def test_the_reason_names_the_factor():
    assert impossible_by_theorem(torus(16)).endswith("16 is a multiple of 2")
    assert impossible_by_theorem(torus(15)).endswith("15 is a multiple of 3")


def test_it_says_nothing_of_other_boards():
    for puzzle in Puzzle(6), Puzzle(12, rules="superqueens"), torus(25, (0, 0), (1, 1)):
        assert impossible_by_theorem(puzzle) is None


@pytest.mark.parametrize("task", ["solve", "first", "count", "list"])
@pytest.mark.parametrize("puzzle", [torus(16), torus(MAX_SIZE), torus(999, (0, 0), (1, 1))])
def test_auto_gives_it_as_the_reason(task, puzzle):
    answer = ask(puzzle, task, "auto")
    assert answer.status == "impossible" and "Pólya" in answer.reason
    assert answer.count == (0 if task in ("count", "list") else None)


def test_best_gives_it_too():
    puzzle = Puzzle(30, rules="toroidal", weights=[range(30)] * 30)
    answer = queenslab.best(puzzle)
    assert (answer.status, answer.model) == ("impossible", "inspection")
    assert "Pólya" in answer.reason


def test_a_named_model_does_its_own_search():
    found = queenslab.compare(torus(6), models="auto,backtrack")
    auto, named = found.runs
    assert (auto.answered_by, "Pólya" in auto.reason) == ("inspection", True)
    assert (named.status, named.reason) == ("impossible", None) and any(named.effort.values())
    assert conclusion(found).endswith("1 did not run, since a theorem settles it")


@pytest.mark.parametrize("puzzle", [torus(4), torus(9, (0, 0), (1, 1)), torus(MAX_SIZE, (5, 5))])
def test_every_kind_of_advice_gives_it(puzzle):
    theorem, moves = impossible_by_theorem(puzzle), [(2, 3)]
    explained = queenslab.explain(puzzle), queenslab.explain(puzzle, moves=moves)
    for advice in (
        *explained,
        queenslab.hint(puzzle),
        queenslab.hint(puzzle, heatmap=True),
        queenslab.next_step(puzzle, moves=moves),
        queenslab.next_deduction(puzzle, moves=moves, crosses=[(3, 0)]),
        queenslab.walkthrough(puzzle),
    ):
        assert (advice.status, advice.complete) == ("impossible", True)
        assert theorem in advice.to_text() and theorem in str(advice.to_json())
    assert [(each.conflict, each.remove) for each in explained] == [((), None)] * 2


def test_the_advice_reads_back_as_its_puzzle():
    puzzle = torus(8, (0, 0))
    for advice in queenslab.explain(puzzle), queenslab.hint(puzzle), queenslab.next_step(puzzle):
        assert parse_puzzle(advice.to_text()) == puzzle
