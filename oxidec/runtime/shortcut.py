"""Straight-line launchers for the common case, generated once for each instance.

The general path (`arguments.py`, `contract.py`) costs several times what the driver does. A
shortcut tests a narrower set of launches in a few inline comparisons: all arrays of one library,
none empty, and every check passing. It never explains a failure. It returns `False`, and the
general path then gives the verdict, so a shortcut can only be wrong by accepting too much.

No text from the user's source enters the generated code: parameters are numbered.
"""

from __future__ import annotations

import struct
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, Literal

from oxidec.bundle import layout as rust
from oxidec.bundle.manifest import Arithmetic, Literal64, Term
from oxidec.runtime import frameworks
from oxidec.runtime.arguments import Passed, is_written
from oxidec.runtime.buffer import SIGNATURE_ALIGNMENT, DeviceBuffer, signature_of
from oxidec.runtime.context import Stream
from oxidec.runtime.contract import U64_MAX
from oxidec.runtime.device import CPU, Device
from oxidec.runtime.dtypes import dtype_of
from oxidec.runtime.entries import Chooser
from oxidec.runtime.loader import LoadedInstance
from oxidec.runtime.values import encode
from oxidec.support.node import Node

Form = Literal["proved", "raw", "short"]
Shortcut = Callable[[Any, Any, Sequence[Any]], bool]
"""Takes a stream, a geometry and the arguments. For the short form the stream is `None`, as is a
geometry that is to be inferred."""

_PACKED = {
    **dict(zip(("u8", "u16", "u32", "u64", "usize"), "BHIQQ", strict=True)),
    **dict(zip(("i8", "i16", "i32", "i64", "isize"), "bhiqq", strict=True)),
    "f32": "f",
    "f64": "d",
}


class Library(Node):
    """How to read one library's arrays, as Python source in which `{a}` is the array."""

    accepts: str
    """A test that it has the kind of element `{kind}`, and is contiguous and on this device."""
    address: str
    size: str
    after_write: str
    current_stream: str = ""
    """The handle of its current stream, if it has such a thing."""


BUFFERS = Library(
    "type({a}) is DeviceBuffer and {a}._signature is {kind}",
    "{a}._address",
    "{a}._size",
    "{a}._last_writer = stream; {a}._shared_writes and {a}.note_write(stream)",
)
TORCH = Library(
    "type({a}) in tensor_types and {a}.dtype is {kind} and {a}.get_device() == ordinal"
    " and {a}.is_contiguous() and not {a}.is_neg()",
    "{a}.data_ptr()",
    "{a}.numel()",
    "mark_written(({a},))",
    "current_stream(ordinal)",
)
CUPY = Library(
    "type({a}) is ndarray and {a}.dtype is {kind} and {a}.data.device_id == ordinal"
    " and {a}._c_contiguous",
    "{a}.data.ptr",
    "{a}.size",
    "",
    "current_stream(ordinal).ptr",
)


def find(
    loaded: LoadedInstance, device: Device, passed: Sequence[Passed], form: Form
) -> Shortcut | None:
    """A shortcut for launches like this one, which has passed, if it is of the common kind."""
    arrays = _plain_slices(loaded, passed)
    if arrays is None or device.is_sanitizing or (form == "short" and not arrays):
        return None
    library = library_of(list(arrays.values()), device)
    if library is None:
        return None
    if (library, form) not in loaded.shortcuts:
        scope = _names_for(library, device, arrays)
        loaded.shortcuts[library, form] = _generate(loaded, device, library, scope, form)
    return loaded.shortcuts[library, form]


def library_of(arrays: list[Any], device: Device) -> Library | None:
    if all(type(array) is DeviceBuffer for array in arrays):
        return BUFFERS
    if device.place == CPU:
        return None
    if all(map(frameworks.is_torch_tensor, arrays)):
        return TORCH
    cupy = sys.modules.get("cupy")
    return CUPY if cupy and all(type(array) is cupy.ndarray for array in arrays) else None


