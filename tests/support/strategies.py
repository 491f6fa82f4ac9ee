"""Hypothesis strategies."""

from hypothesis import strategies as st

from queenslab.core.puzzle import Puzzle
from support.oracle import all_solutions, completions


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


@st.composite
def variants(draw):
    """Small puzzles under other rules, many of them solvable."""
    kind = draw(st.sampled_from(["toroidal", "regions", "regions", "classic", "superqueens"]))
    n = draw(st.sampled_from([5, 7, 6, 4, 1]))
    squares = st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))
    groups = st.lists(st.lists(squares, min_size=1, max_size=2 * n), max_size=2)
    more = {"rules": kind}
    if kind == "regions":
        labels = [*range(n), *draw(st.lists(st.integers(0, n - 1), min_size=n * n, max_size=n * n))]
        labels = draw(st.randoms()).sample(labels[: n * n], n * n)
        more = {"regions": [labels[row * n : row * n + n] for row in range(n)]}
    if kind == "classic" or draw(st.booleans()):
        more |= {"at_most_one": draw(groups), "exactly_one": draw(groups)}
    empty = Puzzle(n, **more)
    known = completions(empty)
    queens = st.sampled_from([*enumerate(draw(st.sampled_from(known)))]) if known else squares
    queens = draw(st.lists(queens | squares, max_size=draw(st.sampled_from([0, 1, 2, n]))))
    sums = draw(st.lists(st.integers(0, 2 * n - 2), max_size=1))
    return Puzzle(n, queens, draw(st.lists(squares, max_size=2)), sums, **more)
