"""A timed run is a fork of a template, and yet starts clean, keeps its limits and dies alone."""

import json
import os
import signal
import sys
from functools import partial
from importlib import import_module

import psutil
import pytest

import queenslab
from queenslab.core.answers import Outcome
from queenslab.runners.isolation import calls
from queenslab.runners.isolation.calls import drain, sharing_imports, start_templates, stream
from queenslab.runners.isolation.limits import NO_LIMITS, Limits
from queenslab.runners.isolation.template import Kind
from support.campaign import HELD, held_runs, is_gone, model_file, wait_until

if sys.platform != "linux" or not import_module("queenslab.runners.isolation.pages").can_fetch():
    pytest.skip("runs are forked only on Linux 5.14 or later", allow_module_level=True)

LIBRARY = """
import os, pathlib, resource, signal, sys, threading, time
imported_by = os.getpid()
table = bytearray(b"x") * (20 << 20)
calls = []
def run(code, emit):
    calls.append(code)
    names = dict(globals())
    exec(code, names)
    return names.get("answer")
"""
NOTE_PIDS = "print(os.getpid(), os.getppid(), file=open(here / 'pids', 'a'), flush=True)"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs code as a timed call, inside a library that its template has imported."""
    (tmp_path / "a_library.py").write_text(LIBRARY)
    monkeypatch.syspath_prepend(tmp_path)
    library = import_module("a_library")

    def run(code, limits=NO_LIMITS, also=()):
        kind = Kind(("a_library", *also), foreign=False)
        return drain(stream(partial(library.run, code), limits, fresh=True, template=kind))

    with sharing_imports():
        yield run
    del sys.modules["a_library"]


def noted_pids(folder):
    """Each run's process, with its parent."""
    return [tuple(map(int, line.split())) for line in (folder / "pids").read_text().splitlines()]


def test_runs_share_their_imports_and_nothing_else(run):
    code = "answer = os.getpid(), imported_by, len(calls), table[0]; table[0] = 0"
    pids, importers, calls_seen, bytes_seen = zip(*(run(code).value for _ in range(3)), strict=True)
    assert len(set(pids)) == 3 and len(set(importers)) == 1 and importers[0] not in pids
    assert calls_seen == (1, 1, 1) and bytes_seen == (ord("x"),) * 3


def test_a_fork_takes_no_page_faults_for_the_memory_that_it_inherits(run):
    faults = "resource.getrusage(resource.RUSAGE_SELF).ru_minflt"
    write = "for place in range(0, len(table), 4096): table[place] = 0"
    assert run(f"before = {faults}\n{write}\nanswer = {faults} - before").value < 100  # Of 5,120.


@pytest.mark.parametrize(
    ("code", "outcome", "words"),
    [
        ("os._exit(0)", Outcome.ERROR, "exited with code 0"),
        ("print('oh', flush=True); os._exit(7)", Outcome.ERROR, "exited with code 7: oh"),
        ("signal.raise_signal(signal.SIGKILL)", Outcome.ERROR, "ended by signal 9 (Killed)"),
        ("signal.raise_signal(signal.SIGTERM)", Outcome.ERROR, "ended by signal 15 (Terminated)"),
        ("1 / 0", Outcome.ERROR, "division by zero"),
        ("hoard = b'x' * (150 << 20); time.sleep(99)", Outcome.MEMORY, "limit of 100 MB"),
        ("b'x' * (150 << 20)", Outcome.MEMORY, "limit of 100 MB"),
    ],
)
def test_a_run_that_fails_says_why_and_harms_no_other(run, code, outcome, words):
    limits = Limits(memory_mb=100)
    before = run("print('earlier words', flush=True)", limits)
    failed, after = run(code, limits), run("answer = len(calls)", limits)
    assert failed.outcome is outcome and failed.reason.endswith(words)
    assert failed.peak_memory_mb > 20
    assert after.value == 1 and after.peak_memory_mb == pytest.approx(before.peak_memory_mb, abs=3)


def test_a_run_that_times_out_is_gone_before_the_next(run, tmp_path):
    note = f"pathlib.Path({str(tmp_path)!r}, 'pid').write_text(str(os.getpid()))"
    assert run(f"{note}\nwhile True: pass", Limits(seconds=0.5)).outcome is Outcome.TIMEOUT
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))
    assert run("answer = len(calls)").value == 1


def test_a_crash_keeps_its_own_cpu_time_and_no_earlier_runs(run):
    burn = "end = time.process_time() + 0.3\nwhile time.process_time() < end: pass\n"
    run(burn)
    assert 0.15 < run(f"{burn}os._exit(1)").seconds.cpu < 0.45


def test_a_template_that_was_killed_is_replaced(run):
    template = run("answer = imported_by").value
    os.kill(template, signal.SIGKILL)
    wait_until(lambda: is_gone(template))
    assert run("answer = imported_by").value not in (None, template)


@pytest.mark.parametrize(
    "source",
    [
        "import threading, time; threading.Thread(target=time.sleep, args=[99]).start()",
        "import sys; sys.modules['numba'] = sys",
        "raise ImportError",
    ],
)
def test_a_process_that_is_unfit_to_fork_makes_one_run_itself(run, tmp_path, source):
    (tmp_path / "unfit.py").write_text(source)
    code = "answer = imported_by == os.getpid(), len(calls)"
    assert [run(code, also=["unfit"]).value for _ in range(2)] == [(True, 1), (True, 1)]


