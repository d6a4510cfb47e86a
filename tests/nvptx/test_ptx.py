import re

import pytest
from ir_support import kernel, needs_ptxas, optimized, to_ptx

from oxidec import nvptx
from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.nvptx.libdevice import find_libdevice
from oxidec.nvptx.ptxas import assemble
from oxidec.nvptx.requirements import check_module, required_target
from oxidec.pliron_like.analysis.effects import kernel_effects
from oxidec.pliron_like.core.ir import OPS_BY_NAME
from oxidec.pliron_like.core.printer import print_module
from oxidec.pliron_like.dialects import mir

needs_libdevice = pytest.mark.skipif(find_libdevice() is None, reason="libdevice is not installed")

SAXPY = """
    %from = mir.offset %a, %i {scale = 4} : ptr
    %to = mir.offset %out, %i {scale = 4} : ptr
    %x = mir.load %from {align = 4} : f32 @3
    %y = mir.load %to {align = 4} : f32
    %scaled = mir.fmul %x, 3.0:f32 : f32
    %sum = mir.fadd %scaled, %y : f32
    mir.store %to, %sum {align = 4}
"""


def saxpy(extra="", parameters="", attributes=""):
    body = f"{SAXPY}{extra}\ncf.return"
    return kernel(f"a: shared, out: exclusive{parameters}", body, attributes)


def instruction(operands, results="", **spec):
    fields = "".join(
        f", {key} = {str(value).replace(chr(39), chr(34))}" for key, value in spec.items()
    )
    text = f'gpu.instruction {operands} {{spec = InstructionSpec(name = "op"{fields})}}'
    return f"{text} : {results}" if results else text


def test_inputs_are_read_only_and_the_block_shape_is_required():
    ptx = to_ptx(saxpy(attributes="block_shape = (128, 2, 1), min_blocks = 3, "))
    assert ptx.count("ld.global.nc") == 1
    assert ".reqntid 128, 2, 1" in ptx and ".minnctapersm 3" in ptx
    assert "fma.rn.f32" in ptx


def test_without_fmad_the_rounding_is_explicit_so_that_ptxas_cannot_fuse():
    ptx = to_ptx(saxpy(), fmad=False)
    assert "fma" not in ptx and "mul.rn.f32" in ptx and "add.rn.f32" in ptx


@pytest.mark.parametrize(
    ("extra", "parameters"),
    [
        ("", ", p: raw"),
        ("mir.store %b, 0:i32 {align = 4}", ", b: shared"),
        ("%p = mir.bitcast %n : ptr\nmir.store %p, 0:i32 {align = 4}", ", n: i64"),
        ("%p = mir.load %b {align = 8} : ptr\nmir.store %p, 0:i32 {align = 4}", ", b: shared"),
        (instruction("%b", ptx='"st.u32 [$0], 0;"'), ", b: shared"),
    ],
)
def test_nothing_is_unaliased_beside_a_pointer_that_the_launch_did_not_check(extra, parameters):
    image = nvptx.compile_module(optimized(saxpy(extra, parameters)), nvptx.Options())
    assert "noalias" not in image.llvm and "ld.global.nc" not in image.ptx


def test_a_store_before_a_barrier_is_kept():
    extra = "gpu.barrier\nmir.store %to, 0:i32 {align = 4}"
    ptx = to_ptx(saxpy(extra))
    assert ptx.count("st.global") == 2 and ptx.count("ld.global.nc") == 1


def test_writes_are_followed_through_memory_calls_and_integers():
    body = """
        %pair = mir.slot {size = 16, align = 8} : ptr
        %second = mir.offset %pair, 8:i64 : ptr
        mir.store %pair, %a {align = 8}
        mir.store %second, %b {align = 8}
        mir.call %pair {callee = @write_second}
        %number = mir.bitcast %c : i64
        %moved = mir.add %number, 4:i64 : i64
        %pointer = mir.bitcast %moved : ptr
        mir.store %pointer, 0:i32 {align = 4}
        cf.return"""
    callee = """mir.function @write_second {parameters = (ptr), inline = "never"} {
        ^entry(%pair: ptr):
          %second = mir.offset %pair, 8:i64 : ptr
          %from = mir.load %pair {align = 8} : ptr
          %to = mir.load %second {align = 8} : ptr
          mir.copy %to, %from, 4:i64 {align = 4}
          cf.return
        }"""
    module = optimized(kernel("a: shared, b: shared, c: shared", body) + callee)
    effects = kernel_effects(module.symbols["k"])
    assert (effects.written, effects.cooperates) == ({1, 2}, False)


