"""Hypothesis strategies."""

from hypothesis import strategies as st

from queenslab.core.puzzle import Puzzle
from support.oracle import all_solutions


@st.composite
def puzzles(draw, max_n=8):
    """Small puzzles with every kind of constraint, many of them solvable."""
    n = draw(st.sampled_from([*range(max_n, 0, -1), *range(max_n, max_n // 2, -1)]))
    squares = st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))
    queen_squares = squares
    if all_solutions(n) and draw(st.booleans()):
        queen_squares = st.sampled_from(list(enumerate(draw(st.sampled_from(all_solutions(n))))))
    return Puzzle(
        n,
        draw(st.lists(queen_squares, max_size=2)),
        draw(st.lists(squares, max_size=n)),
        draw(st.lists(st.integers(0, 2 * n - 2), max_size=1)),
        draw(st.lists(st.integers(1 - n, n - 1), max_size=1)),
    )
