"""What a report says, against made-up runs whose truth is known and against published ones."""

import random
import re
from dataclasses import replace
from itertools import product

import pytest

from queenslab.core.answers import Status, Task
from queenslab.reporting.pages.appendix import appendix
from queenslab.reporting.pages.changes import Changes
from queenslab.reporting.pages.document import to_markdown
from queenslab.reporting.pages.latex import to_latex
from queenslab.reporting.pages.results import Results
from queenslab.reporting.pages.score_tables import csv_rows, paper_tables
from queenslab.reporting.pages.sections import Sections
from queenslab.reporting.pages.summary import summary
from queenslab.reporting.scores.measures import TIME, Measure
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.store.records import read_records
from support.made_up_runs import MACHINE, best, board, run, sample, seeded, series
from support.product import ROOT

OUT = "timeout"


def plain(text):
    return text.replace("\N{MULTIPLICATION SIGN}", "x")


def said(records, measure=TIME):
    """The report as Markdown, with no figure drawn."""
    results = Results(records, measure)
    return plain(to_markdown("", [*summary(results), *Sections(results), *appendix(results)]))


def lead(records, measure=TIME):
    (standings,) = Results(records, measure).standings
    found = standings.leads_on_next["a"]
    assert found.is_clear == found.text.startswith("clear of")
    return plain(found.text)


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ([1] * 12, [2] * 11 + [0.5], "clear of b: is 1.78x faster"),
        ([1, 1, OUT], [3, 3, OUT], "clear of b: is 3.00x faster where both answer"),
        ([9] * 40, [9] * 30 + [OUT] * 10, "clear of b: solves more"),
        (
            [2] * 12,
            [1] * 4 + [OUT] * 8,
            "clear of b: solves more, but b is 2.00x faster where both answer",
        ),
        ([3] * 8, [1] * 7 + [OUT], "solves more, but b is 3.00x faster where both answer"),
        ([0.1] * 30, [0.01] * 29 + [9], "has the lower mean PAR-2, but b is 7.97x faster"),
        ([1] * 20, [1.05] * 20, "level with b"),
        ([1], [3], "cannot tell from b: is 3.00x faster, but on only 1 puzzle"),
        ([1, 1], [OUT, OUT], "cannot tell from b: solves more, but on only 2 puzzles"),
        (
            [1] * 9,
            [1] * 8 + [OUT],
            "cannot tell from b: solves more, but by too little to be sure",
        ),
        ([1] * 6, [2, 0.5] * 3, "cannot tell from b: is from 2.22x slower to 2.22x faster"),
        (
            [1] * 12,
            [1.05, 1.3] * 6,
            "cannot tell from b: is 1.17x faster, but the gap may be as small as the"
            " machine's drift",
        ),
        ([OUT] * 3, ["error"] * 3, "cannot tell from b: no puzzle was solved by both"),
    ],
)
def test_a_lead_is_told_as_the_evidence_has_it(a, b, words):
    assert lead(series({"a": a, "b": b})) == words


def test_other_limits_or_hardware_make_no_lead():
    first = series({"a": [2] * 8})
    hasty = series({"b": [OUT] * 8}, limits=Limits(1.0))
    assert lead(first + hasty) == "cannot tell from b: solves more, but their limits differ"
    elsewhere = series({"b": [4] * 8}, environment=replace(MACHINE, cpu="an older one"))
    assert lead(first + elsewhere) == "cannot tell from b: is 2.00x faster, but on other hardware"


def test_one_large_set_of_puzzles_does_not_outvote_the_others():
    puzzles = [replace(sample(1, 0), id=str(k)) for k in range(20)]
    records = [run(model, x, took) for x in puzzles for model, took in [("a", 1), ("b", OUT)]]
    for seed in range(1, 12):
        records += [run("a", sample(1, seed), OUT), run("b", sample(1, seed), 1)]
    assert lead(records) == "cannot tell from b: solves more, but not in most samples"


def test_a_counter_is_not_called_speed():
    counts = {"a": 100, "b": 105}
    records = [run(m, n, 1, effort={"nodes": k}) for m, k in counts.items() for n in range(8, 14)]
    assert lead(records, Measure("nodes")) == "clear of b: needs 1.05x fewer nodes"
    assert "twice the time limit" not in said(records, Measure("nodes"))


