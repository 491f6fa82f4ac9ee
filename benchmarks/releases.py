"""The models beside those of another installation: the same answers and effort, and times.

python -m benchmarks.releases library OTHER_PYTHON
python -m benchmarks.releases tuned OTHER_PYTHON       on classic boards, and their first compile
"""

import json
import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.measuring import header, row
from queenslab import Puzzle, generate

_REPEATS = 5
_FOUR = "cpsat", "csp", "sat", "backtrack"
_OTHERS = "mip", "exactcover", "asp", "smt", "minizinc", "sat:command=cadical"
_OTHERS_OF_CPSAT = "cpsat:formulation=binary", "cpsat:formulation=dual"
_SAME = "status", "solution", "count", "cost", "effort"
# One process keeps its child between calls, so only the first call pays for the imports.
_RUN = """
import json, sys, queenslab
for task, model, puzzle in map(json.loads, sys.stdin):
    answer = getattr(queenslab, task)(puzzle, model=model, threads=1)
    print(json.dumps(answer.to_json()), flush=True)
"""


_Jobs = list[tuple[str, Puzzle, tuple[str, ...]]]


def _library_jobs() -> _Jobs:
    def weighted(n: int) -> Puzzle:
        return generate(n, kind="weighted", seed=1).puzzle

    return [
        ("count", Puzzle(9), _FOUR + _OTHERS_OF_CPSAT),
        ("solve", Puzzle(22, queens=[(3, 3), (4, 1)]), _FOUR),
        ("first", Puzzle(14), _FOUR),
        ("count", Puzzle(11, rules="toroidal"), _FOUR),
        ("count", generate(12, kind="regions", seed=1).puzzle, _FOUR),
        ("best", weighted(11), _FOUR),
        ("count", Puzzle(7), _OTHERS),
        ("count", Puzzle(7, rules="toroidal"), _OTHERS),
        ("best", weighted(7), _OTHERS),
    ]


def _tuned_jobs() -> _Jobs:
    return [
        ("count", Puzzle(16), ("bitmask",)),
        ("count", generate(32, kind="random", queens=15, seed=1).puzzle, ("bitmask", "lookahead")),
        ("first", Puzzle(30), ("bitmask",)),
        ("count", Puzzle(17), ("join",)),
        ("count", Puzzle(13), ("lookahead",)),
        ("solve", Puzzle(200), ("lookahead",)),
        ("solve", generate(52, kind="blocked", seed=1).puzzle, ("lookahead",)),
        ("first", Puzzle(48), ("lookahead",)),
        ("solve", Puzzle(2_000_000), ("minconflicts",)),
    ]


def _ask(process: subprocess.Popen[str], task: str, model: str, puzzle: Puzzle) -> Any:
    assert process.stdin and process.stdout
    print(json.dumps([task, model, puzzle.to_json()]), file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


def _started(python: str) -> subprocess.Popen[str]:
    pipe = subprocess.PIPE
    return subprocess.Popen([python, "-P", "-c", _RUN], stdin=pipe, stdout=pipe, text=True)


def _fastest(answers: list[Any]) -> float:
    return float(min(each["seconds"]["build"] + each["seconds"]["solve"] for each in answers))


def _race(jobs: _Jobs, other_python: str) -> None:
    header("Job", "Model", "Answer and effort", "Other", "This", "Ratio")
    with _started(other_python) as other, _started(sys.executable) as this:
        for task, puzzle, models in jobs:
            for model in models:
                theirs, ours = [], []
                for _ in range(_REPEATS):
                    theirs.append(_ask(other, task, model, puzzle))
                    ours.append(_ask(this, task, model, puzzle))
                differing = [key for key in _SAME if theirs[0].get(key) != ours[0].get(key)]
                verdict = f"differ in {', '.join(differing)}" if differing else "same"
                then, now = _fastest(theirs), _fastest(ours)
                row(f"{task} {puzzle.describe()}", model, verdict, then, now, now / then)


def _seconds_of_first_use(python: str, model: str) -> float:
    """A whole command on a small board, with nothing compiled yet."""
    task = "count" if model in ("bitmask", "join") else "solve"
    command = [python, "-P", "-m", "queenslab", task, "12", "--model", model]
    with TemporaryDirectory() as cache:
        start = time.perf_counter()
        subprocess.run(
            command, env=os.environ | {"NUMBA_CACHE_DIR": cache}, capture_output=True, check=True
        )
        return time.perf_counter() - start


def library(other_python: str) -> None:
    _race(_library_jobs(), other_python)


def tuned(other_python: str) -> None:
    _race(_tuned_jobs(), other_python)
    header("First use", "Other", "This", "Ratio")
    for model in "bitmask", "join", "lookahead", "minconflicts":
        theirs, ours = [], []
        for _ in range(_REPEATS):
            theirs.append(_seconds_of_first_use(other_python, model))
            ours.append(_seconds_of_first_use(sys.executable, model))
        row(model, min(theirs), min(ours), min(ours) / min(theirs))


if __name__ == "__main__":
    {"library": library, "tuned": tuned}[sys.argv[1]](sys.argv[2])
