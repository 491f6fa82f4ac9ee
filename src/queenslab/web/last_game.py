"""The last position, kept in a file too, since a browser has separate storage for each port."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from typer import get_app_dir

from queenslab._util.saving import write_bytes
from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError


class Position(msgspec.Struct, rename="camel"):
    puzzle: dict[str, Any]
    label: str = ""
    moves: list[Square] = []
    crosses: list[Square] = []
    is_setting_up: bool = False
    is_revealed: bool = False
    before: "Position | None" = None


class LastGame(msgspec.Struct):
    position: Position
    time: float


def _path() -> Path:
    return Path(get_app_dir("queenslab"), "last-game.json")


def keep(game: LastGame) -> dict[str, Any]:
    """If it cannot be written, the browser still has it."""
    with suppress(OSError, InputError):
        _path().parent.mkdir(parents=True, exist_ok=True)
        write_bytes(_path(), msgspec.json.encode(game))
    return {}


def last_game() -> Any:
    with suppress(OSError, ValueError):
        game = msgspec.json.decode(_path().read_bytes(), type=LastGame)
        game.position.puzzle = Puzzle.from_json(game.position.puzzle).to_json()
        return msgspec.to_builtins(game)
    return None
