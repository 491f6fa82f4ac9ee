"""A child process and all that it starts: what they use, and how they end together.

They must end even if this process is killed while the child is deep in native code. So the child
is not asked to watch its parent. On Windows a job object ends the tree when our handle on it
closes. Elsewhere a guard, a sleeping shell, ends it when our pipe to the guard closes.
"""

import contextlib
import os
import signal
import sys
from collections.abc import Iterable, Mapping
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import Any, NoReturn

# Libraries' idle threads would add to the measured CPU time and memory, and rule out forking.
_QUIET_LIBRARIES = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",  # OR-Tools loads PyArrow, if it is there.
}
_MARK = "QUEENSLAB_RUN"  # A variable that all of a run's processes inherit.
_PR_SET_CHILD_SUBREAPER = 36
_REAPING_SECONDS = 2.0
_LISTS_CHILDREN = os.path.exists("/proc/thread-self/children")


def _python_arguments(module: str, call: str) -> list[str]:
    """To call a function in a fresh interpreter that imports from where this one does."""
    code = f"import sys; sys.path[:] = sys.argv[1:]; import {module} as m; m.{call}"
    return ["-c", code, *map(str, sys.path)]


def _start_guard(root: int, scratch: str | None) -> "Popen[bytes]":
    """A shell that waits for a line that never comes. When its pipe closes, it calls `end`."""
    clean_up = [sys.executable, *_python_arguments(__name__, f"end({root}, {scratch!a})")]
    return Popen(
        ["/bin/sh", "-c", 'read line || exec "$@"', "guard", *clean_up],
        stdin=PIPE,
        stdout=DEVNULL,
        stderr=DEVNULL,
        start_new_session=True,
    )


class ProcessTree:
    """Runs `module.main()`. Finding descendants is slow, so it is done only if `may_spawn`."""

    def __init__(self, module: str, variables: Mapping[str, str], *, may_spawn: bool) -> None:
        arguments = _python_arguments(module, "main()")
        environment = {**_QUIET_LIBRARIES, **variables}
        self.scratch = None
        if may_spawn:  # Programs that are killed cannot remove their own temporary files.
            from tempfile import mkdtemp

            self.scratch = mkdtemp(prefix="queenslab-")
            environment |= dict.fromkeys(("TMPDIR", "TMP", "TEMP", _MARK), self.scratch)
        pipes: Any = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
        # In a group of its own, so that Ctrl-C reaches only this process, which then ends it.
        if sys.platform == "win32":
            from subprocess import CREATE_NEW_PROCESS_GROUP

            from queenslab.runners.isolation.job_object import JobObject

            # A virtual environment's python.exe only launches this one, which is what we measure.
            self.root = Popen(
                [getattr(sys, "_base_executable", sys.executable), *arguments],
                env=environment | {"__PYVENV_LAUNCHER__": sys.executable},
                creationflags=CREATE_NEW_PROCESS_GROUP,
                **pipes,
            )
            self._job = JobObject(self.root.pid)
        else:
            command = [sys.executable, *arguments]
            self.root = Popen(command, env=environment, start_new_session=True, **pipes)
            self._guard = _start_guard(self.root.pid, self.scratch)
        self.worker: int | None = self.root.pid
        """The process that does the work. A root that only waits for its fork says which.

        It is None while a template has no fork.
        """

    @property
    def has_fork(self) -> bool:
        return self.worker not in (None, self.root.pid)

    def memory_mb(self, *, descendants: bool = False) -> float:
        """Resident memory now. A template does not count beside its fork, which is a copy."""
        pids = [self.worker or self.root.pid]
        if descendants:
            pids += self._descendants()
        return sum(each.rss for each in _call_each(pids, "memory_info")) / 2**20

    def cpu_seconds(self) -> tuple[float, float]:
        """The child's, with the children that it has waited for; and that of all the others."""
        own = _cpu_seconds({self.root.pid, self.worker or self.root.pid})
        others = _cpu_seconds(self._descendants())
        if sys.platform == "win32" and self.scratch:  # Only the job counts those that ended.
            others = max(others, self._job.cpu_seconds() - own)
        return own, others

    def has_leftovers(self) -> bool:
        """Whether a template's last fork has left a process, or changed its temporary folder."""
        if not self.scratch:
            return False
        try:
            return bool(_descendants(self.root.pid) or os.listdir(self.scratch))
        except OSError:
            return True

    def kill(self) -> None:
        if sys.platform == "win32":
            self._job.close()
            self.root.kill()
            self.root.wait()
            _remove(self.scratch)
        else:
            if self.has_fork and self.root.poll() is None:
                self._kill_fork()
            end(self.root.pid, self.scratch)
            self._guard.kill()
            self._guard.communicate()
        self.root.wait()

    def _kill_fork(self) -> None:
        """Only the root can wait for it, so that freeing its memory slows no later run."""
        _call_each(_descendants(self.root.pid), "kill")
        with contextlib.suppress(TimeoutExpired):
            self.root.wait(_REAPING_SECONDS)

    def _descendants(self) -> set[int]:
        return _descendants(self.worker) if self.scratch and self.worker else set()


