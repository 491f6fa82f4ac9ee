"""The counters and the repair search beside other programs, in turn, as medians of several runs.

Give each peer's command line with {n} for the size. It must print the count, or the size solved.

python -m benchmarks.peers [--backtracker 'PROGRAM {n}'] [--joiner ...] [--repairer ...]
"""

import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

import queenslab
from benchmarks.measuring import QUEENSLAB, header, process_seconds, row
from queenslab.checking.published import SOLUTIONS

_MIN_ROUNDS = 5
_MIN_SECONDS = 30  # Short runs are noisy, so they get more rounds.


def medians(*measures: Callable[[], float]) -> list[float]:
    rounds: list[list[float]] = []
    start = time.monotonic()
    while len(rounds) < _MIN_ROUNDS or time.monotonic() - start < _MIN_SECONDS:
        rounds.append([measure() for measure in measures])
    return [median(column) for column in zip(*rounds, strict=True)]


def count(n: int, model: str, threads: int = 1) -> float:
    result = queenslab.count(n, model=model, threads=threads)
    if result.count != SOLUTIONS[n]:
        raise SystemExit(f"{model} counted {result.count} for n={n}")
    return result.seconds.total


def repair(n: int) -> float:
    result = queenslab.solve(n, model="minconflicts")
    if result.solution is None:
        raise SystemExit(f"minconflicts gave up on n={n}")
    return result.seconds.total


def counter(model: str, sizes: Sequence[int], peer: str) -> None:
    header("n", "Peer", f"`{model}`", "Ratio", "Whole process", "Ratio", "Speed-up on two threads")
    for n in sizes:
        command = f"{QUEENSLAB} count {{n}} --model {model} --threads 1"
        theirs, one, whole, two = medians(
            partial(process_seconds, peer, n, str(SOLUTIONS[n])),
            partial(count, n, model),
            partial(process_seconds, command, n, str(SOLUTIONS[n])),
            partial(count, n, model, 2),
        )
        row(n, theirs, one, theirs / one, whole, theirs / whole, one / two)


def repairer(peer: str) -> None:
    header("n", "Peer", "`minconflicts`", "Ratio", "Whole process", "Ratio")
    for n in 10**6, 10**7:
        theirs, own, whole = medians(
            partial(process_seconds, peer, n, str(n)),
            partial(repair, n),
            partial(process_seconds, f"{QUEENSLAB} solve {{n}} --model minconflicts", n, "solved"),
        )
        row(f"{n:,}", theirs, own, theirs / own, whole, theirs / whole)


def main() -> None:
    tables: dict[str, Callable[[str], None]] = {
        "backtracker": partial(counter, "bitmask", (16, 17)),
        "joiner": partial(counter, "join", (17, 18)),
        "repairer": repairer,
    }
    parser = ArgumentParser(description=__doc__)
    for name in tables:
        parser.add_argument(f"--{name}", metavar="COMMAND")
    peers = {name: peer for name, peer in vars(parser.parse_args()).items() if peer}
    if not peers:
        parser.error("give at least one peer")
    for name, peer in peers.items():
        tables[name](peer)


if __name__ == "__main__":
    main()
