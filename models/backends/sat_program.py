"""Runs a formula on any program that follows the SAT competition's conventions.

The program is given the name of a DIMACS file, last or in place of `{input}`. It prints
`s SATISFIABLE` with `v` lines, or `s UNSATISFIABLE`, and exits with 10 or 20, or else 0. It may
instead write those lines, or MiniSat's, to the file `{output}`.
"""

import hashlib
import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from queenslab import Effort, GaveUp, Visit
from queenslab.models.backends.formula import Formula
from queenslab.models.registration import command_words

EXIT_CODES = {"SATISFIABLE": (0, 10), "UNSATISFIABLE": (0, 20)}
MINISAT_VERDICTS = {"SAT": "s SATISFIABLE", "UNSAT": "s UNSATISFIABLE", "INDET": "s UNKNOWN"}
ADVICE = "Glucose needs the argument -model, and MiniSat the arguments {input} {output}"


def version(command: str) -> str:
    """What it says of itself, if anything, and the start of its files' SHA-256."""
    program, *arguments = command_words(command)
    said = ""
    with suppress(subprocess.SubprocessError):
        said = subprocess.check_output([program, "--version"], timeout=2).decode(errors="replace")
    files = [shutil.which(program) or program, *filter(os.path.isfile, arguments)]
    digest = hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()
    return " ".join([Path(program).name, *said.strip().splitlines()[:1], f"({digest[:12]})"])


def search(command: str, formula: Formula, visit: Visit) -> Effort:
    """The program is started again for each board."""
    words = command_words(command)
    calls = 1
    try:
        while (assignment := ask(words, formula)) is not None:
            placed = formula.placed(assignment)
            if not visit([column for _, column in placed]):
                break
            formula.clauses.append(formula.forbidding(placed))
            calls += 1
    except GaveUp as gave_up:
        gave_up.effort = {"calls": calls}
        raise
    return {"calls": calls}


def ask(command: list[str], formula: Formula) -> list[int] | None:
    """A satisfying assignment, or None if the program says that there is none."""
    program = command[0]
    done, written = _run(command, formula)
    lines = [line.split() for line in done.stdout.splitlines()]
    lines += [_in_competition_form(line).split() for line in written.splitlines()]
    # Verdicts that differ are joined into one that no exit code fits.
    verdicts = (" ".join(line[1:]) for line in lines if line[:1] == ["s"])
    verdict = " ".join(dict.fromkeys(verdicts))
    if verdict == "UNKNOWN":
        raise GaveUp(f"{program} answered UNKNOWN")
    if done.returncode not in EXIT_CODES.get(verdict, ()):
        said = verdict or (done.stderr or done.stdout).strip()[-200:] or "nothing"
        if not verdict and done.returncode in (0, 10, 20):
            said = f"neither s SATISFIABLE nor s UNSATISFIABLE; {ADVICE}. It ended: {said[-80:]}"
        raise RuntimeError(f"{program} exited with code {done.returncode}, and said {said}")
    if verdict == "UNSATISFIABLE":
        return None
    true = {int(word) for line in lines if line[:1] == ["v"] for word in line[1:]} - {0}
    if not true:
        raise RuntimeError(
            f"{program} said SATISFIABLE, but gave no assignment in v lines; {ADVICE}"
        )
    contradicts_itself = any(-literal in true for literal in true)
    if contradicts_itself or any(true.isdisjoint(clause) for clause in formula.clauses):
        raise RuntimeError(f"the assignment from {program} does not satisfy the formula")
    return list(true)


def _run(command: list[str], formula: Formula) -> tuple[subprocess.CompletedProcess[str], str]:
    """The finished program, and what it wrote to `{output}`."""
    program, *arguments = command
    if not any("{input}" in word for word in arguments):
        arguments.append("{input}")
    with TemporaryDirectory() as folder:
        path, result = Path(folder, "queens.cnf"), Path(folder, "result")
        clauses = "".join(f"{' '.join(map(str, clause))} 0\n" for clause in formula.clauses)
        path.write_text(f"p cnf {formula.variables} {len(formula.clauses)}\n{clauses}")
        for mark, file in ("{input}", path), ("{output}", result):
            arguments = [word.replace(mark, str(file)) for word in arguments]
        done = subprocess.run(
            [program, *arguments], capture_output=True, text=True, errors="replace"
        )
        return done, result.read_text(errors="replace") if result.exists() else ""


def _in_competition_form(line: str) -> str:
    """MiniSat writes its verdict and its literals without the `s` and the `v`."""
    if re.match(r"-?\d", line):
        return f"v {line}"
    return MINISAT_VERDICTS.get(line.strip(), line)
