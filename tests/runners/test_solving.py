"""The four tasks, from Python and from the command line."""

import json
import subprocess
import sys
import time
from collections import Counter

import pytest

import queenslab
from queenslab import Puzzle
from queenslab.checking import published
from support.oracle import all_solutions, completions
from support.product import COMMAND, cli, cli_json

NAUCK = Puzzle(8, [(3, 3), (4, 1)])


def test_each_task_from_python():
    assert queenslab.solve(NAUCK).solution in completions(NAUCK)
    assert queenslab.first(NAUCK, model="sat").solution == completions(NAUCK)[0]
    assert list(queenslab.solutions(6)) == all_solutions(6)
    assert queenslab.count(8, fundamental=True).classes == {8: 11, 4: 1}
    assert Counter(each.size for each in queenslab.fundamental_solutions(8)) == {8: 11, 4: 1}


def test_a_time_out_is_unknown_with_a_lower_bound(tmp_path):
    model = tmp_path / "slow.py"
    model.write_text("import time\ndef solutions(n, queens):\n yield 1, 3, 0, 2\n time.sleep(60)\n")
    result = queenslab.count(4, model=str(model), time_limit=1)
    assert (result.outcome, result.count, result.at_least) == ("timeout", None, 1)
    result = queenslab.count(15, model="backtrack", time_limit=0.1)
    assert (result.outcome, result.status, result.count) == ("timeout", "unknown", None)
    assert 0 <= result.at_least < published.SOLUTIONS[15]


def test_a_stream_cut_short_does_not_look_complete():
    with pytest.raises(queenslab.IncompleteError, match="time limit"):
        list(queenslab.solutions(15, model="backtrack", time_limit=0.3))


def test_an_invalid_board_never_reaches_the_user(tmp_path):
    model = tmp_path / "wrong.py"
    model.write_text("def solutions(n, queens):\n    yield range(n)\n")
    for call in (
        queenslab.solve,
        queenslab.count,
        lambda *a, **k: list(queenslab.solutions(*a, **k)),
    ):
        with pytest.raises(queenslab.WrongAnswerError, match="attack each other"):
            call(4, model=str(model))


def test_a_slow_reader_does_not_turn_a_finished_search_into_a_time_out():
    stream = queenslab.solutions(6, time_limit=1)
    boards = [next(stream)]
    time.sleep(1.2)
    assert boards + list(stream) == all_solutions(6)


@pytest.mark.parametrize("option", ["limit", "threads", "seed"])
def test_a_fraction_is_refused(option):
    with pytest.raises(queenslab.InputError, match="whole number"):
        queenslab.solutions(8, **{option: 2.5})


@pytest.mark.parametrize("option", ["time_limit", "memory_limit", "threads", "seed"])
def test_a_number_as_text_is_refused(option):
    with pytest.raises(queenslab.InputError, match="not '5'"):
        queenslab.count(8, **{option: "5"})


def test_a_misspelt_keyword_is_an_error():
    with pytest.raises(TypeError, match="timelimit"):
        queenslab.solve(8, timelimit=1)


def test_solve_says_which_model_answered():
    data = cli_json("solve", 8, "--queens", "b4 d5")
    assert (data["status"], data["model"]) == ("solved", "backtrack")
    assert tuple(data["solution"]) in completions(NAUCK)
    assert data["seconds"].keys() == {"build", "solve", "cpu"}


def test_attacking_givens_are_an_answer_that_names_the_pair():
    done = cli("solve", 8, "--queens", "a8 d5")
    assert done.returncode == 0
    assert "impossible: the given queens on a8 and d5 attack each other" in done.stdout


def test_first_over_a_range_prints_the_published_table():
    done = cli("first", "4..22", "--format", "list", "--base", 1)
    assert done.stdout.splitlines() == [
        f"{n}: {' '.join(str(c + 1) for c in published.FIRST_SOLUTIONS[n])}" for n in range(4, 23)
    ]


def test_count_over_a_range_prints_an_object_a_line():
    lines = cli("count", "1..12", "--json").stdout.splitlines()
    assert [json.loads(line)["count"] for line in lines] == [
        published.SOLUTIONS[n] for n in range(1, 13)
    ]


@pytest.mark.parametrize(
    ("arguments", "code", "status", "number", "complete"),
    [
        ([6], 0, "solved", 4, True),
        ([3], 0, "impossible", 0, True),
        ([8, "--limit", 3], 0, "solved", 3, False),
        ([8, "--fundamental"], 0, "solved", 12, True),
        ([40, "--model", "backtrack", "--time-limit", 0.2], 3, "unknown", 0, False),
    ],
)
def test_list_says_whether_it_is_complete(arguments, code, status, number, complete):
    data = cli_json("list", *arguments, code=code)
    assert (data["status"], len(data["solutions"]), data["complete"]) == (status, number, complete)


