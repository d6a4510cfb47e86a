"""Checked launches, on both devices. A refusal is tried after a good launch wherever it can be,
so that the shortcut is held to the same rules as the general path."""

import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from runtime import handmade

from oxidec.runtime import (
    BorrowError,
    Context,
    DeviceBuffer,
    LaunchConfig,
    LaunchConfig1D,
    LaunchConfig2D,
    LaunchConfig3D,
    LaunchError,
    RowWidth,
    arguments,
    capture,
)

X = np.arange(1000, dtype=np.float32)


@pytest.fixture
def add(module, stream):
    """Launches `vecadd`, which has already run once."""
    proof = module.prepare_vecadd(LaunchConfig1D(4, 256))

    def launch(*arrays):
        module.vecadd(stream, proof, *arrays)

    launch(*buffers(stream, 3))
    return launch


def buffers(stream, count):
    return [DeviceBuffer.from_host(stream, X) for _ in range(count)]


def test_inputs_may_be_one_buffer(add, stream):
    a, c = buffers(stream, 2)
    add(a, a, c)
    np.testing.assert_array_equal(c.to_host(stream), 2 * X)


def test_a_repeated_launch_skips_the_general_path(add, stream, monkeypatch):
    monkeypatch.delattr(arguments, "look_at")
    a, b, c = buffers(stream, 3)
    add(a, b, c)
    np.testing.assert_array_equal(c.to_host(), 2 * X)


def test_an_output_that_overlaps_an_input_is_e0502(add, stream):
    a, c = buffers(stream, 2)
    with pytest.raises(BorrowError, match=r"E0502: `c` .* `b` .* 4000 bytes"):
        add(a, c, c)
    with pytest.raises(BorrowError, match=r"E0502: `c` .* `a` .* 16 bytes"):
        add(c[:504], a, c[500:])
    np.testing.assert_array_equal(c.to_host(), X)


def test_adjacent_and_offset_halves_do_not_overlap(add, stream):
    for middle in (500, 501):
        (c,) = buffers(stream, 1)
        add(c[:middle], c[:middle], c[middle:])
        np.testing.assert_array_equal(c.to_host()[middle:], 2 * X[: 1000 - middle])


def test_atomic_slices_that_overlap_are_e0499(module, stream):
    counts, spare = (DeviceBuffer.zeroed(stream, 4, np.uint32) for _ in range(2))
    proof = module.prepare_count(LaunchConfig3D((2, 3, 4), (2, 2, 2)))
    module.count(stream, proof, counts, spare)
    for launch in (module.count, module.unsafe.count):
        with pytest.raises(BorrowError, match="E0499: `counts` and `spare`"):
            launch(stream, proof, counts, counts)
    assert counts.to_host()[0] == 192


def test_empty_arrays_overlap_nothing(add, stream):
    empty = DeviceBuffer.zeroed(stream, 0, np.float32)
    add(empty, empty, empty)
    stream.synchronize()


@pytest.mark.parametrize(
    ("name", "config", "message"),
    [
        ("vecadd", LaunchConfig1D(0, 256), "grid .* is zero on x"),
        ("vecadd", LaunchConfig1D(-1, 256), "grid .* is negative"),
        ("vecadd", LaunchConfig1D(4, 128), r"\(256, 1, 1\), but .* \(128, 1, 1\)"),
        ("vecadd", LaunchConfig1D(2**24 + 1, 256), "4294967296 threads on x, but .* 4294967552"),
        ("vecadd", LaunchConfig1D(4, 256, 16), "exactly 0 bytes .* has 16"),
        ("vecadd", LaunchConfig2D((4, 1), (256, 1)), "LaunchConfig1D, not a LaunchConfig2D"),
        ("scale", LaunchConfig1D(1, 65), "allow 64 threads a block, not 65"),
        ("scale", LaunchConfig1D(1, 1, 65537), "0 to 65536 bytes .* has 65537"),
        ("scale", LaunchConfig1D(2**31, 1), "2147483648 on x; .* allows 2147483647"),
        ("greedy", LaunchConfig1D(1, 1025), "1025 on x; .* allows 1024"),
        ("greedy", LaunchConfig1D(1, 1), r"needs 1048576 bytes of shared .* allows \d+"),
        ("count", LaunchConfig3D((1, 65536, 1), (2, 2, 2)), "65536 on y; .* allows 65535"),
        ("count", LaunchConfig3D((2**30,) * 3, (2, 2, 2)), "overflows u64"),
        ("clustered", LaunchConfig1D(3, 1), "cluster of 2 does not divide the grid of 3"),
    ],
)
def test_prepare_refuses(module, name, config, message):
    with pytest.raises(LaunchError, match=message):
        getattr(module, f"prepare_{name}")(config)


