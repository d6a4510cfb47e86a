"""Local rewrites: constants, identities, chains of casts and offsets, and known branches.

They are the ones that uncover more slots to promote, calls to inline and dead branches. A rule
returns the values that replace its op's results, or `None`; it may put new ops before its own.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.fields import COMMUTATIVE
from oxidec.pliron_like.core.ir import Edge, Op
from oxidec.pliron_like.core.types import I1, I32, I64, PTR
from oxidec.pliron_like.core.values import FALSE, TRUE, Constant, Undefined, Value, constant
from oxidec.pliron_like.core.values import undefined as undefined_value
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.pliron_like.passes import evaluate

Replacement = Sequence[Value] | None
Rule = TypeVar("Rule", bound=Callable[[Any], Replacement])

_RULES: dict[type[Op], Callable[[Any], Replacement]] = {}
_ZERO_IS_NEUTRAL = (mir.Add, mir.Sub, mir.Or, mir.Xor, mir.Shl, mir.LShr, mir.AShr)
_ONE_IS_NEUTRAL = (mir.Mul, mir.UDiv, mir.SDiv)


def fold(function: mir.Function) -> bool:
    changed = False
    for block in reverse_postorder(function.body):
        for op in block:
            rule = _RULES.get(type(op))
            if rule is not None and (values := rule(op)) is not None:
                op.replace_with(values)
                changed = True
    return changed


def rewrites(*kinds: type[Op]) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.update(dict.fromkeys(kinds, rule))
        return rule

    return register


def _instead(op: Op, replacement: Op) -> Sequence[Value]:
    return mir.FunctionBuilder.before(op).emit(replacement).results


@rewrites(*evaluate.BINARY)
def _binary(op: mir.IntegerBinary) -> Replacement:
    lhs, rhs = op.operands
    if isinstance(lhs, Constant):
        if isinstance(rhs, Constant):
            number = evaluate.BINARY[type(op)](lhs, rhs)
            return None if number is None else [constant(lhs.type, number)]
        if op.traits & COMMUTATIVE:
            lhs, rhs = rhs, lhs
    if not isinstance(rhs, Constant):
        return None
    if rhs.bits == 0 and isinstance(op, (mir.Mul, mir.And)):
        return [rhs]
    if rhs.bits == rhs.type.mask and isinstance(op, (mir.And, mir.Or)):
        return [lhs if isinstance(op, mir.And) else rhs]
    if rhs.bits <= 1 and isinstance(op, _ONE_IS_NEUTRAL if rhs.bits else _ZERO_IS_NEUTRAL):
        return [lhs]
    return None


@rewrites(mir.WithOverflow)
def _with_overflow(op: mir.WithOverflow) -> Replacement:
    if isinstance(op.lhs, Constant) and isinstance(op.rhs, Constant):
        number, overflowed = evaluate.with_overflow(op.operation, op.lhs, op.rhs)
        return [constant(op.lhs.type, number), constant(I1, overflowed)]
    return None


@rewrites(mir.ICmp)
def _compare(op: mir.ICmp) -> Replacement:
    lhs, rhs = op.operands
    if (outcome := evaluate.compare(op.predicate, lhs, rhs)) is not None:
        return [constant(I1, outcome)]
    if not isinstance(rhs, Constant):
        return None
    flag = lhs.producer.source if isinstance(lhs.producer, mir.ZeroExtend) else lhs
    if flag.type is I1 and (op.predicate, rhs.bits) in (("ne", 0), ("eq", 1)):
        return [flag]
    return None


@rewrites(mir.Select)
def _select(op: mir.Select) -> Replacement:
    if op.condition is TRUE or op.if_true is op.if_false:
        return [op.if_true]
    return [op.if_false] if op.condition is FALSE else None


@rewrites(mir.Truncate, mir.ZeroExtend, mir.SignExtend, mir.Bitcast)
def _cast(op: mir.Cast) -> Replacement:
    source = op.source
    if isinstance(source, Constant):
        return [constant(op.type, source.signed if type(op) is mir.SignExtend else source.bits)]
    if isinstance(source, Undefined):
        return [constant(op.type, 0) if isinstance(op, mir.Extend) else undefined_value(op.type)]
    inner = source.producer
    if type(op) is mir.Truncate and isinstance(inner, mir.Extend):
        builder = mir.FunctionBuilder.before(op)
        return [builder.resize(inner.source, op.type, signed=type(inner) is mir.SignExtend)]
    # An integer made into a pointer may reach any allocation, which the first pointer may not.
    if isinstance(inner, mir.Cast) and type(inner) is type(op) and op.type is not PTR:
        if inner.source.type is op.type:
            return [inner.source]
        return _instead(op, type(op)(inner.source, op.type))
    return None


@rewrites(mir.Offset)
def _offset(op: mir.Offset) -> Replacement:
    if not isinstance(op.index, Constant):
        return None
    distance = op.index.signed * op.scale
    if distance == 0:
        return [op.base]
    inner = op.base.producer
    if not isinstance(inner, mir.Offset) or not isinstance(inner.index, Constant):
        return None
    total = constant(I64, distance + inner.index.signed * inner.scale)
    return _instead(op, mir.Offset(inner.base, total, 1, op.wraps or inner.wraps))


def base_and_offset(address: Value) -> tuple[Value, int]:
    """Looks through constant offsets."""
    distance = 0
    while isinstance(step := address.producer, mir.Offset) and isinstance(step.index, Constant):
        distance += step.index.signed * step.scale
        address = step.base
    return address, distance


@rewrites(mir.Load)
def _load_of_constant(op: mir.Load) -> Replacement:
    base, start = base_and_offset(op.address)
    if op.volatile or not isinstance(base.producer, mir.AddressOf):
        return None
    table, end = base.producer.symbol, start + op.type.size
    if not (
        isinstance(table, mir.Global) and table.never_changes and 0 <= start < end <= table.size
    ):
        return None
    for relocation in table.relocations:
        if relocation.offset == start and op.type is PTR and not relocation.addend:
            return _instead(op, mir.AddressOf(relocation.target))
        if start - PTR.size < relocation.offset < end:
            return None
    return [constant(op.type, int.from_bytes(table.data[start:end], "little"))]


@rewrites(mir.Copy, mir.Fill)
def _nothing_to_write(op: mir.Copy | mir.Fill) -> Replacement:
    return [] if op.size is constant(I64, 0) or op.destination is op.operands[1] else None


@rewrites(mir.Assume)
def _assume(op: mir.Assume) -> Replacement:
    return [] if op.condition is TRUE else None


@rewrites(gpu.Register)
def _register_fixed_by_contract(op: gpu.Register) -> Replacement:
    kernel = op.block and op.block.region.owner
    name, _, axis = op.register.partition(".")
    if not axis or not isinstance(kernel, gpu.Kernel):
        return None
    position = "xyz".index(axis)
    extent = 1 if 0 < kernel.domain <= position else None
    if kernel.block_shape and name in ("tid", "ntid"):
        extent = kernel.block_shape[position]
    if extent is not None and name in ("ntid", "nctaid"):
        return [constant(I32, extent)]
    return [constant(I32, 0)] if extent == 1 else None


@rewrites(mir.CallIndirect)
def _known_callee(op: mir.CallIndirect) -> Replacement:
    address = op.callee.producer
    if not isinstance(address, mir.AddressOf) or not isinstance(address.symbol, mir.Function):
        return None
    signature = tuple(value.type for value in op.arguments), op.types
    if signature != (address.symbol.parameters, address.symbol.returns):
        return None
    return _instead(op, mir.Call(address.symbol, op.arguments))


def _again(edge: Edge) -> Edge:
    return Edge(edge.target, edge.operands)


def edge_taken(op: cf.Branch | cf.Switch, selector: Constant) -> Edge:
    if isinstance(op, cf.Branch):
        return op.if_true if selector.bits else op.if_false
    return op.edges[op.keys.index(selector.bits) + 1] if selector.bits in op.keys else op.otherwise


@rewrites(cf.Branch, cf.Switch)
def _known_branch(op: cf.Branch | cf.Switch) -> Replacement:
    selector, first = op.operands[0], op.edges[0]
    if isinstance(selector, Constant):
        return _instead(op, cf.Jump(_again(edge_taken(op, selector))))
    if all(e.target is first.target and e.operands == first.operands for e in op.edges):
        return _instead(op, cf.Jump(_again(first)))
    flag = selector.producer.source if isinstance(selector.producer, mir.ZeroExtend) else selector
    if isinstance(op, cf.Switch) and flag.type is I1:
        if_true, if_false = (_again(edge_taken(op, outcome)) for outcome in (TRUE, FALSE))
        return _instead(op, cf.Branch(flag, if_true, if_false))
    return None
