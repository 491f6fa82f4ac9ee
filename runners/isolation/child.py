"""The parent's handle on one child process."""

from __future__ import annotations

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from typing import IO, Any

import psutil

_BYTES_PER_MB = 1024 * 1024
_KEPT_OUTPUT_BYTES = 4096
# Idle maths-library threads would add to the measured CPU time and memory.
_QUIET_LIBRARIES = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def _above_standard_streams(descriptor: int) -> int:
    """If ours are closed, a new pipe takes their numbers, which the child needs for its own."""
    if descriptor > 2:
        return descriptor
    try:
        return _above_standard_streams(os.dup(descriptor))
    finally:
        os.close(descriptor)


class Child:
    """Runs `module.main(lifeline)` in a fresh interpreter, and trades pickled messages with it."""

    def __init__(self, module: str = "queenslab.runners.isolation.worker") -> None:
        self.owner = os.getpid()
        self.output = b""
        """The end of what the child has printed."""
        is_linux = sys.platform == "linux"
        their_end, self._lifeline = map(_above_standard_streams, os.pipe())
        lifeline = their_end if is_linux else self.owner
        start = f"import sys; sys.path[:] = sys.argv[1:]; import {module} as m; m.main({lifeline})"
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", start, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[their_end] if is_linux else [],
                start_new_session=True,  # Ctrl-C reaches only the parent, which kills the group.
                env=_QUIET_LIBRARIES | dict(os.environ),
            )
        finally:
            os.close(their_end)
        self._stats = psutil.Process(self._process.pid)
        self._killed = False
        # Bounded, so that a slow consumer slows the child instead of filling memory.
        self._messages: queue.Queue[Any] = queue.Queue(maxsize=4)
        self._readers = [
            threading.Thread(target=self._read_messages, args=[self._process.stdout], daemon=True),
            threading.Thread(target=self._read_output, args=[self._process.stderr], daemon=True),
        ]
        for reader in self._readers:
            reader.start()

    def send(self, message: Any) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):  # A dead child is noticed by `receive`.
            pickle.dump(message, self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()

    def receive(self, timeout: float) -> Any:
        """The next message, or None if none comes in time. EOFError once the child is gone."""
        try:
            message = self._messages.get(timeout=timeout)
        except queue.Empty:
            return None
        if message is EOFError:
            raise EOFError
        return message

    def unread(self) -> list[Any]:
        """The messages that have arrived and wait for `receive`."""
        with self._messages.mutex:
            return [message for message in self._messages.queue if message is not EOFError]

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def memory_mb(self, *, descendants: bool = False) -> float:
        """Resident memory now. Finding descendants is slow."""
        with contextlib.suppress(psutil.Error):
            others = self._stats.children(recursive=True) if descendants else []
            return sum(each.memory_info().rss for each in [self._stats, *others]) / _BYTES_PER_MB
        return 0.0

    def cpu_seconds(self) -> float:
        with contextlib.suppress(psutil.Error):
            return float(sum(self._stats.cpu_times()[:2]))
        return 0.0

    def kill(self) -> None:
        """End the child and all that it started."""
        if self._killed or self.owner != os.getpid():
            return
        self._killed = True
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        os.close(self._lifeline)
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def cause_of_death(self) -> str:
        """How the child ended, with its last words."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)
        self.kill()
        self._readers[1].join(0.5)
        code = self._process.returncode
        cause = f"exited with code {code}"
        if code < 0:
            cause = f"was ended by signal {-code} ({signal.strsignal(-code)})"
        last_words = self.output.decode(errors="replace").strip().splitlines()[-1:]
        return ": ".join([f"the process {cause}", *(line[-300:] for line in last_words)])

    def _read_messages(self, pipe: IO[bytes]) -> None:
        message = None
        with pipe:
            while message is not EOFError and not self._killed:
                try:
                    message = pickle.load(pipe)
                except Exception:  # A message cut off at any byte.
                    message = EOFError
                while not self._killed:
                    with contextlib.suppress(queue.Full):
                        self._messages.put(message, timeout=0.1)
                        break

    def _read_output(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self.output = (self.output + chunk)[-_KEPT_OUTPUT_BYTES:]
