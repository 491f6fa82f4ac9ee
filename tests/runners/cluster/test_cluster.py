import signal
import socket
from contextlib import nullcontext
from dataclasses import replace

import pytest

from queenslab.cli.app import main
from queenslab.core.answers import Task
from queenslab.core.puzzle import Puzzle
from queenslab.errors import IncompleteError, InputError
from queenslab.runners.bench.campaign import bench
from queenslab.runners.cluster import dask_workers as cluster_module
from queenslab.runners.cluster import distributed_count
from queenslab.runners.cluster.workers import Workers
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.solving import answer, answer_each, count
from queenslab.runners.store.records import read_records
from queenslab.runners.tasks.job import Job, UnitDone
from support.campaign import HELD, held_runs, is_gone, lines, model_file, wait_until

FIFTEEN = Job(Puzzle(15), Task.COUNT, "bitmask")


def test_a_batch_past_its_slice_hands_the_rest_back(monkeypatch):
    batch = distributed_count.count_batch(replace(FIFTEEN, only_units=[1, 0, 2]), -1)
    assert (list(batch.subtotals), batch.failure) == ([1], None)
    whole, sizes = distributed_count.count_batch, []

    def all_but_one(job, slice_seconds):
        sizes.append(len(job.only_units))
        return whole(replace(job, only_units=job.only_units[1:] or job.only_units), 99)

    monkeypatch.setattr(distributed_count, "count_batch", all_but_one)
    assert distributed_count.count_on(Workers(), FIFTEEN, lambda event: None).count == 2279184
    assert max(sizes) > 1


@pytest.mark.parametrize("is_open", [False, True])
def test_an_unreachable_scheduler_is_one_line(tmp_path, capsys, monkeypatch, is_open):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if is_open:
            deaf.listen()
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        for words in ["count", "12"], ["bench", "quick", "--out", str(tmp_path / "out")]:
            assert main([*words, "--scheduler", address]) == 2
            (line,) = capsys.readouterr().err.splitlines()
            assert f"cannot reach a Dask scheduler at {address}" in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "address", ["", "127.0.0.1", "127.0.0.1:x", "127.0.0.1:99999", "a://127.0.0.1:1"]
)
def test_a_malformed_address_is_refused(address):
    pytest.importorskip("distributed")
    with pytest.raises(InputError, match="not a scheduler's address"):
        count(8, scheduler=address)


@pytest.mark.slow
def test_a_count_is_exact_when_a_worker_is_killed(cluster, tmp_path):
    cluster.have_workers(2)
    job, path = replace(FIFTEEN, fundamental=True), tmp_path / "saved"
    units = []

    def kill_one(event):
        if isinstance(event, UnitDone):
            units.append(event.unit)
            if len(units) == 3:
                cluster.kill_worker()

    (result,) = answer_each([job], path, cluster.address, lambda job: nullcontext(kill_one))
    assert result.count == 285053  # OEIS A002562
    assert len(cluster.workers) == 1 and sorted(units) == list(range(lines(path)[1]["total"]))
    assert len(units) > 10, "too few to have been killed in mid-run"
    assert count(6, model="backtrack", scheduler=cluster.address).count == 4


@pytest.mark.slow
def test_each_run_is_recorded_once_when_a_worker_is_killed(cluster, suite, tmp_path, start):
    cluster.have_workers(2)
    model_file(tmp_path, "held.py", HELD)
    path = suite('models = "held.py"\ntime_limit = 99\n[[puzzles]]\nsizes = "4..8"\nseries = false')
    process = start("bench", path, "--out", tmp_path, "--scheduler", cluster.address)
    wait_until(lambda: len(held_runs(tmp_path)) == 2)
    cluster.kill_worker()
    (tmp_path / "go").touch()
    assert (process.communicate()[1], process.returncode) == ("", 0)
    records = read_records(tmp_path)
    assert sorted(r.puzzle.n for r in records if r.answered) == [4, 5, 6, 7, 8]
    assert len(records) == 5 and len(held_runs(tmp_path)) == 4
    assert records[0].concurrent and records[0].environment.host == socket.gethostname()


@pytest.mark.slow
def test_a_time_limit_on_a_cluster_is_no_answer(cluster):
    cluster.have_workers(1)
    job = replace(FIFTEEN, puzzle=Puzzle(20), limits=Limits(0.5))
    result = answer(job, scheduler=cluster.address)
    assert (result.outcome, result.status, result.count) == ("timeout", "unknown", None)


@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
@pytest.mark.slow
def test_a_run_on_a_worker_ends_with_its_client(cluster, suite, tmp_path, start, name):
    cluster.have_workers(1)
    model_file(tmp_path, "held.py", HELD)
    path = suite('models = "held.py"\ntime_limit = 500\n[[puzzles]]\nsizes = 6')
    process = start("bench", path, "--out", tmp_path, "--scheduler", cluster.address)
    (run,) = wait_until(lambda: held_runs(tmp_path))
    process.send_signal(getattr(signal, name))
    wait_until(lambda: is_gone(run), 30)
    assert count(12, model="bitmask", scheduler=cluster.address).count == 14200


@pytest.mark.slow
def test_no_bytecode_travels_and_another_python_is_named(cluster, monkeypatch):
    import cloudpickle
    from distributed import Client

    cluster.have_workers(1)
    versions, submit, sent = Client.get_versions, Client.submit, []

    def with_a_later_python(client):
        found = versions(client)
        next(iter(found["workers"].values()))["packages"]["python"] = "3.99.0.final.0"
        return found

    def noting(client, *call, **options):
        sent.append(cloudpickle.dumps(call))
        return submit(client, *call, **options)

    monkeypatch.setattr(Client, "get_versions", with_a_later_python)
    monkeypatch.setattr(Client, "submit", noting)
    with pytest.warns(UserWarning, match=r"cluster has Python 3\.99, but this machine has Python"):
        assert count(12, model="bitmask", scheduler=cluster.address).count == 14200
    assert sent and not any(b"cloudpickle" in call for call in sent)


@pytest.mark.slow
def test_no_workers_and_a_lost_scheduler_end_the_wait(cluster, tmp_path, monkeypatch):
    while cluster.workers:
        cluster.kill_worker()
    cluster.have_workers(0)
    with monkeypatch.context() as patch, pytest.raises(IncompleteError, match="no workers"):
        patch.setattr(cluster_module, "NO_WORKERS_SECONDS", 0.1)
        bench("quick", tmp_path, scheduler=cluster.address)
    with pytest.raises(IncompleteError, match="lost the Dask scheduler"):
        bench("quick", tmp_path, scheduler=cluster.address, progress=lambda *_: cluster.stop())
