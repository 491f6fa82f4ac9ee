"""Whole games in headless Chromium."""

import re

import pytest

from queenslab import Puzzle, parse_puzzle
from support.browser import open_page
from support.oracle import completions, fits
from support.play_page import board, expect, in_view, paste, press, solve_by_hints, square, squares
from support.server import playing

pytestmark = pytest.mark.slow

NAUCK = Puzzle(8, [(3, 3), (4, 1)])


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
        expect(page.locator("#words")).to_contain_text("your crosses leave no completion")
        press(page, "Show which")
        expect(page.locator("#words")).to_have_text("There is one without the cross on g7.")
        press(page, "Lift the cross")
        assert squares(page, "crossed out") == [(1, 0), (7, 7)]
        page.check("#attacks")
        assert (1, 4) in squares(page, "attacked") and (1, 0) not in squares(page, "attacked")
        for name in "a7", "h6", "g3", "c2", "f1":
            square(page, name).click()
        expect(page.locator("#state")).to_contain_text("Solved!")
        press(page, "Am I still right?")
        expect(page.locator("#words")).to_have_text("Yes: the board is complete.")


def test_a_new_puzzle_is_played_by_hints_alone_on_a_phone(address):
    with open_page(address, width=320, height=640) as page:
        for panel in "Compare", "Get a puzzle":
            press(page, panel)
            assert page.evaluate("document.documentElement.scrollWidth") == 320
        page.select_option("#size", "9")
        page.select_option("#difficulty", "hard")
        press(page, "New puzzle")
        expect(page.locator("#title")).to_contain_text("hard")
        givens = squares(page, "given queen")
        for _ in solve_by_hints(page, page.locator("#hint").click):
            assert page.evaluate("document.documentElement.scrollWidth") == 320
            in_view(page, "#board", "#hint")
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
        assert (page.locator("img:not(#picture)").count(), board(page)) == (0, (1,))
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
        name = f"{'abcdefgh'[board(page)[0]]}8"
        square(page, name).dblclick()
        expect(page.locator("#state")).to_have_text("This is an answer.")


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
        page.select_option("#task", "solve")
        expect(page.locator("#raced")).to_have_text(re.compile("Count all: 8.8, with 2 givens"))
        press(page, "Trace the search")
        with page.expect_popup() as opened:
            page.click("#traced")
        opened.value.click("#end")
        assert opened.value.inner_text("#solutions") == "2"

        press(page, "Get a puzzle")
        page.fill("#pasted", "n=30")
        press(page, "Read it")
        expect(page.locator("#words")).to_contain_text("several")
        press(page, "Compare")
        page.select_option("#task", "count")
        press(page, "Race")
        press(page, "Cancel")
        expect(page.locator("#runs td:nth-child(2)")).to_have_text(["cancelled", *["not run"] * 3])
        press(page, "Trace the search")
        expect(page.locator("#progress")).to_have_attribute("value", re.compile("0.[1-9]"))
        press(page, "Cancel")
        expect(page.locator("#busy")).to_be_hidden()


def test_a_puzzle_with_regions_can_be_traced(address):
    with open_page(address) as page:
        press(page, "Get a puzzle")
        page.fill("#pasted", "AABBB\nAABBC\nDDBCC\nDDEEC\nDEEEC")
        press(page, "Read it")
        expect(page.locator("#title")).to_contain_text("regions")
        press(page, "Compare")
        press(page, "Trace the search")
        with page.expect_popup() as opened:
            page.click("#traced")
        opened.value.click("#end")
        puzzle = Puzzle(5, regions=["AABBB", "AABBC", "DDBCC", "DDEEC", "DEEEC"])
        assert opened.value.inner_text("#solutions") == str(len(completions(puzzle)))
        assert opened.value.locator("#board .region").count() == 25


def test_a_first_visit_gets_a_puzzle_and_a_strange_reply_is_a_message():
    with playing() as (_, address), open_page(address) as page:
        expect(page.locator("#title")).to_contain_text("seed")
        assert len(completions(Puzzle(8, squares(page, "given queen")))) == 1
        expect(page.locator("#undo")).to_be_disabled()
        page.route("**/api/*", lambda route: route.fulfill(body="<html>"))
        press(page, "Hint")
        expect(page.locator("#error")).to_contain_text("still running")


@pytest.mark.parametrize("size", [(390, 720), (667, 375)])
def test_an_impossible_board_is_explained_with_all_in_view_on_a_phone(address, size):
    with open_page(address, *size) as page:
        press(page, "Get a puzzle")
        press(page, "Empty board")
        for name in "a8", "c7", "e6":
            square(page, name).click()
        expect(page.locator("#state")).to_contain_text("no completion")
        in_view(page, "#board", "#state", "#done", "#hint")
        press(page, "Show why")
        expect(page.locator("#words")).to_contain_text("Without")
        in_view(page, "#words")
        page.locator("#reason button").last.click()
        in_view(page, "#board", "#hint", "#reason li:last-child")
        page.route("**/api/completions", lambda route: route.fulfill(json={"error": "no luck"}))
        page.click("#hint")
        in_view(page, "#board", "#error")
        assert len(givens := squares(page, "given queen")) == 2 and completions(Puzzle(8, givens))


