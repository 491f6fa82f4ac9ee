"""Whole commands as users run them: wall time, and the memory of all their processes together.

python -m benchmarks.commands CSPLIB_FOLDER [--modeller 'PROGRAM {task} {n}']

A modeller is another modelling layer on one CP-SAT worker, to time beside `--model cpsat`.
"""

import json
import shlex
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from random import Random
from statistics import median
from subprocess import DEVNULL, run
from tempfile import TemporaryDirectory

import queenslab
from benchmarks.measuring import QUEENSLAB, header, row, whole_process

_LIBRARIES = {
    "backtrack": "sys",
    "csp": "constraint",
    "sat": "pysat.solvers, pysat.card",
    "cpsat": "ortools.sat.python.cp_model",
}


def wall_seconds(command: str) -> float:
    start = time.perf_counter()
    run(shlex.split(command), stdout=DEVNULL, stderr=DEVNULL, check=True)
    return time.perf_counter() - start


def runner_overhead() -> None:
    header("Model", "A run of n=4", "Its library's import alone", "Added by the runner")
    for model, module in _LIBRARIES.items():
        runs, imports = [], []
        for _ in range(7):
            start = time.perf_counter()
            queenslab.compare(4, models=model)
            runs.append(time.perf_counter() - start)
            imports.append(wall_seconds(f"{shlex.quote(sys.executable)} -c 'import {module}'"))
        row(f"`{model}`", median(runs), median(imports), median(runs) - median(imports))


def beside_modeller(template: str) -> None:
    header("Job", "Peer", "`cpsat`", "Ratio")
    for task, n in ("count", 10), ("solve", 100):
        commands = (
            template.format(task=task, n=n),
            f"{QUEENSLAB} {task} {n} --model cpsat --threads 1",
        )
        rounds = [[wall_seconds(command) for command in commands] for _ in range(5)]
        theirs, own = (median(column) for column in zip(*rounds, strict=True))
        row(f"{task} {n}", theirs, own, theirs / own)


def time_and_memory(csplib: Path) -> None:
    commands = ["--help", "solve 8", "list 12", "list 14", "count 17 --model bitmask", "count 18"]
    large = "solve CSPLIB/completion-21-4-875-m19.param"
    commands += [large, f"{large} --model lookahead"]
    for n in 10**6, 10**7, 10**8:
        commands += [f"solve {n} --model minconflicts", f"solve {n} --output FILE", "check FILE"]
    for queens in 100_000, 500_000, 900_000:
        commands += [
            f"generate 1000000 --kind random --queens {queens} --seed 1 --json --output FILE",
            "solve FILE",
        ]
    header("Command", "Seconds", "MB")
    with TemporaryDirectory() as folder:
        for command in commands:
            filled = command.replace("FILE", shlex.quote(f"{folder}/board.txt"))
            row(
                f"`{command}`",
                *whole_process(f"{QUEENSLAB} {filled.replace('CSPLIB', shlex.quote(str(csplib)))}"),
            )


def huge_boards_under_other_rules() -> None:
    """A puzzle's givens are a random part of one solution, so that it has a completion."""
    header("Command", "Seconds", "MB")
    for command in (
        "solve 100000000 --rules toroidal",
        "solve 1000001 --rules toroidal",
        "solve 10000001 --rules toroidal",
        "solve 1000 --rules superqueens",
        "solve 1000000 --rules superqueens",
        "solve 10000000 --rules superqueens",
    ):
        row(f"`{command}`", *whole_process(f"{QUEENSLAB} {command}"))
    empty = queenslab.Puzzle(10**6, rules="superqueens")
    queens = list(enumerate(queenslab.solve(empty, seed=1).solution or ()))
    with TemporaryDirectory() as folder:
        file = Path(folder, "puzzle.json")
        for givens in 3, 100_000, 500_000, 900_000:
            file.write_text(json.dumps(empty.adding(Random(1).sample(queens, givens)).to_json()))
            usage = whole_process(f"{QUEENSLAB} solve {shlex.quote(str(file))}")
            row(f"`solve` a million superqueens, {givens:,} of them given", *usage)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("csplib", type=Path)
    parser.add_argument("--modeller", metavar="COMMAND")
    arguments = parser.parse_args()
    for model in "bitmask", "join", "lookahead", "minconflicts":
        task = "solve" if model == "minconflicts" else "count"
        queenslab.compare(8, task, models=model)  # Compiles its kernels.
    runner_overhead()
    if arguments.modeller:
        beside_modeller(arguments.modeller)
    time_and_memory(arguments.csplib)
    huge_boards_under_other_rules()


if __name__ == "__main__":
    main()
