import pytest

from queenslab import grade


@pytest.fixture
def graded(tmp_path):
    def run(source, **limits):
        path = tmp_path / "model.py"
        path.write_bytes(source if isinstance(source, bytes) else source.encode())
        return grade(path, **limits)

    return run
