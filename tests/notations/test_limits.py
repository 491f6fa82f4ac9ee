"""A text that is past a limit is refused before its lines are read, and one at the limit is not."""

import json

import pytest

from queenslab import InputError
from queenslab.notations import as_answers, long_texts, page, parsed

LIMIT = 1000
BOARDS = {
    "lists": lambda count: "[1, 3, 0, 2]\n" * count,
    "numbers and a closing 0": lambda count: "2 4 1 3\n" * count + "0",
    "titled": lambda count: "".join(f"Solution {k}:\n2 4 1 3\n" for k in range(count)),
    "grids": lambda count: "Boards\n" + ".Q..\n...Q\nQ...\n..Q.\n\n" * count,
    "chess": lambda count: "b4 d3 a2 c1\n" * count,
    "one list": lambda count: "[\n" + "[1, 3, 0, 2],\n" * count + "]",
}


@pytest.fixture
def characters_read(monkeypatch):
    """The lengths of the texts that were cut into lines, under limits that are quick to reach."""
    for module in long_texts, parsed:
        monkeypatch.setattr(module, "MAX_BOARDS", LIMIT)
        monkeypatch.setattr(module, "MAX_SQUARES", 100 * LIMIT)
        monkeypatch.setattr(module, "MAX_GRID_CHARACTERS", 1000 * LIMIT)
    lengths, tidy = [0], page.tidy
    monkeypatch.setattr(page, "tidy", lambda text: lengths.append(len(text)) or tidy(text))
    return lengths


@pytest.mark.parametrize("form", BOARDS)
@pytest.mark.slow_after(2)
def test_the_limit_on_boards(characters_read, form):
    text = BOARDS[form](LIMIT + 1)
    with pytest.raises(InputError, match="more boards than the limit of 1,000"):
        as_answers(text)
    assert max(characters_read) < len(text) / 2
    at_the_limit = BOARDS[form](LIMIT)
    assert len(as_answers(at_the_limit)) == LIMIT
    assert max(characters_read) == len(at_the_limit)


@pytest.mark.parametrize(
    "source",
    [
        "[1, 3, 0, 2]\n" * 400 + "2 4 1 3\n" * 601,
        json.dumps({"n": 4, "status": "solved", "solutions": [[1, 3, 0, 2]] * (LIMIT + 1)}),
        [[1, 3, 0, 2]] * (LIMIT + 1),
    ],
    ids=["unlike the first", "a result", "a value"],
)
def test_boards_that_looks_do_not_count(characters_read, source):
    with pytest.raises(InputError, match="more boards than the limit"):
        as_answers(source)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n=9\n" + "a1 " * 100_001, "100,001 squares are past"),
        ("n=9\n" + "(0,1) (1,1)\n" * 50_001, "100,002 squares are past"),
        (("." * 1001 + "\n") * 1001, "a grid may have at most"),
    ],
    ids=["names", "pairs", "grid"],
)
def test_the_limits_on_squares(characters_read, text, cause):
    with pytest.raises(InputError, match=cause):
        as_answers(text)
    assert max(characters_read) < len(text) / 2
