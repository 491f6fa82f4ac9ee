"""What all figures share: size, legend, axes, and small SVG that is the same every time."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from queenslab.reporting.styles import FAINT, Style
from queenslab.text import precise_duration, printable

T = TypeVar("T")

SIGNATURE = "<!-- Drawn by queenslab report -->"
GREY = "#555555"
MAX_POINTS = 200

_WIDTH = 5.4  # Inches: narrow enough to be read when a phone shrinks it.
_LINE_HEIGHT = 0.19
_CHARACTERS_ACROSS = 70
_LEGEND_KEY_CHARACTERS = 7
_SETTINGS: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "queenslab",
    "text.parse_math": False,
    "font.size": 10.5,
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.fontsize": 9.5,
    "legend.frameon": False,
    "lines.markersize": 5,
}


@contextmanager
def drawing() -> Iterator[None]:
    """Our settings in place of the user's, for the length of the block."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        # Text is stored as text, so the reader's fonts supply what Matplotlib's lack.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def panels(
    title: str, heights: Sequence[float], keys: Mapping[str, Mapping[str, Any]]
) -> tuple[Figure, list[Axes]]:
    """Panels of these heights in inches over one x axis, and below them a legend of `keys`."""
    heading = textwrap.wrap(printable(title), 52, max_lines=3, placeholder="…")
    labels = [label(name) for name in keys]
    widest = max(map(len, labels), default=0) + _LEGEND_KEY_CHARACTERS
    columns = max(1, min(4, _CHARACTERS_ACROSS // widest))
    lines = len(heading) + math.ceil(len(labels) / columns)
    figure = Figure((_WIDTH, sum(heights) + 0.8 + _LINE_HEIGHT * lines), layout="constrained")
    figure.suptitle("\n".join(heading), fontsize=11, fontweight="bold")
    grid = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)
    if keys:
        handles = [Line2D([], [], **key) for key in keys.values()]
        # Matplotlib takes a label that starts with an underscore as one to hide.
        legend = figure.legend(
            handles, ["x"] * len(keys), loc="outside lower center", ncols=columns, columnspacing=1
        )
        for text, name in zip(legend.get_texts(), labels, strict=True):
            text.set_text(name)
    return figure, list(grid[:, 0])


def label(name: str, most: int = 56) -> str:
    name = printable(name)
    return name if len(name) <= most else f"{name[:12]}…{name[13 - most :]}"


def pen(style: Style) -> dict[str, Any]:
    behind = {"zorder": 1.5, "linewidth": 1} if style is FAINT else {}
    return {"color": style.colour, "marker": style.marker, "linestyle": style.line, **behind}


def model_keys(names: Mapping[str, Style]) -> dict[str, dict[str, Any]]:
    keys = {name: pen(style) for name, style in names.items() if style is not FAINT}
    return keys | ({"the other models": pen(FAINT)} if len(keys) < len(names) else {})


def thinned(points: Sequence[T], most: int = MAX_POINTS) -> list[T]:
    """Evenly spaced points, with the first and the last."""
    if len(points) <= most:
        return list(points)
    return [points[round(step * (len(points) - 1) / (most - 1))] for step in range(most)]


def log_ticks(axis: Axis, *, as_time: bool = False) -> None:
    """Plain numbers on a log axis. Call it once the limits are final."""
    low, high = axis.get_view_interval()
    steps = (1,) if high / low > 150 else (1, 2, 5) if high / low > 5 else (1, 1.5, 2, 3, 5, 7)
    axis.set_major_locator(LogLocator(subs=steps, numticks=7 if steps == (1,) else 12))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(_time_tick if as_time else _number_tick))


def _time_tick(seconds: float, _: object) -> str:
    return precise_duration(seconds, "{:g}".format)


def _number_tick(number: float, _: object) -> str:
    suffix, scale = ("M", 1e6) if number >= 1e6 else ("k", 1e3) if number >= 1e4 else ("", 1)
    return f"{number / scale:,g}{suffix}"


def time_axis(axes: Axes, title: str, limits: Sequence[float]) -> None:
    """A log y axis of seconds, with a line at each time limit. Call it after plotting."""
    for limit in limits:
        axes.axhline(limit, color=GREY, linewidth=1, linestyle="--")
    axes.set_yscale("log")
    seen = [each for each in (*axes.dataLim.intervaly, *limits) if 0 < each < math.inf] or [1]
    axes.set_ylim(min(seen) / 1.8, max(seen) * 1.8)
    axes.set_ylabel(title)
    log_ticks(axes.yaxis, as_time=True)


def limit_key(limits: Sequence[float]) -> dict[str, dict[str, Any]]:
    name = f"time limit, {limits[0]:g} s" if len(limits) == 1 else "time limits"
    return {name: {"color": GREY, "linewidth": 1, "linestyle": "--"}} if limits else {}


def to_svg(figure: Figure) -> str:
    stream = io.StringIO()
    nothing = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(stream, format="svg", metadata=nothing)
    body = stream.getvalue()
    body = re.sub(r">\s*\n\s*<", "><", body[body.index("<svg") :])
    # Only tags are shortened: what lies between them is users' text.
    return f"{SIGNATURE}\n{re.sub(r'<[^>]+>', _shortened, body)}"


def _shortened(tag: re.Match[str]) -> str:
    text = re.sub(r"\s+", " ", tag[0])
    text = re.sub(r"'DejaVu Sans',[^;\"]*sans-serif", "'DejaVu Sans', Arial, sans-serif", text)
    return re.sub(r"(\.\d\d)\d+", r"\1", text)
