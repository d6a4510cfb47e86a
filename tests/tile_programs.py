"""Matrix products and attention in the tile dialect."""

import numpy as np
from tile_ir import Program, element_of

from oxidec.pliron_like.core.types import F32, I32
from oxidec.pliron_like.core.values import constant, float_constant
from oxidec.pliron_like.dialects import mir, tile


def product(c, a, b, shape, format, *, b_is_transposed=False, total=None):
    """`c = a @ b`. Gives the program and its grid."""
    p, (rows, columns, depth) = Program(), shape
    out, lhs, rhs = p.tensor(c, "exclusive"), p.tensor(a), p.tensor(b)
    row, column = p.block_id(0), p.block_id(1)
    total = total or (F32 if c.itemsize == 2 else element_of(c.dtype))

    def step(k, sums):
        left = p.load_tile(lhs, (rows, depth), [row, k])
        if b_is_transposed:
            stored = p.load_tile(rhs, (columns, depth), [column, k])
            right = p.shaped(tile.Permute, (depth, columns), stored, (1, 0))
        else:
            right = p.load_tile(rhs, (depth, columns), [k, column])
        return [p.value(tile.Mma(left, right, sums, format, format))]

    zeros = p.splat(constant(total, 0), (rows, columns))
    (sums,) = p.loop(0, p.tiles_along(lhs, 1, depth), [zeros], step)
    if total is not element_of(c.dtype):
        sums = p.cast(mir.FloatCast, sums, element_of(c.dtype))
    p.store_tile(out, sums, [row, column])
    return p, (-(-c.shape[0] // rows), -(-c.shape[1] // columns))


def attention(out, q, k, v, rows, keys, format, exp2, *, is_causal=False):
    """Online softmax over tensors of heads by positions by features, with 2 as its base."""
    p, width, half = Program(), q.shape[2], element_of(q.dtype)
    out, q, k, v = p.tensor(out, "exclusive"), p.tensor(q), p.tensor(k), p.tensor(v)
    row, head = p.block_id(0), p.block_id(1)

    def load(tensor, length, index):
        loaded = p.load_tile(tensor, (1, length, width), [head, index, 0])
        return p.shaped(tile.Reshape, (length, width), loaded)

    def across(column, length):
        return p.shaped(tile.Broadcast, (rows, length), p.shaped(tile.Reshape, (rows, 1), column))

    def along_rows(kind, source):
        return p.combine(tile.Reduce, source, 1, lambda b, x, y: b.value(kind(x, y)), True)

    def hide_later(b, score, position, row, n):
        query = b.add(b.mul(row, rows), b.binary(mir.UDiv, position, keys))
        key = b.add(b.mul(n, keys), b.both(position, keys - 1))
        return b.select(b.compare("sle", key, query), score, float_constant(F32, -np.inf))

    def step(is_masked, n, top, total, sums):
        transposed = p.shaped(tile.Permute, (width, keys), load(k, keys, n), (1, 0))
        zeros = p.splat(constant(F32, 0), (rows, keys))
        scores = p.value(tile.Mma(queries, transposed, zeros, format, format))
        if is_masked:
            scores = p.map(hide_later, scores, p.iota(I32, (rows, keys)), row, n)
        new_top = p.each(mir.FMax, top, along_rows(mir.FMax, scores))
        weights = p.map(exp2, p.each(mir.FSub, scores, across(new_top, keys)))
        scale = p.map(exp2, p.each(mir.FSub, top, new_top))
        total = p.each(mir.FAdd, p.each(mir.FMul, total, scale), along_rows(mir.FAdd, weights))
        sums, narrow = (
            p.each(mir.FMul, sums, across(scale, width)),
            p.cast(mir.FloatCast, weights, half),
        )
        return new_top, total, p.value(tile.Mma(narrow, load(v, keys, n), sums, format, format))

    queries = load(q, rows, row)
    state = [p.splat(float_constant(F32, start), (rows,)) for start in (-np.inf, 0)]
    state.append(p.splat(constant(F32, 0), (rows, width)))
    seen = p.binary(mir.SDiv, p.mul(row, rows), keys) if is_causal else p.tiles_along(k, 1, keys)
    state = p.loop(0, seen, state, lambda *carried: step(False, *carried))
    if is_causal:
        end = p.add(seen, -(-rows // keys))
        state = p.loop(seen, end, state, lambda *carried: step(True, *carried))
    result = p.cast(mir.FloatCast, p.each(mir.FDiv, state[2], across(state[1], width)), half)
    p.store_tile(out, p.shaped(tile.Reshape, (1, rows, width), result), [head, row, 0])
    return p, (-(-out.array.shape[1] // rows), out.array.shape[0])
