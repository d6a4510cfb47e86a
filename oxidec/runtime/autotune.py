"""Chooses tile shapes and const generics by timing each choice on the caller's own arguments.

A trial records the function's launches instead of running them. That tells exactly which memory
they write, which is saved first and restored after each timed run, and it keeps Python's own
time out of the figures.
"""

from __future__ import annotations

import itertools
import math
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import update_wrapper
from statistics import median
from types import MethodType
from typing import Any, Generic, TypeVar

import numpy as np

from oxidec.runtime import recording
from oxidec.runtime.buffer import DeviceBuffer
from oxidec.runtime.config import Partition, RowWidth
from oxidec.runtime.context import Event, Stream
from oxidec.runtime.errors import LaunchError
from oxidec.runtime.graph import Graph
from oxidec.runtime.recording import Operation
from oxidec.support import cache

T = TypeVar("T")
Choice = dict[str, Any]

_SECONDS_A_CHOICE = 0.05
_FEWEST_RUNS, _MOST_RUNS = 3, 50


def autotune(**options: Iterable[Any]) -> Callable[[Callable[..., T]], Autotuned[T]]:
    """Decorates a function that launches kernels, and takes each of `options` as a keyword."""
    listed = {name: list(values) for name, values in options.items()}
    if not listed or not all(listed.values()):
        raise ValueError("`autotune` needs at least one value for each option: `BK=[32, 64]`")
    choices = [dict(zip(listed, each, strict=True)) for each in itertools.product(*listed.values())]
    return lambda function: Autotuned(function, choices)


class Autotuned(Generic[T]):
    """Tunes once for each device, and each set of shapes, dtypes and integer arguments."""

    def __init__(self, function: Callable[..., T], choices: Sequence[Choice]) -> None:
        self._function, self._choices = function, choices
        self._best: dict[object, Choice] = {}
        self.timings: list[tuple[Choice, float]] = []
        """The seconds that each choice took when this process last tuned, fastest first."""
        update_wrapper(self, function)

    def __call__(self, *args: Any, **kwargs: Any) -> T:
        return self._function(*args, **kwargs, **self.best(*args, **kwargs))

    def __get__(self, instance: object, owner: object = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str:
        return self._function.__qualname__

    def best(self, *args: Any, **kwargs: Any) -> Choice:
        """The keywords that a call with these arguments is given."""
        key = (*map(_signature, args), *((n, _signature(v)) for n, v in sorted(kwargs.items())))
        if key not in self._best:
            self._best[key] = self._choose(repr(key), args, kwargs)
        return self._best[key]

    def _choose(self, signature: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Choice:
        refusals: list[Exception] = []

        def recorded(choice: Choice) -> list[Operation] | None:
            with recording.record() as operations:
                try:
                    self._function(*args, **kwargs, **choice)
                except LaunchError as refusal:
                    refusals.append(refusal)
                    return None
            return operations

        sample = next((found for found in map(recorded, self._choices) if found is not None), None)
        if sample is None:
            raise refusals[0]
        if not sample:
            return self._choices[0]
        name = self._cache_name(signature, sample)
        with suppress(ValueError, IndexError):
            return self._choices[int(cache.load(name) or b"")]

        import click

        label, is_hidden = f"tuning {self._function.__name__}", not sys.stderr.isatty()
        with click.progressbar(
            self._choices, label=label, file=sys.stderr, hidden=is_hidden
        ) as bar:
            trials = [(c, _seconds(work) if (work := recorded(c)) else math.inf) for c in bar]
        self.timings = sorted(trials, key=lambda trial: trial[1])
        cache.store(name, str(self._choices.index(self.timings[0][0])).encode())
        return self.timings[0][0]

    def _cache_name(self, signature: str, sample: Sequence[Operation]) -> str:
        device, function = sample[0].stream.backend, self._function
        parts = [device.name, device.compilation_key(), function.__module__, function.__qualname__]
        parts += [signature, repr(self._choices), *(operation.origin for operation in sample)]
        return f"tuning-{cache.digest(part.encode() for part in parts)}"


def _signature(value: Any) -> object:
    """What about an argument may change which choice is fastest."""
    if isinstance(value, int | str | np.integer):
        return value
    if isinstance(value, tuple | list):
        return tuple(map(_signature, value))
    if isinstance(value, Mapping):
        return tuple((str(name), _signature(item)) for name, item in value.items())
    if isinstance(value, Partition):
        return _signature((value.array, value.tile, value.map_shape, value.blocks))
    if isinstance(value, RowWidth):
        return _signature((value.array, value.width))
    if isinstance(value, type):
        return value.__qualname__
    if isinstance(value, np.dtype):
        return str(value)
    if hasattr(value, "shape") and hasattr(value, "dtype"):
        return tuple(value.shape), str(value.dtype), str(getattr(value, "device", ""))
    return type(value).__name__


def _seconds(operations: Sequence[Operation]) -> float:
    stream = operations[0].stream
    stream.context.synchronize()
    graph = Graph(stream)
    graph.finish(operations)
    ranges = dict.fromkeys(each for operation in operations for each in operation.writes)
    saved = [(address, _copy_of(stream, address, size)) for address, size in ranges if size]
    start, end = Event(stream.context), Event(stream.context)
    samples: list[float] = []
    deadline = time.perf_counter() + _SECONDS_A_CHOICE
    with recording.suspended():
        while len(samples) < (_MOST_RUNS if time.perf_counter() < deadline else _FEWEST_RUNS):
            try:
                start.record(stream)
                graph.launch(stream)
                end.record(stream)
            finally:
                for address, copy in saved:
                    stream.backend.copy(address, copy.address, copy.nbytes, stream.handle)
            samples.append(start.elapsed_ms(end) / 1000)
    stream.synchronize()
    return median(samples[1:])


def _copy_of(stream: Stream, address: int, size: int) -> DeviceBuffer:
    copy = DeviceBuffer.empty(stream, size, np.uint8)
    stream.backend.copy(copy.address, address, size, stream.handle)
    return copy
