"""Tidies a control-flow graph, and so gives it the numbering that `Body` promises."""

from __future__ import annotations

from oxidec.mir.body import BasicBlock, Goto, Terminator
from oxidec.mir.visit import retargeted


def simplify_cfg(blocks: list[BasicBlock]) -> list[BasicBlock]:
    """Skips empty blocks, joins straight lines, and numbers what is reachable in reverse postorder.

    No edge leads to the entry block, before or after. The blocks given are left as they are.
    """
    destination = _skip_empty_blocks(blocks)
    order, incoming = _reverse_postorder(blocks, destination)
    numbers: dict[int, int] = {}
    joined: set[int] = set()
    result: list[BasicBlock] = []
    for index in order:
        if index in joined:
            continue
        statements = list(blocks[index].statements)
        end: Terminator = blocks[index].terminator
        while type(end) is Goto and incoming[following := destination[end.target]] == 1:
            joined.add(following)
            statements += blocks[following].statements
            end = blocks[following].terminator
        numbers[index] = len(result)
        result.append(BasicBlock(statements, end))

    def renumber(target: int) -> int:
        return numbers[destination[target]]

    for block in result:
        block.terminator = retargeted(block.terminator, renumber)
    return result


def _skip_empty_blocks(blocks: list[BasicBlock]) -> list[int]:
    """For each block, the first on from it that does something, or that loops for ever."""
    destination = [-1] * len(blocks)
    for start in range(len(blocks)):
        chain = []
        index = start
        while destination[index] < 0:
            destination[index] = index
            end = blocks[index].terminator
            if type(end) is not Goto or blocks[index].statements:
                break
            chain.append(index)
            index = end.target
        for skipped in chain:
            destination[skipped] = destination[index]
    return destination


def _reverse_postorder(
    blocks: list[BasicBlock], destination: list[int]
) -> tuple[list[int], list[int]]:
    """The reachable blocks, and the number of edges into each block."""
    incoming = [0] * len(blocks)
    postorder = []
    stack = [(0, reversed(blocks[0].terminator.successors()))]
    while stack:
        index, successors = stack[-1]
        for successor in successors:
            target = destination[successor]
            incoming[target] += 1
            if incoming[target] == 1:
                stack.append((target, reversed(blocks[target].terminator.successors())))
                break
        else:
            postorder.append(index)
            stack.pop()
    return postorder[::-1], incoming
