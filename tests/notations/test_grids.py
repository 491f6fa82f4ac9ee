"""Grids, however they are dressed."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations import parse_puzzle, read_puzzle

CASES = Path(__file__).parents[1] / "cases" / "notations"
SMALL = Puzzle(4, [(0, 1), (2, 0)])


@pytest.mark.parametrize("path", sorted(CASES.glob("[!.]*")), ids=lambda path: path.name)
def test_one_puzzle_saved_many_ways(path):
    assert read_puzzle(path) == Puzzle(6, [(0, 1), (4, 2)])


@pytest.mark.parametrize(
    "text",
    [
        ".Q..\r....\rQ...\r....",
        "\n\n  .Q..  \n\n  ....\n\n  Q...\n\n  ....\n\n",
        "\t.Q..\n\t....\n\tQ...\n\t....",
        ".\u00a0Q\u2009. .\n. . . .\n♕\ufe0e . . .\n. . . .\u200b",
        ".Q..\n….\nQ…\n….",
        "\x1b[1m.Q..\x1b[0m\n....\nQ...\n....",
        "*Q**\n****\nQ***\n****",
        "0100\n0000\n1000\n0000",
        "4\n0100\n0000\n1000\n0000",
        "4\n.Q..\n....\nQ...\n....",
        "4 4\n.Q..\n....\nQ...\n....",
        "4x4\n.Q..\n....\nQ...\n....",
        ".Q.. .... Q... ....",
        ".Q../..../Q.../....",
        "Week 12\n=======\n.Q..\n....\nQ...\n....\nGood luck!",
        "Week 12\n-------\n-Q--\n----\nQ---\n----",
        "Week\n----\n.Q..\n....\nQ...\n....",
        "#12\n.Q..\n....\nQ...\n....",
        "Day12\n.Q..\n....\nQ...\n....",
        "Q1\n.Q..\n....\nQ...\n....",
        "[Puzzle 3]\n.Q..\n....\nQ...\n....",
        "Queens: a puzzle\n.Q..\n....\nQ...\n....",
        "Ферзи\n2024-05-01\n.Q..\n....\nQ...\n....",
        "# my puzzle\n```\n.Q..\n....\n// half way\nQ...\n....\n```",
        "  abcd\n4 .Q.. 4\n3 .... 3\n2 Q... 2\n1 .... 1\n  abcd",
        "4.Q..\n3....\n2Q...\n1....",
        "1. .Q..\n2. ....\n3. Q...\n4. ....",
        "Row 1: .Q..\nRow 2: ....\nRow 3: Q...\nRow 4: ....",
        "  1 2 3 4\nA . Q . .\nB . . . .\nC Q . . .\nD . . . .",
        "   0  1  2  3\n0  0  1  0  0\n1  0  0  0  0\n2  1  0  0  0\n3  0  0  0  0",
        ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,0\n2,1,0,0,0\n3,0,0,0,0",
        "c1,c2,c3,c4\n0,1,0,0\n0,0,0,0\n1,0,0,0\n0,0,0,0",
        "col1,col2,col3,col4\n0,1,0,0\n0,0,0,0\n1,0,0,0\n0,0,0,0",
        ",A,B,C,D\n1,,Q,,\n2,,,,\n3,Q,,,\n4,,,,",
        "My board,,,,,\n,,,,,\n,.,Q,.,.,\n,.,.,.,.,\n,Q,.,.,.,\n,.,.,.,.,\n,,,,,",
        "My board;;;\n;Q;;\n;;;\nQ;;;\n;;;",
        'sep=;\n"";"Q";"";""\n"";"";"";""\n"Q";"";"";""\n"";"";"";""',
        "\tQ\t\t\n\t\t\t\nQ\t\t\t\n\t\t\t\n",
        "0.0,1.0,0.0,0.0\n0.0,0.0,0.0,0.0\n1.0,0.0,0.0,0.0\n0.0,0.0,0.0,0.0",
        "FALSE,TRUE,FALSE,FALSE\nFALSE,FALSE,FALSE,FALSE\nTRUE,FALSE,FALSE,FALSE\n0,0,0,0",
        "0.00e+00 1.00e+00 0 0\n0 0 0 0\n1E+00 0 0 0\n0 0 0 0",
        "+----+\n|.Q..|\n|....|\n|Q...|\n|....|\n+----+",
        "+----+\n|-Q--|\n|----|\n|Q---|\n|----|\n+----+",
        "----\n.Q..\n....\nQ...\n....\n----",
        "  ┌─────────┐\n4 │ · ♛ · · │\n3 │ · · · · │\n2 │ ♛ · · · │\n1 │ · · · · │\n  └─────────┘\n"
        "    a b c d",
        "+-+-+-+-+\n| |Q| | |\n+-+-+-+-+\n| | | | |\n+-+-+-+-+\n|Q| | | |\n+-+-+-+-+\n| | | | |",
        "   a b c d\n4 | |Q| | | 4\n3 | | | | | 3\n2 |Q| | | | 2\n1 | | | | | 1",
        "   a b c d\n4 | |Q| | |\n3 | | | | |\n2 |Q| | | |\n1 | | | | |",
        "| |a|b|c|d|\n|---|---|---|---|---|\n|4| |Q| | |\n|3| | | | |\n|2|Q| | | |\n|1| | | | |",
        "| |a|b|c|d|\n|:-:|:-:|:-:|:-:|:-:|\n|4|-|Q|-|-|\n|3|-|-|-|-|\n|2|Q|-|-|-|\n|1|-|-|-|-|",
        " _ _ _ _\n|_|Q|_|_|\n|_|_|_|_|\n|Q|_|_|_|\n|_|_|_|_|",
        "[ ][Q][ ][ ]\n[ ][ ][ ][ ]\n[Q][ ][ ][ ]\n[ ][ ][ ][ ]",
        "[[0 1 0 0]\n [0 0 0 0]\n [1 0 0 0]\n [0 0 0 0]]",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 0.]\n [1. 0. 0. 0.]\n [0. 0. 0. 0.]]",
        "[0, 1, 0, 0]\n[0, 0, 0, 0]\n[1, 0, 0, 0]\n[0, 0, 0, 0]",
        "['.', 'Q', '.', '.']\n['.', '.', '.', '.']\n['Q', '.', '.', '.']\n['.', '.', '.', '.']",
        "board = [[0,1,0,0],\n[0,0,0,0],\n[1,0,0,0],\n[0,0,0,0]]",
        "['.Q..', '....', 'Q...', '....',]",
        '[[".Q..","....","Q...","...."]]',
        '[\n  ".Q..",\n  "....",\n  "Q...",\n  "...."\n]',
        "[“.Q..”, “....”, “Q...”, “....”]",
    ],
)
def test_dressed_grids(text):
    assert parse_puzzle(text) == SMALL


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("Qx.\n.*.\n#.X", [(0, 1), (1, 1), (2, 0), (2, 2)]),
        ("Q,x\n,", [(0, 1)]),
        ("Q#\n##", [(0, 1), (1, 0), (1, 1)]),
        ("Q*\nxx", [(0, 1), (1, 0), (1, 1)]),
        ("Qx\nXX", []),
        ("Q . .\n# x .\n. . .", [(1, 0), (1, 1)]),
    ],
)
def test_crosses_and_stars_are_blocks_unless_alone(text, blocks):
    puzzle = parse_puzzle(text)
    assert (puzzle.queens, puzzle.blocks) == (((0, 0),), tuple(blocks))


@st.composite
def dressed_grids(draw):
    n = draw(st.integers(3, 11))
    squares = st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))
    queens = draw(st.sets(squares, min_size=1, max_size=3))
    blocks = draw(st.sets(squares, max_size=3)) - queens
    separator = draw(st.sampled_from(["", " ", "  ", "\t", ",", ", ", ";", "|", " | "]))
    empties = [*"._-·0", *([""] if separator.strip(" ") else [])]
    queen, empty, block = (draw(st.sampled_from(s)) for s in ("Qq♛♕1", empties, "#*Xx"))
    rows = [
        [queen if (r, c) in queens else block if (r, c) in blocks else empty for c in range(n)]
        for r in range(n)
    ]
    if separator and draw(st.booleans()):
        rows = [["", *"abcdefghijk"[:n]], *([str(n - r), *row] for r, row in enumerate(rows))]
    lines = [separator.join(row) for row in rows]
    if separator in ("", " ", "|", " | ") and draw(st.booleans()):
        lines = ["+-------+", *(f"|{line}|" for line in lines), "+-------+"]
    title = draw(st.sampled_from([[], ["Puzzle 7"], ["A title, with a comma", ""]]))
    line_end = draw(st.sampled_from(["\n", "\r\n", "\r", "\n\n"]))
    return line_end.join([*title, *lines, ""]), Puzzle(n, queens, blocks)


@given(dressed_grids())
def test_any_mix_of_symbols_separators_labels_and_frames(case):
    text, puzzle = case
    assert parse_puzzle(text) == puzzle


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (".Q..\n...\nQ...\n....", "line 2: this row has 3 cells and others have 4"),
        ("Title\n.Q..\n....\nQ...", "line 2: the grid from here has 3 rows of 4 cells"),
        (".Q..\n....\nK...\n....", "line 3: unknown symbol 'K'; use Q"),
        ("4 . Q . .\n3 . o . .\n2 . . . .\n1 . . . .", "line 2: unknown symbol 'o'"),
        ("oQoo\noooo\nQooo\noooo", "unknown symbol 'o'"),
        ("0,1,0\n0,0,2\n0,0,0", "line 2: unknown symbol '2'"),
        (";Q;;\n;;;\n;;;", "3 rows of 4 cells"),
        ("------\n.Q....\n......\n......\n......\n------", "4 rows of 6 cells"),
        (".Q..\n....\n....\n....\n\n..Q.\n....\n....\n....", "line 6: here are 2 boards"),
        ("....\n.Q..\n....\n....\n..Z.", "5 rows of 4 cells"),
        ("n=5\n.Q..\n....\n....\n....", "this board is 4x4, but the size given is 5"),
        ('[".Q..", "..."]', "line 1: this row has 3 cells"),
        ("-Q-\n---\nQ--\n--Q", "4 rows of 3 cells"),
        ("0,1,0,#REF!,0\n" + "0,0,0,0,0\n" * 4, "line 1: unknown symbol '#REF!'"),
        ("+--+\n+--+", "only a frame"),
        ("| |2| |\n| | |0|\n|1| | |", "unknown symbol '2'"),
    ],
)
def test_doubtful_grids_are_refused(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_puzzle(text)
