"""Pictures that are read. Each is drawn here from the puzzle that it must give."""

import numpy as np
import pytest
from PIL import Image, ImageColor

from queenslab import Puzzle
from queenslab.notations.pictures import read_picture
from queenslab.notations.pictures.masks import connected_areas
from support import drawings
from support.drawings import chess_board, on_a_screen, random_regions, regions_board, saved, scaled

REGIONS = random_regions(8)
QUEENS = [(0, 0), (3, 4), (7, 2)]
CROSSES = [(0, 7), (3, 5), (4, 4), (7, 0), (7, 7)]
PLAYED = Puzzle(8, QUEENS, regions=REGIONS)


def played(queen="crown", cross="cross", **options):
    marks = dict.fromkeys(QUEENS, queen) | dict.fromkeys(CROSSES, cross)
    return regions_board(REGIONS, marks, **options)


@pytest.mark.parametrize("style", ["LIGHT", "DARK", "THIN", "HEAVY", "TILES"])
@pytest.mark.parametrize(
    ("factor", "kind", "quality"), [(1, "PNG", 0), (0.73, "JPEG", 75), (2.3, "WEBP", 70)]
)
def test_each_style_at_any_scale_and_compressed(style, factor, kind, quality):
    image = scaled(played(style=getattr(drawings, style)), factor)
    assert read_picture(saved(image, kind, quality=quality)) == PLAYED


@pytest.mark.parametrize("n", [4, 7, 12])
def test_sizes_and_the_pictures_own_colours(n):
    regions = random_regions(n, seed=n)
    found = read_picture(saved(regions_board(regions, side=30)))
    assert found == Puzzle(n, regions=regions)
    assert [colour for _, colour in found.colours] == list(drawings.PASTEL[:n])


def test_a_region_in_two_parts_is_one():
    regions = ["ABBAA", "ABBCC", "DDBCC", "DDEEC", "DEEEE"]
    assert read_picture(saved(regions_board(regions))) == Puzzle(5, regions=regions)


@pytest.mark.parametrize(
    ("style", "size", "width"),
    [
        (drawings.LIGHT, (1170, 2532), 1100),
        (drawings.DARK, (720, 1600), 700),
        (drawings.THIN, (2560, 1440), 500),
    ],
)
def test_a_whole_screen(style, size, width):
    screen = on_a_screen(played(style=style), size, style.page, width)
    assert read_picture(saved(screen, "JPEG", quality=80)) == PLAYED


def test_a_board_cropped_to_its_edge():
    assert read_picture(saved(played().crop((25, 25, 425, 425)))) == PLAYED


@pytest.mark.parametrize(
    ("queen", "cross"),
    [
        ("gold crown", "large cross"),
        ("tall crown", "\u00d7"),
        ("peaked crown", "cross"),
        ("♛", "✕"),
    ],
)
def test_queens_are_given_and_crosses_are_not(queen, cross):
    assert read_picture(saved(played(queen, cross))) == PLAYED


@pytest.mark.parametrize("names", [None, "inside", "outside"])
@pytest.mark.parametrize(
    ("n", "queen", "colours"),
    [
        (8, "♛", ("#f0d9b5", "#b58863")),
        (8, "♕", ("#ebecd0", "#739552")),
        (5, "tall crown", ("white", "#999999")),
    ],
)
def test_chess_diagrams(n, queen, colours, names):
    queens = [(0, 0), (1, 2), (n - 1, 0), (n - 1, 3)]  # Two attack each other, and stay.
    image = chess_board(n, dict.fromkeys(queens, queen), colours, names, side=60)
    assert read_picture(saved(image, "JPEG", quality=85)) == Puzzle(n, queens)


@pytest.mark.parametrize("names", ["inside", "outside"])
@pytest.mark.parametrize(
    ("files", "ranks", "named"),
    [
        ("hgfedcba", "12345678", [(7, 6), (4, 3)]),  # From Black's side: g1 and d4.
        ("HGFEDCBA", "12345678", [(7, 6), (4, 3)]),
        ("abcdefgh", "12345678", [(7, 1), (4, 4)]),  # b1 and e4.
        ("abcdefgh", "87654321", [(0, 1), (3, 4)]),
        ("12345678", "12345678", [(0, 1), (3, 4)]),  # These are no chess names.
        ("abcdefgh", "01234567", [(0, 1), (3, 4)]),
    ],
)
def test_queens_keep_the_names_that_the_diagram_gives_them(files, ranks, named, names):
    image = chess_board(8, {(0, 1): "♛", (3, 4): "♕"}, names=names, labels=(files, ranks))
    assert read_picture(saved(image, "JPEG", quality=85)) == Puzzle(8, named)


