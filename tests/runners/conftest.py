import subprocess

import pytest

from support.campaign import DaskCluster
from support.product import COMMAND


@pytest.fixture
def start():
    """Starts the command line in the background, and ends it with the test."""
    started = []

    def start(*arguments):
        words = [*COMMAND, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(words, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def suite(tmp_path):
    def write(text):
        (tmp_path / "suite.toml").write_text(text, encoding="utf-8")
        return tmp_path / "suite.toml"

    return write


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    pytest.importorskip("distributed")
    cluster = DaskCluster(tmp_path_factory.mktemp("dask"))
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()
