"""A command loads only what its job needs, which is what keeps a small job quick."""

import subprocess
import sys

import pytest

PROGRAM = """
import sys
from queenslab.cli.app import main
code = main(sys.argv[1:])
print(*sys.modules)
sys.exit(code)
"""
READER = {"queenslab.notations.scanner", "queenslab.notations.whole_text"}
SLOW_TO_IMPORT = {"PIL", "jinja2", "logging", "msgspec", "numpy", "rich", "string"}
ONLY_FOR_ESTIMATES = {"decimal", "fractions", "statistics"}


def modules_loaded_by(*arguments):
    output = subprocess.check_output([sys.executable, "-c", PROGRAM, *arguments], text=True)
    return set(output.splitlines()[-1].split())


@pytest.mark.parametrize("name", ["solve", "count"])
def test_a_bare_size_does_not_load_the_reader(name):
    assert not modules_loaded_by(name, "6") & (READER | SLOW_TO_IMPORT | ONLY_FOR_ESTIMATES)


@pytest.mark.parametrize("name", ["solve", "check"])
def test_a_small_board_loads_the_reader_and_no_slow_library(name, tmp_path):
    board = tmp_path / "board.txt"
    board.write_text(".Q..\n....\n....\n....\n")
    loaded = modules_loaded_by(name, str(board))
    assert loaded >= READER
    assert not loaded & (SLOW_TO_IMPORT | ONLY_FOR_ESTIMATES)
