"""The runner must catch each way that a model can be wrong, hang or die."""

import io
import textwrap
from pathlib import Path

import pytest

import queenslab
from queenslab import Puzzle
from queenslab.cli.app import main
from queenslab.cli.comparison_table import print_comparison
from support.oracle import completions
from support.product import CSPLIB, cli, cli_json, csplib_rows, needs_csplib

NAUCK = Puzzle(8, [(3, 3), (4, 1)])
FIRST, SECOND = completions(NAUCK)


@pytest.fixture
def model(tmp_path):
    def write(body):
        path = tmp_path / "faulty.py"
        header = f"import os, time\nFIRST, SECOND = {FIRST}, {SECOND}\ndef solutions(n, queens):\n"
        path.write_text(header + textwrap.indent(body, "    "))
        return str(path)

    return write


def test_the_four_models_agree_on_naucks_puzzle():
    comparison = queenslab.compare(NAUCK, "list")
    assert (comparison.verdict, comparison.finished) == ("agree", 4)
    assert [(run.model, run.result.count) for run in comparison.runs] == [
        ("cpsat", 2),
        ("csp", 2),
        ("sat", 2),
        ("backtrack", 2),
    ]
    memory = {run.model: run.result.peak_memory_mb for run in comparison.runs}
    assert memory["backtrack"] < memory["cpsat"]  # Each child's own, not the parent's.


@pytest.mark.parametrize(
    ("task", "body", "words", "proof"),
    [
        ("solve", "yield range(8)", "invalid board", tuple(range(8))),
        ("solve", "yield (0, 4, 7, 5, 2, 6, 1, 3)", "on d5 is missing", (0, 4, 7, 5, 2, 6, 1, 3)),
        ("solve", "yield []", "has 0 rows", ()),
        ("solve", "return []", "calls it impossible", FIRST),
        ("first", "yield SECOND", "comes before", FIRST),
        ("list", "yield FIRST", "misses this one", SECOND),
        ("list", "yield FIRST\nyield FIRST", "twice", FIRST),
        ("list", "yield FIRST\nyield [10**30] * 8", "off the board", (10**30,) * 8),
        ("list", "yield [0] * 8\ntime.sleep(60)", "invalid board", (0,) * 8),
        ("count", "yield FIRST\nyield [0] * 8", "invalid board", (0,) * 8),
        ("count", "yield SECOND", "misses this one", FIRST),
        ("count", "yield from (FIRST, SECOND, SECOND)", "twice", SECOND),
    ],
)
@pytest.mark.slow_after(7)
def test_a_wrong_answer_is_named_with_the_board_that_proves_it(model, task, body, words, proof):
    path = model(body)
    comparison = queenslab.compare(NAUCK, task, models=["backtrack", path], time_limit=2)
    assert comparison.verdict == "disagree"
    dispute = next(each for each in comparison.disputes if words in each.message)
    assert (path in dispute.models, dispute.board) == (True, proof)


def test_models_that_agree_with_each_other_are_still_held_to_the_published_count(model, tmp_path):
    path = model("yield FIRST")
    twin = tmp_path / "twin.py"
    twin.write_text(Path(path).read_text())
    done = cli("compare", 8, "--task", "count", "--models", f"{path},{twin}")
    assert done.returncode == 1
    assert "the published number is 92" in done.stdout


@pytest.mark.parametrize(
    ("body", "outcome", "words"),
    [
        ("yield FIRST\nwhile True: pass", "timeout", "time limit of 1 s"),
        ("while True: print('x' * 1000)\nyield", "timeout", "time limit"),
        ("yield FIRST\nyield SECOND\nos.abort()", "error", "signal"),
        ("os._exit(0)", "error", "exited with code 0"),
        ("raise SystemExit", "error", "SystemExit"),
        ("yield 1 / 0", "error", "ZeroDivisionError"),
        ("yield 'abc'", "unsupported", "no whole board"),
        ("hoard = b'x' * 300_000_000\ntime.sleep(60)\nyield", "memory", "limit of 150 MB"),
        ("b'x' * 200_000_000\nreturn [FIRST, SECOND]", "memory", "limit of 150 MB"),
    ],
)
@pytest.mark.slow
def test_a_run_cut_short_is_no_answer_and_stops_no_other(model, body, outcome, words):
    comparison = queenslab.compare(
        NAUCK, "count", models=[model(body), "backtrack"], time_limit=1, memory_limit=150
    )
    failed, other = (run.result for run in comparison.runs)
    assert (failed.outcome, failed.status, failed.count) == (outcome, "unknown", None)
    assert words in failed.reason
    assert (other.count, comparison.verdict, comparison.finished) == (2, "unconfirmed", 1)


