"""Model files with one mistake each, made by editing correct ones."""

import csv
import json
import re

import pytest

from queenslab import InputError, Puzzle, compare
from queenslab.teaching.attempts import expected, grading_puzzles
from queenslab.teaching.findings import ADVICE
from queenslab.teaching.grading import grade, starter
from queenslab.teaching.static_checks import static_checks
from support.oracle import completions
from support.product import ROOT

SETS = """\
def solutions(n, queens):
    given = dict(queens)
    board, columns, sums, differences = [0] * n, set(), set(), set()

    def extend(row):
        if row == n:
            yield board.copy()
            return
        for column in [given[row]] if row in given else range(n):
            if column in columns or row + column in sums or row - column in differences:
                continue
            board[row] = column
            columns.add(column)
            sums.add(row + column)
            differences.add(row - column)
            yield from extend(row + 1)
            columns.discard(column)
            sums.discard(row + column)
            differences.discard(row - column)

    yield from extend(0)
"""
GRID = """\
def solutions(n, queens):
    grid, found = [[0] * n for _ in range(n)], []

    def fill(row):
        if row == n:
            return found.append([line.index(1) for line in grid])
        for column in [c for r, c in queens if r == row] or range(n):
            above = ((r, c) for r in range(row) for c in range(n) if grid[r][c])
            if all(abs(c - column) not in (0, row - r) for r, c in above):
                grid[row][column] = 1
                fill(row + 1)
                grid[row][column] = 0

    fill(0)
    return found
"""
FILLINGS = {
    "backtrack": [
        "tried = [c for r, c in queens if r == row] or range(n)",
        "if column not in tried or any(abs(c - column) == row - r for r, c in enumerate(board)):"
        " continue",
    ],
    "cpsat": [
        "for s in 1, -1: model.add_all_different(queen[r] + s * r for r in range(n))",
        "for r, c in queens: model.add(queen[r] == c)",
    ],
    "csp": [
        "for i, j in [(i, j) for i in range(n) for j in range(i)]:"
        " problem.addConstraint(lambda a, b, d=i - j: abs(a - b) != d, (i, j))",
        "for r, c in queens: problem.addConstraint(lambda a, c=c: a == c, [r])",
    ],
    "sat": [
        "for s, k in [(s, k) for s in (1, -1) for k in range(-n, 2 * n)]: clauses += at_most_one("
        "[queen(r, c) for r in range(n) for c in range(n) if r + s * c == k])",
        "clauses += [[queen(r, c)] for r, c in queens]",
    ],
}


def filled(name):
    fillings = iter(FILLINGS[name])
    return re.sub("# TODO.*", lambda todo: next(fillings), starter(name))


