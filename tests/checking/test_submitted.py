"""`check`, from Python and from the command line."""

import json
from array import array
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queenslab.checking.submitted import check
from queenslab.cli.app import main
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations import Format, ParsedBoard, format_board
from support.product import cli

SOLUTION = [1, 3, 0, 2]


@pytest.fixture
def run(tmp_path, capsys):
    """Check a text in-process: the exit code, and all that was printed."""

    def run(text, *options):
        (tmp_path / "board").write_text(text)
        code = main(["check", str(tmp_path / "board"), *map(str, options)])
        return code, "".join(capsys.readouterr())

    return run


@given(st.lists(st.integers(-1, 5), min_size=6, max_size=6), st.sampled_from(Format))
def test_attacks_match_brute_force_in_every_notation(columns, style):
    queens = [(row, column) for row, column in enumerate(columns) if column >= 0]
    attacks = tuple(
        (a, b) for a, b in combinations(queens, 2) if abs(a[1] - b[1]) in (0, b[0] - a[0])
    )
    text = format_board(Puzzle(6, queens), None, style)
    for found in check(columns), check(text, base=0):
        assert (found.attacks, found.valid) == (attacks, not attacks)
        assert found.complete == (len(queens) == 6)


@pytest.mark.parametrize("board", [SOLUTION, [2, 4, 1, 3], "1Q2/3Q/Q3/2Q1", "b4 d3 a2 c1"])
@pytest.mark.parametrize(
    ("puzzle", "faults"),
    [
        (Puzzle(4, [(0, 1)], [(0, 0)]), ()),
        (Puzzle(4, [(0, 2)]), ("the given queen on c4 is missing",)),
        (Puzzle(4, blocks=[(0, 1)]), ("the queen on b4 is on a blocked square",)),
        (Puzzle(4, sums=[5]), ("the queen on c1 is on an excluded diagonal",)),
    ],
)
def test_against_a_puzzle(board, puzzle, faults):
    found = check(board, puzzle)
    assert (found.valid, found.complete, found.faults) == (not faults, True, faults)


def test_a_result_is_checked_against_the_puzzle_that_it_carries():
    result = {"status": "solved", "solution": SOLUTION, "puzzle": {"n": 4, "queens": [[0, 2]]}}
    assert check(result).faults == ("the given queen on c4 is missing",)
    assert not check({"n": 4, "queens": [], "solution": [0, 1, 2, 3]}).valid


@pytest.mark.parametrize("text", ["0 4 7 5 2 6 1 0", "0 0 0 0"])
def test_zeros_that_may_be_clashing_queens_are_not_passed_as_blanks(text):
    with pytest.raises(InputError, match="--base"):
        check(text)
    assert not check(text, base=0).valid
    assert not check([int(word) for word in text.split()]).valid


def test_a_board_of_another_size_is_refused():
    with pytest.raises(InputError, match="needs one for each of the 5 rows"):
        check(SOLUTION, 5)


def test_a_huge_answer_never_becomes_pairs(run, monkeypatch):
    monkeypatch.delattr(ParsedBoard, "as_puzzle")
    n = 300_000
    columns = array("i", [*range(1, n, 2), *range(0, n, 2)])
    assert run(" ".join(map(str, columns))) == (0, f"n={n}: valid, a complete solution\n")
    columns[-1] = columns[0]
    result = {"n": n, "status": "solved", "solution": list(columns)}
    code, text = run(json.dumps(result), "--json")
    assert code == 1
    assert [[0, 1], [n - 1, 1]] in json.loads(text)["attacks"]


@pytest.mark.parametrize(
    ("text", "options", "code", "words"),
    [
        ("2 4 1 3", ["--complete"], 0, "n=4: valid, a complete solution"),
        ("0", [], 0, "n=1: valid, a complete solution"),
        ("b4 d5", ["--size", 8], 0, "valid so far, but not complete"),
        ("b4 d5", ["--puzzle", 8, "--complete"], 1, "valid so far, but not complete"),
        ("QQ\n..", [], 1, "a2 and b2 attack each other along a row"),
        ("0 3 1 1", [], 1, "b2 and b1 attack each other along a column"),
        ("2 4 1 3", ["--queens", "a4"], 1, "the given queen on a4 is missing"),
        ("2 4 1 3", ["--blocked", "b4"], 1, "b4 is on a blocked square"),
        ("2 4 1 9", [], 2, "line 1: entry 4 of the list, 9, is off the 4x4 board"),
        ("impossible", [], 2, "is not a board"),
        ('{"n": 3, "status": "impossible", "solution": null}', [], 2, "no single solution"),
    ],
)
def test_verdicts_and_exit_codes(run, text, options, code, words):
    found, printed = run(text, *options)
    assert found == code
    assert words in printed


def test_json_from_standard_input():
    done = cli("check", "-", "--json", stdin="Q.\n.Q\n")
    assert done.returncode == 1
    assert json.loads(done.stdout) == {
        "n": 2,
        "valid": False,
        "complete": True,
        "attacks": [[[0, 0], [1, 1]]],
        "faults": ["a2 and b1 attack each other along a diagonal"],
    }
