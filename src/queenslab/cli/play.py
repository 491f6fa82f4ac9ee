"""The `play` command."""

import webbrowser
from threading import Thread
from typing import Annotated

from typer import Argument, Option

from queenslab.cli.inputs import PuzzleOptions

DEFAULT_PORT = 8850


def command(
    reading: PuzzleOptions,
    puzzle: Annotated[
        str | None,
        Argument(
            metavar="[PUZZLE]",
            help="A board size, a file or a screenshot. Without one, your last game goes on.",
        ),
    ] = None,
    port: Annotated[
        int, Option(min=0, max=65535, help="The port to serve on. 0 picks a free one.")
    ] = DEFAULT_PORT,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Print the page's address, but open no browser.")
    ] = False,
) -> None:
    """Play a puzzle in the browser, with hints that give their reasons.

    The page is served to this machine only, until Ctrl-C. It takes boards up to n=32.

    Example: queenslab play 8 --queens "b4 d5"
    """
    from queenslab.web.server import serve

    if puzzle is None:
        reading.refuse_without_puzzle()

    def announce(address: str) -> None:
        print(f"Playing at {address} (Ctrl-C stops)", flush=True)
        if not no_browser:  # A browser in the terminal would not return.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(None if puzzle is None else reading.one(puzzle), port, announce)
