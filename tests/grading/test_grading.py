"""Model files with one mistake each, made by editing correct ones."""

import ast
import csv
import json
import re

import pytest

from queenslab import InputError, Puzzle, Task, compare, model_source
from queenslab.grading.answer_key import expected
from queenslab.grading.exam import exam_of_sizes
from queenslab.grading.examiner import grade
from queenslab.grading.findings import ADVICE
from queenslab.grading.starters import starter
from queenslab.grading.static_checks import static_checks
from queenslab.runners.isolation.limits import Limits
from support.oracle import completions, plain_search
from support.product import ROOT
from support.student_models import FILLINGS, GRID, SETS, edited, filled, wrapped


def exam(sizes):
    return list(exam_of_sizes(sizes, "classic", False, Task.LIST, Limits(), None))


def checks(source):
    return static_checks(ast.parse(source).body)


def test_the_exam_is_varied_and_its_answers_are_right():
    puzzles = [each.puzzle for each in exam(range(1, 9))]
    assert [each.n for each in puzzles if each.is_empty] == list(range(1, 9))
    assert {len(each.queens) for each in puzzles if each.n == 8} == {0, 1, 2, 7, 8}
    assert all(expected(each) == completions(each) for each in puzzles)


@pytest.mark.parametrize("name", FILLINGS)
@pytest.mark.slow_after(1)
def test_a_filled_starter_of_an_earlier_release_passes(graded, name):
    result = graded(filled(name))
    assert (result.passed, result.findings) == (True, ())


@pytest.mark.parametrize("name", FILLINGS)
def test_a_starter_is_the_models_file_and_is_told_what_is_left(graded, name):
    original = model_source(name).source.splitlines()
    added = [line for line in starter(name).splitlines() if line not in original]
    assert [line.split()[:2] for line in added] == [["#", "TODO:"], ["#", "Then"]]
    assert graded(starter(name), sizes=range(1, 6)).mistakes == ("missing-diagonals",)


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
    ("forgotten-undo", edited(GRID, "grid[row][column] = 0", "pass")),
    ("forgotten-undo", edited(filled("backtrack"), "board.pop()", "pass")),
    ("late-binding-lambda", edited(filled("csp"), ", d=i - j", "", "!= d", "!= i - j")),
    ("late-binding-lambda", edited(filled("csp"), ", d=i - j", "", "!= d", "!= i - j - 1")),
    ("late-binding-lambda", edited(filled("csp"), "a, c=c", "a")),
    ("shared-list", edited(SETS, "board.copy()", "board")),
    (
        "shared-list",
        edited(SETS, "board.copy()", "board", "yield from extend(0)", "return [*extend(0)]"),
    ),
    ("kept-state", "found = []\n" + wrapped("found.extend(right(n, queens)); return found")),
]


@pytest.mark.parametrize(("mistake", "source"), MISTAKES, ids=[name for name, _ in MISTAKES])
@pytest.mark.slow
def test_the_mistake_is_named_and_no_other(graded, mistake, source):
    result = graded(source)
    assert (result.passed, result.mistakes) == (False, (mistake,))


def test_every_mistake_is_tested_and_documented():
    assert {name for name, _ in MISTAKES} | {"missing-diagonals"} == set(ADVICE)
    manual = (ROOT / "docs" / "grading.md").read_text("utf-8")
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
@pytest.mark.slow_after(1)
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
        ("\nfrom no_such_library import solutions", "exception", "No module named", 2),
        ("def solutions(n, q, more): pass", "exception", "positional argument", None),
        ("def solutions(n, q):\n    yield from []\n    1 / 0", "exception", "ZeroDivisionError", 3),
        ("def solutions(n, q):\n    raise SystemExit('\\x1b[2J')", "exception", "\\x1b[2J", 2),
        ("def solutions(n, q): return 92", "unsupported", "gives a count", None),
        ("def solutions(n, q): yield ['.QQ.']", "type", "['.QQ.']", None),
        ("def solutions(n, q): yield {'a': 0}", "type", "{'a': 0}", None),
        ("def solutions(n, q): yield [0.5]", "type", "[0.5]", None),
        ("def solutions(n, q): yield [10**5000]", "type", "too large", None),
        ("import os\ndef solutions(n, q): os._exit(7)", "crash", "code 7", None),
    ],
)
@pytest.mark.slow_after(7)
def test_accidents_become_findings(graded, source, kind, words, line):
    result = graded(source, sizes=[5], empty=True)
    (finding,) = result.findings
    assert (result.passed, finding.kind, finding.line) == (False, kind, line)
    assert words in finding.message


def test_a_rule_of_its_own_is_not_taken_for_a_mistake(graded):
    wrapping = "all(len({(c + s * r) % n for r, c in enumerate(b)}) == n for s in (1, -1))"
    result = graded(wrapped(f"return (b for b in right(n, queens) if {wrapping})"))
    assert (result.passed, result.mistakes) == (False, ())


