"""Figures of a phase transition: the share of solvable puzzles, and what they cost."""

import math
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from queenslab.core.answers import Status
from queenslab.reporting.figures import canvas
from queenslab.reporting.figures.levels import MeasurePanels, draw_curve, whole_number_axis
from queenslab.reporting.figures.styles import Style, styles_for
from queenslab.reporting.scores.groups import Group, runs_of
from queenslab.reporting.scores.measures import Measure, main_counter
from queenslab.reporting.scores.ranking import ranking
from queenslab.reporting.scores.statistics import wilson_interval
from queenslab.reporting.scores.transitions import ConstraintSweep

_CONSTRAINTS = {
    "completion": "given queens",
    "blocked": "blocked squares",
    "diagonals": "excluded diagonals",
}
_MEASURED: dict[str, Any] = {"color": "black", "linestyle": "-", "linewidth": 1}
_PUBLISHED: dict[str, Any] = {"color": "black", "linestyle": ":", "linewidth": 2}
_UNDECIDED: dict[str, Any] = {"color": canvas.GREY, "marker": "1", "linestyle": "", "markersize": 8}


class _HalfwayLine(NamedTuple):
    name: str
    level: float
    look: dict[str, Any]


def phase_transition(sweep: ConstraintSweep, styles: Mapping[str, Style]) -> Figure:
    """From the top: the share that is solvable, the measure, and any counters of the search."""
    measured = MeasurePanels(sweep.group, sweep.levels, styles)
    lines = _halfway_lines(sweep)
    counters = _main_counters(sweep.group) if sweep.group.measure.is_time else {}
    keys = measured.legend_keys() | {line.name: line.look for line in lines}
    if any(tally[Status.UNKNOWN] for tally in sweep.tallies):
        keys["share undecided"] = _UNDECIDED
    heights = [1.5, *measured.heights(1.9)]
    if counters:
        heights.append(1.9)
    figure, panels = canvas.panels(heights, keys)

    shares_panel, *measure_panels = panels
    counters_panel = measure_panels.pop() if counters else None
    _draw_shares(shares_panel, sweep)
    measured.draw(measure_panels)
    crossed = [shares_panel, measure_panels[-1]]
    if counters_panel is not None:
        _draw_counters(counters_panel, sweep, counters, styles)
        crossed.append(counters_panel)
    for line in lines:
        for axes in crossed:
            axes.axvline(line.level, **line.look)
    shown = [*sweep.levels, *(line.level for line in lines)]
    whole_number_axis(panels[-1], _constraints(sweep), shown)
    return figure


def transitions_by_size(sweeps: Sequence[ConstraintSweep]) -> Figure:
    """A curve for each size, against constraints over n. Below is what the best solver needed."""
    # The zeros make the names sort as the sizes do.
    styles = styles_for(f"n={sweep.n:09}" for sweep in sweeps)
    looks = {sweep.n: styles[f"n={sweep.n:09}"] for sweep in sweeps}
    keys = canvas.model_keys({f"n={n:,}": style for n, style in looks.items()})
    measure = sweeps[0].group.measure
    solver = _best_at_every_size(sweeps)
    figure, panels = canvas.panels([2.0] if solver is None else [2.0, 2.0], keys)
    for sweep in sweeps:
        levels = {level / sweep.n: instances for level, instances in sweep.levels.items()}
        shares = [_share_solvable(tally) for tally in sweep.tallies]
        panels[0].plot(list(levels), shares, **canvas.pen(looks[sweep.n]))
        if solver is not None:
            draw_curve(panels[1], solver, levels, looks[sweep.n], measure)
    _share_axis(panels[0])
    if solver is not None:
        title = f"{measure.noun} of {canvas.label(solver, 20)}"
        canvas.measure_axis(panels[1], "y", measure, title)
    panels[-1].set_xlabel(f"{_constraints(sweeps[0])} over n")
    return figure


def _best_at_every_size(sweeps: Sequence[ConstraintSweep]) -> str | None:
    """Of the solvers that are ranked at every size, the best in the first size's group."""
    group = sweeps[0].group
    for score in ranking(group.ranked, group.scored):
        if all(score.solver in sweep.group.ranked for sweep in sweeps):
            return score.solver
    return None


def _halfway_lines(sweep: ConstraintSweep) -> list[_HalfwayLine]:
    lines = []
    if math.isfinite(sweep.halfway):
        lines.append(_HalfwayLine("measured halfway", sweep.halfway, _MEASURED))
    if sweep.published is not None and math.isfinite(sweep.published):
        lines.append(_HalfwayLine("published halfway", sweep.published, _PUBLISHED))
    return lines


def _constraints(sweep: ConstraintSweep) -> str:
    puzzle = sweep.instances[0].puzzle
    family = "diagonals" if "diagonals" in puzzle.parameters else puzzle.family
    return _CONSTRAINTS.get(family, "constraints")


def _main_counters(group: Group) -> dict[str, Measure]:
    found = {name: main_counter(runs_of(name, group.instances)) for name in group.ranked}
    return {name: counter for name, counter in found.items() if counter}


def _draw_counters(
    axes: Axes, sweep: ConstraintSweep, counters: Mapping[str, Measure], styles: Mapping[str, Style]
) -> None:
    for solver, counter in counters.items():
        draw_curve(axes, solver, sweep.levels, styles[solver], counter)
    names = sorted({counter.name for counter in counters.values()})
    canvas.measure_axis(axes, "y", Measure(names[0]), " or ".join(names))
    axes.set_ylabel(textwrap.fill(axes.get_ylabel(), 22))


def _share_solvable(tally: Counter[Status]) -> float:
    """The share among the decided puzzles. With none it is NaN, which breaks a line."""
    decided = tally.total() - tally[Status.UNKNOWN]
    return tally[Status.SOLVED] / decided if decided else math.nan


def _draw_shares(axes: Axes, sweep: ConstraintSweep) -> None:
    decided, undecided = [], []
    for level, tally in canvas.thinned(list(zip(sweep.levels, sweep.tallies, strict=True))):
        solvable, unknown, total = tally[Status.SOLVED], tally[Status.UNKNOWN], tally.total()
        if unknown:
            undecided.append((level, unknown / total))
        if unknown < total:
            low = wilson_interval(solvable, total)[0]
            high = wilson_interval(solvable + unknown, total)[1]
            decided.append((level, _share_solvable(tally), low, high))
    if decided:
        levels, shares, lows, highs = zip(*decided, strict=True)
        axes.fill_between(levels, lows, highs, color="#d4d4d4", linewidth=0)
        axes.plot(levels, shares, color="black", marker="o", markersize=4)
    if undecided:
        axes.plot(*zip(*undecided, strict=True), **_UNDECIDED)
    _share_axis(axes)


def _share_axis(axes: Axes) -> None:
    axes.set(ylim=(-0.05, 1.05), yticks=[0, 0.5, 1], ylabel="share solvable")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
