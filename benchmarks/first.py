"""First solutions by search, each checked against the published table.

python -m benchmarks.first 30 31 32 [--model bitmask] [--threads 2] [--time-limit 120]
"""

from argparse import ArgumentParser

import queenslab
from benchmarks.measuring import header, row
from queenslab.published import FIRST_SOLUTIONS


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--model", default="auto")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--time-limit", type=float)
    options = vars(parser.parse_args())
    header("n", "Seconds", "CPU seconds", "Nodes", "Answer")
    for n in options.pop("sizes"):
        result = queenslab.first(n, **options)
        verdict = "as published" if result.solution == FIRST_SOLUTIONS.get(n) else result.solution
        nodes = result.effort.get("nodes", result.effort.get("placements", 0))
        answer = verdict if result.answered else result.outcome
        row(n, result.seconds.total, result.seconds.cpu, f"{nodes:,}", answer)


if __name__ == "__main__":
    main()
