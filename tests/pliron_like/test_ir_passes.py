import random
from collections import Counter

import numpy as np
import pytest
from ir_support import OnCpu, kernel, optimized

from oxidec.pliron_like.analysis.loops import LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.location import frames
from oxidec.pliron_like.core.parser import parse_module
from oxidec.pliron_like.dialects import mir
from oxidec.pliron_like.passes.inline import BASE_BUDGET, size_of
from oxidec.pliron_like.passes.pipeline import optimize

SIZES = {"i8": 1, "i16": 2, "i32": 4, "f32": 4, "i64": 8, "f64": 8, "ptr": 8, "i128": 16}


def op_counts(module, name="k"):
    return Counter(op.op_name for op in module.symbols[name].body.ops())


def test_a_struct_passed_by_reference_becomes_values():
    module = optimized(
        kernel(
            "out: exclusive",
            """
            %pair = mir.slot {size = 16, align = 8} : ptr
            %twin = mir.slot {size = 16, align = 8} : ptr
            %second = mir.offset %pair, 8:i64 : ptr
            mir.store %pair, %out {align = 8}
            mir.store %second, 20:i32 {align = 4}
            mir.copy %twin, %pair, 16:i64 {align = 8}
            mir.call %twin {callee = @write} @7
            cf.return""",
        )
        + """mir.function @write {parameters = (ptr)} {
        ^entry(%pair: ptr):
          %second = mir.offset %pair, 8:i64 : ptr
          %to = mir.load %pair {align = 8} : ptr
          %value = mir.load %second {align = 4} : i32
          %sum = mir.add %value, 22:i32 : i32
          mir.store %to, %sum {align = 4} at "k.rs":2:1
          cf.return
        }"""
    )
    store, _ = module.symbols["k"].body.ops()
    assert store.value.bits == 42
    assert [repr(span) for span in frames(store.location)] == ["k.rs:2:1", "k.rs:7:1"]
    assert list(module.symbols) == ["k"]


def test_a_slot_with_a_variable_index_stays_in_memory():
    body = """
        %array = mir.slot {size = 16, align = 4} : ptr
        mir.fill %array, 1:i8, 16:i64 {align = 4}
        %element = mir.offset %array, %t {scale = 4} : ptr
        %value = mir.load %element {align = 4} : i32
        mir.store %out, %value {align = 4}
        cf.return"""
    assert op_counts(optimized(kernel("out: exclusive", body)))["mir.slot"] == 1


def test_the_contract_fixes_registers():
    body = """
        %y = gpu.register {register = "nctaid.y"} : i32
        %sum = mir.add %y, %width32 : i32
        mir.store %out, %sum {align = 4}
        cf.return"""
    module = optimized(kernel("out: exclusive", body, "domain = 1, block_shape = (64, 1, 1), "))
    assert next(module.symbols["k"].body.ops()).value.bits == 65


def test_doubling_calls_do_not_explode():
    levels = [
        f"mir.function @f{n} {{parameters = (ptr)}} {{\n^entry(%p: ptr):\n"
        + f"mir.call %p {{callee = @f{n + 1}}}\n" * 2 * (n < 40)
        + "mir.store %p, 1:i8 {align = 1}\ncf.return\n}\n"
        for n in range(41)
    ]
    text = kernel("out: raw", "mir.call %out {callee = @f0}\ncf.return") + "".join(levels)
    module = parse_module(text)
    optimize(module)
    assert sum(map(size_of, module.all(mir.Function))) < BASE_BUDGET


def test_loops_nest():
    body = """
        cf.jump ^outer
        ^outer:
        cf.jump ^inner
        ^inner:
        cf.branch %c, ^inner, ^latch
        ^latch:
        cf.branch %c, ^outer, ^done
        ^done:
        cf.return"""
    region = parse_module(kernel("c: i1", body)).symbols["k"].body
    _, head, middle, latch, done = region.blocks
    inner, outer = LoopForest(Dominators(region)).loops
    assert (list(inner.blocks), inner.parent) == ([middle], outer)
    assert list(outer.blocks) == [head, middle, latch]
    assert [edge.target for edge in outer.exits()] == [done]


