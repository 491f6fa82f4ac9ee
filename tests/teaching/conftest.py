import pytest

from queenslab import grade
from queenslab.cli.app import main


@pytest.fixture
def command(capsys):
    """Runs the command line in this process, and returns its code, output and messages."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def graded(tmp_path):
    def run(source, **limits):
        path = tmp_path / "model.py"
        path.write_bytes(source if isinstance(source, bytes) else source.encode())
        return grade(path, **limits)

    return run
