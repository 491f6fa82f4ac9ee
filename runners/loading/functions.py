"""A user's function: packed for a child process that has never seen it, and given its options."""

import inspect
import io
import pickle
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from queenslab.core.puzzle import ALL_RULES
from queenslab.errors import InputError

Solutions = Callable[..., Any]
_CACHED_FUNCTION = type(lru_cache(print))  # The class has no public name.
_TRUTH = dict.fromkeys(("true", "on", "yes", "1"), True)
_TRUTH |= dict.fromkeys(("false", "off", "no", "0"), False)
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


class Function(NamedTuple):
    name: str
    pickled: bytes
    path: tuple[str, ...]
    """Where its imports are found."""

    def unpack(self) -> Solutions:
        sys.path += [folder for folder in self.path if folder not in sys.path]
        function: Solutions = pickle.loads(self.pickled)
        return function


def pack(function: Solutions) -> Function:
    """By value, with all that it uses from its own module or notebook, as that is now."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            own_modules = function.__module__, "__main__"
            if type(value) is _CACHED_FUNCTION and value.__module__ in own_modules:
                return _cached, (value.__wrapped__, value.cache_parameters())
            # The metaclass of a CP-SAT callback cannot be imported. The base class brings it.
            if isinstance(value, type) and value.__module__ == "pybind11_builtins":
                return type, (object,)
            return super().reducer_override(value)

    name = f"{getattr(function, '__name__', 'function')}()"
    module = sys.modules.get(function.__module__) if inspect.isfunction(function) else None
    if module:
        cloudpickle.register_pickle_by_value(module)
    try:
        pickled = io.BytesIO()
        Pickler(pickled).dump(function)
        return Function(name, pickled.getvalue(), tuple(sys.path))
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be sent to a process of its own: {error}") from None
    finally:
        if module:
            cloudpickle.unregister_pickle_by_value(module)


def _cached(function: Solutions, parameters: dict[str, Any]) -> Any:
    """With an empty cache, so that no timing gains from an earlier call."""
    return lru_cache(**parameters)(function)


def typed_options(
    function: Solutions, options: Mapping[str, str], *, skipped: int
) -> dict[str, Any]:
    """The options as keywords for the function, whose first `skipped` parameters are no options."""
    parameters = list(inspect.signature(function).parameters.values())[skipped:]
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    known = {each.name: each.default for each in parameters if each.name != "blocked"}
    values: dict[str, Any] = {}
    for name, text in options.items():
        if name == "rules" and name not in known and text in ALL_RULES:
            continue  # It says which rules the file has.
        if name not in known and not takes_any:
            choices = f"choose from {', '.join(known)}" if known else "it takes none"
            raise InputError(f"the file has no option {name!r}; {choices}")
        values[name] = _typed(name, text, default=known.get(name))
    return values


def _typed(name: str, text: str, default: object) -> Any:
    """As the type of its parameter's default, or without one as the first type that fits."""
    wanted = type(default)
    kinds = [wanted] if wanted in (bool, int, float, str) else [int, float, bool, str]
    for kind in kinds:
        with suppress(ValueError, KeyError):
            return _TRUTH[text.lower()] if kind is bool else kind(text)
    raise InputError(f"the option {name} takes {_KINDS[wanted]}, not {text!r}")
