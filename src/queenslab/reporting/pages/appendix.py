"""The end of a report: the method, the environment, and how to reproduce it."""

import shlex
from collections import Counter
from collections.abc import Iterator

from queenslab._util.text import some, span
from queenslab.reporting.pages.document import Cell, Commands, Heading, Paragraph, Part, Table
from queenslab.reporting.pages.results import Results
from queenslab.reporting.scores.groups import grouped
from queenslab.reporting.scores.measures import TIME
from queenslab.reporting.scores.samples import (
    DRIFT_WITHIN,
    LEVEL_FACTOR,
    MIN_SAMPLES,
    OTHER_MACHINE,
)
from queenslab.reporting.scores.statistics import MIN_TO_RESAMPLE, RESAMPLES
from queenslab.reporting.scores.transitions import sweeps_of

_METHOD = (
    "Each run has a fresh process. Its time is the wall-clock time to build the model and solve it,"
    " without imports or compiling. A question is one task on one puzzle. Boards are checked apart"
    " from any model, and answers are compared with each other, with published values and with"
    " those that the suite expects.",
    "Solved is the share of a model's runs that answered, and proving a puzzle impossible is an"
    " answer. PAR-2 is a mean, not a sum: over seeds and repeats, then over puzzles. Every run"
    " without an answer scores a penalty, whether it timed out, ran out of memory, failed, gave up,"
    " was skipped or was unsupported. A model that supports none of a group's puzzles is not ranked"
    " in that group.",
    "Each puzzle is one sample. Puzzles of one family, size and seed, or from one file, may extend"
    f" one another, so such a set is one sample. With fewer than {MIN_SAMPLES} of those, the"
    " models' seeds, or else the repeats, are the samples if they are more. What is said then holds"
    " for those puzzles only, as it does for any chosen list, such as a series of sizes.",
    "Two models are compared by paired 95% t intervals over the samples, with no correction for"
    " testing many. In turn these ask which solves more, for best which finds better boards, which"
    " costs less where both answer, and which has the better PAR-2 where either does. The first"
    " interval that excludes a tie decides, and a lead is clear if it favours the higher model."
    " Ratios are geometric means, so they describe a typical puzzle, while the hardest puzzles"
    f" decide a mean PAR-2. A ratio of times must be beyond {DRIFT_WITHIN}, to allow for drift of"
    f" the machine, or beyond {OTHER_MACHINE} between different hardware. Two models are level if"
    f" they solve as much, and the whole interval of their ratio is within a factor of"
    f" {LEVEL_FACTOR}.",
    f"Intervals for PAR-2 are percentile bootstrap intervals from {RESAMPLES:,} resamples. They"
    f" need {MIN_TO_RESAMPLE} samples.",
)
_WALL = "The penalty is twice the time limit, or twice the longest where a puzzle had several."
_CPU = (
    "These scores are by CPU time, not by the clock. The penalty is twice the time limit for each"
    " thread, or twice the most where a puzzle had several limits or numbers of threads."
)
_COUNTER = (
    "These scores are by a counter, not by time. The penalty is twice the largest count of any"
    " run of the same task."
)
_NO_LIMIT = (
    "Some runs had no time limit. For their penalty, the longest limit or run in these records"
    " stands in for it."
)
_HALFWAY = (
    "A halfway point is where the share of solvable puzzles crosses one half, after isotonic"
    " regression and with straight lines between the points. Its interval is from a bootstrap"
    " of the puzzles or sets, with every undecided puzzle taken as impossible for the low end and"
    " as solvable for the high end."
)


def appendix(results: Results) -> Iterator[Part]:
    yield Heading("Method")
    yield from map(Paragraph, _METHOD)
    if results.measure.is_time:
        yield Paragraph(_WALL if results.measure == TIME else _CPU)
        if any(record.limits.seconds is None for record in results.records):
            yield Paragraph(_NO_LIMIT)
    else:
        yield Paragraph(_COUNTER)
    if any(map(sweeps_of, results.groups)):
        yield Paragraph(_HALFWAY)
    yield _models(results)
    yield Heading("Environment")
    yield _environments(results)
    yield Heading("Reproduce")
    commands = dict.fromkeys(record.command for record in results.records if record.command)
    measure = [] if results.measure == TIME else ["--measure", results.measure.name]
    yield Commands([*commands, shlex.join(["queenslab", "report", "DIR", *measure])])
    yield Paragraph(
        "DIR is the folder with runs.jsonl, which has any paths in full. Here they are cut to their"
        " last names. Every run is also a row of report.csv."
    )


def _models(results: Results) -> Table:
    rows: list[list[Cell]] = [
        [
            results.cell(name, results.solver_names.ran(runs)),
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
