"""Boards as pictures: self-contained SVG, with no ids or styles that could clash on a page."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from queenslab._util.text import picture
from queenslab.core.answers import Result
from queenslab.core.puzzle import CLASSIC, Puzzle, Solution, Square
from queenslab.notations.palette import chequer_colours, region_colours
from queenslab.notations.writer import edge_labels, require_drawable, require_whole

_CELL = 40
_LIGHT, _DARK, _PALE = "#f4ecdc", "#cdb794", "#fbf8f1"
_INK, _FOUND, _BLOCKED = "#23272f", "#1766b5", "#69707d"
_EXCLUDED, _HIGHLIGHT, _HEAT = "#b5382e", "#e0401f", "#ee7420"
_FOUND_INSIDE = "#8fc1f2"
_MAX_NOTEBOOK_SIZE = 100
PALETTE = {
    "light": _LIGHT,
    "dark": _DARK,
    "given": _INK,
    "found": _FOUND,
    "found-inside": _FOUND_INSIDE,
    "blocked": _BLOCKED,
}
"""For pages that draw boards of their own, with `CROWN` on a square of 40 units."""
_MAX_CROWNS = 100
"""On larger boards a crown would be a smudge, so queens are discs."""
_MAX_LABELS = 32
_WHOLE_SQUARE = "h40v40h-40z"
_INSET_SQUARE = "m2 2h36v36h-36z"
"""Path data, from a square's top left corner."""


def _disc(x: float, y: float, radius: float) -> str:
    """A circle as path data, from the current origin and back to it."""
    arc = f"a{radius:g} {radius:g} 0 1 1"
    circle = f"{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0z"
    return f"m{x - radius:g} {y:g}{circle}m{radius - x:g} {-y:g}"


_PEARLS = ((6.5, 13), (13, 8.8), (20, 7), (27, 8.8), (33.5, 13))
CROWN = (
    "".join(_disc(x, y, 2.3) for x, y in _PEARLS)
    + "m11 29l-4.2 -14l7.2 7.5l-0.8 -11.6l4.8 10.3l2 -12l2 12l4.8 -10.3l-0.8 11.6l7.2 -7.5"
    + "l-4.2 14zm0 1.8h18l1.8 4h-21.6z"
)


def draw_svg(
    puzzle: Puzzle,
    solution: Solution | None = None,
    *,
    marks: Mapping[Square, str] | None = None,
    highlight: Iterable[Square] = (),
    shades: Mapping[Square, float] | None = None,
    title: str | None = None,
    moves: Iterable[Square] = (),
    attacked: Iterable[Square] = (),
) -> str:
    """The board as an SVG element. Given queens are black, and the solution's others blue.

    `marks` writes short texts on squares, `highlight` outlines squares, and `shades` colours
    them from 0 (plain) to 1 (hottest). `moves` are more blue queens, and `attacked` squares are
    tinted.
    """
    n = puzzle.n
    require_drawable(n)
    require_whole(solution, n)
    # Passing squares through Puzzle refuses any that are off the board.
    found = set(Puzzle(n, moves if solution is None else enumerate(solution)).queens)
    outlined = Puzzle(n, highlight).queens
    tinted = Puzzle(n, attacked).queens
    Puzzle(n, [*(marks or {}), *(shades or {})])
    side = n * _CELL
    font = max(13, side // 45)
    margin = 2 * font + (font if n > 100 else 0)
    parts = [
        *_opening(side, font, margin, _with_rules(title, puzzle), puzzle.describe()),
        *_board(puzzle, is_shaded=bool(shades)),
        *_region_outlines(puzzle.regions),
        *(_shade(square, shade) for square, shade in (shades or {}).items() if shade > 0),
        _path(tinted, _WHOLE_SQUARE, f'fill="{_EXCLUDED}" fill-opacity="0.22"'),
        _path(tinted, "m17 17l6 6m0 -6l-6 6", f'stroke="{_EXCLUDED}" stroke-opacity="0.7"'),
        _path(puzzle.blocks, _INSET_SQUARE, f'fill="{_BLOCKED}"'),
        _path(puzzle.blocks, "m14 14l12 12m0 -12l-12 12", 'stroke="#b9bec7" stroke-width="2"'),
        _diagonals(puzzle),
        f'<rect width="{side}" height="{side}" fill="none" stroke="{_INK}"'
        f' stroke-width="{font / 9:.1f}"/>',
        _path(
            outlined,
            _INSET_SQUARE,
            f'fill="{_HIGHLIGHT}" fill-opacity="0.2" stroke="{_HIGHLIGHT}" stroke-width="3"',
        ),
        _queens(sorted(found - set(puzzle.queens)), n, "found"),
        _queens(puzzle.queens, n, "given"),
        *_marks(marks or {}, {*found, *puzzle.queens, *puzzle.blocks}),
        *_corner_notes(puzzle),
        *_labels(n, font, margin),
        "</svg>",
    ]
    return "\n".join(filter(None, parts))


def _opening(side: int, font: int, margin: int, title: str | None, summary: str) -> Iterator[str]:
    """The svg tag, the paper and the title. The board's top left corner is the origin."""
    heading = textwrap.wrap(title or "", max(16, int((side + margin) / font / 0.66)))
    top = margin // 2 + len(heading) * font * 3 // 2
    width = max(side + 2 * margin, 13 * font if heading else 0)
    height = top + side + margin
    left = (side - width) // 2
    scale = min(1.25, 760 / width)
    label = _escaped(title or summary)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{label}"'
        f' width="{width * scale:.0f}" height="{height * scale:.0f}"'
        f' viewBox="{left} {-top} {width} {height}" text-anchor="middle"'
        f' font-family="system-ui, Helvetica, Arial, sans-serif"><title>{label}</title>'
    )
    yield f'<rect x="{left}" y="{-top}" width="{width}" height="{height}" fill="#fff"/>'
    for index, line in enumerate(heading):
        yield _text(side / 2, font * (1.5 * index + 1.1) - top, line, font * 1.1, _INK, bold=True)


