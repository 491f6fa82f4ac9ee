"""A file is what its name says, is about this run, and replaces nothing that was not named."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from queenslab._util.saving import destination
from queenslab.cli.app import main

pytestmark = pytest.mark.usefixtures("in_tmp_path")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits and signals")


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("generate 10 --output b.pdf", ".svg or .html"),
        ("solve 8 --output s.PNG", ".svg"),
        ("solve 8 --json --output s.svg", ".json"),
        ("list 4 --output s.svg", ".txt"),
        ("count 4 --output c.csv", ".json"),
        ("compare 4 --output c.html", ".txt"),
        ("first 4 --certificate c.pdf", ".json"),
        ("solve 3 --proof p.zip", ".drat"),
        ("trace 4 --html t.pdf", ".html"),
        ("export 4 --output q.mzn", ".cnf"),
    ],
)
def test_a_name_that_promises_another_type_is_refused(line, offered, capsys):
    assert main(line.split()) == 2
    assert offered in capsys.readouterr().err.partition("it can be")[2]
    assert not list(Path().iterdir())


def test_a_name_in_json_gets_json():
    assert main(["count", "6", "--output", "six.json"]) == 0
    assert json.loads(Path("six.json").read_text())["count"] == 4


@pytest.mark.parametrize("option", ["--certificate c.json", "--proof p.drat"])
def test_another_puzzles_evidence_is_never_left_with_exit_code_0(option, capsys):
    flag, name = option.split()
    assert main(["solve", "6", "--queens", "b1", flag, name]) == 0
    assert main(["solve", "6", "--queens", "a1", flag, name]) == 0
    evidence = Path(name).read_text()
    assert main(["solve", "6", "--queens", "b1", flag, name]) == 2
    printed = capsys.readouterr()
    assert f"{name} is left from before" in printed.err and printed.out.count("solved by") == 2
    assert Path(name).read_text() == evidence


def test_a_proof_replaces_only_a_formula_that_is_as_we_wrote_it():
    def prove(queen):
        return main(["solve", "6", "--queens", queen, "--proof", "work.drat"])

    assert prove("a1") == prove("f1") == 0
    for own in Path("work.cnf").read_text() + "1 2 0\n", "p cnf 1 1\n1 0\n", "":
        Path("work.cnf").write_text(own)
        assert (prove("a1"), Path("work.cnf").read_text()) == (2, own)


@posix_only
def test_a_full_disk_gives_only_the_error():
    script = 'ulimit -f 0; trap "" XFSZ; exec "$0" -B -m queenslab first 6 --certificate c.json'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True)
    assert done.returncode == 2 and "Wrote" not in done.stderr and "too large" in done.stderr
    assert not list(Path().iterdir())


@posix_only
def test_the_next_write_clears_what_a_kill_left_but_not_what_is_being_written():
    code = "import os, pathlib, queenslab._util.saving as s\n"
    code += "with s.destination(pathlib.Path('a')): os.kill(os.getpid(), 9)"
    subprocess.run([sys.executable, "-c", code])
    assert len(list(Path().glob(".*.partial"))) == 1
    with destination(Path("b")) as outer, destination(Path("c")) as inner:
        outer.write("b"), inner.write("c")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"b": "b", "c": "c"}
