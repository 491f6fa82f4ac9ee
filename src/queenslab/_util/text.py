"""Numbers, times and users' names as text."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Iterable, Sequence, Sized
from functools import singledispatch
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    import jinja2

_LONGEST_FIELD = 240


def counted(number: int, noun: str) -> str:
    """The number with its noun: "1 queen", "1,200 queens"."""
    plural = "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def printable(text: str, length: int | None = None) -> str:
    """Someone's text on one line, cut to this length, with control characters spelled out."""
    shown = text[:length]
    if not shown.isprintable():
        shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in shown)
    return shown + ("..." if length and len(text) > length else "")


def percent(share: float) -> str:
    """In whole numbers, but never rounded to none or to all."""
    text = f"{share:.0%}"
    if text == "0%" and share > 1e-9:
        return "<1%"
    if text == "100%" and share < 1 - 1e-9:
        return ">99%"
    return text


def three_figures(number: float) -> str:
    rounded = float(f"{number:.3g}")
    return f"{number:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def times(ratio: float) -> str:
    return f"{three_figures(ratio)}\N{MULTIPLICATION SIGN}"


def duration(seconds: float) -> str:
    """A time as the terminal shows it."""
    if seconds < 0.1:
        return f"{seconds * 1000:.1f} ms"
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 100:
        return f"{seconds:.2f} s"
    return f"{seconds:,.0f} s"


def precise_duration(seconds: float, figures: Callable[[float], str] = three_figures) -> str:
    """For reports, which go down to microseconds. An infinite time is a run with no answer."""
    if math.isinf(seconds):
        return "unsolved"
    if seconds == 0:
        return "0"
    for unit, scale in ("µs", 1e6), ("ms", 1e3):
        if seconds * scale < 999.5:
            return f"{figures(seconds * scale)} {unit}"
    return f"{figures(seconds)} s"


def span(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def some(names: Iterable[str], most: int = 6) -> str:
    """The first few names, and how many more there are."""
    listed = list(names)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return "; ".join(listed[:most]) + rest


def write_csv_row(stream: TextIO, values: Iterable[object]) -> None:
    """One line of CSV, in which text stays text."""
    import csv  # Late, like the other libraries here, since every process loads this file.

    csv.writer(stream, lineterminator="\n").writerow(map(_cell, values))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.7g}"
    if isinstance(value, str):
        text = printable(value)
        # Spreadsheets run a cell that starts like a formula, and an apostrophe stops them.
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return value


def template_environment(package: str, **options: Any) -> jinja2.Environment:
    """For the package's templates/ and the shared ones. Users' text is escaped in .html files."""
    import jinja2

    return jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(each) for each in (package, __package__)]),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        **options,
    )


def short_repr(self: Any, names: Iterable[str] = ()) -> str:
    """A dataclass's repr that fits on a screen: each long field is summed up."""
    shown = names or (field.name for field in dataclasses.fields(self) if field.repr)
    fields = ", ".join(f"{name}={_short(getattr(self, name))}" for name in shown)
    return f"{type(self).__name__}({fields})"


def _short(value: object) -> str:
    if isinstance(value, str):
        return repr(printable(value, _LONGEST_FIELD))
    # The repr of a huge collection is never made.
    is_huge = isinstance(value, Sized) and len(value) > _LONGEST_FIELD
    if not is_huge:
        text = repr(value)
        if len(text) <= _LONGEST_FIELD:
            return text
    if isinstance(value, Sized):
        return f"<{counted(len(value), 'item')}>"
    return f"<{type(value).__name__}>"


def html_table(
    title: str, headings: Sequence[str], rows: Iterable[Iterable[object]], notes: Iterable[str] = ()
) -> str:
    """A table for a notebook, in which text stays text."""
    import html

    def each_in(tag: str, texts: Iterable[object]) -> str:
        style = "text-align: left; vertical-align: top; white-space: pre-wrap"
        return "".join(f'<{tag} style="{style}">{html.escape(str(t))}</{tag}>' for t in texts)

    body = "".join(f"<tr>{each_in('td', row)}</tr>" for row in rows)
    table = f"<table><thead><tr>{each_in('th', headings)}</tr></thead><tbody>{body}</tbody></table>"
    # The classes stop Jupyter from reading what lies between two dollar signs as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{each_in("b", [title])}</p>'
        f"{table if body else ''}{each_in('p', notes)}</div>"
    )


def framed(page: str, title: str) -> str:
    """A whole page inside a notebook, with its styles, scripts and keys kept to itself."""
    import html

    style = "width: 100%; height: 720px; border: 0"
    return f'<iframe title="{title}" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


@singledispatch
def picture(value: object) -> str | None:
    """What a notebook shows. A package that draws registers types here that may not import it."""
    return None