def _names_for(library: Library, device: Device, arrays: dict[int, Any]) -> dict[str, Any]:
    """What the library's source refers to."""
    if library is BUFFERS:
        kinds = {f"kind{i}": signature_of(device.place, a.dtype) for i, a in arrays.items()}
        return {**kinds, "DeviceBuffer": DeviceBuffer}
    names: dict[str, Any] = {f"kind{i}": array.dtype for i, array in arrays.items()}
    names["ordinal"] = int(device.place.removeprefix("cuda:"))
    if library is CUPY:
        cupy = sys.modules["cupy"]
        return names | {"ndarray": cupy.ndarray, "current_stream": cupy.cuda.get_current_stream}
    torch = sys.modules["torch"]
    return names | {
        "tensor_types": (torch.Tensor, torch.nn.Parameter),
        "current_stream": frameworks.torch_stream_getter(),
        "mark_written": frameworks.torch_write_marker(),
    }


def _plain_slices(loaded: LoadedInstance, passed: Sequence[Passed]) -> dict[int, Any] | None:
    """The arrays by position, unless some parameter needs the general path."""
    arrays = {}
    for position, (given, argument) in enumerate(
        zip(passed, loaded.instance.arguments, strict=True)
    ):
        if given.parameter.kind == "value":
            continue
        layout = argument.layout
        if given.parameter.kind == "pointer" or given.parameter.has_row_width or layout is None:
            return None
        if dtype_of(layout).shape or rust.align_of(layout) > SIGNATURE_ALIGNMENT:
            return None
        arrays[position] = given.value
    return arrays


def _generate(
    loaded: LoadedInstance, device: Device, library: Library, scope: dict[str, Any], form: Form
) -> Shortcut:
    writer = _Writer(loaded, library)
    names = "".join(f"a{position}, " for position in range(len(loaded.kernel.parameters)))
    checks = [f"({names}) = values", *writer.read_arguments(), *writer.check_borrows()]
    checks += writer.choose_stream(form)
    if form != "raw":
        checks += writer.check_requires()
    if form == "short" and loaded.instance.infers_grid:
        checks += writer.infer_geometry(device)
    checks.append(f"pack_into({', '.join(['block.data', '0', *writer.slots])})")
    lines = [
        "def shortcut(stream, geometry, values):",
        " launch = launch_any",
        " try: block = pop()",
        " except IndexError: block = take()",
        " try:",
        *(f"  {line}" for line in checks),
        " except Exception: return False",
        " else:",
        "  launch(geometry, native, block.address)",
        *(f"  {line}" for line in writer.note_writes()),
        "  return True",
        " finally: put_back(block)",
    ]
    scope |= writer.constants | {
        "Stream": Stream,
        "device": device,
        "encode": encode,
        "launch_any": loaded.function.launch,
        "native_stream": device.native_stream,
        "pack_into": writer.packer().pack_into,
        "pop": loaded.blocks.idle.pop,
        "put_back": loaded.blocks.idle.append,
        "take": loaded.blocks.take,
    }
    exec(compile("\n".join(lines), "<oxidec shortcut>", "exec"), scope)
    shortcut: Shortcut = scope["shortcut"]
    return shortcut


