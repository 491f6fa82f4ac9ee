"""A `solutions` function as a model, packed for a child process that has never seen it."""

import inspect
import io
import pickle
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from queenslab.errors import InputError

Solutions = Callable[..., Any]
_CACHED = type(lru_cache(print))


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
            if type(value) is _CACHED and value.__module__ in (function.__module__, "__main__"):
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
        Pickler(pickled := io.BytesIO()).dump(function)
        return Function(name, pickled.getvalue(), tuple(sys.path))
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be sent to a process of its own: {error}") from None
    finally:
        if module:
            cloudpickle.unregister_pickle_by_value(module)


def _cached(function: Solutions, parameters: dict[str, Any]) -> Any:
    """With an empty cache, so that no timing gains from an earlier call."""
    return lru_cache(**parameters)(function)
