"""N-queens in MiniZinc, on any solver that the `minizinc` program has.

Place n queens on an n by n board so that no two share a row, a column or a diagonal. Any given
queens are already placed: the data has only the empty rows, each with the columns still open to
it.

    queenslab solve 8 --queens "b4 d5" --model minizinc
    queenslab models minizinc > mine.py && queenslab compare 8 --models minizinc,mine.py
"""

import hashlib
import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from queenslab import Effort, GaveUp, Reduced, Settings, UnsupportedError, Visit

ANY_ORDER = True  # A seed may shuffle the rows and their columns.
SUPPORTED_RULES = "any"
OPTIMIZES = True  # If the puzzle has weights.
MODEL = """
include "alldifferent.mzn";

array[int] of int: row;
array[int] of set of int: open;
bool: is_classic;
set of int: Q = index_set(row);

% queen[i] is the column of the queen in row[i].
array[Q] of var array_union(open): queen;
constraint forall(i in Q)(queen[i] in open[i]);

% No two share a column, a rising diagonal or a falling one.
constraint alldifferent(queen);
constraint is_classic -> alldifferent([queen[i] + row[i] | i in Q]);
constraint is_classic -> alldifferent([queen[i] - row[i] | i in Q]);
"""
SOLVE = "solve :: int_search(queen, first_fail, indomain_min) satisfy;\n"
# Branching on the weights tries cheap squares first.
MINIMIZE = """
array[Q] of var int: paid = [weight[i, queen[i]] | i in Q];
solve :: int_search(paid ++ queen, max_regret, indomain_min) minimize sum(paid);
"""


class Queens(NamedTuple):
    text: str
    solver: str
    flags: Sequence[str]
    variables: int
    name: str = "queen"
    arguments: Sequence[str] = ()


@cache
def configuration(solver: str) -> dict[str, Any]:
    """MiniZinc picks the solver, since a name may be an id, its last part or a tag."""
    asked = subprocess.run(["minizinc", "--solver-json", solver], capture_output=True)
    if not asked.returncode:
        return dict(json.loads(asked.stdout))
    known = json.loads(subprocess.check_output(["minizinc", "--solvers-json"]))
    choices = ", ".join(each["id"].rpartition(".")[2] for each in known)
    raise UnsupportedError(f"this MiniZinc has no solver {solver!r}; choose from {choices}")


def version(solver: str = "gecode") -> str:
    said = subprocess.check_output(["minizinc", "--version"], text=True)
    own = re.search(r"version ([^\s,]+)", said)  # A build number may follow.
    known = configuration(solver)
    stated = f"MiniZinc {own[1] if own else '?'}, {known['name']} {known['version']}"
    if (file := Path(known.get("extraInfo", {}).get("executable", ""))).is_file():
        stated += f" ({hashlib.sha256(file.read_bytes()).hexdigest()[:12]})"
    return stated


def build(puzzle: Reduced, solver: str = "gecode") -> Queens:
    domains = ", ".join(str(set(columns)) for columns in puzzle.candidates.values())
    data = f"row = {list(puzzle.rows)};\nopen = [{domains}];\n"
    data += f"is_classic = {str(puzzle.is_classic).lower()};\n"
    # Other rules come down to lines, which have exactly one queen or at most one.
    index = {row: at for at, row in enumerate(puzzle.rows, 1)}
    for relation, lines in (
        () if puzzle.is_classic else zip(("=", "<="), puzzle.lines(), strict=True)
    ):
        for line in lines:
            on = ", ".join(f"queen[{index[row]}] = {column}" for row, column in line)
            data += f"constraint sum([{on}]) {relation} 1;\n"
    if puzzle.weights:
        flat = [weight for row in puzzle.rows for weight in puzzle.weights[row]]
        data += f"array[int, int] of int: weight = array2d(Q, 0..{puzzle.n - 1}, {flat});\n"
    data += MINIMIZE if puzzle.weights else SOLVE
    return Queens(MODEL + data, solver, configuration(solver).get("stdFlags", ()), len(puzzle.rows))


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    if queens.text.endswith(MINIMIZE):
        return minimize(queens, visit)
    # One thread enumerates, since with more some solvers lose solutions.
    wanted = {"-a": []} if settings.wants_all else {"-p": [str(settings.threads)]}
    wanted |= {"-r": [str(settings.seed)], "-s": []}
    flags = [word for flag in wanted if flag in queens.flags for word in (flag, *wanted[flag])]
    text, effort = queens.text, Counter[str]()
    while True:  # A solver that cannot enumerate is asked again for each board.
        status, boards = "UNKNOWN", []
        for message in run(text, ["--solver", queens.solver, *flags, *queens.arguments]):
            counters = message.get("statistics", {})
            effort.update({key: counters[key] for key in ("nodes", "failures") if key in counters})
            status = message.get("status", status)
            if message["type"] == "solution":
                boards.append(message["output"]["json"][queens.name])
                if settings.wants_all and not visit(boards[-1]):
                    return dict(effort)
        if boards and not settings.wants_all:  # Only now, so that its counters have come.
            visit(boards[0])
            return dict(effort)
        if boards and "-a" not in flags:
            text += "".join(f"constraint {queens.name} != {board};\n" for board in boards)
        elif status == ("ALL_SOLUTIONS" if boards else "UNSATISFIABLE"):
            return dict(effort)
        else:
            raise GaveUp(f"MiniZinc ended with {status}")


def minimize(queens: Queens, visit: Visit) -> Effort:
    status = "UNKNOWN"
    for message in run(queens.text, ["--solver", queens.solver, "--intermediate"]):
        status = message.get("status", status)
        if message["type"] == "solution":
            visit(message["output"]["json"]["queen"])
    if status not in ("OPTIMAL_SOLUTION", "UNSATISFIABLE"):
        raise GaveUp(f"MiniZinc ended with {status}")
    return {}


def run(text: str, flags: Sequence[str]) -> Iterator[dict[str, Any]]:
    with TemporaryDirectory() as folder, Path(folder, "errors").open("w+") as errors:
        Path(folder, "queens.mzn").write_text(text)
        command = ["minizinc", *flags, "--json-stream", "--output-mode", "json", "queens.mzn"]
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=errors
        ) as program:
            try:
                for message in map(json.loads, filter(bytes.strip, program.stdout or ())):
                    if message["type"] == "error":
                        raise RuntimeError(f"MiniZinc: {message.get('message')}")
                    yield message
            except BaseException:
                program.terminate()
                raise
        if program.returncode:
            errors.seek(0)
            raise RuntimeError(f"MiniZinc exited with {program.returncode}: {errors.read()[-300:]}")


def size(queens: Queens) -> Effort:
    return {"variables": queens.variables, "constraints": queens.text.count("\nconstraint") - 1}