class _Writer:
    """Writes the checks. Parameter `i` is `ai`; a slice is at `pi` and has `ni` elements."""

    def __init__(self, loaded: LoadedInstance, library: Library) -> None:
        self._loaded, self._library = loaded, library
        self._formats: list[str] = []
        self._sizes: dict[str, str] = {}
        self._element_bytes: dict[int, int] = {}
        self._written: list[int] = []
        self._temporaries = 0
        self.slots: list[str] = []
        self.constants: dict[str, Any] = {}

    def read_arguments(self) -> Iterator[str]:
        pairs = zip(self._loaded.kernel.parameters, self._loaded.instance.arguments, strict=True)
        for i, (parameter, argument) in enumerate(pairs):
            assert argument.layout is not None
            if parameter.kind == "value":
                yield from self._read_value(i, parameter.name, argument.layout)
                continue
            yield from self._read_slice(i, argument.layout)
            self._sizes[parameter.name] = f"n{i}"
            if is_written(parameter, argument):
                self._written.append(i)

    def _read_value(self, i: int, name: str, layout: rust.Layout) -> Iterator[str]:
        if isinstance(layout, rust.Scalar) and layout.name in _PACKED and not layout.valid:
            kinds = "(float, int)" if layout.name.startswith("f") else "(int,)"
            yield f"if type(a{i}) not in {kinds}: return False"
            self._add_slot(_PACKED[layout.name], f"a{i}")
            self._sizes[name] = f"a{i}"
            return
        self.constants[f"layout{i}"] = layout
        yield f"v{i} = encode(layout{i}, a{i}, '')"
        self._sizes[name] = f"int.from_bytes(v{i}, 'little')"
        if size := rust.size_of(layout):
            self._add_slot(f"{size}s", f"v{i}")

    def _read_slice(self, i: int, element: rust.Layout) -> Iterator[str]:
        library = self._library
        yield f"if not ({library.accepts.format(a=f'a{i}', kind=f'kind{i}')}): return False"
        yield f"p{i} = {library.address.format(a=f'a{i}')}"
        yield f"n{i} = {library.size.format(a=f'a{i}')}"
        if library is not BUFFERS:
            yield f"if not (n{i} and p{i}) or p{i} % {rust.align_of(element)}: return False"
        self._add_slot("Q", f"p{i}")
        self._add_slot("Q", f"n{i}")
        self._element_bytes[i] = rust.size_of(element)

    def _add_slot(self, code: str, value: str) -> None:
        self._formats.append(code)
        self.slots.append(value)

    def packer(self) -> struct.Struct:
        text = "<"
        for code, offset in zip(self._formats, self._loaded.blocks.offsets, strict=True):
            text += f"{offset - struct.calcsize(text)}x{code}"
        return struct.Struct(text)

    def check_borrows(self) -> Iterator[str]:
        for (i, size), (j, other) in combinations(self._element_bytes.items(), 2):
            if i in self._written or j in self._written:
                overlap = f"p{i} < p{j} + n{j} * {other} and p{j} < p{i} + n{i} * {size}"
                yield f"if {overlap}: return False"

    def choose_stream(self, form: Form) -> Iterator[str]:
        """Declines any launch that would have to order two streams."""
        current = self._library.current_stream
        if form == "short" and current:
            yield f"native = native_stream({current})"
            return
        if form == "short":
            first, *others = self._element_bytes
            yield f"stream = a{first}._last_writer"
            for i in others:
                yield f"if a{i}._last_writer.handle != stream.handle: return False"
            for i in self._element_bytes:
                yield f"if a{i}._shared_writes and a{i}.writers_besides(stream): return False"
        yield "if type(stream) is not Stream or stream.backend is not device: return False"
        if current:
            yield f"if stream.handle != {current}: return False"
        yield "native = stream.native"

    def check_requires(self) -> list[str]:
        lines: list[str] = []
        contract = self._loaded.kernel.contract
        for relation in contract.requires if contract else ():
            left, right = self._term(relation.left, lines), self._term(relation.right, lines)
            lines.append(f"if not {left} {relation.operator} {right}: return False")
        return lines

    def _term(self, term: Term, lines: list[str]) -> str:
        if isinstance(term, Arithmetic):
            left, right = self._term(term.left, lines), self._term(term.right, lines)
            value = f"{left} {term.operator} {right}"
        else:
            value = str(term.value) if isinstance(term, Literal64) else self._sizes[term.parameter]
            if value[0] in "an":  # A `u64` at most, or else packing it fails.
                return value
        self._temporaries += 1
        name = f"t{self._temporaries}"
        lines += [f"{name} = {value}", f"if not 0 <= {name} <= {U64_MAX}: return False"]
        return name

    def infer_geometry(self, device: Device) -> Iterator[str]:
        """Any grid below `most` passes the checks that this block has already passed."""
        contract = self._loaded.kernel.contract
        assert contract is not None and contract.block is not None
        if not self._written:
            return
        threads, length = contract.block[0], f"n{self._written[0]}"
        most = min(device.limits.grid[0], 2**32 // threads)
        yield "if geometry is None:"
        for other in self._written[1:]:
            yield f" if n{other} != {length}: return False"
        yield f" grid = ({length} + {threads - 1}) // {threads}"
        yield f" if grid > {most}: return False"
        yield f" geometry = (grid, 1, 1, {threads}, 1, 1, {contract.dynamic_shared[0]})"
        if isinstance(function := self._loaded.function, Chooser):
            # Only a small launch is bound by the host, and there is nothing to choose for it.
            self.constants["launch_general"] = function.general.launch
            yield f" if grid < {function.least_threads // threads}: launch = launch_general"

    def note_writes(self) -> Iterator[str]:
        for i in self._written if self._library.after_write else ():
            yield self._library.after_write.format(a=f"a{i}")
