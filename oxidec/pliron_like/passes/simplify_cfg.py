"""Drops unreachable blocks and needless arguments, skips empty blocks and joins straight lines.

No op is ever duplicated, so convergent ops keep their threads and loops stay reducible.
"""

from __future__ import annotations

from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.ir import Block, Region
from oxidec.pliron_like.core.values import BlockArgument, Constant, Undefined, Value
from oxidec.pliron_like.dialects import cf, mir

_LARGEST_CYCLE = 4


def simplify_cfg(function: mir.Function) -> bool:
    """Leaves the blocks in reverse postorder."""
    region = function.body
    count = len(region.blocks)
    if count == 1:
        return False
    remove_unreachable_blocks(region)
    changed = False
    for block in region.blocks[1:]:
        if block.arguments:
            changed |= _remove_uniform_arguments(block)
    for block in region.blocks:
        _absorb_successors(block)
    headers: set[Block] = set()
    seen: set[Block] = set()
    for block in reversed(region.blocks[1:]):
        _skip_if_empty(block, headers)
        seen.add(block)
        if not seen.isdisjoint(block.predecessors()):
            headers.add(block)
    region.blocks = [block for block in region.blocks if block.last is not None]
    return changed or len(region.blocks) != count


def remove_unreachable_blocks(region: Region) -> None:
    order = reverse_postorder(region)
    if len(order) != len(region.blocks):
        reached = set(order)
        for block in region.blocks:
            if block not in reached:
                block.clear()
    region.blocks = order


def _only_value(block: Block, position: int) -> Value | None:
    """The one value that an argument ever gets. Only a constant can stand in for `undefined`."""
    passed = dict.fromkeys(edge.operands[position] for edge in block.incoming)
    passed.pop(block.arguments[position], None)
    if len(passed) == 2 and {type(value) for value in passed} == {Constant, Undefined}:
        return next(value for value in passed if isinstance(value, Constant))
    return next(iter(passed)) if len(passed) == 1 else _only_constant(block.arguments[position])


def _only_constant(argument: BlockArgument) -> Constant | None:
    """The constant that a few arguments pass round among themselves, if nothing else enters."""
    arguments, found = [argument], None
    for each in arguments:
        if not each.block.incoming or len(arguments) > _LARGEST_CYCLE:
            return None
        for value in each.passed():
            if isinstance(value, BlockArgument):
                arguments += [] if value in arguments else [value]
            elif isinstance(value, Constant) and found in (None, value):
                found = value
            else:
                return None
    return found


def _remove_uniform_arguments(block: Block) -> bool:
    kept = []
    for position, argument in enumerate(block.arguments):
        if value := _only_value(block, position):
            argument.replace_with(value)
        else:
            kept.append(position)
    if len(kept) == len(block.arguments):
        return False
    block.keep_arguments(kept)
    return True


def _absorb_successors(block: Block) -> None:
    while isinstance(jump := block.last, cf.Jump):
        successor = jump.to.target
        if len(successor.incoming) != 1 or successor.first is None:
            return
        for argument, value in zip(successor.arguments, jump.to.operands, strict=True):
            argument.replace_with(value)
        jump.erase()
        block.take_tail(successor.first)


def _skip_if_empty(block: Block, headers: set[Block]) -> None:
    jump = block.first
    if not isinstance(jump, cf.Jump) or jump.to.target is block:
        return
    onward = jump.to
    if any(user is not onward for argument in block.arguments for user in argument.users):
        return
    # Handing many edges down a chain of nested joins, one join at a time, would be quadratic.
    if len(block.incoming) > 1 and isinstance(onward.target.first, cf.Jump):
        return
    # A loop is counted only if it has one way in.
    if len(block.incoming) > 1 and onward.target in headers:
        return
    for edge in list(block.incoming):
        passed: dict[Value, Value] = dict(zip(block.arguments, edge.operands, strict=True))
        edge.redirect(onward.target, [passed.get(value, value) for value in onward.operands])
    jump.erase()
