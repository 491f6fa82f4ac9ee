import math
from dataclasses import replace

import pytest

from queenslab.core.answers import Outcome, Seconds, Status, Task
from queenslab.reporting.pages.results import Results
from queenslab.reporting.scores import ranking as scoring
from queenslab.reporting.scores.costs import cost_of
from queenslab.reporting.scores.measures import Measure
from queenslab.reporting.scores.transitions import is_size_series, sweeps_of
from queenslab.runners.isolation.limits import Limits
from support.made_up_runs import MACHINE, board, run, sample, series, sweep

RACE = {"a": [1, 2, "timeout", "skipped"], "b": [4, 1, 6, "memory"]}


def contest_of(records):
    (group,) = Results(records).groups
    return group


def table_of(records):
    group = contest_of(records)
    return scoring.ranking(group.ranked, group.scored)


def standings_of(records):
    (standings,) = Results(records).standings
    return standings


def scores(records):
    return [(each.solver, each.solved, each.par2) for each in table_of(records)]


def test_par2_is_the_mean_with_twice_the_limit_for_the_unsolved():
    assert scores(series(RACE)) == [("b", 3, 31 / 4), ("a", 2, 43 / 4)]


def test_the_virtual_best_solver_takes_the_best_on_each_puzzle():
    best = standings_of(series(RACE)).virtual_best
    assert (best.solved, best.par2) == (3, (1 + 1 + 6 + 20) / 4)


def test_a_profile_counts_unsolved_puzzles_against_everyone():
    b, a = scoring.profile(table_of(series(RACE)), 1e-6)
    assert b == [(1, 0.5), (4, 0.75)]
    assert a == [(1, 0.25), (2, 0.5)]


@pytest.mark.parametrize("end", ["timeout", "memory", "error", "gave up", "skipped", "unsupported"])
def test_failing_fast_earns_nothing(end):
    assert scores(series({"a": [2, end]})) == [("a", 1, 11)]


def test_one_time_out_among_repeats_still_costs():
    repeats = [run("a", 8, took, repeat=k) for k, took in enumerate([1, 3, "timeout"])]
    assert scores(repeats) == [("a", 1, 8)]
    assert scores(repeats[1:]) == [("a", 0, 11.5)]


def test_more_repeats_give_a_puzzle_no_more_weight():
    records = [*(run("a", 8, 1, repeat=k) for k in range(5)), run("a", 9, 3)]
    assert scores(records) == [("a", 2, 2)]


def test_a_shorter_limit_is_not_a_smaller_penalty():
    records = [run("hasty", 8, "timeout", limits=Limits(1.0)), run("patient", 8, 9)]
    assert scores(records) == [("patient", 1, 9), ("hasty", 0, 20)]


def test_without_a_limit_the_longest_run_sets_the_penalty():
    assert scores(series({"a": [50], "b": ["error"]}, limits=Limits())) == [
        ("a", 1, 50),
        ("b", 0, 100),
    ]


def test_a_model_gains_nothing_from_puzzles_that_it_has_not_met():
    assert scores(series({"a": [2], "b": [1, 9]})) == [("b", 1, 1), ("a", 1, 2)]


def test_a_model_that_supports_no_puzzle_is_not_ranked():
    assert scores(series({"a": [1], "b": ["unsupported"]})) == [("a", 1, 1)]


def test_a_wrong_answer_disqualifies_in_every_task():
    records = [
        run("cheat", 8, 0.1, status=Status.IMPOSSIBLE),
        run("honest", 8, 5),
        *(run(model, 9, 1, task=Task.COUNT, count=352) for model in ("cheat", "honest")),
    ]
    assert [group.ranked for group in Results(records).groups] == [["honest"], ["honest"]]


def test_thread_counts_and_edited_files_are_separate_solvers():
    records = [run("a", 8, 4), run("a", 8, 2, threads=2)]
    records += [run("m.py", 8, took, model_digest=digest) for took, digest in [(5, "x"), (6, "y")]]
    names = [solver for solver, _, _ in scores(records)]
    assert names == ["a (2 threads)", "a (1 thread)", "m.py (file x)", "m.py (file y)"]


