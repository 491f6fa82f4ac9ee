"""Levels of regions, however they are stored: the same level, or a refusal that names the cause."""

import json
import random

import pytest

from queenslab import InputError, Puzzle, check, check_all, parse_puzzle, read_puzzles
from queenslab.core.region_puzzles import connected_regions
from support.product import ROOT
from support.spellings import SURROUNDINGS, TABLES, flat, joined, spellings_of_level

LEVELS = ROOT.parent / "shared" / "data" / "regions" / "levels.jsonl"
ROWS = ["AABBBC", "DACCCC", "DAACCC", "EAAFFF", "EAAFFF", "EEFFFF"]
LEVEL = Puzzle(6, regions=ROWS)
TEXT = "\n".join(ROWS)
NUMBERS = [[ord(label) - ord("A") for label in row] for row in ROWS]
ANSWER = [3, 0, 4, 2, 5, 1]


def drawn_over(rows, mark, between=""):
    cells = [
        [mark if column == queen else str(label) for column, label in enumerate(row)]
        for row, queen in zip(rows, ANSWER, strict=True)
    ]
    return joined(cells, between)


def some_spellings(rows, rng, number):
    for name, text, own in rng.sample(list(spellings_of_level(rows)), number):
        yield name, rng.choice(SURROUNDINGS).format(text=text, n=len(rows)), own


@pytest.mark.parametrize("n", [4, 6, 7, 9])
def test_every_spelling_gives_the_level(n):
    rows = connected_regions(n, seed=n).regions
    for _, text, own in some_spellings(rows, random.Random(n), 120):
        assert parse_puzzle(text) == Puzzle(n, regions=own), text


@pytest.mark.skipif(not LEVELS.exists(), reason="the levels are not in ../shared/data/regions")
@pytest.mark.slow
def test_the_public_levels_in_any_spelling():
    rng, refused = random.Random(0), set()
    for level in map(json.loads, LEVELS.read_text().splitlines()):
        for name, text, own in some_spellings(level["regions"], rng, 3):
            try:
                assert parse_puzzle(text) == Puzzle(level["n"], regions=own), text
            except InputError as error:  # Scattered numbers could be weights, or a list.
                assert name.startswith("from") and "write regions:" in str(error), text
                refused.add(level["level"])
    assert len(refused) <= 3


def with_two_regions_joined(rows, rng):
    return [[label.replace("F", "E") for label in row] for row in rows]


def with_a_new_label(rows, rng):
    rows[rng.randrange(3, 6)][rng.randrange(3, 6)] = "G"
    return rows


def with_a_cell_lost(rows, rng):
    del rows[rng.randrange(6)][-1]
    return rows


def with_a_row_lost(rows, rng):
    del rows[rng.randrange(1, 5)]
    return rows


def with_a_row_twice(rows, rng):
    return [*rows, rows[-1]]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (with_two_regions_joined, "needs 6, but this has 5 regions"),
        (with_a_new_label, "needs 6, but this has 7 regions"),
        (with_a_cell_lost, "this row has 5 cells and others have 6"),
        (with_a_row_lost, "there are 5 rows of 6 cells"),
        (with_a_row_twice, "there are 7 rows of 6 cells"),
    ],
)
def test_what_is_nearly_a_level_is_told_so(damage, cause):
    rng = random.Random(0)
    for name, text, _ in spellings_of_level(damage([list(row) for row in ROWS], rng)):
        has_no_rows = any(x in name for x in ("flat", "one after", "one word"))
        has_more_cells = any(x in name for x in ("labelled", "Markdown", "numbered rows"))
        if not (has_no_rows or has_more_cells):
            with pytest.raises(InputError, match=f"nearly a level of regions: .*{cause}"):
                parse_puzzle(f"{text}\nqueens: a1\nn=6")


@pytest.mark.parametrize(
    "text",
    [
        f"const BOARD = {flat(NUMBERS)};",
        f"int board[6][6] = {TABLES['C']([list(map(str, row)) for row in NUMBERS])}",
        f"grid = np.array({NUMBERS})",
        f"colorRegions: {NUMBERS},",
        f"level = {{\n  size: 6,\n  colorRegions: {NUMBERS},\n  regionColors: {{0: red}},\n}};",
        json.dumps({"gridSize": 6, "grid": NUMBERS, "id": 3}),
        json.dumps({"width": 6, "height": 6, "cells": flat(NUMBERS)}),
        json.dumps({"regions": flat(NUMBERS)}),
        "Level,,,,,\n,,,,,\n" + "".join(f"{str(row)[1:-1]}\n,,,,,\n" for row in NUMBERS),
        "size: 6\nregions:\n" + "\n".join(f"  - {row}" for row in NUMBERS),
        "1\n6\n" + "\n".join(" ".join(map(str, row)) for row in NUMBERS) + "\n0",
    ],
)
def test_a_level_under_a_programs_name_for_it(text):
    assert parse_puzzle(text) == Puzzle(6, regions=NUMBERS)


