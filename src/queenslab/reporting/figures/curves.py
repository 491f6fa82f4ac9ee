"""Figures of a measure or the success rate against size, and of a board's cost against time."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from queenslab.reporting.figures import canvas
from queenslab.reporting.figures.levels import MeasurePanels, whole_number_axis
from queenslab.reporting.figures.styles import FAINT, Style
from queenslab.reporting.scores.groups import Group, InstanceRuns, grouped
from queenslab.reporting.scores.measures import TIME
from queenslab.reporting.scores.sizes import AtSize


def against_size(group: Group, styles: Mapping[str, Style]) -> Figure:
    measured = MeasurePanels(group, group.by_size, styles)
    figure, panels = canvas.panels(measured.heights(3.0), measured.legend_keys())
    measured.draw(panels)
    _size_axis(panels[-1], list(group.by_size))
    return figure


def success_against_size(rows: Sequence[AtSize], styles: Mapping[str, Style]) -> Figure:
    """Every one of the rows must have an interval."""
    by_solver = grouped(rows, lambda row: row.solver)
    figure, (axes,) = canvas.panels([3.0], canvas.model_keys({x: styles[x] for x in by_solver}))
    for solver, own in by_solver.items():
        style = styles[solver]
        sizes = [row.n for row in own]
        axes.plot(sizes, [row.success_rate or 0 for row in own], **canvas.pen(style))
        if style is not FAINT:
            lows, highs = zip(*(row.interval for row in own if row.interval), strict=True)
            axes.vlines(sizes, lows, highs, color=style.colour, linewidth=1, alpha=0.5)
    axes.set(ylim=(-0.04, 1.04), ylabel="runs solved")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _size_axis(axes, sorted({row.n for row in rows}))
    return figure


def _size_axis(axes: Axes, sizes: Sequence[int]) -> None:
    if sizes[-1] > 12 * sizes[0]:
        axes.set_xscale("log")
        axes.set_xlim(sizes[0] / 1.25, sizes[-1] * 1.25)
        axes.set_xlabel("board size n (log scale)")
        canvas.log_ticks(axes.xaxis)
    else:
        whole_number_axis(axes, "board size n", sizes)


def cost_against_time(group: Group, instance: InstanceRuns, styles: Mapping[str, Style]) -> Figure:
    first_runs = {name: instance.runs[name][0] for name in group.ranked}
    runs = {name: run for name, run in first_runs.items() if run.improvements}
    figure, (axes,) = canvas.panels([3.0], canvas.model_keys({x: styles[x] for x in runs}))
    for name, run in runs.items():
        found = canvas.thinned(run.improvements or ())
        last_found_at, _ = found[-1]
        end = max(run.seconds.total, last_found_at), run.cost
        times, costs = zip(*found, end, strict=True)
        look: Any = canvas.pen(styles[name]) | {"markevery": [len(found)] if run.optimal else []}
        axes.step([max(each, TIME.least) for each in times], costs, where="post", **look)
    canvas.measure_axis(axes, "x", TIME, "time")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylabel("cost of the best board")
    return figure
