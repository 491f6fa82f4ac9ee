"""Each pruning rule must keep every solution, so these compare whole sets, not verdicts."""

from collections import Counter
from itertools import compress
from types import SimpleNamespace

import pytest

from queenslab.checking import published
from queenslab.checking.board import is_solution
from queenslab.core.families import excluded_diagonals
from queenslab.core.puzzle import Puzzle
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.lookahead import branch
from queenslab.models.tuned.lookahead.diagonal_sets import cases
from queenslab.models.tuned.lookahead.line_tables import lay_out
from queenslab.notations import read_puzzle
from queenslab.runners.loading.driver import Undecided
from queenslab.runners.tasks import first
from queenslab.runners.tasks.job import Prefix
from support.jobs import ask, events_of, listed
from support.oracle import plain_search
from support.product import CSPLIB, csplib_rows, needs_csplib
from support.small_puzzles import FAMILIES


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.slow
def test_lists_what_brute_force_lists(family):
    solutions = 0
    for seed in range(120 if family == "tight" else 20):
        puzzle = FAMILIES[family](seed)
        expected = plain_search(puzzle)
        assert sorted(listed(puzzle, "lookahead")) == expected
        assert ask(puzzle, "count", "lookahead").count == len(expected)
        solutions += len(expected)
    assert solutions > 0


@pytest.mark.slow
def test_counts_match_row_order_search_on_larger_tight_puzzles():
    counts = []
    for seed in range(25):
        puzzle = excluded_diagonals(16, 9 + seed % 5, seed)
        counts.append(ask(puzzle, "count", "bitmask").count)
        assert ask(puzzle, "count", "lookahead").count == counts[-1]
    assert 0 in counts
    assert max(counts) > 100


@pytest.mark.parametrize("family", ["tight", "diagonals", "prefix"])
def test_each_solution_lies_in_exactly_one_case_of_diagonals(family):
    checked = 0
    for seed in range(10 if family == "diagonals" else 40):
        puzzle = FAMILIES[family](seed)
        reduced = Reduced(puzzle)
        if reduced.obstacle() or (split := cases(lay_out(reduced), 2000)) is None:
            continue
        allowed = [set(compress(reduced.squares(), case)) | set(puzzle.queens) for case in split]
        for board in plain_search(puzzle):
            assert sum(case >= set(enumerate(board)) for case in allowed) == 1
            checked += 1
    assert checked > 20


def test_verdicts_hold_when_every_search_is_split_into_cases(monkeypatch):
    monkeypatch.setattr(branch, "SLICE_NODES", 3)
    verdicts = set()
    for seed in range(60):
        puzzle = excluded_diagonals(14, 8 + seed % 5, seed)
        answer = ask(puzzle, "solve", "lookahead", threads=1 + seed % 2)
        assert answer.status == ask(puzzle, "count", "bitmask").status
        assert answer.solution is None or is_solution(puzzle, answer.solution)
        verdicts.add(answer.status)
    assert verdicts == {"solved", "impossible"}


def test_the_budget_refutes_a_crowded_centre_without_search():
    puzzle = Puzzle(12, sums=range(9, 14), differences=range(-2, 3))
    assert plain_search(puzzle) == []
    answer = ask(puzzle, "solve", "lookahead")
    assert (answer.status, answer.effort) == ("impossible", {"nodes": 0})


def test_threads_that_share_a_search_visit_each_solution_once(monkeypatch):
    monkeypatch.setattr(branch, "SLICE_NODES", 7)
    assert sorted(listed(Puzzle(9), "lookahead", threads=3)) == plain_search(Puzzle(9))


@pytest.mark.parametrize("n", [*range(4, 42), 43, 44, 45, 47, 49])
@pytest.mark.slow
def test_published_first_solutions(n):
    answer, events = events_of(Puzzle(n), "first", "lookahead", threads=2)
    assert answer.solution == published.FIRST_SOLUTIONS[n]
    prefixes = [event for event in events if isinstance(event, Prefix)]
    assert tuple(prefixes[-1].columns) == answer.solution
    for columns, is_proved in prefixes:
        own = answer.solution[: len(columns)]
        assert tuple(columns) == own if is_proved else tuple(columns) <= own


