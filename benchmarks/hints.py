"""How long hints, explanations and new puzzles take. The target: a hint at n=30 in a second."""

import subprocess
import sys
import time
from collections.abc import Sequence

_RANDOM = "generate {} --kind random --queens {} --seed 1 --json"
_CASES = [
    ("hint 30", None),
    *(("hint -", _RANDOM.format(30, queens)) for queens in (5, 10, 16)),
    ("hint -", "generate 30 --json"),
    ("hint - --next", "generate 30 --json"),
    ("hint 12 --heatmap", None),
    ("hint 100", None),
    ("explain -", _RANDOM.format(30, 20)),
    ("explain -", _RANDOM.format(60, 48)),
    ("generate 8 --count 20", None),
    ("generate 30 --difficulty easy", None),
    ("generate 100", None),
    (_RANDOM.format(1_000_000, 900_000), None),
]


def run(arguments: Sequence[str], puzzle: bytes = b"") -> bytes:
    command = [sys.executable, "-m", "queenslab", *arguments]
    return subprocess.run(command, input=puzzle, capture_output=True, check=True).stdout


def main() -> None:
    run(["hint", "12", "--heatmap"])  # Compiles what a first run has to.
    print("| Command | Puzzle from | Seconds, start-up included |\n|---|---|---:|")
    for command, source in _CASES:
        puzzle = run(source.split()) if source else b""
        start = time.perf_counter()
        run(command.split(), puzzle)
        seconds = time.perf_counter() - start
        print(f"| `{command}` | {f'`{source}`' if source else ''} | {seconds:.2f} |", flush=True)


if __name__ == "__main__":
    main()
