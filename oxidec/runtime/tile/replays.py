"""Repeats a tile launch whose arguments look exactly like those of one that passed.

A key holds all that the general path reads from an argument, so equal keys get the same verdict
and the same `.param`s. As with `shortcut.py`, the arrays must be of one library, and a launch that
would have to order two streams is left to the general path.
"""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from oxidec.bundle.manifest import Kernel
from oxidec.runtime import frameworks, recording, shortcut
from oxidec.runtime.buffer import DeviceBuffer
from oxidec.runtime.config import Extents, Partition
from oxidec.runtime.context import Stream, normal_handle
from oxidec.runtime.device import Device
from oxidec.runtime.launch import Keywords, never_changes, remember
from oxidec.runtime.parameter_block import ParameterBlock
from oxidec.runtime.tile.launch import Plan

GeneralPath = Callable[[Any, Sequence[Any], Extents | None, Keywords], Plan | None]
_SCALARS = (int, float, bool)


class Replays:
    def __init__(self, declared: Kernel, general: GeneralPath) -> None:
        self._declared, self._general = declared, general
        self._known: dict[object, _Replay | None] = {}
        """`None` at first, so that arguments which never come again cost little."""

    def launch(
        self, stream: Stream | None, values: Sequence[Any], grid: Extents | None, keywords: Keywords
    ) -> None:
        """Without a stream, it is the short form's."""
        key: object
        options = grid, keywords and tuple(keywords.values())
        try:
            key = options, *map(_key_of, values)
            replay = self._known.get(key)
        except Exception:
            key = replay = None
        if replay and not recording.active and replay.attempt(stream, values):
            return
        plan = self._general(stream, values, grid, keywords)
        if key and plan and not replay and never_changes(options):
            is_repeat = key in self._known
            replay = _replay_of(self._declared, plan, values) if is_repeat else None
            remember(self._known, key, replay)


def _key_of(value: Any) -> object:
    """Raises for what only the general path can read."""
    kind = type(value)
    return (_READERS.get(kind) or _learn(kind))(value)


_READERS: dict[type, Callable[[Any], object]] = {
    # Equality would confuse the two zeros, and `1` with `True`.
    **dict.fromkeys(_SCALARS, repr),
    Partition: lambda cut: (_key_of(cut.array), cut.tile, cut.is_prefix, cut.map_shape, cut.blocks),
    DeviceBuffer: lambda array: (array._signature, array._address, array._shape),
}


def _learn(kind: type) -> Callable[[Any], object]:
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and kind in (torch.Tensor, torch.nn.Parameter):
        _READERS[kind] = lambda a: (
            (a.dtype, a.get_device(), a.data_ptr(), a.shape, a.stride(), a.is_neg())
        )
    elif cupy and kind is cupy.ndarray:
        _READERS[kind] = lambda a: (a.dtype, a.data.device_id, a.data.ptr, a.shape, a.strides)
    return _READERS[kind]


def _array_in(value: Any) -> Any:
    return value.array if type(value) is Partition else value


def _replay_of(declared: Kernel, plan: Plan, values: Sequence[Any]) -> _Replay | None:
    positions = [n for n, value in enumerate(values) if type(value) not in _SCALARS]
    # An array that stands for a scalar may change while its key stays the same.
    if any(declared.parameters[n].kind == "value" for n in positions):
        return None
    arrays, device = [_array_in(values[n]) for n in positions], plan.device
    if not arrays or device.is_sanitizing:
        return None
    library = shortcut.library_of(arrays, device)
    if library is shortcut.BUFFERS and all(array._signature for array in arrays):
        return _OnBuffers(plan, positions)
    if library is shortcut.TORCH:
        return _OnFramework(plan, frameworks.torch_stream_getter(), frameworks.torch_write_marker())
    if library is shortcut.CUPY:
        current = sys.modules["cupy"].cuda.get_current_stream
        return _OnFramework(plan, lambda ordinal: current(ordinal).ptr, lambda _: None)
    return None


class _Replay(ABC):
    def __init__(self, plan: Plan) -> None:
        self._device: Device = plan.device
        self._launch, self._geometry = plan.function.launch, plan.geometry
        self._written = [n for n, (is_written, _) in enumerate(plan.bindings) if is_written]
        # It is never written again, so any number of threads may launch from it.
        self._block = ParameterBlock(plan.variant.blocks.offsets, len(plan.data))
        self._block.data[: len(plan.data)] = plan.data

    @abstractmethod
    def attempt(self, stream: Stream | None, values: Sequence[Any]) -> bool:
        """Launches, unless streams would have to be ordered first."""


class _OnBuffers(_Replay):
    def __init__(self, plan: Plan, positions: list[int]) -> None:
        super().__init__(plan)
        self._positions = positions

    def attempt(self, stream: Stream | None, values: Sequence[Any]) -> bool:
        if stream is None:
            buffers = [_array_in(values[n]) for n in self._positions]
            stream = buffers[0].stream
            if any(buffer.writers_besides(stream) for buffer in buffers):
                return False
        if stream.backend is not self._device:
            return False
        self._launch(self._geometry, stream.native, self._block.address)
        for n in self._written:
            _array_in(values[n]).note_write(stream)
        return True


class _OnFramework(_Replay):
    def __init__(
        self, plan: Plan, current: Callable[[int], int], mark: Callable[[tuple[Any]], object]
    ) -> None:
        super().__init__(plan)
        self._current_stream, self._mark_written = current, mark
        self._ordinal = int(plan.device.place.removeprefix("cuda:"))

    def attempt(self, stream: Stream | None, values: Sequence[Any]) -> bool:
        handle = normal_handle(self._current_stream(self._ordinal))
        if stream is not None and stream.handle != handle:
            return False
        self._launch(self._geometry, self._device.native_stream(handle), self._block.address)
        for n in self._written:
            self._mark_written((_array_in(values[n]),))
        return True
