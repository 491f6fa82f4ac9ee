"""The figure of each puzzle's cost before and after."""

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure

from queenslab.reporting.figures import canvas
from queenslab.reporting.figures.styles import Style
from queenslab.reporting.scores.measures import Measure
from queenslab.reporting.scores.pairing import AFTER, BEFORE, SIDES, PairedModel


def before_and_after(
    models: Mapping[str, PairedModel], measure: Measure, styles: Mapping[str, Style]
) -> Figure:
    keys = {name: pen | {"linestyle": ""} for name, pen in canvas.model_keys(styles).items()}
    figure, (axes,) = canvas.panels([3.8], keys)
    values = []
    for name, style in styles.items():
        model = models[name]
        look: dict[str, Any] = canvas.pen(style) | {"linestyle": "", "alpha": 0.75}
        solved_once = [pair for side in SIDES for pair in model.solved_only(side)]
        for pairs, fill in (model.timed, style.colour), (solved_once, "none"):
            points = sorted([min(x.median(side), x.penalty) for side in SIDES] for x in pairs)
            values += [value for point in points for value in point]
            if points:
                axes.plot(*zip(*canvas.thinned(points), strict=True), markerfacecolor=fill, **look)
    ends = min(values), max(values)
    axes.plot(ends, ends, color=canvas.GREY, linewidth=0.8, zorder=1)
    canvas.measure_axis(axes, "x", measure, f"{measure.noun} {BEFORE}")
    canvas.measure_axis(axes, "y", measure, f"{measure.noun} {AFTER}")
    return figure