def test_requires_is_checked_at_every_launch(add, stream):
    a, b, c = buffers(stream, 3)
    message = r"`b.len\(\) >= c.len\(\)`, but `b.len\(\)` is 10 and `c.len\(\)` is 1000"
    with pytest.raises(LaunchError, match=message):
        add(a, b[:10], c)


def test_scalars_and_checked_arithmetic(module, stream):
    out = DeviceBuffer.zeroed(stream, 2, np.float32)
    proof = module.prepare_scale(LaunchConfig1D(1, 1))
    module.scale(stream, proof, 1.0, 3, out)
    module.scale(stream, proof, np.float16(1), np.int64(3), out)
    for value, count, error, message in [
        (1.0, 4, LaunchError, "`count - 1` is 3 and `out.len.*` is 2"),
        (1.0, 0, LaunchError, "`count - 1` is -1, which overflows"),
        (1.0, -1, ValueError, "`count` is -1, which is out of range for `u32`"),
        (1.0, 2**32, ValueError, "`count` is 4294967296"),
        (1.0, 1.0, TypeError, "`count` is `u32` and takes an integer, not float"),
        (1e39, 1, ValueError, r"`value` is 1e\+39, which is out of range for `f32`"),
        ("1", 1, TypeError, "`value` is `f32` and takes a number, not str"),
    ]:
        with pytest.raises(error, match=message):
            module.scale(stream, proof, value, count, out)


def test_only_its_own_proof_will_do(module, stream, context, tmp_path):
    arrays = buffers(stream, 3)
    with pytest.raises(LaunchError, match="`vecadd`: the proof was prepared for `scale`"):
        module.vecadd(stream, module.prepare_scale(LaunchConfig1D(1, 1)), *arrays)
    other = handmade.build(tmp_path / "other").load(context)
    with pytest.raises(LaunchError, match="`vecadd` of another module"):
        module.vecadd(stream, other.prepare_vecadd(LaunchConfig1D(4, 256)), *arrays)
    with pytest.raises(TypeError, match="prepare_vecadd"):
        module.vecadd(stream, LaunchConfig(4, 256), *arrays)


def test_wrong_arrays_are_named(add, stream):
    a, b, c = buffers(stream, 3)
    with pytest.raises(TypeError, match=r"`b` .* float32 \(f32\), not of float64 \(f64\)"):
        add(a, DeviceBuffer.zeroed(stream, 1000, np.float64), c)
    with pytest.raises(TypeError, match=r"`a` cannot be passed .* list"):
        add([1.0], b, c)
    with pytest.raises(ValueError, match=r"`a` is at .* aligned to 4"):
        add(a.view(np.uint8)[1:401].view(np.float32), b, c)
    with pytest.raises(TypeError, match="'c'"):
        add(a, b)
    b.free()
    with pytest.raises(ValueError, match="`b` was freed"):
        add(a, b, c)


