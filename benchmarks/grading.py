"""The time to grade a made-up class of 30, beside that of another installation.

python -m benchmarks.grading OTHER_PYTHON
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import header, row

_REPEATS = 2
_SEARCH = """
def extend(n, board):
    if len(board) == n:
        yield board
    for column in range(n if len(board) < n else 0):
        if all(abs(column - other) not in (0, len(board) - row) for row, other in enumerate(board)):
            yield from extend(n, [*board, column])
"""
_FUNCTION = f"""{_SEARCH}
def solutions(n, queens):
    return (each for each in extend(n, []) if all(each[row] == column for row, column in queens))
"""
_SCRIPT = f"""{_SEARCH}
size = int(input("Size: "))
for number, board in enumerate(extend(size, []), 1):
    print(f"Solution {{number}}:")
    for column in board:
        print(". " * column + "Q " + ". " * (size - 1 - column))
"""
_CLASS = f"""{_SEARCH}
class Solution:
    def solveNQueens(self, n):
        return [["." * c + "Q" + "." * (n - 1 - c) for c in board] for board in extend(n, [])]
"""
# Written out, and not copied from models/, so that any release can run it.
_LIBRARY_MODEL = """
from ortools.sat.python import cp_model

def solutions(n, queens):
    model, solver, found = cp_model.CpModel(), cp_model.CpSolver(), []
    queen = [model.new_int_var(0, n - 1, "") for _ in range(n)]
    for slope in -1, 0, 1:
        model.add_all_different(each + slope * row for row, each in enumerate(queen))

    class Collector(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            found.append([self.value(each) for each in queen])

    solver.parameters.enumerate_all_solutions = True
    solver.solve(model, Collector())
    return found
"""
_KINDS = {
    "functions": (_FUNCTION, 9),
    "scripts": (_SCRIPT, 9),
    "classes": (_CLASS, 6),
    "library models": (_LIBRARY_MODEL, 6),
}


def _write_class(folder: Path, source: str, students: int) -> None:
    """Every third student forgets one direction of the diagonals."""
    wrong = source.replace("abs(column - other)", "column - other").replace("-1, 0, 1", "0, 1")
    for number in range(students):
        home = folder / f"student-{number}"
        home.mkdir(parents=True)
        (home / "queens.py").write_text(wrong if number % 3 == 2 else source)


def _grade(python: str, folder: Path) -> tuple[float, int]:
    """The seconds, and how many passed."""
    command = [python, "-P", "-m", "queenslab", "grade", str(folder), "--empty", "--json"]
    start = time.perf_counter()
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    seconds = time.perf_counter() - start
    return seconds, sum(each["passed"] for each in json.loads(printed)["students"])


def main() -> None:
    header("Kind", "Students", "Passed, other", "Passed, this", "Other", "This", "Ratio")
    total_then = total_now = 0.0
    with TemporaryDirectory() as scratch:
        for kind, (source, students) in _KINDS.items():
            folder = Path(scratch, kind)
            _write_class(folder, source, students)
            theirs, ours = [], []
            for _ in range(_REPEATS):
                theirs.append(_grade(sys.argv[1], folder))
                ours.append(_grade(sys.executable, folder))
            then, passed_then = min(theirs)
            now, passed_now = min(ours)
            row(kind, students, passed_then, passed_now, then, now, now / then)
            total_then += then
            total_now += now
    everyone = sum(students for _, students in _KINDS.values())
    row("all", everyone, "", "", total_then, total_now, total_now / total_then)


if __name__ == "__main__":
    main()
