"""Output to streams and after signals. Nothing that goes wrong with output is a traceback."""

import json
import shlex
import signal
import subprocess
import sys

import pytest

from queenslab.cli.app import main
from support.campaign import HELD, held_runs, model_file, wait_until
from support.oracle import all_solutions
from support.product import COMMAND

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
GRID = ".Q..\n....\n....\n....\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "g.txt").write_text(GRID)
    model_file(tmp_path, "mine.py")
    return tmp_path


def shell(line):
    """`q` is the command."""
    script = f'q() {{ {shlex.join(COMMAND)} "$@"; }}; {line}'
    return subprocess.run(["sh", "-c", script], capture_output=True, text=True, errors="replace")


@pytest.mark.parametrize("name", ["count -", "solve -", "solve /dev/stdin", "check -"])
@pytest.mark.slow_after(1)
def test_the_file_on_standard_input_is_not_replaced(folder, name):
    assert "would overwrite the puzzle" in shell(f"q {name} --output g.txt < g.txt").stderr
    assert (folder / "g.txt").read_text() == GRID


@pytest.mark.parametrize("rest", ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>", "log >>"])
@pytest.mark.slow_after(1)
def test_a_log_is_appended_to(folder, rest):
    assert shell(f"echo before > log; q count 8 --output {rest} log").returncode == 0
    assert (folder / "log").read_text().startswith("before\nn=8: 92 solutions")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("chmod a-w g.txt; q solve 8 --output g.txt", "read-only"),
        ("ln -s loop loop; q solve 8 --output loop", "cannot write loop"),
        ("ln -s loop loop; q count 8 --checkpoint loop", "cannot write loop"),
        ("q solve 8 --output .", "cannot write ."),
        ("q solve 8 >&-", "cannot write to standard output"),
        ("q solve 8 >/dev/full", "No space left"),
        ("q list 9 >/dev/full", "No space left"),
        ("q models >/dev/full", "No space left"),
        ("q solve 8 --output /dev/full", "No space left"),
        ("q generate 6 --title \"$(printf '\\377')\" --output sheet.html", "not UTF-8"),
    ],
)
@pytest.mark.slow_after(5)
def test_trouble_is_one_line(folder, line, cause):
    if "/dev/full" in line and sys.platform != "linux":
        pytest.skip("needs /dev/full")
    done = shell(line)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
    assert cause in done.stderr and (folder / "g.txt").read_text() == GRID


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize(
    "line",
    [
        pytest.param(
            'q compare "$f.txt" --models "$f.py,sat" --out "$f" --output "$f.out" && q report "$f"',
            marks=pytest.mark.slow,
        ),
        'q count 4 --model "$f.py" --checkpoint "$f.saved" --output "$f.out"',
        "q solve 4 --output out >&-",
        "q solve 4 --format list 2>&- | grep -c . | grep -x 1",
    ],
)
def test_odd_names_and_closed_streams_that_do_no_harm(folder, line):
    done = shell(f'f=$(printf "a\\377"); echo 4 > "$f.txt"; cp mine.py "$f.py"; {line}')
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
@pytest.mark.parametrize(("words", "kept"), [("count 4..7", (4, 5)), ("list 6", ())])
@pytest.mark.slow_after(1)
def test_an_interrupted_range_keeps_its_finished_sizes(folder, name, words, kept):
    model_file(folder, "held.py", HELD)
    command = [*COMMAND, *words.split(), "--model", "held.py", "--json", "--output", "g.txt"]
    with subprocess.Popen(command) as process:
        wait_until(lambda: held_runs(folder))
        process.send_signal(getattr(signal, name))
    assert process.returncode == (130 if name == "SIGINT" else -signal.SIGHUP)
    assert not list(folder.glob(".*"))
    assert (folder / "g.txt").read_text() == GRID
    if kept:
        text = (folder / "g.partial.txt").read_text()
        counts = [json.loads(line)["count"] for line in text.splitlines()]
        assert counts == [len(all_solutions(n)) for n in kept]
    else:
        assert not (folder / "g.partial.txt").exists()


@pytest.mark.parametrize(
    "line",
    ["solve 4 --model bad.py", "count 4 --model bad.py", "compare 4 --models bad.py,a\x1b.py"],
)
@pytest.mark.slow_after(1)
def test_no_escape_reaches_the_terminal(folder, capsys, line):
    for name in "bad.py", "a\x1b.py":
        model_file(folder, name, "raise ValueError('\\x1b[2J')")
    (folder / "s.toml").write_text('name = "\\u001b[2J"\nmodels = "bad.py"\n[[puzzles]]\nsizes = 4')
    for words in line, "bench s.toml --out runs":
        main(words.split())
        printed = "".join(capsys.readouterr())
        assert "\\x1b[2J" in printed and "\x1b" not in printed
