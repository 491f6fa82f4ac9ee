"""`solve`, `first` and `count` on several puzzles at once."""

import json

import pytest

from queenslab import Puzzle
from queenslab.runners.isolation.child import Child
from support.oracle import completions
from support.product import cli

PUZZLES = [Puzzle(6, [(0, 1)]), Puzzle(5, blocks=[(0, 0)]), Puzzle(6, [(0, 0)]), Puzzle(7)]
LINES = [json.dumps(puzzle.to_json()) for puzzle in PUZZLES]


def objects(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("command", ["solve", "first", "count"])
@pytest.mark.parametrize("bad", ['{"n": 6, "queens": [[9, 9]]}', '{"n": 6, "que', "oops", "0"])
def test_a_bad_line_loses_no_other_answer(tmp_path, command, bad):
    (tmp_path / "set").write_text("\n".join([*LINES[:2], bad, *LINES[2:]]))
    done = cli(command, "set", "--json", cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr.startswith("queenslab: set, line 3: ")
    assert [each["source"] for each in objects(done)] == [f"set, line {k}" for k in (1, 2, 4, 5)]
    for found, boards in zip(objects(done), map(completions, PUZZLES), strict=True):
        if command == "count":
            assert found["count"] == len(boards)
        else:
            allowed = sorted(map(list, boards))[: 1 if command == "first" else None]
            assert found["solution"] in (allowed or [None])


@pytest.mark.parametrize(
    "text", ["5\n6\n7", "size\r\n5\r\n6\r\n7\r\n", "n=5\nn=6\nn=7", "# sizes\n5\n\n6\n7\n0"]
)
def test_a_size_a_line(text):
    done = cli("count", "-", "--json", stdin=text)
    assert (done.returncode, [each["count"] for each in objects(done)]) == (0, [10, 4, 40])


def test_numbers_that_are_also_a_list_are_refused():
    done = cli("count", "-", stdin="1\n2\n3\n4")
    assert done.returncode == 2
    assert "4 sizes" in done.stderr and "--size" in done.stderr


def test_half_a_table_is_no_sizes():
    done = cli("count", "-", stdin="row,col\n4,\n6,")
    assert (done.returncode, done.stdout) == (2, "")


def test_several_arguments_with_a_missing_file(tmp_path):
    (tmp_path / "a").write_text(LINES[0])
    done = cli("count", "a", "gone", "4..5", "--json", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (2, "queenslab: gone: no such file or directory\n")
    assert [each["count"] for each in objects(done)] == [len(completions(PUZZLES[0])), 2, 10]


def test_an_addition_that_does_not_fit_names_its_puzzle():
    done = cli("count", "-", "--queens", "e1", "--json", stdin="4\n5")
    assert "standard input, line 1: --queens" in done.stderr
    assert [each["count"] for each in objects(done)] == [len(completions(Puzzle(5, [(4, 4)])))]


@pytest.mark.parametrize(
    "flags", [["--output", "set"], ["--output", "a.svg"], ["--certificate", "c"], ["--proof", "p"]]
)
def test_what_goes_with_one_puzzle_is_refused(tmp_path, flags):
    (tmp_path / "set").write_text("\n".join(LINES))
    assert cli("solve", "set", *flags, cwd=tmp_path).returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["\n".join(LINES)]


def test_a_checkpoint_holds_a_file_of_puzzles(tmp_path, monkeypatch):
    (tmp_path / "set").write_text("\n".join([*LINES, LINES[0]]))
    command = "count", "set", "--checkpoint", "saved", "--json"
    expected = [len(completions(puzzle)) for puzzle in [*PUZZLES, PUZZLES[0]]]
    assert [each["count"] for each in objects(cli(*command, cwd=tmp_path))] == expected
    monkeypatch.setattr(Child, "send", lambda *_: pytest.fail("a puzzle was counted again"))
    assert [each["count"] for each in objects(cli(*command, cwd=tmp_path))] == expected
