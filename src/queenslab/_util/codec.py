"""Our dataclasses to and from plain JSON values."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from pathlib import PurePath
from typing import Any, TypeVar

T = TypeVar("T")

_SCALARS = frozenset([type(None), bool, int, float, str])


def json_object(source: Any, *names: str) -> dict[str, Any]:
    """These attributes, or by default all the fields, as plain lists, numbers and text."""
    kind: type = type(source)
    return {name: _plain(getattr(source, name)) for name in names or _field_names(kind)}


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


def shared_fields(source: Any, target: type) -> dict[str, Any]:
    """What one dataclass holds of another's fields."""
    return {name: getattr(source, name) for name in _field_names(target) if hasattr(source, name)}


@cache
def _field_names(dataclass: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(dataclass))


def digest_of(data: bytes) -> str:
    from hashlib import sha256  # Late, since few jobs need it and every process loads this file.

    return sha256(data).hexdigest()[:32]
