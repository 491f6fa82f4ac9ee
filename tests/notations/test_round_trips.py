"""Whatever the product writes, it reads back."""

import io
from array import array

import pytest
from hypothesis import given

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations import (
    MAX_DRAWN,
    Format,
    format_board,
    parse_puzzle,
    write_board,
    write_json,
)
from support.oracle import all_solutions
from support.strategies import puzzles

every_style = pytest.mark.parametrize("style", Format)
every_base = pytest.mark.parametrize("base", [0, 1])


@every_style
@every_base
@given(puzzle=puzzles())
def test_puzzles_read_back(puzzle, style, base):
    assert parse_puzzle(format_board(puzzle, None, style, base=base)) == puzzle


@every_style
@every_base
def test_solutions_read_back_under_a_caption(style, base):
    for n in (4, 5, 6, 7):
        for solution in all_solutions(n):
            text = format_board(Puzzle(n), solution, style, base=base)
            caption = f"n={n}, 2 queens given: solved by backtrack in 0.001 s\n"
            assert parse_puzzle(text) == Puzzle(n, enumerate(solution))
            assert parse_puzzle(caption + text) == Puzzle(n, enumerate(solution))


@every_style
@pytest.mark.parametrize(
    "n", [1, 2, 10, 11, 17, 24, 26, 27, 101, pytest.param(470, marks=pytest.mark.slow)]
)
def test_every_width_of_label_reads_back(style, n):
    full = Puzzle(n, [(row, n - 1 - row) for row in range(n)])
    sparse = Puzzle(n, [(0, n - 1)], [(n - 1, 0), (0, n - 1)], [n - 1], [0])
    for puzzle in (Puzzle(n), full, sparse):
        assert parse_puzzle(format_board(puzzle, None, style)) == puzzle


@pytest.mark.parametrize(
    ("style", "text"),
    [
        ("board", "  a b c d\n4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q ."),
        ("list", "2 4 1 3"),
        ("chess", "b4 d3 a2 c1"),
        ("fen", "1Q2/3Q/Q3/2Q1"),
        ("leetcode", '[".Q..", "...Q", "Q...", "..Q."]'),
    ],
)
def test_each_style(style, text):
    stream = io.StringIO()
    write_board(stream, Puzzle(4), (1, 3, 0, 2), style, base=1)
    assert stream.getvalue() == text + "\n"


def test_a_drawing_shows_blocks_diagonals_and_marks():
    puzzle = Puzzle(3, [(0, 0)], [(1, 2)], [1], [2])
    assert format_board(puzzle, marks={(2, 2): "12"}).split("\n") == [
        "   a  b  c",
        "3  Q  /  .",
        "2  /  .  #",
        "1  \\  . 12",
        "sums: 1",
        "differences: 2",
    ]


@pytest.mark.parametrize("style", [Format.BOARD, Format.LEETCODE])
def test_a_huge_board_is_not_drawn(style):
    with pytest.raises(InputError, match="--format list"):
        format_board(Puzzle(MAX_DRAWN + 1), None, style)


@every_style
@pytest.mark.parametrize("solution", [(1, 3, 0, 9), (1, 3, 0, -2), (1, 3, 0, "2")])
def test_a_queen_off_the_board_is_not_written(style, solution):
    with pytest.raises(InputError, match="off the 4x4 board"):
        format_board(Puzzle(4), solution, style)


def test_json_is_one_line_with_arrays_as_lists():
    stream = io.StringIO()
    write_json(stream, {"n": 4, "solution": array("i", [1, 3, 0, 2]), "all": [array("i", [0])]})
    assert stream.getvalue() == '{"n": 4, "solution": [1, 3, 0, 2], "all": [[0]]}\n'
