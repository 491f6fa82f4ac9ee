"""One look for each model, in every figure and table."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from queenslab.runners.loading.spec import MODELS

# M. A. Petroff's ten colours for readers with colour-vision deficiencies (arXiv:2107.02270).
_COLOURS = (
    *("#3f90da", "#ffa90e", "#bd1f01", "#832db6", "#94a4a2"),
    *("#a96b59", "#e76300", "#b9ac70", "#717581", "#92dadd"),
)
_MARKERS = ("o", "s", "^", "D", "v", "p", "<", "h", ">", "*", "d")
_LINES = ("-", "--", "-.")
_SHADE = 0.75
_MAX_HIGHLIGHTED = 6


@dataclass(frozen=True)
class Style:
    colour: str
    marker: str
    line: str


NEUTRAL = Style("#000000", "", ":")
FAINT = Style("#dddddd", "", "-")


def styles_for(solvers: Iterable[str]) -> dict[str, Style]:
    """A built-in model looks the same in every report. The rest take the looks left over."""
    names = sorted(solvers)
    slots = {name: slot for slot, name in enumerate(MODELS) if name in names}
    taken = set(slots.values())
    free = (slot for slot in count() if slot not in taken)
    for name in names:
        if name not in slots:
            slots[name] = next(free)
    return {name: _style(slots[name]) for name in names}


def highlights(styles: Mapping[str, Style], solvers: Sequence[str]) -> list[dict[str, Style]]:
    """The styles for each copy of a figure.

    With more solvers than colours, each copy highlights a few and draws the rest faintly.
    """
    if len(solvers) <= len(_COLOURS):
        return [dict(styles)]
    places = {name: place for place, name in enumerate(MODELS)}  # The four approaches together.
    solvers = sorted(solvers, key=lambda name: (places.get(name, len(places)), name))
    copies = math.ceil(len(solvers) / _MAX_HIGHLIGHTED)
    size = math.ceil(len(solvers) / copies)
    return [
        dict(styles) | dict.fromkeys([*solvers[:start], *solvers[start + size :]], FAINT)
        for start in range(0, len(solvers), size)
    ]


def _style(slot: int) -> Style:
    """Past ten models the colours return darker, with another line and other markers."""
    lap, place = divmod(slot, len(_COLOURS))
    darkness = lap % len(_LINES)
    channels = bytes.fromhex(_COLOURS[place].removeprefix("#"))
    colour = bytes(round(channel * _SHADE**darkness) for channel in channels)
    return Style(f"#{colour.hex()}", _MARKERS[slot % len(_MARKERS)], _LINES[darkness])
