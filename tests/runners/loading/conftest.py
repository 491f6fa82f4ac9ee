import pytest

from support.programs import require_model


@pytest.fixture
def write(tmp_path):
    """Writes a model file and gives its path. The test is skipped if nothing here can run it."""

    def write(text, name="mine.py"):
        (tmp_path / name).write_text(text, "utf-8")
        require_model(str(tmp_path / name))
        return str(tmp_path / name)

    return write
