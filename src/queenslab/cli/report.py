"""The `report` command."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from queenslab._util.text import counted, printable, span, three_figures
from queenslab.cli import options
from queenslab.cli.output import Exit, Output, note
from queenslab.errors import InputError
from queenslab.reporting.publishing import FigureFormat, report, report_changes
from queenslab.reporting.written import Change, Report
from queenslab.runners.judge import Verdict

_MAX_LISTED = 10
_VERDICTS = {
    Verdict.AGREE: "all models that answered agree",
    Verdict.DISAGREE: "some answers are wrong or in conflict",
    Verdict.UNCONFIRMED: "no model's answer is confirmed by another",
}


def command(
    directory: Annotated[
        Path, Argument(metavar="DIR", help="A folder that `bench` or `compare --out` wrote.")
    ],
    after: Annotated[
        Path | None, Argument(metavar="[AFTER]", help="A later folder, to compare with DIR.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Write the report in this folder. It is required with AFTER.",
            show_default="DIR",
        ),
    ] = None,
    measure: Annotated[
        str,
        Option(
            metavar="M", help="Rank by `time`, by `cpu` time, or by a counter such as `conflicts`."
        ),
    ] = "time",
    figures: Annotated[
        FigureFormat,
        Option(
            help="With pdf or png, each figure is also drawn in that format,"
            " to fit a paper's column."
        ),
    ] = "svg",
    as_json: options.Json = False,
) -> int:
    """Turn saved runs into a page, Markdown, figures and scores, or compare two campaigns.

    Example: queenslab bench quick --out results && queenslab report results
    """
    if after is None:
        made = report(directory, measure=measure, figures=figures, out=out)
    elif out is None:
        raise InputError("a comparison of two folders needs a third to write in: add --out FOLDER")
    else:
        made = report_changes(directory, after, out, measure=measure, figures=figures)
    for warning in made.warnings:
        note(printable(f"Warning: {warning}"))
    Output(as_json).write(sys.stdout, made.to_json(), map(printable, _in_words(made)))
    return Exit.WRONG if made.verdict is Verdict.DISAGREE else Exit.ANSWERED


def _in_words(made: Report) -> Iterator[str]:
    yield f"{counted(made.runs, 'run')}: {_VERDICTS[made.verdict]}."
    yield from (f"Disqualified for a wrong answer: {model}" for model in made.disqualified)
    for each in made.changes:
        for question in each.changed_answers[:_MAX_LISTED]:
            yield f"Changed answer: {each.model} on {question}"
        more = len(each.changed_answers) - _MAX_LISTED
        if more > 0:
            yield f"Changed answer: {each.model} on {more:,} more"
    yield from map(_change_in_words, made.changes)
    yield from (f"Differs: {name}, from {old} to {new}" for name, old, new in made.differences)
    yield from map(str, (made.html, made.markdown, made.csv, made.scores_csv, made.scores_tex))
    yield from (str(path) for path in (made.by_size_csv, made.by_size_tex) if path)
    yield from {str(figure.parent) for figure in made.figures}


def _change_in_words(change: Change) -> str:
    parts = [f"{change.verdict} ({change.reason})" if change.reason else change.verdict]
    if change.ratio is not None:
        parts.append(f"after over before is {three_figures(change.ratio)}")
    if change.interval:
        parts[-1] += f" ({span(*map(three_figures, change.interval))})"
    parts.append(f"{len(change.newly_solved):,} newly solved, {len(change.lost):,} lost")
    return f"{change.model}: {'; '.join(parts)}"