@pytest.mark.parametrize("mark", "Q#*X♛👑")
@pytest.mark.parametrize(("rows", "between"), [(ROWS, ""), (ROWS, " "), (NUMBERS, " ")])
def test_an_answer_drawn_over_its_level(mark, rows, between):
    level = joined([list(map(str, row)) for row in rows], between)
    answer, puzzle = drawn_over(rows, mark, between), Puzzle(6, regions=rows)
    for gap in "\n", "\n\n", "\nAnswer:\n":
        assert parse_puzzle(level + gap + answer) == puzzle.adding(enumerate(ANSWER))
        assert check(level + gap + answer).complete
    found = check(answer, puzzle)
    assert found.valid and found.complete
    with pytest.raises(InputError, match="hides the regions of its squares"):
        check(answer)


def test_a_few_marks_on_a_level_need_their_meaning():
    text = f"{TEXT}\n\n{TEXT.replace('AAB', 'A#B')}"
    with pytest.raises(InputError, match=r"--mark queen.*--mark blocked"):
        parse_puzzle(text)
    assert parse_puzzle(text, mark="queen") == LEVEL.adding([(0, 1)])
    assert parse_puzzle(f"mark=blocked\n{text}") == LEVEL.adding(blocks=[(0, 1)])


def test_an_answer_over_another_level_is_refused():
    with pytest.raises(InputError):
        check(drawn_over(ROWS[::-1], "Q"), LEVEL)


@pytest.mark.parametrize("cells", ["".join(ROWS)[1:], " ".join(x * 3 for x in flat(ROWS)[1:])])
def test_a_flat_level_with_a_cell_lost_is_not_skipped(cells):
    with pytest.raises(InputError, match=r"line 1: .* nearly a level of regions"):
        parse_puzzle(f"{cells}\nn=6\nqueens: a1")


def test_damage_to_any_spelling_never_drops_the_level():
    rng = random.Random(0)
    texts = [text for _, text, _ in spellings_of_level(ROWS)]
    for text in rng.sample(texts, 250):
        at, stray = rng.randrange(len(text)), rng.choice([*'[](){},;|:=#\n"', ""])
        damaged = rng.choice(["", "regions:\n"]) + text[:at] + stray + text[at + rng.randrange(4) :]
        try:
            assert parse_puzzle(damaged + "\nn=6\nqueens: a1").regions, damaged
        except InputError as error:
            assert len(str(error).splitlines()) == 1


def test_two_levels_are_not_one():
    with pytest.raises(InputError, match="line 8: these regions differ from those on line 1"):
        parse_puzzle(f"{TEXT}\n\n{TEXT.replace('A', 'G')}")


def test_the_size_chooses_between_a_flat_level_and_a_list():
    text = str(flat(NUMBERS))
    assert parse_puzzle(text) == parse_puzzle(text, n=6) == Puzzle(6, regions=NUMBERS)
    assert parse_puzzle(text, n=36, base=1).n == 36
    with pytest.raises(InputError, match=r"regions .* or as a list of 36 rows"):
        check(text)


def test_a_list_with_many_blanks_is_no_level():
    assert len(parse_puzzle("0 0 0 0 0 1 0 0 7 0 0 3 0 9 0 5").queens) == 5


def test_a_searchs_steps_are_not_passed_as_a_level():
    steps = ["[0, 0, 0, 0]", "[2, 0, 0, 0]", "[2, 0, 3, 0]", "[2, 0, 3, 1]"]
    with pytest.raises(InputError, match=r"regions .* or as queens"):
        check_all("\n".join(steps) + "\n\n[1, 3, 0, 2]")
    assert not check_all("".join(f"Next\n{step}\n" for step in steps)).valid


def test_rows_of_digits_and_a_file_of_sizes(tmp_path):
    path = tmp_path / "file"
    path.write_text(TEXT.translate(str.maketrans("ABCDEF", "123456")))
    assert [len(puzzle.regions) for puzzle in read_puzzles(path).values()] == [6]
    path.write_text("1000\n2000\n3000\n4000")
    assert [puzzle.n for puzzle in read_puzzles(path).values()] == [1000, 2000, 3000, 4000]