class RandomProgram:
    """Moves bytes of every type among three slots, under branches and loops that `%t` steers."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        for n in range(3):
            self.lines.append(f"%s{n} = mir.slot {{size = 32, align = 8}} : ptr")
            source = self.place(0, "%data", 96, 32 * n)
            self.lines.append(f"mir.copy %s{n}, {source}, 32:i64 {{align = 1}}")
        self.statements(3)
        row = self.emit("mir.offset %out, %t {scale = 96} : ptr")
        for n in range(3):
            target = self.place(0, row, 96, 32 * n)
            self.lines.append(f"mir.copy {target}, %s{n}, 32:i64 {{align = 1}}")
        self.text = kernel("data: raw, out: raw", "\n".join([*self.lines, "cf.return"]))

    def emit(self, op):
        self.lines.append(f"%v{len(self.lines)} = {op}")
        return f"%v{len(self.lines) - 1}"

    def place(self, size, base=None, room=32, offset=None):
        step = self.random.choice([1, 4, 8, 8, 8])
        offset = self.random.randrange(0, room - size + 1, step) if offset is None else offset
        return self.emit(
            f"mir.offset {base or f'%s{self.random.randrange(3)}'}, {offset}:i64 : ptr"
        )

    def statements(self, depth):
        for _ in range(self.random.randint(1, 4)):
            choices = [self.move, self.move, self.copy, self.fill] + [
                self.branch,
                self.loop,
            ] * depth
            self.random.choice(choices)(depth)

    def move(self, _):
        type, size = self.random.choice(list(SIZES.items()))
        value = self.emit(f"mir.load {self.place(size)} {{align = 1}} : {type}")
        if type[0] == "i":
            value = self.emit(f"mir.add {value}, 77:{type} : {type}")
        self.lines.append(f"mir.store {self.place(size)}, {value} {{align = 1}}")

    def copy(self, _):
        size = self.random.choice([3, 8, 12, 24])
        places = f"{self.place(size)}, {self.place(size)}"
        self.lines.append(f"mir.copy {places}, {size}:i64 {{align = 1, may_overlap = true}}")

    def fill(self, _):
        self.lines.append(f"mir.fill {self.place(6)}, 9:i8, 6:i64 {{align = 1}}")

    def branch(self, depth):
        bit = self.emit(f"mir.lshr %t, {self.random.randrange(4)}:i64 : i64")
        flag, n = self.emit(f"mir.truncate {bit} : i1"), len(self.lines)
        self.lines.append(f"cf.branch {flag}, ^a{n}, ^b{n}")
        for arm in "ab":
            self.lines.append(f"^{arm}{n}:")
            if self.random.random() < 0.8:
                self.statements(depth - 1)
            self.lines.append(f"cf.jump ^c{n}")
        self.lines.append(f"^c{n}:")

    def loop(self, depth):
        n = len(self.lines)
        self.lines += [f"cf.jump ^a{n}(0:i64)", f"^a{n}(%n{n}: i64):"]
        self.statements(depth - 1)
        following = self.emit(f"mir.add %n{n}, 4:i64 : i64")
        again = self.emit(f'mir.icmp {following}, %t {{predicate = "ult"}} : i1')
        self.lines += [f"cf.branch {again}, ^a{n}({following}), ^b{n}", f"^b{n}:"]


@pytest.mark.parametrize("seed", range(8))
def test_promoting_slots_keeps_every_byte(seed):
    text = RandomProgram(seed).text
    data = np.random.default_rng(seed).integers(0, 256, 96, np.uint8)
    promoted = optimized(text)
    assert op_counts(promoted)["mir.slot"] == 0
    outputs = np.zeros((2, 16, 96), np.uint8)
    for module, out in zip((parse_module(text), promoted), outputs, strict=True):
        assert OnCpu(module)(1, 16, data, out) is None
    assert (outputs[0] == outputs[1]).all()


def test_an_inlined_option_leaves_one_branch_in_its_loop():
    body = """
        cf.jump ^head(0:i64)
        ^head(%n: i64):
        %is_some, %item, %rest = mir.call %n, %t {callee = @next} : i1, i64, i64
        %tag = mir.zero_extend %is_some : i64
        cf.switch %tag, ^done, ^body {keys = (1)}
        ^body:
        %element = mir.offset %out, %item : ptr
        mir.store %element, 1:i8 {align = 1}
        cf.jump ^head(%rest)
        ^done:
        cf.return"""
    step = """mir.function @next {parameters = (i64, i64), returns = (i1, i64, i64)} {
        ^entry(%start: i64, %end: i64):
          %has_more = mir.icmp %start, %end {predicate = "ult"} : i1
          cf.branch %has_more, ^some, ^none
        ^some:
          %following = mir.add %start, 1:i64 : i64
          cf.return 1:i1, %start, %following
        ^none:
          cf.return 0:i1, undefined:i64, %start
        }"""
    module = optimized(kernel("out: exclusive", body) + step)
    counts = op_counts(module)
    assert (counts["cf.branch"], counts["cf.switch"], counts["mir.slot"]) == (1, 0, 0)
    out = np.zeros(8, np.uint8)
    OnCpu(module)(1, 6, out)
    assert list(out) == [1] * 5 + [0] * 3
