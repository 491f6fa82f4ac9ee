"""Our dataclasses to and from plain JSON values."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from pathlib import PurePath
from typing import Any, ClassVar, TypeVar

from queenslab._util.text import short_repr

T = TypeVar("T")

_SCALARS = frozenset([type(None), bool, int, float, str])


class Plain:
    """A dataclass that users see. Its repr fits on a screen, and it can be written as JSON."""

    __slots__ = ()
    _not_in_json: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls.__repr__ = short_repr  # type: ignore[method-assign]

    def to_json(self) -> dict[str, Any]:
        """The fields and properties, as plain lists, numbers and text."""
        return json_object(self)


def json_object(source: Any, *names: str) -> dict[str, Any]:
    """These attributes, or by default all, as plain lists, numbers and text."""
    kind: type = type(source)
    return {name: _plain(getattr(source, name)) for name in names or _json_names(kind)}


def _plain(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    if isinstance(value, array):  # It may have a hundred million numbers.
        return value.tolist()
    if isinstance(value, Enum | PurePath):
        return str(value)
    if hasattr(value, "to_json"):
        return value.to_json()
    if is_dataclass(value):
        return json_object(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(inner) for key, inner in value.items()}
    return list(map(_plain, value)) if isinstance(value, Iterable) else value


def from_json(kind: type[T], data: Any) -> T:
    """The value as this type, ignoring keys that it lacks. ValueError if it does not fit."""
    import msgspec

    try:
        return msgspec.convert(data, kind, str_keys=True)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None


@cache
def _json_names(kind: type) -> tuple[str, ...]:
    names = [field.name for field in fields(kind)]
    if issubclass(kind, Plain):
        names += (name for name in dir(kind) if isinstance(getattr(kind, name), property))
    return tuple(name for name in names if name not in getattr(kind, "_not_in_json", ()))


def digest_of(data: bytes) -> str:
    from hashlib import sha256  # Late, since few jobs need it and every process loads this file.

    return sha256(data).hexdigest()[:32]
