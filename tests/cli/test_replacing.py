"""The rule for replacing a file, for every command that writes one."""

import csv
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

import queenslab
from queenslab.cli.app import COMMANDS, main
from support.made_up_runs import save, series
from support.product import ROOT

pytestmark = pytest.mark.usefixtures("folder")
OLDER = "a complete result from before\n"
MODEL = """
from itertools import permutations
import helper

def solutions(n, queens):
    for board in permutations(range(n)):
        if helper.is_solution(board) and all(board[row] == column for row, column in queens):
            yield board
"""
HELPER = """
TABLE = "table.txt"

def is_solution(board):
    return all(len({c + sign * r for r, c in enumerate(board)}) == len(board) for sign in (1, -1))
"""
FILES = {
    "p.txt": ".Q..\n....\n....\n....\n",
    "p.cnf": ".Q..\n....\n....\n....\n",
    "answer.txt": "1 3 0 2\n",
    "weights.txt": "1 2 3 4\n" * 4,
    "mine.py": MODEL,
    "helper.py": HELPER,
    "table.txt": "what the model reads\n",
    "crashes.py": "def solutions(n):\n    yield [1, 3, 0, 2]\n    raise SystemError\n",
    "suite.txt": 'models = "mine.py"\n[[puzzles]]\nfiles = "p.txt"',
    "certificate.txt": "{}",
    "class/ann/queens.py": MODEL,
    "class/ann/helper.py": HELPER,
    "class/ann/notes.txt": "Ann's notes\n",
    "class/bob/queens.py": "def solutions(n, queens):\n    return []\n",
}


class Writes(NamedTuple):
    """Command lines, in which {} is a file that the user names."""

    reads: dict[str, str] | None = None
    """Each with the files that it reads."""
    partial: tuple[str, ...] = ()
    """These have something to write, but not all that was asked."""
    chooses: dict[str, str] | None = None
    """Each with a file whose name it chooses."""


TABLE = {
    "solve": Writes(
        {
            "p.txt --output {}": "p.txt",
            "p.txt --certificate {}": "p.txt",
            "p.txt --proof {}": "p.txt",
            "4 --model mine.py --output {}": "mine.py helper.py table.txt",
        },
        ("4 missing.txt --output {}", "60 --model backtrack --time-limit 0.1 --json --output {}"),
        {"3 --proof proof.drat": "proof.cnf"},
    ),
    "first": Writes(
        {"p.txt --output {}": "p.txt", "4 --checkpoint saved --output {}": "saved"},
        ("4 60 --model backtrack --time-limit 0.3 --output {}",),
    ),
    "count": Writes(
        {"p.txt --output {}": "p.txt", "4 --checkpoint saved --output {}": "saved"},
        ("25 --time-limit 0.1 --output {}", "4 --model crashes.py --output {}"),
    ),
    "list": Writes(
        {"p.txt --output {}": "p.txt"},
        ("4 --model crashes.py --output {}", "25 --time-limit 0.1 --json --output {}"),
    ),
    "best": Writes(
        {"p.txt --weights weights.txt --output {}": "p.txt weights.txt"},
        ("4 --weights weights.txt --model crashes.py --json --output {}",),
    ),
    "check": Writes({"answer.txt --puzzle p.txt --output {}": "answer.txt p.txt"}),
    "verify": Writes({"certificate.txt --puzzle p.txt --output {}": "certificate.txt p.txt"}),
    "placements": Writes(partial=("30 --time-limit 0.001 --json --output {}",)),
    "play": Writes(),  # It writes only the last game, in a folder of its own.
    "hint": Writes({"p.txt --output {}": "p.txt"}, ("20 --heatmap --time-limit 0.2 --output {}",)),
    "explain": Writes({"p.txt --output {}": "p.txt"}, ("150 --time-limit 0.001 --output {}",)),
    "generate": Writes(partial=("4 --count 50 --output {}",)),
    "export": Writes({"p.txt --output {}": "p.txt"}),
    "compare": Writes(
        {"p.txt --models sat,mine.py --output {}": "p.txt mine.py helper.py"},
        ("25 --task count --models backtrack --time-limit 0.1 --output {}",),
    ),
    "bench": Writes(
        {"suite.txt --out runs --output {}": "suite.txt p.txt mine.py helper.py"},
        ("suite.txt --models crashes.py --out runs --output {}",),
    ),
    "report": Writes(
        chooses={"before": "before/report.md", "before after --out new": "new/scores.csv"}
    ),
    "models": Writes({"mine.py p.txt --output {}": "mine.py p.txt"}),
    "trace": Writes(
        {"p.txt --output {}": "p.txt", "p.txt --html {}": "p.txt"},
        ("8 --limit 5 --output {}", "8 --limit 5 --html {}"),
    ),
    "grade": Writes(
        {"class --output {}": "class/ann/queens.py class/ann/notes.txt"},
        chooses={"class --sizes 4 --feedback back": "back/bob.txt"},
    ),
}