def test_values_arrive_in_their_layouts(kernels, module, stream):
    out = DeviceBuffer.zeroed(stream, (4, 9), np.uint8)
    proof = module.prepare_echo(LaunchConfig2D((1, 1), (1, 1)))
    settings = kernels.Settings(kernels.Mode.None_, -2, kernels.Curve.Leaky(0.5), [7, 8], None)
    module.echo(stream, proof, 200, 1.5, (), settings, out)
    layout = "<B3xf qIf2HBB2x I"
    assert struct.unpack(layout, out.to_host()) == (200, 1.5, -2, 1, 0.5, 7, 8, 5, 2, 9)

    settings.curve, settings.flag = kernels.Curve.Relu(), True
    module.echo(stream, proof, 0, 0, None, settings, RowWidth(out, 6))
    assert struct.unpack(layout, out.to_host()) == (0, 0, -2, 0, 0, 7, 8, 5, 1, 6)

    with pytest.raises(TypeError, match="`out` needs a row width"):
        module.echo(stream, proof, 0, 0, (), settings, out.view(np.uint8))
    settings.lambda_ = [1, 2**16]
    with pytest.raises(ValueError, match=r"`settings.lambda\[1\]` is 65536"):
        module.echo(stream, proof, 0, 0, (), settings, out)


def test_constants_are_set_in_order_with_dynamic_shared_memory(module, stream):
    out = DeviceBuffer.zeroed(stream, 2, np.float32)
    module.set_gain(stream, 3)
    proof = module.prepare_scale(LaunchConfig1D(1, 1, 65536))
    module.scale(stream, proof, 2.0, 1, out)
    assert out.to_host().tolist() == [6, 65536]
    module.set_gain_blocking(0.5)
    module.scale(stream, proof, 2.0, 1, out)
    assert out.to_host()[0] == 1
    with pytest.raises(RuntimeError, match="setting `GAIN` happens at once"), capture(stream):
        module.set_gain(stream, 7)


def test_unsafe_takes_raw_configs_and_pointers_that_overlap(module, stream):
    a, b, c = buffers(stream, 3)
    module.unsafe.raw(stream, LaunchConfig((1, 1, 1), (1, 1, 1)), a.address + 28, a)
    module.unsafe.raw(stream, LaunchConfig(1, 1), a, a[1:])
    assert a.to_host()[:3].tolist() == [7, 7, 2]
    module.unsafe.vecadd(stream, LaunchConfig.for_num_elems(1000), b, b, c)
    np.testing.assert_array_equal(c.to_host(), 2 * X)
    with pytest.raises(LaunchError, match="requires the block"):
        module.unsafe.vecadd(stream, LaunchConfig(4, 32), b, b, c)
    with pytest.raises(AttributeError, match=r"module\.unsafe\.raw"):
        module.raw(stream, LaunchConfig(1, 1), a, c)


def test_threads_launch_at_once(module, context):
    proof = module.prepare_vecadd(LaunchConfig1D(4, 256))

    def work(seed):
        stream = context.new_stream()
        step = DeviceBuffer.from_host(stream, X + seed)
        total, spare = (DeviceBuffer.zeroed(stream, 1000, np.float32) for _ in range(2))
        for _ in range(100):
            module.vecadd(stream, proof, total, step, spare)
            total, spare = spare, total
        return total.to_host(stream)

    with ThreadPoolExecutor(4) as pool:
        for seed, total in enumerate(pool.map(work, range(4))):
            np.testing.assert_array_equal(total, 100 * (X + seed))


def test_the_short_form_takes_buffers(kernels, context):
    a, c = buffers(context.new_stream(), 1) + buffers(context.new_stream(), 1)
    kernels.vecadd(a, a, c)
    np.testing.assert_array_equal(c.to_host(), 2 * X)


def test_the_short_form_on_buffers_repeats_by_a_shortcut(kernels, stream, monkeypatch):
    a, b, c = buffers(stream, 3)
    kernels.vecadd(a[:4], a[:4], c[:4])
    with pytest.raises(BorrowError):
        kernels.vecadd(a, c, c)
    monkeypatch.delattr(arguments, "look_at")
    kernels.vecadd(a, b, c)
    np.testing.assert_array_equal(c.to_host(), 2 * X)


def test_the_cpu_has_no_clusters(kernels):
    with pytest.raises(LaunchError, match="cpu has no clusters"):
        kernels.load(Context("cpu")).prepare_clustered(LaunchConfig1D(2, 1))
