"""Time to read, judge and resume a campaign whose runs are all saved but the last.

python -m benchmarks.records [RECORDS ...]     (default: 10000 100000)
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from queenslab.runners.bench.campaign import bench
from queenslab.runners.bench.cross_checks import judge_records
from queenslab.runners.bench.suite import load_suite
from queenslab.runners.store.planned import make_run
from queenslab.runners.store.records import RUNS_FILE, read_records

SUITE = """
models = ["cpsat", "csp", "sat", "backtrack"]
[[puzzles]]
family = "completion"
sizes = [20]
constraints = [1]
seeds = "1..{seeds}"
"""


def nearly_finished(folder: Path, records: int) -> Path:
    """A suite, and a copy of one real record under the name of each of its runs but the last."""
    suite = folder / "suite.toml"
    suite.write_text(SUITE.format(seeds=records // 4))
    *planned_runs, last = load_suite(suite).planned_runs
    real = make_run(last, concurrent=False)
    with (folder / RUNS_FILE).open("w") as file:
        for planned in planned_runs:
            copy = replace(real, puzzle=planned.puzzle, model=planned.model)
            print(json.dumps(copy.to_json(), separators=(",", ":")), file=file)
    return suite


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def row(records: int) -> str:
    with TemporaryDirectory() as name:
        folder = Path(name)
        suite = nearly_finished(folder, records)
        saved = []
        reading = seconds(lambda: saved.extend(read_records(folder)))
        judging = seconds(lambda: judge_records(saved))
        saved.clear()
        resuming = seconds(lambda: bench(suite, folder))
        megabytes = (folder / RUNS_FILE).stat().st_size / 2**20
    times = " | ".join(f"{each:.2f} s" for each in (reading, judging, resuming))
    return f"| {records:,} | {megabytes:.0f} MB | {times} | {resuming / records * 1e6:.0f} µs |"


if __name__ == "__main__":
    print("| Records | File | Read | Judge | Resume, in all | Resume, a record |")
    print("|--:|--:|--:|--:|--:|--:|")
    for size in map(int, sys.argv[1:] or ["10000", "100000"]):
        print(row(size), flush=True)