def test_list_ends_quietly_when_its_reader_leaves():
    command = [*COMMAND, "list", "14", "--model", "backtrack"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().split()[:3] == [b"0", b"2", b"4"]
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_a_huge_board_is_summarised_or_saved(tmp_path):
    assert len(cli("solve", 200_000).stdout) < 300
    assert cli("solve", 200_000, "--output", tmp_path / "board.txt").returncode == 0
    assert cli_json("check", tmp_path / "board.txt")["valid"]


def test_a_failed_run_leaves_the_old_output_file(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("precious")
    done = cli("solve", 40, "--model", "backtrack", "--time-limit", 0.1, "--output", path)
    assert (done.returncode, path.read_text(), len(list(tmp_path.iterdir()))) == (3, "precious", 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", 0], "from 1 to"),
        (["solve", -3], "at least 1"),
        (["solve", 10**9], "100,000,000"),
        (["solve", 8, "--queens", "i9"], "--queens"),
        (["solve", "missing.txt"], "missing.txt"),
        (["list", "4..6"], "one puzzle"),
        (["solve", 8, "--output", "no/such/folder.txt"], "cannot write"),
        (["solve", 8, "--time-limit", "nan"], "positive number"),
        (["solve", 8, "--threads", 0], "threads"),
        (["solve", 8, "--colour"], "--colour"),
        (["solve", 1000, "--model", "sat"], "up to 400 empty rows"),
        (["count", "9..4"], "backwards"),
        (["list", 8, "--model", "construct", "--json"], "can only solve"),
        (["compare", 8, "--models", "sat,magic"], "unknown model 'magic'"),
        (["compare", 8, "--repeat", 0], "repeat"),
        (["compare", "--fundamental"], "count and list"),
        (["count", "4..33", "--model", "join"], "up to n=32"),
        (["placements", "1..65"], "up to n=64"),
        (["list", 6, "--output", "boards.svg"], "not be a .svg"),
        (["dance"], "dance"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    done = cli(*arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr


def test_help_imports_no_solver():
    command = [sys.executable, "-X", "importtime", "-m", "queenslab", "--help"]
    done = subprocess.run(command, capture_output=True, text=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"constraint", "dask", "matplotlib", "numba", "numpy", "ortools", "pysat"}


def test_puzzles_and_boards_show_as_pictures(tmp_path):
    assert NAUCK._repr_svg_() == queenslab.draw_svg(NAUCK)
    assert queenslab.first(NAUCK)._repr_svg_() == queenslab.draw_svg(NAUCK, completions(NAUCK)[0])
    assert Puzzle(10**6)._repr_svg_() is None
    assert cli("first", 8, "--output", tmp_path / "board.svg").returncode == 0
    assert (tmp_path / "board.svg").read_text().startswith("<svg")


@pytest.mark.parametrize(
    ("boards", "call", "words"),
    [
        ("[]", queenslab.solve, "calls n=4 impossible"),
        ("[(2, 0, 3, 1)]", queenslab.first, "published first solution"),
        ("[(2, 0, 3, 1)]", queenslab.count, "published number is 2"),
        ("[(2, 0, 3, 1)]", lambda *a, **k: list(queenslab.solutions(*a, **k)), "number is 2"),
    ],
)
def test_an_answer_against_the_published_values_is_refused(tmp_path, boards, call, words):
    model = tmp_path / "wrong.py"
    model.write_text(f"def solutions(n, queens):\n    return {boards}\n")
    with pytest.raises(queenslab.WrongAnswerError, match=words):
        call(4, model=str(model))


def test_list_hands_over_a_solution_before_the_next_is_found(tmp_path):
    model = tmp_path / "slow.py"
    model.write_text(
        "import os, time\n"
        "def solutions(n, queens):\n"
        "    yield 1, 3, 0, 2\n"
        "    time.sleep(60)\n"
        "    os.remove(__file__)\n"
        "    yield 2, 0, 3, 1\n"
    )
    with subprocess.Popen([*COMMAND, "list", "4", "--model", model], stdout=subprocess.PIPE) as run:
        assert run.stdout.readline().split() == [b"1", b"3", b"0", b"2"]
        run.kill()
    assert model.exists(), "the first board came only after the model's pause"


@pytest.mark.parametrize("ask", [queenslab.count, lambda *a, **k: [*queenslab.solutions(*a, **k)]])
def test_a_board_that_comes_twice_is_not_counted_twice(tmp_path, ask):
    (model := tmp_path / "twice.py").write_text("solutions = lambda n, queens: [[1, 3, 0, 2]] * 2")
    with pytest.raises(queenslab.WrongAnswerError, match="same solution twice"):
        ask(queenslab.Puzzle(4, [(0, 1)]), model=str(model))
