"""The parent's handle on one child process."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any

from queenslab.core.answers import Outcome
from queenslab.runners.isolation.events import NEW_OUTPUT, Ending, Request
from queenslab.runners.isolation.process_tree import ProcessTree

_KEPT_OUTPUT_BYTES = 4096
_MAX_IDLE_MB = 400  # A larger child is not kept for another call.
_PIPE_CLOSED = object()  # Follows the child's last message in the queue.


class Child:
    """A fresh interpreter that runs `worker.py`, and the pipes to it.

    A `foreign` one runs code that is not ours, which may start other processes or never load.
    """

    def __init__(
        self,
        *,
        foreign: bool = False,
        main: str = "queenslab.runners.isolation.worker",
        variables: Mapping[str, str] = os.environ,
        load: Callable[[IO[bytes]], Any] = pickle.load,
    ) -> None:
        self.foreign = foreign
        self._load = load
        self.tree = ProcessTree(main, variables, may_spawn=foreign)
        self._process = self.tree.root
        self._owner = os.getpid()
        self._output = b""
        self._killed = False
        # Bounded, so that a slow consumer slows the child instead of filling memory.
        self._messages: queue.Queue[Any] = queue.Queue(maxsize=4)
        self._output_reader = _start_reader(self._read_output, self._process.stderr)
        _start_reader(self._read_messages, self._process.stdout)

    def send(self, message: Any) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):  # A dead child is noticed by `receive`.
            pickle.dump(message, self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()

    def prepare(self, imports: Sequence[str] = ()) -> None:
        """Have it start up and make these imports, while this process does something else."""
        self.send(Request(imports))

    def receive(self, timeout: float) -> Any:
        """The next message, or None if none comes in time. EOFError once the child is gone."""
        try:
            message = self._messages.get(timeout=timeout)
        except queue.Empty:
            return None
        if message is _PIPE_CLOSED:
            raise EOFError
        return message

    def unread(self) -> list[Any]:
        """The messages that have arrived and wait for `receive`."""
        with self._messages.mutex:
            return [message for message in self._messages.queue if message is not _PIPE_CLOSED]

    def is_usable(self) -> bool:
        """A process that forks from ours must not use our child."""
        return self._owner == os.getpid() and self._process.poll() is None

    def make_ready(self, ending: Ending) -> bool:
        """Whether it can take another call, after one that ended so."""
        return ending.outcome is Outcome.FINISHED and self.tree.memory_mb() < _MAX_IDLE_MB

    def kill(self) -> None:
        """End the child and all that it started."""
        if self._killed or self._owner != os.getpid():
            return
        self._killed = True
        self.tree.kill()
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def cause_of_death(self) -> str:
        """How the child ended, with its last words."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)
        self.kill()
        self._output_reader.join(0.5)
        code = self._process.returncode
        cause = f"exited with code {code}"
        if code < 0:
            cause = f"was ended by signal {-code} ({signal.strsignal(-code)})"
        output = self._output.rpartition(NEW_OUTPUT)[2]
        lines = output.decode(errors="replace").strip().splitlines()
        if not lines:
            return f"the process {cause}"
        return f"the process {cause}: {lines[-1][-300:]}"

    def _read_messages(self, pipe: IO[bytes]) -> None:
        with pipe:
            while not self._killed:
                try:
                    message = self._load(pipe)
                except Exception:  # The end of the pipe, or a message cut off at any byte.
                    self._enqueue(_PIPE_CLOSED)
                    return
                self._enqueue(message)

    def _enqueue(self, message: Any) -> None:
        """Wait for a place in the queue, unless the child is killed meanwhile."""
        while not self._killed:
            with contextlib.suppress(queue.Full):
                self._messages.put(message, timeout=0.1)
                return

    def _read_output(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self._output = (self._output + chunk)[-_KEPT_OUTPUT_BYTES:]


def _start_reader(read: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
    thread = threading.Thread(target=read, args=[pipe], daemon=True)
    thread.start()
    return thread
