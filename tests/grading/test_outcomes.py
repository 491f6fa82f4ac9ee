"""Right, wrong with a counterexample, or in need of a look."""

import csv
import json
from pathlib import Path

import pytest

from queenslab import grade, grade_all
from support.product import ROOT
from support.student_models import SETS, edited, filled, wrapped

CASES = ROOT / "tests" / "runners" / "loading" / "cases"
RIGHT = edited(SETS, "def solutions", "def right")
CLIMBER = """
import random
def climb(n):
    chance = random.Random()
    def clashes(q):
        return sum(abs(q[i] - q[j]) in (0, j - i) for j in range(n) for i in range(j))
    board = [chance.randrange(n) for _ in range(n)]
    while clashes(board):
        moves = [[*board[:r], c, *board[r + 1 :]] for r in range(n) for c in range(n)]
        if clashes(best := min(moves, key=clashes)) >= clashes(board):
            return None
        board = best
    return board
"""


def kinds(graded):
    return [each.kind for each in graded.findings]


@pytest.mark.slow
def test_what_is_not_understood_has_no_mark_and_is_counted_apart(command, tmp_path):
    (tmp_path / "right.py").write_text(SETS)
    (tmp_path / "wrong.py").write_text(wrapped("return []"))
    (tmp_path / "words.py").write_text("n = int(input())\nprint('The queens <b>stand</b> so.')")
    flags = tmp_path, "--empty", "--sizes", "4..5"
    code, text, _ = command("grade", *flags, "--json")
    found = json.loads(text)
    marks = [(each["mark"], each["passed"], each["needs_look"]) for each in found["students"]]
    assert marks == [(100, True, False), (None, False, True), (0, False, False)]
    assert (code, found["needing_look"]) == (1, 1)
    rows = csv.DictReader(command("grade", *flags, "--csv")[1].splitlines())
    assert [row["mark"] for row in rows] == ["100", "", "0"]
    assert "1 of 3 students passed, 1 without a mark" in command("grade", *flags)[1]
    alone = grade(tmp_path / "words.py", empty=True, sizes=[4])
    assert "needs a look" in alone.to_text() and "<b>stand</b>" in alone.to_text()
    assert "&lt;b&gt;stand" in alone._repr_html_()


@pytest.mark.parametrize("line", ["import no_such_library", "open('input.txt')"])
@pytest.mark.slow_after(1)
def test_what_this_machine_lacks_costs_no_mark(graded, line):
    assert graded(f"{line}\nprint(int(input()))", empty=True, sizes=[4]).mark is None


@pytest.mark.slow
def test_files_of_one_student_that_differ_need_a_look(tmp_path):
    for student, other in ("ann", SETS), ("bo", wrapped("return []")):
        (tmp_path / student).mkdir()
        (tmp_path / student / "example.py").write_text(SETS)
        (tmp_path / student / "queens.py").write_text(other)
    ann, bo = grade_all(tmp_path, sizes=[4], empty=True, feedback=tmp_path / "back").students
    assert (ann.mark, bo.mark) == (100, None)
    assert "example.py 100, queens.py 0" in bo.findings[0].message


@pytest.mark.parametrize("task", ["count", "list"])
@pytest.mark.slow_after(1)
def test_a_total_that_differs_from_the_boards_fails(graded, task):
    counter = f"{RIGHT}def total(n):\n    for b in right(n, []): print(b)\n    return 0"
    result = graded(counter, task=task, empty=True, sizes=[4, 5])
    assert result.mark == 0
    result = grade(CASES / "wrong-total.py", task=task, empty=True, sizes=[4, 5])
    assert result.mark == 0 and "states a total of 1, but prints 2 boards" in result.to_text()


def test_state_that_leaks_between_calls_is_caught_in_a_class_and_in_a_function(graded):
    result = grade(CASES / "kept-state-class.py", empty=True, sizes=[4, 5, 6])
    assert (result.mark, result.mistakes) == (33, ("kept-state",))
    assert result.findings[0].call == "Solution().solveNQueens(5)"
    counter = (
        f"{RIGHT}seen = []\ndef total(n):\n    seen.extend(right(n, []))\n    return len(seen)"
    )
    assert graded(counter, task="count", empty=True, sizes=[4, 5, 6]).mistakes == ("kept-state",)


