"""Runs a model on the `minizinc` program: its data, its objective, and listing its solutions."""

import hashlib
import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from queenslab import Effort, GaveUp, Reduced, Settings, UnsupportedError, Visit
from queenslab.models.registration import MAX_FLOAT_COST

ANY_ORDER = True
OPTIMIZES = True

_SATISFY = "solve :: int_search(queen, first_fail, indomain_min) satisfy;\n"
# Branching on the weights tries cheap squares first.
_MINIMIZE = """
array[Q] of var int: paid = [weight[i, queen[i]] | i in Q];
solve :: int_search(paid ++ queen, max_regret, indomain_min) minimize sum(paid);
"""


class Queens:
    """A model with the parameters `row` and `open`, and an array `queen` of the rows' columns."""

    def __init__(self, model: str, puzzle: Reduced, solver: str = "gecode") -> None:
        self.solver = solver
        self.rows = len(puzzle.rows)
        self.has_weights = bool(puzzle.weights)
        domains = ", ".join(str(set(columns)) for columns in puzzle.candidates.values())
        self.text = f"{model}row = {list(puzzle.rows)};\nopen = [{domains}];\n"
        if puzzle.weights:
            total = sum(max(map(abs, row)) for row in puzzle.weights)
            if _is_mip(solver) and total > MAX_FLOAT_COST:
                raise UnsupportedError(
                    f"{solver} could round: it takes weights that total up to {MAX_FLOAT_COST:,}"
                )
            flat = [weight for row in puzzle.rows for weight in puzzle.weights[row]]
            table = f"array2d(Q, 0..{puzzle.n - 1}, {flat})"
            self.text += f"array[int, int] of int: weight = {table};\n{_MINIMIZE}"
        else:
            self.text += _SATISFY


@cache
def configuration(solver: str) -> dict[str, Any]:
    """MiniZinc picks the solver, since a name may be an id, its last part or a tag."""
    asked = subprocess.run(["minizinc", "--solver-json", solver], capture_output=True)
    if not asked.returncode:
        return dict(json.loads(asked.stdout))
    known = json.loads(subprocess.check_output(["minizinc", "--solvers-json"]))
    choices = ", ".join(each["id"].rpartition(".")[2] for each in known)
    raise UnsupportedError(f"this MiniZinc has no solver {solver!r}; choose from {choices}")


def _is_mip(solver: str) -> bool:
    return "mip" in configuration(solver).get("tags", ())


def version(solver: str = "gecode", **options: str) -> str:
    said = subprocess.check_output(["minizinc", "--version"], text=True)
    own = re.search(r"version ([^\s,]+)", said)  # A build number may follow.
    known = configuration(solver)
    stated = f"MiniZinc {own[1] if own else '?'}, {known['name']} {known['version']}"
    file = Path(known.get("extraInfo", {}).get("executable", ""))
    if file.is_file():
        stated += f" ({hashlib.sha256(file.read_bytes()).hexdigest()[:12]})"
    return stated


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    if queens.has_weights:
        return _minimize(queens, visit)
    return visit_solutions(queens.text, "queen", queens.solver, [], visit, settings)


def size(queens: Queens) -> Effort:
    # The first constraint gives the variables their domains.
    return {"variables": queens.rows, "constraints": queens.text.count("\nconstraint") - 1}


def visit_solutions(
    text: str, array: str, solver: str, arguments: list[str], visit: Visit, settings: Settings
) -> Effort:
    """Visit the value of this array in each solution of a whole model."""
    flags = _search_flags(solver, settings)
    effort = Counter[str]()
    while True:  # A solver that cannot enumerate is asked again for each board.
        status = "UNKNOWN"
        boards = []
        for message in _run(text, ["--solver", solver, *flags, *arguments]):
            counters = message.get("statistics", {})
            effort.update({key: counters[key] for key in ("nodes", "failures") if key in counters})
            status = message.get("status", status)
            if message["type"] == "solution":
                boards.append(message["output"]["json"][array])
                if settings.wants_all and not visit(boards[-1]):
                    return dict(effort)
        if boards and not settings.wants_all:  # Only now, so that its counters have come.
            visit(boards[0])
            return dict(effort)
        if boards and "-a" not in flags:
            text += "".join(f"constraint {array} != {board};\n" for board in boards)
        elif status == ("ALL_SOLUTIONS" if boards else "UNSATISFIABLE"):
            return dict(effort)
        else:
            raise GaveUp(f"MiniZinc ended with {status}", dict(effort))


def _search_flags(solver: str, settings: Settings) -> list[str]:
    """MiniZinc's standard flags for these settings, as far as the solver has them."""
    # One thread enumerates, since with more some solvers lose solutions.
    wanted = [["-a"] if settings.wants_all else ["-p", str(settings.threads)]]
    wanted += [["-r", str(settings.seed)], ["-s"]]  # The last asks for statistics.
    known = configuration(solver).get("stdFlags", ())
    flags = []
    for flag, *values in wanted:
        if flag in known:
            flags += [flag, *values]
    return flags


def _minimize(queens: Queens, visit: Visit) -> Effort:
    flags = ["--solver", queens.solver, "--intermediate"]
    if _is_mip(queens.solver):
        flags += ["--relGap", "0"]  # Otherwise it calls a board optimal that is only close.
    status = "UNKNOWN"
    for message in _run(queens.text, flags):
        status = message.get("status", status)
        if message["type"] == "solution":
            visit(message["output"]["json"]["queen"])
    if status not in ("OPTIMAL_SOLUTION", "UNSATISFIABLE"):
        raise GaveUp(f"MiniZinc ended with {status}")
    return {}


def _run(text: str, flags: Sequence[str]) -> Iterator[dict[str, Any]]:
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
            last_words = " ".join(errors.read().split()[-40:])
            raise RuntimeError(f"MiniZinc exited with {program.returncode}: {last_words}")
