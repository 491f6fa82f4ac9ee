"""Functions and notebooks as models, and how results look in Jupyter."""

import re
import threading

import nbclient
import nbformat
import pytest

import queenslab
from queenslab import InputError, Puzzle, compare, grade
from support.product import ROOT
from support.student_models import SETS, edited, notebook

SCREEN = 80 * 24


def defined_in_a_cell(source):
    names = {"__name__": "__main__"}
    exec(compile(source, "<cell>", "exec"), names)
    return names["solutions"]


def test_a_function_is_compared_and_checked_like_any_model(tmp_path):
    right = defined_in_a_cell(SETS)
    hasty = defined_in_a_cell(edited(SETS, "else range(n)", "else range(n - (row == 0))"))
    found = compare(5, "count", models=["backtrack", right, hasty], out=tmp_path)
    assert [(run.model, run.result.count) for run in found.runs] == [
        ("backtrack", 10),
        ("solutions()", 10),
        ("solutions() 2", 8),
    ]
    assert found.verdict == "disagree" and found.disputes[-1].board[0] == 4
    assert queenslab.report(tmp_path).disqualified == ("solutions() 2",)
    with pytest.raises(InputError, match="another version"):
        compare(5, "count", models=hasty, out=tmp_path)


@pytest.mark.slow
def test_a_function_runs_under_the_limits():
    endless = defined_in_a_cell("def solutions(n, queens):\n    while n: pass")
    assert compare(4, models=endless, time_limit=0.2).runs[0].result.outcome == "timeout"
    (finding,) = grade(endless, time_limit=0.5, sizes=[1]).findings
    assert (finding.kind, finding.line) == ("timeout", 2)
    assert grade(defined_in_a_cell(SETS)).passed


USUAL_CELLS = """
from functools import cache
from ortools.sat.python import cp_model

@cache
def steps(row):
    return row and steps(row - 1) + 1

class Collector(cp_model.CpSolverSolutionCallback):
    def on_solution_callback(self):
        self.boards.append([self.value(each) for each in self.queen])

def solutions(n, queens):
    model, solver, collector = cp_model.CpModel(), cp_model.CpSolver(), Collector()
    collector.boards, collector.queen = [], [model.new_int_var(0, n - 1, "") for _ in range(n)]
    for slope in -1, 0, 1:
        model.add_all_different(q + slope * steps(r) for r, q in enumerate(collector.queen))
    solver.parameters.enumerate_all_solutions = True
    solver.solve(model, collector)
    display(collector.boards)
    return collector.boards
"""


def test_a_function_brings_its_callback_class_and_cached_helpers():
    (run,) = compare(6, "count", models=defined_in_a_cell(USUAL_CELLS)).runs
    assert run.result.count == 4


def test_a_function_that_cannot_travel_is_refused():
    lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be sent"):
        grade(lambda n, queens: lock)


@pytest.mark.slow
def test_a_notebook_runs_without_its_magics(tmp_path):
    path = tmp_path / "model.ipynb"
    path.write_text(
        notebook(
            "%matplotlib inline\n!pip install nothing\nfiles = !ls\nrange?\npip install nothing",
            "%%bash\nexit 1",
            "odd = (7\n% 2)\nif odd:\n    %time two = odd + 1\n    !ls\nassert two == 2",
            "%%writefile queens.mzn\nint: n;\nsolve satisfy;",
            f"%%writefile -a src/my_search.py\n{SETS}",
            "%%time\nfrom my_search import solutions\nfour = %time two * 2\ndisplay(four)",
        )
    )
    assert (grade(path).passed, grade(path).findings) == (True, ())
    assert compare(6, "list", models=["backtrack", str(path)]).verdict == "agree"


def test_what_runs_in_jupyter_is_graded(tmp_path):
    prompted = "".join(f"{'...' if k else '>>>'} {x}\n" for k, x in enumerate(SETS.splitlines()))
    (path := tmp_path / "model.ipynb").write_text(
        notebook(
            "import os",
            "from __future__ import annotations\ndef typed(x: Unknown): pass",
            *("ls", "!pip install \\\n  nothing at all", "get_ipython().system('ls')", "x = = 1"),
            "    indented = typed\n    n = 1",
            prompted.replace("given = ", "indented(n); given = "),
        )
    )
    assert grade(path, sizes=[4]).passed


@pytest.mark.parametrize(
    ("text", "kind", "place"),
    [
        (notebook("%time x = 1", "\ndef solutions(n, q):\n    1 / 0"), "exception", (3, 3)),
        (notebook("", "!ls\ndef solutions(n, q)"), "syntax", (3, 2)),
        ("{", "syntax", (None, None)),
        ('{"cells": [7]}', "syntax", (None, None)),
    ],
    ids=range(4),
)
def test_a_fault_is_placed_in_its_cell(tmp_path, text, kind, place):
    (tmp_path / "model.ipynb").write_text(text)
    (finding,) = grade(tmp_path / "model.ipynb").findings
    assert (finding.kind, (finding.cell, finding.line)) == (kind, place)


@pytest.mark.slow
def test_no_repr_is_longer_than_a_screen(tmp_path):
    big = queenslab.generate(60, kind="blocked")
    crowded = Puzzle(30, [(row, row) for row in range(30)])
    certificate = queenslab.certify(queenslab.first(25))
    results = [
        *(queenslab.trace(8), queenslab.solve(5000), queenslab.list_models(), big, big.puzzle),
        *(queenslab.hint(20), queenslab.explain(crowded), queenslab.next_step(big.puzzle)),
        *(queenslab.check(crowded), queenslab.check_all([[1, 3, 0, 2]] * 500)),
        *(queenslab.model_source("sat"), queenslab.prove(Puzzle(6, [(0, 0)]))),
        compare(6, "list", models="backtrack", repeat=4, out=tmp_path),
        *(queenslab.read_records(tmp_path), queenslab.report(tmp_path)),
        grade(lambda n, queens: [[0] * n, [n] * n]),
        queenslab.verify(certificate | {"proof": [[["open"]] for _ in certificate["proof"]]}),
    ]
    assert [type(each) for each in results if len(repr(each)) > SCREEN] == []
    assert repr(Puzzle(4, [(0, 1)])) == (
        "Puzzle(n=4, queens=((0, 1),), blocks=(), sums=(), differences=())"
    )


def test_users_text_stays_text():
    def solutions(n, queens):
        raise ValueError("<img src=x>")

    for result in grade(solutions), compare(4, models=solutions):
        assert "&lt;img" in result._repr_html_() and "<img" not in result._repr_html_()


@pytest.mark.slow
def test_the_example_has_no_output_and_runs(tmp_path):
    book = nbformat.read(ROOT / "docs" / "lessons" / "queens.ipynb", as_version=4)
    code = [cell for cell in book.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    nbclient.execute(book, cwd=tmp_path, kernel_name="python3")
    shown = [output.data for cell in code for output in cell.outputs]
    assert all(len(each["text/plain"]) <= SCREEN for each in shown)
    html = "".join(each.get("text/html", "") for each in shown)
    for part in (
        "<iframe",
        "agree: 3 of 3",
        "passed, 75 of 75",
        "One diagonal direction",
        "AllDifferentConstraint",
    ):
        assert part in re.sub(r"</?span.*?>", "", html)
