import signal

import pytest
from hypothesis import HealthCheck, settings

from queenslab.cli.app import main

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


def pytest_collection_modifyitems(items):
    """One worker compiles the kernels at the start, so that the others do not repeat that."""
    items.sort(key=lambda item: item.path.name != "test_compiling.py")
