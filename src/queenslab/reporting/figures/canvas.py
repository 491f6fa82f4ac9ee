"""What all figures share: size, legend and axes."""

import math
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

from queenslab._util.text import precise_duration, printable
from queenslab.reporting.figures.styles import FAINT, Style
from queenslab.reporting.scores.measures import Measure
from queenslab.reporting.scores.solvers import short_name

T = TypeVar("T")

GREY = "#555555"
SMALL = "small"
MAX_POINTS = 200

_PAGE_WIDTH, _PAGE_FONT = 5.4, 10.5  # Inches, narrow enough for a phone, and points.
_COLUMN_WIDTH, _COLUMN_FONT = 3.3, 7.5  # A column of a two-column paper.
_LINE_HEIGHT = 0.19
_CHARACTERS_PER_INCH = 13
_LEGEND_KEY_CHARACTERS = 7
_SETTINGS: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "queenslab",
    "text.parse_math": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "savefig.dpi": 300,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.fontsize": SMALL,
    "legend.frameon": False,
}


@contextmanager
def drawing(*, for_paper: bool) -> Iterator[None]:
    """Our settings in place of the user's, for the length of the block."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        width, font = (_COLUMN_WIDTH, _COLUMN_FONT) if for_paper else (_PAGE_WIDTH, _PAGE_FONT)
        sizes = {"font.size": font, "lines.markersize": font / 2.1, "lines.linewidth": font / 7}
        matplotlib.rcParams.update(_SETTINGS | sizes | {"figure.figsize": (width, width)})
        # In SVG, text is stored as text, so the reader's fonts supply what Matplotlib's lack.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def panels(
    heights: Sequence[float], keys: Mapping[str, Mapping[str, Any]]
) -> tuple[Figure, list[Axes]]:
    """Panels of these heights, in inches on the page, over one x axis, and then a legend."""
    width, font = matplotlib.rcParams["figure.figsize"][0], matplotlib.rcParams["font.size"]
    scale, labels = font / _PAGE_FONT, [label(name) for name in keys]
    widest = max(map(len, labels), default=0) + _LEGEND_KEY_CHARACTERS
    columns = max(1, min(4, int(_CHARACTERS_PER_INCH * width / scale / widest)))
    height = sum(heights) + 0.8 + _LINE_HEIGHT * math.ceil(len(labels) / columns)
    figure = Figure((width, scale * height), layout="constrained")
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


def add_title(figure: Figure, title: str) -> None:
    lines = textwrap.wrap(printable(title), 52, max_lines=3, placeholder="…")
    figure.set_figheight(figure.get_figheight() + _LINE_HEIGHT * len(lines))
    figure.suptitle("\n".join(lines), fontsize=11, fontweight="bold")


def label(name: str, most: int = 56) -> str:
    name = printable(short_name(name))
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


def measure_axis(
    axes: Axes, which: str, measure: Measure, title: str, limits: Sequence[float] = ()
) -> None:
    """Makes x or y a log axis that fits what is plotted, with a line at each limit."""
    for limit in limits:
        axes.axhline(limit, color=GREY, linewidth=1, linestyle="--")
    plotted = getattr(axes.dataLim, f"interval{which}")
    seen = [each for each in (*plotted, *limits) if 0 <= each < math.inf] or [1]
    axis, has_zero = getattr(axes, f"{which}axis"), min(seen) < measure.least
    if has_zero:  # A counter may be 0, so its axis is linear up to 1.
        getattr(axes, f"set_{which}scale")("symlog", linthresh=measure.least, linscale=0.5)
        axis.set_major_formatter(FuncFormatter(_number_tick))
        axis.get_major_locator().set_params(numticks=8)
    else:
        axes.set(**{f"{which}scale": "log"})
    ends = -0.2 if has_zero else min(seen) / 1.5, max(*seen, measure.least) * 1.5
    axes.set(**{f"{which}lim": ends, f"{which}label": f"{printable(title)} (log scale)"})
    if not has_zero:
        log_ticks(axis, as_time=measure.is_time)


def limit_key(limits: Sequence[float]) -> dict[str, dict[str, Any]]:
    name = f"time limit, {limits[0]:g} s" if len(limits) == 1 else "time limits"
    return {name: {"color": GREY, "linewidth": 1, "linestyle": "--"}} if limits else {}