def test_giving_up_and_being_unsupported_confirm_nothing():
    data = cli_json("compare", 3, "--models", "minconflicts,join,backtrack", code=3)
    runs = data["comparisons"][0]["runs"]
    assert [(run["outcome"], run["status"]) for run in runs] == [
        ("finished", "unknown"),
        ("unsupported", "unknown"),
        ("finished", "impossible"),
    ]


def test_repeats_are_interleaved_and_one_model_cannot_confirm_itself():
    comparison = queenslab.compare(6, "count", models="backtrack,csp", repeat=2)
    assert [run.model for run in comparison.runs] == ["backtrack", "csp"] * 2
    for timing, model in zip(comparison.timings, ["backtrack", "csp"], strict=True):
        times = sorted(run.seconds.total for run in comparison.runs if run.model == model)
        assert [timing.fastest, timing.slowest] == times
        assert timing.median == pytest.approx(sum(times) / 2)
    assert queenslab.compare(6, models="backtrack,backtrack", repeat=2).verdict == "unconfirmed"


def test_the_table_shows_each_measure():
    done = cli("compare", "4..5", "--task", "count", "--models", "sat,auto", "--repeat", 2)
    assert done.returncode == 0
    for words in (
        "median",
        "spread",
        "conflicts",
        "auto (backtrack)",
        "agree: 2 of 2 models finished",
    ):
        assert words in done.stdout


@needs_csplib
@pytest.mark.parametrize("model", ["cpsat", "sat"])
@pytest.mark.slow
def test_recorded_verdicts_of_the_quick_and_large_sets(model):
    rows = csplib_rows("quick", "large")
    for row in rows[::4] if model == "cpsat" else rows:
        if "completion-21" not in row["file"]:  # As hard as the hard set.
            diagonals = int(row["diagonals"] or 0) or None
            puzzle = queenslab.read_puzzle(CSPLIB / row["file"], diagonals=diagonals)
            assert queenslab.solve(puzzle, model=model, threads=1).status == row["status"]


def test_a_board_from_a_run_cut_short_still_proves_a_list_incomplete(model, tmp_path):
    short = tmp_path / "short.py"
    short.write_text(f"def solutions(n, queens):\n    yield {FIRST}\n")
    crashing = model("yield SECOND\nraise ValueError")
    comparison = queenslab.compare(NAUCK, "list", models=[str(short), crashing])
    assert (comparison.verdict, [each.board for each in comparison.disputes]) == (
        "disagree",
        [SECOND],
    )


def test_a_repeat_that_crashes_is_not_taken_to_miss_boards(model, tmp_path):
    mark = str(tmp_path / "ran")
    flaky = model(f"os.mkdir({mark!r})\nyield from (FIRST, SECOND)")
    late = tmp_path / "late.py"
    late.write_text(f"def solutions(n, queens):\n    yield {SECOND}\n    raise ValueError\n")
    comparison = queenslab.compare(NAUCK, "list", models=["backtrack", flaky, str(late)], repeat=2)
    assert (comparison.verdict, comparison.finished) == ("agree", 2)


def test_a_refused_request_makes_no_folder(tmp_path):
    with pytest.raises(queenslab.InputError, match="repeat"):
        queenslab.compare(4, repeat=0, out=tmp_path / "runs")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("repeat", [1, 2])
@pytest.mark.slow
def test_a_narrow_terminal_cuts_no_word_in_two(monkeypatch, repeat):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("COLUMNS", "80")
    models = "sat:solver=glucose4:encoding=pairwise,auto"
    print_comparison(screen := Terminal(), "", queenslab.compare(8, models=models, repeat=repeat))
    for word in "solver=glucose4", "encoding=pairwise", "construct", "conflicts", "decisions":
        assert word in screen.getvalue()
    comparison = queenslab.compare(12, "count", models="bitmask,join", repeat=repeat)
    for columns in range(20, 60):
        monkeypatch.setenv("COLUMNS", str(columns))
        print_comparison(screen := Terminal(), "", comparison)
        assert screen.getvalue().count("14,200") == 2


def test_a_puzzle_that_its_givens_settle_confirms_no_model(tmp_path, capsys):
    (broken := tmp_path / "broken.py").write_text("def build(p): 1 / 0\ndef search(*_): 1 / 0")
    words = ["compare", "8", "--queens", "a1 b2", "--models", f"backtrack,{broken}"]
    assert main(words) == 3
    assert "unconfirmed: the givens settle it, so no model ran\n" in capsys.readouterr().out