def _board(puzzle: Puzzle, is_shaded: bool) -> Iterator[str]:
    """A chequer, coloured regions, or one pale colour where shades or tiny queens must show."""
    n, side = puzzle.n, puzzle.n * _CELL
    if not (is_shaded or puzzle.regions or n > _MAX_CROWNS):
        light, dark = chequer_colours(puzzle) or (_LIGHT, _DARK)
        # Where a dark row's stripe crosses a dark column's they cancel, leaving a1 dark.
        stripes = [f"M{i * _CELL} 0h{_CELL}v{side}h-{_CELL}z" for i in range(0, n, 2)]
        stripes += [f"M0 {i * _CELL}h{side}v{_CELL}h-{side}z" for i in range(n % 2, n, 2)]
        yield f'<rect width="{side}" height="{side}" fill="{light}"/>'
        yield f'<path d="{"".join(stripes)}" fill="{dark}" fill-rule="evenodd"/>'
        return
    yield f'<rect width="{side}" height="{side}" fill="{_PALE}"/>'
    if puzzle.regions and not is_shaded:
        squares = defaultdict(list)
        for row, column in product(range(n), repeat=2):
            squares[puzzle.regions[row][column]].append((row, column))
        for label, colour in region_colours(puzzle).items():
            yield _path(squares[label], _WHOLE_SQUARE, f'fill="{colour}"')
    if n <= _MAX_CROWNS:
        # Ink that shows the colour through is darker than any square, in a grey print too.
        lines = "".join(f"M{i} 0v{side}M0 {i}h{side}" for i in range(_CELL, side, _CELL))
        yield f'<path d="{lines}" stroke="{_INK}" stroke-opacity="0.5" stroke-width="0.7"/>'


def _with_rules(title: str | None, puzzle: Puzzle) -> str | None:
    """The title, with the rules that the board cannot show."""
    said = [title] if title else []
    if puzzle.rules != CLASSIC and puzzle.rules not in (title or ""):
        said.append(puzzle.rules)
    if "groups" in puzzle.rules_needed:
        said.append("group ≤k has at most one queen, =k exactly one")
    return "; ".join(said) or None


def _region_outlines(grid: tuple[tuple[str, ...], ...]) -> Iterator[str]:
    """With these and the labels, nothing rests on telling colours apart."""
    squares = list(product(range(len(grid)), repeat=2))
    style = f'stroke="{_INK}" stroke-width="2.4" stroke-linecap="square"'
    yield _path([(r, c) for r, c in squares if r and grid[r][c] != grid[r - 1][c]], "h40", style)
    yield _path([(r, c) for r, c in squares if c and grid[r][c] != grid[r][c - 1]], "v40", style)


