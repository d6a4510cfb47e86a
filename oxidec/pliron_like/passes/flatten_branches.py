"""Turns short, harmless arms into selects, and moves a store that ends every arm to their join."""

from __future__ import annotations

from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.fields import PURE
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.values import BlockArgument, Value
from oxidec.pliron_like.dialects import cf, mir

_LONGEST_ARM = 10


def flatten_branches(function: mir.Function) -> bool:
    """Leaves blocks unreachable. An outer branch may need another run, after `simplify_cfg`."""
    order = reverse_postorder(function.body)
    changes = [_sink_store(block) for block in order if len(block.incoming) > 1]
    changes += [_flatten(block.terminator) for block in reversed(order)]
    return any(changes)


def _sink_store(join: Block) -> bool:
    stores: list[mir.Store] = []
    for edge in join.incoming:
        store = edge.owner.previous
        if not isinstance(edge.owner, cf.Jump) or not isinstance(store, mir.Store):
            return False
        stores.append(store)
    first = stores[0]
    if any(
        s.volatile or (s.address, s.value.type) != (first.address, first.value.type) for s in stores
    ):
        return False
    value = join.add_argument(first.value.type)
    for edge, store in zip(join.incoming, stores, strict=True):
        edge.append_operand(store.value)
        store.erase()
    align = min(store.align for store in stores)
    mir.FunctionBuilder.before(next(iter(join))).store(first.address, value, align)
    return True


def _arm(edge: Edge) -> tuple[list[Op], Edge]:
    """The ops that may run ahead of the branch, and the edge that follows them."""
    block = edge.target
    *ops, last = block
    is_private = len(block.incoming) == 1 and not block.arguments and len(ops) <= _LONGEST_ARM
    is_harmless = all(op.traits & PURE and not isinstance(op, mir.Division) for op in ops)
    return (
        (ops, last.to) if is_private and is_harmless and isinstance(last, cf.Jump) else ([], edge)
    )


def _flatten(branch: Op) -> bool:
    if not isinstance(branch, cf.Branch) or branch.block is None:
        return False
    (true_ops, if_true), (false_ops, if_false) = map(_arm, branch.edges)
    if if_true.target is not if_false.target:
        return False
    for op in true_ops + false_ops:
        op.erase()
        branch.block.insert(op, branch)
    b = mir.FunctionBuilder.before(branch)
    pairs = zip(if_true.operands, if_false.operands, strict=True)
    b.jump(if_true.target, [b.value(mir.Select(branch.condition, *pair)) for pair in pairs])
    branch.erase()
    return True


def choice_of(value: Value) -> tuple[Value, Value, Value] | None:
    """A condition, and what a select or the join of two harmless arms yields if it holds or not."""
    if isinstance(select := value.producer, mir.Select):
        return select.condition, select.if_true, select.if_false
    if not isinstance(value, BlockArgument) or len(value.block.incoming) != 2:
        return None
    source = next(iter(value.block.incoming)).source
    if isinstance(source.terminator, cf.Jump) and len(source.incoming) == 1:
        (source,) = source.predecessors()
    if not isinstance(branch := source.terminator, cf.Branch):
        return None
    if_true, if_false = (_arm(edge)[1] for edge in branch.edges)
    if {if_true, if_false} != {*value.block.incoming}:
        return None
    position = value.block.arguments.index(value)
    return branch.condition, if_true.operands[position], if_false.operands[position]