def cases(column):
    return [(name, line) for name, row in TABLE.items() for line in getattr(row, column) or ()]


@pytest.fixture
def folder(in_tmp_path):
    for name, text in FILES.items():
        write(name, text)
    for name in "before", "after":
        save(Path(name), series({"a": ["error"]}))


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def contents():
    files = (path for path in Path().rglob("*") if path.is_file())
    return {str(x): x.read_bytes() for x in files if "__pycache__" not in x.parts}


def run(line):
    return main(line.split())


def assert_refused(line, capsys):
    before = contents()
    assert run(line) == 2, line
    assert "would overwrite" in capsys.readouterr().err
    assert contents().items() >= before.items()


def test_the_table_has_every_command():
    assert set(TABLE) == {name for names in COMMANDS.values() for name in names}


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
@pytest.mark.parametrize(("name", "line"), cases("reads"))
def test_a_file_that_is_read_is_never_replaced(name, line, capsys):
    for number, file in enumerate(TABLE[name].reads[line].split()):
        Path(file).touch()
        os.symlink(file, f"link{number}")
        os.link(file, f"twin{number}")
        spellings = [f"link{number}", f"twin{number}"]
        if "--output" in line and name != "export":  # The others refuse the ending first.
            spellings += [file, f"class/../{file}", os.path.abspath(file)]
        for spelling in spellings:
            assert_refused(f"{name} {line.format(spelling)}", capsys)


@pytest.mark.parametrize(
    "line",
    [
        "trace 4 --html page --output page",
        "solve 3 --proof p.out --output p.out",
        "solve p.cnf --proof p.drat",
        "count 4 --checkpoint new --output new",
        "grade class --feedback before --output before/ann.txt",
        "grade --starter csp mine.py",
    ],
)
def test_nor_is_another_output_or_a_students_work(line, capsys):
    assert_refused(line, capsys)


@pytest.mark.parametrize(("name", "line"), cases("partial"))
def test_a_partial_result_goes_beside_an_older_file(name, line, caplog, capsys):
    write("out", OLDER)
    write("out.partial", OLDER)
    assert run(f"{name} {line.format('out')}") in (2, 3)
    assert Path("out").read_text() == Path("out.partial").read_text() == OLDER
    assert Path("out-2.partial").read_text()
    assert "out is left as it was" in caplog.text and "out-2.partial" in caplog.text
    assert "Wrote" not in capsys.readouterr().err


def test_a_certificate_with_open_cases_is_partial(monkeypatch):
    with_a_gap = {"proof": [[["open"]]]}
    maker = "queenslab.runners.certificates.certify.make_certificate"
    assert run("first 8 --certificate c.json") == 0
    monkeypatch.setattr(maker, lambda *arguments: with_a_gap)
    assert run("first 8 --certificate c.json") == 3
    assert queenslab.verify(Path("c.json")).verified and Path("c.partial.json").exists()


def test_a_partial_result_takes_a_free_name_and_a_complete_one_any_name():
    assert run("count 25 --time-limit 0.1 --output out") == 3
    assert "at least" in Path("out").read_text()
    assert run("list 8 --limit 2 --output out") == 0
    assert len(Path("out").read_text().splitlines()) == 2


