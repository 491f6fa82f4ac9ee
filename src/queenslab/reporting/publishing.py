"""Writes a folder's report. Importing this loads no plotting or templating library."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from queenslab.codec import json_object
from queenslab.errors import InputError
from queenslab.runners.agreement import Verdict
from queenslab.runners.store.records import RUNS_FILE, read_records
from queenslab.saving import destination


@dataclass(frozen=True)
class Report:
    """The files that were written, and what their reader must know."""

    html: Path
    markdown: Path
    csv: Path
    figures: tuple[Path, ...]
    runs: int
    verdict: Verdict
    """`disagree` if any answers did; otherwise `agree` if two models answered any one question."""
    disqualified: tuple[str, ...]
    warnings: tuple[str, ...]
    """Why timings may not be comparable."""

    def to_json(self) -> dict[str, Any]:
        return json_object(self)


def report(directory: str | os.PathLike[str]) -> Report:
    """Write report.html, report.md with its figures, and report.csv from the folder's records."""
    folder = Path(directory)
    records = read_records(folder)
    if not records:
        raise InputError(f"{folder / RUNS_FILE} holds no runs yet")

    from queenslab.reporting import canvas, document
    from queenslab.reporting.appendix import appendix
    from queenslab.reporting.chapters import Chapters
    from queenslab.reporting.spreadsheet import write_csv
    from queenslab.reporting.study import Study
    from queenslab.reporting.summary import summary, title_of

    html, markdown, csv = (folder / f"report.{kind}" for kind in ("html", "md", "csv"))
    study = Study(records)
    with canvas.drawing():
        title, parts = title_of(study), [*summary(study), *Chapters(study), *appendix(study)]
    figures = {folder / p.path: p.svg for p in parts if isinstance(p, document.Picture)}
    pages = {
        html: document.to_html(title, parts, study.styles),
        markdown: document.to_markdown(title, parts),
    }
    if figures:
        (folder / document.FIGURES_FOLDER).mkdir(exist_ok=True)
    for path, text in (figures | pages).items():
        with destination(path) as stream:
            stream.write(text)
    with destination(csv) as stream:
        write_csv(stream, study)
    _remove_stale(folder / document.FIGURES_FOLDER, figures, canvas.SIGNATURE.encode())
    wrong = tuple(sorted(study.judgement.wrong))
    return Report(
        html, markdown, csv, tuple(figures), len(records), study.verdict, wrong, study.warnings
    )


def _remove_stale(folder: Path, current: Collection[Path], signature: bytes) -> None:
    """Only figures that an earlier report drew: the user's own stay."""
    for path in folder.glob("*.svg"):
        if path not in current and path.is_file() and path.read_bytes().startswith(signature):
            path.unlink()