def test_each_task_on_each_group_is_a_job():
    records = [
        *(run(m, board(n, group=group), 1) for m in "ab" for n, group in [(8, "x"), (9, "y")]),
        run("a", board(10, group="z"), 1),
        run("a", board(10, group="z"), 1, task=Task.COUNT, count=724),
        run("a", board(10, group="z"), 1, task=Task.COUNT, count=92, fundamental=True),
    ]
    assert [(each.task, each.name) for each in Results(records).groups] == [
        ("solve", "x"),
        ("solve", "y"),
        ("solve", "z"),
        ("count", "z"),
        ("count (fundamental)", "z"),
    ]


def test_more_puzzles_solved_outrank_a_lower_par2():
    records = [run("a", 8, took, repeat=k) for k, took in enumerate([9, 9, "timeout"])]
    records += [run("b", 8, took, repeat=k) for k, took in enumerate([0.1, "timeout"])]
    assert [solver for solver, _, _ in scores(records)] == ["a", "b"]


def test_quartiles_show_the_spread_over_seeds():
    (score,) = table_of([run("a", 8, took, seed=took) for took in range(1, 6)])
    assert score.quartiles == [2, 3, 4]


def test_counters_of_one_library_get_no_warning():
    records = [
        run(model, 8, 1, effort={"conflicts": 4}) for model in ("sat", "sat:encoding=ladder")
    ]
    assert Results(records, Measure("conflicts")).warnings == ()


def test_a_counter_ranks_the_models_that_keep_it():
    records = [
        *(run("a", n, 1, effort=effort) for n, effort in [(8, {}), (9, {"conflicts": 90})]),
        *(run("b", n, took, effort={"conflicts": 4}) for n, took in [(8, 5), (9, 5)]),
        *(run("c", n, took, effort={"conflicts": 2}) for n, took in [(8, 5), (9, "timeout")]),
        *(run("d", n, 0.1, effort={"nodes": 1}) for n in (8, 9)),
    ]
    results = Results(records, Measure("conflicts"))
    (group,) = results.groups
    table = scoring.ranking(group.ranked, group.scored)
    assert [(each.solver, each.par2) for each in table] == [("b", 4), ("a", 45), ("c", 91)]
    mixed, left_out = results.warnings
    assert "do not compare across libraries" in mixed and left_out.endswith("no conflicts: d.")


def test_a_search_that_counted_something_else_is_no_count_of_zero():
    efforts = {"auto": [{"conflicts": 9}, {"nodes": 500}], "sat": [{"conflicts": 9}] * 2}
    records = [run(m, n, 1, effort=x) for m, own in efforts.items() for n, x in enumerate(own, 8)]
    results = Results(records, Measure("conflicts"))
    assert results.groups[0].ranked == ["sat"]
    assert results.warnings[0].endswith("no conflicts: auto.")


def test_cpu_time_ranks_apart_from_wall_time():
    records = [run("a", 8, 1, seconds=Seconds(0, 1, 4)), run("b", 8, 2)]
    (group,) = Results(records, Measure("cpu")).groups
    assert [each.par2 for each in scoring.ranking(["a", "b"], group.scored)] == [2, 4]


def test_prefixes_of_one_file_are_one_piece_of_evidence():
    puzzles = [
        board(20, id=f"{k}-{m}", label=f"{k}.param, {m} diagonals", parameters={"diagonals": m})
        for k in range(10)
        for m in range(5)
    ]
    assert standings_of([run("a", x, 1) for x in puzzles]).samples.describe().startswith("10 sets")


def test_puzzles_of_one_seed_are_one_piece_of_evidence():
    puzzles = [sample(level, seed) for level in range(10) for seed in range(3)]
    records = [run(model, each, took) for each in puzzles for model, took in [("a", 1), ("b", 2)]]
    standings = standings_of(records)
    ratio = standings.samples.ratio("a", "b")
    assert (ratio.mean, ratio.samples, standings.intervals) == (pytest.approx(2), 3, {})


def test_par2_intervals_follow_the_spread_of_the_puzzles():
    records = series({"even": [2] * 100, "uneven": [2, 4] * 50})
    intervals = standings_of(records).intervals
    assert intervals["even"] == (2, 2)
    assert intervals["uneven"] == pytest.approx((3 - 0.196, 3 + 0.196), abs=0.03)


def test_costs():
    records = [
        run("a", 8, 4, peak_memory_mb=30.0, size={"variables": 8}),
        run("a", 8, 12, repeat=1),
        run("a", 9, "timeout", peak_memory_mb=70.0, size={"variables": 9}),
    ]
    cost = cost_of("a", contest_of(records).instances)
    assert (cost.mean.build, cost.mean.solve, cost.build_share) == (2, 6, 0.25)
    assert (cost.repeat_spread, cost.peak_memory_mb, cost.largest.puzzle.n) == (1, 70, 9)