def test_every_no_completion_offers_its_reason(address):
    with open_page(address) as page:
        paste(page, "n=6\na1")
        for button in None, "Hint", "Show the answer", "Am I still right?":
            if button:
                square(page, "b6").click(button="right")
                press(page, button)
            expect(page.locator("#words")).to_have_text("This puzzle has no completion.")
            press(page, "Show why")
            expect(page.locator("#hint")).to_have_text("Take away a1")
            assert page.locator("#reason li").count()


def test_editing_nothing_keeps_the_game_and_a_cancelled_count_can_be_repeated(address):
    with open_page(address) as page:
        square(page, "e8").click()
        square(page, "h1").click(button="right")
        press(page, "Get a puzzle")
        page.route("**/api/completions", lambda route: None, times=1)
        press(page, "Edit this board")
        press(page, "Cancel")
        expect(page.locator("#state")).to_contain_text("cancelled")
        press(page, "Count again")
        expect(page.locator("#state")).to_contain_text("several")
        square(page, "d5").dblclick()
        press(page, "Play this board")
        assert (squares(page, "your queen"), squares(page, "crossed out")) == ([(0, 4)], [(7, 7)])


def test_the_last_game_comes_back_on_another_port(tmp_path):
    with playing("6", home=tmp_path) as (_, address), open_page(address) as page:
        square(page, "b6").wait_for()
        with page.expect_response(lambda got: "[[0,1]]" in (got.request.post_data or "")):
            square(page, "b6").click()
        press(page, "Get a puzzle")
        with page.expect_response(lambda got: '"before"' in (got.request.post_data or "")):
            press(page, "Edit this board")
    with playing(home=tmp_path) as (_, address), open_page(address) as page:
        press(page, "Play this board")
        assert (squares(page, "your queen"), len(squares(page, "empty"))) == ([(0, 1)], 35)
    (saved,) = tmp_path.rglob("*.json")
    saved.write_text('{"position": {"puzzle": {"n": "six"}}, "time": 1}')
    with playing(home=tmp_path) as (_, address), open_page(address) as page:
        expect(page.locator("#title")).to_contain_text("seed")


@pytest.mark.parametrize(("rules", "n"), [("regions", 7), ("toroidal", 7), ("superqueens", 10)])
def test_a_new_puzzle_under_other_rules_is_played_by_keyboard(address, rules, n):
    with open_page(address) as page:
        press(page, "Get a puzzle")
        page.select_option("#rules", rules)
        page.select_option("#size", str(n))
        press(page, "New puzzle")
        expect(page.locator("#title")).to_contain_text(rules)
        press(page, "Copy the puzzle")
        expect(page.locator("#copied")).to_be_visible()
        puzzle = parse_puzzle(page.input_value("#copied"))
        page.focus("#hint")
        assert list(solve_by_hints(page, lambda: page.keyboard.press("h")))
        expect(page.locator("#state")).to_contain_text("Solved!")
        assert puzzle.rules_needed == (rules,) and fits(puzzle, board(page))
        assert sorted(board(page)) == [*range(n)]


def test_a_pasted_region_puzzle_names_its_regions_and_races(address):
    with open_page(address) as page:
        paste(page, "B B A B\nB B B B\nC C D D\nC C D D")
        assert squares(page, "region A") == [(0, 2)]
        press(page, "Hint")
        expect(page.locator("#words")).to_have_text("Look at region A.")
        press(page, "Queen")
        for name in "a4", "c2":
            square(page, name).click()
        assert not squares(page, "clashes")  # A longer diagonal is no attack.
        square(page, "d3").click()
        assert squares(page, "clashes") == [(0, 0), (1, 3), (2, 2)]
        press(page, "Compare")
        page.check("[value=minconflicts]")
        press(page, "Race")
        expect(page.locator("#notes")).to_contain_text(re.compile("minconflicts: .*regions"))
        assert "given" not in page.inner_text("#notes")


@pytest.mark.parametrize(
    ("rules", "attacked"),
    [("toroidal", {(1, 4), (2, 3), (3, 2), (4, 1)}), ("superqueens", {(1, 2), (2, 1)})],
)
def test_attacks_follow_the_rules(address, rules, attacked):
    with open_page(address) as page:
        paste(page, f"n=5\nrules: {rules}\na5")
        page.check("#attacks")
        classic = {square for k in range(1, 5) for square in [(0, k), (k, 0), (k, k)]}
        assert set(squares(page, "attacked")) == classic | attacked


def test_a_torus_that_is_set_up_gets_the_theorem_as_its_reason(address):
    with open_page(address) as page:
        press(page, "Get a puzzle")
        page.fill("#empty-size", "30")
        page.select_option("#empty-rules", "toroidal")
        page.locator("#set-up").evaluate("form => form.requestSubmit()")
        expect(page.locator("#state")).to_have_text("Setting up: no completion")
        press(page, "Show why")
        expect(page.locator("#words")).to_contain_text(re.compile("Pólya.*30 is a multiple of 2"))


def test_a_group_with_no_queen_is_not_solved(address):
    with open_page(address) as page:
        paste(page, '{"n": 4, "exactly_one": [[[0, 2], [3, 3]]]}')
        assert squares(page, "group 1") == [(0, 2), (3, 3)]
        for name in "b4", "d3", "a2", "c1":
            square(page, name).click()
        expect(page.locator("#state")).to_have_text("No queen is in group 1")
