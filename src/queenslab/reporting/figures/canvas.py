"""What all figures share: size, legend and axes."""

import math
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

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

# Widths and heights are in inches, and fonts in points.
_PAGE_WIDTH, _PAGE_FONT = 5.4, 10.5  # Narrow enough for a phone.
_COLUMN_WIDTH, _COLUMN_FONT = 3.3, 7.5  # A column of a two-column paper.
_LINE_HEIGHT = 0.19
_X_AXIS_HEIGHT = 0.8
_MAX_LEGEND_COLUMNS = 4
_CHARACTERS_PER_INCH = 13
_LEGEND_KEY_CHARACTERS = 7
_LIMIT_LINE: dict[str, Any] = {"color": GREY, "linewidth": 1, "linestyle": "--"}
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
    width = matplotlib.rcParams["figure.figsize"][0]
    scale = matplotlib.rcParams["font.size"] / _PAGE_FONT
    labels = [label(name) for name in keys]
    widest = max(map(len, labels), default=0) + _LEGEND_KEY_CHARACTERS
    columns = max(1, min(_MAX_LEGEND_COLUMNS, int(_CHARACTERS_PER_INCH * width / scale / widest)))
    height = sum(heights) + _X_AXIS_HEIGHT + _LINE_HEIGHT * math.ceil(len(labels) / columns)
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
    """A name of at most this length. A longer one loses its middle, since options end it."""
    name = printable(short_name(name))
    if len(name) <= most:
        return name
    start = f"{name[:12]}…"
    return start + name[-(most - len(start)) :]


def pen(style: Style) -> dict[str, Any]:
    """The style as Matplotlib's properties of a line."""
    line: dict[str, Any] = {"color": style.colour, "marker": style.marker, "linestyle": style.line}
    if style is FAINT:
        line |= {"zorder": 1.5, "linewidth": 1}  # Behind the others.
    return line


def model_keys(names: Mapping[str, Style]) -> dict[str, dict[str, Any]]:
    """The legend's entries for these models. The faint ones share one."""
    keys = {name: pen(style) for name, style in names.items() if style is not FAINT}
    if len(keys) < len(names):
        keys["the other models"] = pen(FAINT)
    return keys


def thinned(points: Sequence[T], most: int = MAX_POINTS) -> list[T]:
    """Evenly spaced points, with the first and the last."""
    if len(points) <= most:
        return list(points)
    return [points[round(step * (len(points) - 1) / (most - 1))] for step in range(most)]


def log_ticks(axis: Axis, *, as_time: bool = False) -> None:
    """Plain numbers on a log axis. Call it once the limits are final."""
    low, high = axis.get_view_interval()
    if high / low > 150:
        locator = LogLocator(subs=(1,), numticks=7)
    elif high / low > 5:
        locator = LogLocator(subs=(1, 2, 5), numticks=12)
    else:
        locator = LogLocator(subs=(1, 1.5, 2, 3, 5, 7), numticks=12)
    axis.set_major_locator(locator)
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(_time_tick if as_time else _number_tick))


def _time_tick(seconds: float, _: object) -> str:
    return precise_duration(seconds, "{:g}".format)


def _number_tick(number: float, _: object) -> str:
    if number >= 1e6:
        return f"{number / 1e6:,g}M"
    if number >= 1e4:
        return f"{number / 1e3:,g}k"
    return f"{number:,g}"


def measure_axis(
    axes: Axes, which: Literal["x", "y"], measure: Measure, title: str, limits: Sequence[float] = ()
) -> None:
    """Makes x or y a log axis that fits what is plotted, with a line at each limit."""
    for limit in limits:
        axes.axhline(limit, **_LIMIT_LINE)
    axis: Axis
    set_scale: Callable[..., object]
    set_limits: Callable[..., object]
    if which == "x":
        axis, set_scale, set_limits = axes.xaxis, axes.set_xscale, axes.set_xlim
    else:
        axis, set_scale, set_limits = axes.yaxis, axes.set_yscale, axes.set_ylim
    values = [each for each in (*axis.get_data_interval(), *limits) if 0 <= each < math.inf]
    lowest = min(values, default=1)
    top = max(max(values, default=1), measure.least) * 1.5
    if lowest < measure.least:  # A counter may be 0, so its axis is linear up to 1.
        set_scale("symlog", linthresh=measure.least, linscale=0.5)
        axis.set_major_formatter(FuncFormatter(_number_tick))
        axis.get_major_locator().set_params(numticks=8)  # type: ignore[call-arg]
        set_limits(-0.2, top)
    else:
        set_scale("log")
        set_limits(lowest / 1.5, top)
        log_ticks(axis, as_time=measure.is_time)
    axis.set_label_text(f"{printable(title)} (log scale)")


def limit_key(limits: Sequence[float]) -> dict[str, dict[str, Any]]:
    """The legend's entry for the lines at these time limits."""
    if not limits:
        return {}
    name = f"time limit, {limits[0]:g} s" if len(limits) == 1 else "time limits"
    return {name: _LIMIT_LINE}
