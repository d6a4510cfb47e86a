"""Builds kernels in the tile dialect, and runs their variants on either device."""

import ctypes

import ml_dtypes
import numpy as np

from oxidec import cpu, nvptx
from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.diagnostics.span import NO_SPAN
from oxidec.pliron_like.core.ir import Edge, Module
from oxidec.pliron_like.core.types import BF16, F16, F32, F64, I32, I64, PTR, integer_type
from oxidec.pliron_like.core.values import constant
from oxidec.pliron_like.core.verifier import verify
from oxidec.pliron_like.dialects import cf, gpu, mir, tile
from oxidec.pliron_like.passes.clone import clone_module
from oxidec.runtime import DeviceBuffer
from oxidec.runtime.cuda.code import _enqueue_in_pairs
from oxidec.runtime.cuda.driver import checked, driver, encode_tensor_map
from oxidec.tile.emit.scalars import ScalarBuilder
from oxidec.tile.lower import lower_kernel
from oxidec.tile.prepare import prepare_kernel

FLOATS = {np.float16: F16, ml_dtypes.bfloat16: BF16, np.float32: F32, np.float64: F64}
RELATIONS = {
    "equals": lambda given, value: given == value,
    "multiple_of": lambda given, value: given % value == 0,
    "at_least": lambda given, value: given >= value,
    "at_most": lambda given, value: given <= value,
}


def element_of(dtype):
    return FLOATS.get(np.dtype(dtype).type) or integer_type(8 * np.dtype(dtype).itemsize)


def number(value):
    return constant(I32, value) if isinstance(value, int) else value


class Tensor:
    """A kernel's parameters for an array, which must be a view of a flat array of bytes."""

    def __init__(self, array, parameters):
        self.array = array
        self.base, *self.geometry = parameters
        self.extents = self.geometry[: array.ndim]


def laid_out(values, *, fastest=-1, padding=0, step=1, start=0):
    """A copy of `values` with other strides, among bytes that a kernel must leave alone."""
    moved = np.moveaxis(values, fastest, -1) if values.ndim else values
    shape = (*moved.shape[:-1], moved.shape[-1] * step + padding) if values.ndim else ()
    size = int(np.prod(shape)) * values.itemsize
    memory = np.full(size + 1024, 0x5A, np.uint8)
    first = 256 + -memory.ctypes.data % 256 + start * values.itemsize
    view = memory[first : first + size].view(values.dtype).reshape(shape)
    if values.ndim:
        view = np.moveaxis(view[..., : moved.shape[-1] * step : step], -1, fastest)
    view[...] = values
    return view


