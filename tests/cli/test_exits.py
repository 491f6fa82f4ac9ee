"""Exit codes keep their meaning, and nothing is left behind, however a command is cut off."""

import os
import signal
import subprocess
import sys

import pytest

from support.campaign import wait_until
from support.product import COMMAND

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes and signals")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("count 4..6", 0),
        ("compare 4 --models backtrack,csp", 0),
        ("compare 4..5 --models backtrack,csp", 3),
        ("compare 4..5 --models backtrack,none.py", 1),
    ],
)
def test_a_reader_that_has_left_changes_no_verdict(tmp_path, arguments, code):
    (tmp_path / "none.py").write_text("def solutions(n, queens):\n    return []\n")
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, *arguments.split()]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, cwd=tmp_path, timeout=300)
    os.close(writer)
    messages = [line for line in done.stderr.splitlines() if b"--shrink" not in line]
    assert (done.returncode, messages) == (code, [])


def test_standard_input_may_be_closed():
    command = ["sh", "-c", 'exec "$@" <&-', "sh", *COMMAND, "first", "4", "--format", "list"]
    assert subprocess.run(command, capture_output=True, timeout=300).stdout == b"1 3 0 2\n"


def test_a_terminated_command_leaves_no_partial_file(tmp_path):
    model = tmp_path / "slow.py"
    model.write_text("import os, time\ndef solutions(n, q):\n os.mkdir('on')\n time.sleep(200)\n")
    command = [*COMMAND, "count", "8", "--model", model, "--output", "count.txt"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        try:
            wait_until((tmp_path / "on").exists)
            process.terminate()
            assert process.wait(60) == -signal.SIGTERM
        finally:
            process.kill()
    assert {path.name for path in tmp_path.iterdir()} == {"slow.py", "on"}
