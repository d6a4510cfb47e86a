"""Decides, once, which multiplies fuse with adds.

Left to LLVM and `ptxas`, that would depend on the shape of the code around them, and two copies
of one kernel could round differently.
"""

from __future__ import annotations

from oxidec.pliron_like.core.types import BF16
from oxidec.pliron_like.core.values import Constant, Value
from oxidec.pliron_like.dialects import mir


def fuse_multiply_adds(function: mir.Function) -> bool:
    changed = False
    for op in function.body.ops() if function.may_fuse else ():
        if isinstance(op, (mir.FAdd, mir.FSub)) and op.lhs.type is not BF16:
            changed |= _fuse(op)
    function.may_fuse = False
    return changed


def _product(value: Value) -> mir.FMul | None:
    op = value.producer
    is_live = isinstance(op, mir.FMul) and not all(isinstance(v, Constant) for v in op.operands)
    return op if is_live and isinstance(op, mir.FMul) else None


def _fuse(op: mir.FloatBinary) -> bool:
    products = [(side, found) for side in (0, 1) if (found := _product(op.operands[side]))]
    if not products:
        return False
    side, product = min(products, key=lambda pair: len(pair[1].value.users))
    b = mir.FunctionBuilder.before(op)
    factor, addend = product.lhs, op.operands[1 - side]
    if isinstance(op, mir.FSub) and side:
        factor = b.value(mir.FNeg(factor))
    elif isinstance(op, mir.FSub):
        addend = b.value(mir.FNeg(addend))
    op.replace_with([b.value(mir.Fma(factor, product.rhs, addend))])
    return True
