"""Room to recurse: long flat code, such as a 5,000-term sum, makes deep trees."""

from __future__ import annotations

import gc
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_STACK_BYTES = 1024 * 1024 * 1024
_RECURSION_LIMIT = 1_000_000
_one_at_a_time = threading.Lock()
_state = threading.local()


def run_deep(work: Callable[[], T]) -> T:
    """Runs `work` on a large stack. Calls take turns, since compilations share the library."""
    if getattr(_state, "is_deep", False):
        return work()
    results: list[T] = []
    failures: list[BaseException] = []

    def run() -> None:
        _state.is_deep = True
        with _one_at_a_time:
            limit, was_collecting = sys.getrecursionlimit(), gc.isenabled()
            sys.setrecursionlimit(_RECURSION_LIMIT)
            # Most of what a compilation makes lives to its end, so collecting doubles its time.
            gc.disable()
            try:
                results.append(work())
            except BaseException as failure:
                failures.append(failure)
            finally:
                sys.setrecursionlimit(limit)
                if was_collecting:
                    gc.enable()

    thread = threading.Thread(target=run, name="oxidec-compiler", daemon=True)
    previous = threading.stack_size(_STACK_BYTES)
    try:
        thread.start()
    finally:
        threading.stack_size(previous)
    thread.join()
    if failures:
        raise failures[0]
    return results[0]