def test_each_models_first_clear_lead_is_shown():
    text = said(series({"a": [1] * 6, "b": [1.01] * 6, "c": [4] * 6}))
    assert "| 1 | a | own | 6 of 6 | 1.00 s | level with b | over c |" in text
    assert "| 3 | c | own | 6 of 6 | 4.00 s |  | none |" in text


def test_equal_scores_share_a_rank():
    text = said(series({"a": [1], "b": [OUT], "c": [OUT]}))
    assert "| 2 | b |" in text and "| 2 | c |" in text


def test_seeds_are_samples_and_are_called_seeds():
    spread = [1 + seed / 10 for seed in range(25)]
    text = said(seeded({"a": [0.0009 * x for x in spread], "b": [0.011 * x for x in spread[::-1]]}))
    assert "clear of b: is 12.2x faster" in text
    assert "The evidence is 25 seeds, on 1 puzzle only." in text
    assert "Seeds of each model on each: 25. Runs with each seed: 1." in text
    assert "| not measured |" in text and "too few" not in text


def test_many_seeds_do_not_pass_for_many_puzzles():
    records = [
        each
        for n, took in enumerate([2, 2, 2, 2, 0.5, 0.5], 8)
        for each in seeded({"a": [1] * 25, "b": [took] * 25}, n)
    ]
    assert lead(records).startswith("cannot tell")


@pytest.mark.parametrize("turn", ["seed", "repeat"])
def test_what_is_solved_in_several_runs_is_a_rate(turn):
    ends = {"a": [1] * 8 + ["gave up"] * 2, "b": [0.1] * 6 + ["gave up"] * 4}
    records = [
        run(model, n, took, **{turn: k})
        for model, own in ends.items()
        for n in (8, 9)
        for k, took in enumerate(own)
    ]
    text, results = said(records), Results(records)
    rows, (table,) = csv_rows(results), paper_tables(results)
    assert "| 1 | a | own | 16 of 20 runs, 80% |" in text and "2 of 2 " not in text
    assert [(row["runs"], row["success_rate"]) for row in rows] == [(20, 0.8), (20, 0.6)]
    assert r"a & 16 of 20 runs, 80\% &" in to_latex([table])


def test_a_model_that_seldom_answers_still_beats_one_that_never_does():
    text = said(seeded({"a": [OUT] * 20, "b": [1] * 8 + [OUT] * 12}))
    assert "| b (8 of 20 runs, 40%; 12.4 s) | clear of a: solves more |" in text


def test_where_no_optimum_is_proved_the_best_boards_win():
    one = [best("a", 8, OUT, 64), best("b", 8, OUT, 41)]
    words = "cannot tell from a: finds better boards, but on only 1 puzzle"
    assert f"| b (no optimum proved; cost 41) | {words} |" in said(one)
    many = [replace(each, puzzle=board(n)) for each in one for n in range(8, 14)]
    assert "mean cost 41.0 in the 6 runs with a board) | clear of a: finds better" in said(many)
    most = [replace(each, maximize=True, bound=99) for each in one]
    assert "| a (no optimum proved; cost 64) |" in said(most)


def test_the_shortfall_is_as_its_caption_says():
    costs = {"a": 100, "b": 110, "c": None}
    records = [best(model, 8, OUT, cost) for model, cost in costs.items()]
    (standings,) = Results(records).standings
    assert [f"{each.shortfall:.0%}" for each in standings.table] == ["0%", "9%", "100%"]
    nothing = [best("a", 8, 1, None, status=Status.IMPOSSIBLE), best("b", 8, OUT, None)]
    assert [each.shortfall for each in Results(nothing).standings[0].table] == [0, 1]
    assert "| none solved |" in said(nothing[1:])


@pytest.mark.parametrize(("chosen", "is_left_out"), [("sat", True), ("construct", False)])
def test_auto_is_left_out_of_the_virtual_best_only_if_its_choices_are_ranked(chosen, is_left_out):
    records = series({"sat": [1, 1], "csp": [2, 2]}) + series({"auto": [0.5, 0.5]})
    records[-2:] = [
        replace(records[-2], answered_by="csp"),
        replace(records[-1], answered_by=chosen),
    ]
    text = said(records)
    assert f"| auto (ran {', '.join(sorted(['csp', chosen]))}) |" in text
    assert ("It leaves out auto" in text) == is_left_out
    assert f"| virtual best solver | 2 of 2 | {'1.00 s' if is_left_out else '500 ms'} |" in text


