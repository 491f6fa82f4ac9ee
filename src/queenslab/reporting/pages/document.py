"""A report's parts, and their HTML and Markdown. Every string in a part is plain text."""

import base64
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import jinja2
from matplotlib.figure import Figure

from queenslab._util.text import printable, template_environment
from queenslab.reporting.figures.styles import Style

FIGURES_FOLDER = "figures"

Tone = Literal["good", "warning", "bad"]

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=//)|(?<=www)\.|^[-+=]")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Notice:
    """What the reader must not miss."""

    tone: Tone
    text: str
    details: Sequence[str] = ()


@dataclass(frozen=True)
class SolverCell:
    """A table cell that names a model, shown with its colour."""

    name: str
    remark: str = ""
    detail: str = ""
    ran: Sequence[str] = ()
    """What made its runs, where that is not the model of its name."""


Cell = str | SolverCell


@dataclass(frozen=True)
class Table:
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    numeric: Sequence[int] = ()
    """The columns that are aligned to the right."""


@dataclass(frozen=True)
class Picture:
    name: str
    title: str
    caption: str
    draw: Callable[[], Figure]

    @property
    def path(self) -> str:
        return f"{FIGURES_FOLDER}/{self.name}.svg"


@dataclass(frozen=True)
class Commands:
    lines: Sequence[str]


Part = Heading | Paragraph | Notice | Table | Picture | Commands


def to_html(
    title: str, parts: Sequence[Part], styles: Mapping[str, Style], svgs: Mapping[str, bytes]
) -> str:
    template = _templates().get_template("report.html")
    return template.render(
        title=title,
        parts_by_kind=[(kind.__name__, list(alike)) for kind, alike in groupby(parts, key=type)],
        sections=[part for part in parts if isinstance(part, Heading) and part.level == 2],
        styles=styles,
        svgs={name: base64.b64encode(svg).decode() for name, svg in svgs.items()},
    )


def to_markdown(title: str, parts: Sequence[Part]) -> str:
    templates = _templates()
    templates.filters["text"] = _markdown_text
    templates.filters["fence"] = _fence
    kinds = [(type(part).__name__, part) for part in parts]
    return templates.get_template("report.md").render(title=title, parts=kinds)


def _templates() -> jinja2.Environment:
    return template_environment(
        "queenslab.reporting.pages",
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def _markdown_text(cell: Cell) -> str:
    if isinstance(cell, SolverCell):
        words = [_markdown_text(cell.name)]
        if cell.remark:
            words.append(f"**{cell.remark}**")
        if cell.detail:
            words.append(f"({cell.detail})")
        if cell.ran:
            words.append(f"(ran {_markdown_text(', '.join(cell.ran))})")
        return " ".join(words)
    text = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(cell).strip())
    return re.sub(r"^(\d+)(?=[.)] )", r"\1\\", text)  # Or it would open a numbered list.


def _fence(lines: Sequence[str]) -> str:
    """A code fence that is longer than any run of backticks inside it."""
    longest = max(map(len, re.findall("`+", "\n".join(lines))), default=0)
    return "`" * max(3, longest + 1)
