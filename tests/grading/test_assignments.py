"""What a lecturer can set, and the marks that follow."""

import csv

import pytest

from queenslab import InputError, grade, grade_all
from queenslab.runners.isolation.limits import Limits
from support.student_models import SETS, edited, wrapped

NO_CORNER = wrapped("return (b for b in right(n, queens) if b[0] != 0)")
pytestmark = pytest.mark.usefixtures("in_tmp_path")


def file(name, source):
    with open(name, "w") as stream:
        stream.write(source)
    return name


def test_each_task_is_graded(graded):
    one = wrapped("return next(right(n, queens), None)")
    assert graded(one, task="solve", sizes=[3, 5]).passed
    assert [each.kind for each in graded(one, sizes=[5]).findings] == ["unsupported"]
    total = "return len([*right(n, queens)])"
    assert graded(wrapped(total), task="count", sizes=[3, 5]).passed
    (finding,) = graded(wrapped(f"{total} + (n == 5)"), task="count", sizes=[4, 5]).findings
    assert (finding.kind, finding.message[:32]) == ("count", "it counts 11, where there are 10")
    assert graded(NO_CORNER, task="count", sizes=[5]).findings[0].board == (0, 2, 4, 1, 3)
    assert graded(NO_CORNER, task="first", sizes=[5]).findings[0].board == (0, 2, 4, 1, 3)


@pytest.mark.slow
def test_a_reference_sets_a_side_constraint(graded):
    asked = {"reference": file("key.py", NO_CORNER), "sizes": [1, 5, 6]}
    assert graded(NO_CORNER, **asked).passed
    (finding,) = graded(SETS, **asked).findings
    assert finding.board == (0,) and "assignment's own rule" in finding.message
    assert not graded("from key import solutions", **asked).passed
    size_only = edited(
        NO_CORNER, "solutions(n, queens)", "own(n)", "right(n, queens) if", "right(n, []) if"
    )
    assert graded(NO_CORNER, reference=file("key.py", size_only), sizes=[5]).passed


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (edited(SETS, "column in columns or ", ""), "attack each other"),
        (edited(SETS, "dict(queens)", "{}"), "is missing"),
        (wrapped("return [*right(n, queens)] * 2"), "twice"),
        (wrapped("return [*right(n, queens)] * (not queens)"), "not on both"),
        (wrapped("return []"), "no solution for any"),
        (wrapped("1 / 0"), "ZeroDivisionError"),
    ],
    ids=range(6),
)
@pytest.mark.slow_after(2)
def test_a_faulty_reference_is_refused(graded, source, words):
    with pytest.raises(InputError, match=words):
        graded(SETS, reference=file("key.py", source), sizes=[5])


def test_a_reference_that_never_ends_is_refused(graded, monkeypatch):
    monkeypatch.setattr("queenslab.grading.reference._LIMITS", Limits(seconds=0.2))
    with pytest.raises(InputError, match=r"the reference key\.py fails .* time limit"):
        graded(SETS, reference=file("key.py", "def solutions(n, queens):\n while n: 0"), sizes=[5])


def test_a_suite_sets_the_puzzles_and_tasks(graded):
    table = '[[puzzles]]\nfamily = "completion"\nsizes = 9\nconstraints = 2\nseeds = "1..2"\n'
    suite = file("s.toml", f'tasks = ["count", "solve"]\n{table}[[puzzles]]\nsizes = 5')
    assert (graded(SETS, suite=suite).correct, graded(NO_CORNER, suite=suite).passed) == (6, False)
    with pytest.raises(InputError, match="a suite sets"):
        graded(SETS, suite=suite, empty=True)


@pytest.mark.slow
def test_the_mark_does_not_depend_on_where_it_fails(graded):
    def mark(body, **asked):
        return graded(wrapped(f"{body}; return right(n, queens)"), sizes=[4, 5, 6], **asked).mark

    crashes = [mark(f"n == {n} and __import__('os')._exit(1)", empty=True) for n in (4, 6)]
    assert crashes == [66, 66] == [mark("assert n != 4"), mark("assert n != 6")]
    assert graded("def solutions(n, queens): return []").mark == 0


def test_blocked_squares_are_set_for_a_model_that_takes_them(graded):
    ignoring = edited(SETS, "solutions(n, queens)", "solutions(n, queens, blocked)")
    assert "blocked square" in graded(ignoring, sizes=[4]).findings[0].message


@pytest.mark.slow
def test_a_fault_on_long_lines_is_found_but_slowness_there_is_none(graded):
    short = "(n - abs(row - column) < 10 and row - column in differences)"
    (finding,) = graded(edited(SETS, "row - column in differences", short)).findings
    assert finding.kind == "invalid" and finding.puzzle.n >= 10
    slow = wrapped("__import__('time').sleep(99 * (n > 8)); return right(n, queens)")
    result = graded(slow, time_limit=1)
    assert result.passed and [(x.kind, x.puzzle.n) for x in result.findings] == [("note", 10)]


def test_what_was_graded_survives_an_interrupt_and_a_vanished_file(command, tmp_path, monkeypatch):
    names = [file(f"{name}.py", SETS) for name in "abc"]
    found = grade_all(names, sizes=[4], on_grades=lambda _: (tmp_path / "b.py").unlink(True))
    assert [each.mark for each in found.students] == [100, None, 100]

    def interrupt(bar, progress):
        if progress.done:
            raise KeyboardInterrupt

    monkeypatch.setattr("queenslab.cli.progress.Bar.__call__", interrupt)
    flags = "--sizes", "4", "--output", "marks.csv", "--feedback", "back"
    assert command("grade", "a.py", "c.py", *flags)[0] == 130
    rows = csv.DictReader((tmp_path / "marks.csv").read_text().splitlines())
    assert [(row["student"], row["mark"]) for row in rows] == [("a", "100")]
    assert "passed" in (tmp_path / "back" / "a.txt").read_text()


def test_feedback_replaces_only_feedback(tmp_path):
    (tmp_path / "notes").mkdir()
    names = [file("a.py", SETS), file("b.py", SETS)]
    for folder, cause in (".", "a folder of its own"), ("notes", "would overwrite"):
        file(f"{folder}/a.txt", "mine")
        with pytest.raises(InputError, match=cause):
            grade_all(names, feedback=folder)
        assert (tmp_path / folder / "a.txt").read_text() == "mine"


def test_a_file_takes_options():
    source = wrapped("return right(n, queens) if on else []")
    file("m.py", edited(source, "solutions(n, queens)", "solutions(n, queens, on=False)"))
    assert grade("m.py:on=yes", sizes=[4]).passed and not grade("m.py", sizes=[4]).passed