@needs_ptxas
@pytest.mark.parametrize(
    ("ordering", "scope", "expected"),
    [
        ("relaxed", "device", ["atom.global.add.u32"]),
        ("relaxed", "system", ["atom.relaxed.sys.add.u32"]),
        ("acquire", "block", ["atom.global.add.u32", "fence.acq_rel.cta"]),
        ("release", "device", ["fence.acq_rel.gpu", "atom.global.add.u32"]),
        ("seq_cst", "system", ["fence.sc.sys", "atom.relaxed.sys.add.u32", "fence.acq_rel.sys"]),
    ],
)
def test_atomics_keep_their_ordering_and_scope(ordering, scope, expected):
    details = f'operation = "add", ordering = "{ordering}", scope = "{scope}"'
    body = f"%old = mir.atomic_update %a, 1:i32 {{{details}}} : i32\ncf.return"
    ptx = to_ptx(kernel("a: interior", body))
    assert re.findall(r"(?:atom|fence)\.[\w.]+", ptx) == expected
    assert assemble(ptx, "sm_80")


def every_arithmetic_op():
    integers, floats = ("i8", "i32", "i64", "i128"), ("f16", "bf16", "f32", "f64")
    for name, kind in OPS_BY_NAME.items():
        if issubclass(kind, (mir.IntegerBinary, mir.IntegerUnary)):
            count = 1 + issubclass(kind, mir.IntegerBinary)
            yield from ((name, count, type, type) for type in integers)
        elif issubclass(kind, (mir.FloatBinary, mir.FloatUnary, mir.Fma)):
            count = sum(field.role == "operand" for field in kind.declared)
            yield from ((name, count, type, type) for type in floats)
        elif issubclass(kind, mir.FloatToInteger):
            yield from ((name, 1, source, target) for source in floats for target in integers)
        elif issubclass(kind, mir.IntegerToFloat):
            yield from ((name, 1, source, target) for source in integers for target in floats)
    yield from (("mir.float_cast", 1, a, b) for a in floats for b in floats if a != b)


@needs_ptxas
@needs_libdevice
def test_every_arithmetic_op_assembles_with_no_outside_function():
    lines = []
    for n, (name, count, source, target) in enumerate(every_arithmetic_op()):
        inputs = [f"%in{n}_{k}" for k in range(count)]
        lines += [f"{i} = mir.load %p {{align = 16, volatile = true}} : {source}" for i in inputs]
        lines.append(f"%out{n} = {name} {', '.join(inputs)} : {target}")
        lines.append(f"mir.store %p, %out{n} {{align = 16, volatile = true}}")
    ptx = to_ptx(kernel("p: raw", "\n".join([*lines, "cf.return"])))
    assert ".extern" not in ptx
    assert assemble(ptx, "sm_80")


