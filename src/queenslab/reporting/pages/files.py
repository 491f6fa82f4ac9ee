"""Writes a report's files."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from queenslab._util.saving import destination
from queenslab._util.text import write_csv_row
from queenslab.errors import InputError
from queenslab.reporting.figures.styles import Style
from queenslab.reporting.pages import document
from queenslab.reporting.pages.document import FIGURES_FOLDER, Part, Picture, Table
from queenslab.reporting.pages.figure_files import render, save_figures
from queenslab.reporting.pages.latex import to_latex

Rows = Iterable[Mapping[str, object]]


def write_pages(
    folder: Path, title: str, parts: Sequence[Part], styles: Mapping[str, Style], kind: str
) -> dict[str, Any]:
    """Returns the paths, by their names in a `Report`. The pages need SVG whatever the kind."""
    pictures = [part for part in parts if isinstance(part, Picture)]
    drawn = {each: {x.name: render(x, each) for x in pictures} for each in {"svg", kind}}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        paths = {each: save_figures(folder / FIGURES_FOLDER, each, drawn[each]) for each in drawn}
    except OSError as error:
        raise InputError(f"cannot write {error.filename}: {error.strerror}") from None
    page = document.to_html(title, parts, styles, drawn["svg"])
    return {
        "html": _write(folder / "report.html", page),
        "markdown": _write(folder / "report.md", document.to_markdown(title, parts)),
        "figures": tuple(paths[kind]),
    }


def write_numbers(
    folder: Path, runs: Rows, scores: Rows, tables: Iterable[Table]
) -> dict[str, Any]:
    return {
        "csv": _write_csv(folder / "report.csv", runs),
        "scores_csv": _write_csv(folder / "scores.csv", scores),
        "scores_tex": _write(folder / "scores.tex", to_latex(tables)),
    }


def _write(path: Path, text: str) -> Path:
    with destination(path) as stream:
        stream.write(text)
    return path


def _write_csv(path: Path, rows: Rows) -> Path:
    rows = iter(rows)
    first = next(rows, None)
    with destination(path) as stream:
        write_csv_row(stream, first or ["model"])
        for row in chain([first] if first else [], rows):
            write_csv_row(stream, row.values())
    return path
