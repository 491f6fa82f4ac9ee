"""Waiting on campaigns, model files that misbehave, and a real Dask cluster on loopback."""

import json
import os
import subprocess
import sys
import time

import psutil

# A correct model for small empty boards, once `before` has had its turn.
MODEL = """
import itertools, os, pathlib, time
here = pathlib.Path(__file__).parent
def solutions(n, queens):
    {before}
    for board in itertools.permutations(range(n)):
        if all(len({{c + k * r for r, c in enumerate(board)}}) == n for k in (1, -1)):
            yield board
"""
# From n=6 on, says that it has started, and then waits until the test lets it go.
HELD = (
    "if n >= 6: (here / f'held-{os.getpid()}').touch()\n"
    "    while n >= 6 and not (here / 'go').exists(): time.sleep(0.01)"
)


def model_file(folder, name, before="pass"):
    (folder / name).write_text(MODEL.format(before=before))
    return folder / name


def held_runs(folder):
    """The process ids of the runs of a HELD model that have reached n=6 or more."""
    return [int(path.name.removeprefix("held-")) for path in folder.glob("held-*")]


def lines(path):
    whole = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in whole]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class DaskCluster:
    """Started as users do, with `dask scheduler` and `dask worker`."""

    def __init__(self, folder):
        self.folder, self.workers, self.scheduler = folder, [], None

    def start(self):
        note = self.folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port", "0", "--scheduler-file", note)
        wait_until(lambda: note.exists() and note.read_text().endswith("}"))
        self.address = json.loads(note.read_text())["address"]

    def have_workers(self, number):
        from distributed import Client

        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < number:
            self.workers.append(self._dask("worker", self.address, "--nthreads", "1", "--no-nanny"))
        with Client(self.address, set_as_default=False) as client:
            wait_until(lambda: len(client.nthreads()) == number)

    def kill_worker(self):
        worker = self.workers.pop()
        worker.kill()
        worker.wait()

    def stop(self):
        for process in filter(None, [*self.workers, self.scheduler]):
            process.kill()
            process.wait()

    def _dask(self, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *map(str, arguments), *local],
            env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(self.folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
