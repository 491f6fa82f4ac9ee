"""Draws a measure against a level, which is a board size or a number of constraints."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from queenslab.reporting.figures import canvas
from queenslab.reporting.figures.styles import FAINT, Style
from queenslab.reporting.scores.endings import Ending, ending
from queenslab.reporting.scores.groups import Group, InstanceRuns, limits_approached, runs_of
from queenslab.reporting.scores.measures import Measure
from queenslab.reporting.scores.statistics import quantile

_MAX_LEVELS_DRAWN = 60
_FAILURES = {
    Ending.TIMEOUT: "time-out",
    Ending.MEMORY: "out of memory",
    Ending.ERROR: "error or gave up",
    Ending.GAVE_UP: "error or gave up",
    Ending.SKIPPED: "not run",
    Ending.UNSUPPORTED: "not run",
}
"""What the legend calls each way to end without an answer."""
_MARKS: dict[str, dict[str, Any]] = {
    "time-out": {"marker": "x", "markersize": 6.5, "markeredgewidth": 1.8},
    "out of memory": {"marker": "s", "markersize": 6, "markerfacecolor": "none"},
    "error or gave up": {"marker": "+", "markersize": 7.5, "markeredgewidth": 1.5},
    "not run": {"marker": ".", "markersize": 4},
}


class MeasurePanels:
    """A panel with each solver's curve, under a strip that marks any runs without an answer."""

    def __init__(
        self,
        group: Group,
        levels: Mapping[int, Sequence[InstanceRuns]],
        styles: Mapping[str, Style],
    ) -> None:
        self._group, self._levels, self._styles = group, levels, styles
        instances = [instance for own in levels.values() for instance in own]
        self._limits = limits_approached(group, instances)
        self._failures: dict[str, dict[str, list[int]]] = {}
        """For each solver and kind of failure, the levels where it happened."""
        for solver in group.ranked:
            if styles[solver] is not FAINT:
                self._find_failures(solver)

    def _find_failures(self, solver: str) -> None:
        for level, instances in self._levels.items():
            failed = [run for run in runs_of(solver, instances) if not run.answered]
            for kind in sorted({_FAILURES[ending(run)] for run in failed}):
                self._failures.setdefault(solver, {}).setdefault(kind, []).append(level)

    def heights(self, curves_height: float) -> list[float]:
        """The height of the strip, if there is one, and then that of the curves."""
        if not self._failures:
            return [curves_height]
        return [0.14 * (len(self._failures) + 1), curves_height]

    def legend_keys(self) -> dict[str, dict[str, Any]]:
        keys = canvas.model_keys({solver: self._styles[solver] for solver in self._group.ranked})
        keys |= canvas.limit_key(self._limits)
        for kind, mark in _MARKS.items():
            if any(kind in kinds for kinds in self._failures.values()):
                keys[kind] = {"color": "black", "linestyle": ""} | mark
        return keys

    def draw(self, panels: Sequence[Axes]) -> None:
        """Draw on one panel for each of the `heights`."""
        curves, measure = panels[-1], self._group.measure
        for solver in self._group.ranked:
            draw_curve(curves, solver, self._levels, self._styles[solver], measure)
        canvas.measure_axis(curves, "y", measure, measure.noun, self._limits)
        if self._failures:
            self._draw_strip(panels[0])

    def _draw_strip(self, axes: Axes) -> None:
        """A row for each solver, since marks on the limit's line would hide one another."""
        for row, (solver, kinds) in enumerate(self._failures.items()):
            style = self._styles[solver]
            beside = axes.get_yaxis_transform()
            axes.plot(-0.025, row, transform=beside, clip_on=False, **canvas.pen(style))
            for kind, levels in kinds.items():
                shown = canvas.thinned(levels, _MAX_LEVELS_DRAWN)
                rows = [row] * len(shown)
                axes.plot(shown, rows, linestyle="", color=style.colour, **_MARKS[kind])
        axes.set(ylim=(len(self._failures), -1), yticks=[], facecolor="#f4f4f4")
        axes.annotate(
            "no\nanswer",
            (-0.05, 0.5),
            xycoords="axes fraction",
            ha="right",
            va="center",
            fontsize=canvas.SMALL,
        )
        axes.spines[:].set_visible(False)
        axes.tick_params(bottom=False)


def draw_curve(
    axes: Axes,
    solver: str,
    levels: Mapping[Any, Sequence[InstanceRuns]],
    style: Style,
    measure: Measure,
) -> None:
    """Draw one solver's medians, with bars over their quartiles. A NaN breaks a line."""
    points, bar_levels, bar_ends = [], [], []
    for level, instances in canvas.thinned(list(levels.items()), _MAX_LEVELS_DRAWN):
        values = [measure.of(run) for run in runs_of(solver, instances)]
        if not values:
            continue
        low, median, high = (quantile(values, share) for share in (0.25, 0.5, 0.75))
        if math.isinf(median):
            points.append((level, math.nan))
            continue
        points.append((level, median))
        if len(values) > 1 and style is not FAINT:
            highest_answered = max(filter(math.isfinite, values))
            bar_levels += [level, level, math.nan]
            bar_ends += [low, min(high, highest_answered), math.nan]
    axes.plot(bar_levels, bar_ends, color=style.colour, linewidth=1, alpha=0.7)
    if points:
        axes.plot(*zip(*points, strict=True), **canvas.pen(style))


def whole_number_axis(axes: Axes, title: str, values: Sequence[float]) -> None:
    margin = (max(values) - min(values)) / 25
    axes.set(xlim=(min(values) - margin, max(values) + margin), xlabel=title)
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.0f}")
