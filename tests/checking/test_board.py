from array import array
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queenslab.checking.board import check_givens, check_solution, is_solution
from queenslab.core.puzzle import Puzzle
from support.oracle import all_solutions, completions, fits, plain_search
from support.strategies import puzzles


@pytest.mark.parametrize("n", range(1, 6))
def test_accepts_exactly_the_solutions_among_all_boards(n):
    boards = product(range(-1, n + 1), repeat=n)
    assert [board for board in boards if is_solution(Puzzle(n), board)] == all_solutions(n)


@given(puzzles())
def test_holds_boards_to_the_givens_blocks_and_diagonals(puzzle):
    accepted = [board for board in all_solutions(puzzle.n) if check_solution(puzzle, board).valid]
    assert accepted == completions(puzzle)


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=8))
def test_names_every_attacking_pair(queens):
    expected = [
        (a, b)
        for a, b in combinations(sorted(queens), 2)
        if a[0] == b[0] or a[1] == b[1] or abs(a[0] - b[0]) == abs(a[1] - b[1])
    ]
    found = check_givens(Puzzle(6, queens))
    assert (list(found.attacks), found.valid) == (expected, not expected)


@pytest.mark.parametrize("board", [(1, 3, 0), (1, 3, 0, 2, 4), (1, 3, 0, -2), (1, 3, 0, 6)])
def test_rejects_a_wrong_length_or_a_queen_off_the_board(board):
    assert not check_solution(Puzzle(4), board).valid


class TestLargeBoards:
    n = 60_001  # Shares no factor with 6, so column = 2 * row is a solution.

    def board(self):
        return array("i", (2 * row % self.n for row in range(self.n)))

    def test_a_solution_passes(self):
        assert check_solution(Puzzle(self.n, [(5, 10)], [(5, 11)]), self.board()).valid

    def test_a_shared_column_is_named(self):
        board = self.board()
        board[7] = board[20_000]
        assert ((7, 40_000), (20_000, 40_000)) in check_solution(Puzzle(self.n), board).attacks

    @pytest.mark.parametrize("slope", [1, -1])
    def test_each_direction_of_diagonal_is_checked(self, slope):
        board = array("i", range(self.n))[::slope]
        assert not is_solution(Puzzle(self.n), board)
        assert check_solution(Puzzle(self.n), board).attacks

    @pytest.mark.parametrize(
        "rule",
        [{"queens": [(5, 11)]}, {"blocks": [(5, 10)]}, {"sums": [15]}, {"differences": [-5]}],
    )
    def test_each_kind_of_constraint_is_checked(self, rule):
        assert not check_solution(Puzzle(self.n, **rule), self.board()).valid


@pytest.mark.parametrize("rules", ["toroidal", "superqueens"])
@pytest.mark.parametrize("array_rows", [1, 50_000], ids=["arrays", "sets"])
def test_the_quick_checks_of_other_rules_agree_with_brute_force(monkeypatch, rules, array_rows):
    monkeypatch.setattr("queenslab.checking.board._ARRAY_ROWS", array_rows)
    monkeypatch.setattr("queenslab.checking.board._CHUNK_ROWS", 3)
    linear = [tuple((a * row + b) % 11 for row in range(11)) for a in range(11) for b in (0, 4, 9)]
    for board in [*all_solutions(7), *plain_search(Puzzle(9))[::7], *linear]:
        n = len(board)
        gaps = ((b - a, board[b] - board[a]) for a, b in combinations(range(n), 2))
        is_classic = all(abs(across) not in (0, down) for down, across in gaps)
        for closed in {}, {"sums": [n]}, {"differences": [-2]}:
            puzzle = Puzzle(n, rules=rules, **closed)
            expected = is_classic and fits(puzzle, board)
            assert is_solution(puzzle, board) == expected
            found = check_solution(puzzle, board)
            assert found.valid == expected
            assert found.attacks == check_givens(puzzle.adding(enumerate(board))).attacks
