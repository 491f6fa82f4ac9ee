import csv
from dataclasses import replace

import pytest

from queenslab import InputError, report_changes
from queenslab.cli.app import main
from queenslab.core.answers import Seconds, Status, Task
from support.made_up_runs import MACHINE, run, save, series
from support.product import cli_json


@pytest.fixture
def changed(tmp_path):
    def compared(before, after, **options):
        folders = save(tmp_path / "before", before), save(tmp_path / "after", after)
        return report_changes(*folders, tmp_path / "out", **options)

    return compared


def test_the_ratio_is_a_geometric_mean_and_the_verdict_follows_its_interval(changed):
    before = series({"a": [1] * 40, "b": [1, 1, 1], "c": [2], "d": [1, 1], "e": [1, 1]})
    after = series({"a": [0.125, 0.5] * 20, "b": [0.5, 1, 2], "c": [6], "d": [3, 3], "e": [1, 1]})
    a, b, c, d, _ = changed(before, after).changes
    assert (a.ratio, b.ratio, c.ratio) == pytest.approx((0.25, 1, 3))
    assert b.interval[0] < 1 < b.interval[1] and c.interval is None
    assert d.interval == pytest.approx((3 / 1.21, 3 * 1.21))
    assert [each.verdict for each in (a, b, c, d)] == ["better", "level", "level", "worse"]


@pytest.mark.parametrize(
    ("models", "wall", "cpu"), [("a", 1.3, 1), ("a", 2.5, 1), ("a", 1.3, 1.3), ("abc", 2, 2)]
)
def test_a_slower_machine_is_no_change(changed, models, wall, cpu):
    before = series(dict.fromkeys(models, [1] * 30))
    after = [replace(each, seconds=Seconds(0, wall, cpu)) for each in before]
    assert {each.verdict for each in changed(before, after).changes} == {"level"}


@pytest.mark.parametrize(("needed", "cpu"), [(0.5, 2), (8, 10)])
def test_a_time_out_without_a_core_or_near_the_limit_is_no_loss(changed, needed, cpu):
    after = [run("a", 8, "timeout", seconds=Seconds(0, 10, cpu)), run("a", 9, "skipped")]
    made = changed(series({"a": [needed, 9]}), after)
    assert made.changes[0].lost == ()
    assert any("the machine's drift: 2" in warning for warning in made.warnings)


def test_won_and_lost_puzzles_are_listed_and_kept_out_of_the_ratio(changed):
    before, after = [1, "timeout", 1, "timeout"], [2, 5, "error", "timeout"]
    made = changed(series({"a": before}), series({"a": after}))
    (each,) = made.changes
    assert (each.newly_solved, each.lost) == (("solve n=9",), ("solve n=10",))
    assert (each.ratio, each.puzzles, each.changed_answers) == (2, 1, ())
    assert "| a | solve n=9 | timeout | 5.00 s |" in made.markdown.read_text("utf-8")
    assert [figure.name for figure in made.figures] == ["scatter.svg"]
    with made.csv.open() as file:
        assert [row["after"] for row in csv.DictReader(file)] == ["2", "5", "", ""]


@pytest.mark.parametrize(
    ("task", "old", "new", "is_change"),
    [
        (Task.SOLVE, {}, {"status": Status.IMPOSSIBLE}, True),
        (Task.COUNT, {"count": 92}, {"count": 91}, True),
        (Task.LIST, {"count": 2, "digest": "x"}, {"count": 2, "digest": "y"}, True),
        (Task.FIRST, {"solution": (1, 3, 0, 2)}, {"solution": (2, 0, 3, 1)}, True),
        (Task.SOLVE, {"solution": (1, 3, 0, 2)}, {"solution": (2, 0, 3, 1)}, False),
    ],
)
def test_changed_answers_come_first(changed, task, old, new, is_change):
    made = changed([run("a", 4, 1, task=task, **old)], [run("a", 4, 2, task=task, **new)])
    assert (made.verdict == "disagree") == bool(made.changes[0].changed_answers) == is_change
    assert made.changes[0].ratio == (None if is_change else 2)
    first = made.markdown.read_text("utf-8").split("## ")[1]
    assert ("1 answer changed" if is_change else "No answer changed") in first


def test_it_says_what_differed_and_what_had_no_partner(changed):
    other = replace(MACHINE, libraries={"numpy": "2.1"})
    made = changed(series({"a": [1]}), series({"a": [1, 2]}, environment=other, threads=2))
    assert made.differences == (("numpy", "2.0", "2.1"), ("threads", "1", "2"))
    assert made.warnings == ("After: Runs with no partner are left out: 1.",)


def test_a_counter_may_be_compared(changed):
    before, after = (
        [run("a", 8, 1, effort={"nodes": nodes}), run("b", 8, 1)] for nodes in (400, 100)
    )
    assert [each.ratio for each in changed(before, after, measure="nodes").changes] == [0.25, None]


def test_folders_with_nothing_in_common_are_refused(changed, tmp_path):
    with pytest.raises(InputError, match="no model, puzzle and task in common"):
        changed(series({"a": [1]}), series({"b": [1]}))
    assert not (tmp_path / "out").exists()


def test_the_command(tmp_path, capsys):
    folders = [str(save(tmp_path / str(k), series({"a": [k]}))) for k in (2, 1)]
    (each,) = cli_json("report", *folders, "--out", tmp_path / "out")["changes"]
    assert (each["model"], each["ratio"]) == ("a", 0.5)
    assert main(["report", *folders]) == 2
    assert "add --out" in capsys.readouterr().err
