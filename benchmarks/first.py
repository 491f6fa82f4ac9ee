"""First solutions by search, and their certificates.

python -m benchmarks.first 48 49 50 [--time-limit 120] [--certify FOLDER]
"""

import json
import time
from argparse import ArgumentParser
from pathlib import Path

import queenslab
from benchmarks.measuring import header, row


def certificate(result: queenslab.Result, limit: float | None, path: Path) -> list[object]:
    start = time.perf_counter()
    path.write_text(json.dumps(queenslab.certify(result, time_limit=limit), separators=(",", ":")))
    made = time.perf_counter()
    found = queenslab.verify(path, result.puzzle)
    verdict = "verified" if found.verified else found.fault or f"{len(found.open)} open"
    return [verdict, made - start, time.perf_counter() - made, path.stat().st_size // 1000]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--time-limit", type=float)
    parser.add_argument("--certify", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    header("n", "Search", "Nodes", "Certificate", "Make", "Check", "kB", "Board, from 1")
    for n in options.sizes:
        result = queenslab.first(n, time_limit=options.time_limit)
        proof: list[object] = [""] * 4
        if options.certify and result.answered:
            proof = certificate(result, options.time_limit, options.certify / f"{n}.json")
        board = " ".join(str(column + 1) for column in result.solution or ()) or result.status
        row(n, result.seconds.total, f"{result.effort.get('nodes', 0):,}", *proof, board)


if __name__ == "__main__":
    main()
