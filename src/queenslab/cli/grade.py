"""The `grade` command."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TextIO

from typer import Argument, Option

from queenslab._util.saving import Origin, keep_so_far
from queenslab._util.text import write_csv_row
from queenslab.cli import options
from queenslab.cli.inputs import sizes
from queenslab.cli.output import Exit, Output, has_suffix, note, output_file
from queenslab.cli.progress import Bar
from queenslab.cli.tables import plain_console, plain_table
from queenslab.core.answers import Task
from queenslab.errors import InputError
from queenslab.grading import marks as grades
from queenslab.grading.assignment import Assignment
from queenslab.grading.examiner import grade_all
from queenslab.grading.starters import starter
from queenslab.notations import write_json
from queenslab.runners.isolation.events import Progress

_ASSIGNMENT = "Assignment"


def command(
    to: Output,
    files: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="The programs to grade, or folders of them."),
    ] = None,
    starter_name: Annotated[
        str | None,
        Option(
            "--starter",
            metavar="NAME",
            help="Write a skeleton of this model in FILE, to fill in:"
            " cpsat, csp, sat or backtrack.",
        ),
    ] = None,
    size_list: Annotated[
        str | None,
        Option(
            "--sizes",
            metavar="SIZES",
            help="Board sizes, such as 1..12 or 4..8,20,50.",
            show_default="1..8",
            rich_help_panel=_ASSIGNMENT,
        ),
    ] = None,
    rules: options.RuleName = None,
    empty: Annotated[
        bool,
        Option(
            "--empty",
            help="Set only empty boards, for programs that take just the size.",
            rich_help_panel=_ASSIGNMENT,
        ),
    ] = False,
    task: Annotated[
        Task | None,
        Option(help="What the programs must do.", show_default="list", rich_help_panel=_ASSIGNMENT),
    ] = None,
    suite: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Take the puzzles, tasks and limits from a suite.",
            rich_help_panel=_ASSIGNMENT,
        ),
    ] = None,
    reference: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Take the right answers from your own model, which may add any constraint.",
            rich_help_panel=_ASSIGNMENT,
        ),
    ] = None,
    feedback: Annotated[
        Path | None,
        Option(metavar="DIR", help="Write a text file for each student.", rich_help_panel="Output"),
    ] = None,
    as_csv: Annotated[
        bool, Option("--csv", help="Print the class table as CSV.", rich_help_panel="Output")
    ] = False,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
) -> int:
    """Check your own model, or a whole class's, and show the smallest puzzle that it gets wrong.

    A model is a program in Python, C, C++ or Java, or a MiniZinc or ASP model. Each runs in a
    scratch folder, with only its own files, and by default with 10 s a puzzle and 1,024 MB.
    A program whose output is not understood gets no mark, so that you can look at it yourself.

    Example: queenslab grade --starter csp mine.py && queenslab grade mine.py
    """
    files = files or []
    if starter_name is not None:
        targets = [Path(file) for file in files]
        if to.output:
            targets.append(to.output)
        return _write_starter(starter_name, targets)
    if has_suffix(to.output, ".csv"):
        as_csv = True
    if as_csv and to.as_json:
        raise InputError("choose one of --csv and --json")
    asked = Assignment(
        sizes=None if size_list is None else _sizes(size_list),
        rules=rules,
        empty=empty,
        task=task,
        suite=suite,
        reference=reference,
    )
    if time_limit is not None:
        asked["time_limit"] = time_limit
    if memory_limit is not None:
        asked["memory_limit"] = memory_limit
    is_class = len(files) > 1 or any(map(os.path.isdir, files))
    so_far: list[grades.Grades] = []
    with to.open(".csv") as stream:
        try:
            with Bar() as bar:
                grade_all(
                    files,
                    feedback=feedback,
                    progress=lambda done, total: bar(Progress("Grading", done, total)),
                    on_grades=so_far.append,
                    **asked,
                )
        finally:  # After Ctrl-C too, what was graded is kept.
            if so_far:
                found = so_far[-1]
                if to.as_json:
                    write_json(stream, found.to_json() if is_class else found.grades[0].to_json())
                elif as_csv:
                    _print_csv(stream, found)
                elif is_class:
                    _print_class(stream, found, feedback)
                else:
                    print(found.grades[0].to_text(), file=stream)
                keep_so_far(stream)
    return Exit.ANSWERED if so_far[-1].passed else Exit.WRONG


def _print_csv(stream: TextIO, found: grades.Grades) -> None:
    for row in grades.HEADINGS, *map(grades.row, found.students):
        write_csv_row(stream, row)
    for skipped in found.skipped:
        note(grades.note(skipped))


def _sizes(text: str) -> Iterator[int]:
    for part in text.split(","):
        if (found := sizes(part)) is None:
            raise InputError(f"--sizes takes sizes and ranges, such as 4..8,20, not {text!r}")
        yield from found


def _write_starter(name: str, targets: list[Path]) -> int:
    text = starter(name)
    if len(targets) > 1:
        raise InputError("--starter writes one file")
    target = targets[0] if targets else None
    # A starter is there to be edited, so any file in its place is taken for a student's work.
    with output_file(target, ".py", origin_of=lambda _: Origin.USER) as stream:
        stream.write(text)
    if target:
        note(f"Wrote {target}. Fill in each TODO, then run: queenslab grade {target}")
    return Exit.ANSWERED


def _print_class(stream: TextIO, found: grades.Grades, feedback: Path | None) -> None:
    table = plain_table()
    headings = "file", "passed", "mark", "correct", "findings", "likely mistakes"
    for heading in headings:
        is_number = heading in ("mark", "correct")
        table.add_column(heading, overflow="fold", justify="right" if is_number else "left")
    for student in found.students:
        cells = dict(zip(grades.HEADINGS, grades.row(student), strict=True))
        cells["mark"] = cells["mark"] or "look"
        cells["correct"] = f"{cells['correct']}/{cells['puzzles']}"
        table.add_row(*(cells[heading] for heading in headings))
    plain_console(stream).print(table)
    # These may show that the assignment's options are not those that the class was set.
    findings = (each for student in found.students for each in student.findings)
    refusals = {x.message for x in findings if x.kind == "unsupported" and not x.needs_look}
    for message in sorted(refusals):
        print(f"\nUnsupported: {message}.", file=stream)
    advice = "Grade one file alone, or add --feedback DIR, to see counterexamples."
    if feedback:
        advice = f"The feedback is in {feedback}"
    summary = f"{grades.total(found)}. {advice}"
    print("", *map(grades.note, found.skipped), summary, sep="\n", file=stream)
