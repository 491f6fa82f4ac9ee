import signal
import sys
from collections import Counter
from contextlib import nullcontext

import pytest

from queenslab.cli.app import main
from queenslab.core.answers import Task
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.runners.solving import answer_each, count, first
from queenslab.runners.tasks.job import Job, Prefix, UnitDone
from support.campaign import lines, wait_until
from support.oracle import all_solutions


def interrupt(job, path, kind, after):
    """Ctrl-C at one event of the job."""
    seen = Counter()

    def listen(event):
        seen[type(event)] += 1
        if seen[kind] == after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        next(answer_each([job], path, watch=lambda job: nullcontext(listen)))


def saved_units(path):
    return [unit for line in lines(path) for unit in line.get("units", [])]


def test_a_count_resumes_with_its_model_and_repeats_no_unit(tmp_path):
    path = tmp_path / "saved"
    interrupt(Job(Puzzle(14), Task.COUNT, "bitmask", fundamental=True), path, UnitDone, 2)
    assert len(saved_units(path)) == 2
    with path.open("a") as file:
        file.write('{"format":"queenslab-checkpoint","version":1,"job":"cou')
    with pytest.raises(InputError, match="the work of bitmask, not of sat"):
        count(14, fundamental=True, model="sat", checkpoint=path)
    result = count(14, fundamental=True, checkpoint=path)
    assert (result.model, result.count) == ("bitmask", 45752)  # OEIS A002562
    assert sorted(saved_units(path)) == list(range(lines(path)[1]["total"]))


def test_first_resumes_after_its_fixed_rows(tmp_path, capsys):
    path = tmp_path / "saved"
    interrupt(Job(Puzzle(8), Task.FIRST, "sat"), path, Prefix, 3)
    assert lines(path)[-1]["prefix"] == list(all_solutions(8)[0][:3])
    assert main(["first", "8", "--checkpoint", str(path)]) == 0
    assert "resuming with 3 rows filled" in capsys.readouterr().err
    assert first(8, checkpoint=path).solution == all_solutions(8)[0]


def test_a_time_out_is_not_saved_as_the_answer(tmp_path):
    path = tmp_path / "saved"
    assert count(9, model="backtrack", time_limit=1e-6, checkpoint=path).count is None
    assert count(9, model="backtrack", checkpoint=path).count == 352


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_killed_count_keeps_its_units(tmp_path, start):
    path = tmp_path / "saved"
    process = start("count", 21, "--model", "bitmask", "--queens", "a1 c2", "--checkpoint", path)
    wait_until(lambda: saved_units(path))
    with pytest.raises(InputError, match="another queenslab is writing"):
        count(8, checkpoint=path)
    process.send_signal(signal.SIGKILL)
    process.wait()
    before = saved_units(path)
    result = count(Puzzle(21, [(20, 0), (19, 2)]), time_limit=0.2, checkpoint=path)
    assert result.count is None and saved_units(path)[: len(before)] == before
    assert len(set(saved_units(path))) == len(saved_units(path))


def test_one_file_serves_a_range_and_no_other_puzzle_or_task(tmp_path, capsys):
    path = tmp_path / "saved"
    assert main(["count", "3..6", "--checkpoint", str(path)]) == 0
    before = path.read_bytes()
    assert [count(n, checkpoint=path).count for n in (3, 6)] == [0, 4]
    for other in (
        lambda: count(7, checkpoint=path),
        lambda: count(Puzzle(6, blocks=[(0, 1)]), checkpoint=path),
        lambda: count(6, fundamental=True, checkpoint=path),
        lambda: first(6, checkpoint=path),
    ):
        with pytest.raises(InputError, match=r"another puzzle or task \(count n=3\)"):
            other()
    assert main(["count", "6", "--checkpoint", str(path), "--output", str(path)]) == 2
    assert path.read_bytes() == before


def test_a_changed_digit_is_noticed(tmp_path):
    path = tmp_path / "saved"
    count(6, checkpoint=path)
    path.write_text(path.read_text().replace('"count":4', '"count":5'))
    with pytest.raises(InputError, match="damaged"):
        count(6, checkpoint=path)


@pytest.mark.parametrize("text", ["my notes", "\nmy notes", "my\nnotes\n", '{"n": 8}'])
def test_some_other_file_is_left_alone(tmp_path, text):
    (tmp_path / "notes").write_text(text)
    with pytest.raises(InputError, match="not in the queenslab-checkpoint format"):
        count(6, checkpoint=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == text