def test_no_run_starts_while_another_template_is_importing(run, tmp_path):
    done = tmp_path / "done"
    (tmp_path / "slow.py").write_text(f"import time; time.sleep(1); open({str(done)!r}, 'w')")
    start_templates([Kind(("slow",), foreign=False)])
    assert run(f"answer = os.path.exists({str(done)!r})").value is True


@pytest.mark.slow
def test_memory_is_that_of_a_fresh_process_with_that_library_alone(monkeypatch):
    def peaks(repeat, **limits):
        found = queenslab.compare(8, models="cpsat,backtrack", repeat=repeat, **limits)
        return [each.peak_memory_mb for each in found.runs], [each.outcome for each in found.runs]

    forked, outcomes = peaks(2, memory_limit=None)
    limited = peaks(1, memory_limit=(forked[0] + forked[1]) / 2)[1]
    monkeypatch.setattr(calls, "CAN_FORK", False)
    assert outcomes == [Outcome.FINISHED] * 4
    assert forked == pytest.approx(peaks(1)[0] * 2, abs=3)
    assert limited == [Outcome.MEMORY, Outcome.FINISHED]


def test_a_users_file_sees_no_earlier_run_and_is_read_again(tmp_path):
    seen = (
        "import builtins, json, random, tempfile; print(json.dumps([random.random(), 'first',"
        " hasattr(builtins, 'mark'), 'MARK' in os.environ, os.get_blocking(1)]),"
        " file=open(here / 'seen', 'a'), flush=True)"
    )
    spoil = "builtins.mark = os.environ['MARK'] = 'x'; os.set_blocking(1, False)"
    model = model_file(tmp_path, "mine.py", f"{NOTE_PIDS}; {seen}; {spoil}")

    def edit(run):
        model.write_text(model.read_text().replace("first", "later"))

    queenslab.compare(4, models=[str(model)], repeat=2, on_run=edit)
    first, second = map(json.loads, (tmp_path / "seen").read_text().splitlines())
    assert first[0] != second[0]
    assert first[1:] == ["first", False, False, True] and second[1:] == ["later", *first[2:]]
    (_, template), (_, same_template) = noted_pids(tmp_path)
    assert template == same_template != os.getpid() and is_gone(template)


def test_a_users_temporary_files_do_not_reach_the_next_run(tmp_path):
    litter = "import tempfile; open(os.path.join(tempfile.gettempdir(), 'litter'), 'x').close()"
    model = model_file(tmp_path, "mine.py", litter)
    assert all(run.answered for run in queenslab.compare(4, models=[str(model)], repeat=2).runs)


@pytest.mark.parametrize("then", ["pass", "os._exit(1)", "time.sleep(99)"])
@pytest.mark.slow_after(1)
def test_a_users_daemon_ends_with_its_run(tmp_path, then):
    line = f"setsid sleep 200 >&- 2>&- & echo $! > {tmp_path}/pid"
    model = model_file(tmp_path, "mine.py", f"os.system({line!r}); {then}")
    ended = []

    def check(run):
        ended.append(wait_until(lambda: is_gone(int((tmp_path / "pid").read_text())), 10))

    queenslab.compare(4, models=[str(model)], time_limit=1, on_run=check)
    assert ended == [True]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_campaign_has_a_template_for_each_job_and_leaves_none(tmp_path, suite, jobs):
    model_file(tmp_path, "mine.py", NOTE_PIDS)
    path = suite('models = "mine.py"\nrepeat = 8\n[[puzzles]]\nsizes = 4')
    assert queenslab.bench(path, tmp_path / "out", jobs=jobs).answered == 8
    forks, templates = map(set, zip(*noted_pids(tmp_path), strict=True))
    assert len(forks) == 8 and len(templates) < 4
    wait_until(lambda: all(map(is_gone, forks | templates)), 10)


@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
@pytest.mark.slow_after(1)
def test_forks_and_idle_templates_end_with_the_parent(tmp_path, start, name, code):
    parent = start("compare", 6, "--models", f"backtrack,{model_file(tmp_path, 'held.py', HELD)}")
    (held,) = wait_until(lambda: held_runs(tmp_path))
    tree = [each.pid for each in psutil.Process(parent.pid).children(recursive=True)]
    assert held in tree and psutil.Process(held).ppid() != parent.pid
    parent.send_signal(getattr(signal, name))
    assert parent.wait(30) == code and "Traceback" not in parent.stderr.read()
    wait_until(lambda: all(map(is_gone, tree)), 10)


@pytest.mark.slow
def test_a_clusters_worker_forks_its_runs_and_ends_its_template_later(tmp_path, suite, cluster):
    cluster.have_workers(1)
    model_file(tmp_path, "mine.py", NOTE_PIDS)
    path = suite('models = "mine.py"\nrepeat = 8\n[[puzzles]]\nsizes = 4')
    assert queenslab.bench(path, tmp_path / "out", scheduler=cluster.address).answered == 8
    forks, templates = map(set, zip(*noted_pids(tmp_path), strict=True))
    assert len(forks) == 8 and len(templates) < 4
    assert not templates & {worker.pid for worker in cluster.workers}
    wait_until(lambda: all(map(is_gone, templates)), 30)