TRUSTING = """
def solutions(n, queens):
    given = dict(queens)
    def attack(a, b):
        (r, c), (s, d) = a, b
        is_unchecked = r in given and s in given and ({})
        return not is_unchecked and (c == d or abs(c - d) == s - r)
    boards = [[]]
    for row in range(n):
        boards = [
            [*b, c] for b in boards for c in ([given[row]] if row in given else range(n))
            if not any(attack(each, (row, c)) for each in enumerate(b))
        ]
    return boards
"""


@pytest.mark.parametrize(
    "unchecked",
    [
        "c == d",
        "r + c == s + d",
        "r - c == s - d",
        "any(r < between < s for between in given)",
        "len(given) == n",
        "sorted(given).index(s) > 2",
    ],
)
@pytest.mark.slow
def test_no_clash_among_the_givens_may_go_unchecked(graded, unchecked):
    assert graded(TRUSTING.format("False")).passed
    assert graded(TRUSTING.format(unchecked)).mistakes == ("unchecked-givens",)


def test_chosen_sizes_have_right_answers_and_a_solution_where_only_one_is_asked_for():
    assert [len(expected(Puzzle(n))) for n in (9, 10)] == [352, 724]  # OEIS A000170
    for each in exam([15, 20]):
        if len(each.puzzle.queens) > each.puzzle.n - 11:
            assert each.boards == sorted(plain_search(each.puzzle))
        elif each.boards is None:
            assert each.task == "solve" and each.solution


@pytest.mark.slow
def test_sizes_tell_a_model_that_scales_from_brute_force(graded, command, tmp_path):
    brute_force = """from itertools import permutations
def solutions(n, queens):
    for b in permutations(range(n)):
        if all(len({c + s * r for r, c in enumerate(b)}) == n for s in (1, -1)):
            if all(b[r] == c for r, c in queens):
                yield b
"""
    (timeout,) = graded(brute_force, sizes=[5, 20], time_limit=0.5).findings
    assert (timeout.kind, timeout.puzzle) == ("timeout", Puzzle(20))
    assert graded(filled("sat"), sizes=[5, 20]).passed
    (tmp_path / "copy.py").write_text(model_source("cpsat").source)
    assert command("grade", tmp_path / "copy.py", "--sizes", "4..5,30")[0] == 0
    (none,) = graded("def solutions(n, queens): return []", sizes=[20]).findings
    assert (none.kind, len(none.board), none.puzzle) == ("missing", 20, Puzzle(20))
    wrong = graded("def solutions(n, queens): yield range(n)", sizes=[20])
    assert (wrong.correct, wrong.findings[0].kind) == (0, "invalid")


def test_an_endless_loop_is_stopped_and_located(graded):
    source = "def solutions(n, q):\n    while n == 2: pass\n    return [[0]]"
    result = graded(source, time_limit=1, sizes=[1, 2])
    (finding,) = result.findings
    assert (finding.kind, finding.line, finding.puzzle) == ("timeout", 2, Puzzle(2))
    assert (result.passed, result.correct, result.tried) == (False, 2, 3)


def test_a_memory_hog_is_stopped(graded):
    source = "import time\ndef solutions(n, q):\n    big = b'x' * 150_000_000\n    time.sleep(9)"
    assert [each.kind for each in graded(source, memory_limit=100, sizes=[1]).findings] == [
        "memory"
    ]


def test_failing_driver_code_is_noted_and_does_not_fail(graded):
    result = graded("print('hello')\n" + SETS + "n = int(input())\n", sizes=[4])
    (finding,) = result.findings
    assert (result.passed, finding.kind) == (True, "note") and "EOFError" in finding.message


def test_sound_code_is_not_suspected():
    for source in SETS, GRID, *map(filled, FILLINGS), "for i in x: min(x, key=lambda a: a - i)":
        suspects = checks(source)
        assert (suspects.late_binding, suspects.not_undone) == (None, None)


def test_the_line_that_is_not_undone_is_found():
    assert checks(edited(GRID, "grid[row][column] = 0", "pass")).not_undone == 10
    assert checks(edited(SETS, "sums.discard", "print")).not_undone == 14


@pytest.mark.slow
def test_a_report_and_a_class_table(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=a.py").write_text("oops(")
    (tmp_path / "constraint.py").write_text(filled("csp"))
    assert command("grade", "--starter", "backtrack", "[b].py")[0] == 0
    code, text, _ = command("grade", "[b].py")
    assert code == 1
    assert "invalid: n=2\n" in text
    assert "2 Q .\n    1 . Q" in text
    code, text, _ = command("grade", ".", "--csv", "--sizes", "1..5")
    assert [(row["file"], row["passed"]) for row in csv.DictReader(text.splitlines())] == [
        ("'=a.py", "no"),
        ("[b].py", "no"),
        ("constraint.py", "yes"),
    ]
    table = command("grade", "[b].py", "=a.py", "--sizes", "1..5")[1]
    assert re.search(r"\[b\].py +no .* invalid +missing-diag", table)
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
        "mine.py --sizes 0",
        "mine.py --sizes 201",
        "mine.py --sizes big",
        "mine.py --feedback notes.txt",
        ". --feedback .",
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
    with pytest.raises(InputError, match="the function itself, not a generator"):
        grade(board for board in ())
    with pytest.raises(InputError, match="in a list or a range"):
        grade(print, sizes="1..6")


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
