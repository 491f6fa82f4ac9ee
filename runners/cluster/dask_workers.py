"""Workers on a Dask cluster, which makes a call again if the worker that had it is lost."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import pickle
import time
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any, TypeVar

from queenslab.errors import IncompleteError, InputError
from queenslab.runners.cluster.workers import Workers, call_in_child

T = TypeVar("T")

CONNECT_SECONDS = 3.0
NO_WORKERS_SECONDS = 30.0
_SILENCE_SECONDS = 30.0
_RECOUNT_SECONDS = 1.0


class Cluster(Workers):
    """`most` caps the calls that go on at a time; by default, one for each worker thread."""

    def __init__(self, address: str, most: int | None = None) -> None:
        self._address, self._most = address, most
        self._cleanup = contextlib.ExitStack()
        try:
            self._cleanup.enter_context(_quiet())
            self._client = _connect(address)
            self._cleanup.callback(self._client.close, CONNECT_SECONDS)
            self._executor = self._client.get_executor(pure=False)
            self._last_had_workers = self._last_counted = time.monotonic()
            self._count_workers()
            self._warn_of_other_versions()
        except BaseException:
            self.close()
            raise

    def submit(self, call: Callable[[], T]) -> Future[T]:
        with self._reaching():
            future: Future[T] = self._executor.submit(pickle.loads, pickle.dumps(_OnLoading(call)))
        return future

    def finished(self, running: Collection[Future[T]]) -> list[Future[T]]:
        done = super().finished(running)
        if not running:
            time.sleep(_RECOUNT_SECONDS / 10)
        if time.monotonic() > self._last_counted + _RECOUNT_SECONDS:
            try:
                self._count_workers()
            except IncompleteError:
                if not done:  # Otherwise those are saved first, and the next call raises.
                    raise
        return done

    def result(self, future: Future[T]) -> T:
        try:
            return future.result()
        except (InputError, IncompleteError):
            raise
        except CancelledError:
            raise self._lost() from None
        except ImportError as error:
            raise InputError(f"install this queenslab on every Dask worker: {error}") from None
        except Exception as error:
            raise IncompleteError(f"the cluster failed: {type(error).__name__}: {error}") from None

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._cleanup.close()

    def _count_workers(self) -> None:
        """Set `slots` and `share_a_machine` anew, since workers may come and go."""
        with self._reaching():
            threads = self._client.nthreads(callback_timeout=_SILENCE_SECONDS)
        on_host: Counter[str] = Counter()
        for worker, number in threads.items():
            on_host[worker.rpartition(":")[0]] += number
        self.slots = min(on_host.total(), self._most or on_host.total())
        self.share_a_machine = self.slots > 1 and max(on_host.values()) > 1
        self._last_counted = time.monotonic()
        if self.slots:
            self._last_had_workers = self._last_counted
        elif self._last_counted > self._last_had_workers + NO_WORKERS_SECONDS:
            raise IncompleteError(
                f"the scheduler has had no workers for {NO_WORKERS_SECONDS:g} s;"
                f" start some with: dask worker {self._address}"
            )

    def _warn_of_other_versions(self) -> None:
        with self._reaching():
            found = self._client.get_versions()
        own = _versions(found["client"])
        nodes = [found["scheduler"], *found["workers"].values()]
        differing = {pair for node in nodes for pair in _versions(node)} - own
        if not differing:
            return
        names = {name for name, _ in differing}
        there = _listed(differing)
        here = _listed({(name, version) for name, version in own if name in names})
        warnings.warn(f"part of the cluster has {there}, but this machine has {here}", stacklevel=1)

    @contextlib.contextmanager
    def _reaching(self) -> Iterator[None]:
        """Any failure within this block means that the scheduler is lost."""
        if self._client.status != "running":
            raise self._lost()
        try:
            yield
        except (Exception, CancelledError):
            raise self._lost() from None

    def _lost(self) -> IncompleteError:
        return IncompleteError(f"lost the Dask scheduler at {self._address}")


class _OnLoading:
    """Unpickling this makes the call.

    So only `pickle.loads` and bytes travel. The scheduler needs no queenslab, and no bytecode
    reaches a worker, which would crash on that of another Python.
    """

    def __init__(self, call: Callable[[], Any]) -> None:
        self._call = call

    def __reduce__(self) -> tuple[Any, ...]:
        return _call_on_worker, (self._call,)


def _call_on_worker(call: Callable[[], T]) -> T:
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    # Dask cannot stop a task that has started. It only marks it, once no client wants it.
    return call_in_child(call, lambda: task.state == "cancelled")


def _versions(node: Any) -> set[tuple[str, str]]:
    packages = node["packages"]
    python = ".".join(packages["python"].split(".")[:2])
    return {("Python", python), ("Dask", packages["distributed"])}


def _listed(versions: set[tuple[str, str]]) -> str:
    return ", ".join(f"{name} {version}" for name, version in sorted(versions))


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'queenslab[cluster]'") from None
    try:
        host, port = get_address_host_port(address)
    except (ValueError, NotImplementedError, ImportError):
        host, port = "", 0
    if not (host and 0 < port < 2**16):
        raise InputError(f"{address!r} is not a scheduler's address, such as tcp://HOST:8786")
    try:
        with ThreadPoolExecutor(1) as pool:  # A notebook's own thread already has an event loop.
            pool.submit(asyncio.run, asyncio.wait_for(_greet(address), CONNECT_SECONDS)).result()
        with warnings.catch_warnings(action="ignore"):  # Cluster names those that matter.
            return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = "none answers there" if isinstance(error, OSError) else repr(error)
        raise InputError(f"cannot reach a Dask scheduler at {address}: {cause}") from None


async def _greet(address: str) -> None:
    """Dask's own client waits forever on a port that is open but silent."""
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as remote:
        if (await remote.identity())["type"] != "Scheduler":
            raise ConnectionError


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks for faults that are reported here in one line."""
    with contextlib.suppress(ImportError):
        import distributed  # noqa: F401  Importing it sets the levels.
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
