"""Writes a report's files: all of them, or none if one would replace the user's own."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from queenslab._util.checksums import ChecksumList
from queenslab._util.saving import Origin, refuse_unless_replaceable, remove_if_ours, write_bytes
from queenslab._util.text import write_csv_row
from queenslab.errors import InputError
from queenslab.reporting.figures.styles import Style
from queenslab.reporting.pages import document
from queenslab.reporting.pages.document import FIGURES_FOLDER, Part, Picture, Table
from queenslab.reporting.pages.figure_files import render, signature_of
from queenslab.reporting.pages.latex import to_latex

Rows = Iterable[Mapping[str, object]]
Kind = Literal["report", "changes"]
"""A report is on one folder of records, or on the changes between two."""

_FIELDS = {
    "report.html": "html",
    "report.md": "markdown",
    "report.csv": "csv",
    "scores.csv": "scores_csv",
    "scores.tex": "scores_tex",
    "by_size.csv": "by_size_csv",
    "by_size.tex": "by_size_tex",
}
"""The field of a `Report` that holds each file's path."""
# How each file begins. Folders of earlier releases, and copies, have no list of checksums.
_HTML = rb"(?s)<!doctype html>.{,400}Content-Security-Policy.{,200}<title>N-queens benchmark"
_TEX = rb"% Written by queenslab report\."
_OPENINGS: dict[Kind, dict[str, bytes]] = {
    "report": {
        "report.html": _HTML + rb"(?!: from )",
        "report.md": rb"# N-queens benchmark.*\s+[\d,]+ runs? of [\d,]+ model",
        "report.csv": rb"suite,group,puzzle,puzzle_id,",
        "scores.csv": rb"task,group,model,label,kind,measure,|model\s*\Z",
        "scores.tex": _TEX,
        "by_size.csv": rb"task,group,model,label,ran,n,|model\s*\Z",
        "by_size.tex": _TEX,
    },
    "changes": {
        "report.html": _HTML + rb": from ",
        "report.md": rb"# N-queens benchmark: from ",
        "report.csv": rb"model,task,fundamental,puzzle,puzzle_id,",
        "scores.csv": rb"model,label,measure,puzzles,ratio,",
        "scores.tex": _TEX,
    },
}
_UNNAMED_SIGNATURE = b"<!-- Drawn by queenslab report -->"


@dataclass(frozen=True)
class Contents:
    kind: Kind
    title: str
    parts: Sequence[Part]
    styles: Mapping[str, Style]
    runs: Rows
    scores: Rows
    paper_tables: Iterable[Table]
    by_size: Rows | None = None
    paper_tables_by_size: Iterable[Table] = ()


def write_report(folder: Path, contents: Contents, figure_format: str) -> dict[str, Any]:
    """Returns the paths, by their names in a `Report`."""
    title, parts = contents.title, contents.parts
    pictures = [part for part in parts if isinstance(part, Picture)]
    formats = {"svg", figure_format}  # The pages need SVG in any case.
    drawn = {each: {x.name: render(x, each) for x in pictures} for each in formats}
    texts = {
        "report.html": document.to_html(title, parts, contents.styles, drawn["svg"]),
        "report.md": document.to_markdown(title, parts),
        "report.csv": _csv(contents.runs),
        "scores.csv": _csv(contents.scores),
        "scores.tex": to_latex(contents.paper_tables),
    }
    if contents.by_size is not None:
        texts["by_size.csv"] = _csv(contents.by_size)
        texts["by_size.tex"] = to_latex(contents.paper_tables_by_size)
    files = {folder / name: text.encode(errors="replace") for name, text in texts.items()}
    for each in formats:
        for name, data in drawn[each].items():
            files[folder / FIGURES_FOLDER / f"{name}.{each}"] = data
    try:
        _save(folder, contents.kind, files, formats)
    except OSError as error:
        raise InputError(f"cannot write {error.filename}: {error.strerror}") from None
    figures = tuple(path for path in files if path.suffix == f".{figure_format}")
    return {_FIELDS[name]: folder / name for name in texts} | {"figures": figures}


def _save(folder: Path, kind: Kind, files: Mapping[Path, bytes], formats: Iterable[str]) -> None:
    checksums = ChecksumList(folder, kind)

    def origin_of(path: Path) -> Origin:
        held = path.read_bytes()
        if held == files.get(path):
            return Origin.COMMAND
        if origin := checksums.origin_of(path):
            return origin
        if opening := _OPENINGS[kind].get(path.name):
            looks_ours = re.match(opening, held) is not None
        else:
            is_signed = signature_of(path.stem).encode(errors="replace") in held
            looks_ours = is_signed or (path in files and held.startswith(_UNNAMED_SIGNATURE))
        return Origin.UNCERTAIN if looks_ours else Origin.USER

    for path in files:
        refuse_unless_replaceable(path, origin_of)
    folder.mkdir(parents=True, exist_ok=True)
    checksums.add(files, origin_of)
    for path, data in files.items():
        path.parent.mkdir(exist_ok=True)
        write_bytes(path, data, origin_of)
    for each in formats:
        for path in set((folder / FIGURES_FOLDER).glob(f"*.{each}")).difference(files):
            remove_if_ours(path, origin_of)


def _csv(rows: Rows) -> str:
    text = io.StringIO()
    for number, row in enumerate(rows):
        if number == 0:
            write_csv_row(text, row.keys())
        write_csv_row(text, row.values())
    return text.getvalue() or "model\n"  # With no rows, a heading keeps the file readable as CSV.
