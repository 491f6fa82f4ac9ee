"""The end of a report: the method, the environment, and how to reproduce it."""

import shlex
from collections import Counter
from collections.abc import Iterator

from queenslab._util.text import some, span
from queenslab.reporting.pages.document import Cell, Commands, Heading, Paragraph, Part, Table
from queenslab.reporting.pages.results import Results
from queenslab.reporting.scores.groups import grouped
from queenslab.reporting.scores.measures import DRIFT_WITHIN, TIME
from queenslab.reporting.scores.statistics import RESAMPLES
from queenslab.reporting.scores.transitions import sweeps_of

_METHOD = (
    "Each run has a fresh process. Its time is the wall-clock time to build the model and solve it,"
    " without imports or compiling. A question is one task on one puzzle. Boards are checked apart"
    " from any model, and answers are compared with each other, with published values and with"
    " those that the suite expects.",
    "A model's time on a puzzle is the median of its repeats, and it has solved the puzzle if more"
    " than half of them answered. Proving a puzzle impossible solves it. PAR-2 is a mean, not a"
    " sum: over repeats, then over puzzles. Every run without an answer scores twice the time"
    " limit, whether it timed out, ran out of memory, failed, gave up, was skipped or was"
    " unsupported. A model that supports none of a group's puzzles is not ranked in that group.",
    "A lead is clear if the 95% paired t interval for the geometric mean of two models' PAR-2"
    " ratios, on the puzzles that either solved, lies wholly on the leader's side of 1. For times"
    f" it is first widened by a factor of {DRIFT_WITHIN}, for drift of the machine. It is not"
    " corrected for testing several pairs.",
    f"Intervals for PAR-2 are percentile bootstrap intervals from {RESAMPLES:,} resamples of the"
    " puzzles. Those of one family, size and seed, or from one file, may extend one another, and"
    " count as one. For a chosen list of puzzles, such as a series of sizes, intervals describe"
    " that list only.",
)
_COUNTER = (
    "These scores are by a counter, not by time. A run without an answer scores twice the largest"
    " count of any run of its task."
)
_NO_LIMIT = (
    "Some runs had no time limit. For their penalty, the longest limit or run in these records"
    " stands in for it."
)
_HALFWAY = (
    "A halfway point is where the share of solvable puzzles crosses one half, after isotonic"
    " regression and with straight lines between the points. Its interval is from the same"
    " bootstrap, with every undecided puzzle taken as impossible for the low end and as solvable"
    " for the high end."
)


def appendix(results: Results) -> Iterator[Part]:
    yield Heading("Method")
    yield from map(Paragraph, _METHOD)
    if not results.measure.is_time:
        yield Paragraph(_COUNTER)
    elif any(record.limits.seconds is None for record in results.records):
        yield Paragraph(_NO_LIMIT)
    if any(map(sweeps_of, results.groups)):
        yield Paragraph(_HALFWAY)
    yield _models(results)
    yield Heading("Environment")
    yield _environments(results)
    yield Heading("Reproduce")
    commands = dict.fromkeys(record.command for record in results.records if record.command)
    measure = [] if results.measure == TIME else ["--measure", results.measure.name]
    yield Commands([*commands, shlex.join(["queenslab", "report", "DIR", *measure])])
    yield Paragraph("DIR is the folder with runs.jsonl. Every run is also a row of report.csv.")


def _models(results: Results) -> Table:
    rows: list[list[Cell]] = [
        [
            results.cell(name),
            "" if name == runs[0].model else runs[0].model,
            "reduced" if all(run.reduced for run in runs) else "as given",
            some(sorted({run.model_version for run in runs if run.model_version})),
        ]
        for name, runs in sorted(grouped(results.records, results.solver_names.solver).items())
    ]
    caption = (
        "What each model was given. A reduced puzzle has only the empty rows and their open"
        " squares, and one that needs no search never reaches the model."
    )
    return Table(caption, ("Model", "Stands for", "Puzzle", "Stated version"), rows)


def _environments(results: Results) -> Table:
    rows = [
        [
            each.host,
            f"{runs:,}",
            f"{each.cpu}; cores: {each.cores}; memory: {each.memory_mb:,} MB",
            f"{each.system}; {each.python}",
            ", ".join(f"{name} {version}" for name, version in each.libraries.items()),
        ]
        for each, runs in Counter(record.environment for record in results.records).items()
    ]
    days = sorted({record.finished_at[:10] for record in results.records if record.finished_at})
    when = f" Dates (UTC): {span(days[0], days[-1])}." if days else ""
    columns = ("Machine", "Runs", "Hardware", "System", "Libraries")
    return Table(f"Where the runs were made.{when}", columns, sorted(rows), numeric=(1,))
