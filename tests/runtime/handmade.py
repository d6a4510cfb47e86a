"""A bundle written by hand, and a stand-in for the compiler, to test the runtime on its own."""

import ctypes
import struct
from pathlib import Path

import numpy as np
from compiling import import_file

from oxidec.bindings import write_outputs
from oxidec.bundle import archive
from oxidec.bundle import manifest as m
from oxidec.bundle.compiled import Compiled, CompileError, Description
from oxidec.bundle.layout import Array, Enum, Field, Opaque, Scalar, Struct, Variant, size_of

TARGET = "sm_90"
SOURCE = b"// The kernels' source.\n"
PTX = Path(__file__).with_name("handmade.ptx").read_text()
U8, U16, U32, F32 = map(Scalar, ("u8", "u16", "u32", "f32"))
UNIT = Struct("", "()", 0, 1, ())
MODE = Enum("Mode", "Mode", 1, 1, 0, 1, (Variant("Off", 0, 0), Variant("None", 5, 5)))
CURVE = Enum(
    *("Curve", "shapes::Curve", 8, 4, 0, 4),
    (Variant("Relu", 0, 0), Variant("Leaky", 1, 1, (Field("0", 4, F32),), "With a slope.")),
)
MAYBE = Enum(
    *("Option", "Option<bool>", 1, 1, 0, 1),
    (Variant("None", 0, 2), Variant("Some", 1, None, (Field("0", 0, Scalar("bool")),))),
    is_option=True,
)
SETTINGS = Struct(
    *("Settings", "Settings", 24, 8),
    (
        Field("mode", 20, MODE),
        Field("seed", 0, Scalar("i64"), "Where to start."),
        Field("curve", 8, CURVE),
        Field("lambda", 16, Array(U16, 2)),
        Field("flag", 21, MAYBE),
    ),
    "How to run.",
)
SITES = (
    m.PanicSite(
        *("kernels.rs", 12, 23),
        "index out of bounds: the len is {} but the index is {}",
        ("usize", "usize"),
    ),
)


def parameter(name, kind, layout, may_write=False, **more):
    element = getattr(layout, "name", "") or "()"
    forms = {"slice": "&[{}]", "disjoint_slice": "DisjointSlice<{}>", "pointer": "*mut {}"}
    rust = forms.get(kind, "{}").format(element)
    return m.Parameter(name, rust, kind, layout, **more), m.Argument(layout, may_write)


def kernel(name, parameters, entry=None, max_threads=None, infers_grid=False, **more):
    declared, arguments = zip(*parameters, strict=True) if parameters else ((), ())
    entries = (m.Entry(entry or name, TARGET),)
    instance = m.Instance((), arguments, entries, max_threads, infers_grid=infers_grid)
    return m.Kernel(name, name, declared, (instance,), **more)


def kernels():
    def add(element):
        inputs = [parameter(name, "slice", element) for name in "ab"]
        return [*inputs, parameter("c", "disjoint_slice", element)]

    covers = m.Relation(">=", m.Length("b"), m.Length("c"))
    fits = m.Relation("<=", m.Arithmetic("-", m.ValueOf("count"), m.Literal64(1)), m.Length("out"))
    add_contract = m.Contract(1, (256, 1, 1), True, requires=(covers,))
    one_thread = m.Contract(1, (1, 1, 1))
    counters = [parameter(name, "slice", U32, may_write=True) for name in ("counts", "spare")]
    out = parameter("out", "disjoint_slice", U32)

    generic = kernel("add_any", add(F32), "vecadd", infers_grid=True, contract=add_contract)
    generic.generics = (m.Generic("T", "type"), m.Generic("N", "const", "usize"))
    generic.instances[0].generic_args = ("f32", "4")
    for declared in generic.parameters:
        declared.layout, declared.generic = None, "T"

    echoed = [
        parameter("small", "value", U8),
        parameter("real", "value", F32),
        parameter("nothing", "value", UNIT),
        parameter("settings", "value", SETTINGS),
        parameter("out", "disjoint_slice", U8, has_row_width=True),
    ]
    scaled = [
        parameter("value", "value", F32),
        parameter("count", "value", U32),
        parameter("out", "disjoint_slice", F32),
    ]
    pointers = [parameter("from", "pointer", F32), parameter("to", "pointer", F32, may_write=True)]
    descriptor = parameter("map", "pointer", Opaque("TmaDescriptor", 128, 64))
    return (
        kernel("vecadd", add(F32), infers_grid=True, contract=add_contract, doc="Adds two arrays."),
        generic,
        kernel("echo", echoed, contract=m.Contract(2, (1, 1, 1))),
        kernel(
            "scale",
            scaled,
            max_threads=64,
            contract=m.Contract(1, dynamic_shared=(0, 65536), requires=(fits,)),
        ),
        kernel("greedy", scaled, "scale", contract=m.Contract(1, dynamic_shared=(0, 2**20))),
        kernel("count", counters, contract=m.Contract(3, (2, 2, 2))),
        kernel("together", counters, "count", contract=one_thread, is_cooperative=True),
        kernel("raw", pointers, is_unsafe=True),
        kernel("clustered", [out], contract=one_thread, cluster=(2, 1, 1)),
        kernel("load_box", [descriptor, out]),
    )


