import json
import shlex
import signal
import subprocess
import sys

import pytest

from queenslab import count, report
from queenslab.cli.app import main
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.runners.bench.campaign import bench
from queenslab.runners.bench.cross_checks import judge_records
from queenslab.runners.comparing.race import compare
from queenslab.runners.store.records import read_records
from support.campaign import HELD, held_runs, is_gone, lines, model_file, wait_until
from support.oracle import all_solutions
from support.product import COMMAND

COUNTS = 'models = ["backtrack", "csp"]\ntasks = "count"\n[[puzzles]]\nsizes = "4..5"\n'
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def test_records_hold_the_answers_and_a_command_that_adds_nothing(suite, tmp_path, capsys):
    campaign = bench(suite(COUNTS), tmp_path / "my out")
    records = read_records(tmp_path / "my out")
    assert [r.count for r in records] == [len(all_solutions(n)) for n in (4, 4, 5, 5)]
    assert campaign.verdicts == {"agree": 2, "disagree": 0, "unconfirmed": 0}
    assert "python-sat" in records[0].environment.libraries and not records[0].concurrent
    assert main([*shlex.split(records[0].command)[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["new_runs"] == 0
    assert read_records(tmp_path / "my out") == records


def test_an_extended_suite_adds_only_what_is_new_and_other_limits_are_refused(suite, tmp_path):
    bench(suite(COUNTS), tmp_path)
    before = (tmp_path / "runs.jsonl").read_bytes()
    for change in "time_limit = 9", "memory_limit = 99", "threads = 2":
        with pytest.raises(InputError, match="other limits"):
            bench(suite(f"{change}\n{COUNTS.replace('4..5', '6')}"), tmp_path)
    assert bench(suite(COUNTS.replace("4..5", "3..5")), tmp_path).new_runs == 2
    assert (tmp_path / "runs.jsonl").read_bytes().startswith(before)
    # An answer that is expected only now is still checked.
    assert set(bench(suite(COUNTS + "expect = { 5 = 11 }"), tmp_path).wrong) == {"backtrack", "csp"}


def test_an_edited_model_or_expectation_is_refused(suite, tmp_path):
    text = 'models = "mine.py"\n[[puzzles]]\nsizes = 4\nexpect = "solved"'
    model_file(tmp_path, "mine.py")
    bench(suite(text), tmp_path)
    with pytest.raises(InputError, match="expect another answer for n=4"):
        bench(suite(text.replace("solved", "impossible")), tmp_path)
    model_file(tmp_path, "mine.py", "n += 0")
    with pytest.raises(InputError, match=r"another version of mine\.py"):
        bench(suite(text), tmp_path)


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.slow
def test_a_series_stops_growing_a_model_at_its_limit(suite, tmp_path, jobs):
    model_file(tmp_path, "slow.py", "time.sleep(99 * (n == 5))")
    text = 'models = ["slow.py", "backtrack"]\ntime_limit = 0.5\n[[puzzles]]\nsizes = "4..6"\n'
    bench(suite(text), tmp_path, jobs=jobs)
    bench(suite(text.replace("4..6", "4..7")), tmp_path, jobs=jobs)

    def outcomes(model):
        return [r.to_json()["outcome"] for r in read_records(tmp_path) if r.model == model]

    assert outcomes("slow.py") == ["finished", "timeout", "skipped", "skipped"]
    assert outcomes("backtrack") == ["finished"] * 4
    assert read_records(tmp_path)[0].concurrent == (jobs > 1)
    assert bench(suite(text + "series = false"), tmp_path).new_runs == 1
    assert outcomes("slow.py") == ["finished", "timeout", "skipped", "finished"]


@pytest.mark.parametrize(("before", "code"), [("yield [0] * n", 1), ("1 / 0", 3), ("pass", 0)])
def test_the_exit_code(suite, tmp_path, capsys, before, code):
    model_file(tmp_path, "mine.py", before)
    path = suite('models = "mine.py"\n[[puzzles]]\nsizes = 4')
    assert main(["bench", str(path), "--out", str(tmp_path)]) == code
    assert ("mine.py returned an invalid board" in capsys.readouterr().out) == (code == 1)


@posix_only
@pytest.mark.parametrize(("kill", "jobs"), [("SIGINT", 1), ("SIGINT", 2), ("SIGKILL", 2)])
@pytest.mark.slow
def test_a_stopped_campaign_resumes_and_has_one_writer(suite, tmp_path, start, kill, jobs):
    model_file(tmp_path, "held.py", HELD)
    path, runs = suite('models = "held.py"\n[[puzzles]]\nsizes = "4..7"'), tmp_path / "runs.jsonl"
    process = start("bench", path, "--out", tmp_path, "--jobs", jobs)
    wait_until(lambda: held_runs(tmp_path))
    with pytest.raises(InputError, match="another queenslab is writing"):
        bench(path, tmp_path)
    process.send_signal(getattr(signal, kill))
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == (130 if kill == "SIGINT" else -9)
    wait_until(lambda: all(map(is_gone, held_runs(tmp_path))))
    before = lines(runs)
    (tmp_path / "go").touch()
    assert bench(path, tmp_path).new_runs == 2
    assert lines(runs)[:2] == before and [line["n"] for line in lines(runs)] == [4, 5, 6, 7]


@posix_only
def test_a_full_disk_loses_nothing(suite, tmp_path):
    import resource

    done = subprocess.run(
        [*COMMAND, "bench", suite(COUNTS), "--out", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3500, 3500)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "the same command resumes" in done.stderr
    saved = read_records(tmp_path)
    assert 0 < len(saved) < 4
    assert bench(suite(COUNTS), tmp_path).new_runs == 4 - len(saved)
    assert read_records(tmp_path)[: len(saved)] == saved and len(read_records(tmp_path)) == 4


def test_compare_saves_the_records_that_bench_would(suite, tmp_path, capsys):
    words = ["compare", "4..5", "--task", "count", "--models", "backtrack,csp"]
    assert main([*words, "--out", str(tmp_path)]) == 0
    records = read_records(tmp_path)
    assert bench(suite(COUNTS), tmp_path).new_runs == 0
    assert main(shlex.split(records[0].command)[1:]) == 0
    assert "saved 0 runs" in capsys.readouterr().err
    again = compare(5, "count", models="backtrack,csp", out=tmp_path)
    assert [run.result.seconds for run in again.runs] == [r.seconds for r in records[2:]]
    assert main([*words, "--out", str(tmp_path), "--output", str(tmp_path / "runs.jsonl")]) == 2
    assert read_records(tmp_path) == records


def test_a_large_puzzle_and_its_board_stay_out_of_the_line(tmp_path):
    n = 1000  # Every second column, twice over, solves this size.
    puzzle = Puzzle(n, list(enumerate([*range(1, n, 2), *range(0, n, 2)]))[3:])
    compare(puzzle, "first", models="backtrack", out=tmp_path)
    assert (tmp_path / "runs.jsonl").stat().st_size < 2000
    assert compare(puzzle, "first", models="backtrack,csp", out=tmp_path).verdict == "agree"
    one, other = read_records(tmp_path)
    assert one.solution is None and one.digest == other.digest is not None


def test_errors_are_explained_and_can_be_retried(suite, tmp_path, capsys):
    model_file(tmp_path, "mine.py", "(here / 'library').read_text()")
    path = suite('models = ["mine.py", "backtrack"]\n[[puzzles]]\nsizes = "4..5"')
    command = ["bench", str(path), "--out", str(tmp_path / "out")]
    assert main(command) == 0
    assert "mine.py failed: FileNotFoundError" in capsys.readouterr().out
    assert bench(path, tmp_path / "out", retry_errors=True).new_runs == 2
    (tmp_path / "library").touch()
    assert bench(path, tmp_path / "out").new_runs == 0
    assert main([*command, "--retry-errors", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["new_runs"], found["errors"], found["verdicts"]["agree"]) == (2, {}, 2)
    assert [record.answered for record in read_records(tmp_path / "out")] == [True] * 4


def test_labels_can_be_added_to_a_finished_campaign(suite, tmp_path):
    bench(suite(COUNTS), tmp_path / "out")
    assert bench(suite(f'labels = {{ csp = "CSP" }}\n{COUNTS}'), tmp_path / "out").new_runs == 0
    assert "| CSP |" in report(tmp_path / "out").markdown.read_text("utf-8")


@pytest.mark.parametrize("helper", ["helper.py", "tools/__init__.py", "tools/inner.py"])
@pytest.mark.slow_after(1)
def test_a_change_to_what_a_model_file_imports_is_refused(tmp_path, helper):
    (tmp_path / "tools").mkdir()
    (tmp_path / "helper.py").write_text("import tools")
    (tmp_path / "tools" / "__init__.py").write_text("from . import inner")
    (tmp_path / "tools" / "inner.py").write_text("")
    model = str(model_file(tmp_path, "mine.py", "import helper"))
    jobs = (
        lambda: compare(4, models=[model], out=tmp_path / "out").finished,
        lambda: count(4, model=model, checkpoint=tmp_path / "saved").count,
    )
    assert [job() for job in jobs * 2] == [1, 2, 1, 2]
    (tmp_path / helper).write_text("broken (")
    for job in jobs:
        with pytest.raises(InputError, match="another version of"):
            job()


def test_records_without_a_digest_of_the_imports_still_resume(suite, tmp_path):
    (tmp_path / "helper.py").write_text("")
    model_file(tmp_path, "mine.py", "import helper")
    path, saved = (
        suite('models = "mine.py"\n[[puzzles]]\nsizes = 4'),
        tmp_path / "out" / "runs.jsonl",
    )
    bench(path, saved.parent)
    (line,) = lines(saved)
    assert line.pop("imports_digest")
    saved.write_text(json.dumps(line) + "\n")
    assert bench(path, saved.parent).new_runs == 0


@pytest.mark.parametrize(
    ("models", "verdict"),
    [
        ("sat,sat:solver=minisat22", "unconfirmed"),
        ("auto,construct", "unconfirmed"),
        ("sat,sat:solver=glucose4", "agree"),
    ],
)
def test_one_solver_under_two_names_confirms_nothing(tmp_path, models, verdict):
    assert compare(8, models=models, out=tmp_path).verdict == verdict
    assert judge_records(read_records(tmp_path)).cross_checks[0].verdict == verdict