@needs_ptxas
@needs_libdevice
def test_device_features_assemble():
    narrow = '"cvt.u16.u32 $0, $2; not.pred $1, $3;"'
    extra = f"""
        %tile = mir.address_of {{symbol = @tile}} : ptr
        %dynamic = mir.address_of {{symbol = @dynamic}} : ptr
        %table = mir.address_of {{symbol = @table}} : ptr
        %knobs = mir.address_of {{symbol = @knobs}} : ptr
        %knob = mir.load %knobs {{align = 4}} : f32
        %exponential = {instruction("%knob", "f32", libdevice='"__nv_expf"', pure="true")}
        mir.store %tile, %exponential {{align = 4, volatile = true}}
        mir.store %dynamic, %t32 {{align = 4}}
        gpu.barrier {{scope = "grid"}}
        %byte, %flag = {instruction("%t32, 1:i1", "i8, i1", ptx=narrow)}
        %entry = mir.offset %table, %t {{scale = 8}} : ptr
        %function = mir.load %entry {{align = 8}} : ptr
        %one, %two = mir.call_indirect %function, %byte : i64, f64
        %printed = gpu.printf %t32, %two {{format = "%d %f"}} : i32
        %here = gpu.here : i32
        cf.branch %flag, ^fail, ^done
        ^fail:
        gpu.panic %here, %table, %one, -1:i128, %flag {{template = "{{}} {{}} {{}}",
            kinds = ("str", "signed", "bool")}}
        ^done:"""
    others = """
        mir.global @tile {size = 1024, align = 16, space = "shared", is_mutable = true}
        mir.global @dynamic {size = 0, align = 128, space = "dynamic_shared", is_mutable = true}
        mir.global @knobs {size = 8, align = 4, space = "constant", is_exported = true}
        mir.global @text {size = 2, align = 1, data = #6869}
        mir.global @table {size = 24, align = 8, relocations = (
            Relocation(offset = 0, target = @pair), Relocation(offset = 8, target = @table),
            Relocation(offset = 16, target = @text, addend = 1))}
        mir.function @pair {parameters = (i8), returns = (i64, f64)} {
        ^entry(%x: i8):
          cf.return 1:i64, 2.0:f64
        }"""
    module = optimized(saxpy(extra) + others)
    before = print_module(module)
    image = nvptx.compile_module(module, nvptx.Options(line_tables=True))
    assert assemble(image.ptx, "sm_80")
    assert image.shared_bytes == {"k": 1024}
    assert image.panic_sites[0].arguments == ("str", "i128", "bool")
    for expected in ("st.shared", "ld.const", ".extern .shared .align 128", '"k.rs"', "ex2.approx"):
        assert expected in image.ptx
    assert print_module(module) == before
    assert nvptx.compile_module(module, nvptx.Options(line_tables=True)).ptx == image.ptx


@pytest.mark.parametrize(("count", "stores"), [(0, 24), (1, 1), (4, 4)])
def test_unroll_hints_are_obeyed(count, stores):
    body = f"""
        cf.jump ^loop(0:i32)
        ^loop(%n: i32):
        mir.unroll_hint {{count = {count}}}
        mir.store %p, %n {{align = 4, volatile = true}}
        %next = mir.add %n, 1:i32 : i32
        %again = mir.icmp %next, 24:i32 {{predicate = "ult"}} : i1
        cf.branch %again, ^loop(%next), ^done
        ^done:
        cf.return"""
    assert to_ptx(kernel("p: raw", body)).count("st.volatile") == stores


@pytest.mark.parametrize(("target", "is_refused"), [("sm_80", 1), ("sm_90", 1), ("sm_90a", 0)])
def test_an_instruction_newer_than_the_target_is_refused_at_its_line(target, is_refused):
    fence = instruction("", ptx='"wgmma.fence.sync.aligned;"', sm=90, arch_specific="true")
    module, sink = optimized(saxpy(f"{fence} @12")), DiagnosticSink()
    check_module(module, target, sink)
    assert required_target(module.symbols["k"]) == "sm_90a"
    expected = (f"`op` needs sm_90a, but the target is {target}", "k.rs:12:1")
    assert [(d.message, repr(d.span)) for d in sink.diagnostics] == [expected] * is_refused


@needs_ptxas
def test_inline_ptx_takes_values_that_are_not_of_their_register_class():
    spec = {"ptx": '"add.u32 $0, $0, $2; st.u16 [$3], $4;"', "constraints": '"=r,0,r,l,h"'}
    body = f"""
        %sum = {instruction("1.0:f32, 2:i8, %p, 1:i1", "f32", **spec)}
        mir.store %p, %sum {{align = 4}}
        cf.return"""
    assert assemble(to_ptx(kernel("p: raw", body)), "sm_80")
