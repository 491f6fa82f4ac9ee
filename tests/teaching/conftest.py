import pytest

from queenslab.cli.app import main


@pytest.fixture
def command(capsys):
    """Runs the command line in this process, and returns its code, output and messages."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run