def test_another_formulation_is_shown_where_it_ran():
    torus = board(7, group="torus")
    records = [
        run("cpsat", torus, 1, answered_by="cpsat:formulation=boolean"),
        run("cpsat", 8, 1, answered_by="cpsat"),
        run("cpsat", 2, 1, answered_by="inspection"),
    ]
    text, results = said(records), Results(records)
    (_, *rows), (_, table) = csv_rows(results), paper_tables(results)
    assert "| solve: torus | cpsat (1 of 1; 1.00 s) (ran cpsat boolean) |" in text
    assert "| solve: empty boards | cpsat (2 of 2; 1.00 s) |" in text
    assert rows[0]["ran"] == "cpsat boolean" and "(ran cpsat boolean)" in to_latex([table])


def test_it_says_why_a_question_is_not_confirmed():
    records = [
        *series({"sat": [1, 1, 1, OUT], "csp": [1, OUT, OUT, OUT]}),
        run("auto", 10, 1, answered_by="sat"),
        *(run(model, 2, 1, answered_by="inspection") for model in ("sat", "csp")),
    ]
    assert (
        "All models that answered agreed, on 1 question. 1 question got an answer from one model"
        " only. 1 question got answers from one solver under several names. 1 question got no"
        " answer. 1 question needed no search."
    ) in said(records)


def test_a_size_without_a_median_has_its_commonest_ending():
    ends = [OUT, "error", "error"]
    records = [run("a", 8, 1), *(run("a", 9, end, repeat=k) for k, end in enumerate(ends))]
    assert "| n=9 | error |" in said(records)


def test_a_dispute_follows_a_model_into_the_table_for_a_paper():
    records = [run(m, 8, 1, task=Task.COUNT, count=count) for m, count in [("a", 5), ("b", 6)]]
    assert "a, disputed &" in to_latex(paper_tables(Results(records)))


def test_the_published_approaches():
    records = read_records(ROOT / "reports" / "approaches")
    jobs = {each.group.title: each for each in Results(records).standings}
    counting, weighted = jobs["count: empty boards"], jobs["best: weighted boards"]
    assert counting.ran("auto") == ["backtrack", "bitmask", "join"]
    for job in counting, jobs["solve: empty boards"]:
        assert job.virtual_best.par2 <= job.table[0].par2
    assert weighted.leads_on_next["mip"].text.startswith("solves more, but minizinc is")
    assert weighted.first_clear_lead("mip") == "sat"


def any_campaign(rng):
    """A few models with mixed tasks, seeds, limits and endings, and some runs missing."""
    ends = [0, 0.01, 0.5, 9, OUT, "error", "gave up", "skipped", "unsupported"]
    shape = ["sat", "auto", "m.py"], range(8, rng.randint(9, 14)), range(rng.choice([1, 1, 6]))
    task = rng.choice([Task.SOLVE, Task.BEST])
    for model, n, seed in product(*shape):
        took = rng.choice(ends)
        if task is Task.BEST:
            cost = rng.choice([None, 30, 40]) if isinstance(took, str) else 20
            record = best(model, n, took, cost)
        else:
            record = run(model, n, took)
        effort = {"nodes": rng.choice([0, 7])}
        limits = Limits(rng.choice([10.0] * 9 + [None]))
        if rng.random() < 0.97:
            yield replace(record, seed=seed, limits=limits, effort=effort, answered_by="sat")


@pytest.mark.parametrize("measure", ["time", "cpu", "nodes"])
@pytest.mark.slow_after(1)
def test_any_records_give_whole_sentences(measure):
    rng = random.Random(measure)
    for _ in range(15):
        before, after = list(any_campaign(rng)), list(any_campaign(rng))
        changes = to_markdown("", list(Changes(before, after, Measure(measure), {})))
        assert not re.search(r"\b(nan|inf)\b|None[^.]", said(after, Measure(measure)) + changes)
