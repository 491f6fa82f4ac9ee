"""Pictures of boards, as games and chess sites draw them. None of this uses the product."""

from dataclasses import dataclass
from io import BytesIO
from itertools import product
from pathlib import Path
from random import Random

import matplotlib
from PIL import Image, ImageDraw, ImageFont

FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
PASTEL = (
    *("#b8a0e0", "#ffc890", "#98c0ff", "#b0e0a0", "#e0e0e0", "#ff7860"),
    *("#e8f088", "#b8b0a0", "#e0a0c0", "#a0d0d8", "#60f0e8", "#c89858"),
)
DEEP = (
    *("#5a3d8a", "#8a5a20", "#24508f", "#2f6b35", "#55585e", "#962f28"),
    *("#77801e", "#4d3b2a", "#8c3563", "#1f6a70", "#20284f", "#a08060"),
)
_FINE = 2
"""Drawn this much larger and then shrunk, for smooth edges."""
_CROWNS = {
    "crown": [(28, 63), (24, 37), (39, 49), (50, 29), (61, 49), (76, 37), (72, 63)],
    "peaked crown": [  # As the emoji, whose middle point is the highest by far.
        *((28, 70), (18, 38), (32, 50), (34, 35), (43, 48), (50, 22)),
        *((57, 48), (66, 35), (68, 50), (82, 38), (72, 70)),
    ],
    "tall crown": [
        *((25, 72), (14, 25), (32, 52), (32, 18), (44, 48), (50, 14)),
        *((56, 48), (68, 18), (68, 52), (86, 25), (75, 72)),
    ],
}


@dataclass(frozen=True)
class Style:
    colours: tuple[str, ...] = PASTEL
    page: str = "white"
    ink: str = "black"
    line: str = "#404040"
    thin: float = 0.02
    thick: float = 0.07
    """The widths of lines, as shares of a square."""


LIGHT = Style()
DARK = Style(DEEP, page="#1b1f23", ink="#f0f0f0", line="#0c0c0c")
THIN = Style(thick=0.02, line="#707070")
HEAVY = Style(thin=0.04, thick=0.14, line="black")
TILES = Style(thin=0.1, thick=0.1, line="white")


def random_regions(n, seed=0):
    """Connected regions as rows of letters, which first appear in the order of the alphabet."""
    random = Random(seed)
    squares = list(product(range(n), repeat=2))
    owner = {square: index for index, square in enumerate(random.sample(squares, n))}
    while len(owner) < n * n:
        row, column = random.choice(list(owner))
        down, across = random.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        if (row + down, column + across) in squares:
            owner.setdefault((row + down, column + across), owner[row, column])
    order = list(dict.fromkeys(owner[square] for square in squares))
    return ["".join(chr(65 + order.index(owner[r, c])) for c in range(n)) for r in range(n)]


def regions_board(regions, marks=None, style=LIGHT, side=50, painted=None):
    """`marks` has a mark's name or a character for a square, and `painted` another colour."""
    n, side = len(regions), side * _FINE
    image = Image.new("RGB", ((n + 1) * side,) * 2, style.page)
    draw = ImageDraw.Draw(image)
    for row, column in product(range(n), repeat=2):
        x, y = (column + 0.5) * side, (row + 0.5) * side
        colour = (painted or {}).get((row, column), style.colours[ord(regions[row][column]) - 65])
        draw.rectangle((x, y, x + side, y + side), colour)
    for line, along in product(range(n + 1), range(n)):
        start, end, at = (along + 0.5) * side, (along + 1.5) * side, (line + 0.5) * side
        for is_level in True, False:
            grid = regions if is_level else list(zip(*regions, strict=True))
            is_border = line in (0, n) or grid[line - 1][along] != grid[line][along]
            width = round(side * (style.thick if is_border else style.thin))
            ends = (start, at, end, at) if is_level else (at, start, at, end)
            draw.line(ends, style.line, width)
    _draw_marks(draw, marks or {}, side, style.ink)
    return image.reduce(_FINE)


