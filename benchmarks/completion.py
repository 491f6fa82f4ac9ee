"""`lookahead` and `auto` beside CaDiCaL on hard puzzles, on one thread, in CPU seconds.

python -m benchmarks.completion CSPLIB_FOLDER [FRESH_FILE ...]

Fresh files are blocked-queens instances that no tuning has seen.
"""

import json
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import queenslab
from benchmarks.measuring import QUEENSLAB, Instance, csplib, header, row, whole_process
from queenslab.core.families import excluded_diagonals, random_completion

CADICAL = "sat:solver=cadical195:encoding=pairwise"
_LIMIT_SECONDS = 60
_HALFWAY_POINTS = (20, 10), (42, 27), (75, 55), (120, 95), (176, 146)


def totals(instances: Sequence[Instance], models: Sequence[str]) -> tuple[list[float], str]:
    """Each model's total, and a note of the runs cut short, which count as the time they used."""
    seconds, cut_short = [0.0] * len(models), []
    for puzzle, recorded in instances:
        results = [
            queenslab.solve(puzzle, model=model, threads=1, time_limit=_LIMIT_SECONDS)
            for model in models
        ]
        verdicts = {result.status.value for result in results if result.answered}
        if len(verdicts | {recorded} - {None}) != 1:
            raise SystemExit(f"{puzzle.describe()}: {verdicts}, recorded {recorded}")
        seconds = [
            total + result.seconds.cpu for total, result in zip(seconds, results, strict=True)
        ]
        cut_short += [result.model.split(":")[0] for result in results if not result.answered]
    return seconds, ", ".join(
        f"{cut_short.count(name)} by {name}" for name in sorted(set(cut_short))
    )


def whole_processes(instances: Sequence[Instance]) -> float:
    """Wall time of a command for each, with the start of Python."""
    with TemporaryDirectory() as folder:
        file, seconds = Path(folder, "puzzle.json"), 0.0
        for puzzle, _ in instances:
            file.write_text(json.dumps(puzzle.to_json()))
            command = f"{QUEENSLAB} solve {shlex.quote(str(file))} --model lookahead --threads 1"
            seconds += whole_process(command).seconds
    return seconds


def main(folder: Path, *fresh: Path) -> None:
    hard = {
        "CSPLib blocked queens, fresh": [Instance(queenslab.read_puzzle(file)) for file in fresh],
        "CSPLib excluded diagonals": csplib(folder, "hard", "diag"),
        "Generated excluded diagonals, n=19": [
            Instance(excluded_diagonals(19, 17, seed)) for seed in range(12)
        ],
    }
    more = "Whole processes", "Ratio", "`auto`", "Unanswered"
    header("Family", "Puzzles", "CaDiCaL", "`lookahead`", "Ratio", *more)
    for name, instances in filter(lambda family: family[1], hard.items()):
        (cadical, lookahead, auto), note = totals(instances, [CADICAL, "lookahead", "auto"])
        whole = whole_processes(instances)
        ours = lookahead, cadical / lookahead, whole, cadical / whole
        row(name, len(instances), cadical, *ours, auto, note)

    header("Set", "Puzzles", "`lookahead`", "`auto`")
    for name in "record", "large":
        instances = csplib(folder, name)
        row(f"CSPLib `{name}`", len(instances), *totals(instances, ["lookahead", "auto"])[0])

    models = ["sat", "lookahead", "minconflicts", "auto"]
    header("Random givens, mean ms", *(f"`{model}`" for model in models), "Unanswered")
    for n, queens in *_HALFWAY_POINTS, (200, 20):
        instances = [
            Instance(random_completion(n, queens, seed)) for seed in range(3 if n == 200 else 20)
        ]
        seconds, note = totals(instances, models)
        row(f"n={n}, {queens} given", *(1000 * total / len(instances) for total in seconds), note)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