@pytest.mark.slow
def test_an_interrupted_grading_leaves_the_complete_marks(monkeypatch):
    def interrupt(bar, progress):
        if progress.done:
            raise KeyboardInterrupt

    def students(name):
        return [row["student"] for row in csv.DictReader(Path(name).read_text().splitlines())]

    assert run("grade class --sizes 4 --output marks.csv") == 1
    monkeypatch.setattr("queenslab.cli.progress.Bar.__call__", interrupt)
    assert run("grade class --sizes 4 --output marks.csv") == 130
    assert (students("marks.csv"), students("marks.partial.csv")) == (["ann", "bob"], ["ann"])


@pytest.mark.parametrize(("name", "line"), cases("chooses"))
def test_a_chosen_name_is_replaced_only_as_the_command_wrote_it(name, line, capsys):
    file, line = Path(TABLE[name].chooses[line]), f"{name} {line}"
    write(file, "my own\n")
    before = contents()
    assert_refused(line, capsys)
    assert contents() == before
    file.unlink()
    assert run(line) in (0, 1) and run(line) in (0, 1)
    assert not list(Path().rglob("earlier"))
    write(file, file.read_text() + "my remark\n")
    assert_refused(line, capsys)


@pytest.mark.parametrize(
    "name", ["report.html", "report.md", "report.csv", "scores.csv", "scores.tex"]
)
def test_the_python_functions_keep_the_rule(name):
    write(f"before/{name}", "# N-queens benchmark\n\nMy own.\n")
    with pytest.raises(queenslab.InputError, match=name):
        queenslab.report("before")
    with pytest.raises(queenslab.InputError, match=name):
        queenslab.report_changes("before", "after", "before")
    assert {path.name for path in Path("before").iterdir()} == {name, "runs.jsonl"}


def test_one_kind_of_report_does_not_replace_the_other(capsys):
    assert run("report before") == run("report before after --out new") == 0
    assert_refused("report before after --out before", capsys)
    assert_refused("report before --out new", capsys)


def test_an_edited_figure_is_neither_replaced_nor_removed():
    figure = queenslab.report(save(Path("runs"), series({"a": [1], "b": [2]}))).figures[0]
    figure.write_text(edited := figure.read_text() + "<!-- Mine. -->")
    with pytest.raises(queenslab.InputError, match=figure.name):
        queenslab.report("runs")
    queenslab.report("before", out="runs")
    assert [path.read_text() for path in figure.parent.iterdir()] == [edited]


@pytest.mark.parametrize(("kind", "line"), [("report", "before"), ("changes", "before after")])
def test_a_released_report_is_replaced_and_a_copy_is_kept(kind, line, caplog):
    released = ROOT / "tests" / "released" / "a5b45b3" / kind
    shutil.copytree(released, "out")
    assert run(f"report {line} --out out") == 0
    assert "copies are kept" in caplog.text
    for old in (path for path in released.rglob("*") if path.is_file()):
        new = Path("out", old.relative_to(released))
        assert (new.parent / "earlier" / new.name).read_bytes() == old.read_bytes()


def test_so_is_released_feedback():
    write("back/bob.txt", text := "bob/queens.py: failed, 1 of 9 puzzles right\nSee me.\n")
    queenslab.grade_all("class", sizes=[4], feedback="back")
    assert Path("back/earlier/bob.txt").read_text() == text
    assert "See me" not in Path("back/bob.txt").read_text()


def test_a_suite_replaces_its_own_labels_but_not_the_users():
    def labels_after(label):
        write("s.toml", f'models = "sat"\nlabels.sat = "{label}"\n[[puzzles]]\nsizes = 4')
        queenslab.bench("s.toml", "runs")
        return Path("runs/labels.json").read_text()

    assert "one" in labels_after("one") and "two" in labels_after("two")
    write("runs/labels.json", '{"sat": "mine"}')
    assert "mine" in labels_after("two") and "mine" in labels_after("three")
