"""What the commands really print, given back as input."""

import json

import pytest

from queenslab import InputError, Puzzle, explain, generate, hint, next_step
from queenslab.cli.app import main
from queenslab.notations import Format, parse_puzzle

# A list that starts with n-1 reads back, with a word about its other reading.

FORMATS = [["--format", style, "--base", base] for style in Format for base in "01"]
STYLES = [[], ["--json"], *FORMATS]
STAIRS = [*range(1, 28, 2), *range(0, 28, 2)]
PUZZLES = [
    Puzzle(1),
    Puzzle(3),
    Puzzle(4),
    Puzzle(4, enumerate([1, 3, 0, 2])),
    Puzzle(6, [(0, 1)], blocks=[(5, 0)]),
    Puzzle(8, [(4, 1), (3, 3)]),
    Puzzle(9, sums=[3], differences=[-2]),
    Puzzle(8, [(0, 0), (1, 2), (2, 4), (3, 1), (4, 3)], blocks=[(7, 7)], sums=[13]),
    Puzzle(8, [(0, 0), (3, 1), (5, 6)], blocks=[(0, 0), (3, 1)]),
    Puzzle(28, enumerate(STAIRS[:19])),
    Puzzle(28, [(0, 0), (1, 1), (9, 5)]),
]


@pytest.mark.parametrize("puzzle", PUZZLES, ids=Puzzle.describe)
@pytest.mark.slow_after(9)
def test_advice_reads_as_its_puzzle(puzzle):
    for advice in hint(puzzle), hint(puzzle, heatmap=True), next_step(puzzle), explain(puzzle):
        assert parse_puzzle(json.dumps(advice.to_json())) == puzzle
        for style in None, *Format:
            text = advice.to_text(style)
            assert parse_puzzle(text) == puzzle, text
            assert parse_puzzle(text.replace("\n", " \r\n\r\n")) == puzzle, text


def test_what_is_said_about_faults_is_not_read_as_more_queens(tmp_path, capsys):
    puzzle = Puzzle(4, [(0, 0), (1, 1)], blocks=[(0, 0)])
    (tmp_path / "board").write_text(json.dumps(puzzle.to_json()))
    for command in ["solve"], ["check", "--queens", "d1"]:
        main([*command, str(tmp_path / "board")])
        assert parse_puzzle(capsys.readouterr().out) == puzzle


def test_unfinished_marks_read_back():
    rows = "  a b c d\n4 . Q . .\n3 . . . {0}\n2 {0} . {0} .\n1 {0} . {0} #\n"
    for mark, key in (
        ("?", "? undecided"),
        ("12+", "at least this many completions go through each square"),
    ):
        assert parse_puzzle(rows.format(mark) + key) == Puzzle(4, [(0, 1)], blocks=[(3, 3)])


def test_what_is_left_ambiguous_is_refused():
    text = hint(Puzzle(6, [(0, 1)]), heatmap=True).to_text()
    with pytest.raises(InputError, match="line 4: is 1 a queen or a count"):
        parse_puzzle(text[: text.index("how many")])
    with pytest.raises(InputError, match="is 1 a queen or a count"):
        parse_puzzle(f"{text}\n{text}")
    with pytest.raises(InputError, match="is not a board"):
        parse_puzzle(explain(Puzzle(101, [(0, 0), (1, 1)])).to_text())


@pytest.mark.parametrize("style", STYLES, ids=" ".join)
def test_answers_and_new_puzzles_read_back(style, capsys):
    for command in ["solve"], ["first"], ["list", "--limit", "1"]:
        assert main([*command, "6", "--queens", "b6", "--blocked", "a1", *style]) == 0
        assert parse_puzzle(capsys.readouterr().out).queens == tuple(enumerate([1, 3, 5, 0, 2, 4]))
    for kind in "unique", "random", "blocked", "diagonals":
        assert main(["generate", "9", "--kind", kind, *style]) == 0
        assert parse_puzzle(capsys.readouterr().out) == generate(9, kind=kind).puzzle
