import json
import shlex

import pytest

from queenslab import Puzzle, compare
from queenslab.runners.comparing.shrinking import shrunk
from support.oracle import completions
from support.product import cli

FORGETS_THE_LAST_COLUMN = """
from itertools import permutations

def solutions(n, queens, blocked):
    for board in permutations(range(n)):
        squares = set(enumerate(board))
        if len({r + c for r, c in squares}) == len({r - c for r, c in squares}) == n:
            if squares >= set(queens) and not any(c < n - 1 for r, c in squares & set(blocked)):
                yield list(board)
"""
CROWDED = Puzzle(
    28, [(3, 4)], [(r, c) for r in range(28) for c in range(28) if (r + 3 * c) % 4], [9]
)


@pytest.mark.parametrize(
    ("shows_fault", "n", "constraints"),
    [
        (lambda x: True, 1, 0),
        (lambda x: x.n >= 10 and len(x.blocks) >= 3, 10, 3),
        (lambda x: x.n > 3 and any(c == x.n - 1 for _, c in x.blocks), 4, 1),
        (lambda x: x.n > 4 and x.queens and x.sums, 5, 2),
        (lambda x: x.n == 28 and (20, 21) in x.blocks, 28, 1),
    ],
)
def test_what_is_left_is_what_the_fault_needs(shows_fault, n, constraints):
    small = shrunk(CROWDED, shows_fault)
    assert (small.n, len(small.queens + small.blocks + small.sums)) == (n, constraints)


@pytest.mark.slow
def test_the_command_prints_a_small_puzzle_and_how_to_repeat_it(tmp_path):
    (tmp_path / "m.py").write_text(FORGETS_THE_LAST_COLUMN)
    words = ["compare", "7", "--blocked", "g7 g6 a1 c4", "--task", "count", "--models", "sat,m.py"]
    assert "--shrink" in cli(*words, cwd=tmp_path).stderr
    done = cli(*words, "--shrink", cwd=tmp_path)
    assert done.returncode == 1
    _, text, _, _, *again = shlex.split(done.stdout.split("To repeat it: ")[1])
    puzzle = Puzzle.from_json(json.loads(text))
    assert puzzle.n <= 5 and len(puzzle.blocks) == 1
    assert len(completions(puzzle)) < len(completions(Puzzle(puzzle.n)))
    assert cli(*again, stdin=text, cwd=tmp_path).returncode == 1


@pytest.mark.slow
def test_a_time_out_is_no_disagreement():
    def wrong_or_stuck(n, queens):
        while n < 6:
            pass
        yield from ()

    found = compare(7, models=["backtrack", wrong_or_stuck], time_limit=0.3, shrink=True)
    assert found.shrunk.puzzle == Puzzle(6)
    assert compare(5, models="backtrack,sat", shrink=True).shrunk is None
