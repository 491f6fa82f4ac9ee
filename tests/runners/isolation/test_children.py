"""No child outlives its parent, whatever it is doing."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

import queenslab
from support.product import COMMAND

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sends Linux signals")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("model", "number", "code"),
    [
        ("sat", signal.SIGINT, 130),
        ("cpsat", signal.SIGINT, 130),
        ("bitmask", signal.SIGINT, 130),
        ("lookahead", signal.SIGINT, 130),
        ("sat", signal.SIGKILL, -signal.SIGKILL),
        ("bitmask", signal.SIGTERM, -signal.SIGTERM),
    ],
)
def test_a_signal_to_the_parent_ends_a_busy_child(model, number, code):
    command = [
        *COMMAND,
        "compare",
        "30",
        "--task",
        "count",
        "--models",
        model,
        "--time-limit",
        "600",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as parent:
        try:
            (child,) = wait_until(psutil.Process(parent.pid).children)
            wait_until(lambda: child.cpu_times().user > (0.3 if model == "sat" else 1.2))
            parent.send_signal(number)
            assert parent.wait(30) == code
        finally:
            parent.kill()
        assert "Traceback" not in parent.stderr.read()
    wait_until(lambda: is_gone(child))


def test_a_models_own_children_end_with_it(tmp_path):
    model, noted = tmp_path / "spawner.py", tmp_path / "pid"
    model.write_text(
        "import subprocess, sys\n"
        "def solutions(n, queens):\n"
        "    helper = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(200)'])\n"
        f"    open({str(noted)!r}, 'w').write(str(helper.pid))\n"
        "    return []\n"
    )
    queenslab.solve(3, model=str(model))
    pid = int(noted.read_text())
    wait_until(lambda: not psutil.pid_exists(pid) or is_gone(psutil.Process(pid)))


def test_abandoning_a_stream_ends_its_child():
    stream = queenslab.solutions(20, model="backtrack", memory_limit=500)
    before = set(psutil.Process().children())
    next(stream)
    (child,) = set(psutil.Process().children()) - before
    del stream
    wait_until(lambda: is_gone(child))
