"""Figures that set solvers side by side: cactus, profile, PAR-2, seeds and build time."""

import math
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from queenslab.reporting.figures import canvas
from queenslab.reporting.figures.styles import Style
from queenslab.reporting.scores.costs import Cost
from queenslab.reporting.scores.groups import Group, limits_approached
from queenslab.reporting.scores.ranking import Score, profile
from queenslab.reporting.scores.standings import Standings

_ROW_HEIGHT = 0.38
_MARKERS_ON_A_LINE = 8
_TAIL_POINTS = 50
"""The end of a survival curve is what its reader looks at, so it is never thinned."""


def cactus(group: Group, table: Sequence[Score], styles: Mapping[str, Style]) -> Figure:
    total = len(group.scored)
    limits = limits_approached(group, group.scored)
    keys = canvas.model_keys({_with_count(each): styles[each.solver] for each in table})
    figure, (axes,) = canvas.panels([3.0], keys | canvas.limit_key(limits))
    for score in table:
        times = sorted(filter(math.isfinite, score.medians))
        if points := canvas.thinned(list(enumerate(times, start=1))):
            look = canvas.pen(styles[score.solver])
            axes.plot(*zip(*points, strict=True), markevery=_marked(len(points)), **look)
    canvas.measure_axis(axes, "y", group.measure, f"{group.measure.noun} for each", limits)
    axes.set(xlim=(0, total * 1.03), xlabel=f"puzzles solved, of {total:,}")
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    return figure


def performance_profile(
    group: Group, table: Sequence[Score], styles: Mapping[str, Style]
) -> Figure:
    keys = canvas.model_keys({each.solver: styles[each.solver] for each in table})
    figure, (axes,) = canvas.panels([3.0], keys)
    curves = profile(table, group.measure.least)
    end = max(2.0, *(curve[-1][0] for curve in curves)) ** 1.08
    for score, curve in zip(table, curves, strict=True):
        points = [*canvas.thinned(curve, canvas.MAX_POINTS // 2), (end, curve[-1][1])]
        look = canvas.pen(styles[score.solver])
        look["markevery"] = _marked(len(points))
        axes.plot(*zip(*points, strict=True), drawstyle="steps-post", clip_on=False, **look)
    axes.set(xscale="log", xlim=(1, end), ylim=(-0.02, 1.02))
    axes.set(xlabel=f"factor of the best model's {canvas.label(group.measure.noun)} (log scale)")
    axes.set(ylabel="puzzles solved within that factor")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    canvas.log_ticks(axes.xaxis)
    return figure


def par2_scores(standings: Standings, styles: Mapping[str, Style]) -> Figure:
    table, measure = standings.table, standings.group.measure
    figure, (axes,) = canvas.panels([_ROW_HEIGHT * len(table)], {})
    for row, score in enumerate(table):
        style = styles[score.solver]
        lead = standings.leads_on_next.get(score.solver)
        if lead and lead.is_clear:
            axes.axhline(row + 0.3, color="black", linewidth=0.8)
        if interval := standings.intervals.get(score.solver):
            axes.plot(interval, [row, row], color=style.colour, linewidth=2)
        axes.plot(score.par2, row, color=style.colour, marker=style.marker or "|", markersize=8)
    canvas.measure_axis(axes, "x", measure, f"mean PAR-2, in {measure.noun}")
    _name_rows(axes, [(x.solver, f"{x.describe_solved()}; {measure.text(x.par2)}") for x in table])
    return figure


def survival(group: Group, table: Sequence[Score], styles: Mapping[str, Style]) -> Figure:
    """On log-log axes, as in Gomes, Selman, Crato and Kautz's study of heavy tails (2000)."""
    keys = canvas.model_keys({each.solver: styles[each.solver] for each in table})
    figure, (axes,) = canvas.panels([3.0], keys)
    for score in table:
        costs, total = sorted(score.by_seed), len(score.by_seed)
        points = [(cost, 1 - done / total) for done, cost in enumerate(costs) if cost < math.inf]
        points = canvas.thinned(points[:-_TAIL_POINTS], 100) + points[-_TAIL_POINTS:]
        if points:
            look = canvas.pen(styles[score.solver])
            look["markevery"] = _marked(len(points))
            axes.plot(*zip(*points, strict=True), drawstyle="steps-pre", **look)
    canvas.measure_axis(axes, "x", group.measure, group.measure.noun)
    lowest = 0.7 / max(len(score.by_seed) for score in table)
    axes.set(yscale="log", ylim=(lowest, 1.2), ylabel="share of seeds (log scale)")
    canvas.log_ticks(axes.yaxis)
    return figure


def build_against_solve(costs: Mapping[str, Cost], styles: Mapping[str, Style]) -> Figure:
    bar = {"color": canvas.GREY, "linewidth": 7, "solid_capstyle": "butt"}
    figure, (axes,) = canvas.panels(
        [_ROW_HEIGHT * len(costs)],
        {"building the model": bar, "solving it": bar | {"alpha": 0.3}},
    )
    for row, (solver, cost) in enumerate(costs.items()):
        share, colour = cost.build_share, styles[solver].colour
        axes.barh(row, share, 0.32, color=colour)
        axes.barh(row, 1 - share, 0.32, left=share, color=colour, alpha=0.3)
    axes.set(xlim=(0, 1), xlabel="share of the time of the runs that answered")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _name_rows(axes, [(solver, f"{cost.build_share:.0%}") for solver, cost in costs.items()])
    return figure


def _name_rows(axes: Axes, rows: Sequence[tuple[str, str]]) -> None:
    """Names go above their rows, since beside them long ones would leave no room to draw."""
    across = axes.get_yaxis_transform()
    for row, (name, value) in enumerate(rows):
        axes.text(0, row - 0.25, canvas.label(name, 44), transform=across, fontsize=canvas.SMALL)
        axes.text(1, row - 0.25, value, transform=across, fontsize=canvas.SMALL, ha="right")
    for row in range(0, len(rows), 2):
        axes.axhspan(row - 0.7, row + 0.3, color="#f4f4f4", linewidth=0, zorder=0)
    axes.set(ylim=(len(rows) - 0.7, -0.7), yticks=[])
    axes.spines["left"].set_visible(False)


def _with_count(score: Score) -> str:
    unsolved = len(score.medians) - score.solved
    return f"{score.solver} ({unsolved:,} unsolved)" if unsolved else score.solver


def _marked(points: int) -> list[int]:
    return canvas.thinned(range(points), _MARKERS_ON_A_LINE)