@pytest.mark.slow
def test_first_is_right_from_any_frontier_when_questions_go_unanswered(monkeypatch):
    monkeypatch.setattr(branch, "SLICE_NODES", 2)
    monkeypatch.setattr(first, "_FIRST_SLICES", 1)
    dead_ends = 0
    for seed in range(12):
        puzzle = excluded_diagonals(11, 3 + seed % 7, seed)
        expected = min(plain_search(puzzle), default=None)
        answer, events = events_of(puzzle, "first", "lookahead:bound=off")
        assert answer.solution == expected
        for columns, _ in [event for event in events if isinstance(event, Prefix)][::3]:
            resumed = ask(puzzle, "first", "lookahead:bound=off", prefix=tuple(columns))
            assert resumed.solution == expected
            dead_ends += tuple(columns) != (expected or ())[: len(columns)]
    assert dead_ends > 5


def test_a_prefix_is_asked_about_again_once_the_model_has_longer():
    """This model refutes only the prefix of two queens, given four times the first slices."""
    puzzle, asked = Puzzle(8, [(0, 0)], [(1, column) for column in range(3, 8)]), []

    def find_one(reduced, slices):
        asked.append(len(reduced.puzzle.queens))
        if asked[-1] > 2 or slices < 4 * first._FIRST_SLICES:
            raise Undecided
        return

    assert plain_search(puzzle) == []
    driver = SimpleNamespace(find_one=find_one, emit=lambda event: None)
    assert first._row_by_row(Reduced(puzzle), driver, []) is None
    assert asked[-1] == 2 and asked.count(2) > 1


@pytest.mark.parametrize(
    ("n", "prefix"),
    [
        (48, "1 3 5 2 4 9 11 13 15 6 8 19 7 22 10 25 28 36 33 48 37"),
        (50, "1 3 5 2 4 9 11 13 15 6 8 19 7 22 10 25 27 29 32 43 45 39"),
    ],
)
def test_the_pearsons_unfinished_prefixes_are_impossible(n, prefix):
    puzzle = Puzzle(n, enumerate(int(column) - 1 for column in prefix.split()))
    assert ask(puzzle, "solve", "lookahead").status == "impossible"


@needs_csplib
@pytest.mark.slow
def test_every_recorded_verdict():
    for row in csplib_rows("quick", "hard", "record", "large"):
        puzzle = read_puzzle(CSPLIB / row["file"], diagonals=int(row["diagonals"] or 0) or None)
        answer = ask(puzzle, "solve", "lookahead")
        assert answer.status == row["status"], row["file"]
        assert answer.solution is None or is_solution(puzzle, answer.solution)


@pytest.mark.parametrize("technique", ["tightest", "budget", "beliefs", "sets"])
@pytest.mark.slow
def test_an_ablation_changes_the_search_and_no_answer(monkeypatch, technique):
    monkeypatch.setattr(branch, "SLICE_NODES", 3)
    model, nodes = f"lookahead:{technique}=off", Counter()
    for seed in range(12):
        puzzle = excluded_diagonals(11, 3 + seed % 5, seed)
        expected = plain_search(puzzle)
        assert sorted(listed(puzzle, model)) == expected
        for each in model, "lookahead":
            answer = ask(puzzle, "solve", each)
            assert answer.solution in (expected or [None])
            nodes[each] += answer.effort["nodes"]
    assert nodes[model] != nodes["lookahead"]


@needs_csplib
@pytest.mark.slow
def test_a_roomy_search_does_not_pay_for_the_bound():
    rows = [row for row in csplib_rows("hard") if row["file"].startswith("blocked")]
    efforts = [ask(read_puzzle(CSPLIB / row["file"]), "solve", "lookahead").effort for row in rows]
    assert max(effort.get("nodes", 0) for effort in efforts) > 4 * branch.SLICE_NODES
    assert not any("relaxations" in effort for effort in efforts)
