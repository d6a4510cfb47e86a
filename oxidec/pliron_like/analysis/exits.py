"""Where control is bound to go: into a panic, or through a block on its way to the return."""

from __future__ import annotations

from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.ir import Block, Region
from oxidec.pliron_like.dialects import cf


def returning_blocks(region: Region) -> set[Block]:
    """Those from which a return can be reached. The rest are doomed to panic or to spin."""
    pending = [block for block in region.blocks if isinstance(block.last, cf.Return)]
    found = set(pending)
    for block in pending:
        for source in block.predecessors():
            if source not in found:
                found.add(source)
                pending.append(source)
    return found


def passing_outcome(block: Block, returning: set[Block]) -> bool | None:
    """If `block` ends in a check, the value of the condition with which it passes."""
    branch = block.terminator
    if not isinstance(branch, cf.Branch):
        return None
    on_true, on_false = (edge.target in returning for edge in branch.edges)
    return None if on_true == on_false else on_true


def joins(region: Region) -> dict[Block, Block]:
    """Immediate postdominators in a region with one return, leaving doomed blocks aside."""
    returning = returning_blocks(region)
    order = [block for block in reverse_postorder(region) if block in returning]
    bit = {block: 1 << number for number, block in enumerate(order)}
    everything = (1 << len(order)) - 1
    after = dict.fromkeys(order, everything)
    changed = True
    while changed:
        changed = False
        for block in reversed(order):
            common = everything if block.terminator.edges else 0
            for target in block.successors():
                common &= after.get(target, everything)
            changed |= after[block] != common | bit[block]
            after[block] = common | bit[block]
    owner = {mask: block for block, mask in after.items()}
    return {block: owner[rest] for block, mask in after.items() if (rest := mask ^ bit[block])}
