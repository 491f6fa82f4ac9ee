"""Time and memory of `report` on made-up records, each size in a fresh process.

python -m benchmarks.reporting [RECORDS ...]     (default: 10000 100000)
"""

import json
import random
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice, product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from queenslab.core.answers import Outcome, Seconds, Status, Task
from queenslab.reporting.publishing import report
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.store.context import PuzzleInfo, this_environment
from queenslab.runners.store.records import RUNS_FILE, Record

MODELS = ("cpsat", "csp", "sat", "backtrack")
LIMIT = 2.0


def made_up_records() -> Iterator[Record]:
    """A phase transition with ever more seeds and no repeats, so that puzzles grow with records."""
    chance = random.Random(0)
    for seed in count():
        last_solvable = chance.gauss(10, 2)
        for level, model in product(range(5, 15), MODELS):
            name = f"{seed}-{level}"
            seconds = chance.lognormvariate(-4 + MODELS.index(model), 1.5)
            status = Status.SOLVED if level <= last_solvable else Status.IMPOSSIBLE
            status = Status.UNKNOWN if seconds > LIMIT else status
            yield Record(
                puzzle=PuzzleInfo(name, name, 20, "random completions", "completion", level, seed),
                task=Task.SOLVE,
                model=model,
                environment=this_environment(),
                outcome=Outcome.TIMEOUT if seconds > LIMIT else Outcome.FINISHED,
                status=status,
                solution=tuple(range(20)) if status is Status.SOLVED else None,
                seconds=Seconds(0.001, min(seconds, LIMIT), min(seconds, LIMIT)),
                peak_memory_mb=50.0,
                size={"variables": 400, "clauses": 5000},
                limits=Limits(LIMIT, 4096.0),
            )


def measure(folder: Path) -> tuple[float, float, int]:
    """Seconds with imports, peak megabytes, and the page's bytes."""
    start = time.perf_counter()
    made = report(folder)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), made.html.stat().st_size


def main() -> None:
    print("| Records | Time | For each 1,000 | Peak memory | Page |\n|--:|--:|--:|--:|--:|")
    for size in map(int, sys.argv[1:] or ["10000", "100000"]):
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as pool:
            with Path(folder, RUNS_FILE).open("w") as file:
                for record in islice(made_up_records(), size):
                    print(json.dumps(record.to_json()), file=file)
            seconds, peak, page = pool.submit(measure, Path(folder)).result()
        each = f"{seconds / size * 1e6:.0f} ms"
        print(f"| {size:,} | {seconds:.1f} s | {each} | {peak:.0f} MB | {page / 1024:.0f} KB |")


if __name__ == "__main__":
    main()
