"""A model's own source, and how large it comes out for a puzzle."""

import tokenize
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path

from queenslab._util.codec import Plain
from queenslab._util.text import html_table
from queenslab.core.answers import Outcome, Result
from queenslab.core.puzzle import Puzzle
from queenslab.errors import IncompleteError, InputError, UnsupportedError
from queenslab.models.registration import ModelInfo
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.runners.isolation.events import Phase
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.loading.driver import Chosen, Sized
from queenslab.runners.loading.notebooks import read_program
from queenslab.runners.loading.spec import MODELS, Spec, parse_spec
from queenslab.runners.running.stream import stream_job
from queenslab.runners.tasks.job import Job
from queenslab.runners.timed_runs import DEFAULT_MEMORY_MB

MAX_SOURCE_BYTES = 1_000_000
BUILD_SECONDS = 60.0


@dataclass(frozen=True)
class ModelSource(Plain):
    """A model's code and, if a puzzle was given, the size of what it builds."""

    model: str
    info: ModelInfo
    source: str
    puzzle: Puzzle | None = None
    built_by: str | None = None
    """The model that was built, which for `auto` is its choice. None if no search is needed."""
    size: Mapping[str, int] = field(default_factory=dict)
    """Variables, constraints or clauses. Empty if the model counts none."""

    def _repr_html_(self) -> str:
        from pygments import highlight
        from pygments.formatters import HtmlFormatter
        from pygments.lexers import PythonLexer

        formatter = HtmlFormatter(noclasses=True, cssstyles="color: black; padding: 0.5em")
        return highlight(with_size(self), PythonLexer(), formatter)


def model_source(
    model: str,
    puzzle: PuzzleLike | None = None,
    *,
    time_limit: float | None = BUILD_SECONDS,
    memory_limit: float | None = DEFAULT_MEMORY_MB,
) -> ModelSource:
    """The code of a model. With a puzzle, the model is built and measured, but not solved."""
    spec = parse_spec(model)
    limits = Limits(time_limit, memory_limit)
    if puzzle is None:
        return ModelSource(spec.text, spec.info, read_source(_file_of(spec)))
    asked = as_puzzle(puzzle)
    tasks = spec.info.tasks
    # If the model refuses them all, building for the first says why.
    task = next((each for each in tasks if not spec.refusal(asked, each)), tasks[0])
    source = read_source(_file_of(spec.for_job(asked, task)))
    built_by, size = _build(Job(asked, task, spec.text, limits=limits))
    return ModelSource(spec.text, spec.info, source, asked, built_by, size)


def with_size(shown: ModelSource) -> str:
    """The source, and its size as a comment, so that the text is still a Python file."""
    if shown.puzzle is None:
        return shown.source
    return f"{shown.source}\n# {_size_in_words(shown)}\n"


def _size_in_words(shown: ModelSource) -> str:
    assert shown.puzzle
    if shown.built_by is None:
        return f"{shown.puzzle.describe()}: settled without a search, so no model is built"
    size = ", ".join(
        f"{number:,} {name.removesuffix('s') if number == 1 else name}"
        for name, number in shown.size.items()
    )
    return f"{shown.built_by} for {shown.puzzle.describe()}: {size or 'no variables to count'}"


def read_source(path: Path) -> str:
    """A Python file's text, in the encoding that it declares. A notebook's code."""
    if path.suffix.lower() == ".ipynb":
        return read_program(path).source.decode()
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise InputError(f"{path} is larger than {MAX_SOURCE_BYTES:,} bytes")
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeError):
        raise InputError(f"{path} is not Python source text") from None


def _file_of(spec: Spec) -> Path:
    if isinstance(spec.own, Path):
        return spec.own
    if spec.own:
        raise InputError(f"{spec.text} is a command, and has no source to show")
    module = find_spec(spec.module)  # Found, so no solver is imported.
    assert module and module.origin
    return Path(module.origin)


def _build(job: Job) -> tuple[str | None, Mapping[str, int]]:
    """Start the job, and end it once its model is built. Returns that model's name and size."""
    chosen = job.model
    with closing(stream_job(job, fresh=True)) as messages:
        for message in messages:
            match message:
                case Chosen(model, answered_by):
                    chosen = answered_by or model
                case Sized(size):
                    return chosen, size
                case Phase("solve"):
                    return chosen, {}
                case Result(outcome=Outcome.UNSUPPORTED):
                    raise UnsupportedError(message.reason)
                case Result(answered=False):
                    raise IncompleteError(f"{chosen} was not built: {message.reason}")
    return None, {}


class _Models(tuple[ModelInfo, ...]):
    def __repr__(self) -> str:
        return f"<models: {', '.join(info.name for info in self)}>"

    def _repr_html_(self) -> str:
        rows = (
            (each.name, each.summary, ", ".join([*each.options, *each.numbers]), each.missing or "")
            for each in self
        )
        return html_table("Models", ("model", "what it is", "options", ""), rows)


def list_models() -> tuple[ModelInfo, ...]:
    """The models, and what each can do."""
    return _Models(
        replace(spec.info, options=spec.model.every_option, missing=spec.missing)
        for spec in map(parse_spec, MODELS)
    )
