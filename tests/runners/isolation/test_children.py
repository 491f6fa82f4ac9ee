"""No child outlives its parent, whatever it is doing, and all that it uses is counted."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

import queenslab
from support.campaign import is_gone, model_file, wait_until
from support.product import COMMAND

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
# psutil chooses its own code by the platform's name, so it loads first.
NOT_LINUX = "import psutil, resource, sys\nsys.platform = 'freebsd14'\n"
BURN = "import time\nwhile time.process_time() < 0.5: pass\nprint(flush=True)\n"


@pytest.fixture(params=["native", "not Linux"])
def environment(request, tmp_path):
    """The second forces on each process the path that macOS and the BSDs take."""
    if request.param == "native":
        return None
    if sys.platform != "linux":
        pytest.skip("this is not Linux anyway")
    (tmp_path / "sitecustomize.py").write_text(NOT_LINUX)
    return os.environ | {"PYTHONPATH": str(tmp_path)}


def busy_descendant(pid, seconds):
    tree = psutil.Process(pid).children(recursive=True)
    return tree if any(each.cpu_times().user > seconds for each in tree) else None


@posix_only
@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("sat", "SIGINT"),
        ("cpsat", "SIGINT"),
        ("bitmask", "SIGINT"),
        ("bitmask", "SIGTERM"),
    ],
)
@pytest.mark.slow
def test_a_signal_to_the_parent_ends_a_busy_child(model, name):
    assert_ends_whole(model, getattr(signal, name))


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGKILL", "SIGHUP"])
def test_a_solver_that_holds_the_gil_is_no_orphan(environment, name):
    assert_ends_whole("sat:solver=cadical195", getattr(signal, name), environment)


def assert_ends_whole(model, number, environment=None):
    job = ["200"] if "cadical" in model else ["30", "--task", "count"]
    command = [*COMMAND, "compare", *job, "--models", model, "--time-limit", "600"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as parent:
        try:
            tree = wait_until(lambda: busy_descendant(parent.pid, 0.3 if model == "sat" else 1.5))
            parent.send_signal(number)
            assert parent.wait(30) == (130 if number == signal.SIGINT else -number)
        finally:
            parent.kill()
        assert "Traceback" not in parent.stderr.read()
    wait_until(lambda: all(is_gone(each.pid) for each in tree), 10)


@pytest.mark.parametrize("options", ["", "process_group=0", "start_new_session=True"])
@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.slow
def test_a_models_own_children_end_with_it(tmp_path, options, killed):
    if options and sys.platform == "win32":
        pytest.skip("POSIX options")
    sleeper = f"[sys.executable, '-c', 'import time; time.sleep(200)'], {options}"
    start = f"import subprocess, sys; helper = subprocess.Popen({sleeper})"
    note = "(here / f'helper-{helper.pid}').touch()"
    model = model_file(tmp_path, "spawner.py", f"{start}; {note}; time.sleep({200 * killed})")
    with subprocess.Popen([*COMMAND, "solve", "4", "--model", model]) as parent:
        (noted,) = wait_until(lambda: list(tmp_path.glob("helper-*")))
        if killed:
            parent.kill()
    wait_until(lambda: is_gone(int(noted.name.removeprefix("helper-"))), 10)


def solved(model, environment, *options):
    command = [*COMMAND, "solve", "4", "--model", model, "--json", *options]
    return json.loads(subprocess.run(command, capture_output=True, env=environment).stdout)


@pytest.mark.parametrize(
    ("then", "outcome"),
    [
        ("helper.kill(); helper.wait()", "finished"),
        ("pass", "finished"),
        pytest.param("time.sleep(99)", "timeout", marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_the_cpu_time_of_a_models_subprocess_counts(tmp_path, environment, then, outcome):
    burner = f"[sys.executable, '-c', {BURN + 'time.sleep(99)'!r}], stdout=subprocess.PIPE"
    start = f"import subprocess, sys; helper = subprocess.Popen({burner})"
    model = model_file(tmp_path, "burner.py", f"{start}; helper.stdout.readline(); {then}")
    result = solved(model, environment, "--time-limit", "4" if outcome == "timeout" else "99")
    assert result["outcome"] == outcome
    assert 0.3 < result["seconds"]["cpu"] < 0.95  # It stops at 0.5, and must not count twice.


def test_a_subprocess_at_import_is_off_the_clock(tmp_path):
    model = model_file(tmp_path, "early.py")
    start = f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {BURN!r}])\n"
    model.write_text(start + model.read_text())
    assert solved(model, None)["seconds"]["cpu"] < 0.3


@pytest.mark.parametrize("hoard", ["hoard = b'x' * (150 << 20)", "b'x' * (150 << 20)"])
@pytest.mark.slow_after(2)
def test_memory_is_that_of_the_interpreter_however_brief(tmp_path, environment, hoard):
    result = solved(model_file(tmp_path, "big.py", hoard), environment, "--memory-limit", "100")
    assert result["outcome"] == "memory" and 100 < result["peak_memory_mb"] < 250


@pytest.mark.slow
def test_a_child_that_is_used_again_does_not_report_an_earlier_peak():
    big = queenslab.solve(20_000_000).peak_memory_mb
    assert queenslab.solve(8).peak_memory_mb < big - 50


def test_abandoning_a_stream_ends_its_child():
    stream = queenslab.solutions(20, model="backtrack", memory_limit=500)
    before = set(psutil.Process().children())
    next(stream)
    started = set(psutil.Process().children()) - before
    del stream
    assert started
    wait_until(lambda: all(is_gone(each.pid) for each in started))


def test_a_worker_may_import_numpy(tmp_path):
    """On Windows this hung while another of the worker's threads read standard input."""
    (tmp_path / "suite.toml").write_text('models = "construct"\n[[puzzles]]\nsizes = 60000')
    assert queenslab.bench(tmp_path / "suite.toml", tmp_path, jobs=2).answered == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets us find them all")
@pytest.mark.parametrize(("environment", "ending"), [("{}", "return []"), ("None", "os._exit(1)")])
def test_a_process_that_leaves_its_session_and_its_parent_is_ended(tmp_path, environment, ending):
    line = f"setsid sleep 200 >/dev/null 2>&1 & echo $! > {tmp_path}/pid"
    (model := tmp_path / "daemon.py").write_text(
        "import os, subprocess, time\ndef solutions(n, queens):\n"
        f"    subprocess.run({line!r}, shell=True, env={environment})\n"
        f"    time.sleep(0.1)\n    {ending}\n"
    )
    queenslab.solve(3, model=str(model))
    wait_until(lambda: is_gone(int((tmp_path / "pid").read_text())), 10)
