"""Whole games in headless Chromium."""

import re

import pytest

from queenslab import Puzzle, parse_puzzle
from support.browser import open_page
from support.oracle import completions
from support.server import playing

pytestmark = pytest.mark.slow

NAUCK = Puzzle(8, [(3, 3), (4, 1)])
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


def square(page, name):
    return page.get_by_role("gridcell", name=re.compile(f"^{name},"))


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def squares(page, words):
    cells = page.get_by_role("gridcell", name=words)
    return [tuple(map(int, cell.get_attribute("data-square").split(","))) for cell in cells.all()]


def board(page):
    return tuple(column for _, column in squares(page, "queen"))


def test_a_game_with_a_slip_undo_and_a_reload(address):
    with open_page(address) as page:
        expect(page.locator("#state")).to_have_text("6 queens to place")
        square(page, "d5").click()
        square(page, "a8").click()
        assert squares(page, "clashes") == [(0, 0), (3, 3)]
        press(page, "Undo")
        square(page, "e8").click()
        press(page, "Am I still right?")
        expect(page.locator("#words")).to_contain_text("Yes")
        square(page, "c7").click()
        square(page, "h1").click(button="right")
        page.reload()
        assert squares(page, "your queen") == [(0, 4), (1, 2)]
        assert squares(page, "crossed out") == [(7, 7)]
        press(page, "Am I still right?")
        expect(page.locator("#words")).to_have_text("Not any more: take back c7.")
        press(page, "Show why")
        assert page.locator("#reason li").count()
        press(page, "Take back c7")
        press(page, "Undo")
        press(page, "Redo")
        for name in "a7", "g7":
            square(page, name).click(button="right")
        press(page, "Am I still right?")
        expect(page.locator("#words")).to_contain_text("crossed out a square that you will need")
        page.check("#attacks")
        assert (1, 4) in squares(page, "attacked") and (1, 0) not in squares(page, "attacked")
        for name in "a7", "h6", "g3", "c2", "f1":
            square(page, name).click()
        expect(page.locator("#state")).to_contain_text("Solved!")


def test_a_new_puzzle_is_played_by_hints_alone_on_a_phone(address):
    with open_page(address, width=320, height=640) as page:
        for panel in "Compare", "Get a puzzle":
            press(page, panel)
            assert page.evaluate("document.documentElement.scrollWidth") == 320
        page.fill("#size", "9")
        page.select_option("#difficulty", "hard")
        press(page, "New puzzle")
        expect(page.locator("#title")).to_contain_text("hard")
        givens = squares(page, "given queen")
        for done in range(9 - len(givens)):
            press(page, "Hint")
            expect(page.locator("#words")).to_contain_text("Look at")
            assert page.locator(".row-line, .column-line").count() == 9
            press(page, "Show why")
            assert len(squares(page, "your queen")) == done
            assert page.evaluate("document.documentElement.scrollWidth") == 320
            expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)
            press(page, "Make the move")
        expect(page.locator("#state")).to_contain_text("Solved!")
        assert [board(page)] == completions(Puzzle(9, givens))


def test_a_game_by_keyboard():
    with playing("4") as (_, address), open_page(address) as page:
        square(page, "a4").focus()
        keys = "x Right Enter Down Right Right q Down Left Left Left Space Control+z"
        for key in keys.split():
            page.keyboard.press(f"Arrow{key}" if key in ("Left", "Right", "Down") else key)
        assert (board(page), squares(page, "crossed out")) == ((1, 3), [(0, 0)])
        page.keyboard.press("Control+y")
        page.keyboard.press("h")
        expect(page.locator("#hint")).to_have_text("Show why")
        page.keyboard.press("h")
        page.keyboard.press("h")
        expect(page.locator("#state")).to_contain_text("Solved!")


def test_setting_up_pasting_copying_and_the_answer(address):
    with open_page(address) as page:
        press(page, "Get a puzzle")
        page.fill("#empty-size", "4")
        press(page, "Empty board")
        for name, verdict in (
            ("", "several"),
            ("a4", "no completion"),
            ("a4", "several"),
            ("b4", "one"),
        ):
            if name:
                square(page, name).click()
            expect(page.locator("#state")).to_contain_text(verdict)
        square(page, "a1").click(button="right")
        press(page, "Play this board")
        press(page, "Copy the puzzle")
        expect(page.locator("#copied")).to_be_visible()
        assert parse_puzzle(page.input_value("#copied")) == Puzzle(4, [(0, 1)], [(3, 0)])

        press(page, "Get a puzzle")
        page.fill("#pasted", "<img src=x onerror=f>")
        press(page, "Read it")
        expect(page.locator("#error")).to_contain_text("<img")
        assert (page.locator("img").count(), board(page)) == (0, (1,))
        page.fill("#pasted", "n=8\n(4,4) (5,2)")
        press(page, "Read it")
        expect(page.locator("#error")).to_contain_text("add Base 0 or Base 1")
        page.select_option("#base", "1")
        press(page, "Read it")
        expect(page.locator("#words")).to_contain_text("several completions")
        expect(page.locator("#hint")).to_be_focused()
        press(page, "Show the answer")
        expect(page.locator("#state")).to_have_text("This is an answer.")
        assert board(page) in completions(NAUCK)


def test_two_tabs_share_one_game(address):
    with open_page(address) as page:
        with page.expect_popup() as opened:
            page.evaluate("void open(location.href)")
        square(opened.value, "e8").click()
        expect(page.locator("#state")).to_have_text("5 queens to place")
        square(page, "a7").click()
        opened.value.reload()
        expect(opened.value.locator("#state")).to_have_text("4 queens to place")


def test_a_race_its_trace_and_a_cancelled_race(address):
    with open_page(address) as page:
        press(page, "Compare")
        page.select_option("#task", "count")
        press(page, "Race")
        expect(page.locator("#verdict")).to_have_text("Agree: 4 of 4 models finished.")
        assert page.locator("#runs td:nth-child(2)").all_inner_texts() == ["2"] * 4
        with page.expect_popup() as opened:
            page.click("#trace")
        opened.value.click("#end")
        assert opened.value.inner_text("#solutions") == "2"

        press(page, "Get a puzzle")
        page.fill("#pasted", "n=30")
        press(page, "Read it")
        expect(page.locator("#words")).to_contain_text("several")
        press(page, "Compare")
        press(page, "Race")
        press(page, "Cancel")
        expect(page.locator("#runs")).to_contain_text("not run")
        expect(page.locator("#busy")).to_be_hidden()


def test_a_first_visit_gets_a_puzzle_and_a_strange_reply_is_a_message():
    with playing() as (_, address), open_page(address) as page:
        expect(page.locator("#title")).to_contain_text("seed")
        assert len(completions(Puzzle(8, squares(page, "given queen")))) == 1
        page.route("**/api/*", lambda route: route.fulfill(body="<html>"))
        press(page, "Hint")
        expect(page.locator("#error")).to_contain_text("still running")
