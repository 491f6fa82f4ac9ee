"""Saves a long `count` or `first` job as it goes. docs/formats.md describes the stored form."""

import json
import os
import re
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from queenslab._util.codec import digest_of, from_json, json_object
from queenslab.core.answers import Answer, Result
from queenslab.core.puzzle import puzzle_id
from queenslab.errors import InputError
from queenslab.runners.isolation.events import Emit
from queenslab.runners.loading.driver import Chosen, Loaded
from queenslab.runners.store.digests import NO_DIGESTS, Digests, model_digests
from queenslab.runners.store.journal import Journal, read_journal
from queenslab.runners.store.versions import STATED, change_of_version, versions_now
from queenslab.runners.tasks.job import INSPECTION, Job, Planned, Prefix, Resumed, UnitDone

FORMAT, VERSION = "queenslab-checkpoint", 1
_SAVE_SECONDS = 0.5
_UNITS_A_LINE = 50_000
_ANSWER_KEYS = ("status", "solution", "count", "classes", "reason", "seconds", "answered_by")

Entry = dict[str, Any]


@dataclass
class _Saved:
    """What the file holds of one job."""

    label: str
    model: str | None = None
    digests: Digests = NO_DIGESTS
    version: str | None = None
    plan: Planned | None = None
    units: dict[int, int] = field(default_factory=dict)
    prefix: tuple[int, ...] = ()
    answer: dict[str, Any] | None = None

    def add(self, entry: Entry) -> None:
        if entry["entry"] == "start":
            return
        self.model = entry["model"]
        self.digests = Digests(*map(entry.get, Digests._fields))
        self.version = entry.get("model_version") or self.version
        if entry["entry"] == "units":
            plan = Planned(entry["scheme"], entry["total"])
            if plan != self.plan:
                self.plan = plan
                self.units = {}
            self.units.update(zip(entry["units"], entry["subtotals"], strict=True))
        elif entry["entry"] in ("prefix", "frontier"):
            self.prefix = tuple(entry["prefix"])
        elif entry["entry"] == "answer":
            task = re.split("[-:]", entry["job"])[0]  # See `_name`.
            answer = from_json(Answer, entry | {"task": task})
            self.answer = {key: getattr(answer, key) for key in ("model", *_ANSWER_KEYS)}


class Checkpoint:
    """One file for these jobs, such as the sizes of a range."""

    def __init__(self, path: str | os.PathLike[str], jobs: Sequence[Job]) -> None:
        self._path = Path(path)
        self._saved: dict[str, _Saved] = {}
        self._journal = Journal(self._path)
        try:
            for _ in read_journal(self._path, FORMAT, VERSION, self._load):
                pass
            self._refuse_others(jobs)
        except BaseException:
            self._journal.close()
            raise

    def close(self) -> None:
        self._journal.close()

    def resume(self, run: Callable[[Job, Emit], Result], job: Job, emit: Emit) -> Result:
        """Hand `run` what is left of the job, and save what it reports."""
        name = _name(job)
        if name not in self._saved:
            self._append(name, {"entry": "start", "label": _label(job)})
        saved = self._saved.get(name) or _Saved(_label(job))
        if saved.answer is not None:
            return job.result(**saved.answer)
        job = replace(
            job,
            # Units belong to the model that split the count. A prefix holds for any.
            model=saved.model if saved.model and saved.plan else job.model,
            prefix=saved.prefix,
            done_units=saved.units,
            scheme=saved.plan.scheme if saved.plan else None,
        )
        emit(Resumed(len(saved.units), len(saved.prefix)))
        with closing(_Saver(job, saved.plan, partial(self._append, name), emit)) as saver:
            result = run(job, saver.note)
            if result.answered:
                saver.note_answer(result)
        return result

    def _append(self, name: str, *entries: Entry) -> None:
        lines = [{"format": FORMAT, "version": VERSION, "job": name} | each for each in entries]
        self._journal.append(*(line | {"check": _checksum(line)} for line in lines))

    def _load(self, entry: Entry) -> None:
        if entry.pop("check") != _checksum(entry):  # One changed digit would be a wrong count.
            raise ValueError
        self._saved.setdefault(entry["job"], _Saved(entry.get("label", "another job"))).add(entry)

    def _refuse_others(self, jobs: Sequence[Job]) -> None:
        by_name = {_name(job): job for job in jobs}
        known = [(job, self._saved[name]) for name, job in by_name.items() if name in self._saved]
        if self._saved and not known:
            label = next(iter(self._saved.values())).label
            raise InputError(
                f"{self._path} is the checkpoint of another puzzle or task ({label});"
                " use another file"
            )
        now = cache(versions_now)
        for job, saved in known:
            if saved.model in (None, INSPECTION):
                continue
            if job.model not in ("auto", saved.model):
                raise InputError(
                    f"{self._path} holds the work of {saved.model}, not of {job.model};"
                    " use that model, or another file"
                )
            is_edited = not model_digests(job.model).continues(saved.digests)
            model_to_ask = saved.model if saved.version else None
            if is_edited or change_of_version({STATED: saved.version}, now(model_to_ask)):
                raise InputError(
                    f"{self._path} holds the work of another version of {saved.model};"
                    " use another file"
                )


