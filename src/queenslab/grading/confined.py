"""Starts a submission's process, confined to a copy of its files, and ends it without a trace."""

import json
import os
import shutil
import site
import stat
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from logging import getLogger
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from queenslab._util.codec import from_json
from queenslab.errors import IncompleteError
from queenslab.grading.events import Confined
from queenslab.runners.isolation import landlock, seccomp
from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.sandbox import Protection

_MAX_MESSAGE_BYTES = 64 << 20
_KEPT_VARIABLES = "PATH", "LANG", "LC_ALL", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"
_START_SECONDS = 60.0
_TIDYING_SECONDS = 1.0
_NAMESPACE_TRIAL = """
import os, sys
home, *sys.path[:] = sys.argv[1:]
from queenslab.runners.isolation import namespaces, reach
namespaces.enter(reach.Reach(os.path.realpath(home), ["/sys"]))
os._exit(0)
"""


class ConfinedChild(Child):
    """A child that runs confined_main.py. It may send only these kinds of `events`."""

    def __init__(self, files: Sequence[Path], events: Sequence[type]) -> None:
        variables = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        variables["PYTHONUSERBASE"] = site.getuserbase()
        variables["PYTHONHASHSEED"] = "0"  # The order of a set must not change a mark.
        kinds = {each.__name__: each for each in (*events, Confined)}
        super().__init__(
            foreign=True,
            main="queenslab.grading.confined_main",
            variables=variables,
            load=lambda pipe: read_events(pipe, kinds),
        )
        self._scratch = Path(str(self.tree.scratch)).resolve()
        self._common_folder = os.path.commonpath([each.parent for each in files])
        self._needs_tidying = False
        try:
            for file in files:
                self.copy_of(file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, self.copy_of(file))
            self._confine(protection())
        except BaseException:
            self.kill()
            raise

    def copy_of(self, file: Path) -> Path:
        return self._scratch / "work" / file.relative_to(self._common_folder)

    def _confine(self, offered: Protection) -> None:
        """A failure here is the system's, so it stops the grading and costs no student a mark."""
        _warn_once(offered)
        self.send(offered)
        try:
            reply = self.receive(_START_SECONDS)
        except EOFError:
            raise IncompleteError(f"cannot confine a submission: {self.cause_of_death()}") from None
        if reply is None:
            raise IncompleteError("cannot confine a submission: its process did not start in time")
        self.tree.worker = reply[0].process_id
        self._needs_tidying = not offered.has_namespaces and sys.platform != "win32"

    def kill(self) -> None:
        needs_tidying = self._needs_tidying
        self._needs_tidying = False  # A child may be killed twice.
        try:
            if needs_tidying:
                _ask_to_end(self._scratch)
        finally:
            super().kill()
        if needs_tidying and self._scratch.exists():
            _unlock(self._scratch)
            shutil.rmtree(self._scratch, ignore_errors=True)


def read_events(pipe: IO[bytes], kinds: dict[str, type]) -> list[Any]:
    """From a line of JSON, because unpickling what a submission sends would run its code here."""
    sent = json.loads(pipe.readline(_MAX_MESSAGE_BYTES))
    return [from_json(kinds[name], fields) for name, fields in sent]


@cache
def protection() -> Protection:
    return Protection(_has_namespaces(), landlock.known_rights(), seccomp.is_available())


def _has_namespaces() -> bool:
    """Only a trial tells: some systems let a process make them, and then refuse it every mount."""
    if sys.platform != "linux":
        return False
    with TemporaryDirectory(prefix="queenslab-") as home:
        command = [sys.executable, "-I", "-c", _NAMESPACE_TRIAL, home, *map(str, sys.path)]
        trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    return trial.returncode == 0


@cache
def _warn_once(offered: Protection) -> None:
    if gaps := offered.gaps():
        is_root = sys.platform != "win32" and os.geteuid() == 0
        getLogger("queenslab").warning(
            "This system cannot confine a submission fully. One that tries could%s: %s."
            " Grade code that you do not trust in a virtual machine.",
            ", as root" if is_root else "",
            "; ".join(gaps),
        )


def _ask_to_end(scratch: Path) -> None:
    """Send SIGTERM to the submission's processes, and give them a moment to end.

    Python's resource tracker ignores that signal, and removes the shared memory that the others
    left. SIGKILL would give it no chance to.
    """
    import psutil

    asked = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            folder = process.environ().get("TMPDIR")
            if folder and os.path.realpath(folder) == str(scratch):
                process.terminate()
                asked.append(process)
    deadline = time.monotonic() + _TIDYING_SECONDS
    for process in asked:
        with suppress(psutil.Error):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.002)


def _unlock(folder: Path) -> None:
    """Make it and the folders in it writable, or they could not be emptied."""
    with suppress(OSError):
        folder.chmod(stat.S_IRWXU)
        for inner in folder.iterdir():
            if inner.is_dir() and not inner.is_symlink():
                _unlock(inner)
