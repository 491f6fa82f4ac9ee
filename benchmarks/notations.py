"""Time and memory of writing, reading and checking huge boards, each step in a fresh process.

python -m benchmarks.notations [SIZE ...]     (default: 1000000 10000000)
"""

import json
import resource
import sys
import time
from array import array
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from queenslab import Puzzle, check, check_all, format_board, read_puzzle
from queenslab.notations import Format, write_board, write_json

Step = Callable[[Path, int, str], None]


def staircase(n: int) -> "array[int]":
    """A solution, for n that leaves 0 or 4 when divided by 6, as powers of ten do."""
    columns = array("i", range(1, n, 2))
    columns.extend(range(0, n, 2))
    return columns


def write_solution(path: Path, n: int, form: str) -> None:
    with path.open("w") as stream:
        if form == "JSON":
            write_json(stream, {"n": n, "status": "solved", "solution": staircase(n)})
        else:
            write_board(stream, Puzzle(n), staircase(n), Format.LIST)


def check_solution(path: Path, n: int, form: str) -> None:
    found = check(path)
    if not (found.valid and found.complete):
        raise SystemExit(f"the {form} of {n} rows did not read back as a solution")


def write_givens(path: Path, n: int, form: str) -> None:
    queens = {row: column for row, column in enumerate(staircase(n)) if row % 10}
    if form == "JSON":
        path.write_text(json.dumps({"n": n, "queens": list(queens.items())}))
    elif form == "pairs":
        path.write_text(f"n={n}\n" + "".join(f"{pair}\n" for pair in queens.items()))
    elif form == "grid":
        path.write_text(format_board(Puzzle(n, queens.items())))
    else:
        path.write_text(" ".join(str(queens.get(row, "_")) for row in range(n)))


def read_givens(path: Path, n: int, form: str) -> None:
    if len(read_puzzle(path, base=0).queens) != n - len(range(0, n, 10)):
        raise SystemExit(f"the {form} lost some queens")


def write_boards(path: Path, n: int, form: str) -> None:
    path.write_text(f"{list(staircase(10))}\n" * n)


def check_boards(path: Path, n: int, form: str) -> None:
    if len(check_all(path).boards) != n:
        raise SystemExit("some boards were lost")


def measured(step: Step, path: Path, n: int, form: str) -> tuple[float, float]:
    start = time.perf_counter()
    step(path, n, form)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


def row(name: str, step: Step, path: Path, n: int, form: str) -> str:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        seconds, megabytes = pool.submit(measured, step, path, n, form).result()
    return f"| {name} | {form} | {n:,} | {seconds:.2f} | {megabytes:.0f} |"


def main() -> None:
    print("| Step | Form | n | Seconds | Peak MB |\n|---|---|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        path = Path(folder, "board")
        for n in map(int, sys.argv[1:] or ["1000000", "10000000"]):
            for form in ("list", "JSON"):
                print(row("build and write a solution", write_solution, path, n, form))
                print(row("read and check it", check_solution, path, n, form))
        # Each pair of sizes is a factor of ten apart in the length of the text.
        rows = [(form, n) for form in ("list", "JSON", "pairs") for n in (100_000, 1_000_000)]
        for form, n in *rows, ("grid", 316), ("grid", 1000):
            row("", write_givens, path, n, form)
            print(row("read a puzzle with 90% given", read_givens, path, n, form))
        for n in 10_000, 100_000:
            row("", write_boards, path, n, "lists")
            print(row("check n boards of 10 rows", check_boards, path, n, "lists"))


if __name__ == "__main__":
    main()