def test_a_square_that_a_queen_holds_or_attacks_may_be_highlighted():
    image = chess_board(6, {(1, 2): "♛"}, painted={(1, 2): "#f0a39b", (4, 5): "yellow"})
    assert read_picture(saved(image)) == Puzzle(6, [(1, 2)])


def test_dots_on_attacked_squares_are_not_queens():
    dots = dict.fromkeys([(0, 2), (1, 0), (1, 5), (3, 4), (5, 2)], "●")
    assert read_picture(saved(chess_board(6, {(1, 2): "♕"} | dots))) == Puzzle(6, [(1, 2)])


def test_the_letter_q():
    assert read_picture(saved(played("Q"))) == PLAYED


def test_regions_that_are_shaded_like_a_chessboard():
    painted = {}
    for row, column in np.ndindex(8, 8):
        if (row + column) % 2:
            colour = ImageColor.getrgb(drawings.PASTEL[ord(REGIONS[row][column]) - 65])
            painted[row, column] = tuple(round(0.8 * level) for level in colour)
    assert read_picture(saved(played(painted=painted))) == PLAYED


def test_a_queen_that_fades_into_a_dark_square_is_known_by_one_on_a_light_square():
    image = np.array(chess_board(4, {(0, 0): "tall crown", (2, 1): "tall crown"}, side=64))
    is_crown = image.max(axis=2) < 40
    board = np.array(chess_board(4, colours=("white", "black"), side=64))
    greys = np.clip((np.indices(is_crown.shape)[1] - 32) % 64 * 5 - 110, 0, 150)
    board[is_crown] = greys[is_crown][:, None]
    assert read_picture(saved(Image.fromarray(board))) == Puzzle(4, [(0, 0), (2, 1)])


def test_a_board_seen_at_a_slant_with_noise():
    slant = (1.05, 0.09, -40, -0.05, 1.1, -10, 0.00003, 0.0001)
    photo = scaled(played(), 2).transform(
        (1000, 1000), Image.Transform.PERSPECTIVE, slant, Image.Resampling.BICUBIC, fillcolor="grey"
    )
    noisy = np.asarray(photo) + np.random.default_rng(0).normal(0, 3, (1000, 1000, 3))
    photo = Image.fromarray(noisy.clip(0, 255).astype(np.uint8))
    assert read_picture(saved(photo, "JPEG", quality=85)) == PLAYED


def test_a_picture_stored_on_its_side_is_read_upright():
    tags = Image.Exif()
    tags[0x0112] = 6  # Orientation: turn it clockwise to show it.
    assert read_picture(saved(played().rotate(90), "JPEG", quality=90, exif=tags)) == PLAYED


@pytest.mark.parametrize("mode", ["P", "L", "LA", "I;16", "CMYK", "transparent"])
def test_ways_to_store_pixels(mode):
    image = chess_board(6, {(1, 2): "♛"}, ("white", "#999999"))
    if mode == "transparent":
        pixels = np.array(image.convert("RGBA"))
        pixels[(pixels == 255).all(axis=2)] = 0
        image = Image.fromarray(pixels)
    elif mode == "I;16":
        image = Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257)
    else:
        image = image.convert(mode)
    assert read_picture(saved(image, "JPEG" if mode == "CMYK" else "PNG")) == Puzzle(6, [(1, 2)])


@pytest.mark.parametrize("density", [0, 0.4, 0.6, 1])
def test_connected_areas_are_those_of_a_flood_fill(density):
    mask = np.random.default_rng(1).random((30, 40)) < density
    left, expected = set(map(tuple, np.argwhere(mask).tolist())), set()
    while left:
        area = [left.pop()]
        for r, c in area:
            beside = left & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
            left -= beside
            area += beside
        expected.add(frozenset(area))
    found = {}
    for row, start, end, number in zip(*connected_areas(mask), strict=True):
        found.setdefault(number, set()).update((row, column) for column in range(start, end))
    assert set(map(frozenset, found.values())) == expected
