"""Pictures are well-formed, put things on the right squares, and keep users' text as text."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations import MAX_DRAWN, draw_svg


def squares_of(svg, kind):
    [path] = ElementTree.fromstring(svg).findall(f".//*[@class='{kind}']")
    return [(int(y) // 40, int(x) // 40) for x, y in re.findall(r"M(\d+) (\d+)", path.get("d"))]


def test_givens_are_drawn_apart_from_found_queens():
    svg = draw_svg(Puzzle(4, [(0, 1)]), [1, 3, 0, 2])
    assert squares_of(svg, "given") == [(0, 1)]
    assert squares_of(svg, "found") == [(1, 3), (2, 0), (3, 2)]


def test_diagonals_run_corner_to_corner_of_their_squares():
    svg = draw_svg(Puzzle(4, sums=[5], differences=[-2]))
    assert 'd="M160 80l-80 80M80 0l80 80"' in svg


def test_nothing_refers_to_anything_else():
    svg = draw_svg(Puzzle(8, [(0, 0)], [(1, 1)], [3]), highlight=[(2, 2)], shades={(3, 3): 0.5})
    assert not re.search(r" id=|href|url\(|<style", svg)


@given(st.text(max_size=30))
def test_any_title_or_mark_is_text(text):
    title = f'</title><script>alert("{text}")</script>'
    root = ElementTree.fromstring(draw_svg(Puzzle(4), title=title, marks={(0, 0): title}))
    tags = {element.tag.rpartition("}")[2] for element in root.iter()}
    assert tags == {"svg", "title", "rect", "path", "text"}
    assert root[0].text.startswith("</title><script>")


@pytest.mark.parametrize(
    ("n", "options"),
    [(MAX_DRAWN + 1, {}), (4, {"solution": [1, 3]}), (4, {"highlight": [(4, 0)]})],
)
def test_what_cannot_be_drawn_is_refused(n, options):
    with pytest.raises(InputError):
        draw_svg(Puzzle(n), **options)
