"""Random chains of tile operations, against NumPy. TILE_SEEDS=first:last tries other chains.

Every operation is exact: integers wrap, and floats only ever hold small whole numbers.
"""

import os
import random
from math import prod

import ml_dtypes
import numpy as np
import pytest
from tile_ir import Program, element_of, laid_out, number

from oxidec.pliron_like.core.types import F32, I32, I64
from oxidec.pliron_like.core.values import constant
from oxidec.pliron_like.dialects import mir, tile

INTEGERS = [np.int8, np.int16, np.int32, np.int64]
FLOATS = [np.float16, ml_dtypes.bfloat16, np.float32, np.float64]
BLOCKS = 3
COMBINERS = [
    (lambda b, x, y: b.add(x, y), np.add, True),
    (lambda b, x, y: b.binary(mir.SMax, x, y), np.maximum, True),
    (lambda b, x, y: b.select(b.has_bit(y, 1), y, x), lambda x, y: np.where(y & 1, y, x), False),
]


class Chain:
    """A tile, and what it should hold: an array with one more axis, for the block."""

    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), np.random.default_rng(seed)
        self.p, self.checks = Program(), []
        self.is_aligned = self.random.random() < 0.6
        self.block = self.p.block_id()
        bits = self.random.choice([0, 2, 4, 6, 7, 8, 9, 10, 11, 12])
        self.tile, self.want = self.fresh(self.shape_of(bits), self.random.choice(INTEGERS))

    @property
    def shape(self):
        return self.want.shape[1:]

    def shape_of(self, bits):
        cuts = sorted(self.random.randint(0, bits) for _ in range(self.random.randint(0, 3)))
        return tuple(1 << high - low for low, high in zip([0, *cuts], [*cuts, bits], strict=True))

    def tensor(self, shape, dtype, kind):
        """It has ragged edges. Gives the tensor, and the axis along which the blocks go."""
        axis, fastest = self.random.randrange(len(shape)), self.random.randrange(len(shape))
        whole = [length * (BLOCKS if n == axis else 1) for n, length in enumerate(shape)]
        extents = [max(1, length - self.random.choice([0, 0, 1, 5, 16])) for length in whole]
        options = {name: self.random.randint(0, 1) for name in ("padding", "start")}
        if self.is_aligned:
            extents[fastest], options = -(-extents[fastest] // 16) * 16, {}
        elif self.random.random() < 0.2:
            options["step"] = 2
        values = self.numbers.integers(-100, 100, extents).astype(dtype)
        return self.p.tensor(laid_out(values, fastest=fastest, **options), kind), axis

    def indices(self, shape, axis):
        return [self.block if n == axis else 0 for n in range(len(shape))]

    def fresh(self, shape, dtype):
        element = element_of(dtype)
        if not shape or self.random.random() < 0.15:
            want = np.arange(prod(shape)).astype(dtype).reshape(shape)
            return self.p.iota(element, shape), np.stack([want] * BLOCKS)
        stored = self.random.choice([dtype, dtype, self.random.choice(FLOATS)])
        tensor, axis = self.tensor(shape, stored, "shared")
        padding = self.random.choice([0, 7]) if stored is dtype else 0
        loaded = self.p.load_tile(tensor, shape, self.indices(shape, axis), padding)
        if stored is not dtype:
            loaded = self.p.cast(mir.FloatToSigned, loaded, element)
        want = np.full((BLOCKS, *shape), padding, dtype)
        for block in range(BLOCKS):
            part = tensor.array[window(shape, axis, block)]
            want[block][tuple(map(slice, part.shape))] = part.astype(dtype)
        return loaded, want

    def store(self):
        if not self.shape:
            self.reshape()
        tensor, axis = self.tensor(self.shape, self.want.dtype, "exclusive")
        self.p.store_tile(tensor, self.tile, self.indices(self.shape, axis))
        before, array = tensor.array.copy(), tensor.array
        for block in range(BLOCKS):
            part = array[window(self.shape, axis, block)]
            part[...] = self.want[block][tuple(map(slice, part.shape))]
        self.checks.append((array.base, array.base.copy()))
        array[...] = before
        return tensor, axis

    def store_and_load_back(self):
        tensor, axis = self.store()
        self.tile = self.p.load_tile(tensor, self.shape, self.indices(self.shape, axis))
        stored, self.want = self.want, np.zeros_like(self.want)
        for block in range(BLOCKS):
            inside = tuple(map(slice, tensor.array[window(self.shape, axis, block)].shape))
            self.want[block][inside] = stored[block][inside]

    def view(self, kind, want, *rest):
        self.tile, self.want = self.p.shaped(kind, want.shape[1:], self.tile, *rest), want

    def reshape(self):
        shape = self.shape_of(prod(self.shape).bit_length() - 1)
        self.view(tile.Reshape, self.want.reshape(BLOCKS, *shape))

    def permute(self):
        order = tuple(self.random.sample(range(len(self.shape)), len(self.shape)))
        self.view(tile.Permute, self.want.transpose(0, *(n + 1 for n in order)), order)

    def broadcast(self):
        at = self.random.randint(0, len(self.shape))
        if len(self.shape) < 5 and prod(self.shape) <= 512:
            self.view(tile.Reshape, np.expand_dims(self.want, at + 1))
            self.view(tile.Broadcast, self.want.repeat(self.random.choice([2, 8, 16]), at + 1))
            self.arithmetic()

    def arithmetic(self):
        other, want = self.fresh(self.shape, self.want.dtype.type)
        kind, function = self.random.choice([(mir.Add, np.add), (mir.Sub, np.subtract)])
        self.tile, self.want = self.p.each(kind, self.tile, other), function(self.want, want)

    def select(self):
        other, want = self.fresh(self.shape, self.want.dtype.type)
        mask = self.p.map(lambda b, x, y: b.compare("slt", x, y), self.tile, other)
        self.tile, self.want = (
            self.p.each(mir.Select, mask, self.tile, other),
            np.minimum(self.want, want),
        )

    def move_a_mask(self):
        self.tile, self.want = self.p.map(lambda b, x: b.has_bit(x, 1), self.tile), self.want & 1
        self.reshape()
        self.permute()
        other, want = self.fresh(self.shape, self.want.dtype.type)
        self.tile = self.p.each(mir.Select, self.tile, other, constant(other.type.element, 3))
        self.want = np.where(self.want, want, 3).astype(want.dtype)

    def convert(self):
        dtype = self.random.choice(INTEGERS)
        self.tile = self.p.map(lambda b, x: b.resize(x, element_of(dtype), signed=True), self.tile)
        self.want = self.want.astype(dtype)

    def combined(self, kind):
        axis = self.random.randrange(len(self.shape))
        body, function, is_commutative = self.random.choice(COMBINERS)
        flag = is_commutative if kind is tile.Reduce else self.random.random() < 0.5
        steps = np.moveaxis(self.want.copy(), axis + 1, 0)
        walk = steps[::-1] if kind is tile.Scan and flag else steps
        for n in range(1, len(walk)):
            walk[n] = function(walk[n - 1], walk[n])
        self.tile = self.p.combine(kind, self.tile, axis, body, flag)
        self.want = walk[-1] if kind is tile.Reduce else np.moveaxis(steps, 0, axis + 1)
        return axis

    def reduce(self):
        if self.shape:
            self.combined(tile.Reduce)

    def scan(self):
        if self.shape:
            self.combined(tile.Scan)

    def center(self):
        if self.shape:
            whole, want = self.tile, self.want
            axis = self.combined(tile.Reduce)
            self.view(tile.Reshape, np.expand_dims(self.want, axis + 1))
            self.view(tile.Broadcast, np.broadcast_to(self.want, want.shape))
            self.tile, self.want = self.p.each(mir.Sub, whole, self.tile), want - self.want

    def extract(self):
        shape = [max(1, length >> self.random.choice([0, 0, 1, 3])) for length in self.shape]
        picks = [self.random.choice([None, 0, 5]) for _ in shape]
        parts = []
        for block, whole in enumerate(self.want):
            starts = [
                (block if pick is None else pick) * n for pick, n in zip(picks, shape, strict=True)
            ]
            spans = zip(starts, shape, self.shape, strict=True)
            parts.append(whole[tuple(slice(s % full, s % full + n) for s, n, full in spans)])
        indices = [self.block if pick is None else number(pick) for pick in picks]
        self.view(tile.Extract, np.stack(parts), indices)

    def concatenate(self):
        if self.shape and prod(self.shape) <= 2048:
            other, want = self.fresh(self.shape, self.want.dtype.type)
            axis = self.random.randrange(len(self.shape))
            self.view(
                tile.Concatenate, np.concatenate([self.want, want], axis + 1), other, number(axis)
            )

    def add_an_element(self):
        position = self.random.randrange(prod(self.shape))
        element = self.p.value(tile.Element(self.tile, self.p.add(self.block, position)))
        self.tile = self.p.each(mir.Add, self.tile, element)
        picked = [want.flat[(block + position) % want.size] for block, want in enumerate(self.want)]
        self.want = self.want + np.reshape(picked, (BLOCKS, *[1] * len(self.shape)))

    def loop(self):
        other, want = self.fresh(self.shape, self.want.dtype.type)
        (self.tile,) = self.p.loop(
            0, self.block, [self.tile], lambda k, t: [self.p.each(mir.Add, t, other)]
        )
        trips = np.arange(BLOCKS, dtype=want.dtype).reshape(BLOCKS, *[1] * len(self.shape))
        self.want = self.want + want * trips

    def branch(self):
        other, want = self.fresh(self.shape, self.want.dtype.type)
        is_odd = self.p.has_bit(self.block, 1)
        (self.tile,) = self.p.choose(
            is_odd, [self.tile], lambda: [self.p.each(mir.Xor, self.tile, other)]
        )
        self.want = self.want.copy()
        self.want[1] ^= want[1]

    def gather(self):
        table = laid_out(self.numbers.integers(-100, 100, 64).astype(self.want.dtype))
        base = self.p.tensor(table).base

        def address(b, x, base):
            return b.value(mir.Offset(base, b.resize(b.both(x, 63), I64), table.itemsize))

        addresses = self.p.map(address, self.tile, base)
        mask = self.p.map(lambda b, x: b.has_bit(x, 64), self.tile)
        self.tile = self.p.value(tile.Gather(addresses, mask, self.tile))
        self.want = np.where(self.want & 64, table[self.want & 63], self.want)

    def multiply(self):
        if prod(self.shape) > 1024:
            return
        rows = 1 << self.random.randrange(min(7, prod(self.shape).bit_length()))
        depth, columns = prod(self.shape) // rows, self.random.choice([2, 8, 32])
        self.view(tile.Reshape, self.want.reshape(BLOCKS, rows, depth))
        other, want = self.fresh((depth, columns), np.int8)
        half = element_of(np.float16)
        factors = [
            self.p.map(lambda b, x: b.value(mir.SignedToFloat(b.both(x, 7), half)), factor)
            for factor in (self.tile, other)
        ]
        zeros = self.p.splat(constant(F32, 0), (rows, columns))
        product = self.p.value(tile.Mma(*factors, zeros, "f16", "f16"))
        self.tile = self.p.cast(mir.FloatToSigned, product, I32)
        self.want = (self.want & 7).astype(np.int32) @ (want & 7).astype(np.int32)


STEPS = """store store_and_load_back reshape reshape permute permute broadcast arithmetic select
move_a_mask convert reduce scan center extract concatenate add_an_element loop branch
gather multiply""".split()


def window(shape, axis, block):
    return tuple(
        slice(n * block * (at == axis), n * (block * (at == axis) + 1))
        for at, n in enumerate(shape)
    )


@pytest.mark.parametrize("seed", range(*map(int, os.environ.get("TILE_SEEDS", "0:20").split(":"))))
def test_a_random_chain_agrees_with_numpy(place, seed):
    chain = Chain(seed)
    for step in chain.random.choices(STEPS, k=5):
        getattr(chain, step)()
    chain.store()
    chain.p.run([BLOCKS], *place)
    for memory, want in chain.checks:
        np.testing.assert_array_equal(memory, want)
