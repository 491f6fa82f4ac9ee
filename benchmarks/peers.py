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
from benchmarks.measuring import header, peer_cpu_seconds, row
from queenslab.published import FUNDAMENTAL, SOLUTIONS

_MIN_ROUNDS = 5
_MIN_SECONDS = 30  # Short runs are noisy, so they get more rounds.


def medians(*measures: Callable[[], float]) -> list[float]:
    rounds: list[list[float]] = []
    start = time.monotonic()
    while len(rounds) < _MIN_ROUNDS or time.monotonic() - start < _MIN_SECONDS:
        rounds.append([measure() for measure in measures])
    return [median(column) for column in zip(*rounds, strict=True)]


def count(n: int, model: str, threads: int = 1, fundamental: bool = False) -> float:
    result = queenslab.count(n, model=model, threads=threads, fundamental=fundamental)
    if result.count != (FUNDAMENTAL if fundamental else SOLUTIONS)[n]:
        raise SystemExit(f"{model} counted {result.count} for n={n}")
    return result.seconds.cpu if threads == 1 else result.seconds.total


def repair(n: int) -> float:
    result = queenslab.solve(n, model="minconflicts")
    if result.solution is None:
        raise SystemExit(f"minconflicts gave up on n={n}")
    return result.seconds.cpu


def counter(model: str, sizes: Sequence[int], peer: str) -> None:
    header("n", "Peer", f"`{model}`", "Ratio", "Speed-up on two threads", "Cost of `--fundamental`")
    for n in sizes:
        own = partial(count, n, model)
        theirs, one, two, classes = medians(
            partial(peer_cpu_seconds, peer, n, str(SOLUTIONS[n])),
            own,
            partial(own, 2),
            partial(own, 1, True),
        )
        row(n, theirs, one, theirs / one, one / two, f"{classes / one - 1:+.0%}")


def repairer(peer: str) -> None:
    header("n", "Peer", "`minconflicts`", "Ratio")
    for n in 10**6, 10**7:
        theirs, own = medians(partial(peer_cpu_seconds, peer, n, str(n)), partial(repair, n))
        row(f"{n:,}", theirs, own, theirs / own)


def main() -> None:
    tables: dict[str, Callable[[str], None]] = {
        "backtracker": partial(counter, "bitmask", (16, 17)),
        "joiner": partial(counter, "join", (16, 17, 18)),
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
