"""What the benchmarks share: whole-process measurements, the CSPLib files, Markdown rows."""

import csv
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from queenslab import Puzzle, read_puzzle

QUEENSLAB = f"{shlex.quote(sys.executable)} -m queenslab"


class Usage(NamedTuple):
    seconds: float
    memory_mb: float
    """The peak of the process and its children together, sampled every 10 ms."""


def whole_process(command: str) -> Usage:
    """Run a command line, without a shell. It must succeed."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(
        shlex.split(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        root = psutil.Process(process.pid)
        while process.poll() is None:
            try:
                peak = max(peak, sum(p.memory_info().rss for p in [root, *root.children()]))
            except psutil.Error:
                continue
            time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"{command} exited with {process.returncode}")
    return Usage(time.perf_counter() - start, peak / 2**20)


def process_seconds(template: str, n: int, must_print: str) -> float:
    """Run a command line, with `{n}` filled in, and check what it prints."""
    start = time.perf_counter()
    output = subprocess.check_output(shlex.split(template.format(n=n)), text=True)
    if must_print not in output:
        raise SystemExit(f"{template} did not print {must_print} for n={n}")
    return time.perf_counter() - start


class Instance(NamedTuple):
    puzzle: Puzzle
    status: str | None = None
    """The recorded verdict."""


def csplib(folder: Path, set_name: str, prefix: str = "") -> list[Instance]:
    """The instances of one set in the folder's answers.csv."""
    with (folder / "answers.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["set"] == set_name]
    return [
        Instance(
            read_puzzle(folder / row["file"], diagonals=int(row["diagonals"] or 0) or None),
            row["status"],
        )
        for row in rows
        if row["file"].startswith(prefix)
    ]


def header(*names: str) -> None:
    print()
    row(*names)
    print("|---|" + "--:|" * (len(names) - 1))


def row(*cells: object) -> None:
    print("|", " | ".join(map(_cell, cells)), "|", flush=True)


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.3g}" if value < 100 else f"{value:.0f}"
