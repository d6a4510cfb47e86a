import signal
import struct
import threading

import numpy as np
import pytest
from ir_support import OnCpu, kernel

from oxidec.diagnostics.diagnostic import FatalError

TILE = 'mir.global @tile {size = 256, align = 4, space = "shared", is_mutable = true}\n'
OWN = """
    %own = mir.offset %out, %i {scale = 4} : ptr
    %lane = gpu.register {register = "laneid"} : i32
    %is_low = mir.icmp %lane, 16:i32 {predicate = "ult"} : i1
    %is_first = mir.icmp %i, 0:i64 {predicate = "eq"} : i1
"""
RELAXED = 'ordering = "relaxed", scope = "device"'


def run(body, grid=2, block=64, sanitize=False, others="", size=None):
    out = np.zeros(size or np.prod(grid) * np.prod(block), np.uint32)
    text = kernel("out: raw", f"{OWN}{body}\ncf.return") + TILE + others
    return OnCpu(text, sanitize)(grid, block, out), out


def reverse_through_tile(barrier):
    return f"""
        %tile = mir.address_of {{symbol = @tile}} : ptr
        %mine = mir.offset %tile, %t {{scale = 4}} : ptr
        %number = mir.truncate %i : i32
        mir.store %mine, %number {{align = 4}} @10
        {barrier}
        %mirror = mir.sub 63:i64, %t : i64
        %theirs = mir.offset %tile, %mirror {{scale = 4}} : ptr
        %value = mir.load %theirs {{align = 4}} : i32 @12
        mir.store %own, %value {{align = 4}}"""


def shuffle(result, value, mask, source_lane):
    return f"""
        mir.store %cell, {value} {{align = 4}}
        {result}.table = gpu.warp_exchange {mask}, %cell {{size = 4}} : ptr @20
        {result}.lane = mir.zero_extend {source_lane} : i64
        {result}.at = mir.offset {result}.table, {result}.lane {{scale = 4}} : ptr
        {result} = mir.load {result}.at {{align = 4}} : i32"""


def test_every_thread_of_a_three_dimensional_launch_runs_once():
    lines = ["%n0 = mir.add 0:i32, 0:i32 : i32"]
    order = [(index, axis) for index in ("ctaid", "tid") for axis in "zyx"]
    for n, (index, axis) in enumerate(order):
        lines += [
            f'%at{n} = gpu.register {{register = "{index}.{axis}"}} : i32',
            f'%of{n} = gpu.register {{register = "n{index}.{axis}"}} : i32',
            f"%m{n} = mir.mul %n{n}, %of{n} : i32\n%n{n + 1} = mir.add %m{n}, %at{n} : i32",
        ]
    lines.append(f"""%wide = mir.zero_extend %n6 : i64
        %to = mir.offset %out, %wide {{scale = 4}} : ptr
        %mark = mir.add %lane, 1:i32 : i32
        %old = mir.atomic_update %to, %mark {{operation = "add", {RELAXED}}} : i32""")
    for sanitize in (False, True):
        failure, out = run("\n".join(lines), (7, 11, 13), (5, 3, 4), sanitize)
        assert failure is None
        assert (out.reshape(-1, 60) == np.arange(60) % 32 + 1).all()


@pytest.mark.parametrize("sanitize", [False, True])
def test_a_barrier_orders_shared_memory(sanitize):
    failure, out = run(reverse_through_tile("gpu.barrier"), grid=1000, sanitize=sanitize)
    assert failure is None
    assert (out == np.arange(64000).reshape(-1, 64)[:, ::-1].ravel()).all()


def test_half_warps_exchange_apart_while_the_whole_warp_is_still_reading():
    body = f"""
        %cell = mir.slot {{size = 4, align = 4}} : ptr
        %opposite = mir.xor %lane, 31:i32 : i32
        %neighbour = mir.xor %lane, 1:i32 : i32
        %pair = mir.and %lane, 30:i32 : i32
        %mask = mir.shl 3:i32, %pair : i32
        {shuffle("%a", "%t32", "-1:i32", "%opposite")}
        {shuffle("%b", "%a", "%mask", "%neighbour")}
        mir.store %own, %b {{align = 4}}"""
    failure, out = run(body, sanitize=True)
    assert failure is None
    assert (out == np.arange(128) % 64 ^ 30).all()


def test_the_active_mask_follows_branches():
    body = """
        cf.branch %is_low, ^low, ^join(0:i32)
        ^low:
        %inside = gpu.active_mask : i32
        cf.jump ^join(%inside)
        ^join(%seen: i32):
        %after = gpu.active_mask : i32
        %both = mir.xor %seen, %after : i32
        mir.store %own, %both {align = 4}"""
    _, out = run(body, grid=1, block=40)
    assert list(out) == [0xFFFF0000] * 16 + [0xFFFFFFFF] * 16 + [0] * 8


