import os
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, settings

from queenslab.cli.app import main
from queenslab.models.registry import REGISTERED

OTHER_COMPILED_MODULES = [
    *("bitmask.toroidal", "bitmask.superqueens", "bitmask.regions", "lookahead.chains"),
    *("minconflicts.superqueens", "compiled.rotations", "estimate.sampling"),
]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell's `&` and nohup ignore these, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys):
    """Runs the command line in this process, and returns its code, output and messages."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run


@pytest.hookimpl(tryfirst=True)  # Before `-m` chooses among the tests.
def pytest_collection_modifyitems(items):
    """Of a test that is marked `slow_after(k)`, mark all but the first k cases as slow."""
    cases_seen = Counter()
    for item in items:
        if marker := item.get_closest_marker("slow_after"):
            cases_seen[item.function] += 1
            if cases_seen[item.function] > marker.args[0]:
                item.add_marker(pytest.mark.slow)


def pytest_sessionstart(session):
    """Compile the kernels first, so that no worker repeats that and no test sees its message."""
    if not hasattr(session.config, "workerinput"):
        modules = [each.module for each in REGISTERED if ".tuned." in each.module]
        modules += [f"queenslab.models.tuned.{each}" for each in OTHER_COMPILED_MODULES]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            pool.map(subprocess.run, [[sys.executable, "-c", f"import {x}"] for x in modules])
