"""The colour in which each region is shown: in SVG, in a terminal and on the page."""

import re
import unicodedata
from collections import Counter, defaultdict
from itertools import pairwise
from math import dist

from queenslab.core.names import FILE_LETTERS
from queenslab.core.puzzle import COLOUR_CODE, Puzzle
from queenslab.core.rules import region_labels

LETTERS = FILE_LETTERS.upper() + FILE_LETTERS
"""Labels for regions that come without any."""
REGION_COLOURS = (
    *("#99ddff", "#ffaabb", "#eedd88", "#44bb99", "#ee8866", "#77aadd", "#bbcc33", "#dddddd"),
    *("#aaaa00", "#ccbbee", "#ffffff", "#cceecc", "#ee77dd", "#88ff99", "#9988ff", "#77aa55"),
    *("#ff6699", "#ffaa44", "#aa9977", "#33ffff", "#3399ff", "#33ffcc", "#77aaaa", "#ffccaa"),
    *("#bb9944", "#ffaaee", "#ccffaa", "#33bb66", "#ff6666", "#bb88aa", "#33ccdd", "#aaffff"),
)
"""The first nine are Paul Tol's light scheme, which is made for colour-blind readers. From the
thirteenth on, each is the light colour that is farthest in CIELAB from those before it."""
_NAMED = {
    "red": "#f4645c",
    "orange": "#ffa94d",
    "yellow": "#ffe45c",
    "lime": "#c4ee5c",
    "green": "#6cc86c",
    "teal": "#4cb8b0",
    "cyan": "#7ce8f0",
    "blue": "#64a4f4",
    "purple": "#b484e4",
    "violet": "#d4a4f4",
    "magenta": "#f474e4",
    "pink": "#ffb4d0",
    "brown": "#b4845c",
    "beige": "#e8d8b4",
    "white": "#ffffff",
    "grey": "#c4c4c4",
    "gray": "#c4c4c4",
    "black": "#000000",
}
_DARKEST = 120
"""The least brightness, of 255, on which black queens and labels can be read."""


def region_colours(puzzle: Puzzle) -> dict[str, str]:
    """Each region's own colour if it has one, or else one that differs from its neighbours'."""
    labels = region_labels(puzzle)
    given = dict(puzzle.colours)
    colours: dict[str, str] = {}
    for label in labels:
        own = given.get(label) or _colour_named_by(label)
        if own and legible(own) not in colours.values():
            colours[label] = legible(own)
    if not colours and len(labels) <= 12:  # These are all far apart.
        return dict(zip(labels, REGION_COLOURS, strict=False))
    neighbours = _neighbours(puzzle)
    uses = Counter(colours.values())
    for label in labels:
        if label not in colours:
            beside = {colours[other] for other in neighbours[label] if other in colours}
            colours[label] = _best_beside(beside, REGION_COLOURS[: len(labels)], uses)
            uses[colours[label]] += 1
    return colours


def chequer_colours(puzzle: Puzzle) -> tuple[str, str] | None:
    """Those of the light and the dark squares, if it has its own and both can be drawn on."""
    given = dict(puzzle.colours)
    if puzzle.regions or not given.keys() >= {"light", "dark"}:
        return None
    light, dark = legible(given["light"]), legible(given["dark"])
    return (light, dark) if dist(_rgb(light), _rgb(dark)) > 20 else None


def legible(colour: str) -> str:
    """The colour, mixed with as much white as black ink needs."""
    channels = red, green, blue = _rgb(colour)
    brightness = 0.299 * red + 0.587 * green + 0.114 * blue
    if brightness >= _DARKEST:
        return colour.lower()
    white = (_DARKEST - brightness) / (255 - brightness)
    return "#" + bytes(round(channel + white * (255 - channel)) for channel in channels).hex()


def _colour_named_by(label: str) -> str | None:
    """As by #ff0000, by the word red, or by an emoji whose name is LARGE RED SQUARE."""
    if re.fullmatch(COLOUR_CODE, label):
        return label
    name = unicodedata.name(label, "") if len(label) == 1 else label
    return next((_NAMED[word] for word in name.lower().split() if word in _NAMED), None)


def _neighbours(puzzle: Puzzle) -> dict[str, set[str]]:
    neighbours = defaultdict(set)
    for line in *puzzle.regions, *zip(*puzzle.regions, strict=True):
        for one, other in pairwise(line):
            neighbours[one].add(other)
            neighbours[other].add(one)
    return neighbours


def _best_beside(beside: set[str], choices: tuple[str, ...], uses: Counter[str]) -> str:
    """One that no neighbour has; of those the least used; of those the least like a neighbour."""

    def merit(colour: str) -> tuple[bool, int, float]:
        gaps = (dist(_rgb(colour), _rgb(other)) for other in beside)
        return colour not in beside, -uses[colour], min(gaps, default=0)

    return max(choices, key=merit)


def _rgb(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])