def _corner_notes(puzzle: Puzzle) -> Iterator[str]:
    """At a square's top, its region and its groups. At its foot, its weight."""
    tags = defaultdict(list)
    for row, labels in enumerate(puzzle.regions):
        for column, label in enumerate(labels):
            tags[row, column].append(label)
    for sign, groups in ("≤", puzzle.at_most_one), ("=", puzzle.exactly_one):
        for number, group in enumerate(groups, 1):
            for square in group:
                tags[square].append(f"{sign}{number}")
    for square, words in tags.items():
        yield _corner_note(square, " ".join(words), down=6)
    if puzzle.n <= _MAX_CROWNS:
        for row, weights in enumerate(puzzle.weights):
            for column, weight in enumerate(weights):
                yield _corner_note((row, column), str(weight), down=35)


def _corner_note(square: Square, note: str, down: int) -> str:
    row, column = square
    size = min(8, 60 / len(note))
    x = column * _CELL + 3 + 0.3 * size * len(note)
    return _text(x, row * _CELL + down, note, size, _INK)


def _shade(square: Square, shade: float) -> str:
    return _path([square], _WHOLE_SQUARE, f'fill="{_HEAT}" fill-opacity="{min(shade, 1):.3f}"')


def _diagonals(puzzle: Puzzle) -> str:
    n = puzzle.n
    lines = []
    for total in puzzle.sums:
        row, length = max(0, total - n + 1), (n - abs(total - n + 1)) * _CELL
        lines.append(f"M{(total - row + 1) * _CELL} {row * _CELL}l-{length} {length}")
    for difference in puzzle.differences:
        row, length = max(0, difference), (n - abs(difference)) * _CELL
        lines.append(f"M{(row - difference) * _CELL} {row * _CELL}l{length} {length}")
    style = f'stroke="{_EXCLUDED}" stroke-width="2.5" stroke-opacity="0.8"'
    return f'<path d="{"".join(lines)}" {style}/>' if lines else ""


def _queens(squares: Iterable[Square], n: int, kind: str) -> str:
    colour = _INK if kind == "given" else _FOUND
    if n > _MAX_CROWNS:
        return _path(squares, _disc(20, 20, max(18, n // 8)), f'class="{kind}" fill="{colour}"')
    # A found queen is also lighter inside, so that the two differ in a grey print.
    fill = _INK if kind == "given" else _FOUND_INSIDE
    style = f'class="{kind}" fill="{fill}" stroke="{colour}" stroke-linejoin="round"'
    return _path(squares, CROWN, f'{style} stroke-width="1.1"')


def _marks(marks: Mapping[Square, str], occupied: set[Square]) -> Iterator[str]:
    for (row, column), mark in marks.items():
        x, y = column * _CELL, row * _CELL
        size = min(18, 56 / max(len(mark), 1))
        if (row, column) in occupied:
            yield _path([(row, column)], _disc(32, 32, 7.5), f'fill="#fff" stroke="{_INK}"')
            yield _text(x + 32, y + 32, mark, min(11, size * 0.4 + 4 / max(len(mark), 1)), _INK)
        else:
            yield _text(x + 20, y + 20, mark, size, _INK, bold=True)


def _labels(n: int, font: int, margin: int) -> Iterator[str]:
    files, ranks = edge_labels(n)
    step = next(step for step in (1, 5, 10, 50, 100) if n <= step * _MAX_LABELS * 0.85)
    for index in range(0, n, step):
        middle = index * _CELL + _CELL / 2
        yield _text(middle, n * _CELL + font, files[index], font, _BLOCKED)
        yield _text(-margin / 2, middle, ranks[index], font, _BLOCKED)


def _path(squares: Iterable[Square], shape: str, attributes: str) -> str:
    data = "".join(f"M{column * _CELL} {row * _CELL}{shape}" for row, column in squares)
    return f'<path d="{data}" {attributes}/>' if data else ""


def _text(x: float, y: float, text: str, size: float, colour: str, bold: bool = False) -> str:
    weight = ' font-weight="600"' if bold else ""
    return (
        f'<text x="{x:g}" y="{y + 0.35 * size:.1f}" font-size="{size:.1f}" fill="{colour}"{weight}>'
        f"{_escaped(text)}</text>"
    )


def _escaped(text: str) -> str:
    """XML has no spelling for control characters and lone surrogates."""
    from html import escape  # Slow to import, and every command loads this file.

    return escape(re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text))


@picture.register(Puzzle)
@picture.register(Result)
def _in_a_notebook(shown: Puzzle | Result) -> str | None:
    if isinstance(shown, Puzzle):
        puzzle, solution = shown, None
    else:
        puzzle, solution = shown.puzzle, shown.solution
    return draw_svg(puzzle, solution) if puzzle.n <= _MAX_NOTEBOOK_SIZE else None
