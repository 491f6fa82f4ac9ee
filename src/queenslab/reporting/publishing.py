"""Reports on one folder of records, or two. Importing this loads no plotting library."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

from queenslab.errors import InputError, require_one_of
from queenslab.reporting.scores.anonymous import Anonymiser
from queenslab.reporting.scores.measures import measure_named
from queenslab.reporting.written import Report
from queenslab.runners.store.labels import read_labels
from queenslab.runners.store.records import RUNS_FILE, Record, read_records

FigureFormat = Literal["svg", "pdf", "png"]


def report(
    directory: str | os.PathLike[str],
    *,
    measure: str = "time",
    figures: FigureFormat = "svg",
    out: str | os.PathLike[str] | None = None,
) -> Report:
    """Write the pages, figures and scores of the folder's records, there or in `out`.

    `measure` is "time", "cpu" or a counter such as "conflicts".
    """
    require_one_of("figure format", figures, get_args(FigureFormat))
    records = _records(directory)
    folder = Path(directory if out is None else out)
    chosen = measure_named(measure, records)

    from queenslab.reporting.pages import score_tables, size_tables
    from queenslab.reporting.pages.appendix import appendix
    from queenslab.reporting.pages.files import Contents, write_report
    from queenslab.reporting.pages.results import Results
    from queenslab.reporting.pages.sections import Sections
    from queenslab.reporting.pages.spreadsheet import run_rows
    from queenslab.reporting.pages.summary import summary, title_of

    anonymiser = Anonymiser(records)
    records = list(map(anonymiser, records))
    results = Results(records, chosen, anonymiser.labels(read_labels(Path(directory))))
    contents = Contents(
        kind="report",
        title=title_of(results),
        parts=[*summary(results), *Sections(results), *appendix(results)],
        styles=results.styles,
        runs=run_rows(results),
        scores=score_tables.csv_rows(results),
        paper_tables=score_tables.paper_tables(results),
        by_size=size_tables.csv_rows(results),
        paper_tables_by_size=size_tables.paper_tables(results),
    )
    real_names = anonymiser.real_names
    return Report(
        **write_report(folder, contents, figures),
        runs=len(records),
        verdict=results.verdict,
        disqualified=tuple(sorted(real_names[model] for model in results.judgement.wrong)),
        warnings=results.warnings,
    )


def report_changes(
    before: str | os.PathLike[str],
    after: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    measure: str = "time",
    figures: FigureFormat = "svg",
) -> Report:
    """Pair each model's runs in two folders, and write in `out` what changed."""
    require_one_of("figure format", figures, get_args(FigureFormat))
    old, new = _records(before), _records(after)
    chosen = measure_named(measure, [*old, *new])

    from queenslab.reporting.pages import change_tables
    from queenslab.reporting.pages.changes import Changes
    from queenslab.reporting.pages.files import Contents, write_report

    anonymiser = Anonymiser([*old, *new])
    labels = anonymiser.labels(read_labels(Path(before)) | read_labels(Path(after)))
    changes = Changes(list(map(anonymiser, old)), list(map(anonymiser, new)), chosen, labels)
    if not changes.found:
        raise InputError(f"{before} and {after} have no model, puzzle and task in common")
    old_name, new_name = Path(before).resolve().name, Path(after).resolve().name
    contents = Contents(
        kind="changes",
        title=f"N-queens benchmark: from {old_name} to {new_name}",
        parts=list(changes),
        styles=changes.styles,
        runs=change_tables.pair_rows(changes),
        scores=change_tables.score_rows(changes),
        paper_tables=[change_tables.paper_table(changes)],
    )
    real_names = anonymiser.real_names
    return Report(
        **write_report(Path(out), contents, figures),
        runs=len(old) + len(new),
        verdict=changes.verdict,
        disqualified=tuple(real_names[model] for model in changes.disqualified),
        warnings=changes.warnings,
        changes=tuple(replace(each, model=real_names[each.model]) for each in changes.found),
        differences=changes.differences,
    )


def _records(directory: str | os.PathLike[str]) -> list[Record]:
    if records := read_records(directory):
        return records
    raise InputError(f"{Path(directory) / RUNS_FILE} holds no runs yet")
