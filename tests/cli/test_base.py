"""`--base` is never overruled by a slip, and squares are named as they are to be typed back."""

import json
import re
import shlex

import pytest

from queenslab import Puzzle, parse_puzzle
from queenslab.cli.app import main


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('count 8 --queens "2,8 3,4" --base 0', "(2,8) is off the 8x8 board"),
        ('count 8 --blocked "0,3 3,4" --base 1', "(0,3) is off the 8x8 board"),
        ('hint 8 --moves "2,8" --base 0', "(2,8) is off the 8x8 board"),
        ('count 4 --queens "4 _ 1 _" --base 0', "4, is off the 4x4 board"),
        ('count 4 --queens "2 _ 0 _" --base 1', "count from 0, but --base is 1"),
        ("count 8 --size 6", "given as 8, and as --size 6"),
    ],
)
def test_a_contradiction_is_refused(line, cause, capsys):
    assert main(shlex.split(line)) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("base", [0, 1])
def test_names_follow_the_base_and_the_text_reads_back(base, capsys):
    n = 27
    puzzle = Puzzle(n, [(0, 0), (1, 2), (9, 0)])
    queens = " ".join(f"{r + base},{c + base}" for r, c in puzzle.queens)
    clash = f"({base},{base}) and ({9 + base},{base}) attack"
    for command in "explain", "solve":
        assert main([command, str(n), "--queens", queens, "--base", str(base)]) == 0
        text = capsys.readouterr().out
        assert clash in text and text.splitlines()[1].split()[0] == str(base)
        assert parse_puzzle(text) == puzzle


def test_the_next_queen_can_be_typed_back(capsys):
    words = ["hint", "27", "--queens", "1,1", "--next", "--base", "1"]
    main(words), main([*words, "--json"])
    *text, answer = capsys.readouterr().out.splitlines()
    named = re.search(r"Next: \((\d+),(\d+)\)", "\n".join(text))
    assert [int(each) - 1 for each in named.groups()] == json.loads(answer)["next"]


@pytest.mark.parametrize("option", ["--queens b4", "--diagonals 0", "--by-column", "--size 8"])
@pytest.mark.parametrize(
    ("command", "needed"),
    [
        ("compare", "a PUZZLE"),
        ("play --no-browser", "a PUZZLE"),
        ("models sat", "a model's NAME and a PUZZLE"),
        ("verify certificate.json", "--puzzle"),
    ],
)
def test_a_puzzle_option_without_a_puzzle_is_refused_by_name(command, needed, option, capsys):
    assert main([*command.split(), "--base", "1", *option.split()]) == 2
    assert f"{option.split()[0]} needs {needed}" in capsys.readouterr().err


def test_the_base_needs_no_puzzle_since_it_also_numbers_the_output(tmp_path, capsys):
    path = tmp_path / "certificate.json"
    assert main(["solve", "3", "--certificate", str(path)]) == 0
    capsys.readouterr()
    assert main(["verify", str(path), "--base", "1"]) == 0
    assert capsys.readouterr().out.startswith("verified")
