"""How long the page waits for a hint on 8x8, once warm. The target: under 100 ms.

python -m benchmarks.play
"""

import json
import shlex
import subprocess
import time
from statistics import median
from urllib.request import ProxyHandler, Request, build_opener

import queenslab
from benchmarks.measuring import QUEENSLAB, header, row


def hint_ms(address: str, puzzle: queenslab.Puzzle, moves: list[queenslab.Square]) -> float:
    body = json.dumps({"puzzle": puzzle.to_json(), "moves": moves}).encode()
    request = Request(f"{address}api/hint", body, {"Content-Type": "application/json"})
    opener = build_opener(ProxyHandler({}))
    start = time.perf_counter()
    with opener.open(request) as response:
        response.read()
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    puzzles = [made.puzzle for made in queenslab.generate_many(8, 30)]
    kinds: dict[str, list[tuple[queenslab.Puzzle, list[queenslab.Square]]]] = {
        "No move yet": [(puzzle, []) for puzzle in puzzles],
        "After a wrong move": [(p, [dead]) for p in puzzles for dead in queenslab.hint(p).dead],
    }
    command = shlex.split(f"{QUEENSLAB} play --port 0 --no-browser")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().split()[2]
            hint_ms(address, puzzles[0], [])
            header("Position", "Hints", "Median ms", "Slowest ms")
            for kind, positions in kinds.items():
                times = [hint_ms(address, *position) for position in positions]
                row(kind, len(times), median(times), max(times))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
