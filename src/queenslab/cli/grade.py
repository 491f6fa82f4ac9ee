"""The `grade` command."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, TextIO

from rich import box
from rich.table import Table
from typer import Argument, Option

from queenslab.cli import options
from queenslab.cli.comparison_table import plain_console
from queenslab.cli.output import Exit, note
from queenslab.cli.progress import Bar
from queenslab.errors import InputError
from queenslab.notations import format_board, write_json
from queenslab.puzzle import Puzzle, square_name
from queenslab.runners.isolation.events import Progress
from queenslab.runners.timed_runs import DEFAULT_SECONDS
from queenslab.saving import destination
from queenslab.teaching.findings import Finding
from queenslab.teaching.grading import GRADING_MEMORY_MB, Grade, grade, model_path, starter
from queenslab.teaching.mistakes import fits
from queenslab.text import counted, printable, write_csv_row

_HEADINGS = ("file", "passed", "correct", "puzzles", "findings", "likely mistakes")


def command(
    files: Annotated[
        list[Path] | None,
        Argument(metavar="FILE.py", help="Model files, or folders of them."),
    ] = None,
    starter_name: Annotated[
        str | None,
        Option("--starter", metavar="NAME", help="Write a skeleton: cpsat, csp, sat or backtrack."),
    ] = None,
    as_csv: Annotated[
        bool, Option("--csv", help="Print the class table as CSV.", rich_help_panel="Output")
    ] = False,
    time_limit: options.TimeLimit = DEFAULT_SECONDS,
    memory_limit: options.MemoryLimit = GRADING_MEMORY_MB,
    as_json: options.Json = False,
    output: options.Output = None,
) -> int:
    """Check your own model, or a whole class's, and name the likely mistakes.

    A file defines `solutions(n, queens)`, which yields lists of columns, or `build` and `search`.
    It runs in a child process under limits. That contains accidents, but it is not a sandbox.

    Example: queenslab grade --starter csp mine.py && queenslab grade mine.py
    """
    files = files or []
    if starter_name is not None:
        return _write_starter(starter_name, [*files, *([output] if output else [])])
    if as_csv and as_json:
        raise InputError("choose one of --csv and --json")
    paths = _model_files(files)
    is_class = files != paths[:1]
    with destination(output) as stream:
        grades: list[Grade] = []
        with Bar() as bar:
            for path in paths:
                bar(Progress(printable(path.name), len(grades), len(paths)))
                grades.append(grade(path, time_limit=time_limit, memory_limit=memory_limit))
        if as_json:
            write_json(stream, _class_json(grades) if is_class else grades[0].to_json())
        elif as_csv:
            for row in _HEADINGS, *map(_row, grades):
                write_csv_row(stream, row)
        elif is_class:
            _print_class(stream, grades)
        else:
            print("\n".join(_report(grades[0])), file=stream)
    return Exit.ANSWERED if all(each.passed for each in grades) else Exit.WRONG


def _write_starter(name: str, targets: list[Path]) -> int:
    text = starter(name)
    if len(targets) > 1:
        raise InputError("--starter writes one file")
    target = targets[0] if targets else None
    if target and target.is_file():
        raise InputError(f"{target} exists, and --starter will not overwrite it")
    with destination(target) as stream:
        stream.write(text)
    if target:
        note(f"Wrote {target}. Fill in each TODO, then run: queenslab grade {target}")
    return Exit.ANSWERED


def _model_files(arguments: Sequence[Path]) -> list[Path]:
    if not arguments:
        raise InputError("name a model file to grade, or write one with --starter NAME FILE.py")
    paths: list[Path] = []
    for argument in arguments:
        found = [argument]
        if argument.is_dir():
            found = sorted(path for path in argument.glob("*.py") if path.is_file())
        if not found:
            raise InputError(f"the folder {argument} has no .py file")
        paths += map(model_path, found)
    return paths


def _class_json(grades: Sequence[Grade]) -> dict[str, object]:
    return {
        "passed": all(each.passed for each in grades),
        "findings": [{"file": g.file} | each.to_json() for g in grades for each in g.findings],
        "grades": [each.to_json() for each in grades],
    }


def _row(graded: Grade) -> list[str]:
    return [
        printable(graded.file),
        "yes" if graded.passed else "no",
        str(graded.correct),
        str(graded.puzzles),
        " ".join(dict.fromkeys(each.kind for each in graded.findings)),
        " ".join(graded.mistakes),
    ]


def _print_class(stream: TextIO, grades: Sequence[Grade]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in "file", "passed", "correct", "findings", "likely mistakes":
        table.add_column(
            heading, overflow="fold", justify="right" if heading == "correct" else "left"
        )
    for name, passed, correct, puzzles, *rest in map(_row, grades):
        table.add_row(name, passed, f"{correct}/{puzzles}", *rest)
    plain_console(stream).print(table)
    passed_count = sum(each.passed for each in grades)
    print(f"\n{passed_count} of {counted(len(grades), 'file')} passed.", end=" ", file=stream)
    print("Grade one file alone to see its counterexamples.", file=stream)


def _report(graded: Grade) -> Iterator[str]:
    verdict = "passed" if graded.passed else "failed"
    score = f"{graded.correct} of {graded.puzzles} puzzles right"
    untried = graded.puzzles - graded.tried
    yield f"{printable(graded.file)}: {verdict}, {score}" + (
        f", {untried} not tried" * bool(untried)
    )
    for finding in graded.findings:
        yield ""
        yield from _finding(finding)


def _finding(finding: Finding) -> Iterator[str]:
    puzzle, board = finding.puzzle, finding.board
    place = [_call(puzzle)] if puzzle else []
    place += [f"line {finding.line}"] if finding.line else []
    yield f"{finding.kind}: {', '.join(place)}" if place else f"{finding.kind}:"
    yield _paragraph(finding.message)
    if puzzle and board is not None:
        yield f"  {list(board)}"
        if fits(tuple(board), puzzle.n):
            yield textwrap.indent(format_board(Puzzle(puzzle.n), board), "    ")
    if finding.advice:
        yield _paragraph(f"Likely mistake: {finding.advice}")


def _call(puzzle: Puzzle) -> str:
    names = " ".join(square_name(square, puzzle.n) for square in puzzle.queens)
    return f"solutions({puzzle.n}, {list(puzzle.queens)})" + (f", given {names}" if names else "")


def _paragraph(text: str) -> str:
    return textwrap.fill(text, 88, initial_indent="  ", subsequent_indent="  ")
