"""Typed access to a table of a suite file. Every mistake names its key."""

import difflib
import re
import reprlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from queenslab.errors import InputError

T = TypeVar("T")

MAX_NUMBERS = 100_000
_RANGE = re.compile(
    r"\s*(?P<low>\d{1,12})\s*"
    r"(?:\.\.\s*(?P<high>\d{1,12})\s*(?:step\s*(?P<step>[1-9]\d{0,11})\s*)?)?"
)
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    dict: "a table",
}


class SuiteTable:
    def __init__(self, values: dict[str, Any], name: str = "") -> None:
        self.values = values
        self._prefix = f"{name}." if name else ""

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def error(self, key: str, message: str) -> InputError:
        shown = key if key.isprintable() and len(key) < 80 else reprlib.repr(key)
        return InputError(f"{self._prefix}{shown}: {message}")

    @contextmanager
    def about(self, key: str) -> Iterator[None]:
        """Puts the key before any mistake that the block finds."""
        try:
            yield
        except InputError as error:
            raise self.error(key, str(error)) from None

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                close = difflib.get_close_matches(key.lower(), keys, n=1)
                advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(keys)}"
                raise self.error(key, f"unknown key here; {advice}")

    def get(self, key: str, kind: type[T]) -> T | None:
        return self._checked(key, self.values[key], kind) if key in self else None

    def whole(self, key: str, default: int, *, low: int, high: int) -> int:
        value = self._checked(key, self.values.get(key, default), int)
        if not low <= value <= high:
            raise self.error(key, f"must be from {low} to {high:,}, not {reprlib.repr(value)}")
        return value

    def texts(self, key: str) -> list[str]:
        """One text or a list of them, each once."""
        return list(dict.fromkeys(self._checked(key, item, str) for item in self._items(key)))

    def numbers(self, key: str) -> list[int]:
        """Numbers and ranges such as "4..12" or "10..50 step 10", in rising order."""
        found: set[int] = set()
        for item in self._items(key):
            numbers = self._range(key, item)
            if len(found) + len(numbers) > MAX_NUMBERS:
                raise self.error(key, f"has more than {MAX_NUMBERS:,} numbers")
            found.update(numbers)
        return sorted(found)

    def _range(self, key: str, item: Any) -> range:
        match = _RANGE.fullmatch(str(item)) if type(item) in (int, str) else None
        if match is None:
            raise self.error(
                key, f'{reprlib.repr(item)} is not a whole number or a range such as "4..12"'
            )
        low, high = int(match["low"]), int(match["high"] or match["low"])
        if low > high:
            raise self.error(key, f"the range {item} runs backwards")
        return range(low, high + 1, int(match["step"] or 1))

    def _items(self, key: str) -> list[Any]:
        if key not in self:
            raise self.error(key, "is missing")
        value = self.values[key]
        if value == []:
            raise self.error(key, "is empty")
        return value if isinstance(value, list) else [value]

    def _checked(self, key: str, value: Any, kind: type[T]) -> T:
        if kind is float and type(value) is int and abs(value) < 2**63:
            value = float(value)
        if type(value) is not kind:
            raise self.error(key, f"must be {_KINDS[kind]}, not {reprlib.repr(value)}")
        return value
