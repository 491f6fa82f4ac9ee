"""Threads for compiled code that releases the interpreter's lock."""

from collections.abc import Callable
from threading import Event


def on_threads(step: Callable[[], bool], threads: int) -> None:
    """On each thread, call `step` until it returns False. An error or Ctrl-C stops them all."""
    stop = Event()

    def repeat() -> None:
        while not stop.is_set() and step():
            pass

    if threads <= 1:
        repeat()
        return
    from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait  # Slow to import.

    with ThreadPoolExecutor(threads) as pool:
        try:
            running = [pool.submit(repeat) for _ in range(threads)]
            wait(running, return_when=FIRST_EXCEPTION)
        finally:
            stop.set()
    for future in running:
        future.result()
