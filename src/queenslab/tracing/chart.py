"""A local search's conflicts against its steps, drawn in plain text."""

from collections import defaultdict

from queenslab.tracing.recording import Trace
from queenslab.tracing.wording import conflict_noun

_WIDTH, _HEIGHT = 64, 12  # In characters and lines.
_MOST_MARKS_A_STEP = 4


def conflicts_by_step(traced: Trace) -> dict[int, int]:
    """The conflicts after each step, numbered from 1, at which every row has a queen."""
    full = traced.puzzle.n - len(traced.puzzle.queens)
    return {
        number: step.conflicts
        for number, step in enumerate(traced.steps, start=1)
        if step.depth == full and step.conflicts is not None
    }


def conflict_chart(traced: Trace) -> list[str]:
    """The chart's lines, or none if the board was never full. A mark may cover several steps."""
    conflicts = conflicts_by_step(traced)
    if not conflicts:
        return []
    first, last = min(conflicts), max(conflicts)
    steps = last - first + 1
    width = min(_WIDTH, _MOST_MARKS_A_STEP * steps)
    # Rounding up keeps the lowest line for solutions.
    conflicts_in_a_line = max(1, _divided_up(max(conflicts.values()), _HEIGHT))
    marked: dict[int, set[int]] = defaultdict(set)
    for number, count in conflicts.items():
        start = (number - first) * width // steps
        end = max(start + 1, (number - first + 1) * width // steps)
        marked[_divided_up(count, conflicts_in_a_line)].update(range(start, end))
    lines = [f"{conflict_noun(traced.puzzle)}s"]
    for level in range(max(marked), -1, -1):
        marks = "".join("*" if place in marked[level] else " " for place in range(width))
        lines.append(f"{level * conflicts_in_a_line:4} |{marks}".rstrip())
    axis = f"step {first:,}"
    if last > first:
        axis += f" {last:,}".rjust(width - len(axis))
    return [*lines, f"     +{'-' * width}", f"      {axis}"]


def _divided_up(number: int, divisor: int) -> int:
    return (number + divisor - 1) // divisor
