"""The formula of sat.py, for any program that follows the SAT competition's conventions.

Place n queens on an n by n board so that no two share a row, a column or a diagonal. Any given
queens are already placed: only the squares that are still open get a variable. The program is
given the name of a DIMACS file. It prints `s SATISFIABLE` with `v` lines, or `s UNSATISFIABLE`,
and exits with 10 or 20, or else 0.

    queenslab solve 8 --queens "b4 d5" --model sat:command=cadical
"""

import hashlib
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from queenslab import Effort, GaveUp, Reduced, Settings, Visit
from queenslab.models.sat import Formula, encode

ANY_ORDER = True  # A seed may shuffle the rows and their columns.
EXIT_CODES = {"SATISFIABLE": (0, 10), "UNSATISFIABLE": (0, 20)}


class Queens(NamedTuple):
    command: str
    formula: Formula


def version(command: str, **options: str) -> str:
    """What it says of itself, if anything, and the start of its file's SHA-256."""
    said = ""
    with suppress(subprocess.SubprocessError):
        said = subprocess.check_output([command, "--version"], timeout=2).decode(errors="replace")
    digest = hashlib.sha256(Path(shutil.which(command) or command).read_bytes()).hexdigest()
    return " ".join([Path(command).name, *said.strip().splitlines()[:1], f"({digest[:12]})"])


def build(puzzle: Reduced, command: str, encoding: str = "seqcounter") -> Queens:
    return Queens(command, encode(puzzle, encoding))


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    formula, calls = queens.formula, 1
    while (assignment := ask(queens.command, formula)) is not None:
        placed = formula.placed(assignment)
        if not visit([column for _, column in placed]):
            break
        formula.clauses.append([-formula.queen[square] for square in placed])
        calls += 1
    return {"calls": calls}


def ask(command: str, formula: Formula) -> list[int] | None:
    """A satisfying assignment, or None if the program says that there is none."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "queens.cnf")
        clauses = "".join(f"{' '.join(map(str, clause))} 0\n" for clause in formula.clauses)
        path.write_text(f"p cnf {formula.variables} {len(formula.clauses)}\n{clauses}")
        done = subprocess.run([command, path], capture_output=True, text=True, errors="replace")
    lines = [line.split() for line in done.stdout.splitlines()]
    verdict = " ".join(word for line in lines if line[:1] == ["s"] for word in line[1:])
    if verdict == "UNKNOWN":
        raise GaveUp(f"{command} answered UNKNOWN")
    if done.returncode not in EXIT_CODES.get(verdict, ()):
        said = verdict or (done.stderr or done.stdout).strip()[-200:] or "nothing"
        raise RuntimeError(f"{command} exited with code {done.returncode}, and said {said}")
    if verdict == "UNSATISFIABLE":
        return None
    true = {int(word) for line in lines if line[:1] == ["v"] for word in line[1:]} - {0}
    if any(-literal in true for literal in true) or any(map(true.isdisjoint, formula.clauses)):
        raise RuntimeError(f"the assignment from {command} does not satisfy the formula")
    return list(true)


def size(queens: Queens) -> Effort:
    return {"variables": queens.formula.variables, "clauses": len(queens.formula.clauses)}
