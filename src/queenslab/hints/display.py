"""How answers look. Each lists its sentences and diagrams once, for text, SVG and HTML alike."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from itertools import product

from queenslab._util.codec import Plain
from queenslab.core.names import names_base
from queenslab.core.puzzle import Puzzle, Solution, Square
from queenslab.core.rules import Rules
from queenslab.notations import Format, draw_svg, format_board

MAX_SHOWN_SIZE = 100
"""Larger boards are drawn only on request, as a picture file."""
CROSS = "\N{MIDDLE DOT}"
"""In a picture, a square that was ruled out before."""
_TEXT_MARKS = (
    ("m", "your move"),
    ("M", "take back"),
    ("~", "your cross"),
    ("X", "wrong cross"),
    ("-", "attacked"),
)


@dataclass(frozen=True)
class Diagram:
    puzzle: Puzzle
    title: str
    solution: Solution | None = None
    marks: Mapping[Square, str] = field(default_factory=dict)
    highlight: Sequence[Square] = ()
    shades: Mapping[Square, float] = field(default_factory=dict)
    text_marks: Mapping[Square, str] = field(default_factory=dict)
    """Stand in for the highlight, which text cannot show."""
    key: str = ""
    """What the marks mean."""
    text_key: str = ""
    """In text, it stands in for `key`."""
    moves: Sequence[Square] = ()
    """A player's queens. Those that are highlighted are to be taken back."""
    attackers: Sequence[Square] = ()
    """The queens whose attacks are shown."""
    crosses: Sequence[Square] = ()
    """A player's. Those that are highlighted are wrong."""

    def text(self, style: Format | None = None) -> str:
        is_small = self.puzzle.n <= MAX_SHOWN_SIZE
        if self.solution is not None:
            if style is None:
                style = Format.BOARD if is_small else Format.LIST
            plain = replace(self.puzzle, regions=())  # The main diagram has them.
            board = format_board(plain, self.solution, style, base=names_base.get())
            return f"{self.title}\n{board}"
        if not is_small:
            return self.title
        marks = dict.fromkeys(self.attacked(), "-") | {**self.marks, **self.text_marks}
        marks |= {cross: "X" if cross in self.highlight else "~" for cross in self.crosses}
        marks |= {move: "M" if move in self.highlight else "m" for move in self.moves}
        keys = [f"{mark} {meaning}" for mark, meaning in _TEXT_MARKS if mark in marks.values()]
        key = ", ".join(filter(None, [self.text_key or self.key, *keys]))
        return "\n".join(filter(None, [self.title, format_board(self.puzzle, marks=marks), key]))

    def attacked(self) -> list[Square]:
        n = self.puzzle.n
        if not self.attackers or n > MAX_SHOWN_SIZE:
            return []
        rules = Rules(self.puzzle)
        lines = rules.lines(list(product(range(n), range(n))))
        attacked: set[Square] = set()
        for queen in self.attackers:
            for line in rules.lines_through(queen):
                attacked.update(lines[line])
        taken = {*self.puzzle.queens, *self.moves, *self.crosses, *rules.closed_squares()}
        return sorted(attacked - taken)

    def svg(self) -> str:
        return draw_svg(
            self.puzzle,
            self.solution,
            marks=dict.fromkeys(self.crosses, CROSS) | dict(self.marks),
            highlight=self.highlight,
            shades=self.shades,
            moves=self.moves,
            attacked=self.attacked(),
            title=f"{self.title} ({self.key})" if self.key else self.title,
        )


class Displayed(Plain):
    """Gives an answer its text, its picture, and its look in a notebook."""

    def _parts(self) -> Iterator[Diagram | str]:
        """The main diagram, and then whatever else there is to say."""
        raise NotImplementedError

    def to_text(self, style: Format | None = None) -> str:
        """The answer as the command line prints it. `style` is for whole solutions."""
        parts = self._parts()
        return "\n".join(part if isinstance(part, str) else part.text(style) for part in parts)

    def to_svg(self) -> str:
        """The marked board as an SVG picture."""
        return self._diagram().svg()

    def _diagram(self) -> Diagram:
        return next(part for part in self._parts() if isinstance(part, Diagram))

    def _repr_svg_(self) -> str | None:
        return self.to_svg() if self._diagram().puzzle.n <= MAX_SHOWN_SIZE else None

    def _repr_html_(self) -> str:
        return f"<div>{''.join(map(_as_html, self._parts()))}</div>"


def _as_html(part: Diagram | str) -> str:
    if isinstance(part, Diagram) and part.puzzle.n <= MAX_SHOWN_SIZE:
        return part.svg()
    words = escape(part if isinstance(part, str) else part.title)
    return f'<p style="white-space: pre-wrap">{words}</p>'
