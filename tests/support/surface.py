"""Describes the public surface as a set of facts, each of which a user's program may rely on."""

import dataclasses
import inspect
import re
import typing
from enum import Enum

import queenslab


def python_facts():
    for name in queenslab.__all__:
        value = getattr(queenslab, name)
        yield name
        if inspect.isfunction(value):
            yield from _parameters(name, value)
        elif inspect.isclass(value) and not typing.get_origin(value):
            yield from _class_facts(name, value)


def _attribute_facts(name, cls):
    """Private classes count too where a public one hands them out, as `Record.limits` does."""
    hints = typing.get_type_hints(cls)
    for member, value in vars(cls).items():
        if isinstance(value, property):
            hints[member] = typing.get_type_hints(value.fget)["return"]
    for member, hint in hints.items():
        yield f"{name}.{member}"
        for part in _private_classes(hint):
            yield from _attribute_facts(f"{name}.{member}", part)
    if hasattr(cls, "to_json"):
        yield f"{name}.to_json"


def _private_classes(hint):
    if dataclasses.is_dataclass(hint) and hint.__name__ not in queenslab.__all__:
        yield hint
    for part in typing.get_args(hint):
        yield from _private_classes(part)


def _class_facts(name, cls):
    if issubclass(cls, Enum):
        yield from (f"{name}.{each.name} = {each.value!r}" for each in cls)
    elif issubclass(cls, Exception):
        yield from (f"{name} is a {base.__name__}" for base in cls.__mro__[1:-2])
    else:
        yield from _parameters(name, cls)
        yield from _attribute_facts(name, cls)
        for member in dir(cls):
            if not member.startswith("_") or member.startswith("_repr_"):
                yield f"{name}.{member}"
                is_ours = getattr(getattr(cls, member), "__module__", "").startswith("queenslab")
                if is_ours and callable(getattr(cls, member)) and not member.startswith("_"):
                    yield from _parameters(f"{name}.{member}", getattr(cls, member))


def _parameters(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind is each.VAR_KEYWORD:
            for keywords in typing.get_args(typing.get_type_hints(function)[each.name]):
                yield from (f"{name}({keyword}=)" for keyword in keywords.__annotations__)
            continue
        yield f"{name}({each.name}=)"
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{name}({each.name}=) is argument {place}"
        if each.default is each.empty:
            yield f"required: {name}({each.name}=)"
        else:
            yield f"{name}({each.name}=) defaults to {_plain(each.default)}"


def _plain(default):
    if dataclasses.is_dataclass(default):
        return dataclasses.astuple(default)
    return repr(default.value if isinstance(default, Enum) else default)


def command_facts(app):
    from typer.main import get_command

    for name, command in get_command(app).commands.items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for each in command.params:
            words = [f"argument {arguments.index(each)}"] if each in arguments else each.opts
            for word in (f"queenslab {name} {word}" for word in words):
                yield f"{word} is a flag" if getattr(each, "is_flag", False) else word
                yield f"required: {word}" if each.required else f"{word}: {_plain(each.default)}"
                yield from (f"{word} {choice}" for choice in getattr(each.type, "choices", ()))


def model_facts():
    for info in queenslab.list_models():
        yield from (f"model {info.name} can {task}" for task in info.tasks)
        for option, values in info.options.items():
            yield f"model {info.name}:{option} defaults to {values[0]}"
            yield from (f"model {info.name}:{option}={value}" for value in values)


def json_facts(value, path=""):
    """Each key's path, with the type of its value. Keys that are data are left out."""
    if isinstance(value, dict):
        for key, inner in value.items():
            if not re.search(r"\.(effort|libraries|wrong)$", path):
                yield from json_facts(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from json_facts(inner, f"{path}[]")
    yield path
    if value is not None:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"