class _Saver:
    """Writes on a timer, since units may end a million a minute or an hour apart."""

    def __init__(
        self, job: Job, plan: Planned | None, append: Callable[..., None], emit: Emit
    ) -> None:
        self._plan, self._append, self._emit = plan, append, emit
        self._model = {"model": job.model} | model_digests(job.model)._asdict()
        self._waiting: list[Entry] = []
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._failure: InputError | None = None
        self._timer = threading.Thread(target=self._save_regularly, daemon=True)
        self._timer.start()

    def close(self) -> None:
        self._closing.set()
        self._timer.join()
        self._save()

    def note(self, event: object) -> None:
        if self._failure:
            raise self._failure
        with self._lock:
            if isinstance(event, UnitDone):
                entry = self._open_units()
                entry["units"].append(event.unit)
                entry["subtotals"].append(event.subtotal)
            elif isinstance(event, Prefix):
                kind = "prefix" if event.is_proved else "frontier"
                self._waiting = [{"entry": kind, **self._model, "prefix": list(event.columns)}]
            elif isinstance(event, Planned):
                self._plan = event
            elif isinstance(event, Chosen):
                self._model["model"] = event.model
            elif isinstance(event, Loaded):
                self._model["model_version"] = event.model_version
        self._emit(event)

    def note_answer(self, result: Result) -> None:
        answer = json_object(result, *_ANSWER_KEYS)
        with self._lock:
            self._waiting.append({"entry": "answer", **self._model, **answer})

    def _open_units(self) -> Entry:
        assert self._plan is not None
        last = self._waiting[-1] if self._waiting else {}
        if last.get("scheme") != self._plan.scheme or len(last["units"]) >= _UNITS_A_LINE:
            last = {"entry": "units", **self._model, **self._plan._asdict()}
            self._waiting.append(last | {"units": [], "subtotals": []})
        return self._waiting[-1]

    def _save(self) -> None:
        with self._lock:
            if self._waiting:
                self._append(*self._waiting)
                self._waiting = []

    def _save_regularly(self) -> None:
        try:
            while not self._closing.wait(_SAVE_SECONDS):
                self._save()
        except InputError as error:
            self._failure = error


def _name(job: Job) -> str:
    return f"{job.task}{'-fundamental' if job.fundamental else ''}:{puzzle_id(job.puzzle)}"


def _label(job: Job) -> str:
    return f"{'fundamental ' if job.fundamental else ''}{job.task} {job.puzzle.describe()}"


def _checksum(entry: Entry) -> str:
    return digest_of(json.dumps(entry, separators=(",", ":"), sort_keys=True).encode())
