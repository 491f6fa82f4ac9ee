"""The colours of regions."""

from itertools import pairwise

import pytest

from queenslab import InputError, Puzzle
from queenslab.core.puzzle import puzzle_id
from queenslab.notations.palette import chequer_colours, region_colours
from support.drawings import random_regions


def stripes(*labels, **more):
    return Puzzle(len(labels), regions=[[label] * len(labels) for label in labels], **more)


@pytest.mark.parametrize("labels", ["🟥🟩🟦", "🔴💚🔵", ("Red", "green", "BLUE")])
def test_a_label_that_names_a_colour_is_shown_in_it(labels):
    colours = region_colours(stripes(*labels))
    for channel, label in enumerate(labels):
        levels = list(bytes.fromhex(colours[label][1:]))
        assert levels.pop(channel) > max(levels) + 50


def test_labels_that_name_the_same_colour_or_none_still_differ():
    colours = region_colours(stripes("🟥", "🔴", "x", "#99ddff", "⬛"))
    assert len(set(colours.values())) == 5 and colours["#99ddff"] == "#99ddff"
    assert colours["⬛"] == "#787878"  # Or its queen could not be seen.


@pytest.mark.parametrize("n", [12, 13, 25, 32, 40])
@pytest.mark.slow_after(3)
def test_neighbours_never_share_a_colour(n):
    labels = [[str(ord(letter)) for letter in row] for row in random_regions(n)]
    colours = region_colours(Puzzle(n, regions=labels))
    assert len(set(colours.values())) == min(n, 32)
    for line in *labels, *zip(*labels, strict=True):
        assert all(a == b or colours[a] != colours[b] for a, b in pairwise(line))


def test_colours_do_not_make_another_puzzle():
    plain, coloured = stripes(*"ABCD"), stripes(*"ABCD", colours={"A": "#ffc890"})
    assert (coloured, puzzle_id(coloured)) == (plain, puzzle_id(plain))
    assert coloured.to_json() == plain.to_json()
    assert region_colours(coloured.adding([(0, 1)]).joined(plain))["A"] == "#ffc890"
    with pytest.raises(InputError, match="not a code such as"):
        Puzzle(4, colours={"light": '"/><script>'})


def test_a_chequer_too_dark_to_draw_on_is_not_used():
    assert chequer_colours(Puzzle(4, colours={"light": "#404040", "dark": "#202020"})) is None