def test_a_grid_barrier_orders_blocks():
    body = """
        mir.store %own, %block32 {align = 4}
        gpu.barrier {scope = "grid"}
        %mirror = mir.sub 511:i64, %i : i64
        %theirs = mir.offset %out, %mirror {scale = 4} : ptr
        %value = mir.load %theirs {align = 4} : i32
        gpu.barrier {scope = "grid"}
        mir.store %own, %value {align = 4}"""
    failure, out = run(body, grid=8, sanitize=True)
    assert failure is None
    assert (out == 7 - np.arange(512) // 64).all()


def message_passing(ordering):
    """The first thread waits for the last."""
    return f"""
        %data = mir.offset %out, 4:i64 : ptr
        %is_last = mir.icmp %i, 127:i64 {{predicate = "eq"}} : i1
        cf.branch %is_last, ^send, ^others
        ^send:
        mir.store %data, 41:i32 {{align = 4}} @5
        mir.atomic_store %out, 1:i32 {{ordering = "{ordering}", scope = "device"}}
        cf.return
        ^others:
        cf.branch %is_first, ^wait, ^done
        ^wait:
        %flag = mir.atomic_load %out {{ordering = "acquire", scope = "device"}} : i32
        cf.switch %flag, ^receive, ^wait {{keys = (0)}}
        ^receive:
        %value = mir.load %data {{align = 4}} : i32 @9
        %next = mir.add %value, 1:i32 : i32
        mir.store %data, %next {{align = 4}}
        cf.jump ^done
        ^done:"""


@pytest.mark.parametrize("sanitize", [False, True])
def test_a_spinning_thread_lets_later_ones_run(sanitize):
    failure, out = run(message_passing("release"), sanitize=sanitize)
    assert (failure, out[1]) == (None, 42)


def test_a_deadlock_names_each_wait():
    body = """
        cf.branch %is_low, ^low, ^high
        ^low:
        gpu.barrier @3
        cf.return
        ^high:
        %table = gpu.warp_exchange -1:i32, %out {size = 0} : ptr @5"""
    assert run(body, grid=1)[0].splitlines() == [
        "k.rs:3:1: deadlock in `k`: no thread can go on",
        "  thread 0 of block 0 waits at a block barrier at k.rs:3:1",
        "  thread 16 of block 0 waits for the rest of its warp at k.rs:5:1",
    ]


@pytest.mark.parametrize("ends_waits", [False, True])
def test_an_interrupt_stops_a_runaway_kernel(ends_waits):
    signal.siginterrupt(signal.SIGINT, ends_waits)
    launch = OnCpu(kernel("n: i64", "cf.jump ^again\n^again:\ncf.jump ^again"))
    main = threading.get_ident()
    threading.Timer(0.1, signal.pthread_kill, (main, signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        launch(4, 4, np.int64(0))


def test_endless_recursion_is_reported():
    deeper = """mir.function @deeper {parameters = (ptr)} at "k.rs":30:1 {
        ^entry(%p: ptr):
          mir.call %p {callee = @deeper}
          mir.store %p, 1:i32 {align = 4, volatile = true}
          cf.return
        }"""
    failure, _ = run("mir.call %out {callee = @deeper}", others=deeper)
    assert failure.startswith("k.rs:30:1: stack overflow")


@pytest.mark.parametrize("sanitize", [False, True])
def test_a_panic_writes_its_record(sanitize):
    body = """
        %here = gpu.here : i32 @8
        mir.call %here {callee = @fail}"""
    others = """mir.global @text {size = 2, align = 1, data = #6869}
        mir.function @fail {parameters = (i32), inline = "never"} {
        ^entry(%place: i32):
          %text = mir.address_of {symbol = @text} : ptr
          gpu.panic %place, -2:i8, %text, 2:i64, 1.5:f32 {template = "{} {} {}",
            kinds = ("signed", "str", "float")}
        }"""
    launch = OnCpu(kernel("n: i64", body + "\ncf.return") + others, sanitize)
    record = launch(1000, 256, np.int64(0))
    state, site, place, number, length, at, real = struct.unpack_from("<III4xQIIf", record)
    assert (state, number, record[at : at + length], real) == (2, 254, b"hi", 1.5)
    assert launch.image.panic_sites[site].arguments == ("i8", "str", "f32")
    assert launch.image.panic_sites[place].line == 8


def test_printf_reaches_standard_output(capfd):
    run('%count = gpu.printf %t32, 2.5:f64 {format = "%d:%.1f "} : i32', grid=1, block=2)
    assert capfd.readouterr().out == "0:2.5 1:2.5 "


def test_an_instruction_with_no_cpu_form_is_refused_at_its_line():
    with pytest.raises(FatalError, match="`ptx_asm!` on the CPU device") as caught:
        run('gpu.instruction {spec = InstructionSpec(name = "ptx_asm!", ptx = "brkpt;")} @4')
    assert repr(caught.value.diagnostic.span) == "k.rs:4:1"


def test_the_sanitizer_shows_both_sides_of_a_missing_barrier():
    failure, _ = run(reverse_through_tile(""), sanitize=True)
    assert failure.splitlines()[:3] == [
        "k.rs:10:1: data race in shared memory in `k`: 4 bytes at byte 128 of shared `tile`",
        "  thread 32 of block 0 writes it at k.rs:10:1",
        "  thread 31 of block 0 reads it at k.rs:12:1",
    ]


WARP_BARRIER = "%table = gpu.warp_exchange -1:i32, %out {size = 0} : ptr"
ADD = f'%old = mir.atomic_update %out, 1:i32 {{operation = "add", {RELAXED}}} : i32 @2'
CLEAR_FIRST = """cf.branch %is_first, ^clear, ^add
    ^clear:
    mir.store %out, 0:i32 {align = 4} @1
    cf.jump ^add
    ^add:
"""


def neighbour_read(distance, barrier):
    return f"""
        mir.store %own, %t32 {{align = 4}}
        {barrier}
        %other = mir.xor %i, {distance}:i64 : i64
        %theirs = mir.offset %out, %other {{scale = 4}} : ptr
        %value = mir.load %theirs {{align = 4}} : i32
        %unused = gpu.printf %value {{format = ""}} : i32"""


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        (ADD, None),
        (CLEAR_FIRST + ADD, "thread 1 of block 0 atomically updates it at k.rs:2:1"),
        (neighbour_read(1, WARP_BARRIER), None),
        (neighbour_read(32, WARP_BARRIER), "data race in global memory"),
        (neighbour_read(32, "gpu.barrier"), None),
        (neighbour_read(64, "gpu.barrier"), "thread 0 of block 1 writes"),
        (neighbour_read(128, ""), "4 bytes at byte 512 of `argument0`, which has 512 bytes"),
        (message_passing("relaxed"), "thread 63 of block 1 writes it at k.rs:5:1"),
        ("%byte = mir.offset %out, %i : ptr\nmir.store %byte, 1:i8 {align = 1}", None),
        ("mir.store 64:ptr, 1:i8 {align = 1}", "at address 0x40"),
        (
            "%p = mir.address_of {symbol = @tile} : ptr\nmir.copy %own, %p, 4:i64 {align = 4}",
            "read of unwritten shared memory",
        ),
        (
            "cf.branch %is_low, ^wait, ^done\n^wait:\ngpu.barrier @6\ncf.jump ^done\n^done:",
            "thread 16 of block 0 has exited without reaching it",
        ),
    ],
    ids=lambda value: str(value)[:24].strip(),
)
def test_the_sanitizer_reports_faults_and_nothing_else(body, finding):
    failure, _ = run(body, sanitize=True)
    assert failure is None if finding is None else finding in failure


@pytest.mark.parametrize(("start", "limit"), [(0, 1000), (0, 1024), (5, 0), (2**64 - 300, 100)])
@pytest.mark.parametrize(
    ("predicate", "edges"), [("ult", "^inside, ^done"), ("uge", "^done, ^inside")]
)
def test_rows_that_skip_their_checks_give_the_same_result(start, limit, predicate, edges):
    body = """
        %is_skipped = mir.icmp %block, 2:i64 {predicate = "eq"} : i1
        cf.branch %is_skipped, ^done, ^test
        ^test:
        %moved = mir.add %start, %i : i64
        %is_inside = mir.icmp %moved, %limit {predicate = "PREDICATE"} : i1
        cf.branch %is_inside, EDGES
        ^inside:
        %own = mir.offset %out, %i : ptr
        mir.store %own, 1:i8 {align = 1}
        cf.jump ^done
        ^done:
        cf.return""".replace("PREDICATE", predicate).replace("EDGES", edges)
    out = np.zeros(1024, np.uint8)
    launch = OnCpu(kernel("out: exclusive, start: i64, limit: i64", body))
    launch(8, 128, out, np.uint64(start), np.uint64(limit))
    assert "interior" in launch.image.llvm
    assert list(out) == [(start + i) % 2**64 < limit and i // 128 != 2 for i in range(1024)]
