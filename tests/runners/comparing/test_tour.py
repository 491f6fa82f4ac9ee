import pytest

import queenslab
from queenslab import Comparison, Outcome, Puzzle, Run, Seconds, Status, Task, Verdict
from queenslab.runners.comparing.tour import TourStop, tour, who_won_where


def raced(verdict=Verdict.AGREE, **times):
    def run(model, took):
        ending = {"status": Status.SOLVED} if took else {"outcome": Outcome.ERROR}
        asked = {"puzzle": Puzzle(8), "task": Task.SOLVE, "model": model}
        return Run(**asked, **ending, seconds=Seconds(0, took))

    return Comparison(Puzzle(8), Task.SOLVE, verdict, tuple(map(run, times, times.values())), ())


def test_the_summary_comes_from_the_runs():
    comparisons = {
        "one": raced(a=0.01, b=0.5),
        "two": raced(a=0, b=0.1, c=1),
        "three": raced(a=0.1, b=0.12),
        "four": raced(Verdict.DISAGREE, a=0.01, b=1),
        "five": raced(a=0.1, b=0.3),
    }
    stops = [TourStop(title, Puzzle(8), Task.SOLVE) for title in comparisons]
    assert list(who_won_where(stops, list(comparisons.values()))) == [
        "a won on:",
        "  one (b took 50 times as long)",
        "  five (b took 3 times as long)",
        "b won on:",
        "  two (a gave no answer)",
        "a and b were level in front on:",
        "  three",
    ]


@pytest.mark.slow
def test_on_the_hard_stops_row_order_works_far_harder_than_clause_learning():
    for stop in tour()[-3:-1]:
        by_hand, by_sat = (queenslab.solve(stop.puzzle, model=m) for m in ("backtrack", "sat"))
        assert by_hand.effort["placements"] > 100 * by_sat.effort["decisions"]
