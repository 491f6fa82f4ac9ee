"""Pictures that are refused, each with its cause."""

import struct
import zlib
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from queenslab import InputError, Puzzle
from queenslab.notations.pictures import read_picture
from support import drawings
from support.drawings import (
    LIGHT,
    PASTEL,
    chess_board,
    random_regions,
    regions_board,
    saved,
    scaled,
)

REGIONS = ["AAABBB", "AAABBB", "CCDDDB", "CCDDDE", "CFFFEE", "FFFFEE"]


def refusal(image):
    with pytest.raises(InputError) as raised:
        read_picture(image if isinstance(image, bytes) else saved(image))
    return str(raised.value)


def with_second_colour(colour, **options):
    style = replace(LIGHT, colours=(PASTEL[0], colour, *PASTEL[2:]))
    return regions_board(REGIONS, style=style, **options)


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (400, 300)])
def test_no_board(size):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    for image in Image.new("RGB", size), Image.fromarray(noise):
        assert "no board was found" in refusal(image)


@pytest.mark.parametrize("gap", [0, 45, 200])
@pytest.mark.parametrize("second", [regions_board(REGIONS), chess_board(4, side=30)])
def test_two_boards(second, gap):
    both = Image.new("RGB", (900, 350), "white")
    both.paste(regions_board(REGIONS), (0, 0))
    both.paste(second.crop((20, 0, *second.size)), (330 + gap, 0))
    assert "one" in refusal(both).partition(";")[2]


@pytest.mark.parametrize("board", [chess_board(9), regions_board(random_regions(9))])
def test_a_part_of_a_board_is_no_smaller_board(board):
    assert "8 rows and 9 columns" in refusal(board.crop((0, 0, 500, 440)))
    for cut in 432, 440, 455:
        assert "cut off" in refusal(board.crop((0, 0, cut, cut)))


def test_colours_that_are_too_close():
    assert "a6 and d6 in the picture are too close" in refusal(with_second_colour("#b8a0ea"))
    assert "5 colours, not 6" in refusal(with_second_colour("#b8a0e4"))
    assert read_picture(saved(with_second_colour("#b8b0f0"))) == Puzzle(6, regions=REGIONS)


def test_a_highlighted_square_is_no_region():
    assert "7 colours, not 6" in refusal(regions_board(REGIONS, painted={(0, 0): "yellow"}))
    six_colours = with_second_colour(PASTEL[0], painted={(5, 1): "yellow"})
    assert "b2 and b1 in the picture differ in colour, but have no border" in refusal(six_colours)


def test_a_chessboard_with_an_odd_square():
    assert "square c7 in the picture has another" in refusal(
        chess_board(8, painted={(1, 2): "grey"})
    )


def test_regions_without_colours_are_no_plain_board():
    outlined = regions_board(REGIONS, style=replace(LIGHT, colours=("white",) * 6))
    assert "all have one colour" in refusal(outlined)


@pytest.mark.parametrize("piece", "♔♖♗♘♙♚♜♝♞♟")
def test_other_pieces(piece):
    image = chess_board(4, {(0, 1): "♛", (1, 3): "♕", (2, 0): piece, (2, 1): piece})
    for data in saved(image), saved(scaled(image, 0.8), "JPEG", quality=70):
        assert "may not be a queen" in (message := refusal(data)) and "a2, b2" in message


@pytest.mark.parametrize("mark", "●·★WM?1+O0qG@♀⚲♥▲")
def test_other_marks(mark):
    image = regions_board(REGIONS, {(0, 0): "crown", (1, 1): "cross", (2, 3): mark})
    assert "may not be a queen, on d4;" in refusal(image)


@pytest.mark.parametrize("dots", [[(0, 2), (1, 0), (5, 5)], [(1, 4)]])
def test_dots_that_may_stand_for_queens(dots):
    assert "may not be a queen" in refusal(chess_board(6, {(1, 2): "♛"} | dict.fromkeys(dots, "●")))


def test_a_piece_on_an_attacked_square_is_no_dot():
    marks = {(1, 2): "♛", (1, 0): "●", (1, 5): "●", (4, 2): "♟"}
    assert "may not be a queen, on c2;" in refusal(chess_board(6, marks))


