"""Pictures and painting on the page, in headless Chromium."""

import re
from itertools import product

import pytest

from queenslab import Puzzle, draw_svg, format_board
from queenslab.notations.pictures import read_picture
from support.browser import open_page
from support.drawings import chess_board, random_regions, regions_board, saved
from support.oracle import completions
from support.play_page import cell, drag_finger, drag_mouse, expect, press
from support.server import playing

pytestmark = pytest.mark.slow

REGIONS = ["AAABBB", "AAABBB", "CCDDDB", "CCDDDE", "CFFFEE", "FFFFEE"]
SHOT = saved(regions_board(REGIONS, {(0, 1): "crown", (3, 3): "cross"}))
SEND = """([kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "shot.png", { type: "image/png" }));
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  document.body.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""


def regions(page):
    """As a screen reader hears them, with a dot for a square that is not painted."""
    expect(page.locator("#board")).to_have_attribute("aria-busy", "false")
    names = page.get_by_role("gridcell").evaluate_all("all => all.map(each => each.ariaLabel)")
    labels = "".join(x[1] if (x := re.search(r"region (\w)", name)) else "." for name in names)
    n = round(len(labels) ** 0.5)
    return [labels[start : start + n] for start in range(0, n * n, n)]


def expect_word_of(page, puzzle):
    words = ["no completion", "exactly one completion", "several completions"]
    count = min(len(completions(puzzle)), 2)
    expect(page.locator("#state")).to_have_text(f"Setting up: {words[count]}")
    return count


def start_painting(page, n):
    press(page, "Get a puzzle")
    page.fill("#empty-size", str(n))
    page.select_option("#empty-rules", "regions")
    press(page, "Empty board")
    expect(page.locator("#state")).to_have_text(f"Setting up: {n * n} squares to paint")


def choose(page, data):
    press(page, "Get a puzzle")
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a picture")
    chooser.value.set_files({"name": "shot.png", "mimeType": "image/png", "buffer": data})


@pytest.mark.parametrize("way", ["paste", "drop", "choose", "button"])
def test_a_picture_is_read_corrected_and_played(address, way):
    with open_page(address) as page:
        if way == "choose":
            choose(page, SHOT)
        elif way == "button":
            page.context.grant_permissions(["clipboard-read", "clipboard-write"])
            page.evaluate(
                """bytes => navigator.clipboard.write([new ClipboardItem(
                  { "image/png": new Blob([new Uint8Array(bytes)], { type: "image/png" }) })])""",
                list(SHOT),
            )
            press(page, "Get a puzzle")
            press(page, "Paste a picture")
        else:
            page.evaluate(SEND, [way, list(SHOT)])
        expect_word_of(page, Puzzle(6, [(0, 1)], regions=REGIONS))
        assert regions(page) == REGIONS
        expect(page.locator("#picture")).to_be_visible()
        press(page, "Paint region B")
        cell(page, 0, 2).click()
        press(page, "Given")
        cell(page, 0, 1).click()
        press(page, "Play this board")
        expect(page.locator("#state")).to_have_text("6 queens to place")
        assert regions(page) == ["AABBBB", *REGIONS[1:]]
        expect(cell(page, 0, 2)).to_have_css("background-color", "rgb(255, 200, 144)")
        expect(page.locator("#picture")).to_be_hidden()


def test_a_chess_diagram_and_then_a_picture_that_is_refused(address):
    with open_page(address) as page:
        choose(page, saved(chess_board(5, {(1, 2): "♛"}, ("#ebecd0", "#739552"))))
        expect_word_of(page, Puzzle(5, [(1, 2)]))
        expect(cell(page, 4, 0)).to_have_css("background-color", "rgb(115, 149, 82)")
        choose(page, saved(chess_board(6, {(1, 2): "♚"})))
        expect(page.locator("#error")).to_contain_text("may not be a queen, on c5")
        expect(page.locator("#title")).to_contain_text("5")


@pytest.mark.parametrize("regions", [(), REGIONS])
def test_screenshots_of_our_own_page_and_svg_are_read(tmp_path, regions):
    puzzle = Puzzle(6, [(0, 1)], regions=regions)
    (tmp_path / "board.txt").write_text(format_board(puzzle))
    with playing(str(tmp_path / "board.txt")) as (_, address), open_page(address) as page:
        expect(page.locator("#state")).to_have_text("5 queens to place")
        assert read_picture(page.screenshot()) == puzzle
        if not regions:
            cell(page, 3, 4).click()
            expect(page.locator("#state")).to_have_text("2 queens clash")
            assert read_picture(page.screenshot()) == puzzle.adding([(3, 4)])
        page.set_content(draw_svg(puzzle))
        assert read_picture(page.screenshot()) == puzzle


def test_painting_by_mouse_says_whether_there_is_no_one_or_several_solutions(address):
    with open_page(address) as page:
        start_painting(page, 4)
        for row, label in enumerate("ABCD"):
            expect(page.locator("#done")).to_be_disabled()
            press(page, f"Paint region {label}")
            drag_mouse(page, (row, 0), (row, 3))
        assert expect_word_of(page, Puzzle(4, regions=regions(page))) == 2
        press(page, "Undo")
        assert regions(page) == ["AAAA", "BBBB", "CCCC", "...."]
        press(page, "Redo")
        for column, solutions in (1, 1), (2, 0):
            cell(page, 0, column).click()
            assert expect_word_of(page, Puzzle(4, regions=regions(page))) == solutions
        for column in 0, 3:
            cell(page, 0, column).click()
        expect(page.locator("#state")).to_have_text("Setting up: no square is in region A")


def test_painting_by_keyboard(address):
    with open_page(address) as page:
        start_painting(page, 4)
        cell(page, 0, 0).focus()
        right, left = ["Shift+ArrowRight"] * 3, ["Shift+ArrowLeft"] * 3
        onward = ["ArrowDown", "]"]
        for key in *right, *onward, *left, *onward, *right, *onward, *left, "[", "Enter", "q":
            page.keyboard.press(key)
        assert regions(page) == ["AAAA", "BBBB", "CCCC", "CDDD"]
        expect_word_of(page, Puzzle(4, [(3, 0)], regions=regions(page)))


def test_a_large_board_on_a_phone_is_legible_and_painted_by_touch(address):
    level = random_regions(11)
    with open_page(address, width=360, height=740, touch=True) as page:
        choose(page, saved(regions_board(level)))
        expect(page.locator("#title")).to_contain_text("11")
        assert regions(page) == level
        size = page.locator(".square small").first.evaluate("x => getComputedStyle(x).fontSize")
        assert float(size.removesuffix("px")) >= 11
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        expect(page.locator("#done")).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Paint region K").tap()
        drag_finger(page, (0, 0), (4, 0), (10, 0))
        assert regions(page) == ["K" + row[1:] for row in level]
        press(page, "Undo")
        assert regions(page) == level


def test_an_unfinished_painting_and_a_pictures_colours_come_back_on_another_port(tmp_path):
    with playing("4", home=tmp_path) as (_, address), open_page(address) as page:
        choose(page, SHOT)
        expect(page.locator("#title")).to_contain_text("6")
        for row, column in product(range(2), range(3)):
            press(page, "Paint region B")
            cell(page, row, column).click()
        with page.expect_response("**/api/keep"):
            page.reload()
    with playing(home=tmp_path) as (_, address), open_page(address) as page:
        expect(page.locator("#state")).to_have_text("Setting up: no square is in region A")
        assert regions(page) == ["BBBBBB", "BBBBBB", *REGIONS[2:]]
        expect(cell(page, 0, 0)).to_have_css("background-color", "rgb(255, 200, 144)")


def test_editing_regions_and_changing_nothing_keeps_the_game(address):
    with open_page(address) as page:
        press(page, "Get a puzzle")
        page.fill("#pasted", "🟥🟥🟦🟦\n🟥🟩🟩🟦\n🟨🟩🟩🟦\n🟨🟨🟨🟦")
        press(page, "Read it")
        expect(cell(page, 0, 0)).to_have_css("background-color", "rgb(244, 100, 92)")
        cell(page, 0, 1).dblclick()
        press(page, "Get a puzzle")
        press(page, "Edit this board")
        for brush in "🟦", "🟥":
            press(page, f"Paint region {brush}")
            cell(page, 0, 0).click()
        press(page, "Play this board")
        expect(page.locator("#state")).to_have_text("3 queens to place")
