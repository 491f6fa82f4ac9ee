"""What `queenslab compare` runs when it is given no puzzle, and what the runs show."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from queenslab.core.answers import Task
from queenslab.core.families import blocked_queens, random_completion, random_weights
from queenslab.core.puzzle import Puzzle
from queenslab.runners.comparing.table import Comparison, Timing
from queenslab.runners.judge import Verdict

_CLEAR_RATIO, _CLEAR_SECONDS = 1.5, 0.002  # A smaller lead on one run may be noise.


class TourStop(NamedTuple):
    title: str
    puzzle: Puzzle
    task: Task


def tour() -> list[TourStop]:
    diagonals = [(row, column) for row in range(10) for column in (row, 9 - row)]
    return [
        TourStop("The classic board", Puzzle(8), Task.COUNT),
        TourStop("Two rows more", Puzzle(10), Task.COUNT),
        TourStop("The first solution in dictionary order", Puzzle(12), Task.FIRST),
        TourStop("Row order starts to struggle", Puzzle(22), Task.SOLVE),
        TourStop("Nauck's puzzle of 1850", Puzzle(8, [(3, 3), (4, 1)]), Task.LIST),
        TourStop(
            "Two queens at peace that leave no way on", Puzzle(8, [(0, 0), (1, 2)]), Task.SOLVE
        ),
        TourStop("Both long diagonals blocked", Puzzle(10, blocks=diagonals), Task.LIST),
        TourStop("A hard completion", random_completion(60, 38, seed=10), Task.SOLVE),
        TourStop("Most squares blocked", blocked_queens(24, 2, seed=3, blocks=408), Task.SOLVE),
        TourStop("The cheapest solution", random_weights(12, seed=1), Task.BEST),
    ]


def who_won_where(stops: Sequence[TourStop], comparisons: Sequence[Comparison]) -> Iterator[str]:
    """The stops under the model that was fastest on them, or the models that were level."""
    stops_by_heading = defaultdict(list)
    for stop, comparison in zip(stops, comparisons, strict=True):
        fastest, *others = sorted(comparison.timings, key=_finishers_first)
        if comparison.verdict is not Verdict.AGREE or fastest.finished < fastest.runs:
            continue
        close = max(_CLEAR_RATIO * fastest.median, fastest.median + _CLEAR_SECONDS)
        level = [each.model for each in others if each.finished and each.median < close]
        slowest = others[-1]
        remark = "" if slowest.model in level else f" ({_how_far_behind(slowest, fastest)})"
        stops_by_heading[_heading([fastest.model, *level])].append(stop.title + remark)
    for heading, titles in stops_by_heading.items():
        yield heading
        yield from (f"  {title}" for title in titles)


def _finishers_first(timing: Timing) -> tuple[bool, float]:
    return timing.finished < timing.runs, timing.median


def _how_far_behind(slowest: Timing, fastest: Timing) -> str:
    if not slowest.finished:
        return f"{slowest.model} gave no answer"
    return f"{slowest.model} took {slowest.median / fastest.median:,.0f} times as long"


def _heading(winners: list[str]) -> str:
    *others, last = sorted(winners)
    if not others:
        return f"{last} won on:"
    return f"{', '.join(others)} and {last} were level in front on:"
