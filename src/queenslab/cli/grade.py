"""The `grade` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TextIO

from rich import box
from rich.table import Table
from typer import Argument, Option

from queenslab._util.text import write_csv_row
from queenslab.cli import options
from queenslab.cli.comparison_table import plain_console
from queenslab.cli.inputs import sizes
from queenslab.cli.output import Exit, Output, has_suffix, note, output_file
from queenslab.cli.progress import Bar
from queenslab.errors import InputError
from queenslab.grading import marks as grades
from queenslab.grading.examiner import GRADING_MEMORY_MB, grade_all, starter
from queenslab.notations import write_json
from queenslab.runners.isolation.events import Progress
from queenslab.runners.timed_runs import DEFAULT_SECONDS


def command(
    to: Output,
    files: Annotated[
        list[Path] | None,
        Argument(metavar="FILE", help="Python files, notebooks, or folders of them."),
    ] = None,
    starter_name: Annotated[
        str | None,
        Option("--starter", metavar="NAME", help="Write a skeleton: cpsat, csp, sat or backtrack."),
    ] = None,
    size_list: Annotated[
        str, Option("--sizes", metavar="SIZES", help="Board sizes, such as 1..12 or 4..8,20,50.")
    ] = "1..8",
    feedback: Annotated[
        Path | None,
        Option(metavar="DIR", help="Write a text file for each student.", rich_help_panel="Output"),
    ] = None,
    as_csv: Annotated[
        bool, Option("--csv", help="Print the class table as CSV.", rich_help_panel="Output")
    ] = False,
    time_limit: options.TimeLimit = DEFAULT_SECONDS,
    memory_limit: options.MemoryLimit = GRADING_MEMORY_MB,
) -> int:
    """Check your own model, or a whole class's, and name the likely mistakes.

    A file defines `solutions(n, queens)`, which yields lists of columns, or `build` and `search`.
    It runs in a child process under limits. That contains accidents, but it is not a sandbox.

    Example: queenslab grade --starter csp mine.py && queenslab grade mine.py
    """
    files = files or []
    if starter_name is not None:
        return _write_starter(starter_name, [*files, *([to.output] if to.output else [])])
    as_csv |= has_suffix(to.output, ".csv")
    if as_csv and to.as_json:
        raise InputError("choose one of --csv and --json")
    with to.open(".csv") as stream:
        with Bar() as bar:
            found = grade_all(
                files,
                time_limit=time_limit,
                memory_limit=memory_limit,
                sizes=_sizes(size_list),
                feedback=feedback,
                progress=lambda done, total: bar(Progress("Grading", done, total)),
            )
        is_class = len(files) > 1 or files[0].is_dir()
        if to.as_json:
            write_json(stream, (found if is_class else found.grades[0]).to_json())
        elif as_csv:
            for row in grades.HEADINGS, *map(grades.row, found.grades):
                write_csv_row(stream, row)
            for skipped in found.skipped:
                note(grades.note(skipped))
        elif is_class:
            _print_class(stream, found, feedback)
        else:
            print(found.grades[0].to_text(), file=stream)
    return Exit.ANSWERED if found.passed else Exit.WRONG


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
    if target and target.is_file():
        raise InputError(f"{target} exists, and --starter will not overwrite it")
    with output_file(target, ".py") as stream:
        stream.write(text)
    if target:
        note(f"Wrote {target}. Fill in each TODO, then run: queenslab grade {target}")
    return Exit.ANSWERED


def _print_class(stream: TextIO, found: grades.Grades, feedback: Path | None) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in "file", "passed", "correct", "findings", "likely mistakes":
        table.add_column(
            heading, overflow="fold", justify="right" if heading == "correct" else "left"
        )
    for name, passed, correct, puzzles, *rest in map(grades.row, found.grades):
        table.add_row(name, passed, f"{correct}/{puzzles}", *rest)
    plain_console(stream).print(table)
    advice = "Grade one file alone, or add --feedback DIR, to see counterexamples."
    summary = f"{grades.total(found)}. {f'The feedback is in {feedback}' if feedback else advice}"
    print("", *map(grades.note, found.skipped), summary, sep="\n", file=stream)
