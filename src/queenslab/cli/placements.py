"""The `placements` command."""

from typing import Annotated

from typer import Argument

from queenslab._util.saving import mark_partial
from queenslab.cli import options
from queenslab.cli.boards import caption, exit_code
from queenslab.cli.inputs import sizes
from queenslab.cli.output import Output, note
from queenslab.errors import InputError
from queenslab.runners.placements import placements, search_job


def command(
    to: Output,
    size: Annotated[str, Argument(metavar="N", help="A board size, or a range such as 1..20.")],
    time_limit: options.TimeLimit = None,
) -> int:
    """Count the squares that backtracking tries before its first solution.

    It fills the rows in order, from the left. Attacked squares count too.

    Example: queenslab placements 1..20
    """
    if (wanted := sizes(size)) is None:
        raise InputError(f"{size!r} is not a board size or a range of sizes")
    search_job(wanted[-1])  # A range that ends too high is refused before it starts.
    searches = []
    with to.open() as stream:
        for n in wanted:
            tried = placements(n, time_limit=time_limit)
            searches.append(tried.search)
            if tried.placements is None:
                mark_partial(stream)
            if tried.placements is None and not to.as_json:
                note(caption(tried.search))
            else:
                to.write(stream, tried.to_json(), [f"n={n}: {tried.placements} placements"])
    return exit_code(*searches)
