"""Weights, however they are stored: the same numbers, or a refusal that names the cause."""

import random

import pytest

from queenslab import InputError, Puzzle, parse_puzzle
from queenslab.notations import read_weights
from support.spellings import TABLES, joined


@pytest.fixture(params=["in a file of their own", "below weights:"])
def read(request, tmp_path):
    def weights(text, n):
        if request.param == "below weights:":
            return parse_puzzle(f"weights:\n{text}").weights
        (tmp_path / "weights").write_text(text, encoding="utf-8")
        return read_weights(tmp_path / "weights", Puzzle(n)).weights

    return weights


def random_weights(rng, n, most):
    return tuple(tuple(rng.randint(-most // 4, most) for _ in range(n)) for _ in range(n))


@pytest.mark.parametrize("layout", TABLES)
def test_every_layout_gives_the_weights(read, layout):
    rng = random.Random(0)
    for n, most in (3, 5), (4, 900), (7, 10**9), (9, 9):
        weights = random_weights(rng, n, most)
        text = TABLES[layout]([list(map(str, row)) for row in weights])
        assert read(text, n) == weights, text


@pytest.mark.parametrize("separator", [",", ".", " ", "\u00a0", "\u202f", "'", "\u2019", "_"])
@pytest.mark.parametrize("between", [";", "\t", ",", " ", ", ", '","'])
def test_thousands_are_read_or_refused_by_name(read, separator, between):
    rng = random.Random(0)
    for most in 1500, 90_000, 10**8:
        weights = ((1000, 2, 3, 4), *random_weights(rng, 4, most)[1:])
        cells = [[f"{weight:,}".replace(",", separator) for weight in row] for row in weights]
        text = joined(cells, between, row='"{}"' if '"' in between else "{}")
        try:
            assert read(text, 4) == weights, text
        except InputError as error:
            assert "thousands separator" in str(error), text


@pytest.mark.parametrize(
    ("first_row", "weights"),
    [
        ("1.000.000;2.500;3", (1_000_000, 2500, 3)),
        ('"1,000,000","2,500",3', (1_000_000, 2500, 3)),
        ("1.000,00;2,00;3", (1000, 2, 3)),
        ("1 000;2;3", (1000, 2, 3)),
        ("1.000 0.000 3", (1, 0, 3)),
    ],
)
def test_thousands_that_have_one_meaning(read, first_row, weights):
    assert read(f"{first_row}\n4 5 6\n7 8 9", 3)[0] == weights


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1;1.000;1\n1;1;1\n1;1;1", "1.000 could be 1000 or 1"),
        ("1.000;2.000;3.000\n" * 3, "1.000 could be 1000 or 1"),
        ("1.0e+06 *\n1 2 3\n4 5 6\n7 8 9", "may scale the weights"),
        (",a,b,c\n1,1,2,3\n2,4,5,6\n3,7,8,9", "by these labels"),
        (",c,b,a\n3,1,2,3\n2,4,5,6\n1,7,8,9", "by these labels"),
        (",0,1,2\n2,1,2,3\n1,4,5,6\n0,7,8,9", "by these labels"),
    ],
)
def test_doubtful_weights_are_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, 3)


def test_labels_do_not_stand_in_for_an_empty_column(read):
    assert read(",a,b,c\n3,1,2,3\n2,4,5,6\n1,7,8,9", 3) == ((1, 2, 3), (4, 5, 6), (7, 8, 9))
    with pytest.raises(InputError):
        read(",a,b,c\n3,1,2,\n2,4,5,\n1,7,8,", 3)


@pytest.mark.parametrize("layout", [name for name in TABLES if "flat" not in name])
def test_weights_in_the_place_of_a_puzzle_are_told_so(layout):
    for most in 6, 60:
        weights = [[abs(x) + 1 for x in row] for row in random_weights(random.Random(1), 7, most)]
        with pytest.raises(InputError, match="--weights"):
            parse_puzzle(TABLES[layout]([list(map(str, row)) for row in weights]))
