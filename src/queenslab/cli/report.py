"""The `report` command."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from queenslab.cli import options
from queenslab.cli.output import Exit, note
from queenslab.notations import write_json
from queenslab.reporting.publishing import report
from queenslab.runners.agreement import Verdict
from queenslab.text import counted, printable

_VERDICTS = {
    Verdict.AGREE: "all models that answered agree",
    Verdict.DISAGREE: "some answers are wrong or in conflict",
    Verdict.UNCONFIRMED: "no question was answered by two models",
}


def command(
    directory: Annotated[
        Path, Argument(metavar="DIR", help="A folder that `bench` or `compare --out` wrote.")
    ],
    as_json: options.Json = False,
) -> int:
    """Turn saved runs into an HTML page, Markdown with figures, and a CSV.

    Example: queenslab bench quick --out results && queenslab report results
    """
    made = report(directory)
    for warning in made.warnings:
        note(f"Warning: {warning}")
    if as_json:
        write_json(sys.stdout, made.to_json())
    else:
        print(f"{counted(made.runs, 'run')}: {_VERDICTS[made.verdict]}.")
        for model in made.disqualified:
            print(f"Disqualified for a wrong answer: {printable(model)}")
        print(*(printable(str(path)) for path in (made.html, made.markdown, made.csv)), sep="\n")
    return Exit.WRONG if made.verdict is Verdict.DISAGREE else Exit.ANSWERED