def bundle(declared=None, source=SOURCE, **more):
    manifest = m.Manifest(
        "kernels",
        m.Build("0.1.0", "kernels.rs", cfg=("fast",), env={"LEVEL": "3", "UNSET": None}),
        kernels() if declared is None else declared,
        (m.Image(TARGET, SITES),),
        **{"constants": (m.Constant("GAIN", "GAIN", F32),), **more},
    )
    return archive.pack(manifest, {TARGET: PTX}, {"kernels.rs": source})


def import_bindings(folder):
    return import_file(Path(folder, "kernels.py"))


def build(folder, built=None):
    write_outputs(built or bundle(), str(folder))
    return import_bindings(folder)


def compile_instance(declared, generic_args):
    """What the compiler would give. The code is the element type of `vecadd`."""
    built = declared.instances[0]
    element = generic_args[0].removeprefix("half::") if generic_args else "f32"
    if element == "bool":
        raise CompileError("error[E0277]: the trait bound `bool: Add` is not satisfied")
    arguments = (m.Argument(Scalar(element)),) * 3 if generic_args else built.arguments
    entries = (m.Entry(built.entries[0].name, "cpu"),)
    instance = m.Instance(generic_args, arguments, entries, built.max_threads, 0, built.infers_grid)
    return Compiled(Description(instance, SITES), element.encode())


def _array(address, length, dtype):
    size = length * np.dtype(dtype).itemsize
    return np.frombuffer((ctypes.c_char * size).from_address(address), dtype)


class PythonKernels:
    """What `oxidec.cpu.load` would give: the kernels of handmade.ptx, reading their `.param`s."""

    def __init__(self, code):
        from oxidec.runtime.dtypes import SCALAR_DTYPES

        self.element = SCALAR_DTYPES[code.decode()]
        self.gain = ctypes.c_float()

    def address_of(self, symbol):
        return ctypes.addressof(self.gain) if symbol == "GAIN" else None

    def launch(self, entry, grid, block, shared_bytes, parameters, extents):
        def read(*codes):
            pointers = (ctypes.c_void_p * len(codes)).from_address(parameters)
            return [
                struct.unpack(code, ctypes.string_at(pointer, struct.calcsize(code)))[0]
                for code, pointer in zip(codes, pointers, strict=True)
            ]

        return getattr(self, entry)(read, int(np.prod((*grid, *block))), shared_bytes)

    def vecadd(self, read, threads, shared_bytes):
        a, a_len, b, _, c, c_len = read(*"QQQQQQ")
        assert a and b and c
        covered = min(threads, c_len)
        if covered > a_len:
            return struct.pack("<III4xQQ", 2, 0, 0, a_len, a_len).ljust(4096, b"\0")
        x, y, z = (_array(address, covered, self.element) for address in (a, b, c))
        z[:] = x + y
        return None

    def echo(self, read, threads, shared_bytes):
        small, real, settings, out, _, width = read("B", "f", f"{size_of(SETTINGS)}s", *"QQI")
        ctypes.memmove(out, struct.pack("<B3xf24sI", small, real, settings, width), 36)

    def scale(self, read, threads, shared_bytes):
        value, _, out, _ = read(*"fIQQ")
        _array(out, 2, np.float32)[:] = value * self.gain.value, shared_bytes

    def count(self, read, threads, shared_bytes):
        _array(read("Q")[0], 1, np.uint32)[0] += threads

    def raw(self, read, threads, shared_bytes):
        source, destination = read(*"QQ")
        ctypes.memmove(destination, source, 4)
