"""How long hints, explanations and new puzzles take.

The targets: `hint` at n=30 in a second, and one deduction on 11x11 in under 100 ms.

python -m benchmarks.hints [LEVELS.jsonl]
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

import queenslab
from benchmarks.measuring import header, row
from queenslab import Puzzle, Square

Timer = Callable[[Puzzle, list[Square], list[Square]], float]

LEVELS = Path("../shared/data/regions/levels.jsonl")
_RANDOM = "generate {} --kind random --queens {} --seed 1 --json"
_CASES = [
    ("hint 30", None),
    *(("hint -", _RANDOM.format(30, queens)) for queens in (5, 10, 16)),
    ("hint -", "generate 30 --json"),
    ("hint - --next", "generate 30 --json"),
    ("hint - --steps", "generate 11 --kind regions --difficulty hard --json"),
    ("hint 12 --heatmap", None),
    ("hint 100", None),
    ("explain -", _RANDOM.format(30, 20)),
    ("explain -", _RANDOM.format(60, 48)),
    ("generate 8 --count 20", None),
    ("generate 30 --difficulty easy", None),
    ("generate 7..9 --kind regions --difficulty easy,medium,hard --count 30", None),
    ("generate 100", None),
    (_RANDOM.format(1_000_000, 900_000), None),
]


def run(arguments: Sequence[str], puzzle: bytes = b"") -> bytes:
    command = [sys.executable, "-m", "queenslab", *arguments]
    return subprocess.run(command, input=puzzle, capture_output=True, check=True).stdout


def deduction_ms(puzzle: Puzzle, moves: list[Square], crosses: list[Square]) -> float:
    """As the page's server asks: with a time limit, a warm solver process, and JSON to send."""
    start = time.perf_counter()
    answer = queenslab.next_deduction(puzzle, moves=moves, crosses=crosses, time_limit=60)
    json.dumps(answer.to_json())
    return 1000 * (time.perf_counter() - start)


def hints_of_a_game(puzzle: Puzzle, hint_ms: Timer) -> Iterator[tuple[str, float]]:
    """Each hint on the way to the solution, and the hint after a slip at each point."""
    moves: list[Square] = []
    crosses: list[Square] = []
    way = queenslab.walkthrough(puzzle)
    for step in way.steps:
        yield "Right so far", hint_ms(puzzle, moves, crosses)
        if step.places:
            yield "A wrong cross", hint_ms(puzzle, moves, [*crosses, step.places])
            moves.append(step.places)
        else:
            yield "A wrong move", hint_ms(puzzle, [*moves, step.closes[0]], crosses)
            crosses += step.closes


def puzzles_of_eleven(levels: Path) -> Iterator[tuple[str, list[Puzzle]]]:
    if levels.is_file():
        rows = map(json.loads, levels.read_text("utf-8").splitlines())
        own = [each for each in rows if each["n"] == 11 and each["solutions"] == 1]
        yield "Public levels", [Puzzle(11, regions=each["regions"]) for each in own]
    for kind in "regions", "unique":
        for level in "hard", "expert":
            made = queenslab.generate_many(11, 3, kind=kind, difficulty=level)
            yield f"`--kind {kind} --difficulty {level}`", [each.puzzle for each in made]


def deductions(levels: Path, hint_ms: Timer = deduction_ms) -> None:
    header("11x11 puzzles", "Position", "Hints", "Median ms", "Slowest ms")
    for name, puzzles in puzzles_of_eleven(levels):
        timed = [hint for puzzle in puzzles for hint in hints_of_a_game(puzzle, hint_ms)]
        for position in sorted({position for position, _ in timed}, reverse=True):
            times = [ms for each, ms in timed if each == position]
            row(name, position, len(times), median(times), max(times))


def commands() -> None:
    run(["hint", "12", "--heatmap"])  # Compiles what a first run has to.
    print("| Command | Puzzle from | Seconds, start-up included |\n|---|---|---:|")
    for command, source in _CASES:
        puzzle = run(source.split()) if source else b""
        start = time.perf_counter()
        run(command.split(), puzzle)
        seconds = time.perf_counter() - start
        row(f"`{command}`", f"`{source}`" if source else "", f"{seconds:.2f}")


if __name__ == "__main__":
    commands()
    print()
    deductions(Path(sys.argv[1]) if sys.argv[1:] else LEVELS)