def adopt_orphans() -> None:
    """In the child: a process whose own parent ends stays in the tree, even after `setsid`."""
    if sys.platform == "linux" and _MARK in os.environ:
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def die_as_fork_did(status: int) -> NoReturn:
    """In a root that has waited for its fork, so that the parent can tell the cause."""
    assert sys.platform != "win32"
    code = os.waitstatus_to_exitcode(status)
    if code < 0:
        fatal_signal = -code
        if fatal_signal != signal.SIGKILL:  # That one can have no handler.
            signal.signal(fatal_signal, signal.SIG_DFL)
        signal.raise_signal(fatal_signal)
    os._exit(code)


def end(root: int, scratch: str | None) -> None:
    """Kill a POSIX tree. Some programs put their own helpers in another process group."""
    assert sys.platform != "win32"
    others = set()
    if scratch:
        others = _descendants(root) | _marked(scratch)
    with contextlib.suppress(OSError):
        os.killpg(root, signal.SIGKILL)
    _call_each(others, "kill")
    _remove(scratch)


def _remove(scratch: str | None) -> None:
    if scratch:
        from shutil import rmtree

        rmtree(scratch, ignore_errors=True)


def _descendants(root: int) -> set[int]:
    """By parentage, and by session for those whose own parent has gone."""
    import psutil

    if _LISTS_CHILDREN:  # This spares a scan of every process on the machine.
        tree = [root]
        for pid in tree:  # The list grows meanwhile.
            with contextlib.suppress(OSError):
                for thread in os.listdir(f"/proc/{pid}/task"):
                    with open(f"/proc/{pid}/task/{thread}/children") as children:
                        tree += map(int, children.read().split())
        return set(tree[1:])

    found: set[int] = set()
    with contextlib.suppress(psutil.Error):
        found.update(each.pid for each in psutil.Process(root).children(recursive=True))
    if sys.platform != "win32":
        for pid in psutil.pids():
            with contextlib.suppress(OSError):
                if pid != root and os.getsid(pid) == root:
                    found.add(pid)
    return found


def _marked(scratch: str) -> set[int]:
    """The processes with this run's mark, even orphans of a child that has itself died."""
    import psutil

    pids = psutil.pids()
    return {
        pid for pid in pids for env in _call_each([pid], "environ") if env.get(_MARK) == scratch
    }


def _cpu_seconds(pids: Iterable[int]) -> float:
    seconds = 0.0
    for times in _call_each(pids, "cpu_times"):
        seconds += times.user + times.system + times.children_user + times.children_system
    return seconds


def _call_each(pids: Iterable[int], method: str) -> list[Any]:
    """Call this method of `psutil.Process` on each. Those that have ended are passed over."""
    import psutil  # Late, so that the child starts up meanwhile.

    values = []
    for pid in pids:
        with contextlib.suppress(psutil.Error, OSError):
            values.append(getattr(psutil.Process(pid), method)())
    return values
