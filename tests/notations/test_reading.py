"""Lists, squares, FEN, JSON and CSPLib, from text and from Python values."""

import re
from array import array

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations import as_puzzle, parse_puzzle, parse_squares, read_puzzle
from support.product import CSPLIB, csplib_rows, needs_csplib

SMALL = Puzzle(4, [(0, 1), (2, 0)])
SOLVED = Puzzle(4, [(0, 1), (1, 3), (2, 0), (3, 2)])
NAUCK = Puzzle(8, [(4, 1), (3, 3)])


@pytest.mark.parametrize(
    ("text", "options", "puzzle"),
    [
        (" 8\n", {}, Puzzle(8)),
        ("1,000,000", {}, Puzzle(10**6)),
        ("n=1,000\na1", {}, Puzzle(1000, [(999, 0)])),
        ("N = 8", {}, Puzzle(8)),
        ("1 -1 0 -1", {}, SMALL),
        ("1 \u22121 0 \u22121", {}, SMALL),
        ("1 -1 0 -1", {"base": 1}, SMALL),
        ("1,,0,", {}, SMALL),
        ("1;_;0;.", {}, SMALL),
        ("[1, null, 0, NULL]", {}, SMALL),
        ("(1, None, 0, None)", {}, SMALL),
        ("queens = [1, -1, 0, -1]", {}, SMALL),
        ("[\n 1,\n -1,\n 0,\n -1\n]", {}, SMALL),
        ("[ 1 -1\n  0 -1]", {}, SMALL),
        ("column\n2\n0\n1\n0\n", {}, SMALL),
        ("4\n2 0 1 0", {}, SMALL),
        ("a,b,c,d\n2,0,1,0", {}, SMALL),
        ("2 _ 1 _", {"base": 1}, SMALL),
        ("base=1\n2 -1 1 -1", {}, SMALL),
        ("2 0 -1 -1", {"by_column": True}, SMALL),
        ("_ _ _ _", {}, Puzzle(4)),
        ("0 0 0 0", {}, Puzzle(4)),
        ("1 3 0 2", {}, SOLVED),
        ("1 2 3 4", {}, Puzzle(4, [(0, 0), (1, 1), (2, 2), (3, 3)])),
        ("4: 2 4 1 3", {}, SOLVED),
        ("4: b4 d3 a2 c1", {}, SOLVED),
        ("4: 1Q2/3Q/Q3/2Q1", {}, SOLVED),
        ("1 3 0 2  (class of 2)", {}, SOLVED),
        ('{"n": 4, "status": "solved", "solutions": [[1, 3, 0, 2]]}', {}, SOLVED),
        ("0.0,1.0,\n2.0,0.0,", {"n": 4}, SMALL),
        ("Solution: 2 4 1 3", {}, SOLVED),
        ("2 4 1 0", {}, Puzzle(4, [(0, 1), (1, 3), (2, 0)])),
        ("1 3 0 2", {"base": 1}, Puzzle(4, [(0, 0), (1, 2), (3, 1)])),
        ("b4 d5", {"n": 8}, NAUCK),
        ("QB4, qd5.", {"n": 8}, NAUCK),
        ("Nauck, 1850\nn=8\n♛b4\nQd5", {}, NAUCK),
        ("n=8: b4 and d5", {}, NAUCK),
        ('["b4", "d5"]', {"n": 8}, NAUCK),
        ("size: 8\nqueens: b4\nqueens: d5\nblocked: a8", {}, NAUCK.adding(blocks=[(0, 0)])),
        ("n=8\nqueen: b4\nGiven d5\nblocked a8", {}, NAUCK.adding(blocks=[(0, 0)])),
        ("n=8\nGiven queens: b4 and d5.\nblock: (0,0)", {}, NAUCK.adding(blocks=[(0, 0)])),
        (
            ".Q..\n....\n....\n....\nqueen a2\nBlocked squares: a4",
            {},
            SMALL.adding(blocks=[(0, 0)]),
        ),
        ("b4 d3 a2 c1", {}, SOLVED),
        ("q1 Qq2 aa3", {"n": 27}, Puzzle(27, [(26, 16), (25, 16), (24, 26)])),
        ("(0,1) (2,0)", {"n": 4}, SMALL),
        ("[(0, 1), (2, 0)]", {"n": 4}, SMALL),
        ("[[0, 1], [2, 0]]", {"n": 4}, SMALL),
        ("0,1 2,0", {"n": 4}, SMALL),
        ("0,1;2,0", {"n": 4}, SMALL),
        ("4\n0 1\n2 0", {}, SMALL),
        ("row,col\n0,1\n2,0", {"n": 4}, SMALL),
        ('"row","col"\n"0","1"\n"2","0"', {"n": 4}, SMALL),
        ("My queens,\n,\nrow,col\n0,1\n2,0", {"n": 4}, SMALL),
        ("column;row\n1;0\n0;2", {"n": 4}, SMALL),
        ("(1,2) (3,1)", {"n": 4, "base": 1}, SMALL),
        ("(1,2) (2,4) (3,1) (4,3)", {}, SOLVED),
        ("(8,8)", {"n": 8}, Puzzle(8, [(7, 7)])),
        ("8/8/8/3Q4/1q6/8/8/8 w - - 0 1", {}, NAUCK),
        ('[Event "x"]\n[FEN "8/8/8/3Q4/1Q6/8/8/8 w - - 0 1"]', {}, NAUCK),
        ("FEN: 8/8/8/3Q4/1Q6/8/8/8", {}, NAUCK),
        ("10Q" + "/11" * 10, {}, Puzzle(11, [(0, 10)])),
        ('{"n": 4, "queens": [[0, 1], [2, 0]], "seed": 3, "difficulty": "easy"}', {}, SMALL),
        ("{'N': 4, 'queens': [(0, 1), (2, 0)], 'blocks': None}", {}, SMALL),
        ('My puzzle\n{\n"n": 4,\n"queens": [[0, 1], [2, 0]]\n}', {}, SMALL),
        ('{"n": 4, "queens": [[0, 1], [2, 0]], "solution": [1, 3, 0, 2]}', {}, SMALL),
        ('{"n": 4, "status": "solved", "solution": [1, 3, 0, 2], "size": {}}', {}, SOLVED),
        (
            '{"status": "solved", "solution": [1, 3, 0, 2], "puzzle": {"n": 4, "sums": [0]}}',
            {},
            Puzzle(4, SOLVED.queens, sums=[0]),
        ),
        (
            "language ESSENCE' 1.0\n$ a note\nletting n be 4\nletting init be [[0,1],\n[2,\n0]]",
            {},
            SMALL,
        ),
        (
            "letting n = 4\nletting blocks = [[1,2],\n[3,1],\n]",
            {"base": 0},
            Puzzle(4, (), SMALL.queens),
        ),
        ("n = 4\nnumdiags = 2\ndiags = [[1, 0], [5, 1]]", {}, Puzzle(4, (), (), [5], [-2])),
        ("n = 4\ndiags = [[1, 0], [5, 1]]", {"diagonals": 1}, Puzzle(4, differences=[-2])),
        ("n = 4\ndiags = [[1, 0], [5, 1]]", {"diagonals": 0}, Puzzle(4)),
    ],
)
def test_notations(text, options, puzzle):
    assert parse_puzzle(text, **options) == puzzle


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "the input is empty"),
        ("0", {}, "size must be from 1"),
        ("-3", {}, "size must be from 1"),
        ("8.5", {}, "line 1"),
        ("hello", {"n": 8}, "line 1: 'hello' is not a board"),
        ("n=3: impossible", {}, "is not a board"),
        ("\n2 _ 1 _", {}, "line 2: the numbers could count from 0 or from 1: add --base"),
        ("2 0 1 1", {}, "add --base"),
        ("1 -1 4 -1", {}, "entry 3 of the list, 4, is off the 4x4 board"),
        ("1 -2 0 3", {}, "'-2' is not a column number"),
        ("1 3 0", {"n": 4}, "the list has 3 numbers"),
        ("1 3 0 2\n2 0 3 1", {}, "2 boards"),
        ("4: 2 4 1 3\n5: 1 3 5 2 4", {}, "2 boards"),
        ("b4 d5", {}, "add --size"),
        ("(0,1) (4,2)", {}, "add --size"),
        ("b4\ni5", {"n": 8}, "line 2: i5 is off the 8x8 board"),
        ("b0", {"n": 8}, "b0 is off the 8x8 board"),
        ("b4 5d", {"n": 8}, "'5d' is not a chess square"),
        ("Start with b4\nd5", {"n": 8}, "line 1: 'Start with b4' looks like data"),
        ("b4\nd5\nee", {"n": 8}, "line 3"),
        ("2\n0\n1\n0\noops", {}, "line 5"),
        ("Infinity,1\n2,0\n3,2", {"n": 4}, "line 1: 'Infinity,1' is not a square"),
        ("row,col\n0,1\n#N/A,3\n2,0", {"n": 4}, "line 3: '#N/A' is not a chess square"),
        ("row,col\n#DIV/0!,3\n0,1\n2,0", {"n": 4}, "line 2"),
        ("row,col\n1 x,3\n0,1\n2,0", {"n": 4}, "line 2"),
        ("row,col\ninf,3\n0,1", {"n": 4}, "line 2"),
        ("row,col\n0,\n1,", {}, "line 2: '0' is not a chess square such as b4, nor part"),
        ("1,1", {"n": 8}, "the numbers could count from 0 or from 1: add --base"),
        ("(0,1)\n(8,2)", {"n": 8}, "line 2: (8,2) is off the 8x8 board"),
        ("(0,1) (2,3,4)", {"n": 8}, "nor part of a pair"),
        ("x,y\n0,1\n2,0", {"n": 4}, "row,column"),
        ("8/8/8/3K4/8/8/8/8", {}, "FEN rank 5 has 'K'"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", {}, "FEN rank 8 has 'r'"),
        ("4/Q2/4/4", {}, "FEN rank 3, 'Q2', has 3 squares"),
        ('{"n": 4,\n"queens" [[0, 1]]}', {}, "line 1: this is not valid JSON"),
        ('{"n": 4, "queen": [[0, 1]]}', {}, 'did you mean "queens"?'),
        ('{"n": 4, "walls": [[0, 1]]}', {}, "unknown key 'walls'"),
        ('{"n": 4, "blocked": "a1"}', {}, "unknown key 'blocked'"),
        ('{"n": 4, "queens": [], "queens": []}', {}, "appears twice"),
        ('{"n": 4, "base": 1}', {}, "from 0"),
        ('{"n": 4.5}', {}, "whole number"),
        ('{"n": 4}', {"n": 5}, "the size given is 5"),
        ('{"n": 4}\n{"n": 5}', {}, "line 2"),
        ('{"n": 3, "status": "impossible", "solution": null}', {}, "no single solution"),
        ('{"n": 4, "status": "solved", "solution": [1, 3, 0]}', {}, "has 3 numbers"),
        ("letting init = [[0,1]]", {}, "size is missing"),
        ("letting n = 4\nletting blocks = [[1,1],\n[0,1]]", {}, "line 2: (0,1) is off"),
        ("letting n = 4\nletting init = [[0,1],", {}, "line 2: [ is not closed"),
        (
            "letting n = 4\nletting inti = [[0,1]]",
            {},
            "line 2: 'letting inti = [[0,1]]' looks like",
        ),
        ("n = 4\nnumdiags = 2\ndiags = [[1,0]]", {}, "numdiags is 2, but diags lists 1"),
        ("n = 4\nnumdiags = 2", {}, "numdiags is 2, but diags lists 0"),
        ("n = 4\ndiags = [[7,0]]", {}, "d from 0 to 6"),
        ("n = 4\ndiags = [[1,0]]", {"diagonals": 2}, "from 0 to 1"),
        ("8", {"diagonals": 2}, "--diagonals is for CSPLib"),
        ("8", {"base": 2}, "0 or 1"),
        ("n=8\nsums: 15", {}, "line 2: sums: diagonal 15 is off the board"),
        pytest.param("4\n4 4\n" * 1000, {}, "only a piece of a board", id="sizes"),
        pytest.param("[" * 100_000, {}, "nested too deeply", id="deep"),
        pytest.param('{"n": ' + "9" * 5000 + "}", {}, "must be a whole number", id="long"),
    ],
)
def test_errors_name_the_cause(text, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_puzzle(text, **options)


PIECES = [
    *"Qq.#x_-01248 ,;|\t\n\n/[](){}\"':=+♛²٣\\",
    *("-1", "n=4", "b4", "null", "letting ", "init", "diags", "queens:", "sums:", "base=", "a b c"),
    *('"n":', '"queens":', '"solution":', '"status":', '"puzzle":', "Title", "[]", "(0,1)"),
]


@settings(max_examples=600)
@given(
    st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.sampled_from([None, 1, 2, 4]),
)
@pytest.mark.slow
def test_any_text_gives_a_puzzle_or_one_line(text, n):
    try:
        assert n in (None, parse_puzzle(text, n=n).n)
    except InputError as error:
        assert len(str(error).splitlines()) == 1


KEYS = st.sampled_from(["n", "queens", "sums", "solution", "status", "puzzle", "seed"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 4) | st.floats() | st.text("Q.1b\n", max_size=2),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)


@settings(max_examples=300)
@given(VALUES)
def test_any_value_gives_a_puzzle_or_one_line(value):
    try:
        assert as_puzzle(value).n >= 1
    except InputError as error:
        assert len(str(error).splitlines()) == 1


@pytest.mark.parametrize(
    "source",
    [
        SMALL,
        SMALL.to_json(),
        "1Q2/4/Q3/4",
        [1, None, 0, -1],
        (2, 0, 1, 0),
        array("i", [1, -1, 0, -1]),
        np.array([1, -1, 0, -1]),
        [".Q..", "....", "Q...", "...."],
        [list(".Q.."), list("...."), list("Q..."), list("....")],
        np.array([[0, 1, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]),
    ],
    ids=lambda source: type(source).__name__,
)
def test_python_values(source):
    assert as_puzzle(source) == SMALL


def test_python_sizes_lists_and_paths(tmp_path):
    assert as_puzzle(8) == as_puzzle("8") == as_puzzle(np.int64(8)) == Puzzle(8)
    assert as_puzzle([1, None, None, None]) == Puzzle(4, [(0, 1)])
    assert as_puzzle([(4, 1), (3, 3)], n=8) == NAUCK
    (tmp_path / "board").write_text("1 3 0 2")
    assert as_puzzle(tmp_path / "board") == as_puzzle(str(tmp_path / "board")) == SOLVED
    with pytest.raises(InputError, match=r"missing\.txt: no such file"):
        as_puzzle("missing.txt")


@pytest.mark.parametrize("text", ["b4 d5", "(4,1) (3,3)", "4,1 3,3", "-1 -1 -1 3 1 -1 -1 -1"])
def test_squares_for_options(text):
    assert parse_squares(text, 8, base=0) == NAUCK.queens


@pytest.mark.parametrize("text", ["8", "n=8", "z9", "b4 zz", "Q#\n..", "1,1"])
def test_what_is_not_squares(text):
    with pytest.raises(InputError):
        parse_squares(text, 2 if "#" in text else 8)


@needs_csplib
def test_csplib_files_keep_what_they_list():
    for row in csplib_rows("quick", "large"):
        keep = int(row["diagonals"]) if row["file"].startswith("diag") else None
        puzzle = read_puzzle(CSPLIB / row["file"], diagonals=keep)
        listed = (CSPLIB / row["file"]).read_text().count("[") - 1
        rules = puzzle.queens + puzzle.blocks + puzzle.sums + puzzle.differences
        assert len(rules) == (keep or listed)