def test_specks_beside_a_kings_cross_are_no_points():
    image = chess_board(4, {(1, 1): "♚"}, side=64)
    top = np.flatnonzero((np.asarray(image)[96:160, 96:160].max(axis=2) < 60).any(axis=1))[0]
    for x in 110, 116, 122, 134, 140, 146:
        for y in range(96 + top, 96 + top + 20, 3):
            image.putpixel((x, y), (0, 0, 0))
    assert "may not be a queen" in refusal(image)


def test_a_highlight_that_no_queen_attacks():
    assert "square f1 in" in refusal(chess_board(6, {(1, 2): "♛"}, painted={(5, 5): "grey"}))


def test_small_regions_in_a_large_shaded_one_are_no_highlights():
    painted = {(0, 0): "red", (0, 2): "blue", (2, 0): "yellow", (2, 2): "green"}
    image = chess_board(5, {(1, 1): "♛"}, painted=painted)
    assert "highlighted squares, or coloured regions" in refusal(image)


def test_letters_backwards_without_numbers_have_two_meanings():
    image = chess_board(8, {(1, 2): "♛"}, names="outside", labels=("hgfedcba", " " * 8))
    assert "from Black's side, or in a mirror" in refusal(image)


def test_writing_in_a_square_is_not_dropped():
    image = chess_board(6)
    ImageDraw.Draw(image).text((129, 127), "=1", "black", ImageFont.truetype(drawings.FONT, 11))
    assert "square c4 in the picture has small writing" in refusal(image)


def test_something_over_the_board():
    image = regions_board(REGIONS)
    ImageDraw.Draw(image).rounded_rectangle((90, 140, 260, 190), 10, "white", "black")
    assert "in the picture" in refusal(image)


def test_squares_too_small_to_show_their_marks():
    assert "12 pixels wide" in refusal(chess_board(8, side=12))


def test_a_board_past_the_limit():
    assert "limit of n=32" in refusal(chess_board(33, side=16))


def test_a_poor_photograph_is_refused_or_read_rightly():
    puzzle, refused = Puzzle(6, [(2, 3)], regions=REGIONS), 0
    for seed in range(12):
        random = Random(seed)
        photo = regions_board(REGIONS, {(2, 3): "crown", (4, 1): "cross"})
        photo = photo.rotate(random.uniform(-25, 25), Image.Resampling.BICUBIC, expand=True)
        photo = photo.filter(ImageFilter.GaussianBlur(random.uniform(0, 2.5)))
        light = np.linspace(random.uniform(0.4, 1), 1, photo.width)[:, None]
        photo = Image.fromarray((np.asarray(photo) * light).astype(np.uint8))
        try:
            assert read_picture(saved(photo, "JPEG", quality=60)) == puzzle
        except InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_file_that_is_cut_short(kind):
    data = saved(regions_board(REGIONS), kind)
    for length in 14, 40, len(data) // 2, len(data) - 30:
        assert "damaged" in refusal(data[:length])


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_changed_bytes_give_a_refusal_or_the_right_board(kind):
    whole, random = saved(regions_board(REGIONS, side=24), kind), Random(0)
    for reach in [60, 600, len(whole)] * 8:
        data = bytearray(whole)
        data[random.randrange(reach)] ^= 1 << random.randrange(8)
        with suppress(InputError):
            assert read_picture(bytes(data)) == Puzzle(6, regions=REGIONS)


def test_a_tag_of_the_wrong_type():
    tags = Image.Exif()
    tags.update({0x0112: 6, 0x010F: "a camera"})
    data = saved(regions_board(REGIONS), "JPEG", exif=tags)
    as_text, as_fraction = b"\x01\x0f\0\x02\0\0\0\x09", b"\x01\x0f\0\x05\0\0\0\x01"
    assert "damaged" in refusal(data.replace(as_text, as_fraction))


@pytest.mark.parametrize("side", [6400, 10_000, 100_000])
def test_too_many_pixels_are_refused_by_the_header_alone(side):
    small = saved(Image.new("RGB", (1, 1)))
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    data = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    assert "limit of 40,000,000 pixels" in refusal(data)


def test_an_animation():
    frames = [regions_board(REGIONS, style=drawings.DARK)]
    assert "animation" in refusal(
        saved(regions_board(REGIONS), save_all=True, append_images=frames)
    )