class Program(ScalarBuilder):
    def __init__(self):
        self.module = Module()
        self.kernel = self.module.add(gpu.Kernel("k", ()))
        super().__init__(self.kernel.define(), NO_SPAN)
        self.tensors, self.unit_strides = [], []

    def tensor(self, array, kind="shared"):
        first = len(self.kernel.parameters)
        types = (PTR, *[I64] * (2 * array.ndim))
        self.kernel.parameters += types
        self.kernel.descriptions += (gpu.Parameter("t", kind, array.itemsize),)
        self.kernel.descriptions += (gpu.Parameter("n"),) * (2 * array.ndim)
        if array.ndim:
            fastest = min(reversed(range(array.ndim)), key=lambda axis: array.strides[axis])
            self.unit_strides.append(first + 1 + array.ndim + fastest)
        self.tensors.append(Tensor(array, list(map(self.kernel.body.entry.add_argument, types))))
        return self.tensors[-1]

    def block_id(self, axis=0):
        return self.value(tile.BlockId(axis))

    def function(self, parameters, body):
        function = self.module.add(mir.Function("f", tuple(parameters)))
        b = ScalarBuilder(function.define(), NO_SPAN)
        result = body(b, *b.block.arguments)
        function.returns = (result.type,)
        b.ret([result])
        return self.value(mir.AddressOf(function)), result.type

    def map(self, body, *arguments):
        types = [getattr(value.type, "element", value.type) for value in arguments]
        function, element = self.function(types, body)
        shape = next(value.type.shape for value in arguments if tile.is_tile(value))
        return self.value(tile.Map(tile.tile_type(element, shape), function, arguments))

    def each(self, kind, *arguments):
        return self.map(lambda b, *elements: b.value(kind(*elements)), *arguments)

    def cast(self, kind, source, element):
        return self.map(lambda b, x: b.value(kind(x, element)), source)

    def shaped(self, kind, shape, source, *rest):
        return self.value(kind(tile.tile_type(source.type.element, shape), source, *rest))

    def splat(self, scalar, shape):
        return self.value(tile.Splat(tile.tile_type(scalar.type, shape), scalar))

    def iota(self, element, shape):
        return self.value(tile.Iota(tile.tile_type(element, shape)))

    def combine(self, kind, source, axis, body, flag):
        shape, element = list(source.type.shape), source.type.element
        if kind is tile.Reduce:
            del shape[axis]
        function, _ = self.function([element] * 2, body)
        return self.shaped(kind, shape, source, number(axis), function, [], flag)

    def load_tile(self, tensor, shape, indices, padding=0):
        type = tile.tile_type(element_of(tensor.array.dtype), shape)
        geometry = [*tensor.geometry, *map(number, indices)]
        return self.value(tile.Load(type, tensor.base, geometry, padding))

    def store_tile(self, tensor, value, indices):
        self.emit(tile.Store(value, tensor.base, [*tensor.geometry, *map(number, indices)]))

    def tiles_along(self, tensor, axis, length):
        return self.resize(
            self.binary(mir.SDiv, self.add(tensor.extents[axis], length - 1), length), I32
        )

    def loop(self, start, end, initial, step):
        """`for k in start..end`, as Rust lowers it."""
        header = self.new_block([I32, *(value.type for value in initial)])
        body, after, known = self.new_block(), self.new_block(), dict(self._known)
        self.jump(header, [number(start), *initial])
        self.block, (k, *carried) = header, header.arguments
        self.emit(cf.Branch(self.compare("slt", k, end), Edge(body), Edge(after)))
        self.block = body
        stepped = step(k, *carried)
        self.jump(header, [self.add(k, 1), *stepped])
        self.block, self._known = after, known
        return carried

    def variant_for(self, target, addresses=None):
        if not self.block.is_terminated:
            self.ret()
            assert prepare_kernel(self.kernel, DiagnosticSink())
        self.arguments = []
        for n, array in enumerate(tensor.array for tensor in self.tensors):
            self.arguments += [addresses[n] if addresses else array.ctypes.data, *array.shape]
            self.arguments += [stride // array.itemsize for stride in array.strides]
        for variant in lower_kernel(self.module, self.kernel, target, self.unit_strides):
            holds = (
                RELATIONS[c.relation](self.arguments[c.parameter], c.value)
                for c in variant.conditions
            )
            if all(holds):
                verify(clone_module([variant.entry]))
                return variant
        raise AssertionError("the last variant has conditions")

    def ptx(self, variant, target):
        return nvptx.compile_module(clone_module([variant.entry]), nvptx.Options(target)).ptx

    def run(self, grid, device=None, target="sm_80"):
        """Changes the arrays, and gives the variant that ran."""
        grid = (*grid, 1, 1)[:3]
        if device is not None and device.device != "cpu":
            return self._run_on_gpu(grid, device, target)
        variant = self.variant_for("cpu")
        image = cpu.compile_module(clone_module([variant.entry]), cpu.Options())
        _cells, parameters = self._parameters(grid)
        shape = _blocks(grid, variant), (variant.threads, 1, 1), variant.shared_bytes
        failure = cpu.load(image.code).launch(
            variant.entry.name, *shape, ctypes.addressof(parameters)
        )
        assert failure is None
        return variant

    def _parameters(self, grid, maps=()):
        cells = [np.array(value, np.int64) for value in (*self.arguments, *grid)]
        cells += [np.frombuffer(encoded, np.uint8) for encoded in maps]
        return cells, (ctypes.c_void_p * len(cells))(*[cell.ctypes.data for cell in cells])

    def _encode(self, wanted):
        def amounts(quantities):
            given = (1 if q.parameter is None else self.arguments[q.parameter] for q in quantities)
            return [n * q.scale for n, q in zip(given, quantities, strict=True)][::-1]

        size = wanted.element_bytes
        layout = amounts(wanted.extents), [*amounts(wanted.strides), size], wanted.box[::-1]
        address = self.arguments[wanted.address]
        return encode_tensor_map(f"UINT{8 * size}", address, *layout, wanted.swizzle_bytes, False)

    def _run_on_gpu(self, grid, device, target):
        stream, memories = device.default_stream(), [t.array.base for t in self.tensors]
        skips = [-memory.ctypes.data % 256 for memory in memories]
        memories = [memory[skip:] for memory, skip in zip(memories, skips, strict=True)]
        buffers = [DeviceBuffer.from_host(stream, memory) for memory in memories]
        triples = zip(buffers, self.tensors, memories, strict=True)
        addresses = [b.address + t.array.ctypes.data - m.ctypes.data for b, t, m in triples]
        variant = self.variant_for(target, addresses)
        stream.synchronize()
        self.relaunch = device.backend.context.run(self._launcher, variant, target, grid)
        device.backend.context.run(self.relaunch)
        device.backend.context.run(checked, "cuCtxSynchronize")
        for buffer, memory in zip(buffers, memories, strict=True):
            memory[...] = buffer.to_host(stream)
        self.buffers = buffers
        return variant

    def _launcher(self, variant, target, grid):
        loaded = checked("cuModuleLoadData", self.ptx(variant, target).encode() + b"\0")
        function = checked("cuModuleGetFunction", loaded, variant.entry.name.encode())
        limit = driver().CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
        checked("cuFuncSetAttribute", function, limit, variant.shared_bytes)
        kept = self._parameters(grid, map(self._encode, variant.tensor_maps))
        shape = (*_blocks(grid, variant), variant.threads, 1, 1, variant.shared_bytes)
        axis = variant.paired_axis
        is_paired = axis is not None and grid[0] % 2 == grid[axis] % 2 == 0
        enqueue = _enqueue_in_pairs if is_paired else driver().cuLaunchKernel

        def launch():
            (status,) = enqueue(function, *shape, 0, ctypes.addressof(kept[1]), 0)
            assert not status

        return launch


def _blocks(grid, variant):
    return -(-grid[0] // variant.merged_blocks), *grid[1:]
