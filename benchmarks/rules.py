"""The tuned models under other rules, on one thread, in CPU seconds to build and solve.

python -m benchmarks.rules count PLAIN_C_PROGRAM     beside `plain RULES N`, a plain counter in C
python -m benchmarks.rules regions LEVELS_FILE       a level a line, with `regions` and `solutions`
python -m benchmarks.rules complete                  tori with givens, beside CaDiCaL and CP-SAT
python -m benchmarks.rules choices                   each side of auto's limits
"""

import json
import resource
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import median

import queenslab
from benchmarks.measuring import QUEENSLAB, header, process_seconds, row
from queenslab import Puzzle, Reduced, Result
from queenslab.checking.published import COUNTS
from queenslab.core.region_puzzles import connected_regions

CADICAL = "sat:solver=cadical195:encoding=pairwise"
_LIMIT_SECONDS = 10
_SEEDS = 5
_TORI = 31, 37, 43, 53, 61, 71, 83, 95, 101, 131, 149, 167


def with_givens(n: int, rules: str, givens: int, seed: int) -> Puzzle:
    """Each given stands on a random square that the earlier ones leave open."""
    puzzle, random = Puzzle(n, rules=rules), Random(seed)
    for _ in range(givens):
        puzzle = puzzle.adding([random.choice(list(Reduced(puzzle).squares()))])
    return puzzle


def count(plain: str) -> None:
    header("Count", "Solutions", "Plain C", "`auto`", "Ratio", "Whole command", "Ratio")
    for rules, n, has_baseline in (
        ("toroidal", 19, True),
        ("toroidal", 23, False),
        ("superqueens", 14, True),
        ("superqueens", 18, True),
        ("superqueens", 19, True),
    ):
        published = COUNTS[rules][n]
        result = queenslab.count(Puzzle(n, rules=rules), threads=1)
        if result.count != published:
            raise SystemExit(f"{rules} {n}: {result.count}, and not {published}")
        command = f"{QUEENSLAB} count {{n}} --rules {rules} --threads 1"
        whole, ours = process_seconds(command, n, str(published)), result.seconds.cpu
        if has_baseline:
            theirs = _cpu_of_children(f"{shlex.quote(plain)} {rules} {{n}}", n, str(published))
            row(
                f"{rules} {n}", f"{published:,}", theirs, ours, theirs / ours, whole, theirs / whole
            )
        else:
            row(f"{rules} {n}", f"{published:,}", "", ours, "", whole, "")


def _cpu_of_children(command: str, n: int, must_print: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    process_seconds(command, n, must_print)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def regions(file: str) -> None:
    """The three levels with the most solutions."""
    levels = [json.loads(line) for line in Path(file).read_text().splitlines()]
    models = ["auto", "lookahead", "exactcover"]
    header("Level", "Solutions", *(f"`{model}`" for model in models))
    for level in sorted(levels, key=lambda level: -level["solutions"])[:3]:
        puzzle = Puzzle(len(level["regions"]), regions=level["regions"])
        results = [queenslab.count(puzzle, model=model, threads=1) for model in models]
        if any(result.count != level["solutions"] for result in results):
            raise SystemExit(f"level {level['level']}: {[result.count for result in results]}")
        seconds = (result.seconds.cpu for result in results)
        row(f"{level['level']}, n={puzzle.n}", f"{level['solutions']:,}", *seconds)


def complete() -> None:
    """A model that solves none of one size is not given the larger ones."""
    models = {
        "`auto`": "auto",
        "`lookahead:chains=off`": "lookahead:chains=off",
        "CaDiCaL": CADICAL,
        "CP-SAT": "cpsat",
    }
    header("Torus with three givens", *models)
    running = set(models.values())
    for n in _TORI:
        puzzles = [with_givens(n, "toroidal", 3, seed) for seed in range(_SEEDS)]
        cells = []
        for model in models.values():
            results = _runs(queenslab.solve, puzzles, model) if model in running else []
            cells.append(_median_and_slowest(results))
            if not any(result.answered for result in results):
                running.discard(model)
        row(f"n={n}", *cells)
    header("More givens", "`auto`")
    for n, givens in (61, 10), (61, 20), (61, 30), (101, 10), (101, 20), (101, 30):
        puzzles = [with_givens(n, "toroidal", givens, seed) for seed in range(_SEEDS)]
        row(f"n={n}, {givens} given", _median_and_slowest(_runs(queenslab.solve, puzzles, "auto")))


def _runs(task: Callable[..., Result], puzzles: Sequence[Puzzle], model: str) -> list[Result]:
    return [task(each, model=model, threads=1, time_limit=_LIMIT_SECONDS) for each in puzzles]


def _median_and_slowest(results: Sequence[Result]) -> str:
    if not results:
        return ""
    seconds = [result.seconds.cpu for result in results if result.answered]
    if len(seconds) < len(results):
        return f"{len(seconds)} of {len(results)}"
    return f"{median(seconds):.2g} ({max(seconds):.2g})"


def choices() -> None:
    """Each cell is the total for three puzzles. A run that is stopped counts as what it used."""
    seeds = range(3)
    families = {
        f"{rules} {n}, {givens} given": [with_givens(n, rules, givens, seed) for seed in seeds]
        for rules, sizes in (
            ("toroidal", [(23, 4), (31, 8), (37, 12), (43, 17)]),
            ("superqueens", [(22, 5), (34, 15), (42, 22), (50, 29)]),
        )
        for n, givens in sizes
    }
    for n in 12, 15, 20:
        families[f"regions {n}"] = [connected_regions(n, seed) for seed in seeds]
    _race("Count", queenslab.count, families, ["bitmask", "lookahead"])
    families = {
        f"superqueens {n}, {givens} given": [
            with_givens(n, "superqueens", givens, seed) for seed in seeds
        ]
        for n, givens in [(24, 2), (60, 35), (60, 5), (120, 12)]
    }
    families["regions 20"] = [connected_regions(20, seed) for seed in seeds]
    _race("Solve", queenslab.solve, families, ["lookahead", "minconflicts", CADICAL])


def _race(
    title: str, task: Callable[..., Result], families: dict[str, list[Puzzle]], models: list[str]
) -> None:
    header(title, *(f"`{model.partition(':')[0]}`" for model in models), "`auto` takes")
    for name, puzzles in families.items():
        cells: list[object] = []
        for model in models:
            if model == "minconflicts" and puzzles[0].regions:
                cells.append("")
            else:
                cells.append(sum(result.seconds.cpu for result in _runs(task, puzzles, model)))
        chosen = {result.model.partition(":")[0] for result in _runs(task, puzzles, "auto")}
        row(name, *cells, ", ".join(f"`{model}`" for model in sorted(chosen)))


if __name__ == "__main__":
    parts: dict[str, Callable[..., None]] = {
        part.__name__: part for part in (count, regions, complete, choices)
    }
    parts[sys.argv[1]](*sys.argv[2:])
