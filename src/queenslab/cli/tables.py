"""What the commands that print tables share."""

from typing import Any, TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from queenslab._util.text import printable


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which here means a wrong answer.

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str("\n".join(map(printable, text.split("\n"))), **options)


def plain_console(stream: TextIO) -> Console:
    """Prints users' text as text, and does not fold lines that go to a file or a pipe."""
    width = None if stream.isatty() else 200
    return _Console(file=stream, width=width, markup=False, highlight=False, emoji=False)


def plain_table(*, collapse_padding: bool = False) -> Table:
    """An empty table with a rule under its headings, and no frame."""
    return Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=collapse_padding
    )