def edited(source, *edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


def wrapped(body):
    """A model whose `right` is correct."""
    return edited(SETS, "def solutions", "def right") + f"def solutions(n, queens):\n    {body}\n"


@pytest.fixture
def graded(tmp_path):
    def run(source, **limits):
        path = tmp_path / "model.py"
        path.write_bytes(source if isinstance(source, bytes) else source.encode())
        return grade(path, **limits)

    return run


def test_the_exam_is_varied_and_its_answers_are_right():
    puzzles = grading_puzzles()
    assert [each.n for each in puzzles if each.is_empty] == list(range(1, 9))
    assert {len(each.queens) for each in puzzles if each.n == 8} == {0, 1, 2, 7, 8}
    assert all(expected(each) == completions(each) for each in puzzles)


@pytest.mark.parametrize("name", FILLINGS)
def test_a_filled_starter_passes(graded, name):
    result = graded(filled(name))
    assert (result.passed, result.findings) == (True, ())


@pytest.mark.parametrize("name", ["backtrack", "sat"])
def test_an_unfilled_starter_is_told_what_is_left(graded, name):
    assert graded(starter(name)).mistakes == ("missing-diagonals", "ignored-givens")


HELPER = (
    "    with Solver(",
    "    clauses.append([n * n + 1, n * n + 2])\n    with Solver(",
    "[-queen(row, column) for row, column in enumerate(board)]",
    "[-literal for literal in true]",
)
MISTAKES = [
    ("missing-diagonal-direction", edited(SETS, " or row + column in sums", "")),
    ("missing-diagonal-direction", edited(SETS, " or row - column in differences", "")),
    ("missing-columns", edited(SETS, "column in columns or ", "")),
    ("missing-corner-diagonal", edited(filled("sat"), "range(-n, 2 * n)", "range(-n, 2 * n - 3)")),
    ("missing-corner-diagonal", edited(filled("sat"), "range(-n, 2 * n)", "range(3 - n, 2 * n)")),
    ("neighbours-only", edited(filled("backtrack"), "== row - r ", "== row - r == 1 ")),
    ("ignored-givens", edited(SETS, "dict(queens)", "{}")),
    ("swapped-givens", edited(SETS, "dict(queens)", "{c: r for r, c in queens}")),
    (
        "unchecked-givens",
        edited(SETS, "if column in c", "if row not in given and (column in c", "ces:", "ces):"),
    ),
    ("symmetry-breaking", wrapped("return (b for b in right(n, queens) if b[0] < b[-1])")),
    ("symmetry-breaking", wrapped("return (b for b in right(n, queens) if b[0] < n // 2)")),
    ("first-only", wrapped("return list(right(n, queens))[:1]")),
    ("helper-variables", edited(filled("sat"), *HELPER)),
    ("endless-repeat", edited(filled("sat"), "solver.add_clause", "list")),
    ("forgotten-undo", edited(SETS, "columns.discard(column)", "pass")),
    ("forgotten-undo", edited(SETS, "sums.discard(row + column)", "pass")),
    ("forgotten-undo", edited(SETS, "differences.discard(row - column)", "pass")),
    ("forgotten-undo", edited(GRID, "[column] = 0", "[column] = 1")),
    ("forgotten-undo", edited(GRID, "grid[row][column] = 0", "pass")),
    ("forgotten-undo", edited(filled("backtrack"), "board.pop()", "pass")),
    ("late-binding-lambda", edited(filled("csp"), ", d=i - j", "", "!= d", "!= i - j")),
    ("late-binding-lambda", edited(filled("csp"), ", d=i - j", "", "!= d", "!= i - j - 1")),
    ("late-binding-lambda", edited(filled("csp"), "a, c=c", "a")),
    ("counts-from-one", edited(SETS, "board.copy()", "[c + 1 for c in board]")),
    ("shared-list", edited(SETS, "board.copy()", "board")),
    (
        "shared-list",
        edited(SETS, "board.copy()", "board", "yield from extend(0)", "return [*extend(0)]"),
    ),
    ("kept-state", "found = []\n" + wrapped("found.extend(right(n, queens)); return found")),
    ("prints-instead", wrapped("print(*right(n, queens))")),
]


@pytest.mark.parametrize(("mistake", "source"), MISTAKES, ids=[name for name, _ in MISTAKES])
def test_the_mistake_is_named_and_no_other(graded, mistake, source):
    result = graded(source)
    assert (result.passed, result.mistakes) == (False, (mistake,))


def test_every_mistake_is_tested_and_documented():
    assert {name for name, _ in MISTAKES} | {"missing-diagonals"} == set(ADVICE)
    manual = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    assert [name for name in ADVICE if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(
    ("body", "kind", "board"),
    [
        (
            "return (b for b in right(n, queens) if b != [2, 5, 1, 4, 0, 3])",
            "missing",
            (2, 5, 1, 4, 0, 3),
        ),
        (
            "return [tuple(b) for b in right(n, queens)] * (2 if n > 3 else 1)",
            "duplicate",
            (1, 3, 0, 2),
        ),
        (
            "return [*right(n, queens), *[[0, 3, 1, 2]] * (n == 4 and not queens)]",
            "invalid",
            (0, 3, 1, 2),
        ),
    ],
)
def test_thin_evidence_names_no_mistake_but_shows_the_smallest_board(graded, body, kind, board):
    (finding,) = graded(wrapped(body)).findings
    assert (finding.kind, finding.mistake, finding.board) == (kind, None, board)
    assert finding.puzzle == Puzzle(len(board))
    assert "Seen on" in finding.message


@pytest.mark.parametrize(
    ("source", "kind", "words", "line"),
    [
        ("\ndef solutions(n, queens)\n", "syntax", "expected ':'", 2),
        (b"\xff\xfe\x00\x01", "syntax", "", None),
        ("def solve(n): pass", "no-function", "defines no function", None),
        ("\nimport no_such_library", "exception", "No module named", 2),
        ("def solutions(n): pass", "exception", "positional argument", None),
        ("def solutions(n, q):\n    yield from []\n    1 / 0", "exception", "ZeroDivisionError", 3),
        ("def solutions(n, q):\n    raise SystemExit('\\x1b[2J')", "exception", "\\x1b[2J", 2),
        ("n = input()", "exception", "EOFError", 1),
        ("def solutions(n, q): return 92", "type", "returned 92", None),
        ("def solutions(n, q): yield ['.Q..']", "type", "['.Q..']", None),
        ("def solutions(n, q): yield {0: 0}", "type", "{0: 0}", None),
        ("def solutions(n, q): yield [10**5000]", "type", "too large", None),
        ("import os\ndef solutions(n, q): os._exit(7)", "crash", "code 7", None),
    ],
)
def test_accidents_become_findings(graded, source, kind, words, line):
    result = graded(source)
    (finding,) = result.findings
    assert (result.passed, finding.kind, finding.line) == (False, kind, line)
    assert words in finding.message


def test_an_endless_loop_is_stopped_and_located(graded):
    result = graded("def solutions(n, q):\n    while n == 2: pass\n    return [[0]]", time_limit=1)
    (finding,) = result.findings
    assert (finding.kind, finding.line, finding.puzzle) == ("timeout", 2, Puzzle(2))
    assert (result.passed, result.correct, result.tried) == (False, 2, 3)


def test_a_memory_hog_is_stopped(graded):
    source = "import time\ndef solutions(n, q):\n    big = b'x' * 150_000_000\n    time.sleep(9)"
    assert [each.kind for each in graded(source, memory_limit=100).findings] == ["memory"]


def test_prints_are_noted_and_do_not_fail(graded):
    result = graded("print('hello')\n" + SETS + "if __name__ == '__main__':\n    1 / 0\n")
    (finding,) = result.findings
    assert (result.passed, finding.kind, finding.line) == (True, "print", 1)


def test_sound_code_is_not_suspected():
    for source in SETS, GRID, *map(filled, FILLINGS), "for i in x: min(x, key=lambda a: a - i)":
        suspects = static_checks(source.encode())
        assert (suspects.late_binding, suspects.not_undone) == (None, None)


def test_the_line_that_is_not_undone_is_found():
    assert static_checks(edited(GRID, "grid[row][column] = 0", "pass").encode()).not_undone == 10
    assert static_checks(edited(SETS, "sums.discard", "print").encode()).not_undone == 14


def test_a_report_and_a_class_table(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=a.py").write_text("oops(")
    (tmp_path / "constraint.py").write_text(filled("csp"))
    assert command("grade", "--starter", "backtrack", "[b].py")[0] == 0
    code, text, _ = command("grade", "[b].py")
    assert code == 1
    assert "solutions(2, [])" in text
    assert "2 Q .\n    1 . Q" in text
    code, text, _ = command("grade", ".", "--csv")
    assert [(row["file"], row["passed"]) for row in csv.DictReader(text.splitlines())] == [
        ("'=a.py", "no"),
        ("[b].py", "no"),
        ("constraint.py", "yes"),
    ]
    assert re.search(
        r"\[b\].py +no .* invalid +missing-diag", command("grade", "[b].py", "=a.py")[1]
    )
    both = json.loads(command("grade", "=a.py", "=a.py", "--json")[1])
    assert (both["passed"], len(both["grades"]), both["findings"][0]["file"]) == (False, 2, "=a.py")


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "absent.py",
        "notes.txt",
        "--starter prolog",
        "--starter sat mine.py",
        "mine.py --csv --json",
        "mine.py --output mine.py",
        "mine.py --time-limit 0",
    ],
)
def test_bad_input_loses_nothing(command, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    for name in "mine.py", "notes.txt":
        (tmp_path / name).write_text(SETS)
    code, text, message = command("grade", *arguments.split())
    assert (code, text, message.count("\n")) == (2, "", 1)
    assert (tmp_path / "mine.py").read_text() == SETS


def test_a_missing_file_is_an_input_error():
    with pytest.raises(InputError, match="does not exist"):
        grade("absent.py")


def test_the_same_file_enters_a_comparison_with_its_neighbour_and_pickles(tmp_path):
    (tmp_path / "my_search.py").write_text(SETS)
    (tmp_path / "my_model.py").write_text(
        "import pickle, my_search\n"
        "def work(*puzzle): return my_search.solutions(*puzzle)\n"
        "def solutions(n, queens): return pickle.loads(pickle.dumps(work))(n, queens)\n"
    )
    models = ["backtrack", str(tmp_path / "my_model.py")]
    comparison = compare(Puzzle(8, [(3, 3), (4, 1)]), "list", models=models)
    assert (comparison.verdict, comparison.runs[1].result.count) == ("agree", 2)