def test_a_functions_own_helper_comes_before_the_standard_library():
    assert grade_all(Path(__file__).parent / "classes" / "own-helper", empty=True, sizes=[4]).passed


@pytest.mark.slow
def test_luck_decides_no_mark(graded):
    for _ in range(3):
        result = graded(CLIMBER, task="solve", empty=True, sizes=[3, 5, 6])
        assert result.mark == 100 and "misses" not in result.to_text()
    never = edited(CLIMBER, "    while clashes", "    if n == 6: return None\n    while clashes")
    result = graded(never, task="solve", empty=True, sizes=[5, 6])
    assert (result.mark, kinds(result)[0]) == (50, "gave-up")
    assert "gives up on 100 of 100 runs" in result.findings[0].message


def test_a_script_that_uses_chance_prints_the_same_each_time(graded):
    source = "import random\nn = int(input())\nprint(random.sample(range(n), n))"
    first, second = (graded(source, task="solve", empty=True, sizes=[12]) for _ in range(2))
    assert first.findings[0].kind == "invalid" and first.findings == second.findings


def test_giving_up_is_right_only_where_there_is_no_board(graded):
    source = "from queenslab import GaveUp\ndef solutions(n, queens): raise GaveUp('tired')"
    assert graded(source, task="solve", empty=True, sizes=[3]).passed
    assert kinds(graded(source, task="solve", empty=True, sizes=[4])) == ["gave-up"]


def test_a_program_that_does_another_assignment_is_told_the_option(graded):
    assert "--empty" in graded(f"{RIGHT}def every(n): return right(n, [])", sizes=[4]).to_text()
    one = f"{RIGHT}def one(n): return next(right(n, []))"
    assert "--task solve" in graded(one, sizes=[5], empty=True).to_text()


def test_feedback_names_the_students_own_call(graded):
    assert "missing: solve(4)\n" in graded("def solve(n): return [] * n", sizes=[4]).to_text()
    assert "missing: solutions(4, [])\n" in graded(wrapped("return []"), sizes=[4]).to_text()


def test_a_failure_after_we_changed_the_size_is_no_evidence(graded):
    source = (CASES / "fixed-size.py").read_text()
    asked = {"task": "count", "empty": True, "sizes": [4, 5]}
    assert graded(edited(source, "range(N)", "range(4)"), **asked).mark is None
    assert graded(edited(source, "return 1", "return 2"), **asked).mark == 0
    deaf = graded("n = int(input())\nprint(92)", task="count", empty=True, sizes=[4, 5, 6])
    assert deaf.mark is None and "92 for every size" in deaf.to_text()


ANY_ORDER = "from math import factorial\n" + wrapped(
    "return [tuple(b) for b in right(n, queens)] * factorial(n - len(queens))"
)
SHARED = {
    "no board for any puzzle.": edited(SETS, "yield from extend(row + 1)", "extend(row + 1)"),
    "any puzzle past n=5": wrapped("return right(n, queens) if n < 6 else []"),
    "stops after 3 boards": wrapped("return list(right(n, queens))[:3]"),
    "in the first column of the last row": wrapped("return (b for b in right(n, queens) if b[-1])"),
    "only between neighbouring rows": edited(filled("backtrack"), "== row - r ", "== row - r > 1 "),
    "first row's queen is in every": edited(
        filled("backtrack"), "== row - r ", "== row - r and r "
    ),
    "Every attack is along a rising diagonal": edited(SETS, " or row + column in sums", ""),
    "Each board comes k! times": ANY_ORDER,
    "Each board comes 2 times": wrapped("return [tuple(b) for b in right(n, queens)] * 2"),
}


@pytest.mark.parametrize("words", SHARED)
@pytest.mark.slow_after(2)
def test_a_finding_says_what_the_failures_share(graded, words):
    sizes = [4, 5] if "k!" in words else [4, 5, 6, 7]
    assert words in graded(SHARED[words], sizes=sizes).findings[0].message