def test_seeds_are_no_part_of_the_spread_of_repeats():
    records = [run("a", 8, took, seed=seed) for seed, took in enumerate([0.1, 1, 9])]
    assert cost_of("a", contest_of(records).instances).repeat_spread is None
    records += [replace(each, repeat=1) for each in records]
    assert cost_of("a", contest_of(records).instances).repeat_spread == 0


def test_a_sweep_finds_its_halfway_point():
    group = contest_of(sweep([7, 8, 8, 9, 9, 10] * 4, published=9.0))
    (found,) = sweeps_of(group)
    assert (found.halfway, found.published) == (9, 9)
    assert 8 < found.interval[0] < 9 < found.interval[1] < 10
    assert not is_size_series(group)


def test_undecided_puzzles_are_not_taken_for_impossible():
    (found,) = sweeps_of(contest_of(sweep([8] * 4 + [None] * 6)))
    assert found.halfway == 8.5
    assert found.interval == (-math.inf, math.inf)


def test_a_second_model_on_one_size_of_a_sweep_leaves_no_puzzle_unscored():
    small = sweep([8, 9])
    large = [replace(r, puzzle=replace(r.puzzle, n=42, id=f"42-{r.puzzle.id}")) for r in small]
    results = Results(small + large + [replace(record, model="csp") for record in small])
    assert [(each.name, each.ranked, len(each.scored)) for each in results.groups] == [
        ("completions, n=20", ["csp", "sat"], 14),
        ("completions, n=42", ["sat"], 14),
    ]
    assert results.warnings == ()


def test_two_seeds_that_make_one_puzzle_are_two_samples():
    records = [run("a", replace(sample(0, seed), id="same"), 1) for seed in range(3)]
    assert len(contest_of(records).instances) == 3


def test_files_that_each_have_their_own_number_of_constraints_are_no_sweep():
    files = [board(48, id=str(k), family="given", constraints=1700 + k) for k in range(8)]
    assert sweeps_of(contest_of([run("a", each, 1) for each in files])) == []


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"environment": replace(MACHINE, host="beta")}, "2 machines are mixed: alpha (1 run); be"),
        ({"environment": replace(MACHINE, cpu="another")}, "2 machines are mixed"),
        ({"environment": replace(MACHINE, libraries={"numpy": "2.1"})}, "numpy (2.0, 2.1)"),
        ({"concurrent": True}, "concurrent and lone runs are mixed: 1 of 2"),
        ({"limits": Limits(5.0, 1000.0)}, "10 s and 1,000 MB; 5 s and 1,000 MB"),
        ({"limits": Limits(10.0)}, "10 s and no memory limit"),
        ({"seconds": Seconds(0, 19, 6)}, "busy: CPU time was 35% of wall time"),
        ({"outcome": Outcome.ERROR, "reason": "no module x"}, "b failed in 1 run: no module x"),
        ({"threads": 2}, "Different numbers of threads"),
        ({"puzzle": board(9)}, "no record for 2 of 2 puzzles"),
    ],
)
def test_each_mixture_has_its_warning(change, warning):
    (given,) = Results([run("a", 8, 1), replace(run("b", 8, 1), **change)]).warnings
    assert warning in given


def test_runs_that_were_all_concurrent_are_warned_of():
    (given,) = Results(series(RACE, concurrent=True)).warnings
    assert "were concurrent" in given


def test_a_warning_claims_only_what_the_records_show():
    busy = series({"a": [1]}, seconds=Seconds(0, 19, 6))
    assert "--measure cpu" not in Results(busy, Measure("cpu")).warnings[0]
    errors = [run("a", n, "error", reason=why) for n, why in enumerate("xxy", 8)]
    assert Results(errors).warnings == ("a failed in 3 runs, most often: x",)
    as_given = [run("m.py", sample(1, 1), 1, reduced=False), run("m.py", sample(2, 1), "skipped")]
    assert Results(as_given).warnings == ()


def test_limits_may_differ_between_tasks():
    counts = series({"a": [1]}, task=Task.COUNT, count=92, limits=Limits(60.0))
    assert Results(series(RACE) + counts).warnings == ()