def chess_board(
    n, marks=None, colours=("#f0d9b5", "#b58863"), names=None, side=50, painted=None, labels=None
):
    """`names` puts coordinates "inside" the squares or "outside" the board.

    `labels` has those of the files from the left, and those of the ranks from the top.
    """
    files, ranks = labels or ([chr(97 + index) for index in range(n)], range(n, 0, -1))
    side *= _FINE
    image = Image.new("RGB", ((n + 1) * side,) * 2, "white")
    draw = ImageDraw.Draw(image)
    for row, column in product(range(n), repeat=2):
        x, y = (column + 0.5) * side, (row + 0.5) * side
        colour = (painted or {}).get((row, column), colours[(row + column) % 2])
        draw.rectangle((x, y, x + side - 1, y + side - 1), colour)
    if names:
        font = ImageFont.truetype(FONT, side // 5)
        rank_x, file_y, shift = (0.62, n + 0.36, 0.36) if names == "inside" else (0.25, n + 0.75, 0)
        for index in range(n):
            rank_at = rank_x * side, (index + 1 - shift) * side
            file_at = (index + 1 + shift) * side, file_y * side
            draw.text(rank_at, str(ranks[index]), "#403020", font, "mm")
            draw.text(file_at, files[index], "#403020", font, "mm")
    _draw_marks(draw, marks or {}, side, "black")
    return image.reduce(_FINE)


def _draw_marks(draw, marks, side, ink):
    for (row, column), mark in marks.items():
        _draw_mark(draw, mark, (column + 0.5) * side, (row + 0.5) * side, side, ink)


def _draw_mark(draw, mark, x, y, side, ink):
    def at(*points):
        return [(x + across * side / 100, y + down * side / 100) for across, down in points]

    if mark.removeprefix("gold ") in _CROWNS:
        outline = _CROWNS[mark.removeprefix("gold ")]
        left, foot = outline[0]
        fill, edge = ("#f5b800", "#a06800") if mark.startswith("gold") else (ink, ink)
        draw.polygon(at(*outline), fill, edge, side // 40)
        draw.rectangle(at((left, foot + 4), (100 - left, foot + 10)), fill, edge, side // 40)
    elif mark in ("cross", "large cross"):
        low, high = (41, 59) if mark == "cross" else (25, 75)
        draw.line(at((low, low), (high, high)), ink, side // 25)
        draw.line(at((low, high), (high, low)), ink, side // 25)
    else:
        font = ImageFont.truetype(FONT, side * 0.95 if mark in "♔♕♖♗♘♙♚♛♜♝♞♟" else side * 0.6)
        if mark in "♔♕♖♗♘♙":  # A white piece is an outline over the black one's shape.
            draw.text(at((50, 50))[0], chr(ord(mark) + 6), "white", font, "mm")
        draw.text(at((50, 50))[0], mark, ink, font, "mm")


def on_a_screen(board, size=(1170, 2532), page="white", width=1100):
    """With a title, buttons as large as the squares, and lines of text."""
    screen = Image.new("RGB", size, page)
    draw, font = ImageDraw.Draw(screen), ImageFont.truetype(FONT, 36)
    left, top = (size[0] - width) // 2, (size[1] - width) // 3
    draw.rectangle((0, 0, size[0], top // 2), "#0a66c2")
    draw.text((30, top // 4), "9:41    Puzzle 214    0:37", "white", font, "lm")
    screen.paste(board.resize((width, width), Image.Resampling.LANCZOS), (left, top))
    side, y = width // 10, top + width
    for index in range(3):
        x = left + side * (1 + 1.2 * index)
        draw.rounded_rectangle((x, y, x + side, y + side), side // 6, "#8090a0")
    for line in range(6):
        words = "Tap once for a cross, and twice for a queen."
        draw.text((left, y + 1.5 * side + 50 * line), words, "#808080", font)
    return screen


def scaled(image, factor):
    size = round(image.width * factor), round(image.height * factor)
    return image.resize(size, Image.Resampling.BICUBIC)


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **({"compress_level": 1} | options))
    return file.getvalue()
