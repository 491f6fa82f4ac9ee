"""What differs on Windows, forced here."""

import errno
import subprocess
import sys

import pytest

from queenslab.cli import app


class WindowsPipe:
    """One whose reader has left."""

    def write(self, text):
        raise OSError(errno.EINVAL, "Invalid argument")


def test_a_closed_pipe_is_silent(monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(app, "discard_output", lambda: None)
        patch.setattr(sys, "stdout", WindowsPipe())
        patch.setattr(sys, "platform", "win32")
        assert app.main(["trace", "4"]) == 0
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("change", "arguments", "words"),
    [
        # Typer expands wildcards by this name, and only if it reads the arguments itself.
        (
            "import typer.core; typer.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})",
            ["solve", "b?ard.*"],
            "n=4: solved",
        ),
        (
            "real, sys.platform = sys.platform, 'win32'; import queenslab.models.registry;"
            " sys.platform = real",
            ["solve", "4", "--model", "sat:solver=ergo"],
            "PySAT for Windows is built without it",
        ),
    ],
)
def test_wildcards_and_a_missing_solver(tmp_path, change, arguments, words):
    (tmp_path / "board.txt").write_text("n=4")
    script = f"import os, sys, types, queenslab.cli.app as app; {change}; app.main()"
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert words in done.stdout + done.stderr
