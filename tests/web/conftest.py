import pytest

from support.server import playing


@pytest.fixture(scope="module")
def address():
    with playing("8", "--queens", "b4 d5") as (_, served):
        yield served
